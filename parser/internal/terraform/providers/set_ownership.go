package providers

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// An ownedSet is a set that one resource demands as a whole, while other types add to it. It is inline if it belongs
// to the type's own object, and authoritative if it belongs to the parent.
type ownedSet struct {
	// argument holds the set, and noun is what messages call it, if not that.
	argument, noun string
	// aspect keeps the set apart from a setting that has the same noun.
	aspect graph.Aspect
	// resets tells that the set is demanded to be empty where it is not written.
	resets bool
	// resetsIn holds the releases that do so, if not all do.
	resetsIn releases
	// read returns the set, if it is more than the argument as written.
	read func(Instance) graph.Value
	// unless is an argument that exempts some members, so that the resource demands no whole.
	unless string
	// namedBy is the attribute by which additions name the object, if not its name.
	namedBy string
	// key lists the fields of a block, of which the first that is set tells it from the other members. An addition gives
	// it in the argument of that name, or in the one after "=", or with nothing after that in any. Without a key or split,
	// one addition holds all blocks.
	key string
	// split returns the members in one block of the set, or in the arguments of an addition.
	split func(block, object graph.Value) []Member
	// fillsItself tells that the service, or the other side of a connection, adds members and changes them.
	fillsItself bool
	// The table sets owner.
	owner *record
}

// An addition is one member that a resource adds to sets.
type addition struct {
	// to lists the sets, each as TYPE.ARGUMENT. link names their object, if not the record's.
	to, link string
	// only limits it to instances that set an argument ("elb") or give it a value ("type=ingress").
	only string
	// agrees is nil where no whole can hold the addition.
	agrees agreeing
}

func setNamed(name string) ownedSet {
	resourceType, argument, _ := strings.Cut(name, ".")
	sets := recordOf(resourceType).owns
	return sets[slices.IndexFunc(sets, func(s ownedSet) bool { return s.argument == argument })]
}

func (s ownedSet) isInline() bool { return s.owner.parent == "" }

func (r *record) setClaims(in Instance) []*graph.Claim {
	var claims []*graph.Claim
	for _, s := range r.owns {
		claims = append(claims, s.wholeClaims(in)...)
	}
	for _, a := range r.adds {
		a.link = cmp.Or(a.link, r.link)
		for name := range strings.FieldsSeq(a.to) {
			claims = append(claims, a.claims(in, setNamed(name))...)
		}
	}
	return claims
}

func (s ownedSet) wholeClaims(in Instance) []*graph.Claim {
	s.resets = s.resets || s.resetsIn.include(in)
	demand, when := s.demandOf(in)
	if when == graph.Never || in.Lifecycle.Ignores(strings.Split(s.argument, ".")...) || in.Args[s.unless].Value.IsSet() ||
		s.argument == "tags" && in.Provider("ignore_tags").IsSet() {
		return nil
	}
	claim := graph.Claim{
		Aspect: s.aspect, Demand: asWhole(demand), When: when, At: in.argument(s.argument).At,
		Says: "has all of its " + s.noun + " set inline", Provider: &graph.ProviderClaim{Form: graph.InlineSet, Argument: s.argument},
	}
	if !s.isInline() {
		claim.Says, claim.Source = "has all of its "+s.noun+" listed", sourceOf(demand)
		claim.Provider.Form, claim.Provider.AdditiveType = graph.AuthoritativeSet, s.owner.facts.Standalone[s.argument][0]
		return claimEach(s.owner.linked(in, s.owner.link), claim)
	}
	if !in.get(s.argument).IsSet() {
		claim.Says, claim.Provider.Form = "is reset to no "+s.noun, graph.ResetSet
	}
	claims := claimEach(s.owner.itself(in, 0), claim)
	if s.resets {
		return claims
	}
	// Two objects may share a lookup key, so under it they must demand the same.
	claim.Demand = asWhole(graph.Text("inline"))
	return append(claims, claimEach(s.owner.lookupKeys(in), claim)...)
}

// demandOf returns the whole set, and the condition that the instance demands one.
func (s ownedSet) demandOf(in Instance) (graph.Value, *graph.Condition) {
	when := graph.Never
	var cases []graph.Case
	set := withoutEmptyBlocks(in.argument(s.argument), in.get(s.argument))
	if s.read != nil {
		set = s.read(in)
	}
	for _, c := range set.Cases() {
		switch text, _ := c.Value.Text(); {
		case !c.Value.IsSet() || c.Value.Is(""):
			if !s.resets {
				continue
			}
			c.Value = graph.List(nil)
		case !s.resets && graph.VariabilityOf(text) == graph.Input && graph.ReplaceSymbols(text, "?") == "?":
			c.When = graph.And(c.When, graph.Truthy(text)) // a variable may be null
		}
		when = graph.Or(when, c.When)
		cases = append(cases, graph.Case{When: c.When, Value: normalized(in, s.withIgnored(in, c.Value))})
	}
	return graph.Choice(cases), when
}

