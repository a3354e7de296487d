package eval

import "slices"

// A dependence tells which changes of the view may change a result. It spares most of them a look at what it read.
type dependence struct {
	// facts holds the variables that it reads, even indirectly, and that tasks set.
	facts NameSet
	// isGuarded tells that one of them is set under a condition, and isNarrow that it reads what a task, an include or a
	// loop may define.
	isGuarded, isNarrow bool
}

// noteReads gives a result all that follows from its reads.
func (e *Evaluator) noteReads(r *Result) {
	r.Names, r.dependence = NameSet{}, dependence{}
	for i := range r.reads {
		used := &r.reads[i]
		from, f := used.result, used.binding.fact
		r.Names, r.facts = r.Names.With(used.self).With(from.Names), r.facts.With(from.facts)
		r.isGuarded = r.isGuarded || from.isGuarded
		r.isNarrow = r.isNarrow || from.isNarrow || used.isNarrow || f != nil && f.isOfPlace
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
	if then.scope != now.scope && (r.isNarrow || !sharesRole(then.scope, now.scope)) || r.epoch != e.epoch {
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

// sharesRole reports whether two scopes differ only in what tasks, includes and loops define.
func sharesRole(then, now *Scope) bool {
	return then.Play == now.Play && then.defaults == now.defaults && then.roleVars == now.roleVars && then.Role() == now.Role() &&
		!now.Play.Settings.MergeHashes
}

// noteNarrow marks the variables that a scope defines in front of those of its role.
func (e *Evaluator) noteNarrow(s *Scope) {
	note := func(name string) {
		if v := e.variable(name); !v.isNarrow {
			v.isNarrow = true
			e.epoch++
		}
	}
	for _, f := range [...]*frame{s.taskVars, s.params} {
		for ; f != nil && !f.isNoted; f = f.outer {
			f.isNoted = true
			for name := range f.defs {
				note(name)
			}
		}
	}
	for l := s.locals; l != nil && !l.isNoted; l = l.outer {
		l.isNoted = true
		note(l.name)
	}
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
