package eval

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// searchFolders yields where a task looks for a file of one kind: "tasks", "files", "templates" or "vars".
func (s *Scope) searchFolders(kind string) iter.Seq2[string, string] {
	return func(yield func(dir, subfolder string) bool) {
		first, second := kind, ""
		if kind == "tasks" {
			if first, second = "", kind; len(s.Roles) > 0 && !yield(s.Dir, "") {
				return
			}
		}
		for _, r := range s.Roles {
			if !yield(r.Dir, kind) || !yield(r.Dir, "") {
				return
			}
		}
		for _, dir := range [...]string{s.Dir, s.Play.Dir} {
			if !yield(dir, first) || !yield(dir, second) {
				return
			}
		}
		// A role that runs by itself stands in for a playbook beside its roles folder.
		if s.Play.File == nil {
			if above, _, isInRoles := strings.Cut("/"+s.Play.Dir, "/roles/"); isInRoles {
				yield(path.Clean("."+above), "")
			}
		}
	}
}

// SearchPath returns the folders in which a task looks for a file of one kind.
func (s *Scope) SearchPath(kind string) []string {
	var folders []string
	for dir, subfolder := range s.searchFolders(kind) {
		folders = append(folders, path.Join(dir, subfolder))
	}
	return folders
}

// Find returns the file or folder of a known name that a task means.
func (s *Shared) Find(from *Scope, kind, name string) (string, bool) {
	for dir, subfolder := range from.searchFolders(kind) {
		if found, ok := s.FindIn(dir, subfolder, name); ok {
			return found, true
		}
	}
	return "", false
}

// A Candidate is a file that a name stands for under a condition.
type Candidate struct {
	Path string
	When *graph.Condition
}

// Candidates returns the files on a search path that a name may stand for. Their conditions exclude each other.
func (s *Shared) Candidates(folders []string, name jinja.Value) []Candidate {
	var found []Candidate
	for _, c := range jinja.CasesOf(name) {
		text := jinja.Text(c.Value)
		if graph.Known(text) {
			if file, ok := s.Locate(folders, text); ok && s.Tree.IsFile(file) {
				found = append(found, Candidate{file, c.When})
			}
			continue
		}
		key := [2]string{strings.Join(folders, "\x00"), text}
		for _, fit := range s.fits.Get(key, func() []Candidate { return s.fitting(folders, text) }) {
			if when := graph.And(c.When, fit.When); when != graph.Never {
				found = append(found, Candidate{fit.Path, when})
			}
		}
	}
	return found
}

// fitting lists the files that a part-known name may stand for, in the first folder that has any.
func (s *Shared) fitting(folders []string, name string) []Candidate {
	if inTree, inside := project.TreePath(name); inside {
		folders, name = []string{"."}, inTree
	}
	// A name that is all symbol fits every file, which says nothing.
	if jinja.IsSymbol(name) || path.IsAbs(name) {
		return nil
	}
	for _, folder := range folders {
		found := []Candidate{{Path: folder}}
		for segment := range strings.SplitSeq(name, "/") {
			found = s.descend(found, segment)
		}
		if found = slices.DeleteFunc(found, func(c Candidate) bool { return !s.Tree.IsFile(c.Path) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// RolesLike returns the roles beside one that a part-known name may stand for. A bare symbol would fit them all.
func (s *Shared) RolesLike(role, name string) []Candidate {
	folder, last := path.Split(name)
	if jinja.IsSymbol(name) || !graph.Known(folder) {
		return nil
	}
	return slices.DeleteFunc(s.descend([]Candidate{{Path: path.Dir(role)}}, last), func(c Candidate) bool { return !s.Tree.IsDir(path.Join(c.Path, "tasks")) })
}

func (s *Shared) descend(parents []Candidate, segment string) []Candidate {
	var children []Candidate
	for _, parent := range parents {
		if graph.Known(segment) {
			children = append(children, Candidate{path.Join(parent.Path, segment), parent.When})
			continue
		}
		for _, entry := range s.Tree.List(parent.Path) {
			if when := graph.And(parent.When, spells(segment, entry)); when != graph.Never {
				children = append(children, Candidate{path.Join(parent.Path, entry), when})
			}
		}
	}
	return children
}

var spellings parallel.Memo[string, *regexp.Regexp]

// spells returns the condition that a value, printed, is this text: each of its symbols equals its share.
func spells(value jinja.Value, text string) *graph.Condition {
	if name, isText := value.(string); isText && graph.Known(name) {
		return graph.If(name == text)
	}
	return jinja.When(value, func(v jinja.Value) *graph.Condition { return textSpells(jinja.Text(v), text) })
}

func textSpells(pattern, text string) *graph.Condition {
	for piece, variability := range graph.Pieces(pattern) {
		if variability == graph.Constant && !strings.Contains(text, piece) {
			return graph.Never
		}
	}
	var symbols []string
	var expression strings.Builder
	for piece, variability := range graph.Pieces(pattern) {
		if variability == graph.Constant {
			expression.WriteString(regexp.QuoteMeta(strings.ToValidUTF8(piece, "?")))
			continue
		}
		symbols = append(symbols, piece)
		expression.WriteString("(.+?)")
	}
	source := "^" + expression.String() + "$"
	shares := spellings.Get(source, func() *regexp.Regexp { return regexp.MustCompile(source) }).FindStringSubmatch(text)
	if shares == nil {
		return graph.Never
	}
	all := graph.Always
	for i, symbol := range symbols {
		all = graph.And(all, symbolSpells(symbol, shares[i+1]))
	}
	return all
}

func symbolSpells(symbol, text string) *graph.Condition {
	fact, usual := platformFactBehind(symbol)
	if usual == nil {
		return graph.Equals(symbol, text)
	}
	return graph.And(graph.If(slices.Contains(usual, strings.ToLower(text))), graph.Equals(fact, text))
}
