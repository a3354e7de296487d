package graph

import (
	"iter"
	"strings"
)

// A Resource is something in the world. Two claims are on one resource when their Resources are equal.
type Resource struct {
	Kind string // such as "file", "package" or "aws_s3_bucket"
	// Scope is the host, account, region or cluster where Key is unique. It is empty for the run's own target.
	Scope string
	// Key is canonical and may hold symbols. For the kind FileKind it is a clean path.
	Key string
}

// FileKind is the kind of files, folders and links.
const FileKind = "file"

// String returns the resource as users write it: "/etc/hosts" or "package:nginx".
func (r Resource) String() string {
	if r.Kind == FileKind {
		return Display(r.Key)
	}
	return r.Kind + ":" + Display(r.Key)
}

// An Aspect is the part of a resource that a claim is about. Claims on different aspects never conflict.
type Aspect string

// The aspects that rules single out. Tables may name others, such as "shell" or "ingress rules".
const (
	// Exists demands Absent, Present or, for a path, one of "file", "directory" and "link".
	Exists Aspect = "exists"
	// Content demands the bytes of a file. They are never printed.
	Content Aspect = "content"
	// Running demands that a service or a container is "started" or "stopped".
	Running Aspect = "running"
	// Removal demands Absent of what a command deletes. A command says what it does and not how things should end
	// up, so this never conflicts with Exists.
	Removal Aspect = "removal"
	// Version demands a version, or Latest.
	Version Aspect = "version"
	// Declaration demands the arguments of the Terraform resource that creates an object.
	Declaration Aspect = "declaration"
)

// The demands that rules single out.
const (
	Absent  = "absent"
	Present = "present"
	Latest  = "latest"
)

// A Claim is an edge from an owner to one aspect of a resource.
type Claim struct {
	Owner    *Owner
	Resource Resource
	Aspect   Aspect
	// Demand is the whole state that the aspect must have. With Edit set it only identifies the edit: equal demands
	// make the same edit.
	Demand Value
	// Source identifies where content comes from, such as a template's path. Contents from different sources are
	// unlikely to be equal, even where they cannot be computed.
	Source string
	// Outline returns every line that one case of a part-known content can hold. It is set where an edit meets the content.
	Outline func(content string) []string
	// Edit is set where the owner changes part of the aspect and leaves the rest: a line, a bit, a member.
	Edit *Edit
	// Purge is set where the owner removes whatever it does not list.
	Purge *Purge
	// Place may be set on a claim that a resource exists.
	Place *Place
	// Spelled is set where the key of a Terraform resource's object is not known. It is that key for a message, with each
	// reference as a whole address, which the name of a symbol is not.
	Spelled string
	// Link is the path of the link through which the owner reaches the resource, if it follows one.
	Link string
	// Selection is nil where the Resource says all about which object is meant.
	Selection *Selection
	// Provider is set where a Terraform resource demands a setting, a whole set or all its arguments.
	Provider *ProviderClaim
	// When is the condition under which the claim is made on a host that has run the code before. It includes the owner's.
	When *Condition
	// FirstRun also covers a host that has not, as Owner.FirstRun does.
	FirstRun *Condition
	// Says completes a sentence about the resource: "gets mode 0644", "is removed". It holds no secret.
	Says string
	// At is the argument that makes the demand, and Origins are the variables behind it.
	At      Span
	Origins []Origin

	// The flags stand together, as those of an Owner do.

	// IsSample marks content that is copied from a file which the host came with. An edit is there because that lacks it.
	IsSample bool
	// Subtree extends the claim to everything below a path.
	Subtree bool
	// Hidden marks a resource whose name may not be printed, since a secret spells it. See Name.
	Hidden bool
}

// Name returns the resource as a message may name it.
func (c *Claim) Name() string {
	switch {
	case !c.Hidden:
		return c.Resource.String()
	case c.Owner.Secret:
		return "a " + c.Resource.Kind + " under no_log"
	}
	return "a " + c.Resource.Kind + " named by a secret"
}

// AspectName returns the aspect as a message may name it. One of several words may hold a name.
func (c *Claim) AspectName() string {
	if c.Hidden && strings.Contains(string(c.Aspect), " ") {
		return "value"
	}
	return Display(string(c.Aspect))
}

// An Edit changes part of an aspect.
type Edit struct {
	// Apply returns what the edit makes of a state, or false where that cannot be known. Goroutines may share it.
	Apply func(state Value) (Value, bool)
	// Changes reports whether the edit changes a content that Apply cannot follow, going by its outline. It may be nil.
	Changes func(content string, outline []string) bool
	// Blank is the state to start from where no owner demands a whole one.
	Blank Value
	// Part is the start of the name of all that the edit reads and writes, and Naming tells how parts are named. Edits
	// with one Naming cannot affect each other unless one Part starts with the other. Both may be empty.
	Naming, Part string
	// Entry is a noun for what the edit adds to a file, such as "a line". It is empty where that cannot be told again.
	Entry string
	// Reach may be left empty, which rules out nothing.
	Reach Reach
}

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

// A Purge removes the members of a folder or a set that an allow-list does not name.
type Purge struct {
	// Deletes returns the condition under which the purge removes this path, which holds a "file", a "directory" or
	// a "link". It is nil where the members are not paths.
	Deletes func(path, kind string) *Condition
	// Empty is the condition under which the allow-list is empty and so everything listed goes. It is Never for a
	// purge that has no list.
	Empty *Condition
	// List names the allow-list, and ListOrigins are the variables it is made from.
	List        string
	ListOrigins []Origin
	// ListDrivesWrites tells that another task loops over the same list to create the members.
	ListDrivesWrites bool
	// Narrowed tells that a pattern, an age or a size limits what is listed.
	Narrowed bool
}

// A TaggedPurge is the claim of a purge in a run with --tags and one tag. Its owner is not among the run's.
type TaggedPurge struct {
	Tag string
	*Claim
}

// Removes reports whether the claim is that its whole resource is gone.
func (c *Claim) Removes() bool {
	return c.Purge == nil && c.Demand.Is(Absent) && (c.Aspect == Exists || c.Aspect == Removal)
}

// Claims yields the claims that the run can make on a settled host. What it puts at a temporary path is left out, since
// each run gets a new one.
func (r *Run) Claims() iter.Seq[*Claim] {
	return func(yield func(*Claim) bool) {
		for _, owner := range r.Owners {
			for _, claim := range owner.Claims {
				if claim.When != Never && (!claim.Resource.IsTemporary() || claim.Demand.Is(Absent)) && !yield(claim) {
					return
				}
			}
		}
	}
}
