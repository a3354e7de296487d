// Package graphview writes resources and their owners as text, JSON, DOT, Mermaid or a web page.
//
// Every format is written from one Document, whose strings are printable and hold no secret.
package graphview

import (
	"fmt"
	"io"
	"slices"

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
	Calls       []call     `json:"calls"`
	// Near holds the names that a query which found nothing may have meant.
	Near       []string       `json:"near"`
	Unresolved map[string]int `json:"unresolved"`
	Tasks      report.Totals  `json:"tasks"`

	result      *check.Result
	index       *ownership.Index
	isNarrowed  bool
	runIndexes  map[*graph.Run]int
	callIndexes map[call]int
	ownerIDs    map[ownerKey]int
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
	Folder   string          `json:"folder"`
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
	Calls   []int    `json:"calls"`
}

type call struct {
	Address  string   `json:"address"`
	Root     string   `json:"root"`
	Module   string   `json:"module"`
	Position position `json:"position"`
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
	Groups       []string   `json:"groups"`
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
		Version: jsonVersion, ToolVersion: toolVersion, Findings: []finding{}, Runs: []run{}, Calls: []call{}, Near: []string{},
		Unresolved: report.GapKinds(result.Graph.Gaps), result: result, index: index,
		runIndexes: map[*graph.Run]int{}, callIndexes: map[call]int{}, ownerIDs: map[ownerKey]int{},
	}
	d.Resources = report.Each(resources, func(r *ownership.Resource) resource {
		return resource{r.String(), r.Kind, r.Key, r.Known, report.Each(index.Owners(r), d.owner), []int{}}
	})
	d.isNarrowed = !index.AreAll(resources)
	d.addFindings(resources)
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
		Folder: from.Folder, Reach: from.Reach, Claims: report.Each(from.Claims, d.claim),
	}
	if from.Through != nil {
		o.Through = from.Through.String()
	}
	return o
}

func (d *Document) claim(from ownership.Claim) claim {
	demands := report.Each(from.Demands, func(one ownership.Demand) demand { return demand{one.Aspect, one.Says, positionOf(one.At)} })
	return claim{demands, from.When, from.Scope, from.Where(), report.Each(from.Runs, d.run), d.calls(from.Calls)}
}

// calls lists each call once, though a root module has a run for each set of variable files.
func (d *Document) calls(from []ownership.Call) []int {
	indexes := []int{}
	for _, one := range from {
		key := call{one.Address, one.Root, one.Module, positionOf(one.At)}
		if _, seen := d.callIndexes[key]; !seen {
			d.callIndexes[key], d.Calls = len(d.Calls), append(d.Calls, key)
		}
		if i := d.callIndexes[key]; !slices.Contains(indexes, i) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (d *Document) run(from *graph.Run) int {
	if _, seen := d.runIndexes[from]; !seen {
		d.runIndexes[from] = len(d.Runs)
		d.Runs = append(d.Runs, run{
			from.Tool, printable.Line(from.Entry), printable.Line(from.Target), report.Each(from.Hosts, printable.Line),
			report.Each(from.Groups, func(name string) string { return printable.Line(graph.Display(name)) }), from.Hypothetical, from.Fragment,
		})
	}
	return d.runIndexes[from]
}

// WriteJSON writes the document itself.
func (d *Document) WriteJSON(w io.Writer) error { return report.WriteIndented(w, d) }
