package conflict

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/churn"
)

// An Intent is how the code shows that two tasks are meant to undo each other.
type Intent int

// The intents.
const (
	Unintended Intent = iota
	// ChangesHidden has changed_when: false on both tasks. On one alone, the other still reports a change on every run.
	ChangesHidden
	// Scratch is something that a play makes for its own use, and removes again.
	Scratch
	// ReadBack is a file that the second task writes after it has read what the first one wrote.
	ReadBack
	// OtherPlaybook is a file that two playbooks write, which nothing runs together.
	OtherPlaybook
	// FreshStart is a working folder or a log that one role empties and fills again.
	FreshStart
	// Buffer is a temporary file that one task fills anew each time it is called.
	Buffer
	// Logged is two edits of a log file.
	Logged
	// ForAWhile is a setting that one task changes for some work, and the other changes back.
	ForAWhile
)

// A timeline holds what the intents of one run's conflicts are told from.
type timeline struct {
	owners   []*graph.Owner
	position map[*graph.Owner]int
	// readers are the tasks that may use a file without owning it, in order.
	readers []*graph.Owner
	// makers and removers hold the claims that something exists, and that it does not.
	makers, removers map[graph.Resource][]*graph.Claim
}

// findIntents marks the rivals among the conflicts of one run.
func findIntents(run *graph.Run, conflicts []Conflict) {
	if len(conflicts) == 0 || run.Tool != graph.Ansible {
		return
	}
	t := timeline{owners: run.Owners, position: map[*graph.Owner]int{}, makers: map[graph.Resource][]*graph.Claim{}, removers: map[graph.Resource][]*graph.Claim{}}
	for i, owner := range run.Owners {
		if t.position[owner] = i; owner.When != graph.Never && (owner.Module.Has(graph.RunsCommand) || readsBack(owner) || owner.Args["remote_src"].Value.IsSet()) {
			t.readers = append(t.readers, owner)
		}
	}
	for claim := range run.Claims() {
		if claim.Removes() {
			t.removers[claim.Resource] = append(t.removers[claim.Resource], claim)
		} else if claim.Aspect == graph.Exists {
			t.makers[claim.Resource] = append(t.makers[claim.Resource], claim)
		}
	}
	for _, c := range conflicts {
		for i, rival := range c.Rivals {
			c.Rivals[i].Intent = t.intent(rival.Claim, c.Claim)
		}
	}
}

func readsBack(task *graph.Owner) bool {
	return task.Type == "ansible.builtin.slurp" || task.Type == "ansible.builtin.fetch"
}

func (t timeline) intent(first, second *graph.Claim) Intent {
	isReadBack := func(reader *graph.Owner) bool {
		return reader.Routine == second.Owner.Routine && readsBack(reader)
	}
	isUsed := func(reader *graph.Owner) bool { return reader.Routine == first.Owner.Routine }
	switch {
	case first.Owner.HidesChange && second.Owner.HidesChange:
		return ChangesHidden
	case second.Removes() && first.Resource.Kind == graph.FileKind && inOnePlay(first.Owner, second.Owner) &&
		(t.wipesCalleesFolder(second, first.Owner) || t.isReadBetween(first, second, isUsed)):
		return Scratch
	case first.Removes() && (first.Owner.Routine == second.Owner.Routine || t.preparesFolder(first, second)) && startsAfresh(first, second),
		first.Removes() && !isConfiguration(first, second) && t.copiesBack(first, second):
		return FreshStart
	case second.Aspect != graph.Exists && t.isShortLived(first, second):
		return Scratch
	case isReusedBuffer(first, second):
		return Buffer
	case first.Edit != nil && second.Edit != nil && churn.IsLog(second.Resource):
		return Logged
	case t.togglesAroundWork(first, second) || t.bracketsOutage(first, second):
		return ForAWhile
	case second.Aspect == graph.Content && second.Edit == nil && t.isReadBetween(first, second, isReadBack):
		return ReadBack
	}
	return Unintended
}

