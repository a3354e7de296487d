package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// A NewPlay holds the cleanups of a play that has no task left to put them beside.
type NewPlay struct {
	// Hosts is set where the old play's pattern does not give the hosts any more, or gives more.
	Hosts []string
	// Keywords is as in graph.Connection.
	Keywords []graph.Span
	Order    int
}

func (p *NewPlay) id() string {
	if p == nil {
		return ""
	}
	return strings.Join(append(textsOf(p.Keywords), p.Hosts...), "\n")
}

func textsOf(spans []graph.Span) (texts []string) {
	for _, at := range spans {
		texts = append(texts, at.Text())
	}
	return texts
}

// newPlay returns a site before the old play or after it, or else at the end of its file.
func (f *siteFinder) newPlay(c *Cleanup, left Leftover) *Site {
	old := left.Owner.Innermost(graph.PlayStep)
	if old == nil || f.current(old.At.File) == nil {
		return nil
	}
	file := f.current(old.At.File)
	play := &NewPlay{Keywords: old.Connection.Keywords}
	if !f.patternHolds(old, c) {
		if play.Hosts = hostsOf(c.left); len(left.Hosts) == 0 || slices.ContainsFunc(play.Hosts, isOddHost) {
			return nil
		}
	}
	// The variables of the old play are out of reach, and an alias may be too.
	if slices.ContainsFunc(textsOf(play.Keywords)[min(1, len(play.Hosts)):], func(text string) bool { return strings.ContainsAny(text, "{*&\r\n") }) {
		return nil
	}
	starts, indent := playsIn(file)
	if len(starts) == 0 {
		return nil
	}
	// A server is installed before its accounts can go, and an old service stops before a new one takes its port.
	was, isEarly := f.offsetNow(old.At), strings.HasPrefix(c.Task.Module, "ansible.")
	at := below(starts[len(starts)-1], indent)
	if i := slices.IndexFunc(starts, func(line graph.Span) bool { return line.End > was }); i >= 0 && isEarly {
		at = above(starts[i])
	} else if i >= 0 {
		at = below(starts[i], indent)
	}
	key := fmt.Sprint(file.Path, at.Start, play.id())
	f.plays[key] = cmp.Or(f.plays[key], play)
	return &Site{At: at, Indent: indent, Play: f.plays[key]}
}

var topItem = lazy.Regexp(`^( *)-(\s|$)`)

// playsIn returns the first line of each item of a file's block list, and their indent.
func playsIn(file *graph.File) (starts []graph.Span, indent int) {
	offset := 0
	for text := range strings.Lines(file.Text) {
		word, match := strings.TrimSpace(text), topItem().FindStringSubmatch(text)
		switch {
		case match != nil && (starts == nil || len(match[1]) == indent):
			starts, indent = append(starts, graph.Span{File: file, Start: offset, End: offset + len(text)}), len(match[1])
		case starts == nil && word != "" && word[0] != '#' && !strings.HasPrefix(word, "---"):
			return nil, 0
		}
		offset += len(text)
	}
	return starts, indent
}

// patternHolds reports whether the hosts of an old play are just those of a cleanup, and still are.
func (f *siteFinder) patternHolds(play *graph.Step, c *Cleanup) bool {
	hosts := hostsOf(c.left)
	for _, run := range f.Then.Runs {
		if run.Hypothetical || !slices.ContainsFunc(run.Owners, func(owner *graph.Owner) bool {
			own := owner.Innermost(graph.PlayStep)
			return own != nil && own.At == play.At
		}) {
			continue
		}
		isEdited := slices.ContainsFunc(f.changedFiles(), func(name string) bool { return listsHosts(name, run) })
		if isEdited || !isSubset(run.Hosts, hosts) ||
			len(run.Hosts) == 0 && !slices.ContainsFunc(c.left, func(left Leftover) bool { return left.Owner.Run.Target == run.Target }) {
			return false
		}
	}
	return true
}
