package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// A makefile is what one call of make has read, by the manual of GNU make.
type makefile struct {
	// caller gives the environment and the working folder.
	caller *shell
	vars   map[string]makeVariable
	// overrides holds the variables of the command line, which no assignment changes.
	overrides map[string]value
	rules     map[string]*makeRule
	targets   []string
	files     []string
	exported  []string
	// expanding holds the variables whose text is being expanded.
	expanding []string
}

// A makeVariable is expanded where it is used, unless it is simple.
type makeVariable struct {
	value
	isSimple bool
}

type makeRule struct {
	at    graph.Span
	needs []string
	// settings holds the assignments that hold for this target only.
	settings []string
	recipe   []recipeLine
}

type recipeLine struct {
	at graph.Span
	// runs is the status of the conditionals around the line.
	runs value
}

// A makeConditional is an open ifeq or its like, with the statuses of its current branch and of all so far.
type makeConditional struct{ current, taken value }

// A makeReader is the state of reading one file.
type makeReader struct {
	*makefile
	open []makeConditional
	// current holds the rules that take the next recipe line.
	current []*makeRule
}

var (
	makeLine       = lazy.Regexp(`(?m)^(?:.*\\\r?\n)*.*`)
	makeContinued  = lazy.Regexp(`\s*\\\r?\n\s*`)
	makeAssignment = lazy.Regexp(`(?s)^((?:(?:export|override|private)\s+)*)([^\s:=?+!]+)\s*(:{0,3}=|[?+!]=)\s*(.*)`)
)

func isMakefile(name string) bool { return slices.Contains(makefileNames, path.Base(name)) }

var makefileNames = []string{"GNUmakefile", "makefile", "Makefile"}

func (m *makefile) read(name string, runs value) {
	if slices.Contains(m.files, name) {
		return
	}
	file, err := m.caller.tree.Read(name)
	if err != nil {
		return
	}
	m.files = append(m.files, name)
	r := makeReader{makefile: m, open: []makeConditional{{current: runs}}}
	defined, from := "", 0
	for _, found := range makeLine().FindAllStringIndex(file.Text, -1) {
		raw := strings.TrimRight(file.Text[found[0]:found[1]], "\r")
		at := graph.Span{File: file, Start: found[0], End: found[0] + len(raw)}
		switch text := strings.TrimSpace(raw); {
		case defined != "" && strings.HasPrefix(text, "endef"):
			m.assign(defined+"="+strings.TrimSpace(file.Text[from:at.Start]), r.runs())
			defined = ""
		case defined != "":
		case strings.HasPrefix(raw, "\t") && r.current != nil:
			r.addRecipe(at)
		case strings.HasPrefix(strings.TrimPrefix(text, "export "), "define "):
			defined, from = strings.TrimRight(strings.Replace(text, "define ", "", 1), " :=+?"), at.End
		default:
			r.line(at)
		}
	}
}

func (r *makeReader) runs() value {
	status := success
	for _, c := range r.open {
		status = allOf(status, c.current)
	}
	return status
}

func (r *makeReader) addRecipe(at graph.Span) {
	for _, rule := range r.current {
		if runs := r.runs(); !runs.failed() {
			rule.recipe = append(rule.recipe, recipeLine{at, runs})
		}
	}
}

func (r *makeReader) line(at graph.Span) {
	text, _, _ := strings.Cut(makeContinued().ReplaceAllString(at.Text(), " "), "#")
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	word, rest := firstWord(text)
	switch {
	case text == "" || r.conditional(word, rest) || r.runs().failed():
	case r.assign(text, r.runs()):
		r.caller.hideAfterEquals(at)
		r.current = nil
	case word == "export":
		r.exported = append(r.exported, strings.Fields(rest)...)
	case word == "include" || word == "-include" || word == "sinclude":
		for _, name := range words(r.expand(rest)) {
			if found := r.caller.locate(name.text); found != "" {
				r.read(found, r.runs())
			}
		}
	default:
		r.rule(text, at)
	}
}

func firstWord(text string) (word, rest string) {
	if i := strings.IndexAny(text, " \t("); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

func (r *makeReader) conditional(word, rest string) bool {
	innermost := len(r.open) - 1
	switch {
	case word == "ifeq" || word == "ifneq" || word == "ifdef" || word == "ifndef":
		status := r.holds(word, rest)
		r.open = append(r.open, makeConditional{status, status})
	case word == "else" && innermost > 0:
		status, taken := success, r.open[innermost].taken
		if rest != "" {
			status = r.holds(firstWord(rest))
		}
		r.open[innermost] = makeConditional{allOf(negated(taken), status), anyOf(taken, status)}
	case word == "endif" && innermost > 0:
		r.open = r.open[:innermost]
	default:
		return false
	}
	return true
}

func (m *makefile) holds(test, operands string) value {
	a, b := unknown, value{}
	if strings.HasSuffix(test, "def") {
		a = m.variable(operands)
	} else if sides := makeArguments(strings.TrimSuffix(strings.TrimPrefix(operands, "("), ")")); len(sides) == 2 {
		a, b = m.expand(strings.TrimSpace(sides[0])), m.expand(strings.TrimSpace(sides[1]))
	}
	if !a.known() || !b.known() {
		return unknown
	}
	return statusOf((a.text == b.text) == (test == "ifeq" || test == "ifndef"))
}

func (r *makeReader) rule(text string, at graph.Span) {
	r.current = nil
	names, rest, ok := strings.Cut(text, ":")
	if !ok || strings.Count(names, "(") != strings.Count(names, ")") {
		return
	}
	rest, isDouble := strings.CutPrefix(rest, ":")
	isSetting := makeAssignment().MatchString(strings.TrimSpace(rest))
	needs, _, hasRecipe := strings.Cut(rest, ";")
	for _, target := range words(r.expand(names)) {
		rule := r.rules[target.text]
		if rule == nil {
			rule = &makeRule{at: at}
			r.rules[target.text], r.targets = rule, append(r.targets, target.text)
		}
		if isSetting {
			r.caller.hideAfterEquals(at)
			rule.settings = append(rule.settings, strings.TrimSpace(rest))
			continue
		}
		// After a second colon come the needs of a static pattern.
		if _, after, isStatic := strings.Cut(needs, ": "); isStatic && !isDouble {
			needs = after
		}
		rule.needs = append(rule.needs, strings.Fields(r.expand(strings.ReplaceAll(needs, "|", " ")).text)...)
		r.current = append(r.current, rule)
	}
	if hasRecipe {
		at.Start += strings.IndexByte(at.Text(), ';') + 1
		r.addRecipe(at)
	}
}
