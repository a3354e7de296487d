package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/base/secret"
	"github.com/driftvet/driftvet/internal/project/footprint"
)

// version is the newest format. Every older one must still be read.
const version = 2

type entry struct {
	Rule     string            `json:"rule"`
	Resource string            `json:"resource,omitempty"`
	Owners   []footprint.Owner `json:"owners"`
	Possible bool              `json:"possible,omitempty"`
	// Reach gives, for the label of each target, the files through which the finding gets there.
	Reach map[string][]string `json:"reach,omitzero"`
	Count int                 `json:"count"`
}

const (
	// earlier ends the label of a target whose hosts have changed, while an entry that was not checked again refers to it.
	earlier = " (earlier)"
	// maxCount is far above what one file can hold of one finding.
	maxCount = 100_000
)

// Parse reads a baseline. Name is the file's, for errors, which never quote a value.
func Parse(name string, data []byte) (Baseline, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var head struct{ Version int }
	err := json.Unmarshal(data, &head)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: not a baseline: the JSON is broken or cut short", name, lineAt(data, syntax.Offset))
	}
	if head.Version > version {
		return nil, fmt.Errorf("%s: the baseline has version %d, and this driftvet reads up to %d; upgrade driftvet", name, head.Version, version)
	}
	var file struct {
		Version  int                 `json:"version"`
		Targets  map[string][]string `json:"targets"`
		Findings []entry             `json:"findings"`
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&file)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return nil, fmt.Errorf("%s:%d: not a baseline: %s holds the wrong kind of value", name, lineAt(data, wrong.Offset), wrong.Field)
	}
	if err != nil && file.Version > 0 && file.Findings != nil {
		return nil, fmt.Errorf("%s: not a baseline: %s", name, strings.TrimPrefix(err.Error(), "json: "))
	}
	if err != nil || file.Version < 1 || file.Findings == nil {
		return nil, fmt.Errorf(`%s: not a baseline: expected "version" and "findings" as --write-baseline writes them`, name)
	}
	return baselineOf(name, file.Findings, file.Targets)
}

func baselineOf(name string, entries []entry, hosts map[string][]string) (Baseline, error) {
	var targets []footprint.Target
	byLabel := map[string]footprint.Target{}
	for _, label := range slices.Sorted(maps.Keys(hosts)) {
		byLabel[label] = footprint.Target{Label: strings.ReplaceAll(label, earlier, ""), Hosts: strings.Join(hosts[label], "\n")}
		targets = append(targets, byLabel[label])
	}
	b, counts := Baseline{}, map[string]int{}
	for i, e := range entries {
		// Version 1 kept the credentials in a name that is a URL.
		read := footprint.Entry{Key: Key{Rule: e.Rule, Resource: secret.MaskURLs(e.Resource), Possible: e.Possible}}
		if e.Rule == "" || e.Count < 1 || e.Count > maxCount || len(e.Owners) == 0 || len(e.Owners) > len(read.Owners) ||
			slices.ContainsFunc(e.Owners, func(o footprint.Owner) bool { return o.File == "" }) {
			return nil, fmt.Errorf("%s: entry %d needs a rule, one or two owners with a file, and a count from 1 to %d", name, i+1, maxCount)
		}
		copy(read.Owners[:], slices.SortedFunc(slices.Values(e.Owners), footprint.Owner.Compare))
		for _, label := range slices.Sorted(maps.Keys(e.Reach)) {
			target, isListed := byLabel[label]
			if !isListed {
				return nil, fmt.Errorf(`%s: entry %d reaches a target that "targets" does not list`, name, i+1)
			}
			for _, through := range orZero(e.Reach[label]) {
				read.Reach = append(read.Reach, footprint.Reach{Target: target, Through: through})
			}
		}
		if e.Reach != nil {
			read.Reach = orZero(read.Reach)
		}
		// A merge may have kept a line twice.
		for line := fmt.Sprint(read.Key, e.Reach == nil, e.Reach); counts[line] < e.Count; counts[line]++ {
			b = append(b, Entry{new(read), targets})
		}
	}
	return b, nil
}

// orZero restores the zero element that the file leaves out.
func orZero[T any](list []T) []T {
	if len(list) == 0 {
		return make([]T, 1)
	}
	return list
}

func lineAt(data []byte, offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

// Encode returns the file's content: sorted, with one target or entry to a line.
func (b Baseline) Encode() ([]byte, error) {
	var failure error
	encode := func(value any) string {
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		failure = cmp.Or(failure, encoder.Encode(value))
		return strings.TrimSuffix(out.String(), "\n")
	}
	labels := b.labels()
	var targets, findings []string
	for target, label := range labels {
		targets = append(targets, encode(label)+": "+encode(append([]string{}, strings.FieldsFunc(target.Hosts, func(r rune) bool { return r == '\n' })...)))
	}
	slices.Sort(targets)
	byLine := map[[2]string]entry{}
	for _, accepted := range b {
		e := accepted.stored(labels)
		line := [2]string{e.Owners[0].File, encode(e)}
		e.Count = byLine[line].Count + 1
		byLine[line] = e
	}
	for _, line := range slices.SortedFunc(maps.Keys(byLine), func(x, y [2]string) int { return slices.Compare(x[:], y[:]) }) {
		findings = append(findings, encode(byLine[line]))
	}
	return fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"targets\": {%s\n  },\n  \"findings\": [%s\n  ]\n}\n",
		version, indented(targets), indented(findings)), failure
}

func indented(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "\n    " + strings.Join(lines, ",\n    ")
}

// labels gives each target a label of its own.
func (b Baseline) labels() map[footprint.Target]string {
	labels, uses := map[footprint.Target]string{}, map[string]int{}
	add := func(target footprint.Target) {
		if labels[target] == "" && target.Label != "" {
			labels[target] = target.Label + strings.Repeat(earlier, uses[target.Label])
			uses[target.Label]++
		}
	}
	for i, e := range b {
		if i == 0 {
			for _, target := range e.Targets {
				add(target)
			}
		}
		for _, reach := range e.Reach {
			add(reach.Target)
		}
	}
	return labels
}

func (e Entry) stored(labels map[footprint.Target]string) entry {
	owners := slices.DeleteFunc(slices.Clone(e.Owners[:]), func(o footprint.Owner) bool { return o.File == "" })
	stored := entry{Rule: e.Rule, Resource: e.Resource, Owners: owners, Possible: e.Possible}
	if e.Reach != nil {
		stored.Reach = map[string][]string{}
	}
	for _, reach := range e.Reach {
		label := labels[reach.Target]
		if label != "" && stored.Reach[label] == nil {
			stored.Reach[label] = []string{}
		}
		if i, isListed := slices.BinarySearch(stored.Reach[label], reach.Through); !isListed && reach.Through != "" {
			stored.Reach[label] = slices.Insert(stored.Reach[label], i, reach.Through)
		}
	}
	return stored
}
