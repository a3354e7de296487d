package graph

import (
	"slices"
	"strings"
)

// A Step is one link of the chain that leads to an owner: playbook, play, role and include, or root and module.
type Step struct {
	Parent *Step
	Kind   StepKind
	// Name is a playbook's, root's or script's path, an included file's base name, or else the name as written.
	Name string
	// Address is that of a module call.
	Address Address
	At      Span
	// Body is all of a module call.
	Body Span
	// GathersFacts marks a play that may do so.
	GathersFacts bool
	// Connection is set for a play.
	Connection *Connection
}

// A Connection is how a play gets onto its hosts.
type Connection struct {
	// User is the account that it logs in as, or LoginUser where the project does not tell. Port is empty for the usual one.
	User, Port string
	// Keywords holds hosts, and then the play's other keywords that bear on it, each from its name to the end of its value.
	Keywords []Span
}

// A StepKind is the word for a kind of step. A script has none.
type StepKind string

// The kinds of step.
const (
	PlaybookStep StepKind = "playbook"
	PlayStep     StepKind = "play"
	RoleStep     StepKind = "role"
	IncludeStep  StepKind = "include"
	RootStep     StepKind = "root module"
	ModuleStep   StepKind = "module"
	JobStep      StepKind = "job"
	ActionStep   StepKind = "action"
	FunctionStep StepKind = "function"
	ScriptStep   StepKind = ""
)

// String returns the step for a message, such as "play web" or "role base".
func (s *Step) String() string { return strings.TrimPrefix(string(s.Kind)+" "+s.Name, " ") }

// Chain returns the steps that lead to the owner, outermost first.
func (o *Owner) Chain() []*Step {
	var chain []*Step
	for step := o.Via; step != nil; step = step.Parent {
		chain = append(chain, step)
	}
	slices.Reverse(chain)
	return chain
}

// Innermost returns the nearest step of a kind on the way to the owner, or nil.
func (o *Owner) Innermost(kind StepKind) *Step {
	step := o.Via
	for step != nil && step.Kind != kind {
		step = step.Parent
	}
	return step
}
