package tfplan

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser"
)

// A verdict says what becomes of an outside change.
type verdict int

const (
	notDrift verdict = iota
	reverted
	replaced
	ignored
	inCode
	kept // ignored or in the code, which cannot be read
	destroyed
	pending    // the code has changed the same value since the last apply
	added      // to a set that the code leaves open, by nobody that it knows
	mayBeOwned // the same, but an owner that cannot be computed may have added it
)

// An object is one resource instance that the refresh changed.
type object struct {
	plan *plan
	// address is as the plan writes it.
	address string
	parsed  graph.Address
	facts   *graph.ResourceType
	// next is nil where the plan says nothing of the next apply.
	refresh, next *tfjson.Change
	// owner is nil where the code is not at hand, and another instance where the graph could not list them.
	owner     *graph.Owner
	at        graph.Span
	sensitive []valuePath
}

// A change is a difference with its place in the code and its fate.
type change struct {
	difference
	definition graph.Definition
	verdict    verdict
	// gain is set where an inline set has new members.
	gain *gain
}

func (p *plan) object(entry, next *tfjson.ResourceChange) *object {
	o := &object{plan: p, address: cmp.Or(next, entry).Address, refresh: entry.Change, next: cmp.Or(next, &tfjson.ResourceChange{}).Change}
	o.parsed = graph.ParseAddress(o.address)
	o.owner = cmp.Or(p.owners[o.parsed.String()], p.owners[o.parsed.WithoutKeys().String()])
	o.at, _ = p.run.Resolver.Find(o.parsed)
	o.facts = parser.ResourceType(o.parsed.Last().Type)
	o.sensitive = sensitivePaths(o.refresh, o.next)
	return o
}

func (o *object) changes() (found []change) {
	if !isObject(o.refresh.Before) || !isObject(o.refresh.After) {
		return nil
	}
	all := differences(o.refresh.Before, o.refresh.After, nil, o.sensitive)
	gains := o.gains(all)
	for _, g := range gains {
		if g.isLeftOpen && len(g.unowned)+len(g.doubtful) > 0 {
			found = append(found, o.addition(g))
		}
	}
	for _, d := range all {
		if slices.ContainsFunc(all, func(other difference) bool {
			return other.path.argument() == o.facts.Mirrors[d.path.argument()] && other.path[1:].overlaps(d.path[1:])
		}) {
			continue
		}
		c := change{difference: d, definition: o.locate(d.path)}
		if i := slices.IndexFunc(gains, func(g *gain) bool { return g.path.overlaps(d.path) }); i >= 0 {
			if c.gain = gains[i]; c.gain.isLeftOpen {
				continue
			}
		}
		if c.verdict = o.judge(c); c.verdict != notDrift {
			found = append(found, c)
		}
	}
	return found
}

func (o *object) isListed() bool { return slices.Equal(o.owner.Address, o.parsed) }

// query asks for a value of the planned run, with what the plan knows of the object and the variables.
func (o *object) query(r valuePath) graph.Query {
	q := graph.Query{Address: o.parsed, Path: r}
	if !o.isListed() {
		q.Address = o.parsed.WithoutKeys()
	}
	q.Holds = func(at []any, literal string) bool { return same(decode(literal), valuePath(at).in(o.refresh.Before)) }
	q.Overridden = func(name string, at []any, literal string) bool {
		given := o.plan.Variables[name] // it may come from -var or the environment
		return given != nil && !same(valuePath(at).in(given.Value), valuePath(at).in(decode(literal)))
	}
	return q
}

func (o *object) locate(r valuePath) graph.Definition {
	if o.owner != nil {
		return o.plan.run.Resolver.Define(o.query(r))
	}
	var expression *tfjson.Expression
	if declared := o.plan.declaration(o.parsed); declared != nil {
		expression = declared.Expressions[r.argument()]
	}
	for rest := r[1:]; len(rest) > 1 && expression != nil && expression.ExpressionData != nil && len(expression.NestedBlocks) > 0; rest = rest[2:] {
		expression = expression.NestedBlocks[0][fmt.Sprint(rest[1])]
	}
	return graph.Definition{At: o.at, Rest: r, Unset: expression == nil}
}

// defaultTag returns the place in the provider's default_tags that gives a tag which the resource does not set.
func (o *object) defaultTag(r valuePath) graph.Span {
	declared := o.plan.declaration(o.parsed)
	if declared == nil || len(r) != 2 || r.argument() != "tags" && r.argument() != "tags_all" {
		return graph.Span{}
	}
	provider := o.plan.Config.ProviderConfigs[declared.ProviderConfigKey]
	if provider == nil {
		return graph.Span{}
	}
	block := append(graph.ParseAddress(provider.ModuleAddress), graph.AddressPart{Type: "provider", Name: strings.TrimSuffix(provider.Name+"."+provider.Alias, ".")})
	if found := o.plan.run.Resolver.Define(graph.Query{Address: block, Path: []any{"default_tags", 0, "tags", r[1]}}); !found.Unset && len(found.Rest) == 0 {
		return found.At
	}
	return graph.Span{}
}

func (o *object) ignoredAt(r valuePath) graph.Span {
	steps := make([]string, len(r))
	for i, step := range r {
		steps[i] = fmt.Sprint(step)
	}
	for _, entry := range cmp.Or(o.owner, &graph.Owner{}).Lifecycle.Ignoring(steps...) {
		if len(entry.Path) == 0 {
			return entry.At
		}
	}
	return graph.Span{}
}

func (o *object) forcesReplacement(r valuePath) bool {
	return o.next.Actions.Replace() && slices.ContainsFunc(o.next.ReplacePaths, func(steps any) bool {
		list, ok := steps.([]any)
		return ok && r.overlaps(list)
	})
}

func (o *object) judge(c change) verdict {
	isIgnored, isLeftOut := o.ignoredAt(c.path).File != nil, c.definition.Unset && c.definition.ValueAt.File == nil
	if o.next == nil {
		return o.predict(c, isIgnored, isLeftOut)
	}
	planned, isUnknown := c.path.in(o.next.After), slices.ContainsFunc(markedPaths(o.next.AfterUnknown), c.path.overlaps)
	stays := same(planned, c.now) && !isUnknown || o.next.Actions.NoOp()
	switch {
	case c.cosmetic && (planned == nil || stays && reflect.DeepEqual(planned, c.now) || !reflect.DeepEqual(planned, c.was)):
		return notDrift
	case o.next.After == nil:
		return destroyed
	case !stays && o.forcesReplacement(c.path):
		return replaced
	case isLeftOut && (isUnknown || stays) && (!isIgnored || c.was != nil && len(c.definition.Rest) == 1):
		return notDrift // the provider computes it
	case !stays && !c.cosmetic && isIgnored && isUnknown, stays && isIgnored:
		return ignored
	case !stays || c.cosmetic:
		return reverted
	case o.owner == nil:
		return kept
	}
	if value, isKnown := evaluated(o.owner, c.path); isKnown && !same(value, c.now) || c.definition.Unset && c.now != nil {
		return kept
	}
	return inCode
}

// predict judges by the code alone. A value that it leaves out and that was there before is taken for computed.
func (o *object) predict(c change, isIgnored, isLeftOut bool) verdict {
	switch {
	case c.cosmetic, isLeftOut && c.was != false && canonical(c.was) != "":
		return notDrift
	case isIgnored:
		return ignored
	case o.owner == nil:
		return reverted
	}
	if value, isKnown := evaluated(o.owner, c.path); isKnown && same(value, c.now) {
		return inCode
	}
	return reverted
}
