package ansible

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/parallel"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// searchFolders yields where a task looks for a file of one kind: "tasks", "files", "templates" or "vars". Each folder
// comes in two parts, since joining them costs more than most searches.
func (s *scope) searchFolders(kind string) iter.Seq2[string, string] {
	return func(yield func(dir, subfolder string) bool) {
		first, second := kind, ""
		if kind == "tasks" {
			if first, second = "", kind; len(s.roles) > 0 && !yield(s.dir, "") {
				return
			}
		}
		for _, r := range s.roles {
			if !yield(r.dir, kind) || !yield(r.dir, "") {
				return
			}
		}
		for _, dir := range [...]string{s.dir, s.play.dir} {
			if !yield(dir, first) || !yield(dir, second) {
				return
			}
		}
	}
}

func (s *scope) searchPath(kind string) []string {
	var folders []string
	for dir, subfolder := range s.searchFolders(kind) {
		folders = append(folders, path.Join(dir, subfolder))
	}
	return folders
}

// A fileSearch is a name in one folder.
type fileSearch struct {
	dir, subfolder, name string
}

// find returns the file or folder of a known name that a task means.
func (p *project) find(s *scope, kind, name string) (string, bool) {
	for dir, subfolder := range s.searchFolders(kind) {
		found := p.found.Get(fileSearch{dir, subfolder, name}, func() string {
			if file, ok := p.locate([]string{path.Join(dir, subfolder)}, name); ok {
				return file
			}
			return ""
		})
		if found != "" {
			return found, true
		}
	}
	return "", false
}

// locate returns the first file or folder of a known name on a search path.
func (p *project) locate(folders []string, name string) (string, bool) {
	if path.IsAbs(name) {
		inTree, inside := treePath(name)
		return inTree, inside && p.exists(inTree)
	}
	for _, folder := range folders {
		if candidate := path.Join(folder, name); name != "" && p.exists(candidate) {
			return candidate, true
		}
	}
	return "", false
}

func (p *project) exists(name string) bool { return p.tree.IsFile(name) || p.tree.IsDir(name) }

// A candidate is a file that a name stands for under a condition.
type candidate struct {
	path string
	when *graph.Condition
}

// candidates returns the files on a search path that a name may stand for. Their conditions exclude each other.
func (p *project) candidates(folders []string, name jinja.Value) []candidate {
	var found []candidate
	for _, c := range jinja.CasesOf(name) {
		text := jinja.Text(c.Value)
		if graph.Known(text) {
			if file, ok := p.locate(folders, text); ok && p.tree.IsFile(file) {
				found = append(found, candidate{file, c.When})
			}
			continue
		}
		key := [2]string{strings.Join(folders, "\x00"), text}
		for _, fit := range p.fits.Get(key, func() []candidate { return p.fitting(folders, text) }) {
			if when := graph.And(c.When, fit.when); when != graph.Never {
				found = append(found, candidate{fit.path, when})
			}
		}
	}
	return found
}

// fitting lists the files that a part-known name may stand for, in the first folder that has any.
func (p *project) fitting(folders []string, name string) []candidate {
	if inTree, inside := treePath(name); inside {
		folders, name = []string{"."}, inTree
	}
	// A name that is all symbol fits every file, which says nothing.
	if isOneSymbol(name) || path.IsAbs(name) {
		return nil
	}
	for _, folder := range folders {
		found := []candidate{{path: folder}}
		for segment := range strings.SplitSeq(name, "/") {
			found = p.descend(found, segment)
		}
		if found = slices.DeleteFunc(found, func(c candidate) bool { return !p.tree.IsFile(c.path) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

func (p *project) descend(parents []candidate, segment string) []candidate {
	var children []candidate
	for _, parent := range parents {
		if graph.Known(segment) {
			children = append(children, candidate{path.Join(parent.path, segment), parent.when})
			continue
		}
		for _, entry := range p.tree.List(parent.path) {
			if when := graph.And(parent.when, spells(segment, entry)); when != graph.Never {
				children = append(children, candidate{path.Join(parent.path, entry), when})
			}
		}
	}
	return children
}

var spellings parallel.Memo[string, *regexp.Regexp]

// spells returns the condition that a value, printed, is this text: each of its symbols equals its share.
func spells(value jinja.Value, text string) *graph.Condition {
	either := graph.Never
	for _, c := range jinja.CasesOf(value) {
		either = graph.Or(either, graph.And(c.When, textSpells(jinja.Text(c.Value), text)))
	}
	return either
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
	var all *graph.Condition
	for i, symbol := range symbols {
		all = graph.And(all, symbolSpells(symbol, shares[i+1]))
	}
	return all
}

func symbolSpells(symbol, text string) *graph.Condition {
	fact, isPlatform := platformFactBehind(symbol)
	if !isPlatform {
		return graph.Equals(symbol, text)
	}
	if !slices.ContainsFunc(fact.usual, func(usual string) bool { return strings.EqualFold(usual, text) }) {
		return graph.Never
	}
	return jinja.Equal(fact.value, text)
}

func firstPiece(text string) (string, graph.Variability) {
	for piece, variability := range graph.Pieces(text) {
		return piece, variability
	}
	return "", graph.Constant
}

func isOneSymbol(text string) bool {
	piece, variability := firstPiece(text)
	return variability != graph.Constant && piece == text
}
