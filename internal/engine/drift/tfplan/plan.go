// Package tfplan puts the drift in a Terraform plan on the lines that decide it, and writes outside values into the code.
package tfplan

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/fate"
	"github.com/driftvet/driftvet/internal/engine/drift"
	"github.com/driftvet/driftvet/rules"
)

type plan struct {
	tfjson.Plan
	// code is all the Terraform of the project, and run the part that was planned.
	code    *graph.Graph
	run     *graph.Run
	owners  map[string]*graph.Owner
	errored bool
	// home is the graph that holds the run.
	home *graph.Graph
	// fates holds by address what the code does since the revision. It is nil where the run was not compared.
	since *graph.Revision
	fates map[string]*fate.Fate
	// These are filled on first use.
	declared  map[*tfjson.ConfigModule]map[string]*tfjson.ConfigResource
	isDestroy *bool
	rivals    map[*graph.Owner][]rivalry
	existing  []*graph.Owner
	// mentioning finds the existing objects by each word in their values.
	mentioning map[string][]int
	// problems are the files that could not be read along with the run.
	problems []graph.Problem
	// secrets are the texts that the plan marks as sensitive, and hidden is the code that it or the graph does.
	secrets    []string
	hidden     []graph.Span
	hiddenCode cover
}

// open returns the objects that the refresh changed, in the code's terms.
func open(input []byte, g *graph.Graph, options drift.Options) (*plan, []*object, error) {
	code, candidates := survey(g, options)
	p := &plan{code: code, declared: map[*tfjson.ConfigModule]map[string]*tfjson.ConfigResource{}}
	p.UseJSONNumber(true)
	var status struct{ Errored bool } // terraform-json leaves it out
	if err := cmp.Or(json.Unmarshal(input, &p.Plan), json.Unmarshal(input, &status)); err != nil {
		return nil, nil, fmt.Errorf("cannot read the plan: %w; make one with: %s", err, drift.MakePlan)
	}
	p.errored = status.Errored
	if slices.ContainsFunc(slices.Concat(p.ResourceDrift, p.ResourceChanges), func(c *tfjson.ResourceChange) bool {
		return c == nil || c.Change == nil || graph.ParseAddress(c.Address) == nil
	}) {
		return nil, nil, errors.New("cannot read the plan: an entry has no address or no change; make one with: " + drift.MakePlan)
	}
	p.secrets = p.markedTexts()
	for _, changes := range []*[]*tfjson.ResourceChange{&p.ResourceDrift, &p.ResourceChanges} {
		*changes = slices.DeleteFunc(*changes, func(c *tfjson.ResourceChange) bool {
			return c.Mode == tfjson.DataResourceMode || c.DeposedKey != ""
		})
	}
	if err := p.chooseRun(candidates, options); err != nil {
		return nil, nil, err
	}
	p.compare(g, options.Since)
	g = cmp.Or(candidates[p.run], g)
	p.adopt(g)
	p.home, p.problems = g, g.Problems
	next := map[string]*tfjson.ResourceChange{}
	for _, change := range p.ResourceChanges {
		next[change.PreviousAddress] = change
	}
	for _, change := range p.ResourceChanges {
		next[change.Address] = change
	}
	var objects []*object
	for _, entry := range p.ResourceDrift {
		o := p.object(entry, next[entry.Address])
		objects, p.hidden = append(objects, o), append(p.hidden, o.markedCode()...)
	}
	p.hiddenCode = coverOf(p.hidden)
	return p, objects, nil
}

// Read reports the drift in the output of "terraform show -json".
func Read(input []byte, g *graph.Graph, options drift.Options) (*drift.Report, error) {
	p, objects, err := open(input, g, options)
	if err != nil {
		return nil, err
	}
	report, drifted, kept := &drift.Report{}, 0, 0
	isReported, losesData := map[string]bool{}, map[string]bool{}
	for _, o := range objects {
		findings := o.findings(options.ShowValues)
		report.Findings, isReported[o.address] = append(report.Findings, findings...), len(findings) > 0
		losesData[o.address] = slices.ContainsFunc(findings, func(f rules.Finding) bool { return f.Rule == drift.DestroysData })
		if slices.ContainsFunc(findings, func(f rules.Finding) bool { return f.Level != rules.Note }) {
			drifted++
		} else if len(findings) > 0 {
			kept++
		}
	}
	report.Findings = append(report.Findings, p.losses(losesData)...)
	report.Secrets = slices.Concat(p.hidden, p.copies())
	if slices.ContainsFunc(report.Findings, func(f rules.Finding) bool { return f.At.File == nil }) {
		return nil, fmt.Errorf("cannot read the files of root module %s", p.run.Entry)
	}
	report.Summary = append([]string{fmt.Sprintf("resources with drift: %d; with outside changes that need no action: %d", drifted, kept)}, p.caveats()...)
	report.Summary = append(report.Summary, p.pending(isReported)...)
	if options.Root == "" && options.Home != "" && len(objects) > 0 && options.Home != p.run.Entry {
		report.Summary = append(report.Summary, fmt.Sprintf("the plan lies in %s, and was taken to be of %s", options.Home, describe(p.run)))
	}
	if p.errored {
		report.Incomplete = errors.New("the plan ended in an error, so it may not hold all drift; fix the error and plan again")
	}
	return report, nil
}

func (p *plan) caveats() (lines []string) {
	if len(p.ResourceDrift) == 0 {
		lines = append(lines, "the plan records no outside change; if it was made with -refresh=false, drift cannot be seen in it")
	} else if len(p.ResourceChanges) == 0 && !p.errored {
		lines = append(lines, "a -refresh-only plan shows no next apply: replacements, and changes to values that the code does not set, cannot all be seen")
	}
	if p.Complete != nil && !*p.Complete && !p.errored {
		lines = append(lines, "the plan is partial, so drift in the resources that it leaves out cannot be seen")
	}
	for _, problem := range p.problems {
		if problem.At.File != nil && len(p.ResourceDrift) > 0 {
			line, _ := problem.At.File.Line(problem.At.Start)
			lines = append(lines, fmt.Sprintf("could not read %s:%d: %s", problem.At.File.Path, line, problem.Cause))
		}
	}
	return lines
}
