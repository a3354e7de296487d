package pyregexp

import (
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// A Verdict tells whether something holds whatever the symbols stand for.
type Verdict uint8

// The verdicts.
const (
	No Verdict = iota
	Maybe
	Yes
)

// A Pattern is a regular expression that may hold symbols, for subjects that may hold them too.
//
// A symbol is taken to hold no line feed. In the pattern it is taken to match itself, and to leave the pattern's
// structure alone. A pattern that cannot be compiled may match anything.
type Pattern struct {
	// strict has each symbol as a character of its own, and loose has it as any text.
	strict, loose *machine
	symbols       mask
	// verdicts holds those on text with symbols. They are slow, and the alternatives of a file share most lines.
	verdicts parallel.Memo[string, Verdict]
}

// NewPattern compiles a pattern.
func NewPattern(source string, flags Flags) *Pattern {
	p := &Pattern{}
	if graph.Known(source) {
		p.strict = newMachine(source, flags)
		p.loose = p.strict
		return p
	}
	loose := ""
	for piece, variability := range graph.Pieces(source) {
		if variability != graph.Constant {
			bare := unescaper.Replace(loose)
			if strings.HasSuffix(bare, `\`) || strings.LastIndex(bare, "[") > strings.LastIndex(bare, "]") ||
				strings.LastIndex(bare, "{") > strings.LastIndex(bare, "}") {
				return p
			}
			piece = "(?:.*)"
		}
		loose += piece
	}
	if p.loose = newMachine(loose, flags); p.loose != nil {
		p.strict = newMachine(p.symbols.hide(source), flags)
	}
	return p
}

var unescaper = strings.NewReplacer(`\\`, "", `\[`, "", `\]`, "", `\{`, "", `\}`, "")

// A machine is a compiled pattern with the programs of its two engines, which only text with symbols needs.
type machine struct {
	*Regexp
	programs func() [2]*syntax.Prog
}

func newMachine(source string, flags Flags) *machine {
	re, ok := Compile(source, flags)
	if !ok {
		return nil
	}
	return &machine{re, sync.OnceValue(func() (programs [2]*syntax.Prog) {
		for i, ending := range []string{"", "\n"} {
			programs[i], _ = syntax.Compile(treeOf(re.engine(ending)).Simplify()) // it has been compiled before
		}
		return programs
	})}
}

func (m *machine) program(text string) *syntax.Prog {
	if strings.HasSuffix(text, "\n") {
		return m.programs()[1]
	}
	return m.programs()[0]
}

// Search tells whether the pattern matches anywhere in text.
func (p *Pattern) Search(text string) Verdict {
	if p.strict == nil {
		return Maybe
	}
	if graph.Known(text) {
		switch {
		case !p.loose.Search(text):
			return No
		case p.strict == p.loose:
			return Yes
		}
		return Maybe
	}
	return p.verdicts.Get(text, func() Verdict { return p.simulate(text) })
}

func (p *Pattern) simulate(text string) Verdict {
	symbols := slices.Clone(p.symbols)
	text = symbols.hide(text)
	switch {
	case strings.Contains(text, p.strict.needle) && mustMatch(p.strict.program(text), text):
		return Yes
	case mayMatch(p.loose.program(text), text, false):
		return Maybe
	}
	return No
}

// Sub replaces every match as re.sub does, or returns false where that cannot be known.
func (p *Pattern) Sub(replacement, text string) (string, bool) {
	return p.rewrite(replacement, text, func(replacement, text string, matches [][]int) (string, bool) {
		if p.skipsEmptyMatch(text, matches) {
			return "", false
		}
		return p.strict.substitute(replacement, text, matches)
	})
}

// Expand fills in a replacement from the first match, or returns false where that cannot be known.
func (p *Pattern) Expand(replacement, text string) (string, bool) {
	return p.rewrite(replacement, text, func(replacement, text string, _ [][]int) (string, bool) {
		return p.strict.Expand(replacement, text)
	})
}

func (p *Pattern) rewrite(replacement, text string, do func(replacement, text string, matches [][]int) (string, bool)) (string, bool) {
	if p.strict == nil {
		return "", false
	}
	symbols := slices.Clone(p.symbols)
	hidden := symbols.hide(text)
	matches := p.strict.Indexes(hidden, -1)
	if len(symbols) > 0 && !p.matchesAreSure(hidden, matches) {
		return "", false
	}
	result, ok := do(symbols.hide(replacement), hidden, matches)
	if result == hidden {
		return text, ok
	}
	return symbols.show(result), ok
}

// skipsEmptyMatch reports whether Python may find an empty match right after another match, where Go finds none.
func (p *Pattern) skipsEmptyMatch(text string, matches [][]int) bool {
	return slices.ContainsFunc(matches, func(match []int) bool {
		return match[0] < match[1] && matchesEmpty(p.strict.program(text), text, match[1])
	})
}

// matchesAreSure reports whether the matches in masked text are the same whatever its symbols stand for. Each symbol
// must be out of the pattern's reach, or in a match that takes the rest of its line.
func (p *Pattern) matchesAreSure(text string, matches [][]int) bool {
	var rest strings.Builder
	done := 0
	for _, match := range matches {
		matched := text[match[0]:match[1]]
		if !strings.ContainsFunc(matched, isMasked) {
			continue
		}
		end := match[0] + len(strings.TrimSuffix(matched, "\n"))
		lines := text[strings.LastIndexByte(text[:match[0]], '\n')+1 : match[1]]
		if end < len(text) && text[end] != '\n' || !mustMatch(p.strict.program(lines), lines) {
			return false
		}
		rest.WriteString(text[done:match[0]])
		done = match[1]
	}
	rest.WriteString(text[done:])
	return !mayMatch(p.loose.program(rest.String()), rest.String(), p.strict == p.loose)
}

// A mask lists symbols, each of which stands in text as one private-use character.
type mask []string

const firstMasked = 0x100000

func isMasked(r rune) bool { return r >= firstMasked }

func (m *mask) hide(text string) string {
	if graph.Known(text) {
		return text
	}
	return graph.MapSymbols(text, func(symbol string) string {
		i := slices.Index(*m, symbol)
		if i < 0 {
			i, *m = len(*m), append(*m, symbol)
		}
		return string(firstMasked + rune(i))
	})
}

func (m mask) show(text string) string {
	if len(m) == 0 {
		return text
	}
	var pairs []string
	for i, symbol := range m {
		pairs = append(pairs, string(firstMasked+rune(i)), symbol)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Group returns the bounds of a named group in the first match, or nil if nothing matches. It returns false where a
// symbol is in the pattern, or the pattern cannot be compiled. Symbols in text are taken to be no part of a delimiter.
func (p *Pattern) Group(name, text string) ([]int, bool) {
	if p.strict == nil || p.strict != p.loose {
		return nil, false
	}
	var symbols mask
	hidden := symbols.hide(text)
	matches := p.strict.Indexes(hidden, 1)
	if len(matches) == 0 {
		return nil, p.Search(text) == No
	}
	bounds := matches[0][2*p.strict.GroupIndex(name):]
	if bounds[0] < 0 {
		return nil, false
	}
	return []int{len(symbols.show(hidden[:bounds[0]])), len(symbols.show(hidden[:bounds[1]]))}, true
}
