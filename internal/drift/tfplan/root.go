package tfplan

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/lazy"
)

var instanceKeys = lazy.Regexp(`\[("(?:[^"\\]|\\.)*"|[^\]]*)\]`)

func withoutKeys(address string) string { return instanceKeys().ReplaceAllString(address, "") }

// chooseRun finds the root module and variable files that were planned, since a plan names no folder.
func (p *plan) chooseRun(root string) error {
	var best []int
	var tied, targets []string
	for _, run := range p.code.Runs {
		if run.Tool != graph.Terraform || root != "" && run.Entry != root {
			continue
		}
		switch fit := p.fit(run); {
		case slices.Compare(fit, best) > 0:
			p.run, best, tied, targets = run, fit, []string{run.Entry}, []string{run.Target}
		case slices.Equal(fit, best) && !slices.Contains(tied, run.Entry):
			tied = append(tied, run.Entry)
		case slices.Equal(fit, best):
			targets = append(targets, run.Target)
		}
	}
	switch {
	case p.run == nil && root != "":
		return fmt.Errorf("--root: %s is not a root module", root)
	case len(p.ResourceDrift) == 0:
		return nil
	case p.run == nil || root == "" && best[0] == 0:
		return errors.New("no root module here declares the plan's resources; run in the project that was planned, or name it with --root DIR")
	case len(tied) > 1:
		return fmt.Errorf("the plan fits the root modules %s; name one with --root DIR", strings.Join(tied, ", "))
	case len(targets) > 1 && p.run.Target != "":
		return fmt.Errorf("the plan fits the variable files %s of %s; name one with --var-file FILE", strings.Join(targets, ", "), p.run.Entry)
	}
	p.owners = p.index(p.run)
	return nil
}

// index holds the owners by address. The address without keys stands for instances that the graph could not list.
func (p *plan) index(run *graph.Run) map[string]*graph.Owner {
	owners := map[string]*graph.Owner{}
	for _, owner := range slices.Backward(run.Owners) {
		owners[withoutKeys(owner.Name)], owners[owner.Name] = owner, owner
	}
	return owners
}

// fit counts, in order of weight, the planned blocks that a run has, those that only it has, and the variables and the
// values that agree.
func (p *plan) fit(run *graph.Run) []int {
	owners, shared, agreeing := p.index(run), map[string]bool{}, 0
	for i, change := range slices.Concat(p.ResourceChanges, p.ResourceDrift) {
		block, applied := withoutKeys(change.Address), change.Change.After
		if i >= len(p.ResourceChanges) {
			applied = change.Change.Before
		}
		if call := strings.Split(block, "."); owners[block] != nil || len(call) > 2 && len(p.code.blocks(run.Entry, call[0], call[1])) > 0 {
			shared[block] = true
		}
		if owner := owners[change.Address]; owner != nil {
			agreeing++
			for name := range owner.Args {
				if value, isKnown := evaluated(owner, route{name}); isKnown && same(value, route{name}.in(applied)) {
					agreeing++
				}
			}
		}
	}
	extra := 0
	for address := range owners {
		if address == withoutKeys(address) && p.Config != nil && p.declaration(address) == nil {
			extra++
		}
	}
	return []int{len(shared), -extra, p.agreeingVariables(run), agreeing}
}

func (p *plan) agreeingVariables(run *graph.Run) (n int) {
	root := &scope{code: p.code, run: run, dir: run.Entry}
	for name, given := range p.Variables {
		if definition, _, _ := root.definition(route{"var", name}); definition != nil && given != nil {
			if value, ok := literal(definition.Expr); ok && same(value, given.Value) {
				n++
			}
		}
	}
	return n
}

// declaration returns the plan's own record of a resource block.
func (p *plan) declaration(address string) *tfjson.ConfigResource {
	if p.Config == nil {
		return nil
	}
	module, names := p.Config.RootModule, strings.Split(withoutKeys(address), ".")
	for ; module != nil && len(names) > 2 && module.ModuleCalls[names[1]] != nil; names = names[2:] {
		module = module.ModuleCalls[names[1]].Module
	}
	for _, resource := range cmp.Or(module, &tfjson.ConfigModule{}).Resources {
		if resource != nil && resource.Address == strings.Join(names, ".") {
			return resource
		}
	}
	return nil
}

// nearest stands in for a resource that the graph lacks: its block, the last call on the way, or the root's first file.
func (p *plan) nearest(address string) (at graph.Span) {
	dir, names := p.run.Entry, strings.Split(withoutKeys(address), ".")
	for _, name := range slices.Backward(p.code.folders[dir]) {
		if at.File == nil || isConfig(name) {
			at.File = p.code.Files[name]
		}
	}
	for ; len(names) > 2; names = names[2:] {
		calls := p.code.blocks(dir, "module", names[1])
		source := lastAttribute(calls, "source")
		if source == nil {
			return at
		}
		at = p.code.span(calls[0].DefRange())
		folder, _ := literal(source.Expr)
		dir = path.Join(dir, fmt.Sprint(folder))
	}
	if blocks := p.code.blocks(dir, "resource", names...); len(blocks) > 0 {
		return p.code.span(blocks[0].DefRange())
	}
	return at
}
