package yaml

import (
	"fmt"
	"slices"
	"strings"
)

var entryStarts = []tokenKind{plain, quoted, anchor, tag, question, openList, openMap}

func (p *parser) flowList() *Node {
	open, base := p.take(), len(p.items)
	n := p.newNode(Sequence, open.start, open.end)
	for p.hasEntry(open, closeList) {
		start, explicit := p.next().start, p.accept(question)
		item := p.value(false)
		if explicit || p.next().kind == colon {
			pairs := len(p.pairs)
			p.addPair(Pair{item, p.flowValue()})
			item = p.closeMapping(p.newNode(Mapping, start, start), pairs)
		}
		p.items = append(p.items, item)
	}
	return p.closeList(n, base)
}

func (p *parser) flowMapping() *Node {
	open, base := p.take(), len(p.pairs)
	if rest := p.text[open.start:]; strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "{%") {
		p.fail(open.start, causeTemplate)
	}
	n := p.newNode(Mapping, open.start, open.end)
	for p.hasEntry(open, closeMap) {
		p.accept(question)
		key := p.value(false)
		p.addPair(Pair{key, p.flowValue()})
	}
	return p.closeMapping(n, base)
}

func (p *parser) flowValue() *Node {
	if p.accept(colon) {
		return p.value(false)
	}
	return p.empty()
}

// hasEntry takes the comma before an entry, or else the closing bracket.
func (p *parser) hasEntry(open token, closing tokenKind) bool {
	separated := p.previous.start == open.start || p.accept(comma)
	if p.accept(closing) {
		return false
	}
	bracket := "]"
	if closing == closeMap {
		bracket = "}"
	}
	switch t := p.next(); {
	case t.kind == invalid:
		p.failAtNext()
	case t.kind >= documentStart, !separated && p.text[t.start] != '{' && p.leftLine(open):
		p.fail(open.start, fmt.Sprintf("this bracket is not closed by %q, or a comma is missing between its entries", bracket))
	case !separated && strings.HasPrefix(p.text[t.start:], "{{"):
		p.fail(t.start, `inside brackets, a value that holds "{{" must be quoted`)
	case !separated:
		p.fail(t.start, fmt.Sprintf(`expected "," or %q: add it, or quote the value`, bracket))
	case !slices.Contains(entryStarts, t.kind):
		p.fail(t.start, fmt.Sprintf("an entry inside brackets cannot start with %q: remove it, or quote the value", p.text[t.start:t.start+1]))
	}
	return p.err == nil
}

// leftLine reports whether the next token is on a line that looks like the block around the bracket. The bracket, and
// not that line, is then the likely fault.
func (p *parser) leftLine(open token) bool {
	before := p.text[:p.next().start]
	line := strings.LastIndexAny(before, "\r\n") + 1
	return line > open.start && len(before[line:])-len(strings.TrimLeft(before[line:], " \t")) <= p.indent
}
