package modules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/pyregexp"
)

type replaceArguments struct{ pattern, replacement, after, before string }

type replaceEdit struct {
	replaceArguments
	// section is nil where the whole file is searched.
	search, section *pyregexp.Pattern
}

func replaceClaims(c *call) {
	file, _, ok := c.editedFile(func(*call) bool { return false })
	if !ok || !c.has("regexp") {
		return
	}
	a := replaceArguments{c.str("regexp"), c.str("replace"), c.str("after"), c.str("before")}
	if a.pattern == a.replacement && !strings.ContainsAny(a.pattern, `\^$*+?([{|`) {
		return // a variable has the very value that the text is there to replace
	}
	e := a.editor()
	c.edit("regexp", file, a, e, "has text replaced")
	if e.keepsChanging() {
		c.churn(graph.RematchedText, "regexp", file)
	} else if graph.VariabilityOf(a.replacement) == graph.Volatile && a.matchesItsOutput(e) {
		c.churnIfVolatile("replace", file, a.replacement)
	}
}

// matchesItsOutput reports whether a run with another replacement is known to rewrite what this one wrote.
func (a replaceArguments) matchesItsOutput(e editor) bool {
	written, ok := e.apply(e.sample)
	a.replacement += "."
	rewritten, isKnown := a.editor().apply(written)
	return ok && isKnown && rewritten != written
}

func (a replaceArguments) editor() editor {
	e := &replaceEdit{replaceArguments: a, search: pyregexp.NewPattern(a.pattern, pyregexp.Multiline)}
	sample := e.search.Sample()
	if a.after != "" || a.before != "" {
		inside := ".*"
		if a.after != "" && a.before != "" {
			inside = ".*?"
		}
		e.section = pyregexp.NewPattern(a.after+"(?P<subsection>"+inside+")"+a.before, pyregexp.DotAll)
		sample = pyregexp.NewPattern(a.after, 0).Sample() + sample + pyregexp.NewPattern(a.before, 0).Sample()
	}
	made := editor{apply: asPythonReads(e.apply), sample: sample, reach: graph.Reach{Rewrites: e.search.Clues()}}
	if e.section == nil {
		made.changes = changingKnownLines(made.apply)
	}
	return made
}

func (e *replaceEdit) apply(text string) (string, bool) {
	if !graph.Known(text) && slices.ContainsFunc(splitLines(text), isOpen) {
		return "", false
	}
	var ok bool
	bounds := []int{0, len(text)}
	if e.section != nil {
		if bounds, ok = e.section.Group("subsection", text); bounds == nil {
			return text, ok
		}
	}
	section := text[bounds[0]:bounds[1]]
	if e.search.Search(section) == pyregexp.No {
		return text, true
	}
	section, ok = e.search.Sub(e.replacement, section)
	return text[:bounds[0]] + section + text[bounds[1]:], ok
}
