package plan

import (
	"slices"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/analysis/purge"
	"github.com/driftvet/driftvet/internal/analysis/usage"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// hostPlanner compares the Ansible runs of two revisions.
type hostPlanner struct {
	*change.Diff
	old     []*graph.Run
	demands parallel.Memo[*graph.Run, *demands]
	// isStillThere holds the entries and the inventories of the current runs.
	isStillThere map[string]bool
	// editsContents tells that a file changed which no walk has read, so that even a shared run may render something else.
	editsContents bool
}

func (p *Plan) addAnsible(diff *change.Diff) {
	h := &hostPlanner{Diff: diff, old: appliedRuns(diff.Then.Graph), isStillThere: map[string]bool{}}
	for _, run := range diff.Now.Runs {
		h.isStillThere[run.Entry], h.isStillThere[run.HostsFrom] = true, true
	}
	for name := range diff.Then.Changed {
		h.editsContents = h.editsContents || diff.Now.Files[name] == nil || !change.IsCode(name)
	}
	pairs, realRuns := pairsOf(diff, h.old), usage.Of(diff.Now)
	for _, found := range parallel.Collect(pairs, h.changesIn) {
		switch {
		case realRuns.Judge(found.acting[0]) == usage.Overruled:
		case found.why == "":
			p.Changes = append(p.Changes, &found.Change)
		case len(found.Causes) > 0:
			p.Unfollowed = append(p.Unfollowed, Unfollowed{At: found.acting[0].At, Noun: "task", Why: found.why})
		}
	}
	for _, orphan := range diff.Orphans() {
		p.Changes = append(p.Changes, abandoned(diff, orphan)...)
	}
	p.Unfollowed = slices.Concat(p.Unfollowed, parallel.Collect(pairs, h.opaqueTasksIn), h.unplannedTasks(pairs))
	// This evaluates every feature again, so it is kept for a plan that would leave its reader wondering.
	if len(p.Changes)+len(p.Unfollowed) == 0 {
		p.Unfollowed = h.idleReaders(pairs)
	}
}

func (h *hostPlanner) demandsOf(run *graph.Run) *demands {
	return h.demands.Get(run, func() *demands { return demandsOf(run) })
}

func (h *hostPlanner) changesIn(p pair) (changes []*resourceChange) {
	if p.then == p.now && !h.editsContents {
		return nil
	}
	then, now := h.demandsOf(p.then), demandsOf(p.now)
	neighbours := sync.OnceValue(func() []*graph.Run { return p.neighbours(h.old, h.isStillThere) })
	for _, o := range now.objects {
		c := comparison{then: then.on[o], now: h.withEditedInputs(p, rendered(h.Now, now.on[o])), isThere: then.folders[o.Resource]}
		if c.then == nil {
			h.lookBeside(&c, o, neighbours())
		}
		c.then = rendered(h.Then.Graph, c.then)
		if found := c.compare(); found != nil {
			if c.then == nil && then.mayHave(o) {
				found.why = "acts on something whose name cannot be computed"
			}
			changes = append(changes, found)
		}
	}
	for _, o := range then.objects {
		if now.on[o] == nil {
			changes = append(changes, sweptAway(then.on[o], now.removals, changes)...)
		}
	}
	handlers := map[*graph.Owner][]*graph.Owner{}
	for _, owner := range p.now.Owners {
		for i := 0; i < len(owner.NotifiedBy) && len(owner.Setup) == 0; i++ {
			handlers[owner.NotifiedBy[i]] = append(handlers[owner.NotifiedBy[i]], owner)
		}
	}
	for _, found := range changes {
		found.Run, found.Hosts = p.now, p.hosts
		found.explain(h.Diff, handlers)
		h.narrowToEditedHosts(&found.Change)
	}
	return changes
}

// lookBeside takes the revision's demands from another playbook on the same hosts. A teardown is not what hosts are in step with.
func (h *hostPlanner) lookBeside(c *comparison, o object, neighbours []*graph.Run) {
	c.mayBeThere = slices.ContainsFunc(c.now, func(d demand) bool { return d.Aspect == graph.Content && d.Edit != nil })
	if change.MayComeWithHost(o.Resource) {
		// A folder for a package or an account may be the task's own.
		c.mayBeThere, c.isThere = true, c.isThere || !slices.ContainsFunc(c.now, func(d demand) bool { return d.value.Is("directory") || d.Removes() })
	}
	for _, run := range neighbours {
		other := h.demandsOf(run)
		c.isThere = c.isThere || other.folders[o.Resource]
		there := other.on[o]
		if slices.EqualFunc(there, c.now, func(a, b demand) bool { return a.Owner.Body.Text() == b.Owner.Body.Text() }) {
			c.then = there
			return
		}
		if c.then == nil && there != nil && !there[len(there)-1].Removes() {
			c.then = there
		}
	}
}

// sweptAway returns the deletion of a path that no task makes any more, and that a purge or the removal of a folder takes along.
func sweptAway(then, removals []demand, changes []*resourceChange) []*resourceChange {
	made := onAspect(then, graph.Exists)
	if len(made) == 0 || made[len(made)-1].Removes() || made[0].Resource.Kind != graph.FileKind {
		return nil
	}
	last := made[len(made)-1]
	kind, _ := last.value.Text()
	for folder := range last.Resource.Parents() {
		for _, removal := range removals {
			if removal.Resource != folder {
				continue
			}
			when := removal.when
			if removal.Purge != nil {
				when = purge.Deletes(removal.Claim, last.Resource.Key, kind).In(nil)
			} else if slices.ContainsFunc(changes, func(c *resourceChange) bool { return c.Action == Delete && c.Resource == removal.Name() }) {
				return nil
			}
			if when = graph.And(when, last.when); when != graph.Never {
				return []*resourceChange{{
					Change: Change{Resource: last.Name(), Action: Delete, Details: []string{"swept from " + removal.Name()}, Certain: graph.Always.Implies(when)},
					then:   []*graph.Owner{last.Owner}, acting: []*graph.Owner{removal.Owner},
				}}
			}
		}
	}
	return nil
}

func abandoned(diff *change.Diff, orphan *change.Orphan) (changes []*Change) {
	for _, claim := range orphan.Claims {
		for _, left := range orphan.Left[claim] {
			if !isApplied(left.Owner) {
				continue
			}
			c := &Change{
				Run: left.Owner.Run, Hosts: left.Hosts, Resource: left.Name(), Action: Abandon, Details: []string{"no longer managed, and stays behind"},
				Causes: diff.Causes(left.Owner, nil), Certain: !orphan.Possible && graph.Always.Implies(onRealRun(left.When, left.FirstRun)),
			}
			if left.Edit != nil && left.Edit.Entry != "" {
				c.Aspects, c.Details = []string{left.AspectName()}, []string{left.Edit.Entry + " is no longer managed, and stays behind"}
			}
			changes = append(changes, c)
		}
	}
	return changes
}
