package tfplan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/drift"
	"github.com/driftvet/driftvet/internal/lazy"
)

var instanceKeys = lazy.Regexp(`\[("(?:[^"\\]|\\.)*"|[^\]]*)\]`)

func withoutKeys(address string) string { return instanceKeys().ReplaceAllString(address, "") }

// chooseRun finds the root module and variable files that were planned, since a plan names no folder.
func (p *plan) chooseRun(candidates map[*graph.Run]*graph.Graph, options drift.Options) error {
	best := map[string][]fit{} // by root module, with those that tie
	for _, run := range p.code.Runs {
		if candidates[run] == nil || options.Root != "" && run.Entry != options.Root {
			continue
		}
		switch f, rivals := p.fit(run), best[run.Entry]; {
		case rivals == nil || f.compare(rivals[0]) > 0:
			best[run.Entry] = []fit{f}
		case f.compare(rivals[0]) == 0:
			best[run.Entry] = append(rivals, f)
		}
	}
	if options.Root != "" && best[options.Root] == nil {
		return fmt.Errorf("--root: %s is not a root module", options.Root)
	}
	if len(p.ResourceDrift) == 0 {
		return nil
	}
	root, err := options.Root, error(nil)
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
	p.owners = p.index(p.run)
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
func (p *plan) index(run *graph.Run) map[string]*graph.Owner {
	owners := map[string]*graph.Owner{}
	for _, owner := range slices.Backward(run.Owners) {
		owners[withoutKeys(owner.Name)], owners[owner.Name] = owner, owner
	}
	return owners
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
		if at.File == nil || IsConfig(name) {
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
