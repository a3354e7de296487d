package providers

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// onePerParentClaims demands all arguments of a resource of which there can be only one, for its parent or its name.
func (r *record) onePerParentClaims(in Instance) []*graph.Claim {
	if r.onePerParent == "" && !r.unique {
		return nil
	}
	link := cmp.Or(r.link, r.name)
	arg := in.argument(link)
	claim := graph.Claim{
		Aspect: graph.Aspect(r.onePerParent), Says: "gets its " + r.onePerParent, At: arg.At, Origins: arg.Origins,
		Provider: &graph.ProviderClaim{Form: graph.OnePerParent},
	}
	if r.unique {
		claim.Aspect, claim.Says, claim.Provider.Second = graph.Declaration, "is declared", r.second
	}
	demandArguments(in, &claim, strings.Fields(link+" "+r.per))
	return claimEach(r.named(in), claim)
}

// demandArguments makes a claim demand the arguments that do not name the object. An instance that ignores some only
// changes the others.
func demandArguments(in Instance, claim *graph.Claim, names []string) {
	settings := make(map[string]graph.Value, len(in.Args))
	for name, arg := range in.Args {
		if arg.Value.IsSet() && !slices.Contains(names, name) && !slices.Contains(operational, name) && in.Lifecycle.Ignoring(name) == nil {
			settings[name] = normalized(in, arg.Value)
		}
	}
	claim.Demand = graph.Map(settings).AsSecret()
	claim.Source = sourceOf(graph.Map(settings))
	if in.Lifecycle == nil || len(in.Lifecycle.Ignored) == 0 {
		return
	}
	claim.Edit = &graph.Edit{Blank: graph.Map(nil), Apply: func(state graph.Value) (graph.Value, bool) {
		fields, ok := state.Fields()
		after := map[string]graph.Value{}
		maps.Copy(after, fields)
		maps.Copy(after, settings)
		return graph.Map(after), ok
	}}
}
