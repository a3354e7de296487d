package eval

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A Trail holds the results that decided the way to a task: conditions, loops and the names of includes, the last first.
type Trail struct {
	result *Result
	outer  *Trail
}

// Past returns a trail with one more result. It stays empty unless traces are asked for.
func (e *Evaluator) Past(t *Trail, r *Result) *Trail {
	if !e.Trace || len(r.reads) == 0 {
		return t
	}
	return &Trail{r, t}
}

// Tracer implements graph.Owner.Dependencies for the task that is in view.
func (e *Evaluator) Tracer(owner *graph.Owner, args *RawArgs, rendersSources bool) func() []graph.Dependency {
	if !e.Trace {
		return nil
	}
	taken, files, trail := e.snapshot, e.Files(), e.Trail
	return func() []graph.Dependency {
		t := tracer{seen: map[*Result]bool{}, isListed: map[graph.Dependency]bool{}}
		taken.run(e, func() {
			defer func(steps int) { files.host.steps = steps }(files.host.steps)
			for _, r := range args.From {
				t.follow(r)
			}
			for _, claim := range owner.Claims {
				t.followSource(files, claim.Source, rendersSources)
			}
			t.decides = true
			t.followTrail(trail)
		})
		return t.found
	}
}

type tracer struct {
	found    []graph.Dependency
	seen     map[*Result]bool
	isListed map[graph.Dependency]bool
	decides  bool
}

func (t *tracer) add(d graph.Dependency) {
	if !t.isListed[d] {
		t.isListed[d], d.Decides = true, t.decides
		t.found = append(t.found, d)
	}
}

func (t *tracer) follow(r *Result) {
	if t.seen[r] {
		return
	}
	t.seen[r] = true
	for _, used := range r.reads {
		switch {
		case used.answer == nil:
			b := used.binding
			t.add(graph.Dependency{Name: used.name, At: b.at(), Undefined: b.def == nil && b.fact.isUnset})
		case strings.HasPrefix(used.name, "members of "):
			t.add(graph.Dependency{Name: "groups"})
		}
		t.follow(used.result)
		if f := used.binding.fact; f != nil {
			t.followTrail(f.trail)
		}
	}
}

func (t *tracer) followTrail(trail *Trail) {
	for ; trail != nil; trail = trail.outer {
		t.follow(trail.result)
	}
}

func (t *tracer) followSource(files *TaskFiles, name string, isTemplate bool) {
	if name == "" || !files.e.Tree.IsFile(name) {
		return
	}
	file, err := files.e.Tree.Read(name)
	if err != nil {
		return
	}
	if t.add(graph.Dependency{At: graph.Span{File: file, End: len(file.Text)}}); isTemplate {
		t.follow(files.rendered(file, ""))
	}
}
