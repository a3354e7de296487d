package providers

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A single is a resource type of which one parent can have only one.
type single struct {
	resourceType string
	of           *parent
	// link holds the arguments that name the parent, and per those that tell apart several on one parent.
	link, per string
	// noun is what the resource is to its parent. It is empty for the parent's own declaration.
	noun string
	page string
}

// steering arguments say how the provider goes about its work, and are no part of the object.
var steering = []string{
	"timeouts", "force_destroy", "force_detach_policies", "allow_overwrite", "skip_destroy", "expected_bucket_owner",
	"project", "region", "account", "wait", "timeout", "wait_for_rollout",
}

func singleRows(provider string, singles []single) []row {
	rows := make([]row, len(singles))
	for i, s := range singles {
		rows[i] = row{resourceType: s.resourceType, source: provider + ", resources/" + s.page, claims: s.claims}
	}
	return rows
}

// declarations returns the rows by which two resources that give an object one name meet.
func declarations(parents ...*parent) []single {
	singles := make([]single, len(parents))
	for i, p := range parents {
		_, page, _ := strings.Cut(p.kind, "_")
		singles[i] = single{resourceType: p.kind, of: p, link: strings.Join(p.name, " "), page: page}
	}
	return singles
}

func (s single) claims(in Instance) []*graph.Claim {
	link := strings.Fields(s.link)
	objects := s.of.linked(in, link)
	if len(objects) == 0 {
		return nil
	}
	for _, argument := range strings.Fields(s.per) {
		if text := perText(in, argument); text != "" {
			for i := range objects {
				objects[i].Key += "/" + text
				if s.noun == "" {
					objects[i].Kind = s.resourceType // a record, and not its zone
				}
			}
		}
	}
	claim := graph.Claim{
		Aspect: graph.Aspect(s.noun), At: in.At, Says: "gets its " + s.noun,
		Advice: "there is only one " + s.noun + ": merge the two into one " + s.resourceType,
	}
	if s.noun == "" {
		claim.Aspect, claim.Says = graph.Declaration, "is declared"
		claim.Advice = "keep one resource and refer to it, or give the two different names"
	}
	if len(link) > 0 {
		arg := argumentAt(in, link[len(link)-1])
		claim.At, claim.Origins = arg.At, arg.Origins
	}
	demandSettings(in, &claim, slices.Concat(link, strings.Fields(s.per)))
	return claimEach(objects, claim)
}

// perText folds the spellings of a DNS name, which is what "name" is wherever it tells singles apart.
func perText(in Instance, argument string) string {
	text := in.setting(argument)
	if argument != "name" {
		return text
	}
	var folded strings.Builder
	for piece, variability := range graph.Pieces(strings.TrimSuffix(text, ".")) {
		if variability == graph.Constant {
			piece = strings.ToLower(piece)
		}
		folded.WriteString(piece)
	}
	return folded.String()
}

// demandSettings makes a claim demand the arguments that do not name the object. An instance that ignores some only
// changes the others.
func demandSettings(in Instance, claim *graph.Claim, names []string) {
	settings := make(map[string]graph.Value, len(in.Args))
	for name, arg := range in.Args {
		if arg.Value.IsSet() && !slices.Contains(names, name) && !slices.Contains(steering, name) && len(ignoredBelow(in, name)) == 0 {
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
