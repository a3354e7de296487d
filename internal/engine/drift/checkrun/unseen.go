package checkrun

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var neverChanged = lazy.Regexp(`(?im)(?:^|[{,])[ -]*changed_when:\s*["']?(?:false|no)["']?\s*(?:$|[#,}])`)

// unseen lists the tasks that cannot report drift in a check run.
func unseen(tasks []*task) (lines []string) {
	for _, t := range tasks {
		if t.handler {
			continue
		}
		skipped := t.hosts(fields.skippedByCheckMode)
		differing := t.hosts(func(f fields) bool { return ranUnchanged(f) && !f.is(idle) && f.differences(false) != nil })
		silenced := t.hosts(ranUnchanged)
		hidden := t.hosts(func(f fields) bool { return f.censored() && f.is("skipped") })
		switch {
		case skipped != nil:
			lines = append(lines, t.unseen(skipped, "check mode skips it"))
		case t.forced != nil:
			lines = append(lines, t.unseen(sorted(t.forced), "it reports a change whatever it finds"))
		case hidden != nil:
			lines = append(lines, t.unseen(hidden, "it was skipped, and no_log hides why"))
		case silenced != nil && slices.ContainsFunc(t.owners, hidesChanges):
			reason := "it has changed_when: false"
			if differing != nil {
				reason += ", and its diff shows a difference on " + some(differing)
			}
			lines = append(lines, t.unseen(silenced, reason))
		case differing != nil:
			lines = append(lines, t.unseen(differing, "it reports no change, but its diff shows a difference"))
		}
	}
	return lines
}

func ranUnchanged(f fields) bool {
	return !f.is("changed") && !f.is("skipped") && !f.is("failed") && !f.is("unreachable")
}

// hidesChanges leaves out a task that only reads, where changed_when: false is the truth.
func hidesChanges(owner *graph.Owner) bool {
	return len(owner.Claims) > 0 && neverChanged().MatchString(owner.Body.Text())
}

func (t *task) unseen(hosts []string, reason string) string {
	return "not compared on " + some(hosts) + ": " + t.String() + " at " + t.source + ": " + reason
}
