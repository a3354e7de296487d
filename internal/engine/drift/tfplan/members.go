package tfplan

import (
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/conflict"
	"github.com/driftvet/driftvet/parser"
)

// A gain is what the refresh found new in an inline set, and whose that is.
type gain struct {
	set  parser.InlineSet
	path valuePath
	// isLeftOpen tells that the block takes whatever is in the set.
	isLeftOpen bool
	// owner puts some of the members there, and candidate may put the doubtful ones there.
	owner, candidate  *graph.Owner
	unowned, doubtful []parser.Member
}

// gains returns one for each inline set that differs.
func (o *object) gains(all []difference) (found []*gain) {
	resourceType := o.parsed.Last().Type
	for _, set := range parser.InlineSets(resourceType) {
		g := &gain{set: set, path: valuePath{set.Path[0]}}
		for _, name := range set.Path[1:] {
			g.path = append(g.path, 0, name)
		}
		if !slices.ContainsFunc(all, func(d difference) bool { return d.path.overlaps(g.path) }) || o.ignoredAt(g.path).File != nil {
			continue
		}
		now := live(resourceType, o.refresh.After)
		for _, member := range set.Added(live(resourceType, o.refresh.Before), now) {
			switch owner, likeness := o.ownerOf(set, now, member); likeness {
			case graph.Same:
				g.owner = owner
			case graph.Undecided:
				g.candidate, g.doubtful = owner, append(g.doubtful, member)
			case graph.Different:
				g.unowned = append(g.unowned, member)
			}
		}
		g.isLeftOpen, found = o.leavesOpen(g.path), append(found, g)
	}
	return found
}

// leavesOpen reports whether the code demands nothing of a set, and the next apply therefore keeps it.
func (o *object) leavesOpen(r valuePath) bool {
	if o.next != nil && (o.next.Actions.Replace() || !o.next.Actions.NoOp() && !same(r.in(o.next.After), r.in(o.refresh.After))) {
		return false
	}
	definition := o.locate(r)
	if definition.Unset || o.owner == nil {
		return definition.Unset
	}
	// A written [] demands an empty set, unlike null and a dynamic block that yields nothing.
	value, isKnown := evaluated(o.owner, r)
	return isKnown && canonical(value) == "" && (value == nil || definition.IsDynamic || o.next != nil)
}

func (o *object) addition(g *gain) change {
	c := change{definition: o.locate(g.path), verdict: added, gain: g}
	c.path, c.was, c.now = g.path, g.path.in(o.refresh.Before), g.path.in(o.refresh.After)
	if len(g.unowned) == 0 {
		c.verdict = mayBeOwned
	}
	return c
}

// ownerOf returns what most surely puts a member into the object: a resource of the plan, one of another root, or a task.
func (o *object) ownerOf(set parser.InlineSet, now *graph.Owner, member parser.Member) (best *graph.Owner, likeness graph.Likeness) {
	for _, other := range o.plan.naming(set.NamesOf(now)) {
		if set.IsPutBy(other, now, member) == graph.Same {
			return other, graph.Same
		}
	}
	likeness = graph.Different
	for _, run := range conflict.Applied(o.plan.home.Runs) {
		// The plan knows its own root module better, and with other variable files that is another environment.
		if run.Tool == graph.Terraform && run.Entry == o.plan.run.Entry {
			continue
		}
		for _, other := range run.Owners {
			if other.When == graph.Never || len(other.Setup) > 0 {
				continue
			}
			if own := set.IsPutBy(other, now, member); own < likeness && !o.isElsewhere(other) {
				best, likeness = other, own
			}
		}
	}
	return best, likeness
}

// isElsewhere reports whether an owner means a namesake of the object: one in another place, or one that its own root makes.
func (o *object) isElsewhere(other *graph.Owner) bool {
	resourceType := o.parsed.Last().Type
	for _, claim := range other.Claims {
		if claim.Resource.Kind != resourceType {
			continue
		}
		isSame := func(own *graph.Claim) bool {
			return own.Object().Kind == resourceType && own.Object().Key == claim.Object().Key
		}
		if o.owner != nil && slices.ContainsFunc(o.owner.Claims, func(own *graph.Claim) bool { return conflict.AreApart(own, claim) }) {
			return true
		}
		if other.Run.Tool == graph.Terraform && slices.ContainsFunc(other.Run.Owners, func(maker *graph.Owner) bool {
			return maker.Type == resourceType && (slices.ContainsFunc(maker.Claims, isSame) || isReferenceTo(claim.Object().Key, maker))
		}) {
			return true
		}
	}
	return false
}

// isReferenceTo reports whether a key holds an attribute that only an apply gives a resource.
func isReferenceTo(key string, maker *graph.Owner) bool {
	for piece, variability := range graph.Pieces(key) {
		if variability != graph.Constant && strings.HasPrefix(graph.NameOf(piece), maker.Type+"."+maker.Address.Last().Name+".") {
			return true
		}
	}
	return false
}

// naming returns the objects of the root module whose values may hold one of some names, in the order of objects.
func (p *plan) naming(names []graph.Value) (found []*graph.Owner) {
	all := p.objects()
	if p.mentioning == nil {
		p.mentioning = map[string][]int{}
		for i, owner := range all {
			for _, arg := range owner.Args {
				for _, word := range wordsIn(arg.Value) {
					if known := p.mentioning[word]; known == nil || known[len(known)-1] != i {
						p.mentioning[word] = append(known, i)
					}
				}
			}
		}
	}
	var numbers []int
	for _, name := range names {
		if words := wordsIn(name); words != nil {
			rarest := slices.MinFunc(words, func(a, b string) int { return len(p.mentioning[a]) - len(p.mentioning[b]) })
			numbers = append(numbers, p.mentioning[rarest]...)
		}
	}
	slices.Sort(numbers)
	for _, i := range slices.Compact(numbers) {
		found = append(found, all[i])
	}
	return found
}

func wordsIn(value graph.Value) (words []string) {
	for text := range value.Texts() {
		words = append(words, strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(`/:"`, r) })...)
	}
	return words
}

// objects describes every object of the root module as it is, and as the plan would leave it.
func (p *plan) objects() []*graph.Owner {
	if p.existing != nil {
		return p.existing
	}
	p.existing = []*graph.Owner{}
	add := func(address string, values any) {
		if parsed := graph.ParseAddress(address); parsed != nil && isObject(values) {
			owner := live(parsed.Last().Type, values)
			owner.Run, owner.Unit = p.run, address
			owner.At, _ = p.run.Resolver.Find(parsed)
			p.existing = append(p.existing, owner)
		}
	}
	isPlanned := map[string]bool{}
	for _, change := range p.ResourceChanges {
		isPlanned[change.Address] = true
		if add(change.Address, change.Change.Before); !change.Change.Actions.NoOp() {
			add(change.Address, change.Change.After)
		}
	}
	// A plan with -refresh-only or -target has the others in its state alone.
	var visit func(*tfjson.StateModule)
	visit = func(module *tfjson.StateModule) {
		for i := 0; module != nil && i < len(module.Resources); i++ {
			if r := module.Resources[i]; r != nil && r.Mode != tfjson.DataResourceMode && !isPlanned[r.Address] {
				add(r.Address, r.AttributeValues)
			}
		}
		for i := 0; module != nil && i < len(module.ChildModules); i++ {
			visit(module.ChildModules[i])
		}
	}
	if p.PriorState != nil && p.PriorState.Values != nil {
		visit(p.PriorState.Values.RootModule)
	}
	return p.existing
}
