package conflict

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// judge grades the conflict of two claims whose demands clash.
func (s *search) judge(later, earlier indexedClaim, clashes []clash) Rival {
	best, ceiling := Rival{Claim: earlier.Claim, order: earlier.order}, s.ceiling
	if s.sameObject != nil {
		ceiling = min(ceiling, s.sameObject(later.Claim, earlier.Claim))
	}
	if ceiling == None || later.Owner == earlier.Owner || isDeliberate(later.Claim, earlier.Claim) && !s.undoesForGood(later, earlier) ||
		!RunTogether(later.Owner, earlier.Owner) {
		return best
	}
	switch likeness, _ := later.SameObject(earlier.Claim); likeness {
	case graph.Different:
		return best
	case graph.Undecided:
		ceiling = Possible
	case graph.Same:
	}
	// Demands that cannot be computed are unlikely to be equal only if one tool makes them from different sources.
	areUnrelated := later.Source != "" && earlier.Source != "" && later.Source != earlier.Source && later.Owner.Run.Tool == earlier.Owner.Run.Tool
	for _, c := range clashes {
		if c.isUndecided && !areUnrelated {
			continue
		}
		found := None
		a, b := graph.And(later.When, c.when), graph.And(earlier.When, c.when)
		switch s.features.Meet(later.Owner, earlier.Owner, a, b) {
		case graph.Overlaps:
			if found = Certain; c.isUndecided || c.isOutlined || graph.Meet(a, b) != graph.Overlaps {
				found = Likely
			}
		case graph.MayOverlap:
			if !isWrittenTwice(later.Claim, earlier.Claim) {
				found = Possible
			}
		case graph.Disjoint:
		}
		if found > best.Grade {
			best.Grade, best.IsUndecided = found, c.isUndecided
		}
	}
	best.Grade = min(best.Grade, ceiling)
	return best
}

// isWrittenTwice reports whether two contents come from one task. It mostly renders the same text, whatever the unknowns in it are.
func isWrittenTwice(a, b *graph.Claim) bool {
	return a.Owner.At == b.Owner.At && a.Aspect == graph.Content
}

// isDeliberate reports whether two steps of one role or task list make something come and go.
func isDeliberate(a, b *graph.Claim) bool {
	isCalledTwice := a.Owner.At == b.Owner.At && a.Owner.Via != b.Owner.Via
	return (a.Aspect == graph.Exists || a.Aspect == graph.Running) &&
		a.Owner.Routine != "" && a.Owner.Routine == b.Owner.Routine && !isCalledTwice
}

// RunTogether holds a handler only against the task that notifies it: no other can make it run again.
func RunTogether(a, b *graph.Owner) bool {
	return !a.Handler && !b.Handler || triggers(a, b) || triggers(b, a)
}

// triggers also follows the handlers that pass on every notification.
func triggers(task, handler *graph.Owner) bool {
	reached := []*graph.Owner{handler}
	for i := 0; i < len(reached); i++ {
		for _, notifier := range reached[i].NotifiedBy {
			if notifier == task {
				return true
			}
			if notifier.Handler && alwaysChanges(notifier) && !slices.Contains(reached, notifier) {
				reached = append(reached, notifier)
			}
		}
	}
	return false
}

func alwaysChanges(task *graph.Owner) bool {
	return task.When.In(task.Setup) == graph.Always && (task.ForcesChange || !task.HasChangedWhen && slices.ContainsFunc(task.Churn, func(reason graph.Churn) bool {
		return reason.Kind == graph.BareCommand || reason.Kind == graph.RepeatedAction
	}))
}
