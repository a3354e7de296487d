package eval

import (
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A View is a point of the walk from which variables are read. It stays valid as the walk goes on, so what few
// readers need, such as a rendered template, can be computed later or never.
type View struct {
	scope *Scope
	// clock counts the facts that had been set.
	clock int
	// when is known to hold here. It picks among facts that were set under conditions.
	when *graph.Condition
	// setup is that which when needs.
	setup *setup
}

// A Scope is the variables that nesting brings into sight. It is copied, never changed.
type Scope struct {
	Play *PlayScope
	// The role's defaults and vars, with those of the roles that led to it.
	defaults, roleVars *frame
	// taskVars come from blocks, imports and tasks. They lose to set_fact, and params beat it.
	taskVars, params *frame
	locals           *local
	// Roles lists the roles being run, innermost first, and dir holds the current task file.
	Roles []*project.Role
	Dir   string
	// callers lists the roles that included or imported the current one, innermost first.
	callers []*project.Role
}

// NewScope returns the scope at the top of a play.
func NewScope(play *PlayScope) *Scope { return &Scope{Play: play, Dir: play.Dir} }

// WithVars adds the variables of a block, an import or a task.
func (s *Scope) WithVars(set vars.Set) *Scope {
	if len(set.Defs) == 0 {
		return s
	}
	inner := *s
	inner.taskVars = s.taskVars.with(set, nil)
	return &inner
}

// WithParams adds the parameters of a role or an include.
func (s *Scope) WithParams(set vars.Set) *Scope {
	inner := *s
	inner.params = s.params.with(set, nil)
	return &inner
}

// InFile returns the scope inside a task file.
func (s *Scope) InFile(name string) *Scope {
	inner := *s
	inner.Dir = path.Dir(name)
	return &inner
}

// InRole returns the scope inside the last of these roles, whose variables stand in front of the others'.
func (s *Scope) InRole(withDependencies []*project.Role) *Scope {
	inner := *s
	for _, r := range withDependencies {
		inner.defaults, inner.roleVars = inner.defaults.with(r.Defaults, r), inner.roleVars.with(r.Vars, r)
	}
	inner.Roles = slices.Concat(withDependencies[len(withDependencies)-1:], s.Roles)
	return &inner
}

// Role returns the role being run, or nil.
func (s *Scope) Role() *project.Role {
	if len(s.Roles) == 0 {
		return nil
	}
	return s.Roles[0]
}

// PlayScope is what every task of one play sees on one host. Only its unexported fields change.
type PlayScope struct {
	// File holds the play. It is nil where a role or a task file runs by itself.
	File      *graph.File
	Dir       string
	Inventory vars.Set
	Vars      vars.Set
	// Defaults and roleVars merge those of all the play's roles.
	Defaults, RoleVars vars.Set
	// published holds roles that an import or a public include exposed during the play.
	published []publication
	// Settings are those of ansible.cfg, and Tags is what the run selects.
	Settings *settings.Settings
	Tags     settings.Tags
	// Extra holds the extra variables of one invocation, which beat the project's. Both are unset in a plain run.
	Extra      vars.Set
	Invocation *graph.Invocation
	Info       *PlayInfo
	// MayLackFacts tells that no play has surely gathered facts, or that they are no variables of their own.
	MayLackFacts bool

	// ordinal numbers the plays of an evaluator, and noted holds the roles that it has compared with this one. In a copy,
	// self tells that they are yet to be set.
	self    *PlayScope
	ordinal int32
	noted   map[*project.Role]bool
}

type publication struct {
	clock int
	role  *project.Role
}

// A frame is a set of definitions in front of others of the same precedence.
type frame struct {
	defs    map[string]*vars.Def
	role    *project.Role
	outer   *frame
	isNoted bool
}

func (f *frame) with(set vars.Set, of *project.Role) *frame {
	if len(set.Defs) == 0 {
		return f
	}
	return &frame{defs: set.Defs, role: of, outer: f}
}

// A local is a loop variable, which nothing overrides.
type local struct {
	name    string
	fact    *Fact
	outer   *local
	isNoted bool
}

// WithLocal adds a loop variable.
func (s *Scope) WithLocal(name string, f *Fact) *Scope {
	inner := *s
	inner.locals = &local{name: name, fact: f, outer: s.locals}
	return &inner
}

// Local returns the value of a loop variable, or nil.
func (s *Scope) Local(name string) jinja.Value {
	if f := s.findLocal(name); f != nil {
		return f.result.Value
	}
	return nil
}

func (s *Scope) findLocal(name string) *Fact {
	for l := s.locals; l != nil; l = l.outer {
		if l.name == name {
			return l.fact
		}
	}
	return nil
}
