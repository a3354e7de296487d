// Package syntax reads the files of a Terraform module into declarations. Both of Terraform's notations come out as
// hclsyntax trees, with override files applied.
package syntax

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// maxNesting keeps the parser's recursion from overflowing the stack, which no recover can catch.
const maxNesting = 5000

// maxWords bounds the words and signs of a file.
const maxWords = 500_000

// Files gives the text to parse, and takes note of its faults and secrets.
type Files interface {
	Read(name string) (*graph.File, error)
	Report(at graph.Span, cause string)
	Hide(at graph.Span)
}

// A Snapshot holds files that were parsed before, so their faults and secrets are known.
type Snapshot map[string]*graph.File

// Read returns a file that the snapshot holds.
func (s Snapshot) Read(name string) (*graph.File, error) { return s[name], nil }

// Report does nothing.
func (Snapshot) Report(graph.Span, string) {}

// Hide does nothing.
func (Snapshot) Hide(graph.Span) {}

// Span returns where a range of this file lies.
func Span(file *graph.File, at hcl.Range) graph.Span {
	start := min(at.Start.Byte, len(file.Text))
	return graph.Span{File: file, Start: start, End: min(max(at.End.Byte, start), len(file.Text))}
}

// parse returns a file with its body, or reports its first fault and gives no body. An encrypted file has neither.
func parse(tree Files, recent *Recent, name string, fromJSON func(hcl.Expression) (*hclsyntax.Body, hcl.Diagnostics)) (*graph.File, *hclsyntax.Body) {
	file, err := tree.Read(name)
	if err != nil {
		if file = (&graph.File{Path: name}); !errors.Is(err, source.ErrEncrypted) {
			tree.Report(graph.Span{File: file}, fmt.Sprintf("cannot %v", err))
		}
		return file, nil
	}
	if err := source.CheckDensity(file.Text, maxWords); err != nil {
		tree.Report(graph.Span{File: file}, err.Error())
		return file, nil
	}
	var (
		body   *hclsyntax.Body
		faults hcl.Diagnostics
	)
	if strings.HasSuffix(name, ".json") {
		body, faults = parseJSON(file, fromJSON)
	} else {
		body, faults = recent.parsing(file)()
	}
	for _, fault := range faults {
		if fault.Severity == hcl.DiagError {
			report(tree, file, fault)
			return file, nil
		}
	}
	return file, body
}

func parseNative(file *graph.File) (*hclsyntax.Body, hcl.Diagnostics) {
	text := []byte(file.Text)
	if faults := checkNesting(text, hcl.InitialPos, hclsyntax.LexConfig); faults != nil {
		return nil, faults
	}
	parsed, faults := hclsyntax.ParseConfig(text, file.Path, hcl.InitialPos)
	body, _ := parsed.Body.(*hclsyntax.Body)
	return body, faults
}

func report(tree Files, file *graph.File, fault *hcl.Diagnostic) {
	at := graph.Span{File: file}
	if fault.Subject != nil {
		at = Span(file, *fault.Subject)
	}
	cause := lowerFirst(fault.Summary)
	// A detail that quotes a word of the file may quote a secret.
	if detail, _, _ := strings.Cut(fault.Detail, ". "); detail != "" && fault.Summary != "Invalid JSON keyword" {
		cause += ": " + lowerFirst(strings.TrimSuffix(strings.Join(strings.Fields(detail), " "), "."))
	}
	tree.Report(at, cause)
}

func lowerFirst(text string) string {
	if len(text) < 2 || text[1] >= 'A' && text[1] <= 'Z' {
		return text
	}
	return strings.ToLower(text[:1]) + text[1:]
}

func fault(at hcl.Range, summary string) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Subject: &at}}
}

type lexer func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

// checkNesting bounds the depth to which the parser would recurse. Few files have enough openers to need lexing.
func checkNesting(text []byte, start hcl.Pos, lex lexer) hcl.Diagnostics {
	if countOpeners(text) <= maxNesting {
		return nil
	}
	tokens, _ := lex(text, "", start)
	var outer []int // the depth at each open bracket
	depth, directives := 0, 0
	for i, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			outer = append(outer, depth)
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			if len(outer) > 0 {
				depth, outer = outer[len(outer)-1], outer[:len(outer)-1]
			}
			if i > 0 && tokens[i-1].Type == hclsyntax.TokenStar {
				depth++ // each splat holds the rest of the chain
			}
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion:
			depth++
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			depth = 0
			if len(outer) > 0 {
				depth = outer[len(outer)-1] + 1
			}
		case hclsyntax.TokenIdent:
			if i > 0 && tokens[i-1].Type == hclsyntax.TokenTemplateControl {
				directives = max(0, directives+directiveDepth[string(token.Bytes)])
			}
		}
		if depth+directives > maxNesting {
			return fault(token.Range, fmt.Sprintf("the nesting is deeper than the limit of %d levels", maxNesting))
		}
	}
	return nil
}

var directiveDepth = map[string]int{"if": 1, "for": 1, "endif": -1, "endfor": -1}

func countOpeners(text []byte) int {
	count := 0
	for _, b := range text {
		switch b {
		case '(', '[', '{', '!', '-', '?':
			count++
		}
	}
	return count
}

// ParseTemplate parses a file for templatefile, and returns nil if it is not valid.
func ParseTemplate(tree *source.Tree, file *graph.File) hclsyntax.Expression {
	text := []byte(file.Text)
	if source.CheckDensity(file.Text, maxWords) != nil {
		tree.Exceed(file.Path, graph.Span{File: file}, fmt.Sprint(maxWords, " words and signs"))
		return nil
	}
	if checkNesting(text, hcl.InitialPos, hclsyntax.LexTemplate) != nil {
		tree.Exceed(file.Path, graph.Span{File: file}, fmt.Sprint(maxNesting, " levels of HCL syntax"))
		return nil
	}
	template, faults := hclsyntax.ParseTemplate(text, file.Path, hcl.InitialPos)
	if faults.HasErrors() {
		return nil
	}
	return template
}
