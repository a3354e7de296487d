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

func (s *shell) simple(c *syntax.CallExpr, stmt *syntax.Stmt) {
	if len(c.Args) == 0 {
		substitutes := false
		for _, a := range c.Assigns {
			s.assign(a)
			syntax.Walk(a, func(n syntax.Node) bool {
				_, ok := n.(*syntax.CmdSubst)
				substitutes = substitutes || ok
				return !ok
			})
		}
		if !substitutes {
			s.status = success
		}
		return
	}
	args := s.fields(c.Args)
	if len(c.Assigns) > 0 {
		outer := maps.Clone(s.vars)
		for _, a := range c.Assigns {
			s.show(s.assign(a))
		}
		defer s.restore(c.Assigns, outer)
	}
	s.execute(args, s.script.span(c))
	s.publish(args, stmt)
}

func (s *shell) restore(assigns []*syntax.Assign, outer map[string][]value) {
	for _, a := range assigns {
		if old, ok := outer[a.Name.Value]; ok {
			s.vars[a.Name.Value] = old
		} else {
			delete(s.vars, a.Name.Value)
		}
	}
}

// redirect shows the targets of a statement and its here-documents, which may carry an exit code away.
func (s *shell) redirect(stmt *syntax.Stmt) {
	status := s.status
	for _, r := range stmt.Redirs {
		if target := s.word(r.Word); r.Hdoc != nil || r.Op == syntax.WordHdoc || !strings.HasPrefix(target.text, "/dev/") && r.Op != syntax.DplOut {
			s.show(target, s.word(r.Hdoc))
		}
	}
	s.status = status
}

func (s *shell) execute(args []value, at graph.Span) {
	if len(args) == 0 {
		s.status = success
		return
	}
	if f, ok := s.functions[args[0].text]; ok {
		s.callFunction(f, args, at)
	} else if !s.builtin(args, at) {
		s.external(args, at)
	}
}

func (s *shell) callFunction(f function, args []value, at graph.Span) {
	s.nested(graph.FunctionStep, args[0].text, at, func() {
		outer := s.script
		s.script = f.script
		s.withArguments(args[1:], func() { s.statement(f.body) })
		s.script = outer
	})
}

func (s *shell) withArguments(args []value, do func()) {
	outer, wasSet := s.vars["@"]
	s.vars["@"] = args
	do()
	if s.vars["@"] = outer; !wasSet {
		delete(s.vars, "@")
	}
	if s.flow == leaveFunction {
		s.flow = onward
	}
}

func (s *shell) builtin(args []value, at graph.Span) bool {
	name, rest, before := args[0].text, args[1:], s.status
	s.status = success
	switch name {
	case ":", "true":
	case "false":
		s.status = failure
	case "echo", "printf":
		s.show(args...)
	case "[", "test":
		s.status = s.test(slices.DeleteFunc(slices.Clone(rest), func(v value) bool { return v.text == "]" }), at)
	case "set":
		if rest = s.options(rest); len(rest) > 0 {
			s.vars["@"] = rest
		}
	case "exit", "return", "break", "continue":
		s.flow = map[string]flow{"exit": leaveShell, "return": leaveFunction, "break": leaveLoop, "continue": nextIteration}[name]
		if s.flow >= leaveFunction {
			s.status = slices.Concat(rest, []value{before})[0]
		}
	case "shift":
		if all := s.vars["@"]; len(rest) == 0 && len(all) > 0 && all[0].known() {
			s.vars["@"] = all[1:]
		} else {
			delete(s.vars, "@")
		}
	case "read", "unset", "getopts", "mapfile", "readarray":
		s.hasAsked = s.hasAsked || name == "read" && s.asks(rest)
		for _, v := range rest {
			s.vars[v.text] = []value{unknown}
		}
		s.status = unknown
	case "cd", "pushd", "popd":
		s.changeFolder(name, joined(rest).text)
	case "trap":
		s.trapped = true
	case "eval":
		s.execute(s.resplit(rest), at)
	case "exec":
		if len(rest) > 0 {
			s.external(rest, at)
			s.flow = leaveShell
		}
	case ".", "source":
		s.source(rest, at)
	default:
		s.status = before
		return false
	}
	return true
}

func (s *shell) changeFolder(builtin, to string) {
	from := s.dir
	switch {
	case builtin == "popd" && len(s.pushed) > 0:
		s.dir, s.pushed = s.pushed[0], s.pushed[1:]
	case to == "-":
		s.dir = cmp.Or(s.previous, s.dir)
	case builtin != "popd":
		s.dir = path.Join(s.dir, to)
	}
	if s.previous = from; builtin == "pushd" {
		s.pushed = append([]string{from}, s.pushed...)
	}
}

// resplit gives the words that eval would see. Text with shell syntax in it is beyond that.
func (s *shell) resplit(args []value) []value {
	text := joined(args)
	if strings.ContainsAny(text.text, ";|&$`'\"\n") {
		s.unsure = s.unsure || s.planRuns > 0
		return []value{derived(text)}
	}
	return words(text)
}

// options applies the flags of set or of a shell, and returns the words after them.
func (s *shell) options(args []value) []value {
	for len(args) > 0 && strings.IndexAny(args[0].text, "-+") == 0 {
		flag, on := args[0].text, args[0].text[0] == '-'
		if args = args[1:]; strings.HasPrefix(flag, "--") {
			continue
		}
		if strings.Contains(flag, "e") {
			s.errexit = on
		}
		if strings.Contains(flag, "o") && len(args) > 0 {
			switch args[0].text {
			case "errexit":
				s.errexit = on
			case "pipefail":
				s.pipefail = on
			}
			args = args[1:]
		}
	}
	return args
}
