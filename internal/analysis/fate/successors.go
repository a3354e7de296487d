package fate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A search tells which new instance stands for which old object, where no moved block says so.
type search struct {
	olds, news []*candidate
	// isAcross tells that the two lie in different roots.
	isAcross bool
}

// A candidate is one side of a fate.
type candidate struct {
	*graph.Instance
	fate  *Fate
	isOld bool
	// arguments holds each as it is spelled, and unnamed what it refers to of the objects that come or go.
	arguments map[string]string
	unnamed   map[string][]*Fate
}

func newCandidate(f *Fate, isOld bool) *candidate {
	c := &candidate{Instance: f.Now, fate: f, isOld: isOld, arguments: map[string]string{}, unnamed: map[string][]*Fate{}}
	others := f.Root.is
	if isOld {
		c.Instance, others = f.Then, f.Root.was
	}
	for name, arg := range c.Args {
		if arg.At.File == nil || isEmpty(arg.Value) || c.Type == graph.ModuleCall && name == "version" {
			continue
		}
		c.arguments[name] = spell(arg.Value, true)
		if f.IsOff && !hasKnownKeys(c.Address) && arg.ValueAt.File != nil && slices.Contains([]string{"each.key", "each.value"}, arg.ValueAt.Text()) {
			c.arguments[name] = "\x00each" // they are the same in a set, whose members the callers give
		}
		for _, reference := range c.Refers(name) {
			if to := others[reference.To]; to != nil && to != f && (to.Then == nil || to.Now == nil) {
				c.unnamed[name] = append(c.unnamed[name], to)
			}
		}
	}
	return c
}

func (c *candidate) isMatched() bool {
	return c.isOld && c.fate.Successor != nil || !c.isOld && c.fate.Predecessor != nil
}

// stays reports whether the address has an instance in both revisions.
func (f *Fate) stays() bool { return f.Then != nil && f.Now != nil }

// isDisplaced reports whether an address that stays may now stand for another object.
func (f *Fate) isDisplaced() bool {
	return f.stays() && !f.IsOff && slices.ContainsFunc(f.Arguments, func(a Argument) bool {
		return a.Sureness > Unsure && (f.MovedBy != nil || slices.ContainsFunc(f.Now.Address, graph.AddressPart.IsCounted) ||
			f.namingPaths(a.Name) != nil && f.nameDiffers(a.Name) == graph.Different)
	})
}

func findSuccessors(fates []*Fate, isAcross bool) {
	isOld := func(f *Fate) bool {
		return f.Successor == nil && (f.Action == Deleted && f.Removed == nil || f.Action == Forgotten || f.isDisplaced() && !isAcross)
	}
	isNew := func(f *Fate) bool {
		return f.Predecessor == nil && (f.Action == Created || f.Action == Imported || f.isDisplaced() && !isAcross)
	}
	goes, comes := map[string]bool{}, map[string]bool{}
	for _, f := range fates {
		goes[f.Instance().Type], comes[f.Instance().Type] = goes[f.Instance().Type] || isOld(f), comes[f.Instance().Type] || isNew(f)
	}
	s := &search{isAcross: isAcross}
	for _, f := range fates {
		if isOld(f) && comes[f.Then.Type] {
			s.olds = append(s.olds, newCandidate(f, true))
		}
		if isNew(f) && goes[f.Now.Type] {
			s.news = append(s.news, newCandidate(f, false))
		}
	}
	if len(s.olds) == 0 {
		return
	}
	all := slices.Clone(s.olds)
	for s.match(byArguments) || s.match(byName) || !isAcross && (s.match(byText) || s.matchWithinCalls() || s.matchSimilar()) {
		s.olds, s.news = slices.DeleteFunc(s.olds, (*candidate).isMatched), slices.DeleteFunc(s.news, (*candidate).isMatched)
	}
	dropCoincidences(all)
}

// findSuccessorsElsewhere looks in the other roots for what is left.
func findSuccessorsElsewhere(roots []*Root) {
	var fates []*Fate
	for _, root := range roots {
		for _, f := range root.Fates {
			if !f.IsOff && !f.stays() {
				fates = append(fates, f)
			}
		}
	}
	if len(roots) > 1 {
		findSuccessors(fates, true)
	}
}

