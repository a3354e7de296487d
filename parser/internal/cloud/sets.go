package cloud

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A Reach tells what an owner does to the members that it does not list.
type Reach struct {
	Purges bool
	// Spares names the members that the owner neither sets nor removes. It may be nil.
	Spares func(name string) bool
}

// Entries claims each entry of the map at a path, and the set of its keys. The noun names one entry.
func (o Object) Entries(path, noun string, value graph.Value, reach Reach) {
	at, spares := steps(path), reach.Spares
	reach.Spares = func(key string) bool {
		return spares != nil && spares(key) || o.ignores(append(slices.Clip(at), key))
	}
	for _, c := range value.Cases() {
		fields, isMap := c.Value.Fields()
		if !isMap {
			continue
		}
		var keys []string
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			if !fields[key].IsSet() || reach.Spares(key) {
				continue
			}
			if !graph.Known(key) || slices.ContainsFunc(fields[key].Cases(), isOmitted) {
				keys = append(keys, TextOf(Unknown()))
			} else {
				keys = append(keys, key)
			}
			if graph.Known(key) {
				o.under(c.When).scalar(at, noun+" "+key, fields[key], foldBoolean)
			}
		}
		o.under(c.When).set(at, noun+"s", keys, reach, c.Value.IsSecret())
	}
}

func isOmitted(c graph.Case) bool { return !c.Value.IsSet() }

// foldBoolean allows for Ansible, which sends a boolean as "True".
func foldBoolean(text string) string {
	if text == "True" || text == "False" {
		return strings.ToLower(text)
	}
	return text
}

// Members claims the items of a list, or one scalar, as members of a set. An item may stand for several names.
func (o Object) Members(path, aspect string, value graph.Value, names func(graph.Value) []string, reach Reach) {
	for _, c := range value.Cases() {
		if !c.Value.IsSet() {
			continue
		}
		var all []string
		for _, item := range ItemsOf(c.Value) {
			if text := TextOf(item); graph.Known(text) {
				all = append(all, names(item)...)
			} else {
				all = append(all, text)
			}
		}
		o.under(c.When).set(steps(path), aspect, all, reach, c.Value.IsSecret())
	}
}

// ItemsOf returns the items of a list, none for an unset value, and any other as the only item.
func ItemsOf(value graph.Value) []graph.Value {
	if items, isList := value.Items(); isList || !value.IsSet() {
		return items
	}
	return []graph.Value{value}
}

// Named returns the names of scalar members.
func Named(spell Spelling) func(graph.Value) []string {
	return func(item graph.Value) []string { return []string{spell(TextOf(item))} }
}

func (o Object) under(when *graph.Condition) Object {
	emit := o.Emit
	o.Emit = func(argument string, claim graph.Claim) {
		claim.When = graph.And(when, claim.When)
		emit(argument, claim)
	}
	return o
}

func (o Object) set(path []string, aspect string, names []string, reach Reach, isSecret bool) {
	own := map[string]graph.Value{}
	for _, name := range names {
		if name != "" && graph.Known(name) {
			own[name] = graph.Text("")
		} else {
			reach.Purges = false // it may be any member
		}
	}
	if len(own) == 0 && !reach.Purges {
		return
	}
	list := strings.Join(slices.Sorted(maps.Keys(own)), ", ")
	claim := graph.Claim{
		Aspect: graph.Aspect(aspect), Demand: graph.Text("+" + list),
		Says: saysSet(aspect, list, reach.Purges, isSecret), Edit: setEdit(own, reach),
	}
	if reach.Purges {
		claim.Demand = graph.Text("=" + list)
	}
	if isSecret {
		claim.Demand = claim.Demand.AsSecret()
	}
	o.emit(path, claim)
}

func saysSet(aspect, list string, purges, isSecret bool) string {
	which := "the " + aspect + " (" + list + ")"
	if isSecret || !isShort(list) {
		which = "the listed " + aspect
	}
	switch {
	case list == "":
		return "loses all " + aspect
	case purges:
		return "keeps only " + which
	}
	return "needs " + which
}

func setEdit(own map[string]graph.Value, reach Reach) *graph.Edit {
	edit := &graph.Edit{Blank: graph.Map(own), Apply: func(state graph.Value) (graph.Value, bool) {
		before, isSet := state.Fields()
		after := maps.Clone(own)
		for name, member := range before {
			if !reach.Purges || reach.Spares != nil && reach.Spares(name) {
				after[name] = member
			}
		}
		return graph.Map(after), isSet
	}}
	if !reach.Purges {
		edit.Reach = graph.OnlyAdds
	}
	return edit
}
