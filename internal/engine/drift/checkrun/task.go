package checkrun

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// A task is one task as written, with its results from every play, include and host.
type task struct {
	// name is as written where the graph has the task, since a rendered name may hold a secret.
	name string
	at   graph.Span
	// source is FILE:LINE in the project, or else on the machine that ran it.
	source string
	// caveat says why at is not the line that the run gave.
	caveat string
	owners []*graph.Owner
	// instances holds the owners also of a task that is not modelled.
	instances []*graph.Owner
	handler   bool
	// forced holds the hosts on which the task reported a change whatever it found.
	forced []string
	// secret forbids all that a result says. usesSecret forbids messages, which may quote any argument.
	secret, usesSecret, secretPath bool
	results                        []result
}

// tasksOf groups a run's results, and also returns the task of each result.
func tasksOf(g *graph.Graph, run *checkRun) (tasks, ofResult []*task) {
	l := newLocator(g, run)
	byPath := map[string]*task{}
	for _, r := range run.results {
		key := cmp.Or(r.task.Path, r.task.Name) + " " + r.text("action")
		t := byPath[key]
		if t == nil {
			t = l.task(r)
			t.noteSecrets(g.Secrets)
			byPath[key], tasks = t, append(tasks, t)
		}
		t.secret = t.secret || r.censored() || slices.ContainsFunc(r.items(), fields.censored)
		t.results, ofResult = append(t.results, r), append(ofResult, t)
	}
	return tasks, ofResult
}

func (l *locator) task(r result) *task {
	t := &task{name: r.task.Name, source: r.task.Path, at: l.line(r.task)}
	file, line := r.task.position()
	inProject := l.tails(r.task)[l.root]
	byLine := l.byLine(cmp.Or(inProject, &graph.File{}).Path)
	owners, moved := ownersOf(byLine, r)
	written := nameOn(t.at)
	if owners == nil && r.censored() {
		t.name = r.text("action")
	}
	switch {
	case owners != nil:
		t.owners, t.at, t.name = owners, owners[0].At, cmp.Or(owners[0].Name, r.text("action"))
		t.handler = !slices.ContainsFunc(owners, func(o *graph.Owner) bool { return !o.Handler })
		if moved {
			t.caveat = "the task was on line " + strconv.Itoa(line) + " when the run was made"
		}
	case inProject == nil:
		t.at, t.caveat = l.line(r.play), "the task is at "+r.task.Path+", which is not among the project's files"
	case byLine[line] != nil || !opensItem(t.at) || written != "" && !r.task.renders(written):
		t.at, t.caveat = l.line(r.play), "the task was at "+inProject.Path+":"+strconv.Itoa(line)+", which has changed since the run"
	default:
		t.handler, t.name = underHandlers(t.at), cmp.Or(written, t.name)
	}
	if owners == nil {
		t.handler = t.handler || path.Base(path.Dir(file)) == "handlers"
	}
	if t.at.File != nil && (owners != nil || t.caveat == "") {
		for _, written := range l.tasks.In(t.at.File.Path) {
			if overlaps([]graph.Span{written.Owners[0].At}, t.at) {
				t.instances = append(t.instances, written.Owners...)
			}
		}
		line, _ = t.at.File.Line(t.at.Start)
		t.source = t.at.File.Path + ":" + strconv.Itoa(line)
	}
	return t
}

// nameOn returns the name on a task's first line. It serves a task that is not modelled, or that no run reaches.
func nameOn(at graph.Span) string {
	var task struct{ Name string }
	if at.File == nil || yaml.Unmarshal([]byte(at.Text()), &task) != nil {
		return ""
	}
	return task.Name
}

func opensItem(at graph.Span) bool {
	if at.File == nil {
		return false
	}
	_, line := at.File.Line(at.Start)
	return strings.HasPrefix(strings.TrimSpace(line.Text()), "-")
}

var playSection = lazy.Regexp(`(?m)^[ -]*(handlers|tasks|pre_tasks|post_tasks):`)

// underHandlers finds a play's handler that the graph lacks because nothing provably notifies it.
func underHandlers(at graph.Span) bool {
	sections := playSection().FindAllStringSubmatch(at.File.Text[:at.Start], -1)
	return len(sections) > 0 && sections[len(sections)-1][1] == "handlers"
}

func (t *task) String() string { return `task "` + t.name + `"` }

// hosts returns the hosts on which the result, or that of a loop item, passes a test.
func (t *task) hosts(test func(fields) bool) (hosts []string) {
	for _, r := range t.results {
		if !r.handler && slices.ContainsFunc(r.items(), test) {
			hosts = append(hosts, r.host)
		}
	}
	return sorted(hosts)
}

func sorted(texts []string) []string {
	slices.Sort(texts)
	return slices.Compact(texts)
}

// some lists the first few of many names.
func some(names []string) string {
	const most = 5
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + strconv.Itoa(len(names)-most) + " more"
	}
	return strings.Join(names, ", ")
}
