package ansible

import (
	"github.com/driftvet/driftvet/graph"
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
}

// role returns the role being run, or nil.
func (s *scope) role() *role {
	if len(s.roles) == 0 {
		return nil
	}
	return s.roles[0]
}

// playScope is what every task of one play sees on one host. Only published may change.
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
	// openBefore counts the facts that may be what it held before.
	openBefore int
	seen       sighting

	// def is evaluated where it is read, as include_vars does. Otherwise compute runs once, to fill in result.
	def     *vars.Def
	compute func() *result
	result  *result
	at      graph.Span
}

// A sighting tells whether a fact's condition holds where another does.
type sighting struct {
	where                   *graph.Condition
	isKnown, holds, mayHold bool
}

// seenWhere keeps its last answer, since each expression of a task asks again.
func (f *fact) seenWhere(where *graph.Condition) sighting {
	if !f.seen.isKnown || f.seen.where != where {
		holds := where.Implies(f.when)
		f.seen = sighting{where, true, holds, holds || graph.And(where, f.when) != graph.Never}
	}
	return f.seen
}

func knownFact(value jinja.Value) *fact { return &fact{result: &result{value: value}} }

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
