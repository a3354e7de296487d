package eval

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/internal/parallel"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// volatileWords picks the templates that are worth rendering to see whether their output differs on every run.
// Rendering all of them would cost more than the rest of a check.
type volatileWords struct {
	once sync.Once
	// words holds what gives a volatile value in Jinja, and the variables that are defined from those.
	words *wordSet
	// documents are the files that may define variables.
	documents []*source.Document
	mentioned parallel.Memo[string, bool]
}

// maxVolatileChain is the number of variables through which a volatile value is followed.
const maxVolatileChain = 3

func (v *volatileWords) areIn(name, text string) bool {
	v.once.Do(v.collect)
	return v.mentioned.Get(name, func() bool { return v.words.areInJinja(text) })
}

// forgetIfIn starts afresh if an edited file may now define another volatile variable.
func (v *volatileWords) forgetIfIn(text string) {
	if v.words != nil && v.words.areInJinja(text) {
		*v = volatileWords{}
	}
}

func (v *volatileWords) collect() {
	v.words = &wordSet{}
	fresh := &wordSet{}
	fresh.add("ansible_date_time", "date_time", "now", "strftime", "pipe", "random", "random_mac", "random_string", "shuffle", "password_hash", "null")
	for links := 0; len(fresh.words) > 0; links++ {
		if v.words.add(slices.Collect(maps.Keys(fresh.words))...); links == maxVolatileChain {
			return
		}
		next := &wordSet{}
		matters := make([]bool, len(v.documents))
		parallel.All(v.documents, func(i int, doc *source.Document) { matters[i] = doc.Root != nil && fresh.areInJinja(doc.File.Text) })
		for i, doc := range v.documents {
			if matters[i] {
				noteDefinitions(doc.Root, true, fresh, next)
			}
		}
		fresh = next
	}
}

// noteDefinitions adds the variables whose values mention one of the words.
func noteDefinitions(node *yaml.Node, definesVariables bool, words, names *wordSet) {
	for _, item := range node.Items {
		noteDefinitions(item, false, words, names)
	}
	for _, pair := range node.Pairs {
		key := pair.Key.Text
		if !definesVariables {
			noteDefinitions(pair.Value, key == "vars" || strings.HasSuffix(key, "set_fact"), words, names)
			if strings.HasSuffix(key, "set_fact") && holdsWord(pair.Value, words) {
				name, _, _ := strings.Cut(pair.Value.Text, "=")
				names.add(name)
			}
		} else if holdsWord(pair.Value, words) {
			names.add(key)
		}
	}
}

func holdsWord(node *yaml.Node, words *wordSet) bool {
	found := jinja.IsTemplate(node.Text) && words.areInJinja(node.Text)
	for _, item := range node.Items {
		found = found || holdsWord(item, words)
	}
	for _, pair := range node.Pairs {
		found = found || holdsWord(pair.Value, words)
	}
	return found
}
