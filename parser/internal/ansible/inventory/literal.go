package inventory

import (
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/yaml"
)

const maxLiteralDepth = 100

var (
	stringStart = lazy.Regexp(`^[ \t]*([rRuU]?)("""|'''|"|')`)
	pythonInt   = lazy.Regexp(`^[-+]?(0+|[1-9](_?\d)*|0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+)$`)
	pythonFloat = lazy.Regexp(`^[-+]?((\d+\.\d*|\.\d+)([eE][-+]?\d+)?|\d+[eE][-+]?\d+)$`)
)

// typed gives an INI value the type that Ansible does: that of a Python literal where it is one, and otherwise text.
// So True and 644 are typed, while true and 0644 are not.
func typed(text string, at graph.Span) *yaml.Node {
	l := &literal{text: text, at: at, base: strings.Index(at.Text(), text)}
	node := l.value(0)
	if node != nil && l.peek() == ',' {
		l.offset = 0
		node = l.items(0, 0) // a tuple needs no brackets
	}
	if node == nil || l.peek() != 0 {
		node = &yaml.Node{Text: text, Value: text}
	}
	node.Start, node.End = at.Start, at.End
	return node
}

// A literal parses Python's syntax for values. Its methods return nil for anything else.
type literal struct {
	text   string
	offset int
	at     graph.Span
	// base is where text lies in at, or -1 where unquoting has changed it.
	base int
}

// peek returns the next byte that is no blank, and 0 at the end or at a comment.
func (l *literal) peek() byte {
	l.offset = len(l.text) - len(strings.TrimLeft(l.text[l.offset:], " \t"))
	if l.offset == len(l.text) || l.text[l.offset] == '#' {
		return 0
	}
	return l.text[l.offset]
}

func (l *literal) value(depth int) *yaml.Node {
	var node *yaml.Node
	next, start := l.peek(), l.offset
	switch bracket := strings.IndexByte("[({", next); {
	case depth > maxLiteralDepth:
	case bracket >= 0:
		l.offset++
		node = l.items("])}"[bracket], depth+1)
	case stringStart().MatchString(l.text[l.offset:]):
		node = l.adjacentStrings()
	default:
		node = l.constant()
	}
	if node != nil {
		node.Start, node.End = l.at.Start, l.at.End
		if l.base >= 0 {
			node.Start, node.End = l.at.Start+l.base+start, l.at.Start+l.base+l.offset
		}
	}
	return node
}

func (l *literal) items(closer byte, depth int) *yaml.Node {
	node := &yaml.Node{Kind: yaml.Sequence}
	if closer == '}' {
		node.Kind = yaml.Mapping
	}
	separated := true
	for l.peek() != closer {
		if !separated || !l.item(node, depth) {
			return nil
		}
		if separated = l.peek() == ','; separated {
			l.offset++
		}
	}
	if closer != 0 {
		l.offset++
	}
	if closer == ')' && len(node.Items) == 1 && !separated {
		return node.Items[0]
	}
	return node
}

func (l *literal) item(container *yaml.Node, depth int) bool {
	item := l.value(depth)
	if item == nil || container.Kind == yaml.Sequence {
		container.Items = append(container.Items, item)
		return item != nil
	}
	if l.peek() != ':' {
		return false
	}
	l.offset++
	value := l.value(depth)
	container.Pairs = slices.DeleteFunc(container.Pairs, func(pair yaml.Pair) bool { return pair.Key.Text == item.Text })
	container.Pairs = append(container.Pairs, yaml.Pair{Key: item, Value: value})
	return value != nil
}

// adjacentStrings joins the string literals that follow one another.
func (l *literal) adjacentStrings() *yaml.Node {
	var text strings.Builder
	for {
		start := stringStart().FindStringSubmatch(l.text[l.offset:])
		if start == nil {
			return &yaml.Node{Text: text.String(), Value: text.String()}
		}
		l.offset += len(start[0])
		if !l.quoted(&text, start[2], strings.EqualFold(start[1], "r")) {
			return nil
		}
	}
}

// quoted reads up to the closing quote, and reports whether there is one.
func (l *literal) quoted(text *strings.Builder, quote string, raw bool) bool {
	for rest := l.text[l.offset:]; rest != ""; {
		if strings.HasPrefix(rest, quote) {
			l.offset = len(l.text) - len(rest) + len(quote)
			return true
		}
		if raw && rest[0] == '\\' && len(rest) > 1 {
			text.WriteString(rest[:2])
			rest = rest[2:]
		} else if strings.HasPrefix(rest, `\"`) || strings.HasPrefix(rest, `\'`) {
			text.WriteByte(rest[1])
			rest = rest[2:]
		} else if r, _, tail, err := strconv.UnquoteChar(rest, 0); err == nil {
			text.WriteRune(r)
			rest = tail
		} else { // Python keeps an unknown escape as it is
			text.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	return false
}

func (l *literal) constant() *yaml.Node {
	text := l.text[l.offset:]
	if end := strings.IndexAny(text, " \t,:])}#"); end >= 0 {
		text = text[:end]
	}
	l.offset += len(text)
	switch {
	case text == "None":
		return &yaml.Node{Text: text}
	case text == "True" || text == "False":
		return &yaml.Node{Text: text, Value: text == "True"}
	case pythonInt().MatchString(text):
		if n, err := strconv.ParseInt(text, 0, 0); err == nil {
			return &yaml.Node{Text: text, Value: int(n)}
		}
	case pythonFloat().MatchString(text):
		if x, err := strconv.ParseFloat(text, 64); err == nil {
			return &yaml.Node{Text: text, Value: x}
		}
	}
	return nil
}
