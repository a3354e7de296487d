package ansible

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A view is a point of the walk from which variables are read. It stays valid as the walk goes on, so what few
// readers need, such as a rendered template, can be computed later or never.
type view struct {
	scope *scope
	// clock counts the facts that had been set.
	clock int
	// when is known to hold here. It picks among facts that were set under conditions.
	when *graph.Condition
}

// A scope is the variables that nesting brings into sight. It is copied, never changed.
type scope struct {
	play *playScope
	// The role's defaults and vars, with those of the roles that led to it.
	defaults, roleVars *frame
	// taskVars come from blocks, imports and tasks. They lose to set_fact, and params beat it.
	taskVars, params *frame
	locals           *local
	// roles lists the roles being run, innermost first, and dir holds the current task file.
	roles []*role
	dir   string
	// roleDirs spells roles as a key.
	roleDirs string
}

// role returns the role being run, or nil.
func (s *scope) role() *role {
	if len(s.roles) == 0 {
		return nil
	}
	return s.roles[0]
}

// playScope is what every task of one play sees.
type playScope struct {
	dir       string
	inventory vars.Set
	vars      vars.Set
	// defaults and roleVars merge those of all the play's roles.
	defaults, roleVars vars.Set
	// published holds roles that an import or a public include exposed during the play.
	published    []publication
	mergesHashes bool
}

type publication struct {
	clock int
	role  *role
}

// A frame is a set of definitions in front of others of the same precedence.
type frame struct {
	defs  map[string]*vars.Def
	outer *frame
}

func (f *frame) with(set vars.Set) *frame {
	if len(set.Defs) == 0 {
		return f
	}
	return &frame{set.Defs, f}
}

func (f *frame) find(name string) *vars.Def {
	for ; f != nil; f = f.outer {
		if def := f.defs[name]; def != nil {
			return def
		}
	}
	return nil
}

// A local is a loop variable, which nothing overrides.
type local struct {
	name  string
	fact  *fact
	outer *local
}

func (s *scope) withLocal(name string, f *fact) *scope {
	inner := *s
	inner.locals = &local{name, f, s.locals}
	return &inner
}

// A fact is a value that the walk gave a variable: by set_fact, register, include_vars or a loop.
type fact struct {
	clock int
	// when is the condition under which it was set; otherwise the variable keeps what it had before.
	when    *graph.Condition
	earlier *fact
	before  binding

	// def is evaluated where it is read, as include_vars does. Otherwise compute runs once, to fill in result.
	def     *vars.Def
	compute func() *result
	result  *result
	at      graph.Span
}

func knownFact(value jinja.Value) *fact { return &fact{result: &result{value: value}} }

// A binding is what a name means in one view. Equal bindings of equal inputs have equal values.
type binding struct {
	def  *vars.Def
	fact *fact
	// isDefault marks a role default; unsure marks a fact whose condition the view leaves open.
	isDefault, unsure bool
}

// bind resolves a name by Ansible's precedence.
func (e *evaluator) bind(name string) binding {
	s := e.view.scope
	if f := s.findLocal(name); f != nil {
		return binding{fact: f}
	}
	if def := e.extraVars.Defs[name]; def != nil {
		return binding{def: def}
	}
	if def := s.params.find(name); def != nil && (e.host.required[name] == nil || !isBlank(def)) {
		return binding{def: def}
	}
	return e.bindBelowParams(name)
}

func isBlank(def *vars.Def) bool { return isEmpty(literal(def.Value, unsafeValue), true) }

func (e *evaluator) bindBelowParams(name string) binding {
	if b, ok := e.bindFact(e.host.facts[name]); ok {
		return b
	}
	if b, ok := e.bindFact(e.host.included[name]); ok {
		return b
	}
	b := e.bindDefinition(name)
	if f := e.host.grouped[name]; f != nil && (b.def == nil || b.isDefault || b.def == e.view.scope.play.inventory.Defs[name]) {
		if grouped, ok := e.bindFact(f); ok {
			return grouped
		}
	}
	if b.def != nil {
		if e.view.scope.play.mergesHashes && e.isBlended(b.def) {
			return binding{fact: e.host.input(name)}
		}
		return b
	}
	return binding{fact: e.magic(name)}
}

// isBlended reports whether hash_behaviour = merge mixes a mapping with another definition of its name.
func (e *evaluator) isBlended(def *vars.Def) bool {
	play := e.view.scope.play
	others := []*vars.Def{e.view.scope.defaults.find(def.Name), play.defaults.Defs[def.Name], play.inventory.Defs[def.Name], play.vars.Defs[def.Name]}
	return def.Value.Kind == yaml.Mapping && slices.ContainsFunc(others, func(other *vars.Def) bool { return other != nil && other != def })
}

func (e *evaluator) bindFact(f *fact) (binding, bool) {
	for ; f != nil; f = f.earlier {
		switch {
		case f.clock > e.view.clock:
		case e.view.when.Implies(f.when):
			return binding{fact: f}, true
		case graph.And(e.view.when, f.when) != graph.Never:
			return binding{fact: f, unsure: true}, true
		}
	}
	return binding{}, false
}

func (e *evaluator) bindDefinition(name string) binding {
	s := e.view.scope
	def := s.taskVars.find(name)
	if def == nil {
		def = s.roleVars.find(name)
	}
	if def == nil {
		def = e.published(name, func(r *role) vars.Set { return r.vars })
	}
	for _, set := range [...]*vars.Set{&s.play.roleVars, &s.play.vars, &s.play.inventory} {
		if def == nil {
			def = set.Defs[name]
		}
	}
	if def != nil || e.host.class.PerHost[name] {
		return binding{def: def}
	}
	if def = s.defaults.find(name); def == nil {
		def = e.published(name, func(r *role) vars.Set { return r.defaults })
	}
	if def == nil {
		def = s.play.defaults.Defs[name]
	}
	return binding{def: def, isDefault: def != nil}
}

func (e *evaluator) published(name string, setOf func(*role) vars.Set) *vars.Def {
	for _, p := range slices.Backward(e.view.scope.play.published) {
		if def := setOf(p.role).Defs[name]; def != nil && p.clock <= e.view.clock {
			return def
		}
	}
	return nil
}

// local returns the value of a loop variable, or nil.
func (s *scope) local(name string) jinja.Value {
	if f := s.findLocal(name); f != nil {
		return f.result.value
	}
	return nil
}

func (s *scope) findLocal(name string) *fact {
	for l := s.locals; l != nil; l = l.outer {
		if l.name == name {
			return l.fact
		}
	}
	return nil
}
