package tfplan

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

const unfollowed = "whatever reads it in "

// refuseShared names all that an edit changes besides the one attribute, in any root module.
func (o *object) refuseShared(c change, edit graph.Span) error {
	p, folder := o.plan, path.Dir(edit.File.Path)
	names := p.terragruntUnits()
	for _, run := range p.code.Runs {
		found := o.otherReaders(run, c, edit)
		for _, file := range p.brokenFiles(run) {
			if run == p.run || path.Dir(file.Path) == folder || strings.Contains(file.Text, "/"+path.Base(folder)) {
				found = append(found, unfollowed+file.Path)
			}
		}
		for _, name := range found {
			if run != p.run {
				name += " in " + describe(run)
			}
			names = append(names, name)
		}
	}
	if slices.Sort(names); names != nil {
		return fmt.Errorf("that line would also change %s", strings.Join(slices.Compact(names), ", "))
	}
	return nil
}

func (o *object) otherReaders(run *graph.Run, c change, edit graph.Span) (names []string) {
	var query graph.Query
	if run == o.plan.run {
		query = o.query(c.path)
	} else if run.Entry == o.plan.run.Entry {
		query = graph.Query{Address: o.owner.Address, Path: c.path}
	}
	ownReads := 0
	for _, reader := range run.Resolver.Readers(query, edit) {
		if reader.File != nil {
			names = append(names, unfollowed+reader.File.Path)
		} else if run != o.plan.run || !slices.Equal(reader.Address, o.owner.Address) {
			names = append(names, reader.Address.String())
		} else if ownReads++; ownReads > 1 {
			names = append(names, "another of its attributes")
		}
	}
	return names
}

// terragruntUnits names those that may all run the planned module, since their sources cannot be followed.
func (p *plan) terragruntUnits() (names []string) {
	var units []string
	for _, gap := range p.code.Gaps {
		if gap.Kind == graph.TerragruntGap {
			units = append(units, gap.Name)
		}
	}
	for _, run := range p.code.Runs {
		if run.UnreadSource != "" {
			units = append(units, path.Join(run.Entry, "terragrunt.hcl"))
		}
	}
	slices.Sort(units)
	for _, unit := range slices.Compact(units) {
		if path.Dir(unit) == p.run.Entry {
			return nil
		}
		names = append(names, unfollowed+unit)
	}
	if isUnit := p.code.Files[path.Join(p.run.Entry, "terragrunt.hcl")] != nil; len(names) < 2 && !isUnit {
		return nil
	}
	return names
}
