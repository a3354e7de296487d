// Package pyregexp runs Python's regular expressions on Go's engine, and refuses those that it would misread.
package pyregexp

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/driftvet/driftvet/graph"
)

// Flags are Python's re flags.
type Flags uint8

// The flags re.I, re.M and re.S.
const (
	IgnoreCase Flags = 1 << iota
	Multiline
	DotAll
)

// A Regexp is a compiled pattern, safe for concurrent use. It reads a graph symbol in a subject as ordinary text.
//
// As in Go, \b sees only ASCII words, and an empty match right after another match is skipped.
type Regexp struct {
	plain *regexp.Regexp
	// beforeNewline is used on text that ends in a line feed, if the pattern has a $ outside multiline mode. Each such
	// $ consumes the line feed into a marker group, which is then taken out of the match again.
	beforeNewline *regexp.Regexp
	// needle is text that every match holds. Looking for it is far quicker than the engine.
	needle string
}

type cacheKey struct {
	pattern string
	flags   Flags
}

const (
	maxCached        = 10_000
	maxPatternLength = 1 << 14
)

var (
	cache  sync.Map
	cached atomic.Int64
)

// Compile returns false for a pattern that is invalid, holds a graph symbol or needs what Go's engine lacks.
func Compile(pattern string, flags Flags) (*Regexp, bool) {
	key := cacheKey{pattern, flags}
	if entry, ok := cache.Load(key); ok {
		re, _ := entry.(*Regexp)
		return re, re != nil
	}
	re := compile(pattern, flags)
	if cached.Add(1) <= maxCached {
		cache.Store(key, re)
	}
	return re, re != nil
}

func compile(pattern string, flags Flags) *Regexp {
	if !graph.Known(pattern) || len(pattern) > maxPatternLength {
		return nil
	}
	source, ok := translate(pattern, flags)
	if !ok {
		return nil
	}
	plain, err := regexp.Compile(strings.ReplaceAll(source, endOfText, `\z`))
	if err != nil {
		return nil
	}
	re := &Regexp{plain: plain, needle: needleOf(plain)}
	if strings.Contains(source, endOfText) {
		if re.beforeNewline, err = regexp.Compile(strings.ReplaceAll(source, endOfText, `(?:(?P<`+marker+`>\n)?\z)`)); err != nil {
			return nil
		}
	}
	return re
}

// marker is no valid group name in Python.
const marker = "0"

// Groups returns the number of capturing groups.
func (r *Regexp) Groups() int { return r.plain.NumSubexp() }

// GroupIndex returns the number of a named group, or -1.
func (r *Regexp) GroupIndex(name string) int { return r.plain.SubexpIndex(name) }

// Search reports whether the pattern matches anywhere, as re.search does.
func (r *Regexp) Search(text string) bool {
	return strings.Contains(text, r.needle) && r.engine(text).MatchString(text)
}

// Match reports whether the pattern matches at the start, as re.match does.
func (r *Regexp) Match(text string) bool {
	at := r.engine(text).FindStringIndex(text)
	return at != nil && at[0] == 0
}

// FindAll returns every match, each followed by its groups.
func (r *Regexp) FindAll(text string) [][]string {
	var all [][]string
	for _, match := range r.Indexes(text, -1) {
		groups := make([]string, len(match)/2)
		for i := range groups {
			groups[i] = text[max(match[2*i], 0):max(match[2*i+1], 0)]
		}
		all = append(all, groups)
	}
	return all
}

func (r *Regexp) engine(text string) *regexp.Regexp {
	if r.beforeNewline != nil && strings.HasSuffix(text, "\n") {
		return r.beforeNewline
	}
	return r.plain
}

// Indexes returns the byte offsets of up to limit matches and their groups; all of them if limit is negative.
func (r *Regexp) Indexes(text string, limit int) [][]int {
	if !strings.Contains(text, r.needle) {
		return nil
	}
	engine := r.engine(text)
	matches := engine.FindAllStringSubmatchIndex(text, limit)
	if engine == r.plain {
		return matches
	}
	for i, match := range matches {
		kept, consumed := make([]int, 0, len(match)), false
		for group, name := range engine.SubexpNames() {
			if name == marker {
				consumed = consumed || match[2*group] >= 0
			} else {
				kept = append(kept, match[2*group], match[2*group+1])
			}
		}
		for j := range kept {
			if consumed {
				kept[j] = min(kept[j], len(text)-1)
			}
		}
		matches[i] = kept
	}
	return matches
}

// Escape quotes text as re.escape does.
func Escape(text string) string {
	var escaped strings.Builder
	for i := range len(text) {
		if strings.IndexByte("()[]{}?*+-|^$\\.&~# \t\n\r\v\f", text[i]) >= 0 {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(text[i])
	}
	return escaped.String()
}

func treeOf(engine *regexp.Regexp) *syntax.Regexp {
	tree, _ := syntax.Parse(engine.String(), syntax.Perl) // the engine was compiled from this text
	return tree
}
