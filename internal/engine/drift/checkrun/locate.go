package checkrun

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
)

// A locator maps the positions of the machine that made a run onto the project.
type locator struct {
	files map[string]*graph.File
	tasks *change.Index
	// root is the project's folder on that machine, with a final slash.
	root string
}

func newLocator(g *graph.Graph, run *checkRun) *locator {
	l := &locator{files: g.Files, tasks: change.NewIndex(g.Runs, func(r *graph.Run) bool { return r.Tool == graph.Ansible })}
	l.root = l.findRoot(run)
	return l
}

// findRoot picks one folder for the whole run, since a tail such as roles/app/tasks/main.yml may also end the path of
// another copy or of a collection. A task that is found under its name counts for more than a file that merely exists.
func (l *locator) findRoot(run *checkRun) string {
	plays, tasks := map[string]int{}, map[string]int{}
	for _, play := range run.plays {
		for root := range l.tails(play) {
			plays[root] = 1
		}
	}
	seen := map[string]bool{}
	for _, r := range run.results {
		if seen[r.task.Path] {
			continue
		}
		seen[r.task.Path] = true
		for root, file := range l.tails(r.task) {
			if owners, _ := ownersOf(l.byLine(file.Path), r); owners != nil {
				tasks[root]++
			}
		}
	}
	roots := slices.AppendSeq(slices.Collect(maps.Keys(plays)), maps.Keys(tasks))
	if len(roots) == 0 {
		return ""
	}
	return slices.MinFunc(roots, func(a, b string) int {
		return cmp.Or(plays[b]-plays[a], tasks[b]-tasks[a], len(a)-len(b), strings.Compare(a, b))
	})
}

// tails returns the project's files that end a heading's path, by the folder that comes before them.
func (l *locator) tails(h heading) map[string]*graph.File {
	name, _ := h.position()
	tails := map[string]*graph.File{}
	for i, c := range name {
		if c == '/' && l.files[name[i+1:]] != nil {
			tails[name[:i+1]] = l.files[name[i+1:]]
		}
	}
	return tails
}

func (h heading) position() (file string, line int) {
	colon := strings.LastIndexByte(h.Path, ':')
	if colon < 0 {
		return "", 0
	}
	line, _ = strconv.Atoi(h.Path[colon+1:])
	return path.Clean(h.Path[:colon]), line
}

// line returns the text on a heading's line. The span has no file if the project has no such line.
func (l *locator) line(h heading) graph.Span {
	file := l.tails(h)[l.root]
	if file == nil {
		return graph.Span{}
	}
	_, left := h.position()
	offset := 0
	for line := range strings.Lines(file.Text) {
		if left--; left == 0 {
			end := offset + len(strings.TrimRight(line, "\r\n"))
			return graph.Span{File: file, Start: min(end, offset+len(line)-len(strings.TrimLeft(line, " -"))), End: end}
		}
		offset += len(line)
	}
	return graph.Span{}
}

// byLine returns the instances of a file's modelled tasks.
func (l *locator) byLine(file string) map[int][]*graph.Owner {
	owners := map[int][]*graph.Owner{}
	for _, task := range l.tasks.In(file) {
		if first := task.Owners[0]; !first.Unmodelled {
			line, _ := first.At.File.Line(first.At.Start)
			owners[line] = append(owners[line], task.Owners...)
		}
	}
	return owners
}

// ownersOf returns the instances of a result's task: the task on its line, or else the only one that fits.
func ownersOf(byLine map[int][]*graph.Owner, r result) (owners []*graph.Owner, moved bool) {
	_, line := r.task.position()
	if there := byLine[line]; there != nil && fits(there[0], r) {
		return there, false
	}
	for _, other := range byLine {
		if fits(other[0], r) {
			if owners != nil {
				return nil, false
			}
			owners = other
		}
	}
	return owners, owners != nil
}

// fits compares a task's module and name with a result's.
func fits(owner *graph.Owner, r result) bool {
	return strings.Contains(owner.Body.Text(), r.module()) && r.task.renders(cmp.Or(owner.Name, r.text("action")))
}

// renders compares a name as written with a heading's, which may start with "ROLE : ".
func (h heading) renders(written string) bool {
	_, bare, _ := strings.Cut(h.Name, " : ")
	return change.Renders(written, h.Name) || change.Renders(written, bare)
}
