package fate

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// Sources returns, for each revision and nearest first, the definitions behind an argument that are written otherwise and
// have another value in the other one. For "" they are those behind count and for_each.
func (f *Fate) Sources(argument string) (then, now []graph.Origin) {
	old, current := f.Then, f.Now
	if argument == "" {
		old, current = f.Relatives()
	}
	if old != nil {
		then = old.Sources(argument)
	}
	if current != nil {
		now = current.Sources(argument)
	}
	return changedSince(then, now), changedSince(now, then)
}

func changedSince(own, others []graph.Origin) []graph.Origin {
	return slices.DeleteFunc(slices.Clone(own), func(origin graph.Origin) bool {
		return slices.ContainsFunc(others, func(other graph.Origin) bool {
			return other.Name == origin.Name && (other.At.Text() == origin.At.Text() && other.At.File.Path == origin.At.File.Path ||
				graph.Compare(other.Value, origin.Value) == graph.Same)
		})
	})
}

// Lost returns the objects that an argument referred to and that leave the state.
func (f *Fate) Lost(argument string) (lost []*Fate) {
	for _, reference := range f.Then.Refers(argument) {
		if to := f.Root.was[reference.To]; to != nil && to.Now == nil {
			lost = append(lost, to)
		}
	}
	return lost
}

// Relatives returns the instance in each revision, or else another of its block, which may be off. It is nil without the block.
func (f *Fate) Relatives() (then, now *graph.Instance) {
	then, now = f.Then, f.Now
	if then == nil {
		then = f.Root.anyOf(f.Root.state, now.Address)
	} else if now == nil {
		now = f.Root.anyOf(f.Root.code, f.Destination)
	}
	return then, now
}

func (r *Root) anyOf(l *layout, address graph.Address) *graph.Instance {
	if owners := l.blocks[address.WithoutKeys().String()]; owners != nil {
		return r.instances[owners[0]]
	}
	return nil
}

// IsStillProtected reports whether today's block of the object has prevent_destroy.
func (f *Fate) IsStillProtected() bool {
	_, now := f.Relatives()
	return now != nil && now.Lifecycle != nil && now.Lifecycle.PreventDestroy
}
