// Package graphview writes resources and their owners as text, JSON, DOT, Mermaid or a web page.
//
// Every format is written from one Document, whose strings are printable and hold no secret.
package graphview

import (
	"fmt"
	"io"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/ownership"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/ui/report"
)

// jsonVersion rises only if a field is removed or changes its meaning. The fields are listed in docs/graph.md.
const jsonVersion = 1

// A Document is some resources of one project, with their owners and findings.
type Document struct {
	Version     int        `json:"version"`
	ToolVersion string     `json:"tool_version"`
	Resources   []resource `json:"resources"`
	Findings    []finding  `json:"findings"`
	Runs        []run      `json:"runs"`
	// Near holds the names that a query which found nothing may have meant.
	Near       []string       `json:"near"`
	Unresolved map[string]int `json:"unresolved"`
	Tasks      report.Totals  `json:"tasks"`

	runIndexes map[*graph.Run]int
	ownerIDs   map[ownerKey]int
}

type resource struct {
	Name     string  `json:"name"`
	Kind     string  `json:"kind"`
	Key      string  `json:"key"`
	Known    bool    `json:"known"`
	Owners   []owner `json:"owners"`
	Findings []int   `json:"findings"`
}

type owner struct {
	ID       int             `json:"id"`
	Tool     graph.Tool      `json:"tool"`
	Type     string          `json:"type"`
	Name     string          `json:"name"`
	Role     string          `json:"role"`
	Position position        `json:"position"`
	Reach    ownership.Reach `json:"reach"`
	Through  string          `json:"through"`
	Claims   []claim         `json:"claims"`
}

type ownerKey struct {
	position position
	name     string
}

type claim struct {
	Demands []demand `json:"demands"`
	When    string   `json:"when"`
	Scope   string   `json:"scope"`
	Where   string   `json:"where"`
	Runs    []int    `json:"runs"`
}

type demand struct {
	Aspect   string   `json:"aspect"`
	Says     string   `json:"says"`
	Position position `json:"position"`
}

type run struct {
	Tool         graph.Tool `json:"tool"`
	Entry        string     `json:"entry"`
	Target       string     `json:"target"`
	Hosts        []string   `json:"hosts"`
	Hypothetical bool       `json:"hypothetical"`
	Fragment     bool       `json:"fragment"`
}

type position struct {
	Path string `json:"path"`
	report.Point
}

func positionOf(at graph.Span) position {
	if at.File == nil {
		return position{}
	}
	return position{printable.Line(at.File.Path), report.PointAt(at.File, at.Start)}
}

func (p position) String() string { return fmt.Sprintf("%s:%d:%d", p.Path, p.Line, p.Column) }

// New describes some resources of an index of the result's graph.
func New(result *check.Result, index *ownership.Index, resources []*ownership.Resource, toolVersion string) *Document {
	d := &Document{
		Version: jsonVersion, ToolVersion: toolVersion, Findings: []finding{}, Runs: []run{}, Near: []string{},
		Unresolved: report.GapKinds(result.Graph.Gaps), runIndexes: map[*graph.Run]int{}, ownerIDs: map[ownerKey]int{},
	}
	d.Resources = report.Each(resources, func(r *ownership.Resource) resource {
		return resource{r.String(), r.Kind, r.Key, r.Known, report.Each(index.Owners(r), d.owner), []int{}}
	})
	d.addFindings(result.Findings, index, resources)
	if broken := len(result.Graph.Problems); broken > 0 {
		d.Unresolved["parse error"] = broken
	}
	return d
}

func (d *Document) owner(from ownership.Owner) owner {
	key := ownerKey{positionOf(from.At), from.Name}
	if _, seen := d.ownerIDs[key]; !seen {
		d.ownerIDs[key] = len(d.ownerIDs)
	}
	o := owner{
		ID: d.ownerIDs[key], Tool: from.Tool, Type: from.Type, Name: from.Name, Role: from.Role, Position: key.position,
		Reach: from.Reach, Claims: report.Each(from.Claims, d.claim),
	}
	if from.Through != nil {
		o.Through = from.Through.String()
	}
	return o
}

func (d *Document) claim(from ownership.Claim) claim {
	demands := report.Each(from.Demands, func(one ownership.Demand) demand { return demand{one.Aspect, one.Says, positionOf(one.At)} })
	return claim{demands, from.When, from.Scope, from.Where(), report.Each(from.Runs, d.run)}
}

func (d *Document) run(from *graph.Run) int {
	if _, seen := d.runIndexes[from]; !seen {
		d.runIndexes[from] = len(d.Runs)
		d.Runs = append(d.Runs, run{
			from.Tool, printable.Line(from.Entry), printable.Line(from.Target), report.Each(from.Hosts, printable.Line),
			from.Hypothetical, from.Fragment,
		})
	}
	return d.runIndexes[from]
}

// WriteJSON writes the document itself.
func (d *Document) WriteJSON(w io.Writer) error { return report.WriteIndented(w, d) }