// key spells some arguments. It fails while one refers to an old object of which it is open what stands for it.
func (c *candidate) key(names []string, valueOf func(string) string) (string, bool) {
	var key strings.Builder
	key.WriteString(c.Type)
	for _, path := range names {
		name, _, _ := strings.Cut(path, ".")
		var referred []string
		for _, to := range c.unnamed[name] {
			if c.isOld {
				if to = to.Successor; to == nil {
					return "", false
				}
			}
			referred = append(referred, fmt.Sprintf("%p", to))
		}
		slices.Sort(referred)
		fmt.Fprint(&key, "\x00", path, "=", valueOf(path), slices.Compact(referred))
	}
	return key.String(), true
}

func byArguments(c *candidate) (string, bool) {
	if len(c.arguments) == 0 {
		return byText(c)
	}
	return c.key(slices.Sorted(maps.Keys(c.arguments)), func(name string) string { return c.arguments[name] })
}

func byName(c *candidate) (string, bool) {
	key, ok := c.key(c.NamedBy, func(path string) string { return spell(c.at(path), true) })
	if c.Type == graph.ModuleCall {
		key += c.arguments["source"]
	}
	return key, ok && c.NamedBy != nil
}

func (c *candidate) at(path string) graph.Value {
	steps := strings.Split(path, ".")
	return dig(c.Args[steps[0]].Value, steps[1:])
}

// byText is for a block that only has another label, whatever its values have become.
func byText(c *candidate) (string, bool) {
	address := slices.Clone(c.address())
	address[len(address)-1].Name = ""
	_, body, _ := strings.Cut(c.Body.Text(), "{")
	return address.String() + strings.Join(strings.Fields(body), " "), !c.fate.stays()
}

func (c *candidate) address() graph.Address {
	if c.isOld {
		return c.fate.Destination
	}
	return c.Address
}

// match pairs the candidates of equal keys. Among several, the likest addresses go together.
func (s *search) match(keyOf func(*candidate) (string, bool)) (found bool) {
	var keys []string
	olds, news := map[string][]*candidate{}, map[string][]*candidate{}
	for _, c := range s.olds {
		if key, ok := keyOf(c); ok {
			if olds[key] = append(olds[key], c); len(olds[key]) == 1 {
				keys = append(keys, key)
			}
		}
	}
	for _, c := range s.news {
		if key, ok := keyOf(c); ok && olds[key] != nil {
			news[key] = append(news[key], c)
		}
	}
	for _, key := range keys {
		found = s.matchAlike(olds[key], news[key]) || found
	}
	return found
}

// matchAlike pairs candidates that only their addresses tell apart.
func (s *search) matchAlike(olds, news []*candidate) (found bool) {
	for _, hint := range []func(graph.Address) string{withoutLabel, withoutCallNames, keysOf, labelOf, nil} {
		waiting, rivals := map[string][]*candidate{}, map[string]int{}
		hintOf := func(c *candidate) string {
			if hint == nil {
				return ""
			}
			return hint(c.address())
		}
		olds, news = slices.DeleteFunc(olds, (*candidate).isMatched), slices.DeleteFunc(news, (*candidate).isMatched)
		for _, c := range news {
			waiting[hintOf(c)] = append(waiting[hintOf(c)], c)
		}
		for _, c := range olds {
			rivals[hintOf(c)]++
		}
		for _, old := range olds {
			fitting := waiting[hintOf(old)]
			isPlain := len(fitting) == 1 && rivals[hintOf(old)] == 1
			if i := slices.IndexFunc(fitting, func(c *candidate) bool { return !c.isMatched() && s.fit(old, c) }); i >= 0 && (isPlain || hint == nil) {
				join(old, fitting[i], isPlain)
				found = true
			}
		}
	}
	return found
}

func withoutLabel(a graph.Address) string { return a[:len(a)-1].String() + a.Last().Suffix() }
func labelOf(a graph.Address) string      { return a.Last().Name }

func withoutCallNames(a graph.Address) string { return a.Last().Name + keysOf(a) }

func keysOf(a graph.Address) (keys string) {
	for _, part := range a {
		keys += graph.Display(part.Suffix())
	}
	return keys
}

func join(old, current *candidate, isPlain bool) {
	old.fate.Successor, current.fate.Predecessor, old.fate.isPlain = current.fate, old.fate, isPlain
}

