package walk

import (
	"cmp"
	"iter"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
)

// A tour holds the sights of one host. The walk only notes them; all is evaluated when someone asks.
type tour struct {
	host    *eval.Host
	revisit func(*eval.Host, eval.Moment, func(*eval.Evaluator))
	sights  []sight
	// libraries holds the folders of the project's own modules, in the order in which they were loaded.
	libraries []string
	// hidden holds the clocks before and after each task that sets variables under no_log.
	hidden [][2]int
}

// A sight implements graph.Viewer.
type sight struct {
	eval.Moment
	*surroundings
	kind   graph.SightKind
	isItem bool
	// after is the clock once the task is over.
	after int
	at    *graph.Span
	task  *syntax.Task
	owner *graph.Owner
	// decided is When with the task's conditions, if it may run.
	decided *graph.Condition
}

// surroundings are what most sights share with the one before.
type surroundings struct {
	*tour
	play                    *playState
	collections, searchList []string
	noLog                   bool
}

// note adds a sight, where they are asked for.
func (w *walker) note(s *site, next sight) {
	if !w.Inspect || w.preview != nil || w.host.onlyTag != "" {
		return
	}
	t := w.host.tour
	if t == nil {
		t = &tour{host: w.host.Host, revisit: w.Revisiter()}
		w.host.tour = t
	}
	noLog := s.options.NoLog
	if next.task != nil {
		noLog = cmp.Or(next.task.NoLog, noLog)
	}
	around := surroundings{t, w.play, s.collections, s.searchList, noLog != nil && noLog.Value != false || noLog == nil && s.scope.Play.Settings.NoLog}
	if n := len(t.sights); n > 0 && t.sights[n-1].equal(&around) {
		next.surroundings = t.sights[n-1].surroundings
	} else {
		next.surroundings = new(around)
	}
	// The items of a loop take the place of its task.
	if n := len(t.sights); next.isItem && n > 0 && t.sights[n-1].task == next.task && !t.sights[n-1].isItem {
		t.sights = t.sights[:n-1]
	}
	next.Moment, next.after = eval.Moment{Scope: s.scope, Clock: w.host.Clock(), When: s.when}, w.host.Clock()
	t.sights = append(t.sights, next)
}

func (a *surroundings) equal(b *surroundings) bool {
	return a.play == b.play && a.noLog == b.noLog && slices.Equal(a.collections, b.collections) && slices.Equal(a.searchList, b.searchList)
}

// noteOwner completes the sight of an instance that may run.
func (w *walker) noteOwner(s *site, owner *graph.Owner) {
	if t := w.host.tour; t != nil {
		last := &t.sights[len(t.sights)-1]
		last.owner, last.decided = owner, s.when
	}
}

// noteEnd tells the sights of a task that has just been walked what it has set.
func (w *walker) noteEnd(task *syntax.Task) {
	t, now := w.host.tour, w.host.Clock()
	if t == nil {
		return
	}
	for i := len(t.sights) - 1; i >= 0 && t.sights[i].task == task && t.sights[i].Clock < now && t.sights[i].after == t.sights[i].Clock; i-- {
		if t.sights[i].after = now; t.sights[i].noLog {
			t.hidden = append(t.hidden, [2]int{t.sights[i].Clock, now})
		}
		if !t.sights[i].isItem {
			break
		}
	}
}

// all implements graph.Run.Sights. Any of them may bear on a file of variables.
func (t *tour) all(string) iter.Seq[graph.Sight] {
	return func(yield func(graph.Sight) bool) {
		for i := range t.sights {
			s := &t.sights[i]
			shown := graph.Sight{Kind: s.kind, Owner: s.owner, Viewer: s}
			if s.at != nil {
				shown.At = *s.at
			}
			if r := s.Scope.Role(); r != nil {
				shown.Role = r.Dir
			}
			if !yield(shown) {
				return
			}
		}
	}
}

// momentOf returns the moment at which Ansible evaluates a name.
func (s *sight) momentOf(name graph.Name) eval.Moment {
	m, task := s.Moment, s.task
	if task == nil {
		return m
	}
	if !s.isItem {
		m.Scope = m.Scope.WithVars(task.Vars)
		if task.Loop != nil {
			m.Scope = m.Scope.WithLocal(task.LoopVar, eval.SomeItem(task))
		}
	}
	isIn := func(nodes ...*yaml.Node) bool {
		return task.Body.Contains(name.At) && slices.ContainsFunc(nodes, func(n *yaml.Node) bool { return n != nil && n.Start <= name.At.Start && name.At.End <= n.End })
	}
	if s.owner != nil && !isIn(task.When...) {
		m.When = s.decided
	}
	if name.Use == graph.Sets || name.Text == task.Register && isIn(task.ChangedWhen, task.FailedWhen, task.Until) {
		m.Clock = s.after
	}
	return m
}

// Variable implements graph.Viewer.
func (s *sight) Variable(name graph.Name) (b graph.Binding) {
	s.revisit(s.host, s.momentOf(name), func(e *eval.Evaluator) {
		b = e.Binding(name.Text, func(clock int) bool {
			return slices.ContainsFunc(s.hidden, func(during [2]int) bool { return during[0] < clock && clock <= during[1] })
		})
	})
	b.Secret = b.Secret || s.noLog
	return b
}
