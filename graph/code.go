package graph

// A CodeFile lists what one of the project's own files declares, whether or not a run reaches it.
type CodeFile struct {
	Tool Tool
	Path string
	// Statements holds, in source order, those that may manage something. Control flow and look-ups are left out.
	Statements []Statement
	// Includes holds the includes, imports and role entries that may lead here, as they are written.
	Includes []Include
	// Walked tells that a run which is no fragment entered the file, and CutShort that a limit ended such a run early.
	Walked, CutShort bool
	// InIdleRole marks a file of a role that no such run entered.
	InIdleRole bool
}

// A Statement is one task or block in the source. Its owners have the same At and Body.
type Statement struct {
	At, Body Span
	// Type is a module's short name or a resource type. It is empty where a template gives it.
	Type string
	// Handler and Rescue mark a task that runs only after another has changed something, or failed.
	Handler, Rescue bool
}

// An Include names a file or its role.
type Include struct {
	At Span
	// Name is as written. Computed marks a template, which may as well mean another file.
	Name     string
	Computed bool
}
