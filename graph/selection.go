package graph

import "slices"

// A Selection holds what tells a task's object from others of the same Resource. Findings are stored by the Resource,
// so it stays as the task writes it. A Selection may hold secrets: it is compared and never shown.
type Selection struct {
	// Key is the resource's key once the task's environment and working folder are applied. It may be empty.
	Key       string
	Selectors []Selector
}

// A Selector is one thing that bears on which object a task acts on. A task that lacks it takes the usual one.
type Selector struct {
	// Name may be shown: an argument, or words such as "control node".
	Name  string
	Value Value
	// IsLoose tells that two values may yet lead to one object, as two access keys may lead to one account.
	IsLoose bool
}

// SameObject tells whether two claims with one Object act on one thing. Where that is Undecided, it names the selector
// that leaves it so. What a task selects by, a Terraform resource is taken to share.
func (c *Claim) SameObject(other *Claim) (likeness Likeness, selector string) {
	if c.Selection == other.Selection || c.Owner.Run.Tool != other.Owner.Run.Tool {
		return Same, ""
	}
	for _, own := range slices.Concat(c.selectors(), other.selectors()) {
		a, b := c.selector(own.Name), other.selector(own.Name)
		found := Compare(a.Value, b.Value)
		if a.IsLoose || b.IsLoose {
			found = min(found, Undecided)
		}
		if found > likeness {
			likeness, selector = found, own.Name
		}
	}
	return likeness, selector
}

func (c *Claim) selectors() []Selector {
	if c.Selection == nil {
		return nil
	}
	return c.Selection.Selectors
}

func (c *Claim) selector(name string) Selector {
	for _, s := range c.selectors() {
		if s.Name == name {
			return s
		}
	}
	return Selector{}
}
