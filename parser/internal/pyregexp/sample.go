package pyregexp

import (
	"regexp/syntax"
	"strings"
)

// Sample returns a short line that the pattern matches, or "" if it finds none.
func (p *Pattern) Sample() string {
	if p.strict == nil {
		return ""
	}
	line := strings.TrimSuffix(sample(treeOf(p.strict.plain)), "\n") + "\n"
	if line == "\n" || !p.strict.Search(line) {
		return ""
	}
	return p.symbols.show(line)
}

func sample(tree *syntax.Regexp) string {
	switch tree.Op {
	case syntax.OpLiteral:
		return string(tree.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCharClass:
		return member(tree.Rune)
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return sample(tree.Sub[0])
	case syntax.OpRepeat:
		return strings.Repeat(sample(tree.Sub[0]), tree.Min)
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range tree.Sub {
			text.WriteString(sample(part))
		}
		return text.String()
	default:
		return ""
	}
}

// member returns an ordinary character of a class, which is given as ranges.
func member(ranges []rune) string {
	for _, r := range "x1 X" {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= r && r <= ranges[i+1] {
				return string(r)
			}
		}
	}
	return string(ranges[:min(1, len(ranges))])
}
