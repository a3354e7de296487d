package modules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A selector is what tells a module's object from others of the same name. See graph.Selector.
type selector struct {
	// by lists arguments and $VARIABLES of the environment. One may end in the value that it has anyway: "type=package".
	by string
	// value stands in for by where the selector is no argument, and name is then what a message calls it.
	name  string
	value func(*Task) graph.Value
	// isLoose marks values that may differ and yet lead to one object.
	isLoose bool
	// spell, if set, gives a known text's one spelling, or "" where it selects nothing.
	spell func(string) string
	// unless, if set, tells that the task has stated its object in another way.
	unless func(*Task) bool
}

// fixed is a selector that the module itself decides.
func fixed(name, value string) selector {
	return selector{name: name, value: func(*Task) graph.Value { return graph.Text(value) }}
}

// gives returns the test that a task has one of some arguments.
func gives(arguments ...string) func(*Task) bool {
	return func(t *Task) bool {
		return slices.ContainsFunc(arguments, func(name string) bool { return t.Owner.Args[name].Value.IsSet() })
	}
}

// ifHolding returns the spelling of options for a program, which select only where they match a pattern.
func ifHolding(pattern func() *regexp.Regexp) func(string) string {
	return func(options string) string {
		if !pattern().MatchString(options) {
			return ""
		}
		return singleSpaced(options)
	}
}

// selection returns what selects all of a task's objects, or nil.
func (t *Task) selection() *graph.Selection {
	var found []graph.Selector
	if object, _ := t.Module.manages.(cloudObject); !object.isWorldwide || gives(object.scope...)(t) {
		for _, s := range t.Module.selects {
			if s.unless == nil || !s.unless(t) {
				found = s.appendTo(found, t)
			}
		}
	}
	for name, arg := range t.Owner.Args {
		if !t.Module.knows(name) {
			found = append(found, graph.Selector{Name: name, Value: arg.Value, IsLoose: true})
		}
	}
	if found == nil {
		return nil
	}
	slices.SortFunc(found, func(a, b graph.Selector) int { return strings.Compare(a.Name, b.Name) })
	return &graph.Selection{Selectors: found}
}

func (s selector) appendTo(found []graph.Selector, t *Task) []graph.Selector {
	if s.value != nil {
		return append(found, graph.Selector{Name: s.name, Value: s.value(t), IsLoose: s.isLoose})
	}
	for word := range strings.FieldsSeq(s.by) {
		name, usual, _ := strings.Cut(word, "=")
		value := t.Owner.Args[name].Value
		if variable, isVariable := strings.CutPrefix(name, "$"); isVariable {
			// A variable that stands in for an argument counts only where it could not be made into one.
			if name, value = variable, t.variable(variable); gives(t.Module.FromEnvironment[variable])(t) {
				continue
			}
		}
		if text, isText := textOf(value); isText && s.spell != nil && graph.Known(text) {
			value = graph.Text(s.spell(text))
		}
		if value.IsSet() && !value.Is(usual) && !value.Is("") {
			found = append(found, graph.Selector{Name: name, Value: value, IsLoose: s.isLoose})
		}
	}
	return found
}

// textOf returns a scalar, or a list of them joined by blanks.
func textOf(value graph.Value) (string, bool) {
	if _, isList := value.Items(); isList {
		return strings.Join(slices.Collect(value.Texts()), " "), true
	}
	return value.Text()
}

// withKey returns a selection whose object has another key than the one that the task writes.
func withKey(shared *graph.Selection, written, actual string) *graph.Selection {
	if actual == written {
		return shared
	}
	own := &graph.Selection{Key: actual}
	if shared != nil {
		own.Selectors = shared.Selectors
	}
	return own
}

// MoveTo makes a delegated task's claims those of a task that runs on the host itself, whose scope is given.
func (t *Task) MoveTo(scope string) {
	moved := *t
	moved.Scope = scope
	selection := moved.selection()
	for _, claim := range t.Owner.Claims {
		if claim.Resource.Scope == t.Scope {
			claim.Resource.Scope = scope
		}
		claim.Selection = withKey(selection, claim.Resource.Key, claim.Object().Key)
	}
}
