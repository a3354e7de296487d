package jinja

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const (
	maxNesting = 120
	// maxChain bounds a run of operators or filters, each of which nests the tree one deeper.
	maxChain = 1000
)

// A parser stops consuming tokens at its first error, and then sees only the end of the source.
type parser struct {
	tokens []token
	at     int
	depth  int
	err    *Error
	// opaque is set by a statement that makes the whole result unknown.
	opaque bool
}

func (p *parser) peek(ahead int) token { return p.tokens[min(p.at+ahead, len(p.tokens)-1)] }

func (p *parser) next() token {
	t := p.peek(0)
	p.at++
	return t
}

func (p *parser) fail(cause string) *node {
	p.err = cmp.Or(p.err, &Error{p.peek(0).offset, cause})
	p.at = len(p.tokens)
	return constant(nil)
}

func (t token) is(text string) bool {
	return t.text == text && (t.kind == nameToken || t.kind == operatorToken)
}

func (p *parser) accept(text string) bool {
	found := p.peek(0).is(text)
	p.at += oneIf(found)
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.fail("expected " + strconv.Quote(text))
	}
}

func (p *parser) name() string {
	if p.peek(0).kind != nameToken {
		p.fail("expected a name")
	}
	return p.next().text
}

func (p *parser) enter() {
	if p.depth++; p.depth > maxNesting {
		p.fail(causeTooDeep)
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) chain(length int) {
	if length > maxChain {
		p.fail(causeLongChain)
	}
}

// tuple parses items separated by commas, or one item with no comma.
func (p *parser) tuple(item func() *node) *node {
	first := item()
	if !p.peek(0).is(",") {
		return first
	}
	tuple := &node{kind: tupleNode, args: []*node{first}}
	for p.accept(",") && p.peek(0).kind != tagEnd && !p.peek(0).is(")") {
		tuple.args = append(tuple.args, item())
	}
	return tuple
}

// missingElse is the value of "a if b" when b is false: an undefined value that prints as nothing.
var missingElse = constant("")

// fillElse gives a value to the missing else of an operand, for an operation that tells undefined from empty.
func fillElse(operand, value *node) {
	if operand.kind == conditionNode && operand.args[2] == missingElse {
		operand.args[2] = value
	}
}

var undefinedElse, unknownElse = constant(Undefined{Name: "else"}), &node{kind: opaqueNode, name: "else"}

func (p *parser) expression() *node {
	p.enter()
	defer p.leave()
	n := p.or()
	for length := 0; p.accept("if"); length++ {
		p.chain(length)
		test, otherwise := p.or(), missingElse
		if p.accept("else") {
			otherwise = p.expression()
		}
		n = &node{kind: conditionNode, args: []*node{test, n, otherwise}}
	}
	return n
}

func (p *parser) or() *node { return p.binary(0) }

var precedence = []struct {
	kind      nodeKind
	operators []string
}{
	{orNode, []string{"or"}},
	{andNode, []string{"and"}},
	{compareNode, []string{"==", "!=", "<", "<=", ">", ">=", "in"}},
	{binaryNode, []string{"+", "-"}},
	{concatNode, []string{"~"}},
	{binaryNode, []string{"*", "/", "//", "%"}},
	{binaryNode, []string{"**"}},
}

func (p *parser) binary(level int) *node {
	if level == len(precedence) {
		return p.filters(p.unary())
	}
	kind := precedence[level].kind
	if kind == compareNode && p.accept("not") {
		p.enter()
		defer p.leave()
		return &node{kind: notNode, args: []*node{p.binary(level)}}
	}
	n := p.binary(level + 1)
	for length, last := 0, n; ; length++ {
		operator := p.operator(level)
		if operator == "" {
			return n
		}
		p.chain(length)
		right := p.binary(level + 1)
		switch {
		case length > 0 && kind == concatNode:
			n.args = append(n.args, right)
		case length > 0 && kind == compareNode:
			// The operand in the middle is shared, so a longer chain could nest into a tree of exponential size.
			if last.kind != nameNode && contains([]*node{last}, func(n *node) bool { return n.kind == compareNode }) {
				return p.fail("chained comparisons are nested")
			}
			n = &node{kind: andNode, args: []*node{n, {kind: kind, name: operator, args: []*node{last, right}}}}
		default:
			n = &node{kind: kind, name: operator, args: []*node{n, right}}
		}
		last = right
	}
}

func (p *parser) operator(level int) string {
	t := p.peek(0)
	switch {
	case t.kind != nameToken && t.kind != operatorToken:
	case slices.Contains(precedence[level].operators, t.text):
		return p.next().text
	case precedence[level].kind == compareNode && t.text == "not" && p.peek(1).is("in"):
		p.at += 2
		return "not in"
	}
	return ""
}

func (p *parser) unary() *node {
	if t := p.peek(0); t.is("-") || t.is("+") {
		p.enter()
		defer p.leave()
		p.next()
		return &node{kind: binaryNode, name: t.text, args: []*node{constant(0), p.unary()}}
	}
	return p.postfix(p.primary())
}

var keywordConstants = map[string]Value{"true": true, "True": true, "false": false, "False": false, "none": nil, "None": nil}

func (p *parser) primary() *node {
	switch t := p.next(); {
	case t.kind == nameToken:
		if value, ok := keywordConstants[t.text]; ok {
			return constant(value)
		}
		return &node{kind: nameNode, name: t.text}
	case t.kind == textToken:
		texts := []string{t.text}
		for p.peek(0).kind == textToken {
			texts = append(texts, p.next().text)
		}
		return constant(strings.Join(texts, ""))
	case t.kind == numberToken:
		return numberNode(t.text)
	case t.is("("):
		if p.accept(")") {
			return &node{kind: tupleNode}
		}
		defer p.expect(")")
		return p.tuple(p.expression)
	case t.is("["):
		n := &node{kind: listNode}
		p.separated("]", func() { n.args = append(n.args, p.expression()) })
		return n
	case t.is("{"):
		n := &node{kind: dictNode}
		p.separated("}", func() {
			key := p.expression()
			p.expect(":")
			n.args = append(n.args, key, p.expression())
		})
		return n
	}
	p.at--
	return p.fail("expected an expression")
}

func numberNode(text string) *node {
	if n, err := strconv.ParseInt(text, 0, 0); err == nil {
		return constant(int(n))
	}
	if f, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64); err == nil && strings.ContainsAny(text, ".eE") {
		return constant(f)
	}
	return &node{kind: opaqueNode, name: "number", args: []*node{constant(text)}}
}

func (p *parser) separated(closer string, item func()) {
	for !p.accept(closer) && p.err == nil {
		if item(); !p.accept(",") {
			p.expect(closer)
			return
		}
	}
}
