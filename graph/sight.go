package graph

// A Sight is a point of a run from which names can be looked up.
type Sight struct {
	Kind SightKind
	// At is all of a task, a play or an entry of roles. It is zero for the rest.
	At Span
	// Role is the folder of the role being run.
	Role string
	// Owner is set for an instance of a task that may run.
	Owner *Owner
	// Call is the address of a Terraform module's instance. It is empty for the root.
	Call string
	Viewer
}

// A SightKind tells where in a run a sight lies.
type SightKind byte

// The kinds of sight. A task has one for each item of its loop, and a play and a role have one at either end.
const (
	TaskSight SightKind = iota + 1
	PlaySight
	RoleSight
	ModuleSight
)

// A Viewer evaluates on each call, and needs the files as Graph.Content does. The sights of one Terraform run are for one
// goroutine at a time.
type Viewer interface {
	// Variable returns what a name that Names.At gave is bound to.
	Variable(Name) Binding
	// Find returns what any other name stands for. A span at the start of a file means the whole of it.
	Find(Name) []Span
}

// A Binding is what a variable means at one sight. It may hold secrets.
type Binding struct {
	Value Value
	// Undefined tells that there may be no value, and Defined that there may be one.
	Defined, Undefined bool
	// At holds the definition that wins, or those that may. It is empty for what the tool itself provides.
	At []Span
	// Sources holds the variable itself and all that it is computed from, without their values.
	Sources []Origin
	// Secret marks what is sensitive, or is set or read under no_log.
	Secret bool
	// PerHost tells that the hosts of the class differ in the value, and Registered that it is a task's result.
	PerHost, Registered bool
	// Setup holds the settings that must be changed for the variable to have this value.
	Setup Setup
}
