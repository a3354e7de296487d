package eval

import (
	"cmp"
	"slices"

	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A binding is what a name means in one view. Equal bindings of equal inputs have equal values.
type binding struct {
	def  *vars.Def
	fact *Fact
	// isDefault marks a role default, and isPassed what a caller, a task or the command line sets.
	isDefault, isPassed bool
	// isConditional marks a fact whose condition the view leaves open.
	isConditional bool
}

// A variable is one evaluator's record of a name. It keeps what each level of precedence last said, because a name is
// resolved again for every result that read it, and mostly in the same role and play.
type variable struct {
	name string
	self NameSet
	// hasFacts is set once a task has given the variable a value, on any host.
	hasFacts bool
	// lastRead is the last play in which it was bound, and isRead tells that there is one.
	isRead   bool
	lastRead int32
	// layers holds those that have defined it. A role counts only up to the last play in which it made a difference.
	layers                               layerSet
	lastOfRole                           int32
	params, taskVars, roleVars, defaults frameLookup
	inPlay                               playLookup
	// unset stands for the variable where no file defines it, and sealed where an unreadable one may.
	unset, sealed *Fact
	// answer is set for a question about the host or the files, which no task or file can override.
	answer func() jinja.Value
}

func (e *Evaluator) variable(name string) *variable {
	v := e.known[name]
	if v == nil {
		v = &variable{name: name, self: nameSetOf(name)}
		if slices.Contains(roleVariables, name) {
			v.layers = roleLayer
		}
		e.known[name] = v
	}
	return v
}

type frameLookup struct {
	from *frame
	def  *vars.Def
}

func (last *frameLookup) find(from *frame, name string) *vars.Def {
	if from == last.from {
		return last.def
	}
	var def *vars.Def
	for f := from; f != nil && def == nil; f = f.outer {
		if f == last.from {
			def = last.def
			break
		}
		def = f.defs[name]
	}
	last.from, last.def = from, def
	return def
}

// inCall spares most variables a search of the frames, since few are ever given to a block, a task or an include.
func (v *variable) inCall(last *frameLookup, from *frame) *vars.Def {
	if v.layers&callLayer == 0 {
		return nil
	}
	return last.find(from, v.name)
}

// A playLookup is what a play and its first published roles say of a name.
type playLookup struct {
	play      *PlayScope
	published int
	// def beats role defaults, and roleDefault loses to those of the role being run.
	def, roleDefault *vars.Def
	isPerHost        bool
	// isOwn tells that the playbook itself has def.
	isOwn bool
}

func (e *Evaluator) lookInPlay(v *variable) *playLookup {
	play, last := e.View.scope.Play, &v.inPlay
	visible := len(play.published)
	for visible > 0 && play.published[visible-1].clock > e.View.clock {
		visible--
	}
	if last.play != play || last.published > visible {
		*last = playLookup{play: play, roleDefault: play.Defaults.Defs[v.name], isPerHost: e.host.Class.PerHost[v.name]}
		for _, set := range [...]*vars.Set{&play.RoleVars, &play.Vars, &play.Inventory} {
			if last.def == nil {
				last.def = set.Defs[v.name]
			}
		}
		last.isOwn = last.def != nil && last.def.File == play.File
		if play.Settings.DoubtsInventory && last.def == play.Inventory.Defs[v.name] && cmp.Or(last.def, last.roleDefault) != nil {
			last.def, last.isPerHost = nil, true
		}
	}
	for ; last.published < visible; last.published++ {
		r := play.published[last.published].role
		last.def, last.roleDefault = cmp.Or(r.Vars.Defs[v.name], last.def), cmp.Or(r.Defaults.Defs[v.name], last.roleDefault)
	}
	return last
}

// bind resolves a name by Ansible's precedence.
func (e *Evaluator) bind(v *variable) binding {
	if v.answer != nil {
		if e.host.answers[v] == nil {
			e.host.answers[v] = e.answerFact(v.answer())
		}
		return binding{fact: e.host.answers[v]}
	}
	s := e.View.scope
	v.isRead, v.lastRead = true, max(v.lastRead, s.Play.ordinal)
	if v.layers&loopLayer != 0 {
		if f := s.findLocal(v.name); f != nil {
			return binding{fact: f}
		}
	}
	if def := e.extra(v.name); def != nil {
		return e.unlessBlended(v, binding{def: def, isPassed: true})
	}
	if def := v.inCall(&v.params, s.params); def != nil && (!e.host.required[v] || !isBlank(def)) {
		return e.unlessBlended(v, binding{def: def, isPassed: true})
	}
	return e.bindBelowParams(v)
}

func isBlank(def *vars.Def) bool { return isEmpty(unsafeValue(def.Value), true) }

func (e *Evaluator) bindBelowParams(v *variable) binding {
	if v.hasFacts {
		if b, ok := e.bindAmongFacts(v); ok {
			return b
		}
	}
	if b := e.bindDefinition(v); b.def != nil {
		return e.unlessBlended(v, b)
	}
	return binding{fact: e.magic(v)}
}

func (e *Evaluator) bindAmongFacts(v *variable) (binding, bool) {
	if b, ok := e.bindFact(e.host.facts[v]); ok {
		return b, true
	}
	if b, ok := e.bindFact(e.host.included[v]); ok {
		return b, true
	}
	if f := e.host.grouped[v]; f != nil && !e.host.isInHostVars(v.name) {
		if b := e.bindDefinition(v); b.def == nil || b.isDefault || b.def == e.View.scope.Play.Inventory.Defs[v.name] {
			return e.bindFact(f)
		}
	}
	return binding{}, false
}

func (e *Evaluator) bindFact(f *Fact) (binding, bool) {
	for ; f != nil; f = f.earlier {
		if f.clock > e.View.clock {
			continue
		}
		if seen := e.visibility(f); seen.mayHold {
			return binding{fact: f, isConditional: !seen.holds}, true
		}
		e.Spend(1)
	}
	return binding{}, false
}

func (e *Evaluator) bindDefinition(v *variable) binding {
	s := e.View.scope
	if def := v.inCall(&v.taskVars, s.taskVars); def != nil {
		return binding{def: def, isPassed: true}
	}
	inPlay := e.lookInPlay(v)
	roleDefault := inPlay.roleDefault
	if v.lastOfRole >= s.Play.ordinal {
		if def := v.roleVars.find(s.roleVars, v.name); def != nil {
			return binding{def: def}
		}
		roleDefault = cmp.Or(v.defaults.find(s.defaults, v.name), roleDefault)
	}
	if inPlay.def != nil || inPlay.isPerHost {
		// A play that overrides a role's default calls the role with that value.
		return binding{def: inPlay.def, isPassed: inPlay.isOwn && roleDefault != nil}
	}
	return binding{def: roleDefault, isDefault: roleDefault != nil}
}

// Overridden returns a connection variable that a task, block or include sets, or else the keyword that it beats.
func (e *Evaluator) Overridden(s *Scope, keyword *yaml.Node, name string) *yaml.Node {
	v := e.variable(name)
	if def := cmp.Or(v.params.find(s.params, name), v.taskVars.find(s.taskVars, name)); def != nil {
		return def.Value
	}
	return keyword
}

// Definition returns what a file or a keyword defines a variable as, or nil.
func (e *Evaluator) Definition(name string) *yaml.Node {
	if def := e.bind(e.variable(name)).def; def != nil {
		return def.Value
	}
	return nil
}
