package providers

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A rivalry is a set that one resource type demands as a whole while another adds to it.
type rivalry struct {
	of *parent
	// whole is the authoritative type, and wholeLink its arguments that name the parent. Where they are empty, the
	// set is written inline in the parent's own resource.
	whole, wholeLink string
	// attribute is the dotted path of the set in the authoritative resource. noun is what messages call it, if not that.
	attribute, noun string
	// always tells that the set is demanded to be empty where it is not written.
	always bool
	// part is the additive type, and link its arguments that name the parent, with blanks between them.
	part, link string
	// only limits the row to instances of the part that set an argument ("elb") or give it a value ("type=ingress").
	only string
	// unless is an argument of the authoritative resource that exempts some members, so that it demands no whole.
	unless string
	// agrees is nil where the two never agree.
	agrees agreeing
	page   string
}

func (r rivalry) isInline() bool { return r.whole == "" }

func (r rivalry) aspect() graph.Aspect { return graph.Aspect(cmp.Or(r.noun, r.attribute)) }

// rivalryRows returns one row for each part, and one for each whole, however many parts it has.
func rivalryRows(provider string, rivalries []rivalry) []row {
	var rows []row
	seen := map[[2]string]bool{}
	for _, r := range rivalries {
		source := provider + ", resources/" + r.page
		rows = append(rows, row{resourceType: r.part, source: source, claims: r.partClaims})
		whole := cmp.Or(r.whole, r.of.kind)
		if key := [2]string{whole, r.attribute}; !seen[key] {
			seen[key] = true
			rows = append(rows, row{resourceType: whole, source: source, claims: r.wholeClaims})
		}
	}
	return rows
}

func (r rivalry) wholeClaims(in Instance) []*graph.Claim {
	demand, when := r.demandOf(in)
	if when == graph.Never || handsOver(in, r.attribute) || in.Args[r.unless].Value.IsSet() {
		return nil
	}
	noun := string(r.aspect())
	claim := graph.Claim{
		Aspect: r.aspect(), Demand: asWhole(demand), When: when, At: argumentAt(in, r.attribute).At,
		Says:   "has all of its " + noun + " set inline",
		Advice: "use either the inline " + r.attribute + " or separate resources, or add it to ignore_changes",
	}
	if !r.isInline() {
		claim.Says, claim.Source = "has all of its "+noun+" listed", sourceOf(demand)
		claim.Advice = "list everything in one " + r.whole + ", or use only " + r.part
		return claimEach(r.of.linked(in, strings.Fields(r.wholeLink)), claim)
	}
	if !valueAt(in, r.attribute).IsSet() {
		claim.Says = "is reset to no " + noun
		claim.Advice = "add " + r.attribute + " to ignore_changes in the " + r.of.kind
	}
	claims := claimEach(r.of.itself(in, 0), claim)
	// Two objects may share an alias, so under it they must demand the same.
	claim.Demand = asWhole(graph.Text("inline"))
	return append(claims, claimEach(r.of.aliases(in), claim)...)
}

// demandOf returns the whole set, and the condition that the instance demands one.
func (r rivalry) demandOf(in Instance) (graph.Value, *graph.Condition) {
	arg, when := argumentAt(in, r.attribute), graph.Never
	var cases []graph.Case
	for _, c := range valueAt(in, r.attribute).Cases() {
		items, isList := c.Value.Items()
		text, isText := c.Value.Text()
		isBlock := arg.At == arg.ValueAt
		switch {
		case !c.Value.IsSet() || isText && text == "" || isList && len(items) == 0 && isBlock:
			if !r.always {
				continue
			}
			c.Value = graph.List(nil)
		case isText && !r.always && isOneSymbol(text) && graph.VariabilityOf(text) == graph.Input:
			c.When = graph.And(c.When, graph.Truthy(text))
		}
		when = graph.Or(when, c.When)
		cases = append(cases, graph.Case{When: c.When, Value: r.withIgnoredKeys(in, normalized(in, c.Value))})
	}
	if r.attribute == "tags" && in.Provider("ignore_tags").IsSet() {
		return graph.Value{}, graph.Never
	}
	return graph.Choice(cases), when
}

