package pipeline

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// hideValues keeps the values of variables, which may be credentials, out of every excerpt of a script.
func (l *loader) hideValues(s *script) {
	syntax.Walk(s.body, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Assign:
			// What is computed, as in code=$? or out=$(plan), is not in the source.
			if at := s.span(n); n.Value != nil && !strings.Contains(at.Text(), "=$") {
				l.hideAfterEquals(at)
			}
		case *syntax.CallExpr:
			for _, word := range n.Args {
				at := s.span(word)
				text := strings.TrimLeft(at.Text(), `"'`)
				isPlainFlag := strings.HasPrefix(text, "-") && strings.Count(text, "=") == 1 && !secretFlagPattern().MatchString(text)
				if !isPlainFlag && strings.Trim(text, "!=") != "" {
					l.hideAfterEquals(at)
				}
			}
		}
		return true
	})
}

var secretFlagPattern = lazy.Regexp(`(?i)^[\w-]*(pass|token|secret|key|extra-vars)`)

func (l *loader) hideAfterEquals(at graph.Span) {
	if i := strings.IndexByte(at.Text(), '='); i >= 0 {
		at.Start += i + 1
		l.tree.Hide(at)
	}
}
