package ansible

import (
	"cmp"
	"slices"

	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A binding is what a name means in one view. Equal bindings of equal inputs have equal values.
type binding struct {
	def  *vars.Def
	fact *fact
	// isDefault marks a role default; unsure marks a fact whose condition the view leaves open.
	isDefault, unsure bool
}

// A variable is one evaluator's record of a name. It keeps what each level of precedence last said, because a name is
// resolved again for every result that read it, and mostly in the same role and play.
type variable struct {
	name  string
	extra *vars.Def
	// hasFacts is set once a task has given the variable a value, on any host.
	hasFacts                             bool
	params, taskVars, roleVars, defaults frameLookup
	inPlay                               playLookup
	// unset stands for the variable where no file defines it, and sealed where an unreadable one may.
	unset, sealed *fact
	// answer is set for a question about the host or the files, which no task or file can override.
	answer func() jinja.Value
}

func (e *evaluator) variable(name string) *variable {
	v := e.known[name]
	if v == nil {
		v = &variable{name: name, extra: e.extraVars.Defs[name]}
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

// A playLookup is what a play and its first published roles say of a name.
type playLookup struct {
	play      *playScope
	published int
	// def beats role defaults, and roleDefault loses to those of the role being run.
	def, roleDefault *vars.Def
	isPerHost        bool
}

func (e *evaluator) lookInPlay(v *variable) *playLookup {
	play, last := e.view.scope.play, &v.inPlay
	visible := len(play.published)
	for visible > 0 && play.published[visible-1].clock > e.view.clock {
		visible--
	}
	if last.play != play || last.published > visible {
		*last = playLookup{play: play, roleDefault: play.defaults.Defs[v.name], isPerHost: e.host.class.PerHost[v.name]}
		for _, set := range [...]*vars.Set{&play.roleVars, &play.vars, &play.inventory} {
			if last.def == nil {
				last.def = set.Defs[v.name]
			}
		}
	}
	for ; last.published < visible; last.published++ {
		r := play.published[last.published].role
		last.def, last.roleDefault = cmp.Or(r.vars.Defs[v.name], last.def), cmp.Or(r.defaults.Defs[v.name], last.roleDefault)
	}
	return last
}

// bind resolves a name by Ansible's precedence.
func (e *evaluator) bind(v *variable) binding {
	if v.answer != nil {
		return binding{fact: e.host.answer(v)}
	}
	s := e.view.scope
	if f := s.findLocal(v.name); f != nil {
		return binding{fact: f}
	}
	if v.extra != nil {
		return binding{def: v.extra}
	}
	if def := v.params.find(s.params, v.name); def != nil && (!e.host.required[v] || !isBlank(def)) {
		return binding{def: def}
	}
	return e.bindBelowParams(v)
}

func isBlank(def *vars.Def) bool { return isEmpty(literal(def.Value, unsafeValue), true) }

func (e *evaluator) bindBelowParams(v *variable) binding {
	if v.hasFacts {
		if b, ok := e.bindAmongFacts(v); ok {
			return b
		}
	}
	switch b := e.bindDefinition(v); {
	case b.def == nil:
		return binding{fact: e.magic(v)}
	case e.view.scope.play.mergesHashes && e.isBlended(v, b.def):
		return binding{fact: e.host.input(v.name)}
	default:
		return b
	}
}

func (e *evaluator) bindAmongFacts(v *variable) (binding, bool) {
	if b, ok := e.bindFact(e.host.facts[v]); ok {
		return b, true
	}
	if b, ok := e.bindFact(e.host.included[v]); ok {
		return b, true
	}
	if f := e.host.grouped[v]; f != nil {
		if b := e.bindDefinition(v); b.def == nil || b.isDefault || b.def == e.view.scope.play.inventory.Defs[v.name] {
			return e.bindFact(f)
		}
	}
	return binding{}, false
}

// isBlended reports whether hash_behaviour = merge mixes a mapping with another definition of its name.
func (e *evaluator) isBlended(v *variable, def *vars.Def) bool {
	s := e.view.scope
	others := []*vars.Def{v.defaults.find(s.defaults, v.name), s.play.defaults.Defs[v.name], s.play.inventory.Defs[v.name], s.play.vars.Defs[v.name]}
	return def.Value.Kind == yaml.Mapping && slices.ContainsFunc(others, func(other *vars.Def) bool { return other != nil && other != def })
}

func (e *evaluator) bindFact(f *fact) (binding, bool) {
	for ; f != nil; f = f.earlier {
		if f.clock > e.view.clock {
			continue
		}
		if seen := f.seenWhere(e.view.when); seen.mayHold {
			return binding{fact: f, unsure: !seen.holds}, true
		}
		e.Spend(1)
	}
	return binding{}, false
}

func (e *evaluator) bindDefinition(v *variable) binding {
	s := e.view.scope
	if def := v.taskVars.find(s.taskVars, v.name); def != nil {
		return binding{def: def}
	}
	if def := v.roleVars.find(s.roleVars, v.name); def != nil {
		return binding{def: def}
	}
	inPlay := e.lookInPlay(v)
	if inPlay.def != nil || inPlay.isPerHost {
		return binding{def: inPlay.def}
	}
	def := cmp.Or(v.defaults.find(s.defaults, v.name), inPlay.roleDefault)
	return binding{def: def, isDefault: def != nil}
}
