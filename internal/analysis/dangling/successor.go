package dangling

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// successor returns the name that has taken the place of some lost ones, or "". It must be new to their file, stand
// there in the same way, and be the only one with the most evidence.
func (s *search) successor(lost []graph.Name) string {
	scores := map[string]float64{}
	for _, old := range lost {
		for _, n := range s.inPlaceOf(old) {
			if n.Kind == old.Kind && n.Use.IsDefinition() == old.Use.IsDefinition() && (isRead(n) || isDefinition(n)) && s.isNewIn(n, fileOf(old)) {
				scores[n.Text] = max(scores[n.Text], evidence(old, n))
			}
		}
	}
	best, enough := "", 1.0
	for _, name := range slices.Sorted(maps.Keys(scores)) {
		if scores[name] > enough {
			best, enough = name, scores[name]
		} else if scores[name] == enough {
			best = ""
		}
	}
	return best
}

// inPlaceOf returns today's names in the file of an old one, or else in the new files of the same name.
func (s *search) inPlaceOf(old graph.Name) (names []graph.Name) {
	if s.now.Names.Exists(fileOf(old)) {
		return s.after.byFile[fileOf(old)]
	}
	for file, in := range s.after.byFile {
		if stem(file) == stem(fileOf(old)) && !s.then.Names.Exists(file) {
			names = append(names, in...)
		}
	}
	return names
}

func (s *search) isNewIn(n graph.Name, file string) bool {
	return !slices.ContainsFunc(s.before.byKind[n.Kind][keyOf(n)], func(old graph.Name) bool {
		return fileOf(old) == file && old.Use != graph.Spells && old.Use.IsDefinition() == n.Use.IsDefinition()
	})
}

// evidence is above 1 where a name is likely to be the other's new one. Neither a like name nor a like place is enough
// by itself, unless the name is only longer or shorter at its start.
func evidence(old, n graph.Name) float64 {
	score := likeness(old.Text, n.Text)
	if strings.HasSuffix(n.Text, "_"+old.Text) || strings.HasSuffix(old.Text, "_"+n.Text) {
		score += 0.6
	}
	was, now := surroundings(old.At), surroundings(n.At)
	for i, weight := range [...]float64{0.55, 0.25, 0.25} {
		if was[i] == now[i] {
			score += weight
		}
	}
	return score
}

// surroundings returns the rest of a span's line, and the lines before and after it.
func surroundings(at graph.Span) (texts [3]string) {
	_, line := at.File.Line(at.Start)
	above := strings.TrimRight(at.File.Text[:line.Start], " \t\r\n")
	below, _, _ := strings.Cut(strings.TrimLeft(at.File.Text[line.End:], " \t\r\n"), "\n")
	texts = [3]string{strings.ReplaceAll(line.Text(), strings.Trim(at.Text(), `"'`), ""), above[strings.LastIndexByte(above, '\n')+1:], below}
	for i, text := range texts {
		texts[i] = strings.Join(strings.Fields(text), "")
	}
	return texts
}

// likeness returns the share of their words that two names have in common.
func likeness(a, b string) float64 {
	words := func(name string) []string {
		return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '_' || endsWord(r) })
	}
	ours, theirs := words(a), words(b)
	shared := filter(ours, func(word string) bool { return slices.Contains(theirs, word) })
	return float64(len(shared)) / float64(max(len(ours), len(theirs), 1))
}

// sameValue reports whether two definitions are written alike.
func sameValue(a, b graph.Name) bool {
	plain := func(n graph.Name) string {
		text := strings.Join(strings.Fields(n.ValueAt.Text()), " ")
		// Quotes matter only where they keep a word from being a number or a flag.
		if bare := strings.Trim(text, `"'`); strings.ContainsAny(bare, "/{ ") || len(bare) > len("false") {
			return bare
		}
		return text
	}
	return a.ValueAt.File != nil && b.ValueAt.File != nil && plain(a) == plain(b)
}
