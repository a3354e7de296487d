package meaning

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/secret"
)

// A vocabulary holds the words of some sources. True marks one that stands openly in one, and as a secret in none.
type vocabulary map[string]bool

func (v vocabulary) add(word string, isOpen bool) {
	wasOpen, isKnown := v[word]
	v[word] = isOpen && (wasOpen || !isKnown)
}

// spells reports whether a text is made of open words. A nil vocabulary has no doubts, and spells all.
func (v vocabulary) spells(text string) bool {
	words := slices.Collect(secret.Words(text))
	return v == nil || text == "" || words != nil && !slices.ContainsFunc(words, func(word string) bool { return !v[word] })
}

func (p *policy) vocabularyOf(sources []graph.Origin) vocabulary {
	all, isAdded := vocabulary{}, map[source]bool{}
	for _, origin := range sources {
		from := source{origin.Name, origin.At}
		if from.at.File == nil || isAdded[from] {
			continue
		}
		if isAdded[from] = true; p.words[from] == nil {
			p.words[from] = p.wordsIn(from)
		}
		for word, isOpen := range p.words[from] {
			all.add(word, isOpen)
		}
	}
	return all
}

var (
	openingKey = lazy.Regexp(`^[\s-]*["']?([\w.-]+)["']?\s*[:=]`)
	wordInLine = lazy.Regexp(`[\pL\p{Nd}]+`)
)

// wordsIn takes all that is nested under a credential's key for a secret.
func (p *policy) wordsIn(from source) vocabulary {
	const outside = -1
	file, words, isClosed, credentialDepth := from.at.File, vocabulary{}, p.isClosed(from), outside
	start := from.at.End - len(strings.TrimPrefix(from.at.Text(), from.name))
	_, first := file.Line(start)
	offset := first.Start
	for line := range strings.Lines(file.Text[first.Start:from.at.End]) {
		// An item may stand as deep as its key.
		rest := strings.TrimLeft(line, " \t-")
		depth := len(line) - len(rest)
		if depth <= credentialDepth && strings.TrimSpace(rest) != "" && rest[0] != '#' {
			credentialDepth = outside
		}
		marked := secret.InLine(line)
		for _, at := range wordInLine().FindAllStringIndex(line, -1) {
			if word := (graph.Span{File: file, Start: offset + at[0], End: offset + at[1]}); word.Start >= start {
				isMarked := slices.ContainsFunc(marked, func(m [2]int) bool { return m[0] < at[1] && at[0] < m[1] })
				words.add(word.Text(), !isClosed && credentialDepth == outside && !isMarked && !p.isHidden(word))
			}
		}
		if key := openingKey().FindStringSubmatch(line); key != nil && credentialDepth == outside && secret.IsKey(key[1]) {
			credentialDepth = depth
		}
		offset += len(line)
	}
	return words
}
