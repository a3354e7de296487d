package jinja

import "strings"

func (p *parser) postfix(n *node) *node {
	for length := 0; ; length++ {
		p.chain(length)
		switch {
		case p.accept("."):
			if p.peek(0).kind == numberToken {
				n = item(n, numberNode(p.next().text))
			} else {
				n = item(n, constant(p.name()))
			}
		case p.accept("["):
			n = p.subscript(n)
		case p.peek(0).is("("):
			n = p.call(n)
		default:
			return n
		}
	}
}

func item(container, key *node) *node {
	n := &node{kind: itemNode, args: []*node{container, key}}
	if (container.kind == nameNode || container.kind == itemNode) && len(container.name) < 2*maxShownKey {
		n.name = attrName(container.name, key.value)
	}
	return n
}

func (p *parser) subscript(container *node) *node {
	defer p.expect("]")
	bound := func() *node {
		if t := p.peek(0); t.is(":") || t.is("]") {
			return constant(nil)
		}
		return p.expression()
	}
	start := bound()
	if !p.accept(":") {
		return item(container, start)
	}
	stop := bound()
	p.accept(":")
	return &node{kind: sliceNode, args: []*node{container, start, stop, bound()}}
}

func (p *parser) call(callee *node) *node {
	if callee.kind == nameNode {
		return p.arguments(&node{kind: functionNode, name: callee.name})
	}
	if callee.kind == itemNode {
		if name, ok := callee.args[1].value.(string); ok {
			return p.arguments(&node{kind: methodNode, name: name, args: []*node{callee.args[0]}})
		}
	}
	return p.arguments(&node{kind: opaqueNode, name: "call", args: []*node{callee}})
}

// arguments adds a call's arguments, if it has any. The keyword of *args is "*" and that of **kwargs is "**".
func (p *parser) arguments(n *node) *node {
	if !p.accept("(") {
		return n
	}
	p.separated(")", func() {
		switch t := p.peek(0); {
		case t.is("*") || t.is("**"):
			n.keywords = append(n.keywords, p.next().text)
		case t.kind == nameToken && p.peek(1).is("="):
			n.keywords = append(n.keywords, t.text)
			p.at += 2
		case len(n.keywords) > 0:
			p.fail("a positional argument follows a keyword")
		}
		n.args = append(n.args, p.expression())
	})
	return n
}

func (p *parser) filters(n *node) *node {
	for length := 0; ; length++ {
		p.chain(length)
		switch {
		case p.accept("|"):
			n = p.filter(n)
		case p.accept("is"):
			n = p.test(n)
		case p.peek(0).is("("):
			n = p.call(n)
		default:
			return n
		}
	}
}

func (p *parser) filter(input *node) *node {
	n := p.arguments(&node{kind: filterNode, name: p.pluginName(), args: []*node{input}})
	if (n.name == "default" || n.name == "d") && len(n.args) < 3 {
		fillElse(input, unknownElse) // ansible-core 2.20 keeps it, where Jinja's own default replaces it
	}
	return n
}

func (p *parser) pluginName() string {
	name := p.name()
	for length := 0; p.accept("."); length++ {
		p.chain(length)
		name += "." + p.name()
	}
	return shortName(name)
}

func shortName(plugin string) string {
	return strings.TrimPrefix(strings.TrimPrefix(plugin, "ansible.builtin."), "ansible.legacy.")
}

func (p *parser) test(input *node) *node {
	negated := p.accept("not")
	n := &node{kind: testNode, name: p.pluginName(), args: []*node{input}}
	if n.name == "defined" || n.name == "undefined" || n.name == "string" {
		fillElse(input, undefinedElse)
	}
	switch t := p.peek(0); {
	case t.is("("):
		p.arguments(n)
	case t.is("else") || t.is("or") || t.is("and") || t.is("if"):
	case t.kind == nameToken || t.kind == textToken || t.kind == numberToken || t.is("[") || t.is("{"):
		n.args = append(n.args, p.postfix(p.primary()))
	}
	if negated {
		return &node{kind: notNode, args: []*node{n}}
	}
	return n
}
