package jinja

import "slices"

// body parses statements up to one of the closing tags, whose word it consumes and returns.
func (p *parser) body(closers ...string) ([]*node, string) {
	p.enter()
	defer p.leave()
	var body []*node
	for {
		switch t := p.next(); t.kind {
		case dataToken:
			body = append(body, constant(t.text))
		case printStart:
			body = append(body, p.tuple(p.expression))
			p.endTag()
		case blockStart:
			word := p.name()
			if slices.Contains(closers, word) {
				return body, word
			}
			body = append(body, p.statement(word))
			p.endTag()
		default:
			if len(closers) > 0 {
				p.fail("expected " + closers[0])
			}
			return body, ""
		}
	}
}

func (p *parser) endTag() {
	if p.peek(0).kind != tagEnd {
		p.fail("expected the end of the tag")
	}
	p.next()
}

// block parses the end of an opening tag and the statements after it.
func (p *parser) block(closers ...string) ([]*node, string) {
	p.accept(":")
	p.endTag()
	return p.body(closers...)
}

// statement parses up to the end of the statement's last tag.
func (p *parser) statement(word string) *node {
	switch word {
	case "if":
		return p.ifStatement(0)
	case "for":
		return p.forStatement()
	case "set":
		return p.setStatement()
	case "do":
		return &node{kind: doNode, args: []*node{p.tuple(p.expression)}}
	case "with":
		return p.withStatement()
	case "filter":
		captured := &node{kind: captureNode}
		n := p.filters(p.filter(captured))
		captured.body, _ = p.block("endfilter")
		return n
	case "macro":
		n := p.parameters(p.name())
		n.body, _ = p.block("endmacro")
		return &node{kind: setNode, target: &node{kind: nameNode, name: n.name}, args: []*node{n}}
	case "call":
		return p.callStatement()
	case "block":
		return p.blockStatement()
	case "include", "import", "from":
		return p.importStatement(word)
	case "extends", "break", "continue":
		n := &node{kind: opaqueNode, name: word}
		if word == "extends" {
			n.args = []*node{p.expression()}
		}
		p.opaque = true
		return n
	}
	return p.fail("unknown statement")
}

func (p *parser) ifStatement(length int) *node {
	p.chain(length)
	n := &node{kind: ifNode, args: []*node{p.tuple(p.expression)}}
	var closer string
	switch n.body, closer = p.block("endif", "elif", "else"); closer {
	case "elif":
		n.otherwise = []*node{p.ifStatement(length + 1)}
	case "else":
		n.otherwise, _ = p.block("endif")
	}
	return n
}

func (p *parser) target() *node {
	return p.tuple(func() *node {
		if p.accept("(") {
			p.enter()
			defer p.leave()
			defer p.expect(")")
			return p.target()
		}
		n := &node{kind: nameNode, name: p.name()}
		if p.accept(".") {
			return item(n, constant(p.name()))
		}
		return n
	})
}

func (p *parser) forStatement() *node {
	n := &node{kind: forNode, target: p.target()}
	p.expect("in")
	n.args = []*node{p.tuple(p.or)}
	if p.accept("if") {
		n.args = append(n.args, p.expression())
	}
	p.accept("recursive")
	var closer string
	if n.body, closer = p.block("endfor", "else"); closer == "else" {
		n.otherwise, _ = p.block("endfor")
	}
	n.value = contains(n.body, func(n *node) bool { return n.kind == nameNode && n.name == "loop" || n.kind == includeNode })
	return n
}

func (p *parser) setStatement() *node {
	n := &node{kind: setNode, target: p.target()}
	if p.accept("=") {
		n.args = []*node{p.tuple(p.expression)}
		return n
	}
	captured := &node{kind: captureNode}
	n.args = []*node{p.filters(captured)}
	captured.body, _ = p.block("endset")
	return n
}

func (p *parser) withStatement() *node {
	targets, values := &node{kind: tupleNode}, &node{kind: tupleNode}
	for p.peek(0).kind == nameToken {
		targets.args = append(targets.args, &node{kind: nameNode, name: p.name()})
		p.expect("=")
		values.args = append(values.args, p.expression())
		p.accept(",")
	}
	body, _ := p.block("endwith")
	return &node{kind: scopeNode, body: append([]*node{{kind: setNode, target: targets, args: []*node{values}}}, body...)}
}

func (p *parser) blockStatement() *node {
	name := p.name()
	p.accept("scoped")
	body, _ := p.block("endblock")
	if p.peek(0).kind == nameToken {
		p.next()
	}
	return &node{kind: scopeNode, name: name, body: body}
}

func (p *parser) parameters(name string) *node {
	n := &node{kind: macroNode, name: name}
	if !p.accept("(") {
		return n
	}
	p.separated(")", func() {
		parameter := p.name()
		fallback := constant(Undefined{Name: parameter})
		if p.accept("=") {
			fallback = p.expression()
		}
		n.keywords, n.args = append(n.keywords, parameter), append(n.args, fallback)
	})
	return n
}

func (p *parser) callStatement() *node {
	caller := p.parameters("caller")
	n := p.expression()
	if n.kind != functionNode && n.kind != methodNode {
		return p.fail("expected a call")
	}
	caller.body, _ = p.block("endcall")
	n.args, n.keywords = append(n.args, caller), append(n.keywords, "caller")
	return n
}

func (p *parser) importStatement(word string) *node {
	n := &node{kind: importNode, args: []*node{p.expression()}}
	switch word {
	case "include":
		if n.kind = includeNode; p.accept("ignore") {
			p.expect("missing")
			n.value = true
		}
	case "import":
		p.expect("as")
		n.name = p.name()
	default:
		p.expect("import")
		for more := true; more && !p.peek(1).is("context"); more = p.accept(",") {
			name := p.name()
			alias := name
			if p.accept("as") {
				alias = p.name()
			}
			n.keywords = append(n.keywords, name, alias)
		}
	}
	if p.accept("with") || p.accept("without") {
		p.expect("context")
	}
	return n
}
