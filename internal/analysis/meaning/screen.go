package meaning

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/base/secret"
)

const (
	// maxEntries bounds each list and mapping that is shown, and maxDepth their nesting.
	maxEntries = 6
	maxDepth   = 2

	asCredential = "hidden: it may be or hold a credential"
	asFreeText   = "hidden: free text"
)

// A screen lets through what may be shown of one binding.
type screen struct {
	*policy
	graph.Binding
	isCredential bool
	// allowed is set where a secret, a file or an untracked source is among what it is computed from.
	allowed vocabulary
}

// showPart follows attributes as far as the value is known. One of a text is a method, so the text is the answer.
func (s screen) showPart(value graph.Value, fields []string) (shown []Value) {
	for _, c := range value.Cases() {
		if len(fields) == 0 {
			shown = append(shown, s.show(c.Value))
			continue
		}
		entries, isMap := c.Value.Fields()
		items, _ := c.Value.Items()
		entry, isEntry := entries[fields[0]]
		switch i, err := strconv.Atoi(fields[0]); {
		case isEntry:
			shown = append(shown, s.showPart(entry, fields[1:])...)
		case err == nil && 0 <= i && i < len(items):
			shown = append(shown, s.showPart(items[i], fields[1:])...)
		case !isMap || slices.Contains(mappingMethods, fields[0]):
			shown = append(shown, s.show(c.Value))
		case graph.Known(strings.Join(slices.Collect(maps.Keys(entries)), "")):
			shown = append(shown, Value{Words: "no such entry"})
		default:
			shown = append(shown, Value{Words: s.asInput()})
		}
	}
	return shown
}

var mappingMethods = []string{"get", "items", "keys", "values", "update", "copy", "pop", "setdefault"}

func (s screen) show(value graph.Value) Value {
	text, isText := value.Text()
	switch {
	case s.Secret || value.IsSecret():
		return Value{Words: "hidden: sensitive, or under no_log"}
	case isText && text != "" && graph.ReplaceSymbols(text, "") == "":
		return Value{Words: s.whyUnknown(text)}
	case s.PerHost && isText && !graph.Known(text) && s.objection(text) == "":
		return Value{Text: s.spell(value, 0), Words: "differs between the hosts"}
	case isText && s.objection(text) != "":
		return Value{Words: s.objection(text)}
	case !isText && value.IsSet() && s.isCredential:
		return Value{Words: asCredential}
	}
	return Value{Text: s.spell(value, 0)}
}

func (s screen) whyUnknown(symbol string) string {
	switch variability := graph.VariabilityOf(symbol); {
	case s.PerHost:
		return "differs between the hosts"
	case strings.Contains(graph.Display(symbol), "vault_value"):
		return "hidden: from a vault"
	case variability == graph.Input:
		return s.asInput()
	case variability == graph.Uncomputed:
		return "unknown: driftvet cannot compute it"
	case variability == graph.Volatile:
		return "unknown: new on every run"
	}
	return "unknown until it runs"
}

func (s screen) asInput() string {
	if s.Kind == graph.AddressName {
		return "unknown: an input, or known after apply"
	}
	return "unknown: a fact or an input"
}

var number = lazy.Regexp(`^-?\d+(\.\d+)?$`)

// objection is empty for a text that may be shown.
func (s screen) objection(text string) string {
	known := graph.ReplaceSymbols(text, "")
	switch {
	case text == "" || text == "true" || text == "false":
		return ""
	case s.isCredential, !s.allowed.spells(known), looksLikeKey(known):
		return asCredential
	case number().MatchString(text):
		return ""
	case s.isInHiddenText || !secret.IsShort(known) || strings.ContainsFunc(known, unicode.IsSpace):
		return asFreeText
	case secret.MaskLine(known) != known && secret.InURLs(known) == nil:
		return asCredential
	}
	return ""
}

// looksLikeKey recognises generated text, for which no name vouches: a long word of letters and digits.
func looksLikeKey(text string) bool {
	const minKey = 16
	for word := range secret.Words(text) {
		if len(word) >= minKey && strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsLetter) {
			return true
		}
	}
	return false
}

// spell writes a value as flow YAML.
func (s screen) spell(value graph.Value, depth int) string {
	var parts []string
	items, isList := value.Items()
	fields, isMap := value.Fields()
	switch text, isText := value.Text(); {
	case !value.IsSet():
		return "null"
	case isText && (number().MatchString(text) || text == "true" || text == "false"):
		return s.name(text)
	case isText && s.objection(text) == "" && (text == "" || graph.ReplaceSymbols(text, "") != ""):
		return `"` + s.name(text) + `"`
	case isText:
		return s.name(text)
	case depth == maxDepth && len(items)+len(fields) > 0:
		return "..."
	case isList:
		for _, item := range items[:min(len(items), maxEntries)] {
			parts = append(parts, s.spell(item, depth+1))
		}
		return "[" + joined(parts, len(items)) + "]"
	case isMap:
		for _, key := range slices.Sorted(maps.Keys(fields))[:min(len(fields), maxEntries)] {
			inner := s
			inner.isCredential = s.isCredential || secret.IsKey(key)
			parts = append(parts, s.name(key)+": "+inner.spell(fields[key], depth+1))
		}
		return "{" + joined(parts, len(fields)) + "}"
	}
	for _, c := range value.Cases() {
		parts = append(parts, s.spell(c.Value, depth))
	}
	parts = slices.Compact(parts)
	return strings.Join(parts[:min(len(parts), maxEntries)], " or ") + strings.Repeat(" or ...", min(1, max(0, len(parts)-maxEntries)))
}

// name returns a text as it may be shown. The name of a symbol may hold an evaluated key, so it is screened as well.
func (s screen) name(text string) string {
	if s.objection(text) != "" {
		return secret.Mask
	}
	return printable.Line(graph.MapSymbols(text, func(symbol string) string {
		if name := graph.NameOf(symbol); looksLikeKey(name) || !s.allowed.spells(name) {
			return "{{ ... }}"
		}
		return symbol
	}))
}

func joined(parts []string, total int) string {
	if total > len(parts) {
		parts = append(parts, fmt.Sprintf("and %d more", total-len(parts)))
	}
	return strings.Join(parts, ", ")
}
