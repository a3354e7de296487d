package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
)

// maxRangeHosts bounds the hosts that the ranges of one file may stand for, and maxHostName the length of each.
const (
	maxRangeHosts = 200_000
	maxHostName   = 1024
)

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

var (
	withPort     = lazy.Regexp(`^(?:\[([^\]]*:[^\]]*:[^\]]*)\]|((?:[^:\[\]]|\[[^\]]*\])+)):(\d+)$`)
	errManyHosts = fmt.Errorf("the ranges of this file stand for more than the limit of %d hosts", maxRangeHosts)
	errRange     = errors.New("a host range must be [first:last] or [first:last:step], in numbers or letters")
)

func cutPort(pattern string) (name, port string) {
	if strings.Contains(pattern, ":") {
		if parts := withPort().FindStringSubmatch(pattern); parts != nil {
			return cmp.Or(parts[1], parts[2]), parts[3]
		}
	}
	return pattern, ""
}

// portDef returns the ansible_port that a host pattern ending at this offset sets, if any.
func portDef(file *graph.File, pattern string, end int) []*vars.Def {
	_, port := cutPort(pattern)
	if port == "" {
		return nil
	}
	at := graph.Span{File: file, Start: max(end-len(port), 0), End: end}
	return []*vars.Def{{Name: "ansible_port", File: file, Value: typed(port, at)}}
}

// An expander turns web[01:03]:22 into host names, and counts those that ranges have made.
type expander struct{ made int }

func (e *expander) expand(pattern string) ([]string, error) {
	rest, _ := cutPort(pattern)
	switch {
	case rest == "" || strings.HasSuffix(rest, ":") && !strings.HasSuffix(rest, "::"):
		return nil, errors.New("expected a host name, with a port after any colon")
	case len(rest) > maxHostName:
		return nil, fmt.Errorf("a host name is longer than the limit of %d bytes", maxHostName)
	case !strings.Contains(rest, "["):
		return []string{rest}, nil
	}
	names := []string{""}
	for rest != "" {
		head, tail, hasRange := strings.Cut(rest, "[")
		steps := []string{""}
		if rest = ""; hasRange {
			bounds, after, closed := strings.Cut(tail, "]")
			if !closed {
				return nil, errRange
			}
			var err error
			if steps, err = rangeSteps(bounds, (maxRangeHosts-e.made)/len(names)); err != nil {
				return nil, err
			}
			if steps == nil {
				return []string{}, nil
			}
			rest = after
		}
		names = extend(names, head, steps)
	}
	e.made += len(names)
	return names, nil
}

func extend(names []string, head string, steps []string) []string {
	longer := make([]string, 0, len(names)*len(steps))
	for _, name := range names {
		for _, step := range steps {
			longer = append(longer, name+head+step)
		}
	}
	return longer
}

func rangeSteps(bounds string, room int) ([]string, error) {
	parts := strings.Split(bounds, ":")
	if len(parts) == 2 {
		parts = append(parts, "1")
	}
	if len(parts) != 3 {
		return nil, errRange
	}
	first, last, step := number(cmp.Or(parts[0], "0"), -1), number(parts[1], -1), number(parts[2], 0)
	spell := strconv.Itoa
	switch {
	case first < 0 && len(parts[0]) == 1 && len(parts[1]) == 1:
		first, last = strings.Index(letters, parts[0]), strings.Index(letters, parts[1])
		spell = func(i int) string { return letters[i : i+1] }
	case strings.HasPrefix(parts[0], "0"):
		spell = func(i int) string { return fmt.Sprintf("%0*d", len(parts[0]), i) }
	}
	switch {
	case first < 0 || last < 0 || step < 1:
		return nil, errRange
	case last < first:
		return nil, nil // Ansible takes [3:1] for no hosts
	case (last-first)/step >= room:
		return nil, errManyHosts
	}
	steps := make([]string, (last-first)/step+1)
	for i := range steps {
		steps[i] = spell(first + i*step)
	}
	return steps, nil
}

// hostList reads the "web1,web2," that -i accepts in place of a path.
func hostList(list string) (*file, error) {
	var hosts []string
	var e expander
	for pattern := range strings.SplitSeq(list, ",") {
		if pattern = strings.TrimSpace(pattern); pattern != "" {
			names, err := e.expand(pattern)
			if err != nil {
				return nil, err
			}
			hosts = append(hosts, names...)
		}
	}
	return &file{path: list, kind: static, entries: []entry{{group: ungrouped, hosts: hosts}}}, nil
}
