package rules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/parallel"
)

// heirs indexes the current claims that may own or remove what the revision made. Resources are listed without scope.
type heirs struct {
	on map[graph.Resource][]*graph.Claim
	// using holds, for a folder or an account, the claims on what lies in it or belongs to it.
	using  map[graph.Resource][]*graph.Claim
	purges []*graph.Claim
	// removals holds those that came with the change.
	removals []*graph.Claim
	// vague holds the claims whose resource is not known in full, and silent the tasks that claim none.
	vague  []*graph.Claim
	silent []*graph.Owner
	hosts  map[string]bool
	// teardowns tells which runs take a host apart, which nobody applies to clean up after a change.
	teardowns map[*graph.Run]bool
	// oldTasks holds the text of the revision's tasks, and oldVague that with the names that they left open.
	oldTasks map[string]bool
	oldVague map[[2]string]bool
}

func heirsIn(g *graph.Graph) *heirs {
	h := &heirs{
		on: map[graph.Resource][]*graph.Claim{}, using: map[graph.Resource][]*graph.Claim{},
		hosts: map[string]bool{}, teardowns: map[*graph.Run]bool{}, oldTasks: map[string]bool{}, oldVague: map[[2]string]bool{},
	}
	parallel.All([]func(){func() { h.noteOld(g.Previous) }, func() { h.addRuns(g.Runs) }}, func(_ int, index func()) { index() })
	h.removals = slices.DeleteFunc(h.removals, func(claim *graph.Claim) bool { return h.oldTasks[claim.Owner.Body.Text()] })
	return h
}

func (h *heirs) noteOld(previous *graph.Graph) {
	for _, run := range previous.Runs {
		for _, owner := range run.Owners {
			h.oldTasks[owner.Body.Text()] = true
			for i, claim := range owner.Claims {
				if !graph.Known(claim.Resource.Key) && (i == 0 || claim.Resource != owner.Claims[i-1].Resource) {
					h.oldVague[vagueName(claim)] = true
				}
			}
		}
	}
}

func (h *heirs) addRuns(runs []*graph.Run) {
	for _, run := range runs {
		if !run.Hypothetical {
			h.addRun(run)
		}
	}
}

func vagueName(claim *graph.Claim) [2]string {
	return [2]string{claim.Owner.Body.Text(), graph.Display(claim.Resource.Key)}
}

func (h *heirs) addRun(run *graph.Run) {
	for _, host := range run.Hosts {
		h.hosts[host] = true
	}
	for _, owner := range run.Owners {
		if len(owner.Claims) == 0 && run.Tool == graph.Ansible {
			h.silent = append(h.silent, owner)
		}
		// A claim that never holds on a settled host, such as a download that runs once, still has an owner.
		for _, claim := range owner.Claims {
			h.add(claim)
		}
	}
}

func (h *heirs) add(claim *graph.Claim) {
	resource := unscoped(claim.Resource)
	switch {
	case claim.Purge != nil:
		h.purges = append(h.purges, claim)
	case !graph.Known(resource.Key):
		h.vague = append(h.vague, claim)
	}
	h.on[resource] = append(h.on[resource], claim)
	if removes(claim) {
		h.removals = append(h.removals, claim)
		return
	}
	for folder := range foldersAbove(resource) {
		users := h.using[folder]
		if len(users) > 0 && users[len(users)-1].Owner.Run == claim.Owner.Run {
			break
		}
		h.using[folder] = append(users, claim)
	}
	if kind := accountKinds[claim.Aspect]; kind != "" {
		name, _ := claim.Demand.Text()
		account := graph.Resource{Kind: kind, Key: name}
		h.using[account] = append(h.using[account], claim)
	}
}

var accountKinds = map[graph.Aspect]string{"owner": "user", "group": "group"}

func unscoped(resource graph.Resource) graph.Resource {
	resource.Scope = ""
	return resource
}

