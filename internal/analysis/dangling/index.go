package dangling

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// An index holds names of one kind by their keys.
type index map[string][]graph.Name

func (x index) keys() []string { return slices.Sorted(maps.Keys(x)) }

// keyOf returns what the names of one thing have in common, however they lead to it.
func keyOf(n graph.Name) string {
	switch n.Kind {
	case graph.HandlerName:
		if _, short, hasRole := strings.Cut(n.Text, " : "); hasRole {
			return short
		}
	case graph.FileName:
		return stem(n.Text)
	case graph.RoleName:
		if parts := strings.Split(n.Text, "."); len(parts) == 3 && !strings.Contains(n.Text, "/") {
			return parts[2]
		}
		return path.Base(n.Text)
	case graph.VariableName, graph.InputName:
	}
	return n.Text
}

// stem leaves out the suffixes that tasks_from adds by itself.
func stem(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path.Base(file), ".yml"), ".yaml")
}

// A side is the names that the changed files spell out in one state.
type side struct {
	byKind map[graph.NameKind]index
	byFile map[string][]graph.Name
}

func sideOf(names, other graph.Names, changed map[string]bool) side {
	files := filter(names.Files(), func(file string) bool {
		_, isInBoth := slices.BinarySearch(other.Files(), file)
		return changed[file] || !isInBoth && !other.Exists(file)
	})
	s := side{map[graph.NameKind]index{}, map[string][]graph.Name{}}
	for _, n := range parallel.Collect(files, names.In) {
		if s.byKind[n.Kind] == nil {
			s.byKind[n.Kind] = index{}
		}
		if n.Fits == nil {
			s.byKind[n.Kind][keyOf(n)], s.byFile[fileOf(n)] = append(s.byKind[n.Kind][keyOf(n)], n), append(s.byFile[fileOf(n)], n)
		}
	}
	return s
}

// count returns how many names in one file have the key of n, and pass a test.
func (s side) count(n graph.Name, test func(graph.Name) bool) int {
	return len(filter(s.byKind[n.Kind][keyOf(n)], func(other graph.Name) bool { return fileOf(other) == fileOf(n) && test(other) }))
}

// lost returns the names that pass a test, and of which their file has fewer now.
func (s *search) lost(kind graph.NameKind, test func(graph.Name) bool) index {
	found := index{}
	for key, names := range s.before.byKind[kind] {
		// Ansible and its plugins read and define these themselves.
		if kind == graph.VariableName && strings.HasPrefix(key, "ansible_") {
			continue
		}
		names = filter(names, test)
		fewer := map[string]int{}
		for _, n := range names {
			fewer[fileOf(n)]++
		}
		for _, n := range filter(s.after.byKind[kind][key], test) {
			fewer[fileOf(n)]--
		}
		if gone := filter(names, func(n graph.Name) bool { return fewer[fileOf(n)] > 0 }); gone != nil {
			found[key] = gone
		}
	}
	return found
}

// files returns those that may hold names of a kind.
func (s *search) files(kind graph.NameKind) []string {
	hasAnsible := slices.ContainsFunc(s.now.Runs, func(run *graph.Run) bool { return run.Tool == graph.Ansible }) || s.now.Read["playbook"] > 0
	return filter(s.now.Names.Files(), func(file string) bool {
		if change.IsTerraformFile(file) {
			return kind == graph.FileName || kind == graph.InputName
		}
		return hasAnsible && kind != graph.InputName
	})
}

// current returns today's names with some keys. It parses only the files that have a word of theirs.
func (s *search) current(kind graph.NameKind, keys []string) index {
	found, isKey := index{}, map[string]bool{}
	for _, key := range keys {
		isKey[key] = true
	}
	for _, n := range parallel.Collect(s.holding(kind, keys), s.now.Names.In) {
		if key := keyOf(n); n.Kind == kind && n.Fits == nil && isKey[key] {
			found[key] = append(found[key], n)
		}
	}
	return found
}

// holding returns the files with the longest word of any key.
func (s *search) holding(kind graph.NameKind, keys []string) []string {
	if len(keys) == 0 {
		return nil
	}
	isWanted := map[string]bool{}
	for _, key := range keys {
		isWanted[slices.MaxFunc(append(strings.FieldsFunc(key, endsWord), ""), func(a, b string) int { return len(a) - len(b) })] = true
	}
	// A search for a few words is far quicker than splitting the text.
	const few = 16
	words := slices.Collect(maps.Keys(isWanted))
	return parallel.Collect(s.files(kind), func(file string) []string {
		text := s.now.Names.Text(file)
		if len(words) <= few && !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) }) {
			return nil
		}
		for word := range strings.FieldsFuncSeq(text, endsWord) {
			if isWanted[word] || isWanted[""] {
				return []string{file}
			}
		}
		return nil
	})
}

func endsWord(r rune) bool {
	return r != '_' && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
}

// enters reports whether a run goes through a file, or through any of a role.
func (s *search) enters(run *graph.Run, unit string) bool {
	if s.filesOf[run] == nil {
		files, seen := map[string]bool{}, map[*graph.Step]bool{}
		for _, owner := range run.Owners {
			files[owner.At.File.Path] = true
			for step := owner.Via; step != nil && !seen[step]; step = step.Parent {
				if seen[step] = true; step.At.File != nil {
					files[step.At.File.Path] = true
				}
			}
		}
		for _, file := range slices.Collect(maps.Keys(files)) {
			for dir := path.Dir(file); !files[dir]; dir = path.Dir(dir) {
				files[dir] = true
			}
		}
		s.filesOf[run] = files
	}
	return s.filesOf[run][unit]
}

// code returns the file of tasks or plays that holds a name, or nil.
func (s *search) code(n graph.Name) *graph.CodeFile {
	if i := slices.IndexFunc(s.now.Code, func(file *graph.CodeFile) bool { return file.Path == fileOf(n) }); i >= 0 {
		return s.now.Code[i]
	}
	return nil
}

// missingRole returns a role that is not installed. With isNew, it is one that the change brings.
func (s *search) missingRole(isNew bool) string {
	for _, gap := range s.now.Gaps {
		if gap.Kind != "missing role" {
			continue
		}
		key := keyOf(graph.Name{Kind: graph.RoleName, Text: gap.Name})
		count := func(of side) int { return len(of.byKind[graph.RoleName][key]) }
		if !isNew || count(s.after) > count(s.before) {
			return gap.Name
		}
	}
	return ""
}
