package fate

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// The reasons for which a fate is Unknown.
const (
	whyBroken  = "a changed file cannot be read"
	whyKeys    = "its keys are not known"
	whyCount   = "its count or for_each changed, and cannot be computed"
	whyUnread  = "its module cannot be read in one of the revisions"
	whyFromOut = "a moved block brings it from a module that cannot be read"
)

// A decider pairs the instances of one root.
type decider struct {
	*Root
	moves []*graph.Moved
	// isTaken holds today's instances that have their fate, and doubted the blocks that an object of unknown key may reach.
	isTaken map[*graph.Owner]bool
	doubted map[string]bool
	// sameKeys pairs the instances whose unknown keys are the same symbols, since several such keys may be spelled alike.
	sameKeys map[*object]*graph.Owner
}

func (r *Root) decide() {
	r.instances = map[*graph.Owner]*graph.Instance{}
	d := &decider{Root: r, isTaken: map[*graph.Owner]bool{}, doubted: map[string]bool{}, sameKeys: map[*object]*graph.Owner{}}
	r.was, r.is, r.state, r.code = map[string]*Fate{}, map[string]*Fate{}, newLayout(nil), d.layOut(r.New)
	if r.Now != nil {
		d.moves = inOrder(r.Now.Moved)
	}
	objects := r.place(d.layOut(r.Old).owners, r.code, d.moves)
	for _, o := range objects {
		r.state.add(o.owner, o.at)
		if here := r.code.at[o.at.String()]; !hasKnownKeys(o.at) {
			if i := slices.IndexFunc(here, func(now *graph.Owner) bool { return !d.isTaken[now] && slices.Equal(now.Address, o.at) }); i >= 0 {
				d.sameKeys[o], d.isTaken[here[i]] = here[i], true
			}
		}
	}
	for _, o := range objects {
		if f := d.fateOf(o); f != nil {
			d.add(f)
		}
	}
	for _, owner := range r.code.owners {
		if f := d.arrival(owner); f != nil {
			d.add(f)
		}
	}
}

func (d *decider) layOut(e *graph.Evaluation) *layout {
	owners := make([]*graph.Owner, len(e.Instances))
	for i, instance := range e.Instances {
		owners[i], d.instances[instance.Owner] = instance.Owner, instance
	}
	return newLayout(owners)
}

func (d *decider) add(f *Fate) {
	if d.Broken.File != nil && f.Action != Kept && f.Action != Moved {
		f.doubt(whyBroken)
		f.Arguments = nil
	}
	f.Root, d.Fates = d.Root, append(d.Fates, f)
	if f.Then != nil {
		d.was[f.Then.Name] = f
	}
	if f.Now != nil {
		d.is[f.Now.Name], d.isTaken[f.Now.Owner] = f, true
	}
}

func (f *Fate) doubt(why string) { f.Action, f.Sureness, f.Why = Unknown, Unsure, why }

// existence tells how sure it is that an instance is there. The parts of a module that cannot be read are not known.
func existence(owner *graph.Owner) Sureness {
	switch {
	case owner.When == graph.Never:
		return Unsure
	case owner.When != graph.Always || !hasKnownKeys(owner.Address):
		return Likely
	}
	return Sure
}

// fateOf returns nil for what was off and of which nothing can be told.
func (d *decider) fateOf(o *object) *Fate {
	f := &Fate{Then: d.instances[o.owner], IsOff: isOff(o.owner), Destination: o.at, MovedBy: o.movedBy, Sureness: existence(o.owner)}
	here, same := d.code.at[o.at.String()], d.sameKeys[o]
	if i := slices.IndexFunc(here, func(now *graph.Owner) bool { return now == same || same == nil && !d.isTaken[now] }); i >= 0 && isOff(here[i]) == f.IsOff {
		f.Now = d.instances[here[i]]
		f.compare()
		return f
	}
	f.Action = Deleted
	if d.Now == nil {
		f.Action, f.Sureness = Forgotten, min(f.Sureness, Likely)
		return f
	}
	if why := d.mayStay(o); why != "" && f.IsOff {
		return nil
	} else if why != "" {
		f.doubt(why)
	} else if f.Removed = d.removal(o.at); f.Removed != nil && f.Removed.Forgets {
		f.Action = Forgotten
	}
	return f
}