// lookAfter reports whether every host on which an old claim was made still has an owner or a remover for it.
func (h *heirs) lookAfter(old *graph.Claim) bool {
	left := slices.DeleteFunc(slices.Clone(old.Owner.Run.Hosts), func(host string) bool { return !h.hosts[host] })
	// A host that is gone from the inventory may have been renamed.
	isAnywhere := len(left) == 0 || old.Resource.Scope != "" || isCloudTask(old.Owner)
	settles := func(heir *graph.Owner, scope string) bool {
		run := heir.Run
		switch {
		case run.Entry != old.Owner.Run.Entry && h.tearsDown(heir):
			return false
		case run.Tool == graph.Terraform:
			return old.Resource.Kind != graph.FileKind || old.Resource.Scope == controller
		case (run.Fragment || run.LoneRole) && !old.Owner.Run.LoneRole:
			return false
		case isAnywhere || len(run.Hosts) == 0 || scope != "" && scope != controller:
			return true
		}
		left = slices.DeleteFunc(left, func(host string) bool {
			_, isReached := slices.BinarySearch(run.Hosts, host)
			return isReached
		})
		return len(left) == 0
	}
	some := func(claims []*graph.Claim, fits func(*graph.Claim) bool) bool {
		return slices.ContainsFunc(claims, func(heir *graph.Claim) bool { return fits(heir) && settles(heir.Owner, heir.Resource.Scope) })
	}
	resource := unscoped(old.Resource)
	takesOver := func(heir *graph.Claim) bool { return old.Edit == nil || takesOverEntry(heir, old) }
	if some(h.on[resource], takesOver) || some(h.using[resource], func(*graph.Claim) bool { return true }) {
		return true
	}
	for _, holder := range holdersOf(old) {
		if some(h.on[holder.resource], holder.isClearedBy) {
			return true
		}
	}
	return some(h.purges, func(purge *graph.Claim) bool { return mayPurge(purge, old) }) ||
		some(h.removals, func(removal *graph.Claim) bool { return mayBeStoredIn(removal.Resource, old) }) ||
		some(h.vague, func(heir *graph.Claim) bool { return h.mayStandFor(heir, old) && takesOver(heir) }) ||
		slices.ContainsFunc(h.silent, func(heir *graph.Owner) bool { return h.mayHandle(heir, old) && settles(heir, "") })
}

func isCloudTask(owner *graph.Owner) bool {
	return slices.ContainsFunc([]string{"amazon.", "community.aws.", "azure.", "kubernetes.", "community.kubernetes."}, func(prefix string) bool {
		return strings.HasPrefix(owner.Type, prefix)
	})
}

// takesOverEntry reports whether a claim on a file keeps, replaces or removes the text that an old edit put there.
func takesOverEntry(heir, old *graph.Claim) bool {
	if heir.Aspect != graph.Content || heir.Edit == nil {
		return removes(heir) || writesWhole(heir) || heir.Demand.Is("link")
	}
	if graph.Compare(heir.Demand, old.Demand) == graph.Same {
		return true
	}
	entry := addedText(old)
	after, isKnown := applied(heir, entry)
	own, _ := applied(heir, "")
	return !isKnown || !strings.Contains(after, entry) || strings.Contains("\n"+own, "\n"+strings.TrimLeft(entry, "\n"))
}

// mayStandFor reports whether a resource that is not known in full may be an old one. A name that says next to nothing
// counts only if the change brought it, or one such task would silence the rule for good.
func (h *heirs) mayStandFor(heir, old *graph.Claim) bool {
	key := heir.Resource.Key
	mayBe := func(resource graph.Resource) bool {
		return graph.Compare(graph.Text(key), graph.Text(resource.Key)) != graph.Different
	}
	if heir.Resource.Kind != old.Resource.Kind {
		return false
	}
	holds := old.Demand.Is("directory") && graph.Compare(graph.Text(key), graph.Text(old.Resource.Key+"/"+loginUser)) != graph.Different
	if !mayBe(old.Resource) && !holds && (!removes(heir) || !slices.ContainsFunc(slices.Collect(foldersAbove(old.Resource)), mayBe)) {
		return false
	}
	return !h.oldVague[vagueName(heir)] || heir.Owner.Body.Text() == old.Owner.Body.Text() ||
		removes(heir) && strings.HasPrefix(key, "/") && graph.Known(key[:min(len(key), len("/etc/x"))])
}

// mayHandle reports whether a task that claims nothing is the old one, or is new and names its resource.
func (h *heirs) mayHandle(heir *graph.Owner, old *graph.Claim) bool {
	if heir.Type == old.Owner.Type && heir.Name == old.Owner.Name && heir.At.File.Path == old.Owner.At.File.Path && heir.Name != "" {
		return true
	}
	if h.oldTasks[heir.Body.Text()] {
		return false
	}
	name, _, _ := strings.Cut(old.Resource.Key, " in ")
	for _, arg := range heir.Args {
		if strings.Contains(arg.Value.String(), name) {
			return true
		}
	}
	return strings.Contains(heir.Body.Text(), name) && old.Resource.Kind == graph.FileKind
}
