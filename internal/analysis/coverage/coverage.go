// Package coverage tells how much of the code the graph accounts for, and so what a clean result is worth.
package coverage

import (
	"iter"
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A Status is how far one statement was understood, over all its owners.
type Status int

// The statuses. Of those that its owners have, a statement takes the last.
const (
	// Unreached has no owner, but perhaps in a fragment.
	Unreached Status = iota
	// Unmodelled runs a command, has no record, or has arguments of which its record makes nothing.
	Unmodelled
	Understood
	// UnknownResource is modelled, and claims something of whose name no part is known.
	UnknownResource
)

// A Report counts the statements of one tool, each once however many runs and items reach it.
type Report struct {
	Total, Reached, Modelled int
	// Unreached is in source order.
	Unreached []Miss
	// Unmodelled counts the other reached ones by type.
	Unmodelled map[string]int
	// Changed counts those that are new or edited since the revision, and Unclear lists the ones not Understood.
	Changed int
	Unclear []Unclear
}

// An Unclear is a changed statement that was not understood.
type Unclear struct {
	graph.Statement
	Status Status
}

// Options may be left empty.
type Options struct {
	// InScope narrows the count to the files that it accepts, and those that they lead to.
	InScope func(path string) bool
	Since   *graph.Revision
}

// Of counts the statements of a tool.
func Of(g *graph.Graph, tool graph.Tool, options Options) *Report {
	r := &Report{Unmodelled: map[string]int{}}
	statuses, why, before := statusesIn(g, tool), newExplainer(g), textsIn(options.Since)
	for _, file := range filesInScope(g, tool, options.InScope) {
		var missed []graph.Statement
		isEdited := differs(file, options.Since)
		for _, d := range file.Statements {
			status := statuses[placeOf(d.At)]
			if r.count(d, status); status == Unreached {
				missed = append(missed, d)
			}
			if isEdited && !before.take(d) {
				if r.Changed++; status != Understood {
					r.Unclear = append(r.Unclear, Unclear{d, status})
				}
			}
		}
		r.Unreached = append(r.Unreached, why.misses(file, missed)...)
	}
	return r
}

// Statements yields each statement of a tool with its status, in source order.
func Statements(g *graph.Graph, tool graph.Tool) iter.Seq2[graph.Statement, Status] {
	return func(yield func(graph.Statement, Status) bool) {
		statuses := statusesIn(g, tool)
		for _, file := range filesInScope(g, tool, nil) {
			for _, statement := range file.Statements {
				if !yield(statement, statuses[placeOf(statement.At)]) {
					return
				}
			}
		}
	}
}

func (r *Report) count(d graph.Statement, status Status) {
	r.Total++
	switch status {
	case Unreached:
	case Unmodelled:
		r.Reached++
		r.Unmodelled[d.Type]++
	case Understood, UnknownResource:
		r.Reached++
		r.Modelled++
	}
}

// A place holds a path, since the runs that a reload keeps need not share their files with the rest.
type place struct {
	path  string
	start int
}

func placeOf(at graph.Span) place {
	if at.File == nil {
		return place{}
	}
	return place{at.File.Path, at.Start}
}

func statusesIn(g *graph.Graph, tool graph.Tool) map[place]Status {
	statuses := map[place]Status{}
	for _, run := range g.Runs {
		if run.Tool != tool || run.Fragment {
			continue
		}
		for _, owner := range run.Owners {
			if owner.ReadOnly || tool == graph.Terraform && (owner.When == graph.Never || run.Hypothetical) {
				continue
			}
			if at, status := placeOf(owner.At), statusOf(owner); status > statuses[at] {
				statuses[at] = status
			}
		}
	}
	return statuses
}

func statusOf(owner *graph.Owner) Status {
	// Of a command, at most what it plainly deletes is known.
	if owner.Unmodelled || owner.Module.Has(graph.RunsCommand) || len(owner.Claims)+len(owner.Churn)+len(owner.Sizes) == 0 {
		return Unmodelled
	}
	for i, claim := range owner.Claims {
		if (i == 0 || claim.Resource != owner.Claims[i-1].Resource) && knowledgeOf(claim.Resource) == Unknown {
			return UnknownResource
		}
	}
	return Understood
}

// differs also looks at the folders above a file, since a new folder stands for all that it holds.
func differs(file *graph.CodeFile, revision *graph.Revision) bool {
	for name := file.Path; revision != nil && name != "."; name = path.Dir(name) {
		if revision.Changed[name] {
			return true
		}
	}
	return false
}

// texts counts the statements of a revision's changed files by their file and text.
type texts map[[2]string]int

func textsIn(revision *graph.Revision) texts {
	all := texts{}
	if revision == nil {
		return all
	}
	for _, file := range revision.Code {
		if differs(file, revision) {
			for _, d := range file.Statements {
				all[textOf(d)]++
			}
		}
	}
	return all
}

func textOf(d graph.Statement) [2]string {
	return [2]string{d.At.File.Path, strings.Join(strings.Fields(d.Body.Text()), " ")}
}

// take reports whether the revision had a statement. Each old one answers once, so that a copy is new.
func (t texts) take(d graph.Statement) bool {
	text := textOf(d)
	t[text]--
	return t[text] >= 0
}
