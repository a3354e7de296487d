package graph

// An Owner is one instance of a task (per include path and loop item), of a Terraform resource or of a CI command.
type Owner struct {
	Run *Run
	// Type is the module's full name, such as "ansible.builtin.copy", or the resource type.
	Type string
	// Name is the task's name as written, or the resource's address with its module path and instance key.
	Name string
	// Unit is how a message refers to the owner from elsewhere: "role base", `task "Set up"`, "module.web.aws_vpc.this".
	Unit string
	// Role is the Ansible role that holds the task, if any.
	Role string
	// Routine is equal for the tasks of one role or one play. Steps that undo each other there are deliberate.
	Routine string
	// Installed marks third-party code, which is reported only where it meets the project's own.
	Installed bool
	// At is the line that opens the task or block; Body is all of it. Instances of one task or block share both.
	At, Body Span
	// Via is the last step of the chain that led here.
	Via *Step
	// Args holds the evaluated arguments under their canonical names. A nested Terraform block is a list of maps.
	// Owners may share the map, so do not change it.
	Args map[string]Arg
	// When is the condition under which the instance is applied.
	When   *Condition
	Claims []*Claim
	// Churn lists the reasons for which the owner changes something on every run, whatever the others do.
	Churn []Churn

	// Secret marks a task under no_log. Of its arguments, only what Claim.Name and Claim.Says tell may be printed.
	Secret bool
	// CheckMode is the task's own or inherited check_mode keyword: unset, "true" or "false".
	CheckMode Value
	// Notifies lists the names of the handlers that a change triggers.
	Notifies []string
	// Handler marks a handler. It runs only when one of NotifiedBy changes something.
	Handler    bool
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
	// Handles are the texts by which other resources refer to this one. They may hold symbols and secrets, so they
	// are compared and never shown.
	Handles []string
}

// An Arg is one evaluated argument.
type Arg struct {
	Value Value
	// At runs from the argument's name to the end of its value; ValueAt is the value alone, with any quotes.
	At, ValueAt Span
	// Origins lists the variables that the value was read from, nearest first.
	Origins []Origin
}

// An Origin is the definition of a variable that a value depends on.
type Origin struct {
	Name  string
	Value Value
	At    Span
}
