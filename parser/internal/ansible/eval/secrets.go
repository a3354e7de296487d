package eval

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/secret"
)

// hiddenWords returns the words of an argument that even a name or a short setting may not show. Under no_log they are
// all that tracked source does not spell out. Elsewhere they are those of a password that the argument was made from.
func (e *Evaluator) hiddenWords(owner *graph.Owner, value graph.Value, sources []argumentSource, origins []graph.Origin) (hidden []string) {
	var passwords []string
	for _, origin := range origins {
		if text, _ := origin.Value.Text(); graph.Known(text) && secret.IsPassword(origin.Name) {
			passwords = slices.AppendSeq(passwords, secret.Words(text))
		}
	}
	if !owner.Secret && passwords == nil {
		return nil
	}
	for word := range wordsOf(value) {
		switch {
		case word == "true" || word == "false":
		case slices.ContainsFunc(passwords, func(password string) bool { return strings.Contains(word, password) }),
			owner.Secret && !e.isSpelledOut(word, owner, sources):
			hidden = append(hidden, word)
		}
	}
	return hidden
}

// wordsOf returns the words of a value's known text.
func wordsOf(value graph.Value) map[string]bool {
	words := map[string]bool{}
	for text := range value.Texts() {
		for word := range secret.Words(graph.ReplaceSymbols(text, " ")) {
			words[word] = true
		}
	}
	return words
}

// isSpelledOut reports whether a word stands in a task, or in a definition that its arguments read. What a file gives to
// a lookup, and what a filter computes, is in neither.
func (e *Evaluator) isSpelledOut(word string, owner *graph.Owner, sources []argumentSource) bool {
	var isBehind func(r *Result) bool
	isBehind = func(r *Result) bool {
		if len(r.reads) == 0 {
			return false
		}
		key := wordBehind{r, word}
		found, isCached := e.spelledBehind[key]
		if !isCached {
			e.spelledBehind[key] = false // which ends a cycle
			found = slices.ContainsFunc(r.reads, func(used read) bool {
				return used.answer == nil && !secret.IsKey(used.name) && (e.readSpells(used, word) || isBehind(used.result))
			})
			e.spelledBehind[key] = found
		}
		return found
	}
	return e.spanSpells(owner.Body, word) || slices.ContainsFunc(sources, func(source argumentSource) bool {
		return source.arg != nil && e.spanSpells(source.arg.At, word) || isBehind(source.result)
	})
}

func (e *Evaluator) readSpells(r read, word string) bool {
	if at := r.binding.at(); at.File != nil {
		return !at.File.Untracked && e.spanSpells(at, word)
	}
	// What has no definition and reads nothing is a magic variable, or an item of a list that is written out.
	return len(r.result.reads) == 0 && valueSpells(GraphValue(r.result.Value), word)
}

type wordBehind struct {
	result *Result
	word   string
}

type wordInSpan struct {
	at   graph.Span
	word string
}

// spanSpells caches its answers, since each loop item searches the same large definitions.
func (e *Evaluator) spanSpells(at graph.Span, word string) bool {
	const short = 1 << 10
	if text := at.Text(); len(text) < short && !strings.Contains(text, word) {
		return false
	}
	found, isCached := e.spelled[wordInSpan{at, word}]
	if !isCached {
		for offset := range secret.Occurrences(at.Text(), word) {
			if found = !secret.IsMarked(at.File.Text, at.Start+offset); found {
				break
			}
		}
		e.spelled[wordInSpan{at, word}] = found
	}
	return found
}

func valueSpells(value graph.Value, word string) bool {
	fields, isMap := value.Fields()
	for name, field := range fields {
		if !secret.IsKey(name) && valueSpells(field, word) {
			return true
		}
	}
	return !isMap && wordsOf(value)[word]
}

// asSecrets returns origins whose names and positions may be shown, and whose values may not.
func asSecrets(origins []graph.Origin) []graph.Origin {
	origins = slices.Clone(origins)
	for i := range origins {
		origins[i].Value = origins[i].Value.AsSecret()
	}
	return origins
}
