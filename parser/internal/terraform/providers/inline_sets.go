package providers

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// An InlineSet is a part of an object that its own block may hold, or else other resources. A block that leaves it out
// takes whatever is there.
type InlineSet struct {
	// Path leads to it through single nested blocks, and Noun is what messages call its members.
	Path []string
	Noun string
	// AddingTypes are those that add to it, and take over no set themselves.
	AddingTypes []string

	set ownedSet
}

// A Member is one thing in the inline set of a real object.
type Member struct {
	// Marks are the short values that tell it from the others, by field. It has none where one resource holds the whole set.
	Marks map[string]graph.Value
	// alone is the set with nothing else in it.
	alone graph.Value
}

// InlineSets returns those of a type in which only a person or another tool puts members.
func InlineSets(resourceType string) (sets []InlineSet) {
	r := recordOf(resourceType)
	for _, s := range r.owns {
		if s.isInline() && !s.resets && !s.fillsItself {
			adding := slices.DeleteFunc(slices.Clone(r.facts.Standalone[s.argument]), func(kind string) bool { return recordOf(kind).owns != nil })
			sets = append(sets, InlineSet{strings.Split(s.argument, "."), s.noun, slices.Compact(adding), s})
		}
	}
	return sets
}

// Added returns the members that a real object has gained.
func (s InlineSet) Added(was, now *graph.Owner) []Member {
	old, current := s.membersOf(written(was)), s.membersOf(written(now))
	_, isText := written(now).get(s.set.argument).Text()
	hasGrown := len(current) > len(old)
	return slices.DeleteFunc(current, func(m Member) bool {
		// Services and providers add fields to a block that was there.
		return m.Marks == nil && !isText && !hasGrown || slices.ContainsFunc(old, m.is)
	})
}

func (m Member) is(other Member) bool {
	if m.Marks == nil {
		return graph.Compare(m.alone, other.alone) == graph.Same
	}
	return graph.Compare(graph.Map(m.Marks), graph.Map(other.Marks)) == graph.Same
}

func (s InlineSet) membersOf(in Instance) (members []Member) {
	whole := in.get(s.set.argument)
	items, isList := whole.Items()
	if !isList && valuesIn("", whole) != nil {
		return []Member{{alone: normalized(in, whole)}}
	}
	for _, item := range items {
		switch _, isText := item.Text(); {
		case valuesIn("", item) == nil:
		case s.set.split != nil:
			members = append(members, s.set.split(item, in.get("id"))...)
		case isText:
			members = append(members, Member{map[string]graph.Value{"": item}, graph.List([]graph.Value{item})})
		default:
			members = append(members, Member{s.marksOf(item), normalized(in, graph.List([]graph.Value{item}))})
		}
	}
	return members
}

func (s InlineSet) marksOf(block graph.Value) map[string]graph.Value {
	for pair := range strings.FieldsSeq(s.set.key) {
		field, _, _ := strings.Cut(pair, "=")
		if value := block.Field(field); valuesIn("", value) != nil {
			return map[string]graph.Value{field: value}
		}
	}
	return nil
}

// IsPutBy tells whether a resource or a task puts a member into a real object, or else removes all that it does not list.
func (s InlineSet) IsPutBy(other, object *graph.Owner, m Member) graph.Likeness {
	if other.Run.Tool == graph.Ansible {
		return s.isPutByTask(other, object, m)
	}
	in, r, likeness := written(other), recordOf(other.Type), graph.Different
	if r.parent == s.set.owner.kind && slices.ContainsFunc(r.owns, s.isKeptBy) {
		return s.isMeantBy(in, r.link, object)
	}
	// Records do not list all that can attach one object to another. An id is rare enough to go by, unlike a block's name.
	if m.Marks[""].IsSet() && other.Type != object.Type && !slices.Contains(s.set.owner.facts.Standalone[s.set.argument], r.kind) {
		likeness = namesBoth(other, object, m)
	}
	for _, a := range r.adds {
		if hasWord(a.to, s.set.owner.kind+"."+s.set.argument) && a.applies(in) != graph.Never {
			link := cmp.Or(a.link, r.link)
			likeness = min(likeness, max(s.isMeantBy(in, link, object), s.holds(in, link, object, m)))
		}
	}
	return likeness
}

