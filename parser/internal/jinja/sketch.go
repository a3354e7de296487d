package jinja

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// A sketcher outlines a template that cannot be run. It takes every branch, and no loop's items.
type sketcher struct {
	state
	// blocks holds the definitions of each block, from all the templates that extend one another.
	blocks map[string][]*node
	depth  int
}

// sketched records the outline of a template as what its symbol prints.
func (s *state) sketched(t *Template, symbol *Unknown) *Unknown {
	if s.isSketch {
		return symbol
	}
	k := sketcher{state: state{env: s.env, bindings: slices.Clone(s.bindings), level: s.level, isSketch: true}, blocks: map[string][]*node{}}
	if text := k.sketch(t.body); k.spend(0) {
		s.standFor(symbol.Symbol, text, false)
	}
	s.spend(k.steps)
	return symbol
}

func (k *sketcher) sketch(body []*node) string {
	var out strings.Builder
	for _, n := range body {
		if !k.spend(1) {
			break
		}
		switch {
		case n.kind == ifNode:
			out.WriteString(k.either(false, k.sketch(n.body), k.sketch(n.otherwise)))
		case n.kind == forNode:
			k.enter()
			k.unknown(n.target)
			k.bind("loop", anyText)
			out.WriteString(k.either(true, k.sketch(n.body), k.sketch(n.otherwise)))
			k.leave()
		case n.kind == setNode && n.args[0].kind != macroNode:
			k.unknown(n.target)
		case n.kind == scopeNode:
			out.WriteString(k.block(n))
		case n.kind == includeNode:
			out.WriteString(k.other(n))
		case n.kind == opaqueNode && n.name == "extends":
			contains(body, func(block *node) bool {
				if block.kind == scopeNode && block.name != "" {
					k.blocks[block.name] = append(k.blocks[block.name], block)
				}
				return false
			})
			out.WriteString(k.other(n) + "\n")
		case n.kind == opaqueNode && (n.name == "break" || n.name == "continue"):
		case n.kind == functionNode && n.name == "super":
		case n.kind == doNode || contains([]*node{n}, isMutation):
			contains([]*node{n}, func(part *node) bool {
				if part.kind == nameNode {
					k.unknown(part)
				}
				return false
			})
		default:
			out.WriteString(k.either(false, k.capture([]*node{n})))
		}
	}
	return out.String()
}

func (k *sketcher) either(repeats bool, samples ...Value) string {
	if text, isText := samples[0].(string); isText && len(samples) == 1 {
		return text
	}
	return k.standFor(deriveAs(graph.Observed, "sketch", repeats, samples).Symbol, anyOf(samples...), repeats)
}

func (k *sketcher) unknown(target *node) {
	if name, isNamed := target.root(); isNamed {
		k.bind(name, anyText)
		return
	}
	for _, part := range target.args {
		k.unknown(part)
	}
}

// block lets each definition of a block print, since one may call another with super.
func (k *sketcher) block(n *node) string {
	overrides := k.blocks[n.name]
	if len(overrides) == 0 {
		return k.sketch(n.body)
	}
	delete(k.blocks, n.name)
	return k.either(true, mapped(append(overrides, n), func(block *node) Value { return k.sketch(block.body) })...)
}

func (k *sketcher) other(statement *node) string {
	t, ok := k.load(k.eval(statement.args[0]))
	if !ok || k.depth >= maxCallDepth {
		return "\n" + anyText + "\n"
	}
	k.depth++
	defer func() { k.depth-- }()
	return k.sketch(t.body) + k.either(false, "", "\n")
}

var (
	silentTag = lazy.Regexp(`(?sm)\{#.*?#\}|^[ \t]*\{%[-+]?\s*(?:if|el|end|for|set)[^\n}]*%\}$`)
	anyTag    = lazy.Regexp(`(?s)\{\{.*?\}\}|\{%.*?%\}`)
)

// Unparsed returns a symbol for the output of a template that is not parsed. Its outline is the text between the tags.
func (o *Outlines) Unparsed(name, source string) string {
	source = strings.ReplaceAll(strings.TrimPrefix(source, "\uFEFF"), "\r\n", "\n")
	return o.OneOf(name, anyTag().ReplaceAllLiteralString(silentTag().ReplaceAllLiteralString(source, ""), anyText))
}
