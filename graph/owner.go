package graph

import "iter"

// An Owner is one instance of a task (per include path and loop item), of a Terraform resource or of a CI command.
type Owner struct {
	Run *Run
	// Type is the module's full name, such as "ansible.builtin.copy", or the resource type.
	Type string
	// Name is the task's name as written, or the resource's address with its module path and instance key.
	Name string
	// Address is that of a Terraform resource, and nil for any other owner.
	Address Address
	// Unit is how a message refers to the owner from elsewhere: "role base", `task "Set up"`, "module.web.aws_vpc.this".
	Unit string
	// Role is the Ansible role that holds the task, if any. A nested one has its full name, as in "kubernetes/node".
	Role string
	// Routine is equal for the tasks of one role or one play. Steps that undo each other there are deliberate. In a role,
	// it is the role's folder.
	Routine string
	// At is the line that opens the task or block; Body is all of it. Instances of one task or block share both.
	At, Body Span
	// Via is the last step of the chain that led here.
	Via *Step
	// Args holds the evaluated arguments under their canonical names. A nested Terraform block is a list of maps.
	// Owners may share the map, so do not change it.
	Args map[string]Arg
	// When is the condition under which the instance is applied to a host that has run the code before. FirstRun also
	// covers one that has not: it leaves open which paths exist and which tasks report a change.
	When, FirstRun *Condition
	// Setup holds the settings that must be changed for the instance to be applied. When includes them, and Args and Claims
	// are those of that setup. It is empty for what is on by default.
	Setup Setup
	// InAnySetup is When, however all the settings are chosen.
	InAnySetup *Condition
	// Guards is the innermost of the written conditions that the repository's values do not make true.
	Guards *Guard
	Claims []*Claim
	// Seeds holds the contents that the task writes only where the file is missing. They are no demands, and only
	// Graph.Content tells them.
	Seeds []*Claim
	// Footing is nil for a task that is not known to need or bring anything.
	Footing *Footing
	// Module is set for a task whose module has a record.
	Module *Module
	// ImpactOf is set for a task. Few tasks are asked, so Impact calls it on demand.
	ImpactOf func(*Owner) Impact
	// Dependencies is set for a task where the graph was loaded with traces. It evaluates on each call, and needs the
	// files as Graph.Content does.
	Dependencies func() []Dependency
	// Environment holds the own and inherited environment keywords of a command or an unmodelled task, in such a graph.
	// It may hold secrets.
	Environment []Value
	// Mentions holds the paths that a module without a record is given.
	Mentions []Mention
	// Churn lists the reasons for which the owner changes something on every run, whatever the others do.
	Churn []Churn

	// CheckMode is the task's own or inherited check_mode keyword: unset, "true" or "false".
	CheckMode Value
	// User is the account that a task with a record runs as, going by its keywords. It may be a symbol.
	User string
	// Tags holds the task's own and inherited tags. Owners may share the slice.
	Tags []string
	// Register is the variable that takes the task's result.
	Register string
	// Reads lists the results that its conditions, loop and arguments depend on, also through variables and facts.
	// Template files are not searched. Owners may share the slice.
	Reads []Result
	// Notifies lists the names of the handlers that a change triggers.
	Notifies []string
	// Unheard holds those that no handler of the play answers to, where the graph was loaded with traces.
	Unheard []string
	// NotifiedBy lists the tasks that trigger a handler.
	NotifiedBy []*Owner

	// ResourceType is set for every Terraform resource.
	ResourceType *ResourceType
	// Lifecycle is nil for a task and for a resource without that block.
	Lifecycle *Lifecycle
	// Command is nil outside a pipeline.
	Command *Command
	// Sizes lists the counts that a resource fixes or scales.
	Sizes []Size
	// Store is set for every resource whose type holds data.
	Store *Store
	// Lock is the scope in which a resource forbids deletions, as Store.Within spells it.
	Lock string
	// Findable is set where data sources can find the resource's object by something other than its id. Lookups are the
	// data sources of that kind which the resource points at, and those that they point at.
	Findable *Lookup
	Lookups  []Lookup
	// Handles are the texts by which other resources refer to this one. They may hold symbols and secrets, so they
	// are compared and never shown.
	Handles []string

	// The flags stand together, since a large project has a hundred thousand owners.

	// Installed marks third-party code, which is reported only where it meets the project's own.
	Installed bool
	// InOthersSetup marks a further instance of a task, which only tells what it demands once a rival's settings are changed.
	InOthersSetup bool
	// MayFail tells that the run goes on if the module fails: by ignore_errors, failed_when or a rescue.
	MayFail bool
	// AfterGap tells that the run has passed a role or a file of tasks that could not be followed.
	AfterGap bool
	// Unmodelled marks a task for which no claims are made: its module is not known, or it is ReadOnly.
	Unmodelled bool
	// ReadOnly marks a task that only steers or watches the run, as set_fact, assert, debug and the _info modules do.
	ReadOnly bool
	// Secret marks a task under no_log. Of its arguments, only what Claim.Name and Claim.Says tell may be printed.
	Secret bool
	// HasWhen and HasChangedWhen tell that the author has written a condition for the task, or said when it counts as a change.
	HasWhen, HasChangedWhen bool
	// HidesChange marks a task with changed_when: false, and ForcesChange one with changed_when: true.
	HidesChange, ForcesChange bool
	// Delegated marks a task that acts on another host than its play's.
	Delegated bool
	// RunsOnce marks a task that one host may run for all.
	RunsOnce bool
	// DelegatedToController marks a task that is sent to the machine that runs Ansible.
	DelegatedToController bool
	// Handler marks a handler. It runs only when one of NotifiedBy changes something.
	Handler bool
}

