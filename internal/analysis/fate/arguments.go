package fate

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// compare decides the fate of an object that both revisions have.
func (f *Fate) compare() {
	then, now := f.Then, f.Now
	if !f.IsOff || slices.EqualFunc(then.Setup, now.Setup, func(a, b graph.Change) bool { return a == b }) && (then.When == graph.Never) == (now.When == graph.Never) {
		names := slices.AppendSeq(slices.Collect(maps.Keys(then.Args)), maps.Keys(now.Args))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			if argument, differs := f.compareArgument(name); differs {
				f.Arguments = append(f.Arguments, argument)
			}
		}
	}
	f.settle()
}

// settle derives the action from the arguments and the trigger.
func (f *Fate) settle() {
	f.Action, f.Sureness, f.Why = Kept, Unsure, ""
	for _, argument := range f.Arguments {
		f.Action, f.Sureness = Updated, max(f.Sureness, argument.Sureness)
	}
	if argument := f.Replacing(); argument != nil {
		f.Action, f.Sureness = Replaced, argument.ReplacesSurely
	}
	switch {
	case f.Action != Kept:
	case !f.IsOff && (f.Then.When.ID() != f.Now.When.ID() || !slices.Equal(f.Destination, f.Now.Address)):
		f.doubt(whyCount)
	case f.HasMoved():
		f.Action, f.Sureness = Moved, Sure
	default:
		f.Sureness = Sure
	}
	f.Sureness = min(f.Sureness, existence(f.Then.Owner), existence(f.Now.Owner))
	if f.Action == Updated && f.Now.Type == graph.ModuleCall {
		f.Sureness = min(f.Sureness, Likely) // what the module makes of its arguments is not known
	}
}

// isIgnored reports whether Terraform never compares an argument.
func isIgnored(instance *graph.Instance, name string) bool {
	if name == graph.ProviderArgument {
		return false
	}
	return strings.HasSuffix(name, "_wo") || slices.ContainsFunc(instance.Lifecycle.Ignoring(name), func(entry graph.Ignored) bool { return len(entry.Path) == 0 })
}

// compared returns the two values of an argument, less what ignore_changes covers.
func (f *Fate) compared(name string, read func(*graph.Instance) graph.Value) (then, now graph.Value) {
	then, now = read(f.Then), read(f.Now)
	for _, entry := range f.Now.Lifecycle.Ignoring(name) {
		if len(entry.Path) > 0 {
			then, now = without(then, entry.Path), without(now, entry.Path)
		}
	}
	return then, now
}

func (f *Fate) valuesOf(name string) (then, now graph.Value) {
	return f.compared(name, func(in *graph.Instance) graph.Value { return in.Args[name].Value })
}

func (f *Fate) compareArgument(name string) (_ Argument, differs bool) {
	if isIgnored(f.Now, name) {
		return Argument{}, false
	}
	then, now := f.valuesOf(name)
	likeness := f.likeness(name, then, now)
	// What was ignored may have been anything.
	wasIgnored := isIgnored(f.Then, name) && now.IsSet()
	if wasIgnored {
		likeness = graph.Undecided
	}
	if likeness == graph.Same {
		return Argument{}, false
	}
	argument := Argument{Name: name, Sureness: surenessOf(likeness)}
	if replaces := f.replaces(name, then, now); replaces != graph.Same {
		argument.Replaces, argument.ReplacesSurely = true, surenessOf(replaces)
		if wasIgnored || f.Now.ResourceType.Untyped {
			argument.ReplacesSurely = min(argument.ReplacesSurely, argument.Sureness)
		}
		argument.Sureness = max(argument.Sureness, argument.ReplacesSurely)
	}
	return argument, true
}

func surenessOf(likeness graph.Likeness) Sureness {
	if likeness == graph.Different {
		return Sure
	}
	return Unsure
}

// likeness is Different only where the provider sees a difference.
func (f *Fate) likeness(name string, then, now graph.Value) graph.Likeness {
	raw := graph.Compare(f.Then.Args[name].Value, f.Now.Args[name].Value)
	facts := f.Now.ResourceType
	switch {
	case raw == graph.Same:
		return raw
	case name == graph.ProviderArgument || name == graph.DefaultTagsArgument && f.Now.Args[name].At.File == nil:
		return graph.Undecided
	case facts.Untyped && f.Now.Lifecycle.Ignoring(name) != nil:
		return graph.Undecided // what a path covers depends on whether the value is a map or an object
	}
	arg := f.Now.Args[name]
	isBlock := arg.At == arg.ValueAt && !slices.Contains(facts.Maps, name)
	compare := func(a, b graph.Value) graph.Likeness {
		if facts.Untyped {
			return graph.Compare(a, b)
		}
		return asProviderSees(a, b, isBlock)
	}
	likeness := compare(then, now)
	if likeness == graph.Same {
		return likeness
	}
	a, b := f.compared(name, func(in *graph.Instance) graph.Value { return in.Opened(name) })
	_, isText := a.Text()
	_, isTextNow := b.Text()
	switch opened := compare(a, b); {
	case isText != isTextNow:
	case opened == graph.Same && isText:
		return graph.Same // a file has taken the place of its text
	case opened == graph.Same:
		return graph.Undecided // many providers compare documents, and not their text
	case opened == graph.Different:
		return opened
	}
	return likeness
}

