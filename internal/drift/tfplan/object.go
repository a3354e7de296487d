package tfplan

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/driftvet/driftvet/graph"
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
)

// mirrors are computed attributes that repeat another with the provider's defaults added.
var mirrors = map[any]string{"tags_all": "tags", "effective_labels": "labels", "terraform_labels": "labels", "effective_annotations": "annotations"}

// An object is one resource instance that the refresh changed.
type object struct {
	plan    *plan
	address string
	// next is nil where the plan says nothing of the next apply.
	refresh, next *tfjson.Change
	// owner and scope are nil where the code is not at hand.
	owner     *graph.Owner
	scope     *scope
	at        graph.Span
	sensitive []route
}

// A change is a difference with its place in the code and its fate.
type change struct {
	difference
	place   place
	verdict verdict
}

func (p *plan) object(entry, next *tfjson.ResourceChange) *object {
	o := &object{plan: p, address: cmp.Or(next, entry).Address, refresh: entry.Change, next: cmp.Or(next, &tfjson.ResourceChange{}).Change}
	if o.owner = cmp.Or(p.owners[o.address], p.owners[withoutKeys(o.address)]); o.owner == nil {
		o.at = p.nearest(o.address)
	} else if o.at, o.scope = o.owner.At, p.code.scopeOf(o.owner); o.owner.Name != o.address {
		for s := o.scope; s != nil; s = s.caller {
			s.key = "" // it is another instance's
		}
	}
	o.sensitive = sensitiveRoutes(o.refresh, o.next)
	return o
}

func (o *object) changes() (found []change) {
	if !isObject(o.refresh.Before) || !isObject(o.refresh.After) {
		return nil
	}
	all := differences(o.refresh.Before, o.refresh.After, nil, o.sensitive)
	for _, d := range all {
		if slices.ContainsFunc(all, func(other difference) bool {
			return other.route[0] == mirrors[d.route[0]] && meets(other.route[1:], d.route[1:])
		}) {
			continue
		}
		c := change{difference: d, place: o.locate(d.route)}
		if c.verdict = o.judge(c); c.verdict != notDrift {
			found = append(found, c)
		}
	}
	return found
}

func (o *object) locate(r route) place {
	if o.scope != nil {
		return o.scope.locate(o.owner, r, o.refresh.Before)
	}
	var expression *tfjson.Expression
	if declared := o.plan.declaration(o.address); declared != nil {
		expression = declared.Expressions[fmt.Sprint(r[0])]
	}
	for rest := r[1:]; len(rest) > 1 && expression != nil && expression.ExpressionData != nil && len(expression.NestedBlocks) > 0; rest = rest[2:] {
		expression = expression.NestedBlocks[0][fmt.Sprint(rest[1])]
	}
	return place{at: o.at, rest: r, unset: expression == nil}
}

func (o *object) ignoredAt(r route) graph.Span {
	if o.owner != nil && o.owner.Lifecycle != nil {
		for _, entry := range o.owner.Lifecycle.Ignored {
			if len(entry.Path) <= len(r) && meets(r, entry.Path) {
				return entry.At
			}
		}
	}
	return graph.Span{}
}

func (o *object) forcesReplacement(r route) bool {
	return o.next.Actions.Replace() && slices.ContainsFunc(o.next.ReplacePaths, func(steps any) bool {
		list, ok := steps.([]any)
		return ok && meets(r, list)
	})
}

func (o *object) judge(c change) verdict {
	isIgnored, isLeftOut := o.ignoredAt(c.route).File != nil, c.place.unset && c.place.expr == nil
	if o.next == nil {
		return o.predict(c, isIgnored, isLeftOut)
	}
	planned, isUnknown := c.route.in(o.next.After), c.route.marked(o.next.AfterUnknown)
	stays := same(planned, c.now) && !isUnknown || o.next.Actions.NoOp()
	switch {
	case c.faint && (planned == nil || stays && reflect.DeepEqual(planned, c.now) || !reflect.DeepEqual(planned, c.was)):
		return notDrift
	case o.next.After == nil:
		return destroyed
	case !stays && o.forcesReplacement(c.route):
		return replaced
	case isLeftOut && (isUnknown || stays) && (!isIgnored || c.was != nil && len(c.place.rest) == 1):
		return notDrift // the provider computes it
	case !stays && !c.faint && isIgnored && isUnknown, stays && isIgnored:
		return ignored
	case !stays || c.faint:
		return reverted
	case o.owner == nil:
		return kept
	}
	if value, isKnown := evaluated(o.owner, c.route); isKnown && !same(value, c.now) || c.place.unset && c.now != nil {
		return kept
	}
	return inCode
}

// predict judges by the code alone. A value that it leaves out and that was there before is taken for computed.
func (o *object) predict(c change, isIgnored, isLeftOut bool) verdict {
	switch {
	case c.faint, isLeftOut && c.was != false && canonical(c.was) != "":
		return notDrift
	case isIgnored:
		return ignored
	case o.owner == nil:
		return reverted
	}
	if value, isKnown := evaluated(o.owner, c.route); isKnown && same(value, c.now) {
		return inCode
	}
	return reverted
}
