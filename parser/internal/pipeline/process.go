package pipeline

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/driftvet/driftvet/graph"
)

// A launcher runs another command and passes its status on.
type launcher struct {
	// valued lists the flags that take a word, and operands counts the words that come before the command.
	valued   []string
	operands int
}

// launchers follows the programs' manual pages.
var launchers = map[string]launcher{
	"env":     {valued: []string{"-u", "-C", "--unset", "--chdir"}},
	"sudo":    {valued: []string{"-u", "-g", "-D", "--user", "--group"}},
	"timeout": {valued: []string{"-k", "-s", "--kill-after", "--signal"}, operands: 1},
	"nice":    {valued: []string{"-n"}},
	"stdbuf":  {valued: []string{"-i", "-o", "-e"}},
	"time":    {valued: []string{"-f", "-o"}},
	"uv":      {operands: 1},
	"poetry":  {operands: 1},
	"pipenv":  {operands: 1},
	"nohup":   {},
	"command": {},
}

// dashLaunchers take their command after "--".
var dashLaunchers = []string{"aws-vault", "doppler", "op", "mise", "infisical", "chamber"}

var shells = []string{"bash", "sh", "dash", "ash", "ksh", "zsh"}

func (s *shell) external(args []value, at graph.Span) {
	name := path.Base(args[0].text)
	launcher, launches := launchers[name]
	dashes := slices.Index(args, value{text: "--"})
	switch {
	case launches && (name != "command" || len(args) < 2 || !strings.EqualFold(args[1].text, "-v")):
		s.status = s.subshell(func(child *shell) { child.launch(launcher.command(args[1:]), at) })
	case slices.Contains(dashLaunchers, name) && dashes > 0:
		s.launch(args[dashes+1:], at)
	case slices.Contains(shells, name):
		child := s.process()
		rest := child.options(args[1:])
		if slices.ContainsFunc(args[1:len(args)-len(rest)], func(v value) bool { return strings.HasSuffix(v.text, "c") && !strings.HasPrefix(v.text, "--") }) {
			child.execute(s.resplit(rest[:min(len(rest), 1)]), at)
			s.status = child.status
		} else {
			s.start(child, rest, at)
		}
	case slices.Contains(programs, name) || slices.Contains(unwrapped, name):
		s.invoke(name, args[1:], at)
	case name == "make" || name == "gmake":
		s.callMake(args, at)
	default:
		if name == "ansible-galaxy" {
			s.galaxy(args[1:])
		}
		s.executable(args, at)
	}
}

func (l launcher) command(args []value) []value {
	for len(args) > 1 && strings.HasPrefix(args[0].text, "-") {
		if slices.Contains(l.valued, args[0].text) {
			args = args[1:]
		}
		args = args[1:]
	}
	return args[min(l.operands, len(args)):]
}

func (s *shell) launch(args []value, at graph.Span) {
	for ; len(args) > 0; args = args[1:] {
		name, text, ok := strings.Cut(args[0].text, "=")
		if !ok || !syntax.ValidName(name) {
			s.external(args, at)
			return
		}
		s.show(args[0])
		s.vars[name] = []value{{text, args[0].fromPlan, args[0].assumed}}
	}
	s.status = unknown
}

// process returns a new shell. It keeps every variable, since any may have come from the environment.
func (s *shell) process() *shell {
	child := s.clone()
	child.errexit, child.pipefail, child.tested, child.trapped = false, false, false, false
	child.functions, child.status = map[string]function{}, success
	return child
}

func (s *shell) executable(args []value, at graph.Span) {
	if name := s.locate(args[0].text); name != "" && strings.Contains(args[0].text, "/") {
		child := s.process()
		if child.shebang(s.tree.Peek(name)) || hasShellSuffix(name) {
			s.start(child, args, at)
			return
		}
	}
	s.show(args...)
	s.status = unknown
	if strings.HasPrefix(args[0].text, hole) && !strings.Contains(args[0].text, "/") {
		s.dispatch(at)
	}
}

// dispatch surveys every function, as a script that ends in "$@" may run any of them.
func (s *shell) dispatch(at graph.Span) {
	if s.depth > 1 || s.job.inCI || !s.surveying() {
		return
	}
	s.guessing++
	defer func() { s.guessing-- }()
	for _, name := range sortedKeys(s.functions) {
		s.within(name, func() {
			s.subshell(func(child *shell) { child.callFunction(s.functions[name], []value{{text: name}, unknown}, at) })
		})
	}
}

// shebang applies the options of a script's first line, and reports whether that names a shell.
func (s *shell) shebang(text string) bool {
	found := shebangPattern().FindStringSubmatch(text)
	if found != nil {
		s.options(words(value{text: found[1]}))
	}
	return found != nil
}

func (s *shell) start(child *shell, args []value, at graph.Span) {
	child.vars["@"] = nil
	if len(args) > 0 && !s.mayMatter(s.locate(args[0].text)) {
		s.show(args...)
		s.status = unknown
		return
	}
	child.source(args, at)
	s.status = child.status
}

func (s *shell) source(args []value, at graph.Span) {
	s.show(args...)
	s.status = unknown
	if len(args) == 0 {
		return
	}
	name := s.locate(args[0].text)
	if name == "" {
		return
	}
	s.reached[name] = true
	s.nested(graph.ScriptStep, name, at, func() {
		s.status = success
		passed := args[1:]
		if len(passed) == 0 {
			passed, _ = s.lookup("@", nil)
		}
		s.withArguments(passed, func() { s.run(s.scriptFile(name)) })
	})
}

// locate finds a local file, or returns "". An unknown folder in front is tried as the script's own and as the checkout.
func (s *shell) locate(name string) string {
	dirs := []string{s.dir, s.root}
	if i := strings.LastIndex(name, hole); i >= 0 {
		_, name, _ = strings.Cut(name[i:], "/")
		dirs = []string{path.Dir(s.script.whole.File.Path), s.root}
	} else if path.IsAbs(name) {
		return ""
	}
	for _, dir := range dirs {
		if file := path.Join(dir, name); s.tree.IsFile(file) {
			return s.tree.Real(file)
		}
	}
	return ""
}
