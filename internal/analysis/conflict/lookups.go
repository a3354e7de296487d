package conflict

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// sharedIDs spells the generated id of an object alike in all roots, whether they make it, read it from an output or look
// it up with a data source.
type sharedIDs struct {
	spelling map[localID]string
	// makers finds what resources make, by each of its fields.
	makers map[lookupField][]maker
}

type localID struct {
	run    *graph.Run
	symbol string
}

type lookupField struct{ kind, name, value string }

// A maker is the object of a resource, with its scope placed and its id in the shared spelling.
type maker struct {
	scope, id string
	fields    map[string]string
}

// lookedUp names the symbol of an object that data sources find, and that no one resource is known to make.
const lookedUp = "lookup"

func newSharedIDs(runs []*graph.Run) *sharedIDs {
	ids, variants := &sharedIDs{map[localID]string{}, map[lookupField][]maker{}}, map[string]int{}
	for _, run := range runs {
		variants[run.Entry]++
	}
	var made []*graph.Owner
	for _, run := range runs {
		for _, owner := range run.Owners {
			if owner.Findable == nil || len(owner.Setup) > 0 {
				continue
			}
			made = append(made, owner)
			id := owner.Findable.IDs[0]
			if variants[run.Entry] > 1 { // each set of variable files makes an object of its own
				id = graph.Symbol(graph.Input, graph.NameOf(id), id, run.Target)
			}
			ids.spell(run, owner.Findable, id)
		}
	}
	// The others are found through their VPC.
	ids.followAll(runs, made, func(kind string) bool { return kind == "aws_vpc" })
	ids.followAll(runs, made, func(kind string) bool { return kind != "aws_vpc" })
	return ids
}

func (ids *sharedIDs) followAll(runs []*graph.Run, made []*graph.Owner, isDue func(kind string) bool) {
	for _, owner := range made {
		if own := owner.Findable; isDue(own.Kind) {
			m := maker{inAccount(owner.Run, own.Scope), ids.in(owner.Run, own.IDs[0]), ids.fieldsOf(owner.Run, own)}
			for name, value := range m.fields {
				ids.makers[lookupField{own.Kind, name, value}] = append(ids.makers[lookupField{own.Kind, name, value}], m)
			}
		}
	}
	for _, run := range runs {
		for _, owner := range run.Owners {
			for _, asked := range owner.Lookups {
				if _, isDone := ids.spelling[localID{run, asked.IDs[0]}]; !isDone && isDue(asked.Kind) && len(owner.Setup) == 0 {
					ids.follow(run, &asked)
				}
			}
		}
	}
}

func (ids *sharedIDs) spell(run *graph.Run, lookup *graph.Lookup, id string) {
	for _, symbol := range lookup.IDs {
		ids.spelling[localID{run, symbol}] = id
	}
}

// in returns a run's text with its ids in the shared spelling.
func (ids *sharedIDs) in(run *graph.Run, text string) string {
	return graph.MapSymbols(text, func(symbol string) string {
		if id, ok := ids.spelling[localID{run, symbol}]; ok {
			return id
		}
		return symbol
	})
}

func (ids *sharedIDs) fieldsOf(run *graph.Run, lookup *graph.Lookup) map[string]string {
	fields := make(map[string]string, len(lookup.Fields))
	for name, value := range lookup.Fields {
		fields[name] = ids.in(run, value)
	}
	return fields
}

// follow spells what a data source finds. It fails unless exactly one object fits, so one that fits is the one.
func (ids *sharedIDs) follow(run *graph.Run, asked *graph.Lookup) {
	fields, scope := ids.fieldsOf(run, asked), inAccount(run, asked.Scope)
	isPlacedByID := holdsSharedID(fields["vpc_id"])
	if isPlacedByID {
		scope = ""
	} else if !graph.Known(scope) {
		return
	}
	identity := []string{asked.Kind, scope}
	var candidates []maker
	for i, name := range slices.Sorted(maps.Keys(fields)) {
		identity = append(identity, name, fields[name])
		if fitting := ids.makers[lookupField{asked.Kind, name, fields[name]}]; i == 0 || len(fitting) < len(candidates) {
			candidates = fitting
		}
	}
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(m maker) bool { return !isPlacedByID && m.scope != scope || !m.has(fields) })
	if len(candidates) == 1 {
		ids.spell(run, asked, candidates[0].id)
	} else {
		ids.spell(run, asked, graph.Symbol(graph.Input, lookedUp, identity...))
	}
}

func (m maker) has(fields map[string]string) bool {
	for name, value := range fields {
		if m.fields[name] != value {
			return false
		}
	}
	return true
}

// object returns a claim's object without its scope, which an id tells.
func (ids *sharedIDs) object(claim *graph.Claim) graph.Resource {
	object := unscoped(claim)
	object.Key = ids.in(claim.Owner.Run, object.Key)
	return object
}

// holdsSharedID reports whether text holds the id of an AWS resource, or of what a data source finds.
func holdsSharedID(text string) bool {
	for piece, variability := range graph.Pieces(text) {
		if variability != graph.Input {
			continue
		}
		if name := graph.NameOf(piece); name == lookedUp || strings.HasPrefix(name, "aws_") && (strings.HasSuffix(name, ".id") || strings.HasSuffix(name, ".zone_id")) {
			return true
		}
	}
	return false
}
