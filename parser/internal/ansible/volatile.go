package ansible

import (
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
	words map[string]bool
	// documents are the files that may define variables.
	documents []*source.Document
	mentioned parallel.Memo[string, bool]
}

// maxVolatileChain is the number of variables through which a volatile value is followed.
const maxVolatileChain = 3

func (v *volatileWords) areIn(name, text string) bool {
	v.once.Do(v.collect)
	return v.mentioned.Get(name, func() bool { return mentions(text, v.words) })
}

// forgetIfIn starts afresh if an edited file may now define another volatile variable.
func (v *volatileWords) forgetIfIn(text string) {
	if v.words != nil && mentions(text, v.words) {
		*v = volatileWords{}
	}
}

func (v *volatileWords) collect() {
	v.words = map[string]bool{}
	fresh := map[string]bool{
		"ansible_date_time": true, "date_time": true, "now": true, "strftime": true, "pipe": true,
		"random": true, "random_mac": true, "random_string": true, "shuffle": true, "password_hash": true, "null": true,
	}
	for range maxVolatileChain + 1 {
		for word := range fresh {
			v.words[word] = true
		}
		next := map[string]bool{}
		matters := make([]bool, len(v.documents))
		parallel.All(v.documents, func(i int, doc *source.Document) { matters[i] = doc.Root != nil && mentions(doc.File.Text, fresh) })
		for i, doc := range v.documents {
			if matters[i] {
				noteDefinitions(doc.Root, true, fresh, next)
			}
		}
		fresh = next
	}
}

// noteDefinitions adds the variables whose values mention one of the words.
func noteDefinitions(node *yaml.Node, definesVariables bool, words, names map[string]bool) {
	for _, item := range node.Items {
		noteDefinitions(item, false, words, names)
	}
	for _, pair := range node.Pairs {
		key := pair.Key.Text
		if !definesVariables {
			noteDefinitions(pair.Value, key == "vars" || strings.HasSuffix(key, "set_fact"), words, names)
			if strings.HasSuffix(key, "set_fact") && holdsWord(pair.Value, words) {
				name, _, _ := strings.Cut(pair.Value.Text, "=")
				names[name] = true
			}
		} else if holdsWord(pair.Value, words) {
			names[key] = true
		}
	}
}

func holdsWord(node *yaml.Node, words map[string]bool) bool {
	found := jinja.IsTemplate(node.Text) && mentions(node.Text, words)
	for _, item := range node.Items {
		found = found || holdsWord(item, words)
	}
	for _, pair := range node.Pairs {
		found = found || holdsWord(pair.Value, words)
	}
	return found
}

// mentions looks only between Jinja's braces, since "now" and "random" are also English.
func mentions(text string, words map[string]bool) bool {
	for {
		_, rest, found := strings.Cut(text, "{")
		if text = rest; !found {
			return false
		}
		if !strings.HasPrefix(rest, "{") && !strings.HasPrefix(rest, "%") {
			continue
		}
		code, end := "", "}}"
		if rest[0] == '%' {
			end = "%}"
		}
		code, text, _ = strings.Cut(rest, end)
		for word := range strings.FieldsFuncSeq(code, isNotInName) {
			if words[word] {
				return true
			}
		}
	}
}

func isNotInName(r rune) bool {
	return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
}
