package pyregexp

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// needleOf returns the longest text that every match holds, which may be empty.
func needleOf(re *regexp.Regexp) string {
	tree, _ := syntax.Parse(re.String(), syntax.Perl) // the engine was compiled from this text
	return requiredText(tree)
}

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
