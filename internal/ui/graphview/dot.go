package graphview

import (
	"fmt"
	"io"
	"strings"

	"github.com/driftvet/driftvet/internal/ui/report"
)

// Graphviz reads backslash escapes and HTML entities in a label.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// WriteDOT writes a diagram for Graphviz.
func (d *Document) WriteDOT(w io.Writer) error {
	const red = `, color="` + conflictColor + `", fontcolor="` + conflictColor + `", penwidth=2`
	var text strings.Builder
	text.WriteString(`digraph ownership {
  rankdir=LR;
  node [shape=box, fontname="Helvetica", fontsize=11];
  edge [fontname="Helvetica", fontsize=10];
`)
	drawn := d.diagram()
	for _, n := range drawn.nodes {
		fmt.Fprintf(&text, "  %s [label=%s%s%s];\n", n.id, dotLabel(n.label),
			only(n.isResource, `, style="rounded,filled", fillcolor="#eef2f7"`), only(n.conflict, red))
	}
	for _, e := range drawn.edges {
		fmt.Fprintf(&text, "  %s -> %s [label=%s%s%s];\n", e.from, e.to, dotLabel(e.label),
			only(e.indirect, ", style=dashed"), only(e.conflict, red))
	}
	_, err := io.WriteString(w, text.String()+"}\n")
	return err
}

func dotLabel(lines []string) string {
	return `"` + strings.Join(report.Each(lines, dotEscaper.Replace), `\n`) + `"`
}

func only(wanted bool, text string) string {
	if wanted {
		return text
	}
	return ""
}
