package change

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// The kinds of what an account keeps of a list that a task only adds to. The parser claims the list, and not each member.
const (
	membershipKind = "group_membership"
	grantKind      = "mysql_grant"
)

// An appendedList is an aspect of an account that a task can add to.
type appendedList struct {
	account string
	aspect  graph.Aspect
}

var appendedKinds = map[appendedList]string{
	{"user", "groups"}: membershipKind, {"mysql_user", "grants"}: grantKind, {"mysql_role", "grants"}: grantKind,
}

func appendsMembers(claim *graph.Claim) bool {
	if claim.Edit == nil || claim.Aspect == graph.Content {
		return false
	}
	text, _ := claim.Demand.Text()
	return strings.HasPrefix(text, "+") && appendedKinds[appendedList{claim.Resource.Kind, claim.Aspect}] != ""
}

func membersIn(claim *graph.Claim) []string {
	text, _ := claim.Demand.Text()
	return strings.Split(strings.TrimPrefix(text, "+"), ",")
}

// eachMember replaces each claim that appends to a list by one for each member. Its holders are the account and the member.
func eachMember(claims []*graph.Claim) (split []*graph.Claim) {
	for _, claim := range claims {
		if !appendsMembers(claim) {
			split = append(split, claim)
			continue
		}
		for _, name := range membersIn(claim) {
			one, account := *claim, unscoped(claim.Resource)
			one.Resource.Kind, one.Resource.Key = appendedKinds[appendedList{account.Kind, claim.Aspect}], account.Key+" in "+name
			holder := graph.Resource{Kind: "group", Key: name}
			if one.Resource.Kind == grantKind {
				one.Resource.Key, holder.Kind = name+" for "+account.Key, "mysql_object"
			}
			one.Aspect, one.Demand, one.Edit, one.Says = graph.Exists, graph.Text(graph.Present), nil, "is added"
			one.Place = &graph.Place{Name: account.Key, Holders: []graph.Resource{account, holder}}
			// A secret in the list hides the demand, and an unknown member may stand for any number of them.
			if one.Hidden = claim.Hidden || claim.Demand.IsSecret(); graph.Known(name) {
				split = append(split, &one)
			}
		}
	}
	return split
}

// IsMembership reports whether a claim of an Orphan is on one member of a list that its task appended to.
func IsMembership(claim *graph.Claim) bool {
	return claim.Resource.Kind == membershipKind || claim.Resource.Kind == grantKind
}

// isMembershipKept reports whether a task still adds the member, or sets the whole list.
func (q *inquiry) isMembershipKept() bool {
	account, member := q.old.Place.Holders[0], q.old.Place.Holders[1].Key
	decides := func(next *graph.Claim) bool {
		if next.Aspect == "primary group" {
			return next.Demand.Is(member)
		}
		if next.Aspect == graph.Exists {
			return next.Removes() || next.Owner.Args["subtract_privs"].Value.IsSet()
		}
		return appendedKinds[appendedList{account.Kind, next.Aspect}] != "" && (!appendsMembers(next) ||
			slices.ContainsFunc(membersIn(next), func(name string) bool { return name == member || !graph.Known(name) }))
	}
	mayBeAccount := func(next *graph.Claim) bool {
		return next.Resource.Kind == account.Kind && graph.Compare(graph.Text(next.Resource.Key), graph.Text(account.Key)) != graph.Different
	}
	return q.some(q.on[account], decides) ||
		q.some(q.fresh()[account.Kind], func(next *graph.Claim) bool { return mayBeAccount(next) && decides(next) })
}
