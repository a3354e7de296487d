package fate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A use is a reference from an argument, or from replace_triggered_by where that is empty.
type use struct {
	by                  *Fate
	argument, attribute string
}

// propagate changes what refers to an object that is new, replaced or updated.
func (r *Root) propagate() {
	queue := slices.DeleteFunc(slices.Clone(r.Fates), func(f *Fate) bool { return f.Now == nil || f.Action == Kept || f.Action == Moved })
	if len(queue) == 0 || r.Broken.File != nil {
		return
	}
	uses := r.uses()
	for ; len(queue) > 0; queue = queue[1:] {
		for _, u := range uses[queue[0]] {
			if u.argument == "" && u.by.trigger(queue[0], u.attribute) || u.argument != "" && u.by.follow(queue[0], u) {
				queue = append(queue, u.by)
			}
		}
	}
}

func (r *Root) uses() map[*Fate][]use {
	uses := map[*Fate][]use{}
	for _, f := range r.Fates {
		if f.Then == nil || f.Now == nil {
			continue
		}
		add := func(argument string, references []graph.Reference) {
			for _, reference := range references {
				if to := r.is[reference.To]; to != nil && to != f && to.IsOff == f.IsOff {
					uses[to] = append(uses[to], use{f, argument, reference.Attribute})
				}
			}
		}
		for _, name := range slices.Sorted(maps.Keys(f.Now.Args)) {
			if !isIgnored(f.Now, name) {
				add(name, f.Now.Refers(name))
			}
		}
		add("", f.Now.Triggers)
	}
	return uses
}

// changes tells whether an attribute of an object, or else any of it, gets another value.
func (f *Fate) changes(attribute string) (_ Sureness, does bool) {
	if i := slices.IndexFunc(f.Arguments, func(a Argument) bool { return a.Name == attribute }); i >= 0 {
		return min(f.Arguments[i].Sureness, existence(f.Now.Owner)), true
	}
	switch {
	case f.Action == Created || f.Action == Replaced:
		if f.Now.Args[attribute].Value.IsSet() && f.Action == Replaced || f.Now.Type == graph.ModuleCall {
			return Unsure, true
		}
		return min(f.Sureness, Likely), true
	case f.Action == Imported || f.Action == Unknown:
		return Unsure, true
	case f.Action == Updated && f.Now.Type != graph.ModuleCall:
		return Unsure, attribute == "" || slices.Contains(f.Now.ResourceType.Recomputed, attribute) && !f.Now.Args[attribute].Value.IsSet()
	}
	return Unsure, false
}

// follow lets an argument change with what it refers to, and reports whether that tells anything new.
func (f *Fate) follow(source *Fate, u use) bool {
	sureness, does := source.changes(u.attribute)
	if !does {
		return false
	}
	i, isListed := slices.BinarySearchFunc(f.Arguments, u.argument, func(a Argument, name string) int { return cmp.Compare(a.Name, name) })
	if !isListed {
		f.Arguments = slices.Insert(f.Arguments, i, Argument{Name: u.argument})
	}
	argument, sureness := &f.Arguments[i], min(sureness, Likely)
	before := *argument
	if !isListed || sureness > argument.Sureness {
		argument.Sureness, argument.After = sureness, source
	}
	if f.replacesWhenUnknown(u.argument) && (!argument.Replaces || sureness > argument.ReplacesSurely) {
		argument.Replaces, argument.ReplacesSurely, argument.After = true, sureness, source
	}
	argument.Replaces = argument.Replaces || f.mayReplace(u.argument)
	if f.Trigger == nil {
		f.settle()
	}
	return *argument != before
}

// replacesWhenUnknown reports whether a part of an argument that is made from other objects cannot change in place.
func (f *Fate) replacesWhenUnknown(name string) bool {
	_, now := f.valuesOf(name)
	return slices.ContainsFunc(f.Now.ResourceType.Replacing, func(r graph.Replacing) bool {
		steps := strings.Split(r.Path, ".")
		part := dig(now, steps[1:])
		return steps[0] == name && !r.MayGrow && (part.Variability() > graph.Constant || len(part.Cases()) > 1)
	})
}

// trigger replaces an object if what it lists in replace_triggered_by is updated or replaced. A new object does not count.
func (f *Fate) trigger(source *Fate, attribute string) bool {
	sureness, does := source.Sureness, true
	if attribute != "" {
		sureness, does = source.changes(attribute)
	}
	sureness = min(sureness, source.Sureness, existence(f.Then.Owner), existence(f.Now.Owner))
	if !does || source.Action != Updated && source.Action != Replaced && source.Action != Unknown || f.Action == Replaced && f.Sureness >= sureness {
		return false
	}
	f.Action, f.Sureness, f.Trigger, f.Why = Replaced, sureness, source, ""
	return true
}
