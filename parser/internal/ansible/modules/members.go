package modules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// members is a set of names, sorted. An unknown name may stand for any number of them.
type members []string

func membersOf(names []string) members { return slices.Compact(slices.Sorted(slices.Values(names))) }

func membersIn(text string) members {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

func (m members) String() string { return strings.Join(m, ",") }

// surelyLacks reports whether one of the names is not in the set, whatever the unknowns are.
func (m members) surelyLacks(names members) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return graph.Known(name) && !slices.ContainsFunc(m, func(member string) bool {
			// A number and a name may be one account.
			return member == name || !graph.Known(member) || isNumber(member) != isNumber(name)
		})
	})
}

// exactly claims that an aspect has these members and no other.
func (c *call) exactly(argument string, resource graph.Resource, aspect graph.Aspect, own members, says string) {
	comparableIf(c.demand(argument, resource, aspect, own.String(), says), func(other string) bool {
		return own.surelyLacks(membersIn(other)) || membersIn(other).surelyLacks(own)
	})
}

// atLeast claims that an aspect has these members, and leaves the others.
func (c *call) atLeast(argument string, resource graph.Resource, aspect graph.Aspect, own members, says string) {
	if len(own) == 0 {
		return
	}
	c.demand(argument, resource, aspect, "+"+own.String(), says).Edit = &graph.Edit{
		Blank: graph.Text(own.String()), Reach: graph.OnlyAdds,
		Apply: func(state graph.Value) (graph.Value, bool) {
			text, _ := state.Text()
			other := membersIn(text)
			both := membersOf(slices.Concat(own, other))
			return graph.Text(both.String()), len(both) == len(other) || other.surelyLacks(own)
		},
	}
}