// Owners yields the owners of every run.
func (g *Graph) Owners() iter.Seq[*Owner] {
	return func(yield func(*Owner) bool) {
		for _, run := range g.Runs {
			for _, owner := range run.Owners {
				if !yield(owner) {
					return
				}
			}
		}
	}
}

// An Arg is one evaluated argument.
type Arg struct {
	Value Value
	// At runs from the argument's name to the end of its value; ValueAt is the value alone, with any quotes.
	At, ValueAt Span
	// Origins lists the variables that the value was read from, nearest first.
	Origins []Origin
	Syntax  ArgSyntax
}

// ArgSyntax is how a task's argument is written, which a fix needs to know.
type ArgSyntax struct {
	Style ArgStyle
	// Shared tells that an alias repeats the argument or its value elsewhere.
	Shared bool
	// InAnchor tells that the mapping which holds the argument has an anchor.
	InAnchor bool
	// AsJinja is set where the value is a mapping. It returns a Jinja expression of the same value and the comments
	// that stand in the mapping, or false where no expression is sure to mean the same.
	AsJinja func() (expression string, comments []string, ok bool)
}

// An ArgStyle is one of the ways to write an argument.
type ArgStyle byte

// The styles. An argument that is computed, or whose exact position is unknown, has none.
const (
	BlockStyle    ArgStyle = iota + 1 // state: latest
	FlowStyle                         // {state: latest}
	KeyValueStyle                     // state=latest
)

// A Mention is a path that a task may look after. It is no claim, and is never shown.
type Mention struct {
	Path string
	// MayRemove tells that the task's state may be absent.
	MayRemove bool
}

// A Result is what a task registers.
type Result struct {
	Name string
	// At is that of the task's owners. A task that is always skipped has a result and no owner.
	At Span
}

// An Origin is the definition of a variable that a value depends on.
type Origin struct {
	Name  string
	Value Value
	At    Span
}

// A Dependency is a variable or a file that an instance of a task depends on, even indirectly.
type Dependency struct {
	// Name is empty for a file.
	Name string
	// At is the definition that wins, or the whole file. It is zero where no one place defines the variable.
	At Span
	// Decides marks one that bears only on whether, and how often, the task runs.
	Decides bool
	// Undefined marks a variable that nothing defines for the task, not even a file that cannot be read.
	Undefined bool
}
