package pyregexp

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// threads is the set of instructions that a program may be at, in masked text.
type threads struct {
	prog *syntax.Prog
	at   []uint32
	has  []bool
}

func newThreads(prog *syntax.Prog) *threads {
	return &threads{prog: prog, has: make([]bool, len(prog.Inst))}
}

func (t *threads) add(pc uint32) {
	if !t.has[pc] {
		t.has[pc], t.at = true, append(t.at, pc)
	}
}

// spread follows the steps that read nothing, or also those that read a symbol's characters, and reports a match.
func (t *threads) spread(allowed syntax.EmptyOp, readsSymbol bool) (matched bool) {
	for i := 0; i < len(t.at); i++ {
		switch inst := &t.prog.Inst[t.at[i]]; inst.Op {
		case syntax.InstMatch:
			matched = true
		case syntax.InstAlt, syntax.InstAltMatch:
			t.add(inst.Out)
			t.add(inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			t.add(inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^allowed == 0 {
				t.add(inst.Out)
			}
		default:
			if readsSymbol && len(inst.Rune) > 0 && !slices.Equal(inst.Rune, []rune{'\n'}) {
				t.add(inst.Out)
			}
		}
	}
	return matched
}

// read moves the threads over a character. Only a ".*" or the symbol itself is sure to read a symbol.
func (t *threads) read(r rune) {
	count := len(t.at)
	if count == 0 {
		return
	}
	clear(t.has)
	for _, pc := range t.at[:count] {
		switch inst := &t.prog.Inst[pc]; {
		case !isMasked(r):
			if len(inst.Rune) > 0 && inst.MatchRune(r) {
				t.add(inst.Out)
			}
		case slices.Equal(inst.Rune, []rune{r}):
			t.add(inst.Out)
		case inst.Op == syntax.InstAlt && (t.loopsOnAnything(inst.Out, pc) || t.loopsOnAnything(inst.Arg, pc)):
			t.add(pc)
		}
	}
	t.at = slices.Delete(t.at, 0, count)
}

func (t *threads) loopsOnAnything(pc, back uint32) bool {
	inst := &t.prog.Inst[pc]
	return inst.Out == back && (inst.Op == syntax.InstRuneAny || inst.Op == syntax.InstRuneAnyNotNL)
}

const (
	edge       = -1
	boundaries = syntax.EmptyWordBoundary | syntax.EmptyNoWordBoundary
)

// mustMatch reports whether a program matches whatever the symbols stand for.
func mustMatch(prog *syntax.Prog, text string) bool {
	all, previous := newThreads(prog), rune(edge)
	for _, r := range append([]rune(text), edge) {
		allowed := syntax.EmptyOpContext(previous, r)
		if isMasked(previous) || isMasked(r) {
			allowed &^= boundaries
		}
		all.add(uint32(prog.Start))
		if all.spread(allowed, false) {
			return true
		}
		all.read(r)
		previous = r
	}
	return false
}

// mayMatch reports whether a program matches for some value of the symbols. With needsSymbol, only a match that
// reaches a symbol counts.
func mayMatch(prog *syntax.Prog, text string, needsSymbol bool) bool {
	before, after := newThreads(prog), newThreads(prog)
	// previous is the last known character, since a symbol may be empty.
	previous, unsure := rune(edge), syntax.EmptyOp(0)
	for _, r := range append([]rune(text), edge) {
		before.add(uint32(prog.Start))
		if isMasked(r) {
			unsure = boundaries
			for _, pc := range before.at {
				after.add(pc)
			}
			if after.spread(syntax.EmptyOpContext(previous, r)|unsure, true) {
				return true
			}
			continue
		}
		allowed := syntax.EmptyOpContext(previous, r) | unsure
		if after.spread(allowed, false) || before.spread(allowed, false) && !needsSymbol {
			return true
		}
		before.read(r)
		after.read(r)
		previous, unsure = r, 0
	}
	return false
}

// matchesEmpty reports whether a program matches the empty text at an offset past the start.
func matchesEmpty(prog *syntax.Prog, text string, offset int) bool {
	previous, _ := utf8.DecodeLastRuneInString(text[:offset])
	next, size := utf8.DecodeRuneInString(text[offset:])
	if size == 0 {
		next = edge
	}
	all := newThreads(prog)
	all.add(uint32(prog.Start))
	return all.spread(syntax.EmptyOpContext(previous, next), false)
}
