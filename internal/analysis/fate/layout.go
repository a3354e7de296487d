package fate

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A layout finds the instances of a run by their addresses.
type layout struct {
	// owners holds the instances that are on. A block with none has those that a setting brings, or else one that stands in.
	owners []*graph.Owner
	// at holds them by address, and blocks by address without keys.
	at, blocks map[string][]*graph.Owner
	// calls holds the module instances on their way, each with whether an instance in it can exist. callBlocks has them without keys.
	calls, callBlocks map[string]bool
}

func isOff(owner *graph.Owner) bool { return owner.When == graph.Never || len(owner.Setup) > 0 }

func newLayout(owners []*graph.Owner) *layout {
	rank := func(owner *graph.Owner) int {
		switch {
		case owner.When == graph.Never || owner.InOthersSetup:
			return 1
		case len(owner.Setup) > 0:
			return 2
		}
		return 3
	}
	best, blocks := map[string]int{}, make([]string, len(owners))
	for i, owner := range owners {
		blocks[i] = owner.Address.WithoutKeys().String()
		best[blocks[i]] = max(best[blocks[i]], rank(owner))
	}
	l := &layout{at: map[string][]*graph.Owner{}, blocks: map[string][]*graph.Owner{}, calls: map[string]bool{}, callBlocks: map[string]bool{}}
	for i, owner := range owners {
		if rank(owner) == best[blocks[i]] {
			l.add(owner, owner.Address)
		}
	}
	return l
}

func (l *layout) add(owner *graph.Owner, at graph.Address) {
	name, block := at.String(), at.WithoutKeys().String()
	l.owners, l.at[name], l.blocks[block] = append(l.owners, owner), append(l.at[name], owner), append(l.blocks[block], owner)
	for n := len(at); n > 0; n-- {
		if call := at[:n]; call.Last().Type == graph.ModuleCall && !l.calls[call.String()] {
			l.calls[call.String()], l.callBlocks[call.WithoutKeys().String()] = owner.When != graph.Never, true
		}
	}
}

// declares reports whether the code has a block, with or without an instance.
func (l *layout) declares(block graph.Address) bool {
	name := block.WithoutKeys().String()
	return l.blocks[name] != nil || l.callBlocks[name]
}

// has reports whether there is an instance of a resource or of a call.
func (l *layout) has(instance graph.Address) bool {
	_, isCall := l.calls[instance.String()]
	return isCall || l.at[instance.String()] != nil
}

// standsIn reports whether an address is only that of a block without an instance.
func (l *layout) standsIn(address graph.Address) bool {
	if owners := l.at[address.String()]; owners != nil {
		return owners[0].When == graph.Never
	}
	return !l.calls[address.String()]
}

// unreadAround reports whether an address lies within a call whose module cannot be read.
func (l *layout) unreadAround(address graph.Address) bool {
	for n := 1; n < len(address); n++ {
		if l.at[address[:n].String()] != nil {
			return true
		}
	}
	return false
}

func withoutLastKey(address graph.Address) graph.Address {
	return slices.Concat(address[:len(address)-1], address[len(address)-1:].WithoutKeys())
}

func hasKnownKeys(address graph.Address) bool {
	return !slices.ContainsFunc(address, func(part graph.AddressPart) bool { return !graph.Known(part.Key) })
}

func sameBlock(a, b graph.AddressPart) bool { return a.Type == b.Type && a.Name == b.Name }

// looksAlike takes unknown keys for equal if they are spelled alike. Their symbols may be made from the names of the calls.
func looksAlike(a, b graph.AddressPart) bool {
	return a == b || sameBlock(a, b) && a.Quoted == b.Quoted && !graph.Known(a.Key) && graph.Display(a.Key) == graph.Display(b.Key)
}

// repeatsAlike reports whether two parts both have count, both for_each, or both neither.
func repeatsAlike(a, b graph.AddressPart) bool {
	return (a.Key == "" && !a.Quoted) == (b.Key == "" && !b.Quoted) && a.IsCounted() == b.IsCounted()
}

// isRekeyed reports whether two addresses of one block cannot be the same instance, whatever their keys are.
func isRekeyed(a, b graph.Address) bool {
	for i := range min(len(a), len(b)) {
		isImplied := a[i].Type != graph.ModuleCall && (a[i].Suffix() == "" || b[i].Suffix() == "") && (mayBeFirst(a[i]) || mayBeFirst(b[i]))
		if !repeatsAlike(a[i], b[i]) && !isImplied {
			return true
		}
	}
	return false
}

func mayBeFirst(part graph.AddressPart) bool {
	return part.IsCounted() && (part.Key == "0" || !graph.Known(part.Key))
}

// mayBeEqual is for two addresses of one block.
func mayBeEqual(a, b graph.Address) bool {
	return !isRekeyed(a, b) && slices.EqualFunc(a, b, func(a, b graph.AddressPart) bool {
		return !repeatsAlike(a, b) || graph.Compare(graph.Text(a.Key), graph.Text(b.Key)) != graph.Different
	})
}

// withoutFetched puts the call in place of what lies in a module that init has fetched, as a replay does.
func withoutFetched(owners []*graph.Owner) (own []*graph.Owner) {
	seen := map[*graph.Step]bool{}
	for _, owner := range owners {
		if !owner.Installed {
			own = append(own, owner)
			continue
		}
		call := owner.Via
		for call.At.File != nil && strings.Contains("/"+call.At.File.Path, "/.terraform/") {
			call = call.Parent
		}
		if !seen[call] && call.Address != nil {
			seen[call], own = true, append(own, &graph.Owner{Address: call.Address})
		}
	}
	return own
}
