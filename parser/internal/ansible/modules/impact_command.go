package modules

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/driftvet/driftvet/graph"
)

func commandImpact(owner *graph.Owner, module *Module) graph.Impact {
	// The line of a script task names a file of the project, and that of a Windows task is no POSIX shell.
	if module.Name == builtin+"script" || module.isForWindows {
		return graph.Impact{}
	}
	s := &script{isShell: module.usesShell || module.Name == builtin+"raw", dir: workingFolder}
	if dir, _ := owner.Args["chdir"].Value.Text(); dir != "" {
		s.dir = dir
	}
	if executable := owner.Args["executable"].Value; s.isShell && executable.IsSet() {
		if text, _ := executable.Text(); !hasWord(shells, path.Base(text)) {
			return graph.Impact{}
		}
	}
	if items, isList := owner.Args["argv"].Value.Items(); isList {
		words := make([]shellWord, len(items))
		for i, item := range items {
			var isText bool
			if words[i].text, isText = item.Text(); !isText {
				return graph.Impact{}
			}
		}
		return s.callImpact(words)
	}
	return eachText(owner.Args["cmd"].Value, func(line string) graph.Impact {
		own := *s
		return own.lineImpact(line)
	})
}

const shells = "sh bash dash ash ksh zsh"

// lineImpact judges every command of a line, in whichever branch or substitution it stands.
func (s *script) lineImpact(line string) graph.Impact {
	file, err := s.parse(line)
	if err != nil || len(file.Stmts) == 0 {
		return graph.Impact{}
	}
	if !s.isShell {
		// Without a shell, an operator and all that follows it are further arguments of the first program.
		if call, isCall := file.Stmts[0].Cmd.(*syntax.CallExpr); isCall && len(file.Stmts) == 1 {
			return s.callImpact(s.words(call))
		}
		return graph.Impact{}
	}
	found := reads
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			if len(node.Args) > 0 {
				found = both(found, s.callImpact(s.words(node)))
			}
		case *syntax.Redirect:
			found = both(found, s.redirectImpact(node))
		}
		return true
	})
	return found
}

func (s *script) redirectImpact(redirect *syntax.Redirect) graph.Impact {
	operator := redirect.Op.String()
	if !strings.Contains(operator, ">") {
		return reads
	}
	if _, isProcess := redirect.Word.Parts[0].(*syntax.ProcSubst); isProcess {
		return reads
	}
	var target shellWord
	s.spell(&target, redirect.Word.Parts, false)
	if operator == ">&" && strings.Trim(target.text, "0123456789-") == "" {
		return reads
	}
	if operator == "<>" || strings.HasPrefix(target.text, "/dev/tcp/") || strings.HasPrefix(target.text, "/dev/udp/") {
		return graph.Impact{}
	}
	return simpleCommand{dir: s.dir}.writesTo("a redirection", target)
}

// wrappers start the program that follows their options. The value lists the options that take a value.
var wrappers = map[string]string{
	"sudo": "-u -g", "env": "-u", "nice": "-n", "nohup": "", "time": "", "exec": "", "timeout": "-s -k", "xargs": "-n -I -P -d -L",
}

func (s *script) callImpact(words []shellWord) graph.Impact {
	for len(words) > 0 {
		wrapper := path.Base(words[0].text)
		valued, isWrapper := wrappers[wrapper]
		if !isWrapper {
			break
		}
		words = afterOptions(words[1:], valued)
		for len(words) > 0 && strings.Contains(words[0].text, "=") {
			words = words[1:]
		}
		switch {
		case len(words) == 0:
			return verdict(wrapper != "sudo")
		case wrapper == "timeout":
			words = words[1:]
		case wrapper == "xargs":
			words = append(words[:len(words):len(words)], shellWord{text: graph.Symbol(graph.Observed, "standard input")})
		}
	}
	if len(words) == 0 {
		return graph.Impact{}
	}
	c := simpleCommand{program: path.Base(words[0].text), args: words[1:], dir: s.dir}
	switch {
	case hasWord("cd pushd popd", c.program):
		if s.dir = workingFolder; len(c.args) == 1 {
			s.dir = c.resolve(c.args[0].text)
		}
		return reads
	case hasWord(shells, c.program) && len(c.args) > 1 && hasWord("-c -ec -lc", c.args[0].text):
		return (&script{isShell: true, dir: s.dir}).lineImpact(c.args[1].text)
	}
	return c.impact()
}

// afterOptions drops the leading options, and the values of those that are listed.
func afterOptions(words []shellWord, valued string) []shellWord {
	for len(words) > 0 && strings.HasPrefix(words[0].text, "-") {
		if hasWord(valued, words[0].text) && len(words) > 1 {
			words = words[1:]
		}
		words = words[1:]
	}
	return words
}

func verdict(onlyReads bool) graph.Impact {
	if onlyReads {
		return reads
	}
	return graph.Impact{}
}

func (c simpleCommand) writesTo(by string, targets ...shellWord) graph.Impact {
	paths := make([]string, len(targets))
	for i, target := range targets {
		if paths[i] = target.text; target.text != "-" {
			paths[i] = c.resolve(target.text)
		}
	}
	return writesTo(by, paths...)
}
