// Package eval gives variables their values: by Ansible's precedence, through Jinja and its lookups, on one host at one
// point of a run. It caches each result with the variables that it read. It knows nothing of the order of tasks.
package eval

import (
	"sync/atomic"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// A Shared is what all evaluators of one project have in common. It is safe for concurrent use while a load runs.
type Shared struct {
	*project.Project
	templates *Templates
	// edition differs from that of every other project.
	edition   int
	volatile  *volatileWords
	sets      *volatileWords
	documents []*source.Document
	state     state
	fits      parallel.Memo[[2]string, []Candidate]
	// snapshot is that of the load in progress.
	snapshot *Snapshot
}

var editions atomic.Int64

// NewShared takes the templates that earlier projects have parsed.
func NewShared(p *project.Project, parsed *Templates) *Shared {
	return &Shared{Project: p, templates: parsed, edition: int(editions.Add(1)), volatile: &volatileWords{seeds: clocksAndDice}, sets: &volatileWords{seeds: jinja.SetFilters}}
}

// Scan takes note of the files that may define variables. It reports whether that outdates the walks of earlier loads.
func (s *Shared) Scan(documents []*source.Document) bool {
	s.volatile.documents, s.sets.documents, s.documents = documents, documents, documents
	isChanged := s.recheckAssignable()
	isChanged = s.scanState(documents) || isChanged
	if isChanged {
		s.edition = int(editions.Add(1))
	}
	return isChanged
}

// NoteEdit is told of each task file or playbook that changes while the project holds.
func (s *Shared) NoteEdit(name string) {
	s.volatile.forgetIfIn(s.Tree.Peek(name))
	s.sets.forgetIfIn(s.Tree.Peek(name))
}

// A Snapshot lets a graph evaluate more after its load: on any goroutine, and with the files as that load saw them.
type Snapshot struct {
	shared *Shared
	// caches keeps the results apart from those of later loads, which may read other files.
	caches parallel.Memo[*Evaluator, *Cache]
}

// StartLoad returns the snapshot of a new load, which may be used once finish has been called.
func (s *Shared) StartLoad() (taken *Snapshot, finish func()) {
	taken = &Snapshot{}
	s.snapshot = taken
	return taken, func() {
		taken.shared = NewShared(s.Snapshot(), &Templates{})
		taken.shared.documents, taken.shared.state = s.documents, s.state
	}
}

// run waits until no walk uses the evaluator.
func (s *Snapshot) run(e *Evaluator, f func()) {
	e.Acquire(s.shared, s.caches.Get(e, NewCache), false)
	defer e.Release()
	f()
}

// Detach makes a purge's test, which evaluates Jinja, safe to hand out with the graph. The walk must not call the result.
func (e *Evaluator) Detach(deletes func(path, kind string) *graph.Condition) func(path, kind string) *graph.Condition {
	taken := e.snapshot
	return func(path, kind string) (when *graph.Condition) {
		taken.run(e, func() { when = deletes(path, kind) })
		return when
	}
}

// Content computes a file's content that the walk has left out.
func (s *Snapshot) Content(files *TaskFiles, compute func(modules.Files) graph.Value) (content graph.Value) {
	s.run(files.e, func() {
		// Each content has the same budget, whatever was asked for before it.
		defer func(steps int) { files.host.steps = steps }(files.host.steps)
		content = compute(files).AsSecret()
	})
	return content
}

// Open implements graph.Graph.Open.
func (s *Snapshot) Open(name string) *graph.File {
	file, _ := s.shared.Tree.Read(name)
	return file
}
