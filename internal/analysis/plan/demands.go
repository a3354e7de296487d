package plan

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A demand is a claim as it bears on a host that has the repository's values.
type demand struct {
	*graph.Claim
	when *graph.Condition
	// value is the claim's Demand, with a content rendered.
	value graph.Value
}

func (d demand) isLike(other demand) bool {
	return d.Aspect == other.Aspect && d.Subtree == other.Subtree && (d.Edit == nil) == (other.Edit == nil) &&
		d.when.ID() == other.when.ID() && graph.Compare(d.value, other.value) == graph.Same
}

// An object is a resource, with all that selects it.
type object struct {
	graph.Resource
	selection uint64
}

func objectOf(claim *graph.Claim) object {
	o := object{Resource: claim.Object()}
	if claim.Selection != nil {
		for _, selector := range claim.Selection.Selectors {
			if !selector.IsLoose {
				o.selection += digest(graph.List([]graph.Value{graph.Text(selector.Name), selector.Value}))
			}
		}
	}
	return o
}

// demands holds what one run asks of each object, in order.
type demands struct {
	objects []object
	on      map[object][]demand
	// folders holds those above the paths that the run makes.
	folders map[graph.Resource]bool
	// removals holds the demands that take away more than their own resource.
	removals []demand
}

func demandsOf(run *graph.Run) *demands {
	all := &demands{on: map[object][]demand{}, folders: map[graph.Resource]bool{}}
	for i := 0; run != nil && i < len(run.Owners); i++ {
		owner := run.Owners[i]
		for _, claim := range owner.Claims {
			// A command says what it does, and not how things end up.
			if isApplied(owner) && !claim.Resource.IsTemporary() && (!owner.Module.Has(graph.RunsCommand) || claim.Purge != nil) {
				all.add(claim)
			}
		}
	}
	return all
}

func (all *demands) add(claim *graph.Claim) {
	d := demand{claim, onRealRun(claim.When, claim.FirstRun), claim.Demand}
	if d.when == graph.Never {
		return
	}
	o := objectOf(claim)
	if all.on[o] == nil {
		all.objects = append(all.objects, o)
	}
	all.on[o] = append(all.on[o], d)
	if claim.Purge != nil || claim.Removes() && o.Kind == graph.FileKind {
		all.removals = append(all.removals, d)
	} else if claim.Aspect == graph.Exists {
		for folder := range o.Parents() {
			all.folders[folder] = true
		}
	}
}

// mayHave reports whether an object's name says nothing, or reads like one of these whose symbols were made from other values.
func (all *demands) mayHave(o object) bool {
	if graph.VariabilityOf(o.Key) <= graph.Input {
		return false
	}
	return strings.Trim(graph.ReplaceSymbols(o.Key, ""), "/@") == "" || slices.ContainsFunc(all.objects, func(other object) bool {
		return other.Kind == o.Kind && !graph.Known(other.Key) && graph.ReplaceSymbols(other.Key, "?") == graph.ReplaceSymbols(o.Key, "?")
	})
}

// isApplied leaves out handlers, and the features that are off.
func isApplied(owner *graph.Owner) bool { return !owner.Handler && len(owner.Setup) == 0 }

// onRealRun takes the first run's condition for what a settled host skips, since the change may unsettle it.
func onRealRun(settled, firstRun *graph.Condition) *graph.Condition {
	if when := settled.In(nil).Assuming(graph.CheckMode, false); when != graph.Never {
		return when
	}
	return firstRun.In(nil).Assuming(graph.CheckMode, false)
}

// rendered returns demands with their contents.
func rendered(g *graph.Graph, all []demand) []demand {
	if !slices.ContainsFunc(all, isWholeContent) {
		return all
	}
	var filled []demand
	for _, d := range all {
		if isWholeContent(d) {
			d.value = g.Content(d.Claim)
		}
		cases := d.value.Cases()
		if d.Edit != nil || len(cases) > maxContents {
			cases = []graph.Case{{Value: d.value}}
		}
		for _, c := range cases {
			filled = append(filled, demand{d.Claim, graph.And(d.when, c.When.In(nil)), c.Value})
		}
	}
	return filled
}

// maxContents bounds the alternatives of a content that are compared one by one.
const maxContents = 8

func isWholeContent(d demand) bool { return d.Aspect == graph.Content && d.Edit == nil }

var seed = maphash.MakeSeed()

// digest is equal for values that are the same.
func digest(value graph.Value) (sum uint64) {
	if text, isText := value.Text(); isText {
		return maphash.String(seed, text)
	}
	if fields, isMap := value.Fields(); isMap {
		for name, field := range fields {
			sum += maphash.Comparable(seed, [2]uint64{maphash.String(seed, name), digest(field)})
		}
		return sum + 1
	}
	if items, isList := value.Items(); isList || !value.IsSet() {
		for _, item := range items {
			sum = maphash.Comparable(seed, [2]uint64{sum, digest(item)})
		}
		return sum
	}
	for _, c := range value.Cases() {
		sum += maphash.Comparable(seed, [2]uint64{c.When.ID(), digest(c.Value)})
	}
	return sum
}