// anyValue stands for a part of a set that ignore_changes names.
var anyValue = graph.Symbol(graph.Observed, "ignored")

// withIgnored lets the keys of a map, or the fields of a block, that ignore_changes names have any value.
func (s ownedSet) withIgnored(in Instance, v graph.Value) graph.Value {
	for _, entry := range in.Lifecycle.Ignoring(strings.Split(s.argument, ".")...) {
		v = opened(v, entry.Path)
	}
	return v
}

func opened(v graph.Value, path []string) graph.Value {
	if len(path) == 0 {
		return graph.Text(anyValue)
	}
	if items, _ := v.Items(); len(items) > 0 {
		items = slices.Clone(items)
		for i := range items {
			if path[0] == strconv.Itoa(i) || path[0] == "*" {
				items[i] = opened(items[i], path[1:])
			}
		}
		return graph.List(items)
	}
	if _, isText := v.Text(); isText || len(v.Cases()) > 1 {
		return v
	}
	open := map[string]graph.Value{}
	fields, _ := v.Fields()
	maps.Copy(open, fields)
	open[path[0]] = opened(open[path[0]], path[1:])
	return graph.Map(open)
}

func (a addition) claims(in Instance, s ownedSet) []*graph.Claim {
	arg := in.argument(a.link)
	claim := graph.Claim{
		Aspect: s.aspect, Demand: graph.Text("added"), When: a.applies(in), At: arg.At, Origins: arg.Origins,
		Says: "gets " + s.noun + " from a separate resource", Edit: neverHeld,
	}
	if a.agrees != nil {
		claim.Demand = additionDemand(in)
		claim.Edit = additionEdit(func(whole graph.Value) graph.Likeness {
			likeness := a.agrees(in, whole)
			// Providers forbid mixing inline and standalone, so there only a known agreement excuses it.
			if likeness == graph.Undecided && s.isInline() && !s.resets && !slices.Contains(slices.Collect(whole.Texts()), anyValue) {
				return graph.Different
			}
			return likeness
		})
	}
	// One argument may take the ids of several types, each with its own set.
	parents := slices.DeleteFunc(s.owner.linked(in, a.link), func(o object) bool { return !s.owner.mayBe(in, o.Resource) })
	return claimEach(append(parents, s.owner.identity().lookedUp(in, a.link)...), claim)
}

func (a addition) applies(in Instance) *graph.Condition {
	name, wanted, hasValue := strings.Cut(a.only, "=")
	return in.Args[name].Value.When(func(v graph.Value) *graph.Condition {
		switch text, _ := v.Text(); {
		case !hasValue:
			return graph.If(name == "" || v.IsSet())
		case !graph.Known(text):
			return graph.Equals(text, wanted)
		default:
			return graph.If(cmp.Or(text, "false") == wanted)
		}
	})
}

// asWhole returns the demand for a set. The set is wrapped, so that an addition is seen to change even an unknown one.
func asWhole(set graph.Value) graph.Value {
	return cloud.Each(set, func(v graph.Value) graph.Value { return graph.List([]graph.Value{v}) }).AsSecret()
}

// additionDemand tells an addition from every other, also from one at the same address in another root module.
func additionDemand(in Instance) graph.Value {
	return graph.Text(in.Run.Entry + " " + in.Run.Target + " " + in.Name)
}

var neverHeld = additionEdit(func(graph.Value) graph.Likeness { return graph.Different })

// evaluating lets one edit at a time ask an instance for its attributes, which are computed when first read.
var evaluating sync.Mutex

// additionEdit returns an edit that changes every whole that does not hold it. It leaves other additions alone.
func additionEdit(isHeld func(whole graph.Value) graph.Likeness) *graph.Edit {
	return &graph.Edit{Reach: graph.OnlyAdds, Apply: func(whole graph.Value) (graph.Value, bool) {
		wrapped, _ := whole.Items()
		if len(wrapped) != 1 {
			return whole, false
		}
		evaluating.Lock()
		defer evaluating.Unlock()
		likeness := isHeld(wrapped[0])
		if likeness == graph.Different {
			return graph.Value{}, true
		}
		return whole, likeness == graph.Same
	}}
}
