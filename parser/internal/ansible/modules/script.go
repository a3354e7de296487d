package modules

import (
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/shell"
)

// A simpleCommand is one program that a command or shell task starts.
type simpleCommand struct {
	program string
	args    []shellWord
	// dir is the working folder, a symbol where it is not known.
	dir string
	// when is unknown for a command in a branch, a loop or a function.
	when *graph.Condition
}

// A shellWord is an argument without its quotes. What the shell would substitute is a symbol.
type shellWord struct {
	text string
	// isGlob tells that the shell expands the wildcards in text.
	isGlob bool
}

// A script reads the command line of one task.
type script struct {
	isShell bool
	dir     string
	// symbols puts back the symbols, whose names would upset the shell's parser.
	symbols *strings.Replacer
	found   []simpleCommand
}

var workingFolder = graph.Symbol(graph.Observed, "working folder")

// simpleCommands returns the programs that a task starts, in order, or nil where the line is no valid shell.
func (c *call) simpleCommands() []simpleCommand {
	s := &script{isShell: c.Module.usesShell, dir: c.textOr("chdir", workingFolder)}
	if _, isList := c.value("argv").Items(); isList {
		var words []shellWord
		for _, text := range c.texts("argv", "one of several") {
			words = append(words, shellWord{text: text})
		}
		s.add(words, graph.Always)
		return s.found
	}
	file, err := s.parse(c.text("cmd"))
	if limit, ok := errors.AsType[shell.LimitError](err); ok {
		c.exceed(string(limit))
	}
	if err != nil {
		return nil
	}
	for _, statement := range file.Stmts {
		s.statement(statement)
	}
	if !s.isShell && len(s.found) > 1 {
		return s.found[:1]
	}
	return s.found
}

func (s *script) parse(line string) (*syntax.File, error) {
	var symbols []string
	line = graph.MapSymbols(line, func(symbol string) string {
		standIn := "\uFFFC" + strconv.Itoa(len(symbols)) + "\uFFFC"
		symbols = append(symbols, standIn, symbol)
		return standIn
	})
	s.symbols = strings.NewReplacer(symbols...)
	return shell.Parse(line, false)
}

func (s *script) statement(statement *syntax.Stmt) {
	switch command := statement.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		s.add(s.words(command), graph.Always)
	case *syntax.BinaryCmd:
		s.statement(command.X)
		if command.Op == syntax.OrStmt || isTest(command.X) {
			s.branch(command.Y)
		} else {
			s.statement(command.Y)
		}
	default:
		s.branch(statement)
	}
}

func isTest(statement *syntax.Stmt) bool {
	_, isClause := statement.Cmd.(*syntax.TestClause)
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	return statement.Negated || isClause || isCall && len(call.Args) > 0 && slices.Contains([]string{"[", "test"}, call.Args[0].Lit())
}

// branch adds the commands that may or may not run.
func (s *script) branch(statement *syntax.Stmt) {
	when := graph.Truthy(graph.Symbol(graph.Observed, "shell branch", statement.Pos().String()))
	syntax.Walk(statement, func(node syntax.Node) bool {
		if command, isCall := node.(*syntax.CallExpr); isCall {
			s.add(s.words(command), when)
		}
		return true
	})
}

func (s *script) add(words []shellWord, when *graph.Condition) {
	if len(words) > 1 && words[0].text == "sudo" {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	command := simpleCommand{program: path.Base(words[0].text), args: words[1:], dir: s.dir, when: when}
	if slices.Contains([]string{"cd", "pushd", "popd"}, command.program) {
		if s.dir = workingFolder; len(words) == 2 && when == graph.Always {
			s.dir = command.resolve(words[1].text)
		}
	}
	s.found = append(s.found, command)
}

func (s *script) words(command *syntax.CallExpr) []shellWord {
	words := make([]shellWord, len(command.Args))
	for i, word := range command.Args {
		s.spell(&words[i], word.Parts, s.isShell)
	}
	return words
}

func (s *script) spell(into *shellWord, parts []syntax.WordPart, expands bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			into.text += s.symbols.Replace(part.Value)
			into.isGlob = into.isGlob || expands && strings.ContainsAny(part.Value, "*?[")
		case *syntax.SglQuoted:
			into.text += s.symbols.Replace(part.Value)
		case *syntax.DblQuoted:
			s.spell(into, part.Parts, false)
		default:
			into.text += graph.Symbol(graph.Observed, "shell expansion", part.Pos().String())
		}
	}
}

// resolve returns a path as seen from the working folder. A symbol in front is taken to be absolute.
func (c simpleCommand) resolve(written string) string {
	if graph.StartsWithSymbol(written) || path.IsAbs(written) || strings.HasPrefix(written, "~") {
		return written
	}
	return c.dir + "/" + written
}

// split returns the options, joined by blanks, and the other arguments.
func (c simpleCommand) split() (options string, operands []shellWord) {
	for _, arg := range c.args {
		if strings.HasPrefix(arg.text, "-") {
			options += " " + arg.text
		} else if arg.text != "" {
			operands = append(operands, arg)
		}
	}
	return options, operands
}
