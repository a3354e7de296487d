package lsp

import (
	"slices"
	"strings"
	"testing/fstest"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/project/workspace"
)

// A buffer is an open file of a project. While its text does not parse, the loader is given the last text that did,
// so that a half-typed line changes nothing elsewhere.
type buffer struct {
	text string
	good *string
	// problem is set while good stands in for text.
	problem *graph.Problem
}

// overlay lays the open documents over the disk.
func (p *project) overlay(documents []*document) {
	texts := map[string]string{}
	for _, d := range documents {
		if name, inside := workspace.Relative(p.workspace.Dir, d.file.Path); inside && name != "." {
			texts[name] = d.file.Text
		}
	}
	for name := range p.buffers {
		if _, isOpen := texts[name]; !isOpen {
			p.close(name)
		}
	}
	for name, text := range texts {
		if p.buffers[name] == nil {
			p.open(name, text)
		} else if b := p.buffers[name]; b.text != text {
			b.text, b.problem = text, nil
			p.show(name, text)
			p.touch(name)
		}
	}
}

func (p *project) open(name, text string) {
	b := &buffer{text: text}
	saved, isSaved := p.files.saved(name)
	if isSaved && p.graph != nil && problemIn(p.graph, name) == nil {
		b.good = &saved
	}
	if !isSaved || !isSameText(saved, text) {
		p.touch(name)
	}
	p.buffers[name] = b
	p.show(name, text)
}

func (p *project) close(name string) {
	if saved, isSaved := p.files.saved(name); !isSaved || !isSameText(saved, string(p.files.buffers()[name].Data)) {
		p.touch(name)
	}
	delete(p.buffers, name)
	p.files.lay(name, nil)
}

func (p *project) show(name, text string) {
	p.files.lay(name, &fstest.MapFile{Data: []byte(text), Mode: 0o644})
}

// holdBroken puts back the last good text of each buffer that a graph could not read, and reports whether there was one.
func (p *project) holdBroken(g *graph.Graph) (held bool) {
	for name, b := range p.buffers {
		if problem := problemIn(g, name); problem != nil && b.problem == nil && b.good != nil && *b.good != b.text {
			b.problem, held = problem, true
			p.show(name, *b.good)
			p.touch(name)
		}
	}
	return held
}

func (p *project) noteGood(name string, g *graph.Graph) {
	if b := p.buffers[name]; b.problem == nil && problemIn(g, name) == nil {
		b.good = new(b.text)
	}
}

func (p *project) isHeld(name string) bool {
	return p.buffers[name] != nil && p.buffers[name].problem != nil
}

func problemIn(g *graph.Graph, name string) *graph.Problem {
	i := slices.IndexFunc(g.Problems, func(p graph.Problem) bool { return p.At.File != nil && p.At.File.Path == name })
	if i < 0 {
		return nil
	}
	return new(g.Problems[i])
}

// isSameText overlooks a byte order mark, which most editors leave out of a buffer.
func isSameText(a, b string) bool {
	return strings.TrimPrefix(a, "\ufeff") == strings.TrimPrefix(b, "\ufeff")
}