func isOneSymbol(text string) bool {
	for piece, variability := range graph.Pieces(text) {
		return piece == text && variability != graph.Constant
	}
	return false
}

// withIgnoredKeys lets the keys of a map that ignore_changes names have any value.
func (r rivalry) withIgnoredKeys(in Instance, v graph.Value) graph.Value {
	rests := ignoredBelow(in, r.attribute)
	fields, isMap := v.Fields()
	if len(rests) == 0 || !isMap && valueAt(in, r.attribute).IsSet() {
		return v
	}
	open := map[string]graph.Value{}
	maps.Copy(open, fields)
	for _, rest := range rests {
		open[strings.Join(rest, ".")] = graph.Text(graph.Symbol(graph.Observed, "ignored"))
	}
	return graph.Map(open)
}

func (r rivalry) partClaims(in Instance) []*graph.Claim {
	when, link := r.applies(in), strings.Fields(r.link)
	if when == graph.Never {
		return nil
	}
	arg := graph.Arg{At: in.At}
	if len(link) > 0 {
		arg = argumentAt(in, link[len(link)-1])
	}
	claim := graph.Claim{
		Aspect: r.aspect(), Demand: graph.Text("added"), When: when, At: arg.At, Origins: arg.Origins,
		Says: "gets " + string(r.aspect()) + " from a separate resource",
		Edit: addition(func(graph.Value) graph.Likeness { return graph.Different }),
	}
	if r.agrees != nil {
		claim.Demand = graph.Text(in.Name)
		claim.Edit = addition(func(whole graph.Value) graph.Likeness {
			likeness := r.agrees(in, whole)
			// Providers forbid mixing inline and standalone, so there only a known agreement excuses it.
			if likeness == graph.Undecided && r.isInline() && !r.always {
				return graph.Different
			}
			return likeness
		})
	}
	// One argument may take the ids of several types, each with a row.
	parents := slices.DeleteFunc(r.of.linked(in, link), func(n naming) bool {
		other, _, ok := in.Referent(n.Key)
		return ok && r.isInline() && slices.Equal(r.of.name, []string{"id"}) && other.Type != r.of.kind
	})
	return claimEach(append(parents, r.of.lookedUp(in, link)...), claim)
}

// asWhole returns the demand for a set. The set is wrapped, so that an addition is seen to change even an unknown one.
func asWhole(set graph.Value) graph.Value {
	cases := slices.Clone(set.Cases())
	for i := range cases {
		cases[i].Value = graph.List([]graph.Value{cases[i].Value})
	}
	return graph.Choice(cases).AsSecret()
}

// addition returns an edit that changes every whole that does not hold it. It leaves other additions alone.
func addition(isHeld func(whole graph.Value) graph.Likeness) *graph.Edit {
	return &graph.Edit{Reach: graph.OnlyAdds, Apply: func(whole graph.Value) (graph.Value, bool) {
		wrapped, _ := whole.Items()
		if len(wrapped) != 1 {
			return whole, false
		}
		likeness := isHeld(wrapped[0])
		if likeness == graph.Different {
			return graph.Value{}, true
		}
		return whole, likeness == graph.Same
	}}
}

func (r rivalry) applies(in Instance) *graph.Condition {
	if r.only == "" {
		return nil
	}
	name, wanted, hasValue := strings.Cut(r.only, "=")
	when := graph.Never
	for _, c := range in.Args[name].Value.Cases() {
		switch text, _ := c.Value.Text(); {
		case hasValue && !graph.Known(text):
			when = graph.Or(when, graph.And(c.When, graph.Equals(text, wanted)))
		case !hasValue && c.Value.IsSet(), hasValue && cmp.Or(text, "false") == wanted:
			when = graph.Or(when, c.When)
		}
	}
	return when
}

func claimEach(objects []naming, claim graph.Claim) []*graph.Claim {
	claims := make([]*graph.Claim, len(objects))
	for i, object := range objects {
		own := claim
		own.Resource, own.When = object.Resource, graph.And(object.when, claim.When)
		claims[i] = &own
	}
	return claims
}

// sourceOf makes demands that are written differently a warning where they cannot be computed.
func sourceOf(demand graph.Value) string {
	return graph.Symbol(graph.Input, "arguments", fingerprint(demand))
}