// wipesCalleesFolder reports whether a role removes a folder that one of the roles it calls or depends on has made.
func (t timeline) wipesCalleesFolder(removal *graph.Claim, callee *graph.Owner) bool {
	caller := removal.Owner.Innermost(graph.RoleStep)
	return caller != nil && slices.ContainsFunc(callee.Chain(), func(step *graph.Step) bool { return step.Kind == graph.RoleStep && step.Name == caller.Name }) &&
		slices.ContainsFunc(t.makers[removal.Resource], func(made *graph.Claim) bool {
			return made.Demand.Is("directory") && made.Owner.Routine == callee.Routine
		})
}

// preparesFolder reports whether the role that removes a folder makes it again, before another puts a file there.
func (t timeline) preparesFolder(removal, file *graph.Claim) bool {
	return removal.Resource != file.Resource && slices.ContainsFunc(t.makers[removal.Resource], func(made *graph.Claim) bool {
		return made.Demand.Is("directory") && made.Owner.Routine == removal.Owner.Routine &&
			t.position[removal.Owner] < t.position[made.Owner] && t.position[made.Owner] < t.position[file.Owner]
	})
}

// copiesBack reports whether the role that removes a path then copies a tree over the folder that held it, before another
// writes there. What such a copy on the host brings is unknown, and so no claim.
func (t timeline) copiesBack(removal, file *graph.Claim) bool {
	return removal.Resource.Kind == graph.FileKind && t.isBetween(removal, file, func(task *graph.Owner) bool {
		src, _ := task.Args["src"].Value.Text()
		dest, _ := task.Args["dest"].Value.Text()
		return task.Routine == removal.Owner.Routine && task.Type == "ansible.builtin.copy" &&
			strings.HasSuffix(src, "/") && path.Clean(dest) == path.Dir(removal.Resource.Key)
	})
}

// isReusedBuffer reports whether two calls of one task write a file in a tmp folder, and fire no handler.
func isReusedBuffer(first, second *graph.Claim) bool {
	return first.Owner.At == second.Owner.At && first.Owner.Via != second.Owner.Via && second.Aspect == graph.Content && second.Edit == nil &&
		strings.Contains(second.Resource.Key, "/tmp/") && len(second.Owner.Notifies) == 0
}

// isShortLived reports whether the role or play that holds both tasks goes on to remove what they disagree on.
func (t timeline) isShortLived(first, second *graph.Claim) bool {
	if first.Owner.Routine != second.Owner.Routine {
		return false
	}
	when := sync.OnceValue(func() *graph.Condition { return second.Beside(second) })
	for _, place := range slices.AppendSeq([]graph.Resource{second.Resource}, second.Resource.Parents()) {
		if slices.ContainsFunc(t.removers[place], func(removal *graph.Claim) bool {
			return removal.Owner.Routine == second.Owner.Routine && t.position[removal.Owner] > t.position[second.Owner] && when().Implies(removal.Beside(second)) &&
				removal.Beside(first) != graph.Never
		}) {
			return true
		}
	}
	return false
}

// isReadBetween reports whether a task that passes a test names the first claim's file, between the two claims.
func (t timeline) isReadBetween(first, second *graph.Claim, test func(reader *graph.Owner) bool) bool {
	return t.isBetween(first, second, func(reader *graph.Owner) bool { return test(reader) && namesPath(reader, first.Resource.Key) })
}

func (t timeline) isBetween(first, second *graph.Claim, test func(reader *graph.Owner) bool) bool {
	from, _ := slices.BinarySearchFunc(t.readers, t.position[first.Owner]+1, func(reader *graph.Owner, at int) int { return t.position[reader] - at })
	for _, reader := range t.readers[from:] {
		if t.position[reader] >= t.position[second.Owner] {
			break
		}
		if test(reader) {
			return true
		}
	}
	return false
}

func namesPath(task *graph.Owner, path string) bool {
	isBreak := func(r rune) bool { return strings.ContainsRune(" \t\n'\"=<>|;&()@", r) }
	for name, arg := range task.Args {
		for text := range arg.Value.Texts() {
			if name != "creates" && name != "dest" && strings.Contains(text, path) &&
				(!graph.Known(path) || slices.Contains(strings.FieldsFunc(text, isBreak), path) || text == path) {
				return true
			}
		}
	}
	return false
}

func inOnePlay(a, b *graph.Owner) bool {
	play, other := a.Innermost(graph.PlayStep), b.Innermost(graph.PlayStep)
	return play != nil && other != nil && play.At == other.At
}
