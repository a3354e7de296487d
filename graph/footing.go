package graph

// A Footing is what a task finds or leaves on a host besides its claims. Owners may share it.
type Footing struct {
	// Needs holds what the task fails without.
	Needs []Thing
	// Brings holds what comes with its claims, such as a new user's home folder.
	Brings []Thing
	// Creates is the path that a command says it makes, or zero.
	Creates Resource
}

// A Thing is a resource that exists.
type Thing struct {
	Resource Resource
	// When is what must hold besides the owner's condition.
	When *Condition
	// At is the argument that names it.
	At Span
	// IsFolder marks a path that is a folder, and Subtree one that is brought with entries which cannot be told.
	IsFolder, Subtree bool
	// OnlyToWrite marks a folder that a task does not miss under --check.
	OnlyToWrite bool
	// Hidden is as in a Claim.
	Hidden bool
}
