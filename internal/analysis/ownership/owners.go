package ownership

import (
	"cmp"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
)

// A Reach tells how an owner gets at a resource.
type Reach string

const (
	// Direct owners name the resource.
	Direct Reach = "direct"
	// Recursive owners name a folder above it, and act on all that is below.
	Recursive Reach = "recursive"
	// Purge owners delete it as one of the entries of a folder.
	Purge Reach = "purge"
)

// An Owner is one task or Terraform resource, with all that its instances demand of one resource.
type Owner struct {
	// At is the line that opens the task or block.
	At   graph.Span
	Tool graph.Tool
	// Type is the module or the resource type, and Name is the task's name or the resource's address.
	Type, Name, Role string
	// Folder is that of the role or the Terraform module that holds the owner, if any.
	Folder string
	// Unit is how a message refers to the owner, such as "role base".
	Unit  string
	Reach Reach
	// Through is the folder that an owner names, unless it is Direct.
	Through *Resource
	Claims  []Claim
}

// A Claim is what an owner demands in the same runs and under the same condition.
type Claim struct {
	Demands []Demand
	// When is the condition, or empty if there is none.
	When string
	// Scope is the host, account or cluster, where that is not the run's own target.
	Scope string
	Runs  []*graph.Run
	// Calls lead to the owner's module in those runs, from the outermost of each root module.
	Calls []Call
}

// A Demand is what one argument asks of one aspect.
type Demand struct {
	Aspect string
	// Says completes a sentence about the resource: "gets mode 0644".
	Says string
	At   graph.Span
}

// reached is a claim as it bears on one resource.
type reached struct {
	*graph.Claim
	when    *graph.Condition
	reach   Reach
	through *Resource
}

// Owners returns the owners that name a resource, by position, and then those that reach it from a folder above.
func (x *Index) Owners(r *Resource) []Owner {
	return append(x.merge(direct(r.claims)), x.merge(x.fromAbove(r))...)
}

// OwnerOf returns one instance of an owner, with just these of its claims on one resource. There must be at least one.
func (x *Index) OwnerOf(claims []*graph.Claim) Owner { return x.merge(direct(claims))[0] }

func direct(claims []*graph.Claim) []reached {
	all := make([]reached, len(claims))
	for i, claim := range claims {
		all[i] = reached{Claim: claim, when: madeWhen(claim), reach: Direct}
	}
	return all
}

// merge makes one owner of the instances of each task or block.
func (x *Index) merge(claims []reached) []Owner {
	type ownerKey struct {
		place   place
		name    string
		through *Resource
	}
	var groups [][]reached
	indexes := map[ownerKey]int{}
	for _, claim := range claims {
		key := ownerKey{placeOf(claim.Owner.At), claim.Owner.Name, claim.through}
		if _, seen := indexes[key]; !seen {
			indexes[key], groups = len(groups), append(groups, nil)
		}
		groups[indexes[key]] = append(groups[indexes[key]], claim)
	}
	owners := make([]Owner, len(groups))
	for i, group := range groups {
		first := group[0].Owner
		owners[i] = Owner{
			At: first.At, Tool: first.Run.Tool, Reach: group[0].reach, Through: group[0].through,
			Type: printable.Line(first.Type), Name: printable.Line(first.Name), Role: printable.Line(first.Role),
			Unit: printable.Line(first.Unit), Folder: FolderOf(first), Claims: x.claimsOf(group),
		}
	}
	slices.SortStableFunc(owners, func(a, b Owner) int { return placeOf(a.At).compare(placeOf(b.At)) })
	return owners
}

// claimsOf finds the runs of each demand, and then joins the demands that share runs and a condition.
func (x *Index) claimsOf(group []reached) []Claim {
	type demandKey struct {
		aspect, says, when, scope string
	}
	var single []Claim
	indexes := map[demandKey]int{}
	for _, claim := range group {
		key := demandKey{claim.AspectName(), says(claim), x.conditions.describe(claim.when, claim.Owner.Guards), scopeOf(claim.Claim)}
		i, seen := indexes[key]
		if !seen {
			demand := Demand{printable.Line(key.aspect), printable.Line(key.says), cmp.Or(claim.At, claim.Owner.At)}
			i, indexes[key] = len(single), len(single)
			single = append(single, Claim{Demands: []Demand{demand}, When: key.when, Scope: key.scope})
		}
		// The claims come run by run.
		if runs := single[i].Runs; len(runs) == 0 || runs[len(runs)-1] != claim.Owner.Run {
			single[i].Runs = append(single[i].Runs, claim.Owner.Run)
			single[i].Calls = append(single[i].Calls, x.CallsOf(claim.Owner)...)
		}
	}
	var joined []Claim
	for _, claim := range single {
		i := slices.IndexFunc(joined, func(old Claim) bool {
			return old.When == claim.When && old.Scope == claim.Scope && slices.Equal(old.Runs, claim.Runs)
		})
		if i < 0 {
			joined = append(joined, claim)
		} else {
			joined[i].Demands = append(joined[i].Demands, claim.Demands...)
		}
	}
	return joined
}

func says(claim reached) string {
	if claim.reach == Purge {
		return "is deleted"
	}
	return claim.Says
}

func scopeOf(claim *graph.Claim) string {
	if claim.Owner.Secret || claim.Resource.Scope == graph.Worldwide {
		return ""
	}
	return printable.Line(claim.Resource.Scope)
}
