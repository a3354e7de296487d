package dangling

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// handlers returns the notifications that the change leaves without an answer.
func (s *search) handlers() (found []Reference) {
	lost, unheard := s.lost(graph.HandlerName, is(graph.Declares)), s.newlyUnheard()
	keys := lost.keys()
	for key := range unheard {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	current := s.current(graph.HandlerName, keys)
	for _, key := range keys {
		other, isElsewhere := first(current[key], is(graph.Declares))
		successor := s.successor(lost[key])
		for _, use := range filter(current[key], is(graph.Needs)) {
			tasks := filter(unheard[key], func(owner *graph.Owner) bool { return mayNotifyAt(owner, use, current[key]) })
			if tasks == nil && (isElsewhere || lost[key] == nil) {
				continue
			}
			ref := Reference{Name: use, Successor: successor, Default: other, Excuse: s.excuseOfFile(use)}
			ref.Was, _ = first(lost[key], is(graph.Declares))
			if role := s.missingRole(successor != "" || ref.Was.At.File != nil && unitOf(ref.Was) == unitOf(use)); role != "" {
				ref.Doubt = "role " + role + " is not installed, and may have the handler"
			} else if n, ok := first(s.computed(), func(n graph.Name) bool { return n.Kind == use.Kind && n.Use == graph.Declares && n.Fits(key) }); ok &&
				(tasks == nil || tasks[0].Run.LoneRole) && (n.Text != "" || unitOf(n) == unitOf(use)) {
				ref.Doubt = fileOf(n) + " has a handler whose name is computed"
			}
			found = append(found, ref)
		}
	}
	return found
}

// mayNotifyAt reports whether a notify is the task's own, or else that of a block around it.
func mayNotifyAt(owner *graph.Owner, use graph.Name, all []graph.Name) bool {
	if slices.ContainsFunc(all, func(n graph.Name) bool { return owner.Body.Contains(n.At) }) {
		return owner.Body.Contains(use.At)
	}
	return owner.At.File.Path == fileOf(use)
}

// newlyUnheard returns the tasks that notify a name which their play answered in the revision, and does no longer.
func (s *search) newlyUnheard() map[string][]*graph.Owner {
	found := map[string][]*graph.Owner{}
	for _, run := range s.changedRuns {
		for _, owner := range run.Owners {
			for _, name := range owner.Unheard {
				if key := keyOf(graph.Name{Kind: graph.HandlerName, Text: name}); !run.Hypothetical && s.wasHeard(owner, name) {
					found[key] = append(found[key], owner)
				}
			}
		}
	}
	return found
}

func (s *search) wasHeard(owner *graph.Owner, name string) (was bool) {
	for _, run := range s.oldRuns {
		for i := 0; isCounterpart(run, owner.Run) && i < len(run.Owners); i++ {
			old := run.Owners[i]
			if slices.Contains(old.Unheard, name) {
				return false
			}
			was = was || old.At.File.Path == owner.At.File.Path && slices.Contains(old.Notifies, name)
		}
	}
	return was
}
