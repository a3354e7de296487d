package ignore

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// hclLayout takes the top-level blocks and attributes as units. It needs tokens only, so deep nesting costs no stack.
func hclLayout(text string) layout {
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	var l layout
	depth, lastCode := 0, 0
	for _, token := range tokens {
		line := token.Range.Start.Line
		if token.Type == hclsyntax.TokenComment {
			body := strings.TrimRight(string(token.Bytes), "\n")
			l.comments = append(l.comments, comment{
				text: body, lines: lines{line, line + strings.Count(body, "\n")}, trails: lastCode == line,
			})
			continue
		}
		if token.Type == hclsyntax.TokenNewline || token.Type == hclsyntax.TokenEOF {
			continue
		}
		if n := len(l.comments); n > 0 && l.comments[n-1].last == line {
			l.comments[n-1].leads = true
		}
		if depth == 0 && line > lastCode {
			l.units = append(l.units, unit{lines: lines{first: line}})
		}
		lastCode, l.units[len(l.units)-1].last = line, line
		depth = max(0, depth+nesting[token.Type])
	}
	return l
}

var nesting = map[hclsyntax.TokenType]int{
	hclsyntax.TokenOBrace: 1, hclsyntax.TokenOBrack: 1, hclsyntax.TokenOParen: 1, hclsyntax.TokenOHeredoc: 1,
	hclsyntax.TokenCBrace: -1, hclsyntax.TokenCBrack: -1, hclsyntax.TokenCParen: -1, hclsyntax.TokenCHeredoc: -1,
}
