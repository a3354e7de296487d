package meaning

import (
	"hash/maphash"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/secret"
)

// A policy tells from the source what may be a secret. A variable, unlike an argument, has no record that says what it
// holds. So once anything doubtful is behind a value, only the words that tracked source spells out in the open are shown.
type policy struct {
	*Subject
	hidden map[string][]graph.Span // by path
	// isInHiddenText tells that the name stands in an argument which no output may quote, such as a file's content.
	isInHiddenText bool
	// namesCredential tells that the name, or the key that it is given to, is a credential's.
	namesCredential bool

	credentials map[string]bool
	doubts      map[source]bool
	words       map[source]vocabulary
	// vocabularies holds that of each list of sources, by a hash. Most sights have the same.
	vocabularies map[uint64]vocabulary
}

type source struct {
	name string
	at   graph.Span
}

// absolutePath is a name, and so is shown even where a task under no_log reads it.
var absolutePath = lazy.Regexp(`^["']?/[a-z0-9_./-]*["']?$`)

func newPolicy(s *Subject) *policy {
	p := &policy{
		Subject: s, hidden: map[string][]graph.Span{}, credentials: map[string]bool{}, doubts: map[source]bool{},
		words: map[source]vocabulary{}, vocabularies: map[uint64]vocabulary{},
	}
	for _, at := range s.graph.Secrets {
		if at.File != nil && (s.Kind != graph.VariableName || !absolutePath().MatchString(at.Text())) {
			p.hidden[at.File.Path] = append(p.hidden[at.File.Path], at)
		}
	}
	p.isInHiddenText = p.isHidden(s.At)
	p.namesCredential = slices.ContainsFunc(p.Fields, secret.IsKey) || secret.IsKey(p.Text) || standsForCredential(p.At)
	return p
}

func (p *policy) screenFor(b graph.Binding) screen {
	var hash maphash.Hash
	hash.SetSeed(seed)
	for _, from := range b.Sources {
		maphash.WriteComparable(&hash, source{from.Name, from.At})
	}
	words, isKnown := p.vocabularies[hash.Sum64()]
	if !isKnown && slices.ContainsFunc(b.Sources, func(from graph.Origin) bool { return p.isDoubtful(source{from.Name, from.At}) }) {
		words = p.vocabularyOf(b.Sources)
	}
	p.vocabularies[hash.Sum64()] = words
	return screen{p, b, p.namesCredential, words}
}

var seed = maphash.MakeSeed()

func (p *policy) isHidden(at graph.Span) bool {
	return slices.ContainsFunc(p.hidden[at.File.Path], func(h graph.Span) bool { return h.Start < at.End && at.Start < h.End })
}

var (
	identifier = lazy.Regexp(`[\w-]+`)
	readsFiles = lazy.Regexp(`\b(lookup|query|q|\w*file\w*)\s*\(|\bhostvars\b|\{%-?\s*(include|import|from)\b`)
)

func (p *policy) isDoubtful(from source) bool {
	is, isKnown := p.doubts[from]
	if !isKnown {
		text := from.at.Text()
		// Terragrunt passes values on from files that are no sources here.
		is = secret.IsKey(from.name) || from.at.File != nil && (p.isClosed(from) || p.isHidden(from.at) || path.Ext(from.at.File.Path) == ".hcl" ||
			readsFiles().MatchString(text) || secret.InURLs(text) != nil || slices.ContainsFunc(identifier().FindAllString(text, -1), secret.IsKey))
		p.doubts[from] = is
	}
	return is
}

// isClosed reports whether no word of a source may be shown.
func (p *policy) isClosed(from source) bool {
	if _, isKnown := p.credentials[from.name]; !isKnown {
		p.credentials[from.name] = secret.IsKey(from.name) || from.name != "item" && p.isUsedAsCredential(from.name)
	}
	return from.at.File.Untracked || p.credentials[from.name] || vaultFile().MatchString(path.Base(from.at.File.Path))
}

// vaultFile matches the usual names of a vault, which people decrypt in place to edit it.
var vaultFile = lazy.Regexp(`^(vault|secrets?)(\.ya?ml|\.json|(\.auto)?\.tfvars)?$`)

// isUsedAsCredential reports whether some file gives a credential the whole of a variable.
func (p *policy) isUsedAsCredential(name string) bool {
	isIn := func(file *graph.File) bool {
		for offset := range secret.Occurrences(file.Text, name) {
			if standsForCredential(graph.Span{File: file, Start: offset, End: offset + len(name)}) {
				return true
			}
		}
		return false
	}
	for _, file := range p.graph.Files {
		if isIn(file) {
			return true
		}
	}
	return slices.ContainsFunc(p.graph.Names.Files(), func(name string) bool {
		return graph.IsTemplateFile(name) && p.graph.Files[name] == nil && isIn(&graph.File{Path: name, Text: p.graph.Names.Text(name)})
	})
}

var (
	opensReference  = lazy.Regexp(`(\{\{-?|\$\{)\s*$`)
	closesReference = lazy.Regexp(`^\s*(\|.*?)?-?\}\}?`)
)

// standsForCredential reports whether a mention of a variable is all that a credential's key is given, or is in a URL's.
func standsForCredential(mention graph.Span) bool {
	const standIn = "-"
	line, column := secret.LineAt(mention.File.Text, mention.Start)
	before, after := line[:column], line[min(len(line), column+len(mention.Text())):]
	if len(line) > maxLine {
		return false
	}
	if opening, closing := opensReference().FindString(before), closesReference().FindString(after); opening != "" && closing != "" {
		before, after = strings.TrimSuffix(before, opening), after[len(closing):]
	} else if !terraformReference().MatchString(mention.Text()) {
		return false
	}
	line = before + standIn + after
	return slices.ContainsFunc(secret.InLine(line), func(at [2]int) bool {
		marked := strings.Trim(line[at[0]:at[1]], "\"' \r")
		return at[0] <= len(before) && len(before) < at[1] && (marked == standIn || strings.HasSuffix(marked, ":"+standIn))
	})
}

// maxLine passes over minified files, in which each mention would search the whole.
const maxLine = 2000

var terraformReference = lazy.Regexp(`^(var|local)\.`)
