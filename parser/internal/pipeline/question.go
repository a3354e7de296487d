package pipeline

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// readsElsewhere reports whether a statement takes its standard input from something other than the terminal.
func (s *shell) readsElsewhere(stmt *syntax.Stmt) bool {
	return slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool {
		isInput := r.Op == syntax.RdrIn || r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc || r.Op == syntax.WordHdoc
		return isInput && r.Word.Lit() != "/dev/tty"
	})
}

// asks reports whether a read waits for a decision: the script tests the answer, or only pauses. One that merely
// collects a value does not.
func (s *shell) asks(args []value) bool {
	name := "REPLY"
	for i := 0; i < len(args); i++ {
		switch word := args[i].text; {
		case !strings.HasPrefix(word, "-"):
			name = word
		case strings.HasSuffix(word, "u"):
			return false
		case strings.ContainsAny(word[len(word)-1:], "dinNpt"):
			i++
		}
	}
	return !s.isFed && (!reads(s.script.body, name) || s.script.tests(name))
}

// tests reports whether the script compares a variable with something. A test that it is empty only validates it.
func (s *script) tests(name string) bool {
	for n := range syntax.Preorder(s.body) {
		var subject syntax.Node
		switch n := n.(type) {
		case *syntax.CaseClause:
			subject = n.Word
		case *syntax.BinaryTest:
			subject = n
		case *syntax.CallExpr:
			if len(n.Args) > 3 && (n.Args[0].Lit() == "[" || n.Args[0].Lit() == "test") && !strings.HasPrefix(n.Args[1].Lit(), "-") {
				subject = n
			}
		}
		if subject != nil && reads(subject, name) {
			return true
		}
	}
	return false
}

func reads(code syntax.Node, name string) bool {
	for n := range syntax.Preorder(code) {
		if use, ok := n.(*syntax.ParamExp); ok && use.Param != nil && use.Param.Value == name {
			return true
		}
	}
	return false
}
