package pipeline

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/driftvet/driftvet/graph"
)

// A makeRun is one call of make.
type makeRun struct {
	*makefile
	done          map[string]bool
	ignoresErrors bool
}

func (s *shell) newMake() *makeRun {
	m := &makefile{caller: s, rules: map[string]*makeRule{}, overrides: map[string]value{}, vars: map[string]makeVariable{
		"MAKE": {value{text: "make"}, true}, "SHELL": {value{text: "sh"}, true}, ".SHELLFLAGS": {isSimple: true},
	}}
	return &makeRun{makefile: m, done: map[string]bool{}}
}

// callMake follows a call of make into a local Makefile.
func (s *shell) callMake(args []value, at graph.Span) {
	s.show(args...)
	s.status = unknown
	child := s.process()
	m := child.newMake()
	names, goals := m.arguments(args[1:])
	for _, name := range names {
		if name = path.Join(child.dir, name); !s.tree.IsFile(name) {
			continue
		}
		if s.mayMatter(name) || strings.Contains(s.tree.Peek(name), "include ") {
			s.nested(graph.ScriptStep, name, at, func() {
				m.read(name, success)
				s.status = m.makeAll(goals)
			})
			s.hasAsked = child.hasAsked
		}
		return
	}
}

// arguments applies a command line. It returns the files to try, which are none if make is to run nothing.
func (m *makeRun) arguments(args []value) (names, goals []string) {
	names = makefileNames
	for i := 0; i < len(args); i++ {
		word := args[i].text
		name, text, isSet := strings.Cut(word, "=")
		if len(word) > 2 && (word[:2] == "-C" || word[:2] == "-f") {
			name, text, isSet = word[:2], word[2:], true
		}
		if !isSet && i+1 < len(args) && slices.Contains([]string{"-C", "--directory", "-f", "--file", "--makefile", "-I", "-o", "-W"}, name) {
			i++
			text = args[i].text
		}
		switch name {
		case "-C", "--directory":
			m.caller.dir = path.Join(m.caller.dir, text)
		case "-f", "--file", "--makefile":
			names = []string{text}
		case "-i", "--ignore-errors":
			m.ignoresErrors = true
		case "-n", "--dry-run", "--just-print", "-q", "--question", "-t", "--touch", "-v", "--version", "-h", "--help":
			return nil, nil
		default:
			if isSet && syntax.ValidName(name) {
				m.overrides[name] = value{text, args[i].fromPlan, args[i].assumed}
				m.exported = append(m.exported, name)
			} else if !strings.HasPrefix(word, "-") && strings.Trim(word, "0123456789") != "" {
				goals = append(goals, word)
			}
		}
	}
	return names, goals
}

func (m *makeRun) makeAll(goals []string) value {
	if first := slices.IndexFunc(m.targets, isGoal); goals == nil && first >= 0 {
		goals = []string{cmp.Or(m.vars[".DEFAULT_GOAL"].text, m.targets[first])}
	}
	for _, goal := range goals {
		if status := m.build(goal); status.failed() {
			// Whatever the recipe's code, make's own is 2.
			m.caller.isRecoded = m.caller.isRecoded || status.fromPlan
			return value{text: "2", fromPlan: status.fromPlan}
		}
	}
	return unknown
}

func isGoal(target string) bool {
	return !strings.HasPrefix(target, ".") && !strings.Contains(target, "%")
}

// find returns the rule with a target's recipe, and what its % stands for.
func (m *makeRun) find(target string) (*makeRule, string) {
	own := m.rules[target]
	if own != nil && own.recipe != nil {
		return own, hole
	}
	for _, pattern := range m.targets {
		before, after, isPattern := strings.Cut(pattern, "%")
		rest, starts := strings.CutPrefix(target, before)
		if stem, ends := strings.CutSuffix(rest, after); isPattern && starts && ends && pattern != "%" && m.rules[pattern].recipe != nil {
			return m.rules[pattern], stem
		}
	}
	return own, hole
}

// build returns the status of the line that stops make, or success.
func (m *makeRun) build(target string) value {
	rule, stem := m.find(target)
	if rule == nil || m.done[target] {
		return success
	}
	m.done[target] = true
	outer := m.vars
	m.vars = maps.Clone(outer)
	defer func() { m.vars = outer }()
	needs := slices.Clone(rule.needs)
	for i := range needs {
		needs[i] = strings.Replace(needs[i], "%", stem, 1)
	}
	for _, setting := range rule.settings {
		m.assign(setting, success)
	}
	status := success
	m.caller.nested(graph.FunctionStep, withoutHoles(target), rule.at, func() {
		for _, need := range needs {
			if status = m.build(need); status.failed() {
				return
			}
		}
		for name, text := range map[string]string{
			"@": strings.Replace(target, "%", hole, 1), "*": stem, "<": slices.Concat(needs, []string{""})[0], "^": strings.Join(needs, " "), "?": hole,
		} {
			m.vars[name] = makeVariable{value{text: text}, true}
		}
		status = m.runRecipe(target, rule)
	})
	return status
}

func withoutHoles(target string) string { return holePattern().ReplaceAllLiteralString(target, "%") }

func (m *makeRun) runRecipe(target string, rule *makeRule) value {
	s, size := m.caller, 1
	if m.rules[".ONESHELL"] != nil {
		size = max(len(rule.recipe), 1)
	}
	ignored := m.rules[".IGNORE"]
	ignoresAll := m.ignoresErrors || ignored != nil && (ignored.needs == nil || slices.Contains(ignored.needs, target))
	for lines := range slices.Chunk(rule.recipe, size) {
		code, ignores := m.recipe(lines)
		child, runs := m.shell(), s.planRuns
		isOptional := slices.ContainsFunc(lines, func(line recipeLine) bool { return !line.runs.known() })
		if isOptional {
			s.guessing++
			s.within(lineName(code.whole), func() { child.run(code) })
			s.guessing--
		} else {
			child.run(code)
		}
		s.hasAsked = s.hasAsked || child.hasAsked
		if ignores || ignoresAll {
			s.lose(child.status, graph.IgnoredByMake, graph.Span{})
			continue
		}
		if child.status.failed() && (!isOptional || s.planRuns > runs) {
			return child.status
		}
		s.show(s.result(child.status))
	}
	return success
}

// shell returns the process of one recipe line. It has no -e, unless the Makefile asks for that.
func (m *makeRun) shell() *shell {
	child := m.caller.process()
	options := words(joined([]value{m.variable("SHELL"), m.variable(".SHELLFLAGS")}))
	if first := slices.IndexFunc(options, func(v value) bool { return strings.HasPrefix(v.text, "-") }); first >= 0 {
		child.options(options[first:])
	}
	for _, name := range m.exported {
		child.vars[name] = []value{m.variable(name)}
	}
	return child
}

// targets runs each target of a Makefile as its user would. One that another needs is judged as part of that.
func (t *trial) targets(name string) {
	s := t.shell(t.tree.Root(), nil)
	s.dir, s.script = path.Dir(name), &script{whole: graph.Span{File: &graph.File{Path: name}}}
	all, needed := s.newMake(), map[string]bool{}
	all.read(name, success)
	for target, rule := range all.rules {
		for _, need := range rule.needs {
			needed[need] = needed[need] || !strings.HasPrefix(target, ".")
		}
	}
	for _, target := range all.targets {
		if t.job = (job{name: withoutHoles(target)}); !strings.HasPrefix(target, ".") && !needed[target] && (t.surveying() || t.plan.job == t.job.name) {
			all.done, all.caller.hasAsked = map[string]bool{}, false
			t.show(t.result(all.build(target)))
		}
	}
}
