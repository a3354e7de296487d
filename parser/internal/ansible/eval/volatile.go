package eval

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// volatileWords picks the templates that are worth rendering to see whether their output differs on every run.
// Rendering all of them would cost more than the rest of a check.
type volatileWords struct {
	once sync.Once
	// seeds give such a value in Jinja. words holds those, and the variables that are defined from them.
	seeds []string
	words *wordSet
	// documents are the files that may define variables.
	documents []*source.Document
	mentioned parallel.Memo[string, bool]
}

var clocksAndDice = strings.Fields("ansible_date_time date_time now strftime pipe random random_mac random_string shuffle password_hash null")

// maxVolatileChain is the number of variables through which a volatile value is followed.
const maxVolatileChain = 3

func (v *volatileWords) areIn(name, text string) bool {
	v.once.Do(v.collect)
	return v.mentioned.Get(name, func() bool { return v.words.areInJinja(text) })
}

func (v *volatileWords) areInNode(node *yaml.Node) bool {
	if node.Kind == yaml.Scalar && !jinja.IsTemplate(node.Text) {
		return false
	}
	v.once.Do(v.collect)
	return holdsWord(node, v.words)
}

// forgetIfIn starts afresh if an edited file may now define another volatile variable.
func (v *volatileWords) forgetIfIn(text string) {
	if v.words != nil && v.words.areInJinja(text) {
		*v = volatileWords{seeds: v.seeds, documents: v.documents}
	}
}

func (v *volatileWords) collect() {
	v.words = &wordSet{}
	fresh := &wordSet{}
	fresh.add(v.seeds...)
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
			setsFacts := syntax.EffectOf(key) == modules.SetsFacts
			noteDefinitions(pair.Value, key == "vars" || setsFacts, words, names)
			if setsFacts && holdsWord(pair.Value, words) {
				name, _, _ := strings.Cut(pair.Value.Text, "=")
				names.add(name)
			}
		} else if holdsWord(pair.Value, words) {
			names.add(key)
		}
	}
}

func holdsWord(node *yaml.Node, words *wordSet) bool {
	return jinja.IsTemplate(node.Text) && words.areInJinja(node.Text) ||
		slices.ContainsFunc(node.Items, func(item *yaml.Node) bool { return holdsWord(item, words) }) ||
		slices.ContainsFunc(node.Pairs, func(pair yaml.Pair) bool { return holdsWord(pair.Value, words) })
}

// A wordSet holds names to look for in many files.
type wordSet struct {
	words map[string]bool
	// lengths has, for each last byte, a bit for the length of each word. It spares nearly all lookups.
	lengths [256]uint64
}

func (s *wordSet) add(words ...string) {
	if s.words == nil {
		s.words = map[string]bool{}
	}
	for _, word := range words {
		if s.words[word] = true; word != "" {
			s.lengths[word[len(word)-1]] |= 1 << (len(word) % 64)
		}
	}
}

// areInJinja looks only between Jinja's braces, since "now" and "random" are also English.
func (s *wordSet) areInJinja(text string) bool {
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
		if code, text, _ = strings.Cut(rest, end); s.areIn(code) {
			return true
		}
	}
}

func (s *wordSet) areIn(code string) bool {
	for end := 0; end < len(code); end++ {
		start := end
		for end < len(code) && !IsNotInName(rune(code[end])) {
			end++
		}
		if end > start && s.lengths[code[end-1]]&(1<<((end-start)%64)) != 0 && s.words[code[start:end]] {
			return true
		}
	}
	return false
}

// IsNotInName reports whether no variable's name holds a character.
func IsNotInName(r rune) bool {
	return r != '_' && (r < 'a' || r > 'z') && (r < '0' || r > '9') && (r < 'A' || r > 'Z')
}
