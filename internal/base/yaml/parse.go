package yaml

import (
	"encoding/json"
	"slices"
	"strings"
)

const (
	maxDepth      = 500
	byteOrderMark = "\uFEFF"
	nodesPerChunk = 256
)

// Parse returns one node for each document in text. The error is an *Error.
func Parse(text string) ([]*Node, error) {
	from := len(text) - len(strings.TrimPrefix(text, byteOrderMark))
	tokens, err := lex(text, from)
	if err != nil {
		return nil, err
	}
	p := parser{text: text, tokens: tokens, previous: token{start: from, end: from, kind: documentEnd}, indent: -1}
	// Ansible tries JSON first, which differs from YAML 1.1 in its tabs and its exponents.
	p.isJSON = (tokens[0].kind == openMap || tokens[0].kind == openList) && json.Valid([]byte(text[from:]))
	p.hasTabs = !p.isJSON && strings.Contains(text, "\t")
	p.checkTabs(from)
	documents := p.documents()
	if p.err != nil {
		return nil, p.err
	}
	return documents, nil
}

// A parser builds the tree by descending on columns. After a fault it sees only the end of the text, so every loop ends.
type parser struct {
	text            string
	isJSON, hasTabs bool
	tokens          []token // those not yet taken
	previous        token
	err             *Error

	indent int // the column of the innermost block collection
	depth  int

	anchors        map[string]anchored
	size, expanded int // the values so far, and how many of them came through aliases

	// Children gather on these stacks, so that each collection allocates once.
	items []*Node
	pairs []Pair
	spare []Node
}

func (p *parser) next() *token { return &p.tokens[0] }

func (p *parser) advance() token {
	if len(p.tokens) > 1 {
		p.previous, p.tokens = p.tokens[0], p.tokens[1:]
	}
	return p.previous
}

func (p *parser) take() token {
	t := p.advance()
	if t.kind == plain {
		p.checkTabs(t.start)
	} else {
		p.checkTabs(t.end)
	}
	return t
}

func (p *parser) accept(kind tokenKind) bool {
	found := p.next().kind == kind
	if found {
		p.take()
	}
	return found
}

func (p *parser) checkTabs(from int) {
	if p.hasTabs && p.err == nil {
		if offset := misplacedTab(p.text, p.previous, from, p.next().start, p.indent); offset >= 0 {
			p.fail(offset, causeTab)
		}
	}
}

func (p *parser) fail(offset int, cause string) {
	if p.err == nil {
		p.err = &Error{offset, cause}
		p.tokens = p.tokens[len(p.tokens)-1:]
	}
}

func (p *parser) failAtNext() { p.fail(p.next().start, diagnose(p.text, p.previous, *p.next())) }

func (p *parser) newNode(kind Kind, start, end int) *Node {
	if len(p.spare) == 0 {
		p.spare = make([]Node, min(len(p.tokens)*2/3+1, nodesPerChunk))
	}
	n := &p.spare[0]
	p.spare = p.spare[1:]
	p.size++
	n.Kind, n.Start, n.End = kind, start, end
	return n
}

func (p *parser) empty() *Node { return p.newNode(Scalar, p.previous.end, p.previous.end) }

func (p *parser) documents() []*Node {
	var documents []*Node
	for p.next().kind != endOfText {
		switch {
		case p.accept(documentEnd):
		case p.accept(documentStart) || len(documents) == 0:
			clear(p.anchors)
			documents = append(documents, p.value(false))
		default:
			p.failAtNext()
		}
	}
	return documents
}

// value reads a node with its tag and anchor. Under a key, a list may stand in the key's own column.
func (p *parser) value(underKey bool) *Node {
	if p.depth++; p.depth > maxDepth {
		p.fail(p.next().start, causeDepth)
	}
	var name, label token
	for t := p.next(); p.continues(underKey) && !t.key; t = p.next() {
		if t.kind == anchor && name.kind != anchor {
			name = p.take()
			p.openAnchor(name)
			continue
		}
		if t.kind != tag || label.kind == tag {
			break
		}
		label = p.take()
	}
	sizeBefore := p.size
	var n *Node
	if t := p.next(); (name.kind == anchor || label.kind == tag) && p.continues(underKey) && !t.key && p.text[t.start] == '*' {
		p.fail(t.start, causeUnexpected)
	}
	if p.continues(underKey) {
		n = p.content()
	} else {
		n = p.empty()
	}
	if label.kind == tag {
		p.applyTag(n, label)
	}
	if name.kind == anchor {
		n.Anchored = true
		p.anchors[p.text[name.start+1:name.end]] = anchored{n, p.size - sizeBefore}
	}
	p.depth--
	return n
}

// continues reports whether the next token belongs to the value being read.
func (p *parser) continues(underKey bool) bool {
	t := p.next()
	return t.kind < documentStart &&
		(!t.first || p.previous.inFlow || t.column > p.indent || underKey && t.kind == dash && t.column == p.indent)
}

func (p *parser) content() *Node {
	switch t := p.next(); {
	case t.opens && t.kind == dash:
		return p.blockList()
	case t.key || t.opens && t.kind == question:
		return p.blockMapping()
	case t.kind == openList:
		return p.flowList()
	case t.kind == openMap:
		return p.flowMapping()
	case t.kind == plain && p.text[t.start] == '*':
		return p.alias(p.take())
	case t.kind == plain:
		return p.plainScalar(p.take())
	case t.kind == quoted:
		return p.quotedScalar(p.take())
	case t.kind == blockText && !t.inFlow:
		return p.blockScalar(p.advance())
	}
	return p.empty()
}

func (p *parser) blockList() *Node {
	t, outer, base := p.next(), p.indent, len(p.items)
	n := p.newNode(Sequence, t.start, t.end)
	p.indent = t.column
	for more := true; more; more = t.kind == dash && t.first && t.column == p.indent {
		p.take()
		item := p.value(false)
		p.items = append(p.items, item)
		t = p.next()
	}
	p.indent = outer
	return p.closeList(n, base)
}

func (p *parser) blockMapping() *Node {
	t, outer, base := p.next(), p.indent, len(p.pairs)
	n := p.newNode(Mapping, t.start, t.end)
	p.indent = t.column
	for more := true; more; more = (t.key || t.kind == question) && t.first && t.column == p.indent {
		p.addPair(p.blockPair())
		t = p.next()
	}
	p.indent = outer
	return p.closeMapping(n, base)
}

func (p *parser) blockPair() Pair {
	if p.accept(question) {
		key := p.value(true)
		if p.next().column == p.indent && p.accept(colon) {
			return Pair{key, p.value(true)}
		}
		return Pair{key, p.empty()}
	}
	// With its marks gone, the key reads as any value in the middle of a line.
	t := p.next()
	t.key, t.first, t.opens = false, false, false
	key := p.value(false)
	if !p.accept(colon) {
		p.failAtNext()
	}
	return Pair{key, p.value(true)}
}

func (p *parser) closeList(n *Node, base int) *Node {
	n.Items, n.End = slices.Clone(p.items[base:]), p.previous.end
	p.items = p.items[:base]
	return n
}

func (p *parser) closeMapping(n *Node, base int) *Node {
	n.Pairs, n.End = p.resolvePairs(p.pairs[base:]), p.previous.end
	p.pairs = p.pairs[:base]
	return n
}