// mayStay tells why an object that has no instance at its address may still be kept.
func (d *decider) mayStay(o *object) (why string) {
	block := o.at.WithoutKeys().String()
	if d.code.unreadAround(o.at) || o.at.Last().Type == graph.ModuleCall && d.code.has(o.at) && d.code.at[o.at.String()] == nil {
		return whyUnread
	}
	isVague := isOff(o.owner) || !hasKnownKeys(o.at)
	for _, now := range d.code.blocks[block] {
		switch {
		case isOff(o.owner) && (o.owner.When == graph.Never || now.When == graph.Never || !isRekeyed(o.at, now.Address)):
			return whyKeys
		case !isOff(now) && (isVague || !hasKnownKeys(now.Address)) && mayBeEqual(o.at, now.Address):
			d.doubted[block] = true
			return whyKeys
		}
	}
	if isVague {
		if reached := mayReach(o.at, d.code, d.moves); reached != nil {
			d.doubted[reached.String()] = true
			return whyKeys
		}
	}
	return ""
}

// removal returns the removed block that covers an address. Such a block names no keys, and the nearest counts.
func (d *decider) removal(address graph.Address) (found *graph.Removed) {
	for i, removed := range d.Now.Removed {
		if n := len(removed.From); n > 0 && n <= len(address) && slices.EqualFunc(removed.From, address[:n], sameBlock) && (found == nil || n > len(found.From)) {
			found = &d.Now.Removed[i]
		}
	}
	return found
}

// arrival returns the fate of an instance that the state lacks, or nil.
func (d *decider) arrival(owner *graph.Owner) *Fate {
	if d.isTaken[owner] {
		return nil
	}
	address := owner.Address
	f := &Fate{Now: d.instances[owner], IsOff: isOff(owner), Action: Created, Sureness: existence(owner)}
	switch {
	case d.doubted[address.WithoutKeys().String()] && !d.wasOff(address):
		f.doubt(whyKeys)
	case d.state.unreadAround(address) || owner.Type == graph.ModuleCall && d.state.has(address) && d.state.at[address.String()] == nil:
		f.doubt(whyUnread)
	case slices.ContainsFunc(d.moves, func(m *graph.Moved) bool { return d.comesFromUnread(m, address) }):
		f.doubt(whyFromOut)
	case slices.ContainsFunc(d.Now.Imports, func(i graph.Import) bool { return imports(i, address) }):
		f.Action = Imported
	case d.Then == nil && d.Now.Backend == nil:
		f.Sureness = min(f.Sureness, Likely) // it may be a module for others to call
	}
	return f
}

func (d *decider) wasOff(address graph.Address) bool {
	then := d.state.blocks[address.WithoutKeys().String()]
	return then != nil && isOff(then[0])
}

func (d *decider) comesFromUnread(m *graph.Moved, address graph.Address) bool {
	if !startsWith(address, m.To, m) {
		return false
	}
	from := through(&graph.Moved{From: m.To, To: m.From, Depth: m.Depth}, address)
	return d.state.unreadAround(from) && !slices.ContainsFunc(d.Then.Moved, func(old graph.Moved) bool { return sameMove(old, *m) })
}

func sameMove(a, b graph.Moved) bool {
	return a.From.String() == b.From.String() && a.To.String() == b.To.String()
}

// imports takes an import into a module that cannot be read for one of the call.
func imports(i graph.Import, address graph.Address) bool {
	return i.When != graph.Never && len(i.To) >= len(address) && slices.EqualFunc(i.To[:len(address)], address, func(to, part graph.AddressPart) bool {
		return sameBlock(to, part) && (to == part || !graph.Known(to.Key) || !graph.Known(part.Key))
	})
}
