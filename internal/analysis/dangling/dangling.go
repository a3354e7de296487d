// Package dangling finds what a change leaves pointing at nothing: a value that nothing reads any more, and a use of
// something that is gone. It starts from the names that the changed files lost, so most changes cost it no search.
package dangling

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// Analyzer gives a []Reference, which is empty if there is no revision to compare with.
var Analyzer = input.NewAnalyzer("dangling", "finds the references that a change leaves dangling",
	func(pass *analysis.Pass, g *graph.Graph) []Reference {
		then := input.ResultOf[*graph.Revision](pass, input.Revision)
		if then == nil || len(then.Changed) == 0 || g.Names == nil || then.Names == nil {
			return nil
		}
		return newSearch(g, then).all()
	}, input.Revision)

// A Reference is a definition that is left unread, or a use of what is gone.
type Reference struct {
	graph.Name
	// Was is the use or the definition that went, in the revision. It is zero for a file or a role.
	Was graph.Name
	// Gone is the path of the file or role that went.
	Gone string
	// IsLeftBehind tells that the file is still there, and it is the name that has moved.
	IsLeftBehind bool
	// Successor is the likely new name, and Default what now gives that a value, if anything does.
	Successor string
	Default   graph.Name
	// Excuse says why nothing goes wrong, and Doubt why that cannot be decided. Both are clauses.
	Excuse, Doubt string
}

type search struct {
	now  *graph.Graph
	then *graph.Revision
	// before and after hold the names of the changed files.
	before, after side
	// computed holds the current variables and handlers whose names are not spelt out.
	computed func() []graph.Name
	// changedRuns holds the runs that the revision does not share, and oldRuns what it has in their place.
	changedRuns, oldRuns []*graph.Run
	filesOf              map[*graph.Run]map[string]bool
}

func newSearch(now *graph.Graph, then *graph.Revision) *search {
	s := &search{
		now: now, then: then, before: sideOf(then.Names, now.Names, then.Changed), after: sideOf(now.Names, then.Names, then.Changed),
		changedRuns: without(now.Runs, then.Runs), oldRuns: without(then.Runs, now.Runs), filesOf: map[*graph.Run]map[string]bool{},
	}
	s.computed = sync.OnceValue(func() []graph.Name {
		return parallel.Collect(s.files(graph.VariableName), func(file string) []graph.Name {
			if !mayCompute(file, now.Names.Text(file)) {
				return nil
			}
			return filter(now.Names.In(file), func(n graph.Name) bool { return n.Fits != nil })
		})
	})
	return s
}

// mayCompute spares most files their parse.
func mayCompute(file, text string) bool {
	return strings.Contains(file, "handlers") || strings.Contains(file, "vars/") || strings.Contains(file, "defaults/") ||
		slices.ContainsFunc([]string{"vars", "varnames", "set_fact", "handlers:", "listen:", "$ANSIBLE_VAULT"}, func(sign string) bool { return strings.Contains(text, sign) })
}

func (s *search) all() []Reference {
	found := slices.Concat(s.overrides(), s.variables(), s.handlers(), s.goneFiles(), s.roles(), s.inputs())
	for _, problem := range s.now.Problems {
		for i := 0; problem.At.File != nil && s.then.Changed[problem.At.File.Path] && i < len(found); i++ {
			found[i].Doubt = problem.At.File.Path + " cannot be parsed"
		}
	}
	return found
}

func without(runs, others []*graph.Run) []*graph.Run {
	isShared := map[*graph.Run]bool{}
	for _, run := range others {
		isShared[run] = true
	}
	return filter(runs, func(run *graph.Run) bool { return !isShared[run] })
}

func filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// first returns the zero Name if none passes the test.
func first(names []graph.Name, test func(graph.Name) bool) (graph.Name, bool) {
	if i := slices.IndexFunc(names, test); i >= 0 {
		return names[i], true
	}
	return graph.Name{}, false
}

// is returns a test for any of these uses.
func is(uses ...graph.NameUse) func(graph.Name) bool {
	return func(n graph.Name) bool { return slices.Contains(uses, n.Use) }
}

var (
	isRead       = is(graph.Needs, graph.Tolerates, graph.Checks)
	isDefinition = is(graph.Declares, graph.Keeps, graph.Gives, graph.Sets)
)

func fileOf(n graph.Name) string { return n.At.File.Path }

// unitOf returns the role that holds a name, or else its file.
func unitOf(n graph.Name) string {
	if n.Role != "" {
		return n.Role
	}
	return fileOf(n)
}

func isWithin(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}