// isKeptBy reports whether an authoritative set is this one under another name, as the types that add to both show.
func (s InlineSet) isKeptBy(whole ownedSet) bool {
	return slices.ContainsFunc(whole.owner.facts.Standalone[whole.argument], func(kind string) bool { return slices.Contains(s.AddingTypes, kind) })
}

// NamesOf returns the texts that lead to a real object. A resource with known values puts nothing into it without one of them.
func (s InlineSet) NamesOf(object *graph.Owner) (names []graph.Value) {
	for _, attribute := range append([]string{lastWord(s.set.owner.name)}, namingAttributes...) {
		names = append(names, valuesIn("", object.Args[attribute].Value)...)
	}
	return names
}

// isMeantBy tells whether an instance's link leads to a real object.
func (s InlineSet) isMeantBy(in Instance, link string, object *graph.Owner) graph.Likeness {
	names, likeness := s.NamesOf(object), graph.Different
	for argument := range strings.SplitSeq(lastWord(link), "|") {
		for _, value := range valuesIn("", in.get(argument)) {
			likeness = min(likeness, anyItem(graph.List(names), func(name graph.Value) graph.Likeness { return mentions(value, name) }))
		}
	}
	if likeness == graph.Undecided {
		likeness = isFoundBy(in.Owner, object)
	}
	for argument := range strings.FieldsSeq(strings.TrimSuffix(link, lastWord(link))) {
		if own, given := object.Args[argument].Value, in.get(argument); own.IsSet() && given.IsSet() && mentions(given, own) == graph.Different {
			return graph.Different
		}
	}
	return likeness
}

// isFoundBy goes by the data sources of an owner whose link is not known, and by the names that its claims have got from them.
func isFoundBy(other, object *graph.Owner) graph.Likeness {
	var found []graph.Likeness
	for _, lookup := range other.Lookups {
		if lookup.Kind != object.Type {
			continue
		}
		best, worst := graph.Undecided, graph.Same
		for field, text := range lookup.Fields {
			if own := written(object).get(field); own.IsSet() {
				best, worst = min(best, mentions(graph.Text(text), own)), max(worst, mentions(graph.Text(text), own))
			}
		}
		if worst == graph.Different {
			best = worst
		}
		found = append(found, best)
	}
	name := object.Args[cmp.Or(strings.TrimSuffix(lastWord(recordOf(object.Type).name), "id"), "name")].Value
	for _, claim := range other.Claims {
		if found == nil && claim.Resource.Kind == object.Type && graph.Known(claim.Resource.Key) && name.IsSet() {
			return mentions(graph.Text(claim.Resource.Key), name)
		}
	}
	if found == nil {
		return graph.Undecided
	}
	return slices.Min(found)
}

// mentions compares a value with a name, which it may hold at the end of a path, behind a kind or in a document.
func mentions(value, name graph.Value) graph.Likeness {
	text, isText := value.Text()
	if !isText || !graph.Known(text) {
		return graph.Compare(value, name)
	}
	text, wanted := strings.ToLower(text), strings.ToLower(cloud.TextOf(name))
	if text == wanted || strings.HasSuffix(text, "/"+wanted) || strings.HasSuffix(text, ":"+wanted) || strings.Contains(text, ":"+wanted+`"`) {
		return graph.Same
	}
	return graph.Different
}

// holds tells whether a member is the one that an instance adds.
func (s InlineSet) holds(in Instance, link string, object *graph.Owner, m Member) graph.Likeness {
	if s.set.split != nil {
		likeness := graph.Different
		for _, own := range s.set.split(in.arguments(), object.Args["id"].Value) {
			likeness = min(likeness, graph.Compare(graph.Map(own.Marks), graph.Map(m.Marks)))
		}
		return likeness
	}
	for field, mark := range m.Marks {
		values := ownValues(in, strings.Fields(link))
		if argument := s.argumentFor(field); argument != "" {
			if values = valuesIn("", in.get(argument)); values == nil && argument == "name" {
				return graph.Undecided // it is generated
			}
		}
		return anyItem(graph.List(values), func(value graph.Value) graph.Likeness { return mentions(value, mark) })
	}
	return graph.Same
}

