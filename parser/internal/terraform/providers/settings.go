package providers

import (
	"cmp"
	"maps"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// A setting is an argument that an Ansible module can set too. Its spelling may be nil.
type setting struct {
	argument, aspect string
	spell            cloud.Spelling
}

// A description is an instance whose settings are being claimed.
type description struct {
	Instance
	cloud.Object
	record *record
}

// settingClaims demands each setting by itself, so that it meets both the other resources and Ansible's tasks.
func (r *record) settingClaims(in Instance) []*graph.Claim {
	creates := r.taskName != nil
	if !creates && r.settings == nil && r.lists == nil && r.describe == nil {
		return nil
	}
	objects, taskName := r.named(in), r.taskName
	if !creates {
		taskName = r.identity().taskName
	} else if objects == nil && r.parent == "" {
		objects = r.itself(in, 0)
	}
	var claims []*graph.Claim
	for _, o := range objects {
		d := description{in, cloud.Object{Resource: o.Resource, Fields: in.arguments()}, r}
		if name := taskName(d); name.Key != "" && graph.Known(name.Key) {
			d.Resource = name
		}
		provided := &graph.ProviderClaim{Form: graph.SingleValue, Object: o.Resource}
		d.Emit = func(argument string, claim graph.Claim) {
			claim.At, claim.When, claim.Provider = in.At, graph.And(o.when, claim.When), provided
			if arg, isGiven := in.Args[argument]; isGiven && !arg.Value.IsSecret() && !claim.Demand.IsSecret() {
				claim.At, claim.Origins = arg.At, arg.Origins
			}
			claims = append(claims, &claim)
		}
		// No ignore_changes gives up the object itself.
		if creates {
			d.Exists("", true)
		}
		d.Ignores = in.Lifecycle.Ignores
		d.claimSettings()
	}
	return claims
}

func (d description) claimSettings() {
	r := d.record
	if r.tagged {
		r.provider.tags(d)
	}
	for _, s := range r.settings {
		d.Setting(s.argument, cmp.Or(s.aspect, s.argument), s.spell)
	}
	for _, s := range r.lists {
		d.Members(s.argument, s.aspect, d.Get(s.argument), cloud.Named(s.spell), cloud.Reach{Purges: true})
	}
	if r.describe != nil {
		r.describe(d)
	}
}

// place returns a scope of what the resource or else its provider states in these arguments, and of what is given.
func (d description) place(arguments string, given map[string]graph.Value) string {
	stated := map[string]graph.Value{}
	for name := range strings.FieldsSeq(arguments) {
		if stated[name] = d.Get(name); !stated[name].IsSet() {
			stated[name] = d.Provider(name)
		}
	}
	maps.Copy(stated, given)
	return cloud.Scope(stated)
}

// declared returns an argument of the block that declares or looks up the object: this one, or its parent's.
func (d description) declared(argument string) graph.Value {
	if d.record.parent == "" {
		return d.Get(argument)
	}
	return d.referred(d.Get(d.record.link), d.record.parent, argument)
}

// referred returns an argument of the resource or data source of this type that a reference points at.
func (d description) referred(reference graph.Value, resourceType, argument string) graph.Value {
	if other, ok := recordOf(resourceType).referent(d.Instance, cloud.TextOf(reference)); ok {
		return other.Args[argument].Value
	}
	return graph.Value{}
}

func setsKey(value graph.Value, key string) bool {
	fields, _ := value.Fields()
	return fields[key].IsSet()
}
