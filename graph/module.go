package graph

// A Module holds the facts of an Ansible module's record that analyses and rules need.
type Module struct {
	Traits Trait
	// Undo returns the task that takes back one of the module's claims, or nil where none can be spelled.
	Undo func(*Claim) *Undoing
	// RemovedBy is how the module asks for a removal, such as "state: absent". It is empty if the module cannot.
	RemovedBy string
	// Newest lists its own words for "state: latest", which install a package or upgrade it.
	Newest []string
}

// A Trait is one thing that is true of a module.
type Trait uint

// The traits of modules.
const (
	OwnsFile           Trait = 1 << iota // a path that it creates is its own, and no mere home for an entry
	ManagesCloud                         // its objects belong to no host
	RunsCommand                          // it takes a command line, and reports a change whatever it finds
	MakesTemporary                       // it creates a path with a new name on each run
	ReadsTimes                           // its result holds the times of its path
	ChecksOut                            // its version is a revision in a repository
	TakesDeleteOptions                   // it sends delete_options to a Kubernetes server
	TakesExtras                          // a package's name may end in extras, as in flask[async]
	TakesScopes                          // a package's name may start with a scope, as in @types/node
	ActsOffHost                          // what it changes is the inventory in memory, the controller or a scratch file
	RefreshesIndex                       // it can refresh a package index, and reports that as a change
	TakesTags                            // its cloud object has the tags in the argument of that name
	Installs                             // it installs packages, whose files, accounts and services cannot be told
	HasFooting                           // all that it makes is in its claims and its Footing
	Mirrors                              // its purge deletes what a source folder lacks
	HoldsData                            // removing its object destroys what no run brings back
	RunsService                          // what it starts or enables is a program that goes on running
)

// Has reports whether the module has a trait. A nil module has none.
func (m *Module) Has(trait Trait) bool { return m != nil && m.Traits&trait != 0 }

// An Undoing is a task that removes or stops what another made.
type Undoing struct {
	Module string
	Args   []UndoingArg
	// Missing is part of the message with which the module fails once there is nothing left to stop, if it does.
	Missing string
	// Idle is the exit code of a command that finds nothing left to do, if that is not 0.
	Idle int
}

// An UndoingArg is one argument of an Undoing.
type UndoingArg struct {
	Name  string
	Value Value
	// IsFreeText marks a value that may not be printed, and IsFlag one that is a boolean.
	IsFreeText, IsFlag bool
	// LogsIn marks one that reaches a server, and does not name the object.
	LogsIn bool
}

// A Place tells where a resource is kept. The resource goes when its file, folder or account does.
type Place struct {
	// Name is the resource's key less the place: "flask" for "flask in /opt/venv".
	Name string
	// Path and User may be empty. PathPrefix starts the path where the module chooses the file's name.
	Path, PathPrefix, User string
	// Holders lists what else takes it along, such as its database. They have no scope.
	Holders []Resource
}

// LocalName returns the resource's key less its place.
func (c *Claim) LocalName() string {
	if c.Place == nil {
		return c.Resource.Key
	}
	return c.Place.Name
}

// A Churn is one reason for which an owner is not idempotent.
type Churn struct {
	Kind ChurnKind
	// Resource is zero where the change is to no known one. Hidden is as in a Claim.
	Resource Resource
	Hidden   bool
	// Argument causes the change. Aspect is set for VolatileDemand, and Action, such as "restarted", for RepeatedAction.
	// For ReadBack, Action is what the service does, and Remedy what to write.
	Argument, Action, Remedy string
	Aspect                   Aspect
	// When includes the owner's condition.
	When *Condition
	At   Span
}

// A ChurnKind is a way in which an owner changes something on every run.
type ChurnKind int

// The kinds of churn. A volatile value holds the time or is random.
const (
	BareCommand      ChurnKind = iota // a command with neither creates nor removes
	RepeatedAction                    // a restart, a reinstall or the like
	Touch                             // a file gets new times
	VolatileDemand                    // the whole of an aspect is volatile
	VolatileEdit                      // an edit writes a volatile value
	VolatilePassword                  // a password is hashed with a random salt
	VolatileArgument                  // a Terraform argument is volatile
	VolatileTrigger                   // so is one that exists to force a change
	EqualMarkers                      // a block's two markers are the same
	MultilineMarker                   // a block's marker holds a newline
	MultilineOption                   // an INI value holds a newline
	MultilineLine                     // a line holds a newline
	RematchedLine                     // a rewritten line matches its pattern again
	RematchedText                     // so does replaced text
	UnorderedSet                      // a file lists the members of a set in no fixed order
	ReadBack                          // the service keeps another value than the one written
	VolatileDefault                   // a provider gives its resources a volatile tag
	FleetingDownload                  // a download lies where a reboot removes it
)
