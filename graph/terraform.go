package graph

// A Size is a count that a resource fixes or that an autoscaler moves. Within a run, two Sizes with a key in common
// are the same count.
type Size struct {
	// Keys may hold symbols and secrets, so they are compared and never shown.
	Keys []string
	// Attribute is the argument that fixes the count, as ignore_changes spells it. It is empty for an autoscaler.
	Attribute string
	// Required tells that leaving the argument out does not end the demand.
	Required bool
	// When includes the owner's condition.
	When *Condition
	At   Span
}

// A Store is the data that goes when a resource is destroyed.
type Store struct {
	// Guard is the type's own argument against deletion, if it has one.
	Guard string
	// Unguarded is the condition under which that argument does not stop a deletion. It ignores prevent_destroy.
	Unguarded *Condition
}

// A Lifecycle is a Terraform resource's lifecycle block, after override files.
type Lifecycle struct {
	Ignored        []Ignored
	ReplaceTrigger bool // replace_triggered_by is set
	PreventDestroy bool
}

// Ignored is one entry of ignore_changes.
type Ignored struct {
	// Path holds attribute names, map keys and indexes, such as metadata, 0, annotations. It is empty for all.
	Path []string
	At   Span
}
