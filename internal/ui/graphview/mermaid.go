package graphview

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/driftvet/driftvet/internal/ui/report"
)

// WriteMermaid writes a flowchart.
func (d *Document) WriteMermaid(w io.Writer) error {
	const red = "stroke:" + conflictColor + ",stroke-width:2px"
	var text strings.Builder
	text.WriteString("flowchart LR\n  classDef conflict " + red + "\n")
	drawn := d.diagram()
	for _, n := range drawn.nodes {
		shape := "[" + mermaidLabel(n.label) + "]"
		if n.isResource {
			shape = "(" + shape + ")"
		}
		fmt.Fprintf(&text, "  %s%s%s\n", n.id, shape, only(n.conflict, ":::conflict"))
	}
	for i, e := range drawn.edges {
		fmt.Fprintf(&text, "  %s -%s->|%s| %s\n", e.from, only(e.indirect, "."), mermaidLabel(e.label), e.to)
		if e.conflict {
			fmt.Fprintf(&text, "  linkStyle %d %s\n", i, red)
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func mermaidLabel(lines []string) string {
	return `"` + strings.Join(report.Each(lines, mermaidEscape), "<br>") + `"`
}

// Mermaid finds "direction TB" even inside quotes, and Markdown makes a link of "www.".
var mermaidWords = strings.NewReplacer("direction ", "direction#32;", "www.", "www#46;")

// mermaidEscape writes all but plain characters as entities, since a label is read as Markdown and as HTML.
func mermaidEscape(line string) string {
	var escaped strings.Builder
	for i, r := range line {
		if unicode.IsLetter(r) || r == '/' || i > 0 && (unicode.IsDigit(r) || strings.ContainsRune(" .,-", r)) {
			escaped.WriteRune(r)
		} else {
			fmt.Fprintf(&escaped, "#%d;", r)
		}
	}
	return mermaidWords.Replace(escaped.String())
}
