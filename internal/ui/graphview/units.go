package graphview

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/coverage"
	"github.com/driftvet/driftvet/internal/analysis/ownership"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/ui/report"
)

// A pageDocument adds what only the page shows: the roles, modules and hosts that own or get nothing, and what is unseen.
type pageDocument struct {
	Document
	Units  []*unit       `json:"units"`
	Blocks report.Totals `json:"blocks"`
	// Narrowed tells that PATH or RESOURCE left some resources out.
	Narrowed bool `json:"narrowed"`
}

// A unit is a role or a Terraform module.
type unit struct {
	Tool   graph.Tool `json:"tool"`
	Name   string     `json:"name"`
	Folder string     `json:"folder"`
	Unseen []unseen   `json:"unseen"`
}

// An unseen is a task, a block or a reference that may own more than the page lists.
type unseen struct {
	What     string   `json:"what"`
	Why      string   `json:"why"`
	Position position `json:"position"`
}

type unitKey struct {
	tool   graph.Tool
	folder string
}

type units map[unitKey]*unit

func (d *Document) forPage() *pageDocument {
	p := &pageDocument{Document: *d, Blocks: report.TotalsOf(d.result.Blocks()), Narrowed: d.isNarrowed}
	p.Runs, p.runIndexes = slices.Clone(d.Runs), maps.Clone(d.runIndexes)
	p.Calls, p.callIndexes = slices.Clone(d.Calls), maps.Clone(d.callIndexes)
	all := units{}
	for _, r := range d.Resources {
		for _, o := range r.Owners {
			all.add(o.Tool, o.Role, o.Folder)
		}
	}
	if !p.Narrowed {
		p.addWholeProject(all)
	}
	for _, c := range p.Calls {
		all.add(graph.Terraform, "", c.Root)
		all.add(graph.Terraform, "", c.Module)
	}
	all.addUnseen(d.result.Graph)
	p.Units = slices.AppendSeq([]*unit{}, maps.Values(all))
	slices.SortFunc(p.Units, func(a, b *unit) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.Tool, b.Tool))
	})
	return p
}

// addWholeProject adds the runs, calls and units that lead to no resource.
func (p *pageDocument) addWholeProject(all units) {
	for _, run := range p.result.Graph.Runs {
		if run.Tool == graph.Terraform {
			all.add(run.Tool, "", printable.Line(run.Entry))
		} else if run.Tool != graph.Ansible {
			continue
		}
		p.run(run)
		var last *graph.Owner
		for _, o := range run.Owners {
			if last == nil || o.Via != last.Via || o.Role != last.Role {
				all.add(run.Tool, printable.Line(o.Role), ownership.FolderOf(o))
				p.calls(p.index.CallsOf(o))
			}
			last = o
		}
	}
}

func (all units) add(tool graph.Tool, role, folder string) {
	if key := (unitKey{tool, folder}); folder != "" && all[key] == nil {
		all[key] = &unit{tool, cmp.Or(role, folder), folder, []unseen{}}
	}
}

// around returns the unit that holds a place, or nil. A role has folders of its own, and a module has none.
func (all units) around(tool graph.Tool, at graph.Span) *unit {
	if at.File == nil {
		return nil
	}
	for folder := path.Dir(printable.Line(at.File.Path)); ; folder = path.Dir(folder) {
		if found := all[unitKey{tool, folder}]; found != nil || tool == graph.Terraform || folder == path.Dir(folder) {
			return found
		}
	}
}

var unseenStatuses = map[coverage.Status]string{coverage.Unreached: "not reached", coverage.Unmodelled: "not modelled"}

func (all units) addUnseen(g *graph.Graph) {
	note := func(in *unit, what, why string, at graph.Span) {
		if in != nil && why != "" {
			in.Unseen = append(in.Unseen, unseen{printable.Line(what), why, positionOf(at)})
		}
	}
	for _, gap := range g.Gaps {
		note(cmp.Or(all.around(graph.Terraform, gap.At), all.around(graph.Ansible, gap.At)), gap.Kind, "not followed", gap.At)
	}
	for _, tool := range []graph.Tool{graph.Ansible, graph.Terraform} {
		for statement, status := range coverage.Statements(g, tool) {
			note(all.around(tool, statement.At), cmp.Or(statement.Type, "computed module"), unseenStatuses[status], statement.At)
		}
	}
}
