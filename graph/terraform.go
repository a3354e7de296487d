package graph

import (
	"slices"
	"strings"
)

// A ResourceType holds what rules and commands need to know of a Terraform resource type. Arguments are named without
// the blocks that hold them. Owners share it, so do not change it.
type ResourceType struct {
	// Maps are arguments that hold a map, even where their value is unknown.
	Maps []string
	// AdvisedIgnore is a whole map that the type's page advises to ignore, as ignore_changes spells it.
	AdvisedIgnore string
	// Security holds the arguments that decide who can reach the object, and how it is encrypted and audited.
	Security []string
	// Standalone gives the prefixes of the types that can own an argument instead.
	Standalone map[string][]string
	// Triggers are arguments that exist to force a change, and Contents those that hold a whole file.
	Triggers, Contents []string
	// Mirrors maps a computed attribute to the argument that it repeats with the provider's defaults added.
	Mirrors map[string]string
	// Replacing lists the arguments that cannot change in place. It is complete only for an Untyped type.
	Replacing []Replacing
	// Recomputed are the attributes that an update may change although no argument sets them.
	Recomputed []string
	// Untyped tells that the arguments take values of any type.
	Untyped bool
	// EditLooksDeleted tells that the provider reports an object that was edited as deleted.
	EditLooksDeleted bool
}

// A ProviderClaim tells how a provider's resource holds what it claims.
type ProviderClaim struct {
	Form Form
	// Argument holds an inline set, and AdditiveType adds one member to an authoritative set or a binding.
	Argument, AdditiveType string
	// Object is set for a Setting. See Claim.Object.
	Object Resource
	// Second is set for a Declaration.
	Second SecondOwner
}

// A SecondOwner is what comes of creating an object whose name is taken.
type SecondOwner int

// The outcomes.
const (
	FailsOrOverwrites SecondOwner = iota // it is not known, or it depends on the arguments
	Fails
	Overwrites
)

// A Form is a way in which a resource holds an aspect.
type Form int

// The forms.
const (
	SingleValue      Form = iota // one value, or the members of a set by name, as a task demands them too
	InlineSet                    // a whole set, written in the object's own block
	ResetSet                     // the same, demanded to be empty since it is not written
	AuthoritativeSet             // a whole set, written in a resource of its own
	OnePerParent                 // all arguments of a resource of which there can be only one
	IAMPolicy                    // all grants on an object
	IAMBinding                   // all members of one role
	FieldManager                 // all fields that one manager holds in a Kubernetes object
)

// Object returns what a claim is on among the claims of its own tool. That is its Resource, except where tasks know a
// Terraform resource's object by another name or place: a security group by its name and VPC, and not by its id. A
// task's Selection may complete the key.
func (c *Claim) Object() Resource {
	if c.Selection != nil && c.Selection.Key != "" {
		return Resource{Kind: c.Resource.Kind, Scope: c.Resource.Scope, Key: c.Selection.Key}
	}
	if c.Provider != nil && c.Provider.Form == SingleValue {
		return c.Provider.Object
	}
	return c.Resource
}

// A Size is a count that a resource fixes or that an autoscaler moves. Within a run, two Sizes with a key in common
// are the same count.
type Size struct {
	// Keys may hold symbols and secrets, so they are compared and never shown.
	Keys []string
	// Attribute is the argument that fixes the count, as ignore_changes spells it. It is empty for an autoscaler.
	Attribute string
	// Required tells that leaving the argument out does not end the demand.
	Required bool
	// Value is the count that is fixed, or that a schedule sets. It is unset for other autoscalers.
	Value Value
	// IsUpgrade marks automatic upgrades, which move a version as an autoscaler moves a count.
	IsUpgrade bool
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
	// Within holds the scopes on which a lock guards it. See Owner.Lock.
	Within []string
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

// Ignoring returns the entries of ignore_changes that reach a path, each with only the steps that lie below it. The
// path may leave out the index of a single nested block, and "*" in it stands for any index. The Lifecycle may be nil.
func (l *Lifecycle) Ignoring(path ...string) []Ignored {
	if l == nil {
		return nil
	}
	var found []Ignored
	for _, entry := range l.Ignored {
		rest := path
		for ; len(rest) > 0 && len(entry.Path) > 0; entry.Path = entry.Path[1:] {
			if step := entry.Path[0]; step == rest[0] || rest[0] == "*" && isIndex(step) {
				rest = rest[1:]
			} else if step != "*" && (step != "0" || isIndex(rest[0])) {
				break
			}
		}
		if len(rest) == 0 || len(entry.Path) == 0 {
			found = append(found, entry)
		}
	}
	return found
}

// Ignores reports whether ignore_changes covers all of a path, which is spelled as for Ignoring.
func (l *Lifecycle) Ignores(path ...string) bool {
	return slices.ContainsFunc(l.Ignoring(path...), func(entry Ignored) bool {
		return !slices.ContainsFunc(entry.Path, func(step string) bool { return step != "0" && step != "*" })
	})
}

func isIndex(step string) bool { return strings.Trim(step, "0123456789") == "" }
