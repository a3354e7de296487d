package terraform

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/providers"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// defaultTagChurn returns the provider's default_tags if they give the resource a volatile tag that nothing ignores.
func (in *instance) defaultTagChurn(owner *graph.Owner) []graph.Churn {
	if !providers.TakesDefaultTags(owner) {
		return nil
	}
	provider, _, s := in.provider()
	if provider == nil || slices.Contains(provider.Names(), "ignore_tags") {
		return nil
	}
	index := slices.IndexFunc(provider.Blocks, func(nested *syntax.Block) bool { return nested.Generates() == "default_tags" })
	if index < 0 {
		return nil
	}
	var ignored [][]string
	for _, path := range slices.Concat(in.ignoredIn("tags", false), in.ignoredIn("tags_all", false)) {
		ignored = append(ignored, slices.Concat([]string{"0", "tags"}, path))
	}
	// A tag of the resource's own replaces the default one.
	own, _ := owner.Args["tags"].Value.Fields()
	for key := range own {
		ignored = append(ignored, []string{"0", "tags", key})
	}
	when := graph.And(owner.When, varies(s.expand(provider).instances[0].argument("default_tags").value, ignored))
	if when == graph.Never {
		return nil
	}
	return []graph.Churn{{Kind: graph.VolatileDefault, Argument: "default_tags", When: when, At: provider.Blocks[index].Body}}
}