// argumentFor returns the argument in which an addition gives a field of the key, or "" if it may be any.
func (s InlineSet) argumentFor(field string) string {
	for pair := range strings.FieldsSeq(s.set.key) {
		if own, argument, isOther := strings.Cut(pair, "="); own == field && isOther {
			return argument
		} else if own == field {
			return field
		}
	}
	return ""
}

// isPutByTask compares the members as the records of both tools spell them.
func (s InlineSet) isPutByTask(task, object *graph.Owner, m Member) graph.Likeness {
	isOn := func(claim *graph.Claim) bool {
		return slices.ContainsFunc(object.Claims, func(own *graph.Claim) bool {
			return own.Resource.Kind == claim.Resource.Kind && own.Resource.Key == claim.Resource.Key
		})
	}
	if task.Unmodelled && !task.ReadOnly {
		return namesBoth(task, object, m)
	}
	if !slices.ContainsFunc(task.Claims, isOn) {
		return graph.Different
	}
	aspect, names := s.spelled(object, m)
	likeness := graph.Different
	if task.Args[s.set.argument].Value.IsSet() && m.Marks == nil {
		likeness = graph.Same
	}
	for _, claim := range task.Claims {
		if claim.Aspect != aspect || claim.Edit == nil || !isOn(claim) {
			continue
		}
		listed, _ := claim.Edit.Blank.Fields()
		if len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !listed[name].IsSet() }) {
			return graph.Same
		}
		if len(names) == 0 || slices.ContainsFunc(slices.Collect(maps.Values(task.Args)), func(arg graph.Arg) bool {
			return arg.At == claim.At && arg.Value.Variability() != graph.Constant
		}) {
			likeness = graph.Undecided
		}
	}
	return min(likeness, s.isInUnlistedPart(task, aspect))
}

// isInUnlistedPart covers a task that claims nothing of the set, since none of the members that it is given is known.
func (s InlineSet) isInUnlistedPart(task *graph.Owner, aspect graph.Aspect) graph.Likeness {
	if slices.ContainsFunc(task.Claims, func(claim *graph.Claim) bool { return claim.Aspect == aspect }) {
		return graph.Different
	}
	for name, arg := range task.Args {
		if strings.Contains(name, lastWord(s.Noun)) && !strings.HasPrefix(name, "purge") && arg.Value.Variability() != graph.Constant {
			return graph.Undecided
		}
	}
	return graph.Different
}

// spelled returns the aspect under which tasks know the set, and their names for a member.
func (s InlineSet) spelled(object *graph.Owner, m Member) (graph.Aspect, []string) {
	values := map[string]graph.Value{s.set.argument: m.alone}
	for attribute := range strings.FieldsSeq(s.set.owner.name + " name") {
		values[attribute] = object.Args[attribute].Value
	}
	for _, claim := range recordOf(object.Type).settingClaims(liveInstance(object.Type, graph.Map(values))) {
		if claim.Edit != nil {
			if names, _ := claim.Edit.Blank.Fields(); len(names) > 0 {
				return claim.Aspect, slices.Collect(maps.Keys(names))
			}
		}
	}
	return s.set.aspect, nil
}

// namesBoth tells whether an owner is given both the object and the member.
func namesBoth(other, object *graph.Owner, m Member) graph.Likeness {
	given := valuesIn("", written(other).arguments())
	isGiven := func(name graph.Value) bool {
		return slices.ContainsFunc(given, func(value graph.Value) bool { return graph.Compare(value, name) == graph.Same })
	}
	if m.Marks == nil || !isGiven(object.Args["name"].Value) && !isGiven(object.Args["id"].Value) {
		return graph.Different
	}
	for _, mark := range m.Marks {
		if !isGiven(mark) {
			return graph.Different
		}
	}
	return graph.Same
}
