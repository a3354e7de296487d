package fate

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// nameObjects pairs the owners of the two graphs, so that the replays can give the same symbols to the same objects.
func (r *Root) nameObjects() {
	r.oldNames, r.newNames, r.unsettled = map[string]string{}, map[string]string{}, map[string]bool{}
	if r.Then == nil || r.Now == nil {
		return
	}
	state, code := newLayout(withoutFetched(r.Then.Owners)), newLayout(withoutFetched(r.Now.Owners))
	for _, o := range r.place(state.owners, code, inOrder(r.Now.Moved)) {
		name := o.at.String()
		if isOff(o.owner) {
			// The keys of what is off depend on the settings that are tried.
			if block := o.at.WithoutKeys().String(); code.blocks[block] != nil {
				r.oldNames[o.owner.Address.WithoutKeys().String()], r.newNames[block] = block, block
			}
		}
		if code.at[name] != nil {
			r.oldNames[o.owner.Address.String()], r.newNames[name] = name, name
		}
		if !slices.Equal(o.at, o.owner.Address) {
			r.unsettle(o.owner.Address, newLayout(nil))
			r.unsettle(o.at, newLayout(nil))
		} else if code.at[name] == nil {
			r.unsettle(o.at, code)
		}
	}
	for name, owners := range code.at {
		if state.at[name] == nil {
			r.unsettle(owners[0].Address, state)
		}
	}
}

// unsettle marks the block of an instance, and those of the calls on its way that the other revision lacks.
func (r *Root) unsettle(instance graph.Address, other *layout) {
	r.unsettled[instance.WithoutKeys().String()] = true
	for n := len(instance) - 1; n > 0 && !other.has(instance[:n]); n-- {
		r.unsettled[instance[:n].WithoutKeys().String()] = true
	}
}

// nameOf leaves an object that comes or goes without a name, so that what refers to it can be told again after a rename.
func (r *Root) nameOf(object graph.Address, names map[string]string) string {
	name, block := object.String(), object.WithoutKeys().String()
	if r.Then != nil && r.Now != nil && !r.unsettled[block] {
		return name
	}
	if known, ok := names[name]; ok {
		return known
	}
	return names[block]
}

func (r *Root) replay(run *graph.Run, others map[string]*Root, namesOf func(*Root) map[string]string) *graph.Evaluation {
	if run == nil {
		return &graph.Evaluation{}
	}
	return run.Replay.Evaluate(func(folder string, object graph.Address) string {
		switch other := others[folder]; {
		case folder == run.Entry:
			return r.nameOf(object, namesOf(r))
		case other != nil:
			return other.Now.Entry + " " + other.nameOf(object, namesOf(other))
		}
		return run.PlainName(folder, object)
	})
}
