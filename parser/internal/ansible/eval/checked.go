package eval

import (
	"slices"

	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
)

// A dependence tells which changes of the view may change a result. It spares most of them a look at what it read.
type dependence struct {
	// facts holds the variables that it reads, even indirectly, and that tasks set.
	facts NameSet
	// isGuarded tells that one of them is set under a condition.
	isGuarded bool
	// isOfOverlooked tells that it reads a variable in which the hosts of the class differ.
	isOfOverlooked bool
	// layers holds those that may define something that it reads.
	layers layerSet
}

// A layerSet holds the parts of a scope that stand in front of the play's variables.
type layerSet byte

const (
	roleLayer layerSet = 1 << iota
	// callLayer is the variables of blocks, tasks and includes.
	callLayer
	loopLayer
	allLayers = roleLayer | callLayer | loopLayer
)

// noteReads gives a result all that follows from its reads.
func (e *Evaluator) noteReads(r *Result) {
	r.Names, r.dependence = NameSet{}, dependence{}
	for i := range r.reads {
		used := &r.reads[i]
		from, f := used.result, used.binding.fact
		r.Names, r.facts = r.Names.With(used.self).With(from.Names), r.facts.With(from.facts)
		r.isGuarded, r.isOfOverlooked = r.isGuarded || from.isGuarded, r.isOfOverlooked || from.isOfOverlooked || f != nil && f.isOverlooked
		if r.layers |= from.layers | used.layers; f != nil && f.isOfPlace {
			r.layers = allLayers
		}
		if play := e.View.scope.Play; used.lastOfRole >= play.ordinal {
			r.layers |= roleLayer
		}
		if used.hasFacts {
			settings, isGuarded := e.host.guarded[used.variable]
			r.Names, r.facts, r.isGuarded = r.Names.With(settings), r.facts.With(used.self), r.isGuarded || isGuarded
		}
	}
}

// isChecked reports whether a node's result is known to hold in this view, without a look at what it read.
func (e *Evaluator) isChecked(r *Result) bool {
	then, now := &r.checked, &e.View
	if len(r.reads) == 0 {
		return true
	}
	if r.epoch != e.epoch || then.scope != now.scope && !agreeIn(r.layers, then.scope, now.scope) {
		return false
	}
	if then.setup != now.setup && (then.setup.mayChange(r.Names) || now.setup.mayChange(r.Names)) || r.isGuarded && then.when != now.when {
		return false
	}
	if then.clock == now.clock {
		return true
	}
	from, published := min(then.clock, now.clock), now.scope.Play.published
	return (len(published) == 0 || published[len(published)-1].clock <= from) && (r.facts == NameSet{} || !e.host.hasSetSince(from, r.facts))
}

// agreeIn reports whether two scopes are of one play, and define the same in some layers.
func agreeIn(layers layerSet, a, b *Scope) bool {
	switch {
	case a.Play != b.Play || a.Play.Settings.MergeHashes || layers == allLayers:
		return false
	case layers&roleLayer != 0 && (a.defaults != b.defaults || a.roleVars != b.roleVars || a.Role() != b.Role()):
		return false
	}
	return (layers&callLayer == 0 || a.taskVars == b.taskVars && a.params == b.params) && (layers&loopLayer == 0 || a.locals == b.locals)
}

// noteLayers marks the variables to which the scope of the view gives another meaning than its play does.
func (e *Evaluator) noteLayers() {
	s := e.View.scope
	if play := s.Play; play.self != play {
		e.plays++
		play.self, play.ordinal, play.noted = play, e.plays, map[*project.Role]bool{}
	}
	for _, f := range [...]*frame{s.defaults, s.roleVars} {
		for ; f != nil && !f.isNoted; f = f.outer {
			if f.isNoted = true; !s.Play.noted[f.role] {
				s.Play.noted[f.role] = true
				e.noteRole(f.role, false)
			}
		}
	}
	for _, f := range [...]*frame{s.taskVars, s.params} {
		for ; f != nil && !f.isNoted; f = f.outer {
			f.isNoted = true
			for name := range f.defs {
				e.noteLayer(name, callLayer)
			}
		}
	}
	for l := s.locals; l != nil && !l.isNoted; l = l.outer {
		l.isNoted = true
		e.noteLayer(l.name, loopLayer)
	}
}

func (e *Evaluator) noteLayer(name string, layer layerSet) {
	if v := e.variable(name); v.layers&layer == 0 {
		v.layers |= layer
		e.outdateIf(v.isRead)
	}
}

// outdateIf has every result checked again, if some have read what now means something else.
func (e *Evaluator) outdateIf(isRead bool) {
	if isRead {
		e.epoch++
	}
}

// noteRole marks the variables that a role defines otherwise than the play, and reports whether there are any. One that the
// play lacks needs no mark if the role is about to give it to the play.
func (e *Evaluator) noteRole(r *project.Role, isPublished bool) (differs bool) {
	play := e.View.scope.Play
	note := func(set vars.Set, inPlay func(*playLookup) *vars.Def) {
		for name, def := range set.Defs {
			v := e.variable(name)
			usual := inPlay(e.lookInPlay(v))
			if differs = differs || usual != def; usual != def && v.lastOfRole < play.ordinal && (usual != nil || !isPublished) {
				v.lastOfRole = play.ordinal
				e.outdateIf(v.lastRead >= play.ordinal)
			}
		}
	}
	note(r.Defaults, func(l *playLookup) *vars.Def { return l.roleDefault })
	note(r.Vars, func(l *playLookup) *vars.Def { return l.def })
	return differs
}

// A setEntry is one line of a host's log of the variables that tasks have set.
type setEntry struct {
	clock int
	names NameSet
}

// hasSetSince errs towards true where that is long ago.
func (h *Host) hasSetSince(clock int, names NameSet) bool {
	const recent = 64
	for i, entry := range slices.Backward(h.sets) {
		if entry.clock <= clock {
			break
		}
		if entry.names.Meets(names) || i < len(h.sets)-recent {
			return true
		}
	}
	return false
}
