package fate

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// The shares of equal arguments at which an edited object counts as the same: in its own block, and in another.
const (
	alikeInBlock   = 0.5
	alikeElsewhere = 0.75
)

// matchSimilar finds what was edited as it got its new address. Most arguments must agree, and there must be more to go by.
func (s *search) matchSimilar() (found bool) {
	comesOrGoes := func(all []*candidate) []*candidate {
		return slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.fate.stays() })
	}
	olds, news := comesOrGoes(s.olds), comesOrGoes(s.news)
	if len(olds) == 0 || len(news) == 0 {
		return false
	}
	handedOver := olds[0].fate.Root.handedOver()
	pairBest(olds, news, func(old, current *candidate) float64 {
		if old.Type != current.Type {
			return 0
		}
		from, to := old.address(), current.Address
		isOwnBlock := slices.EqualFunc(from, to, sameBlock)
		isCall := old.Type == graph.ModuleCall
		if isOwnBlock && !isRekeyed(from, to) || !isOwnBlock && old.Store == nil && !isCall && !handedOver[[2]*Fate{old.fate, current.fate}] {
			return 0
		}
		share := equalShare(old, current)
		switch isVague := old.fate.IsOff || !hasKnownKeys(from) || !hasKnownKeys(to); {
		case !s.fit(old, current) || isCall && callsDiffer(old, current):
			return 0
		case isOwnBlock && (isVague || share >= alikeInBlock || len(old.arguments) <= 1):
			return 1 + share
		case share >= alikeElsewhere && !hasOtherParent(old, current):
			return share
		}
		return 0
	}, func(old, current *candidate) {
		join(old, current, false)
		found = true
	})
	return found
}

func equalShare(a, b *candidate) float64 {
	equal := 0
	for name, value := range a.arguments {
		if other, ok := b.arguments[name]; ok && other == value {
			equal++
		}
	}
	return float64(equal) / float64(max(1, len(a.arguments), len(b.arguments)))
}

// hasOtherParent reports whether two objects are named within, or after, something else that is not known to be the same.
func hasOtherParent(old, current *candidate) bool {
	a, isReady := byName(old)
	b, _ := byName(current)
	return old.NamedBy != nil && current.NamedBy != nil && (!isReady || a != b)
}

// callsDiffer reports whether two unread calls run other modules, or give them other names.
func callsDiffer(a, b *candidate) bool {
	for name := range a.arguments {
		isName := name == "source" || strings.HasSuffix(name, "name") || strings.HasSuffix(name, "identifier")
		if other := b.Args[name].Value; isName && other.IsSet() && graph.Compare(a.Args[name].Value, other) == graph.Different {
			return true
		}
	}
	return false
}

// handedOver returns the pairs of which an argument that stays referred to the first, and now refers to the second.
func (r *Root) handedOver() map[[2]*Fate]bool {
	pairs := map[[2]*Fate]bool{}
	for _, f := range r.Fates {
		for _, argument := range f.Arguments {
			if argument.After == nil || argument.After.Then != nil {
				continue
			}
			for _, reference := range f.Then.Refers(argument.Name) {
				pairs[[2]*Fate{r.was[reference.To], argument.After}] = true
			}
		}
	}
	return pairs
}

// dropCoincidences takes back the matches of objects that have no name, where all around them tells that one thing goes
// and another comes. Two passwords have the same arguments, but belong to different databases.
func dropCoincidences(olds []*candidate) {
	evidence := map[*Root]*surroundings{}
	for _, old := range olds {
		f := old.fate
		if f.Successor == nil || old.NamedBy != nil || f.stays() {
			continue
		}
		if evidence[f.Root] == nil {
			evidence[f.Root] = surroundingsOf(f.Root)
		}
		if evidence[f.Root].contradict(old) {
			f.Successor.Predecessor, f.Successor = nil, nil
		}
	}
}

// surroundings tell, for an old object and for an old module instance, whether anything that uses it or is named in it lives on.
type surroundings struct {
	users map[*Fate]bool
	named map[string]bool
	// twins counts the old instances of a block that have the same arguments. A block is counted when it is first asked for.
	twins  map[string]int
	blocks map[string][]*Fate
}

func surroundingsOf(r *Root) *surroundings {
	s := &surroundings{map[*Fate]bool{}, map[string]bool{}, map[string]int{}, map[string][]*Fate{}}
	for _, f := range r.Fates {
		if f.Then == nil {
			continue
		}
		livesOn := f.Action != Deleted && f.Action != Forgotten || f.Successor != nil
		for name := range f.Then.Args {
			for _, reference := range f.Then.Refers(name) {
				to := r.was[reference.To]
				s.users[to] = s.users[to] || livesOn
			}
		}
		for n := 1; n < len(f.Then.Address) && f.Then.NamedBy != nil; n++ {
			call := f.Then.Address[:n].String()
			s.named[call] = s.named[call] || livesOn
		}
		block := f.Then.Address.WithoutKeys().String()
		s.blocks[block] = append(s.blocks[block], f)
	}
	return s
}

func twinKey(in *graph.Instance) string {
	fields := make(map[string]graph.Value, len(in.Args))
	for name, arg := range in.Args {
		fields[name] = arg.Value
	}
	return in.Address.WithoutKeys().String() + spell(graph.Map(fields), true)
}

func (s *surroundings) contradict(old *candidate) bool {
	f := old.fate
	from, to := old.Address, f.Successor.Now.Address
	isOwnBlock := slices.EqualFunc(from, to, sameBlock)
	if isOwnBlock && isRekeyed(from, to) && f.Root == f.Successor.Root {
		return false
	}
	livesOn, isUsed := s.users[f]
	if isUsed && !livesOn {
		return true
	}
	for n := 1; n < len(from); n++ {
		if livesOn, hasNamed := s.named[from[:n].String()]; hasNamed && !livesOn && (n >= len(to) || !slices.Equal(from[:n], to[:n])) {
			return true
		}
	}
	if f.Root != f.Successor.Root {
		// Many roots have such objects, so one needs a tie to something else that passes over.
		return !isUsed && len(old.unnamed) == 0 && (from.Last() != to.Last() || len(old.arguments) == 0)
	}
	// One member leaves a for_each and another joins it.
	return isOwnBlock && f.MovedBy == nil && !f.Successor.stays() && (len(old.arguments) == 0 || s.hasTwin(old))
}

func (s *surroundings) hasTwin(old *candidate) bool {
	key := twinKey(old.Instance)
	if s.twins[key] == 0 {
		for _, f := range s.blocks[old.Address.WithoutKeys().String()] {
			s.twins[twinKey(f.Then)]++
		}
	}
	return s.twins[key] > 1
}