// fit reports whether nothing tells that two candidates are different objects.
func (s *search) fit(old, current *candidate) bool {
	switch {
	case old.fate == current.fate || current.fate.IsOff && !old.fate.IsOff || old.Type != current.Type:
		return false
	case old.fate.IsOff && old.Address.WithoutKeys().String() == current.Address.WithoutKeys().String() && !isRekeyed(old.Address, current.Address):
		return false
	case old.When == graph.Never && !s.isAcross && joinsAnotherCall(old, current):
		return false
	case old.Store == nil && current.liesInReplaced():
		return false
	case s.isAcross && !mayTakeOver(old.fate.Root, current.fate.Root):
		return false
	case (old.fate.stays() || current.fate.stays()) && old.NamedBy == nil && old.fate.MovedBy == nil &&
		old.fate.Destination.WithoutKeys().String() != current.Address.WithoutKeys().String():
		return false
	}
	then, _ := old.Args[graph.ProviderArgument].Value.Fields()
	for name, value := range then {
		if now := current.Args[graph.ProviderArgument].Value.Field(name); now.IsSet() && graph.Compare(value, now) == graph.Different {
			return false
		}
	}
	return !slices.ContainsFunc(old.NamedBy, func(path string) bool {
		a, b := old.at(path), current.at(path)
		return a.IsSet() && b.IsSet() && graph.Compare(a, b) == graph.Different
	})
}

// joinsAnotherCall reports whether an object would pass from one call to another that was there before. For a block without
// an instance nothing can show that, since two calls of a module are alike in all that is unknown.
func joinsAnotherCall(old, current *candidate) bool {
	from, to := old.address(), current.Address
	from, to = from[:len(from)-1], to[:len(to)-1]
	return len(from) > 0 && len(to) > 0 && !slices.EqualFunc(from, to, sameBlock) && current.fate.Root.state.declares(to)
}

// liesInReplaced reports whether a new instance is named by the id of something that is replaced. No moved block could
// save it, unless a shifted index or a wrong move is what replaces the other.
func (c *candidate) liesInReplaced() bool {
	return slices.ContainsFunc(c.NamedBy, func(path string) bool {
		name, _, _ := strings.Cut(path, ".")
		return slices.ContainsFunc(c.Refers(name), func(reference graph.Reference) bool {
			to := c.fate.Root.is[reference.To]
			return to != nil && to.Action == Replaced && to.MovedBy == nil && !slices.ContainsFunc(to.Now.Address, graph.AddressPart.IsCounted) &&
				reference.Attribute == "id" &&
				(to.Sureness > Unsure || to.Replacing() != nil && to.Replacing().Sureness == Sure)
		})
	})
}

// mayTakeOver reports whether an object can pass between two runs. Where one root goes and another comes, they may be the same.
func mayTakeOver(from, to *Root) bool {
	if from.Then.Entry == to.Now.Entry || from.Now != nil && from.Now.Entry == to.Now.Entry {
		return false
	}
	return from.Now != nil || to.Then != nil || stateOf(from.Then) != "" && stateOf(to.Now) != ""
}

// matchWithinCalls lets the rest of a module instance follow what has been found in another.
func (s *search) matchWithinCalls() (found bool) {
	if len(s.olds) == 0 {
		return false
	}
	root, calls := s.olds[0].fate.Root, map[string]graph.Address{}
	for _, f := range root.Fates {
		if f.Successor == nil || f.stays() {
			continue
		}
		from, to := f.Destination, f.Successor.Now.Address
		for len(from) > 1 && len(to) > 1 && from.Last() == to.Last() {
			from, to = from[:len(from)-1], to[:len(to)-1]
			calls[from.String()] = to
		}
	}
	news := map[string]*candidate{}
	for _, c := range s.news {
		news[c.Address.String()] = c
	}
	for _, old := range s.olds {
		_, isReady := byArguments(old)
		for n := len(old.address()) - 1; n > 0 && isReady && !old.isMatched() && !old.fate.stays(); n-- {
			to := calls[old.address()[:n].String()]
			if c := news[slices.Concat(to, old.address()[n:]).String()]; to != nil && c != nil && !c.isMatched() && s.fit(old, c) {
				join(old, c, true)
				found = true
			}
		}
	}
	return found
}
