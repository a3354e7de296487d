package checkrun

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/analysis/plan"
	"github.com/driftvet/driftvet/internal/engine/drift"
)

// A history tells the changes that come from code which is newer than the last applied revision.
type history struct {
	*change.Diff
	*plan.Plan
	changesBy map[*graph.Owner][]*plan.Change
	old       *change.Index
	// pending holds the edited lines behind the change of a task on a host.
	pending map[taskOnHost][]graph.Span
}

type taskOnHost struct {
	at   graph.Span
	host string
}

// dropPendingChanges takes back each "changed" that the code explains, and returns lines that list them.
func dropPendingChanges(tasks []*task, g *graph.Graph, since *graph.Revision) (lines []string) {
	if since == nil {
		return nil
	}
	h := &history{Diff: change.Compare(g, since), changesBy: map[*graph.Owner][]*plan.Change{}, pending: map[taskOnHost][]graph.Span{}}
	h.Plan, h.old = plan.Of(h.Diff), change.NewIndex(since.Runs, func(run *graph.Run) bool { return run.Tool == graph.Ansible })
	for _, c := range h.Changes {
		for _, owner := range c.Tasks {
			h.changesBy[owner] = append(h.changesBy[owner], c)
		}
	}
	for _, t := range tasks {
		if !t.handler {
			lines = append(lines, h.dropFrom(t)...)
		}
	}
	for _, u := range h.Unfollowed {
		if u.Noun == "file" {
			lines = append(lines, u.At.File.Path+" has changed since "+since.Name+" and "+u.Why+", so what comes of that counts as drift")
		}
	}
	return lines
}

func (h *history) dropFrom(t *task) (lines []string) {
	hostsBy := map[string][]string{}
	for _, r := range t.results {
		for _, item := range r.items() {
			if !item.changes() || r.handler {
				continue
			}
			if causes := h.explain(t, r.host, item); causes != nil {
				item["changed"], item[idle] = false, true
				hostsBy[drift.Places(causes)] = append(hostsBy[drift.Places(causes)], r.host)
				for _, owner := range t.instances {
					h.pending[taskOnHost{owner.At, r.host}] = causes
				}
			}
		}
	}
	for _, places := range slices.Sorted(maps.Keys(hostsBy)) {
		lines = append(lines, "pending on "+some(sorted(hostsBy[places]))+": "+t.String()+" at "+t.source+": "+places+" changed since "+h.Then.Name)
	}
	return lines
}

// explain returns the edited lines that make a task report this change, or nil.
func (h *history) explain(t *task, host string, item fields) (causes []graph.Span) {
	owners := slices.DeleteFunc(slices.Clone(t.instances), func(o *graph.Owner) bool { return !slices.Contains(o.Run.Hosts, host) })
	isListed := len(owners) > 0
	if !isListed {
		owners = t.instances
	}
	var changes []*plan.Change
	for _, owner := range owners {
		for _, c := range h.changesBy[owner] {
			if (!isListed || slices.Contains(c.Hosts, host)) && item.mayBeOn(c.Resource, owners) {
				changes = append(changes, c)
			}
		}
	}
	if changes != nil && item.differsOnlyIn(changes) {
		for _, c := range changes {
			causes = append(causes, placesOf(c.Causes)...)
		}
		if causes == nil {
			return []graph.Span{t.at}
		}
		return causes
	}
	if causes = h.behindUnplanned(t, owners, host); causes != nil {
		return causes
	}
	// A task that runs when another has changed follows that one.
	for _, owner := range owners {
		for _, read := range owner.Reads {
			if causes := h.pending[taskOnHost{read.At, host}]; causes != nil && owner.HasWhen && strings.Contains(owner.Body.Text(), "changed") {
				return causes
			}
		}
	}
	return nil
}

// behindUnplanned returns the edits behind a task whose work a plan cannot tell, or that it takes to be off.
func (h *history) behindUnplanned(t *task, owners []*graph.Owner, host string) (causes []graph.Span) {
	isUnfollowed := slices.ContainsFunc(h.Unfollowed, func(u plan.Unfollowed) bool { return u.Noun == "task" && overlaps([]graph.Span{u.At}, t.at) })
	isOn := slices.ContainsFunc(owners, func(o *graph.Owner) bool { return len(o.Setup) == 0 })
	if isOn && !isUnfollowed {
		return nil
	}
	for _, owner := range owners {
		causes = append(causes, placesOf(h.Causes(h.before(owner, host), owner))...)
	}
	if len(owners) == 0 && isUnfollowed {
		return []graph.Span{t.at}
	}
	return causes
}

// before returns an instance of the same task on the same host in the revision, or nil.
func (h *history) before(owner *graph.Owner, host string) *graph.Owner {
	for _, old := range cmp.Or(h.old.Find(change.IdentityOf(owner), change.Moved), &change.Task{}).Owners {
		if old.Run.Entry == owner.Run.Entry && (slices.Contains(old.Run.Hosts, host) || !slices.Contains(owner.Run.Hosts, host)) {
			return old
		}
	}
	return nil
}

func placesOf(causes []change.Cause) (places []graph.Span) {
	for _, cause := range causes {
		places = append(places, cause.At)
	}
	return places
}

// mayBeOn tells the items of a loop apart, by the file or the name that each is about.
func (f fields) mayBeOn(resource string, owners []*graph.Owner) bool {
	subject, isNamed := cmp.Or(f.path(), f.text("name"), f.object("invocation").object("module_args").text("name")), false
	for _, owner := range owners {
		for _, claim := range owner.Claims {
			if claim.Resource.Key == subject && claim.Name() == resource {
				return true
			}
			isNamed = isNamed || claim.Resource.Key == subject
		}
	}
	switch file := path.Clean(f.path()); {
	case f.path() == "" || !strings.HasPrefix(resource, "/") && !strings.HasPrefix(resource, "{{"):
		return !isNamed
	case strings.HasPrefix(resource, file+"/") || strings.HasPrefix(file, resource+"/"):
		return true
	default:
		return change.Renders(strings.Replace(resource, graph.ProjectDir, "{{ project }}", 1), file)
	}
}

// differsOnlyIn reports whether the changes cover all that the diff shows. A new mode does not explain other content.
func (f fields) differsOnlyIn(changes []*plan.Change) bool {
	shown := []string{"content", "mode", "owner", "group"}
	left := slices.DeleteFunc(f.differences(false), func(name string) bool { return !slices.Contains(shown, name) })
	for _, c := range changes {
		if c.Action != plan.Update || len(c.Aspects) == 0 || slices.ContainsFunc(c.Aspects, func(name string) bool { return !slices.Contains(shown, name) }) {
			return true
		}
		left = slices.DeleteFunc(left, func(name string) bool { return slices.Contains(c.Aspects, name) })
	}
	return len(left) == 0
}
