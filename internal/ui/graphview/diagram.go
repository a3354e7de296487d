package graphview

import (
	"fmt"
	"slices"

	"github.com/driftvet/driftvet/internal/analysis/ownership"
)

const (
	maxEdgeLines  = 5
	conflictColor = "#c62828"
)

// A diagram is what DOT and Mermaid both draw. Its ids are numbered, so a name only ever stands in a label.
type diagram struct {
	nodes []node
	edges []edge
}

type node struct {
	id                   string
	label                []string
	isResource, conflict bool
}

type edge struct {
	from, to           string
	label              []string
	indirect, conflict bool
}

func (d *Document) diagram() diagram {
	var drawn diagram
	seen := map[int]bool{}
	for i, r := range d.Resources {
		conflict := slices.ContainsFunc(r.Findings, func(i int) bool { return d.Findings[i].Conflict })
		to := fmt.Sprint("r", i)
		drawn.nodes = append(drawn.nodes, node{to, []string{r.Name}, true, conflict})
		for _, o := range r.Owners {
			from := fmt.Sprint("o", o.ID)
			if !seen[o.ID] {
				seen[o.ID], drawn.nodes = true, append(drawn.nodes, node{id: from, label: o.label()})
			}
			label, indirect := clauses(o.Claims...), o.Reach != ownership.Direct
			if len(label) > maxEdgeLines {
				label = append(label[:maxEdgeLines-1], fmt.Sprintf("and %d more", len(label)-maxEdgeLines+1))
			}
			if indirect {
				label = append(label, o.route())
			}
			drawn.edges = append(drawn.edges, edge{from, to, label, indirect, d.inConflict(r, o)})
		}
	}
	return drawn
}

// Edges counts the arrows of a diagram.
func (d *Document) Edges() int { return len(d.diagram().edges) }
