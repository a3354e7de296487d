// Package meaning answers what the name at one place in the source stands for: a variable's values on each class of hosts
// or root module, and the definitions that win. It needs a graph that was loaded for inspection.
package meaning

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// A Subject is one mention of a name.
type Subject struct {
	graph.Name
	graph *graph.Graph
}

// At returns the name at an offset of a file, or nil.
func At(g *graph.Graph, path string, offset int) *Subject {
	if name, ok := g.Names.At(path, offset); ok {
		return &Subject{name, g}
	}
	return nil
}

// A survey holds, for each of the graph's runs, the sights from which a name is looked up.
type survey struct {
	sights [][]graph.Sight
	reach  reach
}

// A reach tells how near the sights are to the name.
type reach byte

const (
	// exact sights are the tasks or the module instances that evaluate it.
	exact reach = iota
	// around are the ends of the play or the role that holds it, and anywhere those of all plays and roles.
	around
	anywhere
)

func (s *Subject) survey() survey {
	path, task := s.At.File.Path, s.Within
	for _, try := range []struct {
		reach
		fits func(graph.Sight) bool
	}{
		{exact, func(sight graph.Sight) bool {
			if task.File != nil {
				return sight.At.Start == task.Start && sight.Kind == graph.TaskSight && task.Contains(sight.At)
			}
			return sight.Kind == graph.ModuleSight || sight.Kind == graph.TaskSight && sight.At.Contains(s.At) || renders(sight.Owner, path)
		}},
		{around, func(sight graph.Sight) bool {
			return sight.Kind == graph.PlaySight && sight.At.Contains(s.At) || sight.Kind == graph.RoleSight && sight.Role == s.Role
		}},
		{anywhere, func(sight graph.Sight) bool { return sight.Kind == graph.PlaySight || sight.Kind == graph.RoleSight }},
	} {
		if sights := s.sightsThat(try.fits); slices.ContainsFunc(sights, func(ofRun []graph.Sight) bool { return ofRun != nil }) {
			return survey{sights, try.reach}
		}
	}
	return survey{reach: anywhere}
}

func (s *Subject) sightsThat(fits func(graph.Sight) bool) [][]graph.Sight {
	tool := graph.Ansible
	if s.Kind == graph.AddressName || s.Kind == graph.ModuleName && s.Holder != "" {
		tool = graph.Terraform
	}
	found := make([][]graph.Sight, len(s.graph.Runs))
	parallel.All(s.graph.Runs, func(i int, run *graph.Run) {
		if run.Tool != tool || run.Sights == nil || run.Hypothetical {
			return
		}
		for sight := range run.Sights(s.At.File.Path) {
			if fits(sight) {
				found[i] = append(found[i], sight)
			}
		}
	})
	return found
}

func renders(owner *graph.Owner, template string) bool {
	isFrom := func(claim *graph.Claim) bool { return claim.Source == template }
	return owner != nil && (slices.ContainsFunc(owner.Claims, isFrom) || slices.ContainsFunc(owner.Seeds, isFrom))
}

// A reading is what a variable is at one sight.
type reading struct {
	graph.Binding
	run  *graph.Run
	call string
}

func (s *Subject) readings() ([]reading, reach) {
	v := s.survey()
	if s.Holder != "" && v.reach != exact {
		v = s.whereHolderWins(v)
	}
	var all []reading
	for i, sights := range v.sights {
		for _, sight := range sights {
			all = append(all, reading{sight.Variable(s.Name), s.graph.Runs[i], sight.Call})
		}
	}
	if v.reach == exact {
		return all, exact
	}
	// That some other play of a host lacks the variable is no news.
	isDefinedOn := map[string]bool{}
	for _, r := range all {
		isDefinedOn[r.run.Target] = isDefinedOn[r.run.Target] || r.Defined
		isDefinedOn[""] = isDefinedOn[""] || r.Defined
	}
	return slices.DeleteFunc(all, func(r reading) bool { return !r.Defined && isDefinedOn[r.run.Target] }), v.reach
}

// whereHolderWins narrows a survey to where the definition that mentions the name is in force, if it is anywhere.
func (s *Subject) whereHolderWins(v survey) survey {
	holder, narrow := graph.Name{Kind: graph.VariableName, Text: s.Holder}, survey{make([][]graph.Sight, len(v.sights)), around}
	isFound := false
	for i, sights := range v.sights {
		for _, sight := range sights {
			if slices.ContainsFunc(sight.Variable(holder).At, func(at graph.Span) bool { return at.Contains(s.At) }) {
				narrow.sights[i], isFound = append(narrow.sights[i], sight), true
			}
		}
	}
	if !isFound {
		return v
	}
	return narrow
}