// asProviderSees is graph.Compare where a list may be a set, and where what is left out may have a default or be computed.
func asProviderSees(then, now graph.Value, isBlock bool) graph.Likeness {
	oldItems, wasList := then.Items()
	newItems, isList := now.Items()
	oldFields, wasMap := then.Fields()
	newFields, isMap := now.Fields()
	switch {
	case isEmpty(then) && isEmpty(now):
		return graph.Same
	case !then.IsSet() && !isBlock && (isList || isMap):
		return graph.Different
	case !then.IsSet() || !now.IsSet():
		return graph.Undecided
	case wasList && isList && len(oldItems) == len(newItems):
		likeness := graph.Same
		for i := range oldItems {
			likeness = max(likeness, asProviderSees(oldItems[i], newItems[i], isBlock))
		}
		if likeness == graph.Different && slices.Equal(spellAll(oldItems), spellAll(newItems)) {
			return graph.Undecided
		}
		return likeness
	case wasMap && isMap && isBlock:
		likeness := graph.Same
		for _, fields := range []map[string]graph.Value{oldFields, newFields} {
			for name := range fields {
				likeness = max(likeness, asProviderSees(oldFields[name], newFields[name], isBlock))
			}
		}
		return likeness
	}
	return graph.Compare(then, now)
}

// replaces compares the parts of an argument that cannot change in place.
func (f *Fate) replaces(name string, then, now graph.Value) graph.Likeness {
	facts, likeness := f.Now.ResourceType, graph.Same
	for _, r := range facts.Replacing {
		if steps := strings.Split(r.Path, "."); steps[0] == name && facts.Untyped {
			return max(graph.Undecided, graph.Compare(then, now))
		} else if steps[0] == name {
			likeness = max(likeness, compareReplacing(r, dig(then, steps[1:]), dig(now, steps[1:])))
		}
	}
	if likeness == graph.Same && f.mayReplace(name) && f.nameDiffers(name) != graph.Same {
		return graph.Undecided
	}
	return likeness
}

// mayReplace reports whether an argument is of a kind that replaces most types, where no record tells of this one.
func (f *Fate) mayReplace(name string) bool {
	facts := f.Now.ResourceType
	return facts.Replacing == nil && f.Now.Type != graph.ModuleCall && (slices.Contains(facts.Triggers, name) || f.namingPaths(name) != nil)
}

func (f *Fate) namingPaths(argument string) (paths [][]string) {
	for _, path := range f.Now.NamedBy {
		if steps := strings.Split(path, "."); steps[0] == argument {
			paths = append(paths, steps)
		}
	}
	return paths
}

// nameDiffers compares the parts of an argument that name the object, or else all of it.
func (f *Fate) nameDiffers(argument string) graph.Likeness {
	then, now := f.valuesOf(argument)
	paths, likeness := f.namingPaths(argument), graph.Same
	if paths == nil {
		return graph.Compare(then, now)
	}
	for _, steps := range paths {
		likeness = max(likeness, graph.Compare(dig(then, steps[1:]), dig(now, steps[1:])))
	}
	return likeness
}

func compareReplacing(r graph.Replacing, then, now graph.Value) graph.Likeness {
	if r.IsComputed && !now.IsSet() {
		return graph.Same
	}
	if r.Default != "" {
		then, now = orDefault(then, r.Default), orDefault(now, r.Default)
	}
	a, _ := then.Text()
	b, _ := now.Text()
	plain := strings.NewReplacer(" ", "")
	switch {
	case r.MayGrow:
		was, oldErr := strconv.ParseFloat(a, 64)
		is, newErr := strconv.ParseFloat(b, 64)
		if oldErr == nil && newErr == nil && is < was {
			return graph.Different
		}
		return graph.Same
	case isEmpty(then) && isEmpty(now):
		return graph.Same
	case !then.IsSet() && r.IsComputed:
		return graph.Undecided
	case isEmpty(then) && (now.Is("false") || now.Is("0") || now.Is("")) || isEmpty(now) && (then.Is("false") || then.Is("0") || then.Is("")):
		return graph.Same
	case !then.IsSet() || !now.IsSet():
		return graph.Compare(then, now)
	case a != b && strings.EqualFold(plain.Replace(a), plain.Replace(b)):
		return graph.Undecided // as "West Europe" and "westeurope"
	}
	return asProviderSees(then, now, false)
}

func orDefault(v graph.Value, text string) graph.Value {
	if v.IsSet() {
		return v
	}
	return graph.Text(text)
}
