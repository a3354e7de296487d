// Package ignore finds the comments that silence findings, and tells which findings each one covers.
package ignore

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

const (
	marker     = "driftvet:"
	noqaMarker = "noqa"
)

// A Directive is one rule named by one comment.
type Directive struct {
	// Rule is empty if the comment names none.
	Rule string
	At   graph.Span
	// MayBeUnused tells that the comment also names unused-ignore.
	MayBeUnused bool
	// Used tells that it has silenced a report.
	Used bool

	covers lines
	// reason holds the words after "--".
	reason string
	// noqa is ansible-lint's name for the hazard, if the comment is one of its own.
	noqa string
}

// holds reports whether a place lies in what the directive covers, or on its own line: an orphan with nothing left to
// point at is reported at the top of a file.
func (d *Directive) holds(at graph.Span) bool {
	line, row := at.File.Line(at.Start)
	return d.covers.hold(line) || row.Start <= d.At.Start && d.At.Start < row.End
}

var (
	ignoreForm = lazy.Regexp(`^driftvet: ?ignore(?:$|:?\s+(\w[\w-]*(?:\s*,\s*\w[\w-]*)*)?)`)
	noqaForm   = lazy.Regexp(`^noqa[:\s]`)
)

// noqaRules maps ansible-lint's rules to those of ours that name the same hazard.
var noqaRules = map[string]string{"package-latest": "state-latest", "latest": "state-latest", "no-changed-when": "never-converges"}

// oldNoqaNames are the earlier names that ansible-lint still accepts (RENAMED_TAGS in its constants.py).
var oldNoqaNames = map[string]string{
	"301": "no-changed-when", "401": "latest", "402": "latest", "403": "package-latest", "git-latest": "latest", "hg-latest": "latest",
}

// noqaName returns today's name for a word that names one of those rules, and else "".
func noqaName(word string) string {
	name, _, _ := strings.Cut(word, "[")
	if name = cmp.Or(oldNoqaNames[name], name); noqaRules[name] == "" {
		return ""
	}
	return name
}

func noqaNames(remark string) (names []string) {
	for word := range strings.FieldsFuncSeq(remark, func(r rune) bool { return strings.ContainsRune(" \t\r,:#", r) }) {
		if name := noqaName(word); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func isYAML(name string) bool { return path.Ext(name) == ".yml" || path.Ext(name) == ".yaml" }

func isHCL(name string) bool {
	return slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl"}, path.Ext(name))
}

// scan returns a file's directives in order. A pipeline is a CI file or a shell script.
func scan(file *graph.File, isPipeline bool) []*Directive {
	if !strings.Contains(file.Text, marker) && (!isYAML(file.Path) || !hasOurNoqa(file.Text)) {
		return nil
	}
	rows := lineSpans(file)
	var found []*Directive
	for _, l := range layoutsOf(file, isPipeline) {
		for i, c := range l.comments {
			for _, d := range c.directives() {
				d.At, d.covers = c.span(rows[min(c.first, len(rows))-1]), l.coverage(i, rows)
				found = append(found, d)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *Directive) int { return a.At.Start - b.At.Start })
	return found
}

// hasOurNoqa spares parsing a file whose noqa comments name other hazards than ours.
func hasOurNoqa(text string) bool {
	for _, after := range strings.Split(text, noqaMarker)[1:] {
		line, _, _ := strings.Cut(after, "\n")
		if noqaNames(line) != nil {
			return true
		}
	}
	return false
}

// layoutsOf returns the layouts of the scripts in a file, and last the file's own.
func layoutsOf(file *graph.File, isPipeline bool) []layout {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(file.Text)
	switch {
	case isHCL(file.Path):
		return []layout{hclLayout(text)}
	case isPipeline && isMakefile(file.Path):
		return []layout{makeLayout(text)}
	case isPipeline && !isYAML(file.Path):
		return []layout{shellLayout(text, 0)}
	}
	return yamlLayouts(&graph.File{Text: text}, isPipeline)
}

func lineSpans(file *graph.File) []graph.Span {
	var rows []graph.Span
	for offset := 0; offset < len(file.Text); {
		_, row := file.Line(offset)
		rows, offset = append(rows, row), row.End+1
		if strings.HasPrefix(file.Text[row.End:], "\r\n") {
			offset++
		}
	}
	return rows
}

// span runs from the marker to the end of the comment's first line.
func (c comment) span(row graph.Span) graph.Span {
	row.Start += max(0, strings.LastIndex(row.Text(), marker))
	return row
}

// directives reads a comment, in which several tools' remarks may follow each other.
func (c comment) directives() []*Directive {
	var found []*Directive
	for i, remark := range strings.Split(c.text, "#") {
		remark, _, _ = strings.Cut(strings.Trim(remark, "*/ \t\n"), "--")
		match := ignoreForm().FindStringSubmatch(remark)
		switch {
		case match != nil:
			ids := strings.Split(strings.Join(strings.Fields(match[1]), ""), ",")
			// A reason may go on past a #, as in "see #12".
			_, rest, _ := strings.Cut(c.text, match[0])
			_, reason, _ := strings.Cut(rest, "--")
			for _, id := range slices.Compact(ids) {
				found = append(found, &Directive{Rule: id, MayBeUnused: slices.Contains(ids, "unused-ignore"), reason: reason})
			}
		case noqaForm().MatchString(remark):
			for _, name := range noqaNames(remark) {
				found = append(found, &Directive{Rule: noqaRules[name], noqa: name})
			}
		case i == 0 && remark != "" && !c.trails:
			return nil // code that was commented out, together with its own comment
		}
	}
	return found
}
