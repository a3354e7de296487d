package jinja

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/graph"
)

// Outlines remembers the texts that symbols stand in for: the body of a loop over unknown items, or more branches than a
// Choice holds. An Env offers one through a method of that name. It is safe for concurrent use.
type Outlines struct{ bySymbol sync.Map }

// A standIn is what one symbol prints: one of its samples or, if it repeats, any sequence of them.
type standIn struct {
	samples Value
	repeats bool
	// opens and closes tell which line ends were put beside the symbol. They are part of the samples.
	opens, closes bool
}

// OneOf returns a symbol for text that is one of several, where nothing tells which.
func (o *Outlines) OneOf(name string, texts ...Value) string {
	symbol := deriveAs(graph.Input, name, texts...).Symbol
	o.bySymbol.Store(symbol, standIn{samples: anyOf(texts...)})
	return symbol
}

// anyOf returns samples. Their conditions are not read.
func anyOf(values ...Value) *Choice {
	all := &Choice{}
	for _, v := range values {
		all.Cases = append(all.Cases, CasesOf(v)...)
	}
	return all
}

// standFor records what a symbol prints, and returns the text, which is the symbol and perhaps line ends.
func (s *state) standFor(text string, samples Value, repeats bool) string {
	if keeper, ok := s.env.(interface{ Outlines() *Outlines }); ok {
		in := standIn{samples, repeats, strings.HasPrefix(text, "\n"), strings.HasSuffix(text, "\n")}
		keeper.Outlines().bySymbol.Store(strings.Trim(text, "\n"), in)
	}
	return text
}

// Lines returns every line that a text can hold, without its end. Those that are only a symbol may stand for any lines.
func (o *Outlines) Lines(text string) []string {
	r := lineReader{outlines: o, lines: map[string]bool{}}
	r.finish(r.read([]string{""}, text))
	return slices.Sorted(maps.Keys(r.lines))
}

const (
	// maxBeginnings bounds the spellings of one line, and maxExpansions the work on one text. Past them, text stays unknown.
	maxBeginnings = 64
	maxExpansions = 100_000
)

// anyText stands for text of which nothing is known.
var anyText = graph.Symbol(graph.Observed, "text")

// A lineReader goes through text with all the beginnings that the current line can have.
type lineReader struct {
	outlines   *Outlines
	lines      map[string]bool
	expansions int
}

func (r *lineReader) finish(beginnings []string) {
	for _, line := range beginnings {
		r.lines[line] = true
	}
}

func (r *lineReader) read(beginnings []string, text string) []string {
	pending, closed := "", false
	for piece, variability := range graph.Pieces(text) {
		if closed {
			piece, closed = strings.TrimPrefix(piece, "\n"), false
		}
		in, isStandIn := r.standIn(piece, variability)
		if !isStandIn {
			pending += piece
			continue
		}
		if in.opens {
			pending = strings.TrimSuffix(pending, "\n")
		}
		beginnings, pending, closed = r.expand(r.plain(beginnings, pending), in), "", in.closes
	}
	return r.plain(beginnings, pending)
}

func (r *lineReader) standIn(piece string, variability graph.Variability) (standIn, bool) {
	if variability == graph.Constant {
		return standIn{}, false
	}
	found, _ := r.outlines.bySymbol.Load(piece)
	in, isFound := found.(standIn)
	if r.expansions++; isFound && r.expansions > maxExpansions {
		r.lines[anyText] = true
		return in, false
	}
	return in, isFound
}

func (r *lineReader) plain(beginnings []string, text string) []string {
	for {
		start, rest, isEnded := strings.Cut(text, "\n")
		beginnings = mapped(beginnings, func(before string) string { return before + start })
		if !isEnded {
			return beginnings
		}
		r.finish(beginnings)
		beginnings, text = []string{""}, rest
	}
}

func (r *lineReader) expand(beginnings []string, in standIn) []string {
	pass := func(before []string) (after []string) {
		for _, c := range CasesOf(in.samples) {
			if isSilent(c.Value) {
				c.Value = ""
			}
			after = append(after, r.read(before, Text(c.Value))...)
		}
		return fewest(after)
	}
	after := pass(beginnings)
	if !in.repeats {
		return after
	}
	// A pass that leaves its line open meets the next one. Two show how, and a symbol stands for further ones on that line.
	open := slices.DeleteFunc(slices.Clone(after), func(line string) bool { return slices.Contains(beginnings, line) })
	if len(open) > 0 {
		for _, line := range pass(open) {
			if after = append(after, line); !slices.Contains(open, line) && !slices.Contains(beginnings, line) {
				after = append(after, line+anyText)
			}
		}
	}
	return fewest(append(after, beginnings...))
}

// fewest drops repeated beginnings. Of too many it keeps the start that all share.
func fewest(beginnings []string) []string {
	slices.Sort(beginnings)
	if beginnings = slices.Compact(beginnings); len(beginnings) <= maxBeginnings {
		return beginnings
	}
	if beginnings[0] == "" {
		return append([]string{""}, fewest(beginnings[1:])...)
	}
	first, _ := knownEnds(beginnings[0])
	last := beginnings[len(beginnings)-1]
	shared := 0
	for shared < len(first) && shared < len(last) && first[shared] == last[shared] {
		shared++
	}
	return []string{strings.ToValidUTF8(first[:shared], "") + anyText}
}
