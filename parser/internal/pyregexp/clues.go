package pyregexp

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"github.com/driftvet/driftvet/graph"
)

// Clues describes the texts in which the pattern surely matches.
func (p *Pattern) Clues() *graph.Clues {
	if p.strict == nil {
		return &graph.Clues{{}} // nothing is sure of a pattern that cannot be compiled
	}
	clues := cluesOf(treeOf(p.strict.plain))
	for _, alternatives := range clues {
		for i, text := range alternatives {
			alternatives[i] = p.symbols.show(text)
		}
	}
	return &clues
}

func cluesOf(tree *syntax.Regexp) (clues graph.Clues) {
	switch {
	case tree.Op == syntax.OpLiteral && !slices.Contains(tree.Rune, utf8.RuneError):
		return graph.Clues{{string(tree.Rune)}}
	case tree.Op == syntax.OpConcat || tree.Op == syntax.OpCapture || tree.Op == syntax.OpPlus:
		for _, part := range tree.Sub {
			clues = append(clues, cluesOf(part)...)
		}
	case tree.Op == syntax.OpAlternate:
		var alternatives []string
		for _, branch := range tree.Sub {
			own := cluesOf(branch)
			if own == nil {
				return nil
			}
			alternatives = append(alternatives, slices.MaxFunc(own, func(a, b []string) int { return len(a[0]) - len(b[0]) })...)
		}
		return graph.Clues{alternatives}
	}
	return clues
}

// needleOf returns the longest text that every match holds, which may be empty.
func needleOf(re *regexp.Regexp) string { return requiredText(treeOf(re)) }

func requiredText(tree *syntax.Regexp) string {
	longest := ""
	switch {
	// The engine reads a byte that is not UTF-8 as RuneError.
	case tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0 && !slices.Contains(tree.Rune, utf8.RuneError):
		longest = string(tree.Rune)
	case tree.Op == syntax.OpConcat || tree.Op == syntax.OpCapture || tree.Op == syntax.OpPlus:
		for _, part := range tree.Sub {
			if text := requiredText(part); len(text) > len(longest) {
				longest = text
			}
		}
	}
	return longest
}
