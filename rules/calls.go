package rules

import (
	"cmp"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// callsBehind returns the module calls that bring two resources together, since the edit is seldom inside a module
// that others use too. The origins are those of what each demands.
func callsBehind(a, b *graph.Owner, ofA, ofB []graph.Origin) (places []Location) {
	first, second := moduleCalls(a), moduleCalls(b)
	if len(first) > 0 && a.Via == b.Via {
		return []Location{locateCall(cmp.Or(passing(first, slices.Concat(ofA, ofB)), a.Via))}
	}
	for len(first) > 0 && len(second) > 0 && first[0] == second[0] {
		first, second = first[1:], second[1:]
	}
	if len(first) > 0 {
		places = append(places, locateCall(cmp.Or(passing(first, ofA), first[0])))
	}
	if len(second) > 0 {
		places = append(places, locateCall(cmp.Or(passing(second, ofB), second[0])))
	}
	return slices.CompactFunc(places, func(a, b Location) bool { return a.Span == b.Span })
}

// callBehindArgument returns the call that sets the argument on which a finding about one resource stands, unless the
// rule has named it.
func callBehindArgument(f Finding) []Location {
	if len(f.Owners) != 1 || f.Owners[0].Address == nil {
		return nil
	}
	for name, arg := range f.Owners[0].Args {
		if arg.At == f.At.Span {
			return slices.DeleteFunc(callSetting(f.Owners[0], name), func(call Location) bool {
				return slices.ContainsFunc(f.Related, func(named Location) bool { return named.Span == call.Span })
			})
		}
	}
	return nil
}

// callSetting returns the module call that gives a resource's argument its value, if one does.
func callSetting(owner *graph.Owner, argument string) []Location {
	if call := passing(moduleCalls(owner), owner.Args[argument].Origins); call != nil {
		return []Location{locateCall(call)}
	}
	return nil
}

func moduleCalls(owner *graph.Owner) []*graph.Step {
	return slices.DeleteFunc(owner.Chain(), func(step *graph.Step) bool { return step.Kind != graph.ModuleStep })
}

// passing returns the outermost call that sets one of these variables, or nil.
func passing(calls []*graph.Step, origins []graph.Origin) *graph.Step {
	for _, call := range calls {
		if slices.ContainsFunc(origins, func(origin graph.Origin) bool { return call.Body.Contains(origin.At) }) {
			return call
		}
	}
	return nil
}

func locateCall(call *graph.Step) Location {
	return Location{Span: call.At, Label: "the call of " + graph.Display(call.Address.String())}
}
