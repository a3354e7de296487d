package ignore

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/shell"
)

// workflowExpression is what GitHub replaces before a shell sees the script.
var workflowExpression = lazy.Regexp(`\$\{\{.*?\}\}`)

// shellLayout takes whole commands as units, with their pipes and && lists. The script starts below line offset.
func shellLayout(script string, offset int) layout {
	script = workflowExpression().ReplaceAllString(script, "_")
	file, err := shell.Parse(script, true)
	if err != nil {
		return layout{}
	}
	var l layout
	lineOf := func(pos syntax.Pos) int { return offset + int(pos.Line()) } //nolint:gosec // a line number fits
	operands := map[*syntax.Stmt]bool{}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Comment:
			before := strings.TrimRight(script[:node.Hash.Offset()], " \t")
			l.comments = append(l.comments, comment{
				text: node.Text, lines: lines{lineOf(node.Hash), lineOf(node.Hash)}, trails: before != "" && !strings.HasSuffix(before, "\n"),
			})
		case *syntax.BinaryCmd:
			operands[node.X], operands[node.Y] = true, true
		case *syntax.Stmt:
			if !operands[node] {
				before := strings.TrimRight(script[:node.Pos().Offset()], " \t")
				l.units = append(l.units, unit{
					lines:     lines{lineOf(node.Pos()), lineOf(node.End())},
					isMidLine: before != "" && !strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\\\n"),
				})
			}
		}
		return true
	})
	slices.SortFunc(l.comments, func(a, b comment) int { return a.first - b.first })
	return l
}
