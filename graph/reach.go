package graph

// A Reach tells which text an edit of a file can bear on. It lets edits be matched by a search, and not pair by pair.
type Reach struct {
	// Rewrites describes the text that the edit may change or remove, and Follows that which decides where it inserts.
	// Follows is nil for an edit that looks for no such place.
	Rewrites, Follows *Clues
	// Encloses tells that the edit also removes what others insert among its own lines.
	Encloses bool
}

// OnlyAdds is the reach of an edit that undoes no other.
var OnlyAdds = Reach{Rewrites: &Clues{{}}}

// Clues describe a text, which holds at least one string of each list if letter case is ignored. With no lists it may
// be any text.
type Clues [][]string
