package source

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
)

// A Document is a file read as YAML.
type Document struct {
	File    *graph.File  // never nil; its Text is empty when the file cannot be read
	Root    *yaml.Node   // the first document; nil when empty, vaulted or broken
	Docs    []*yaml.Node // all documents
	Vaulted bool         // the whole file is encrypted
	Problem *graph.Problem

	used sync.Once
}

// Span returns the position of a node, or of the start of the file for nil.
func (d *Document) Span(n *yaml.Node) graph.Span {
	if n == nil {
		return graph.Span{File: d.File}
	}
	return graph.Span{File: d.File, Start: n.Start, End: n.End}
}

// YAML parses a file, once per real path. It never returns nil and records nothing, so it suits a file that may not be ours.
func (t *Tree) YAML(name string) *Document {
	name = t.Real(name)
	return t.documents.Get(name, func() *Document {
		file, err := t.peek(name)
		if errors.Is(err, ErrEncrypted) {
			return &Document{File: &graph.File{Path: name}, Vaulted: true}
		}
		if err != nil {
			file = &graph.File{Path: name}
			cause := "the file cannot be read: " + withoutPath(err).Error()
			return &Document{File: file, Problem: &graph.Problem{At: graph.Span{File: file}, Cause: cause}}
		}
		return parseDocument(file)
	})
}

// MaxYAMLWords bounds the words and signs of a YAML text.
const MaxYAMLWords = 1_000_000

func parseDocument(file *graph.File) *Document {
	if IsVaulted(file) {
		return &Document{File: file, Vaulted: true}
	}
	if err := CheckDensity(file.Text, MaxYAMLWords); err != nil {
		return &Document{File: file, Problem: &graph.Problem{At: graph.Span{File: file}, Cause: err.Error()}}
	}
	docs, err := yaml.Parse(file.Text)
	d := &Document{File: file, Docs: docs}
	if syntax, ok := errors.AsType[*yaml.Error](err); ok {
		d.Problem = &graph.Problem{At: graph.Span{File: file, Start: syntax.Offset, End: syntax.Offset}, Cause: syntax.Cause}
		// YAML takes a marker for text, and fails some lines later.
		if at := strings.Index("\n"+file.Text, "\n<<<<<<<"); at >= 0 {
			d.Problem = &graph.Problem{At: graph.Span{File: file, Start: at, End: at}, Cause: "a merge left its conflict markers here"}
		}
	}
	if len(docs) > 0 && !docs[0].IsNull() {
		d.Root = docs[0]
	}
	return d
}

// Use is YAML for a file that Ansible would read: it also reports the file's problem and hides its vault values.
func (t *Tree) Use(name string) *Document {
	d := t.YAML(name)
	d.used.Do(func() {
		t.noteFile(d.File)
		switch {
		case d.Vaulted && d.File.Text == "":
			t.noteEncrypted(d.File.Path)
		case d.Vaulted:
			t.Hide(graph.Span{File: d.File, End: len(d.File.Text)})
		case d.Problem != nil:
			t.Report(d.Problem.At, d.Problem.Cause)
		case len(d.Docs) > 1:
			second := graph.Span{File: d.File, Start: d.Docs[1].Start, End: d.Docs[1].Start}
			t.Report(second, `a second YAML document starts here, and Ansible reads only files with one: remove the "---" that opens it`)
		}
		for _, root := range d.Docs {
			t.hideVaultValues(d, root)
		}
	})
	return d
}

func (t *Tree) hideVaultValues(d *Document, n *yaml.Node) {
	if n.Tag == "!vault" {
		t.Hide(d.Span(n))
	}
	for _, item := range n.Items {
		t.hideVaultValues(d, item)
	}
	for _, pair := range n.Pairs {
		t.hideVaultValues(d, pair.Value)
	}
}

// CheckDensity refuses a text of more than limit words and signs, since a parser takes hundreds of bytes for each.
func CheckDensity(text string, limit int) error {
	if len(text) <= limit {
		return nil
	}
	count, inWord := 0, false
	for i := range len(text) {
		b := text[i]
		isLetter := b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || b >= '0' && b <= '9' || b == '_' || b >= 0x80
		if isLetter && !inWord || !isLetter && b != ' ' && b != '\t' && b != '\r' {
			count++
		}
		inWord = isLetter
	}
	if count > limit {
		return fmt.Errorf("the file has more than the limit of %d words and signs", limit)
	}
	return nil
}
