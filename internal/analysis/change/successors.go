package change

import (
	"slices"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// successors indexes the current claims that may own or remove what the revision made. Resources are listed without scope.
type successors struct {
	*Diff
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
	// oldVague holds the text of the revision's tasks with the names that they left open.
	oldVague map[[2]string]bool
	// fresh returns, by kind, the claims on what the revision did not name.
	fresh func() map[string][]*graph.Claim
	// restarting holds the tasks that restart or reload a service, and packages the claims on any package.
	restarting map[graph.Resource][]*graph.Owner
	packages   []*graph.Claim
}

func (d *Diff) successors() *successors {
	s := &successors{
		Diff: d, on: map[graph.Resource][]*graph.Claim{}, using: map[graph.Resource][]*graph.Claim{},
		hosts: map[string]bool{}, teardowns: map[*graph.Run]bool{}, oldVague: map[[2]string]bool{},
		restarting: map[graph.Resource][]*graph.Owner{},
	}
	s.fresh = sync.OnceValue(s.freshClaims)
	parallel.All([]func(){s.noteOld, s.addRuns}, func(_ int, index func()) { index() })
	s.removals = slices.DeleteFunc(s.removals, func(claim *graph.Claim) bool { return d.existed(claim.Owner) })
	return s
}

func (s *successors) noteOld() {
	for _, run := range s.Then.Runs {
		for _, owner := range run.Owners {
			for i, claim := range owner.Claims {
				if !graph.Known(claim.Resource.Key) && (i == 0 || claim.Resource != owner.Claims[i-1].Resource) {
					s.oldVague[vagueName(claim)] = true
				}
			}
		}
	}
}

func (s *successors) freshClaims() map[string][]*graph.Claim {
	isOld, fresh := map[graph.Resource]bool{}, map[string][]*graph.Claim{}
	for owner := range s.Then.Owners() {
		for _, claim := range owner.Claims {
			isOld[unscoped(claim.Resource)] = true
		}
	}
	for owner := range s.Now.Owners() {
		for _, claim := range owner.Claims {
			if !owner.Run.Hypothetical && !isOld[unscoped(claim.Resource)] {
				fresh[claim.Resource.Kind] = append(fresh[claim.Resource.Kind], claim)
			}
		}
	}
	return fresh
}

func (s *successors) addRuns() {
	for _, run := range s.Now.Runs {
		if !run.Hypothetical {
			s.addRun(run)
		}
	}
}

func vagueName(claim *graph.Claim) [2]string {
	return [2]string{claim.Owner.Body.Text(), graph.Display(claim.Resource.Key)}
}

func (s *successors) addRun(run *graph.Run) {
	for _, host := range run.Hosts {
		s.hosts[host] = true
	}
	for _, owner := range run.Owners {
		if len(owner.Claims) == 0 && run.Tool == graph.Ansible && !owner.ReadOnly {
			s.silent = append(s.silent, owner)
		}
		for _, churn := range owner.Churn {
			if resource := unscoped(churn.Resource); churn.Kind == graph.RepeatedAction && owner.Module.Has(graph.RunsService) {
				s.restarting[resource] = append(s.restarting[resource], owner)
			}
		}
		// A claim that never holds on a settled host, such as a download that runs once, still has an owner.
		for _, claim := range owner.Claims {
			if !claim.Resource.IsTemporary() || claim.Removes() {
				s.add(claim)
			}
		}
	}
}

func (s *successors) add(claim *graph.Claim) {
	resource := unscoped(claim.Resource)
	switch {
	case claim.Purge != nil:
		s.purges = append(s.purges, claim)
	case !graph.Known(resource.Key):
		s.vague = append(s.vague, claim)
	}
	if s.on[resource] = append(s.on[resource], claim); resource.Kind == packageKind && claim.Aspect == graph.Exists {
		s.packages = append(s.packages, claim)
	}
	if claim.Removes() {
		s.removals = append(s.removals, claim)
		return
	}
	for folder := range resource.Parents() {
		users := s.using[folder]
		if len(users) > 0 && users[len(users)-1].Owner.Run == claim.Owner.Run {
			break
		}
		s.using[folder] = append(users, claim)
	}
	if kind := accountKinds[claim.Aspect]; kind != "" {
		name, _ := claim.Demand.Text()
		account := graph.Resource{Kind: kind, Key: name}
		s.using[account] = append(s.using[account], claim)
	}
}

var accountKinds = map[graph.Aspect]string{"owner": "user", "group": "group"}

func unscoped(resource graph.Resource) graph.Resource {
	resource.Scope = ""
	return resource
}

// An inquiry looks for what owns or removes an old claim's resource, on each host where it was made.
type inquiry struct {
	*successors
	old *graph.Claim
	// left holds the hosts on which nothing does so far.
	left       []string
	isAnywhere bool
}

// abandonedOn returns the hosts on which an old claim has no owner and no remover. They are nil where no inventory tells.
func (s *successors) abandonedOn(old *graph.Claim) (hosts []string, isAbandoned bool) {
	left := slices.DeleteFunc(slices.Clone(old.Owner.Run.Hosts), func(host string) bool { return !s.hosts[host] })
	// A host that is gone from the inventory may have been renamed.
	q := &inquiry{s, old, left, len(left) == 0 || old.Resource.Scope != "" || old.Owner.Module.Has(graph.ManagesCloud)}
	if q.isLookedAfter() || IsRunning(old) && q.isServiceKept() || IsMembership(old) && q.isMembershipKept() {
		return nil, false
	}
	return q.left, true
}

// settles takes the hosts of a task off the list, and reports whether none is left.
func (q *inquiry) settles(next *graph.Owner, scope string) bool {
	old, run := q.old, next.Run
	switch {
	case isOff(next) && !isOff(old.Owner), run.Entry != old.Owner.Run.Entry && q.tearsDown(next):
		return false
	case run.Tool == graph.Terraform:
		return old.Resource.Kind != graph.FileKind || old.Resource.Scope == graph.Controller
	case (run.Fragment || run.LoneRole) && !old.Owner.Run.LoneRole:
		return false
	case q.isAnywhere || len(run.Hosts) == 0 || scope != "" && scope != graph.Controller:
		return true
	}
	q.left = slices.DeleteFunc(q.left, func(host string) bool {
		_, isReached := slices.BinarySearch(run.Hosts, host)
		return isReached
	})
	return len(q.left) == 0
}

func (q *inquiry) some(claims []*graph.Claim, fits func(*graph.Claim) bool) bool {
	return slices.ContainsFunc(claims, func(next *graph.Claim) bool {
		return fits(next) && (!next.Removes() || q.mayBeRemovedBy(next)) && q.settles(next.Owner, next.Resource.Scope)
	})
}

// mayBeRemovedBy reports whether a removal runs where the old claim was made. One that stood beside the old task must
// surely do so: it was not written for this change.
func (q *inquiry) mayBeRemovedBy(removal *graph.Claim) bool {
	task := removal.Owner
	if task.Run.Tool != graph.Ansible || !q.existed(task) || q.isNewOn(removal) {
		return true
	}
	return mayGoWith(removal, q.old) && (task.Run.Entry != q.old.Owner.Run.Entry || graph.Meet(graph.Always, removal.When.In(task.Setup).Beyond(q.old.When)) != graph.MayOverlap)
}

// isNewOn reports whether the revision did not make an old task's removal, as when its list has grown.
func (q *inquiry) isNewOn(removal *graph.Claim) bool {
	for _, task := range q.oldTasks().byText[IdentityOf(removal.Owner).Text] {
		for _, owner := range task.Owners {
			if owner.Run.Entry == removal.Owner.Run.Entry &&
				slices.ContainsFunc(owner.Claims, func(old *graph.Claim) bool { return old.Resource == removal.Resource && old.Removes() }) {
				return false
			}
		}
	}
	return true
}

func (q *inquiry) someTask(tasks []*graph.Owner, fits func(*graph.Owner) bool) bool {
	return slices.ContainsFunc(tasks, func(next *graph.Owner) bool { return fits(next) && q.settles(next, "") })
}

func anything[T any](T) bool { return true }

func (q *inquiry) isLookedAfter() bool {
	old, resource := q.old, unscoped(q.old.Resource)
	takesOver := func(next *graph.Claim) bool { return old.Edit == nil || takesOverEntry(next, old) }
	if q.some(q.on[resource], takesOver) || q.some(q.using[resource], anything) {
		return true
	}
	for _, holder := range holdersOf(old) {
		if q.some(q.on[holder.resource], holder.isClearedBy) {
			return true
		}
	}
	return q.some(q.purges, func(purge *graph.Claim) bool { return mayPurge(purge, old) }) ||
		q.some(q.removals, func(removal *graph.Claim) bool { return mayBeStoredIn(removal.Resource, old) }) ||
		q.some(q.vague, func(next *graph.Claim) bool { return q.mayStandFor(next, old) && takesOver(next) }) ||
		// The change may have spelled out what was unknown.
		isVague(resource.Key) && q.some(q.fresh()[resource.Kind], func(next *graph.Claim) bool { return mayCover(next, old) && takesOver(next) }) ||
		q.isInstalledAnew() ||
		q.someTask(q.silent, func(next *graph.Owner) bool { return q.mayHandle(next, old) })
}

// isInstalledAnew reports whether the change only names, or stops naming, the program that installs a package.
func (q *inquiry) isInstalledAnew() bool {
	kind := q.old.Resource.Kind
	return kind != graph.FileKind && q.some(q.fresh()[kind], func(next *graph.Claim) bool {
		return next.Resource.Key != q.old.Resource.Key && next.LocalName() == q.old.LocalName() && byUsualInstaller(next) == byUsualInstaller(q.old)
	})
}

var usualInstaller = lazy.Regexp(`executable (/usr(/local)?/bin/)?[a-z]+3?( |$)`)

// byUsualInstaller returns a package's key without an executable, such as pip3, that its module may pick by itself.
func byUsualInstaller(claim *graph.Claim) string {
	return strings.TrimSuffix(usualInstaller().ReplaceAllString(claim.Resource.Key, ""), " in ")
}

// takesOverEntry reports whether a claim on a file keeps, replaces or removes the text that an old edit put there.
func takesOverEntry(next, old *graph.Claim) bool {
	if next.Aspect != graph.Content || next.Edit == nil {
		return next.Removes() || writesWhole(next) || next.Demand.Is("link")
	}
	if graph.Compare(next.Demand, old.Demand) == graph.Same {
		return true
	}
	entry := addedText(old)
	after, isKnown := applied(next, entry)
	own, _ := applied(next, "")
	return !isKnown || !strings.Contains(after, entry) || strings.Contains("\n"+own, "\n"+strings.TrimLeft(entry, "\n"))
}

// mayCover reports whether a claim may be on an old resource or in an old folder, or may remove a folder above.
func mayCover(next, old *graph.Claim) bool {
	key := graph.Text(next.Resource.Key)
	mayBe := func(resource graph.Resource) bool {
		return graph.Compare(key, graph.Text(resource.Key)) != graph.Different
	}
	if next.Resource.Kind != old.Resource.Kind {
		return false
	}
	holds := old.Demand.Is("directory") && graph.Compare(key, graph.Text(old.Resource.Key+"/"+graph.LoginUser)) != graph.Different
	return mayBe(old.Resource) || holds || next.Removes() && slices.ContainsFunc(slices.Collect(old.Resource.Parents()), mayBe)
}

// mayStandFor reports whether a resource that is not known in full may be an old one. A name that says next to nothing
// counts only if the change brought it, or one such task would silence the rule for good.
func (s *successors) mayStandFor(next, old *graph.Claim) bool {
	key := next.Resource.Key
	if !mayCover(next, old) {
		return false
	}
	return !s.oldVague[vagueName(next)] || next.Owner.Body.Text() == old.Owner.Body.Text() ||
		next.Removes() && !isVague(old.Resource.Key) && strings.HasPrefix(key, "/") && graph.Known(key[:min(len(key), len("/etc/x"))])
}

// mayHandle reports whether a task that claims nothing is the old one, or is new and names its resource.
func (s *successors) mayHandle(next *graph.Owner, old *graph.Claim) bool {
	if next.Name != "" && next.Name == old.Owner.Name && next.Type == old.Owner.Type && IdentityOf(next).Likeness(IdentityOf(old.Owner)) >= Edited {
		return true
	}
	if slices.ContainsFunc(next.Mentions, func(m graph.Mention) bool { return s.mayLookAfter(next, m, old) }) {
		return true
	}
	if s.existed(next) {
		return false
	}
	name := old.LocalName()
	if IsMembership(old) {
		return mentions(next, name) && mentions(next, old.Place.Holders[1].Key)
	}
	for _, arg := range next.Args {
		for text := range arg.Value.Texts() {
			// A command may mention the name anywhere. Of an unknown module, only a whole argument tells what it manages.
			if text == name || !next.Unmodelled && strings.Contains(text, name) {
				return true
			}
		}
	}
	return !next.Unmodelled && strings.Contains(next.Body.Text(), name) && old.Resource.Kind == graph.FileKind
}

// mayLookAfter reports whether a module without a record names an old path, uses an old folder, or removes what holds
// an old resource. A path that is not known in full counts only if the change brought it.
func (s *successors) mayLookAfter(next *graph.Owner, m graph.Mention, old *graph.Claim) bool {
	mayBe := func(resource graph.Resource) bool {
		likeness := graph.Compare(graph.Text(m.Path), graph.Text(resource.Key))
		return resource.Kind == graph.FileKind && (likeness == graph.Same || likeness == graph.Undecided && !s.existed(next))
	}
	switch {
	case mayBe(old.Resource):
		return true
	case m.MayRemove:
		return slices.ContainsFunc(holdersOf(old), func(h holder) bool { return mayBe(h.resource) })
	}
	return old.Resource.Kind == graph.FileKind && strings.HasPrefix(m.Path, old.Resource.Key+"/")
}
