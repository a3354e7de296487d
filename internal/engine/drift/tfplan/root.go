package tfplan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/drift"
)

// chooseRun finds the root module and variable files that were planned, since a plan names no folder.
func (p *plan) chooseRun(candidates map[*graph.Run]*graph.Graph, options drift.Options) error {
	best := map[string][]fit{} // by root module, with those that tie
	for _, run := range p.code.Runs {
		if candidates[run] == nil || options.Root != "" && run.Entry != options.Root {
			continue
		}
		switch f, tied := p.fit(run), best[run.Entry]; {
		case tied == nil || f.compare(tied[0]) > 0:
			best[run.Entry] = []fit{f}
		case f.compare(tied[0]) == 0:
			best[run.Entry] = append(tied, f)
		}
	}
	if options.Root != "" && best[options.Root] == nil {
		return fmt.Errorf("--root: %s is not a root module", options.Root)
	}
	isNeeded := len(p.ResourceDrift) > 0 || slices.ContainsFunc(p.ResourceChanges, func(c *tfjson.ResourceChange) bool { return storeLostBy(c) != nil })
	if !isNeeded && options.Since == nil {
		return nil
	}
	// Pending changes alone are no reason to fail.
	if err := p.chooseAmong(best, options); isNeeded {
		return err
	}
	return nil
}

func (p *plan) chooseAmong(best map[string][]fit, options drift.Options) error {
	root, err := options.Root, error(nil)
	// A plan that only deletes shares no block with its code.
	if root == "" && len(p.ResourceChanges) > 0 && !slices.ContainsFunc(p.ResourceChanges, func(c *tfjson.ResourceChange) bool { return c.ActionReason == "" || !c.Change.Actions.Delete() }) {
		if best[options.Home] != nil {
			root = options.Home
		} else if len(best) == 1 {
			root = slices.Collect(maps.Keys(best))[0]
		}
	}
	if root == "" {
		if root, err = chooseRoot(best, options.Home); err != nil {
			return err
		}
	}
	var targets []string
	for _, f := range best[root] {
		targets = append(targets, f.run.Target)
	}
	if len(targets) > 1 && targets[0] != "" {
		return fmt.Errorf("the plan fits the variable files %s of %s; name one with --var-file FILE", strings.Join(targets, ", "), root)
	}
	p.run = best[root][0].run
	p.owners = index(p.run)
	return nil
}

// chooseRoot takes the root module that no other beats. The plan's own folder settles a tie, but not against a root
// below it, which terraform -chdir may have planned.
func chooseRoot(best map[string][]fit, home string) (string, error) {
	var tied []string
	fits := slices.Collect(maps.Values(best))
	for _, root := range slices.Sorted(maps.Keys(best)) {
		if own := best[root][0]; own.shared > 0 && !slices.ContainsFunc(fits, func(other []fit) bool { return other[0].beats(own) }) {
			tied = append(tied, root)
		}
	}
	isBelowHome := func(root string) bool { return root != home && (home == "." || strings.HasPrefix(root, home+"/")) }
	switch {
	case tied == nil:
		return "", errors.New("no root module here declares the plan's resources; run in the project that was planned, or name it with --root DIR")
	case slices.Contains(tied, home) && !slices.ContainsFunc(tied, isBelowHome):
		return home, nil
	case len(tied) > 1:
		return "", fmt.Errorf("the plan fits the root modules %s; name one with --root DIR", strings.Join(tied, ", "))
	case best[home] != nil && best[home][0].shared > 0 && !isBelowHome(tied[0]):
		return "", fmt.Errorf("the plan lies in %s but fits %s; name its root module with --root DIR", home, tied[0])
	}
	return tied[0], nil
}

// index holds the owners by address. The address without keys stands for instances that the graph could not list.
func index(run *graph.Run) map[string]*graph.Owner {
	owners := map[string]*graph.Owner{}
	for _, owner := range slices.Backward(run.Owners) {
		// Nothing tells that the plan was made in a feature's setup.
		if len(owner.Setup) > 0 {
			continue
		}
		owners[owner.Address.WithoutKeys().String()], owners[owner.Address.String()] = owner, owner
	}
	return owners
}

// declaration returns the plan's own record of a resource block.
func (p *plan) declaration(address graph.Address) *tfjson.ConfigResource {
	if p.Config == nil {
		return nil
	}
	module := cmp.Or(p.Config.RootModule, &tfjson.ConfigModule{})
	for _, call := range address[:len(address)-1] {
		module = cmp.Or(cmp.Or(module.ModuleCalls[call.Name], &tfjson.ModuleCall{}).Module, &tfjson.ConfigModule{})
	}
	if len(module.Resources) == 0 {
		return nil
	}
	if p.declared[module] == nil {
		p.declared[module] = map[string]*tfjson.ConfigResource{}
		for _, resource := range slices.Backward(module.Resources) {
			if resource != nil {
				p.declared[module][resource.Address] = resource
			}
		}
	}
	return p.declared[module][address.Last().Type+"."+address.Last().Name]
}
