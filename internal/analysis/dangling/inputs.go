package dangling

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
)

// inputs returns what variable files and Terragrunt give to a variable that their root module has lost. Terraform warns
// of the first, and says nothing of the second.
func (s *search) inputs() (found []Reference) {
	lost := s.lost(graph.InputName, is(graph.Declares))
	current := s.current(graph.InputName, lost.keys())
	for _, name := range lost.keys() {
		for _, given := range filter(current[name], is(graph.Gives)) {
			if ref, ok := s.input(given, lost[name]); ok {
				found = append(found, ref)
			}
		}
	}
	return found
}

func (s *search) input(given graph.Name, lost []graph.Name) (ref Reference, ok bool) {
	takes := func(run *graph.Run) bool { return s.isGivenTo(run, given) && declares(run, given.Text) }
	for _, old := range filter(s.oldRuns, takes) {
		i := slices.IndexFunc(s.now.Runs, func(run *graph.Run) bool { return run.Tool == old.Tool && run.Entry == old.Entry })
		if i < 0 || declares(s.now.Runs[i], given.Text) {
			continue
		}
		files := old.Resolver.Files()
		was, isLost := first(lost, func(n graph.Name) bool {
			return slices.ContainsFunc(files, func(file *graph.File) bool { return file.Path == fileOf(n) })
		})
		if !isLost {
			continue
		}
		ref = Reference{Name: given, Was: was}
		dir := path.Dir(fileOf(was))
		reads := filter(s.before.byKind[given.Kind][given.Text], func(n graph.Name) bool { return isRead(n) && path.Dir(fileOf(n)) == dir })
		if ref.Successor = s.successor(append(reads, was)); ref.Successor != "" {
			ref.Default, _ = first(s.after.byKind[given.Kind][ref.Successor], func(n graph.Name) bool {
				return n.Use == graph.Declares && n.ValueAt.File != nil && path.Dir(fileOf(n)) == dir
			})
			ref.Excuse = s.excuseOfRename(ref)
			return ref, true
		}
		if reads == nil {
			ref.Excuse = "nothing read the variable before either"
		} else if sameValue(given, was) {
			ref.Excuse = "it only repeated the default"
		}
		// A file may serve several roots, of which each takes what it needs.
		return ref, !slices.ContainsFunc(s.now.Runs, takes)
	}
	return ref, false
}

func declares(run *graph.Run, name string) bool {
	_, isDeclared := run.Resolver.Variable(name)
	return isDeclared
}

// isGivenTo reports whether a run reads the file with a value.
func (s *search) isGivenTo(run *graph.Run, given graph.Name) bool {
	file := fileOf(given)
	switch base := strings.TrimSuffix(path.Base(file), ".json"); {
	case run.Resolver == nil || run.Hypothetical:
		return false
	case path.Ext(base) == ".hcl":
		unit := path.Join(run.Entry, "terragrunt.hcl")
		text := s.now.Names.Text(unit)
		isAbove := isWithin(run.Entry, path.Dir(file)) && strings.Contains(text, "find_in_parent_folders()") && base == "terragrunt.hcl"
		return file == unit || isAbove || base != "terragrunt.hcl" && strings.Contains(text, base) && isWithin(run.Entry, path.Dir(path.Dir(file)))
	case change.IsGivenTo(run, file):
		return true
	}
	// Terragrunt passes files of its own.
	if s.now.Names.Exists(path.Join(run.Entry, "terragrunt.hcl")) {
		winner, _ := run.Resolver.Variable(given.Text)
		return winner.At.File != nil && winner.At.File.Path == file
	}
	return false
}
