package change

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A Cleanup is how to end one claim of an Orphan.
type Cleanup struct {
	Claim *graph.Claim
	// Task is nil where none can be spelled.
	Task *graph.Undoing
	// Lockout tells how the task could shut people out of the hosts. Account is set where it would if Ansible logged in
	// as that account, which the project does not tell.
	Lockout, Account string
	HoldsData        bool
	// Package is set where the file seems to be that package's main configuration, which it needs.
	Package string
	// Sites holds the places that together reach all its hosts. It is nil where a person has to decide.
	Sites []*Site

	left []Leftover
}

// Cleanups returns a Cleanup for each claim of some orphans.
func (d *Diff) Cleanups(orphans []*Orphan) map[*graph.Claim]*Cleanup {
	if len(orphans) == 0 {
		return nil
	}
	var all []*Cleanup
	byClaim, accesses := map[*graph.Claim]*Cleanup{}, map[*graph.Run]*access{}
	for _, orphan := range orphans {
		for _, claim := range orphan.Claims {
			c := d.cleanupOf(claim, orphan.Left[claim], accesses)
			if byClaim[claim] = c; !orphan.Possible {
				all = append(all, c)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *Cleanup) int { return stageOf(a.Claim) - stageOf(b.Claim) })
	after := successions(all)
	keepHolders(all, after)
	finder := d.newSiteFinder()
	for _, c := range slices.Backward(all) {
		if c.canBeWritten() {
			c.Sites = finder.sitesOf(c, after[c])
		}
	}
	// A unit's file or an account cannot go while its service runs.
	for _, c := range all {
		for _, later := range after[c] {
			if c.Sites == nil && stageOf(c.Claim) == stopping {
				later.Sites = nil
			}
		}
	}
	numberSites(all)
	return byClaim
}

func (d *Diff) cleanupOf(claim *graph.Claim, leftovers []Leftover, accesses map[*graph.Run]*access) *Cleanup {
	c := &Cleanup{Claim: claim, Task: undoing(claim), left: leftovers}
	c.HoldsData, c.Package = claim.Owner.Module.Has(graph.HoldsData), d.packageConfiguredBy(claim)
	for _, left := range c.left {
		run := left.Owner.Run
		if accesses[run] == nil {
			accesses[run] = d.accessTo(run)
		}
		reason, account := accesses[run].lockout(left.Claim)
		c.Lockout, c.Account = cmp.Or(c.Lockout, reason), cmp.Or(c.Account, account)
	}
	if c.Account != "" && (claim.Hidden || claim.Owner.Secret || claim.Owner.Args["user"].Value.IsSecret()) {
		c.Account = "its user"
	}
	return c
}

// keepHolders passes the reason for which something must stay on to what holds it.
func keepHolders(all []*Cleanup, after map[*Cleanup][]*Cleanup) {
	for _, c := range all {
		for _, later := range after[c] {
			if later.holds(c) && later.Lockout == "" && c.Lockout != "" {
				later.Lockout = "it takes along " + c.Claim.Name() + ", and " + c.Lockout
			}
			later.HoldsData = later.HoldsData || c.HoldsData && later.holds(c)
		}
	}
}

// packageConfiguredBy returns the package, still installed by some task, that has a file such as /etc/redis/redis.conf.
func (d *Diff) packageConfiguredBy(claim *graph.Claim) string {
	folder, file := path.Split(claim.Resource.Key)
	name, _, _ := strings.Cut(file, ".")
	if claim.Resource.Kind != graph.FileKind || claim.Edit != nil || claim.Hidden || folder != "/etc/"+name+"/" {
		return ""
	}
	for _, next := range d.next.packages {
		if key := next.Resource.Key; !next.Removes() && (key == name || key == name+"-server") {
			return key
		}
	}
	return ""
}

func undoing(claim *graph.Claim) *graph.Undoing {
	if !IsMembership(claim) {
		return claim.Owner.Module.Undo(claim)
	}
	account, member := claim.Place.Holders[0], claim.Place.Holders[1]
	if claim.Owner.Type != "ansible.builtin.user" || !accountName().MatchString(member.Key) || !accountName().MatchString(account.Key) {
		return nil
	}
	// No module takes an account out of one group. gpasswd(1) exits with 3 where it is not a member.
	return &graph.Undoing{Module: "ansible.builtin.command", Idle: 3, Args: []graph.UndoingArg{
		{Name: "cmd", Value: graph.Text("gpasswd --delete " + account.Key + " " + member.Key)},
	}}
}

func (c *Cleanup) canBeWritten() bool {
	owner := c.Claim.Owner
	if c.Task == nil || c.Lockout != "" || c.HoldsData || c.Package != "" || c.Claim.Hidden || owner.Installed || owner.Module.Has(graph.ManagesCloud) {
		return false
	}
	// A stop that fails on a host without the service would break every new one.
	if IsRunning(c.Claim) && c.Task.Missing == "" {
		return false
	}
	return !slices.ContainsFunc(c.left, func(left Leftover) bool {
		other := undoing(left.Claim)
		return other == nil || !slices.EqualFunc(other.Args, c.Task.Args, func(a, b graph.UndoingArg) bool {
			return a.Name == b.Name && (a.Value.IsSecret() || graph.Compare(a.Value, b.Value) == graph.Same)
		})
	})
}

// The stages of a cleanup, in order. Folders take one for each level, the deepest first.
const (
	stopping = iota
	withdrawing
	removingEntries
	removingFiles
	removingFolders
	removingPackages = removingFolders + 1<<10 + iota
	removingAccounts
	removingGroups
)

var stages = map[string]int{
	serviceKind: stopping, "cron": stopping, "scheduled_task": stopping, "container": stopping, "compose_project": stopping, "podman_pod": stopping,
	"docker_service": stopping, "docker_stack": stopping, "supervisor_program": stopping, "iis_site": stopping,
	packageKind: removingPackages, "user": removingAccounts, "group": removingGroups,
}

// Stage orders cleanups: a service stops before its unit goes, and what something holds goes before it.
func (c *Cleanup) Stage() int { return stageOf(c.Claim) }

func stageOf(claim *graph.Claim) int {
	stage, isListed := stages[claim.Resource.Kind]
	switch {
	case IsRunning(claim) || isListed:
		return stage
	case claim.Edit != nil || claim.Place != nil && (claim.Place.Holders != nil || claim.Place.User != "" || claim.Place.Path != ""):
		return withdrawing
	case claim.Resource.Kind != graph.FileKind:
		return removingEntries
	case claim.Demand.Is("directory"):
		return removingPackages - 1 - min(strings.Count(claim.Resource.Key, "/"), 1<<9)
	}
	return removingFiles
}

// supportsOf returns what must still be there when a claim is taken back.
func supportsOf(claim *graph.Claim) (supports []graph.Resource) {
	for _, h := range holdersOf(claim) {
		supports = append(supports, h.resource)
	}
	if IsRunning(claim) {
		supports = append(supports, unitFiles(claim.Resource)...)
	}
	for _, own := range claim.Owner.Claims {
		if name, _ := own.Demand.Text(); own.Aspect == "primary group" {
			supports = append(supports, graph.Resource{Kind: "group", Key: name})
		}
	}
	return supports
}

func (c *Cleanup) holds(inner *Cleanup) bool {
	own := unscoped(c.Claim.Resource)
	return slices.ContainsFunc(holdersOf(inner.Claim), func(h holder) bool { return h.resource == own }) ||
		own.Kind == "user" && isSudoers(inner.Claim) && strings.HasSuffix(inner.Claim.Resource.Key, "/"+own.Key)
}

// successions returns, for each cleanup, those that must come after it. They are sorted by stage.
func successions(all []*Cleanup) map[*Cleanup][]*Cleanup {
	on, accounts, after := map[graph.Resource][]*Cleanup{}, map[string][]*Cleanup{}, map[*Cleanup][]*Cleanup{}
	for _, c := range all {
		if c.Claim.Edit == nil {
			on[unscoped(c.Claim.Resource)] = append(on[unscoped(c.Claim.Resource)], c)
		}
		if stageOf(c.Claim) >= removingPackages {
			accounts[c.Claim.Owner.Unit] = append(accounts[c.Claim.Owner.Unit], c)
		}
	}
	for _, c := range all {
		var later []*Cleanup
		for _, resource := range supportsOf(c.Claim) {
			later = append(later, on[resource]...)
		}
		// A role's services run from its packages and as its accounts.
		if stageOf(c.Claim) == stopping && c.Claim.Owner.Role != "" {
			later = append(later, accounts[c.Claim.Owner.Unit]...)
		}
		if isSudoers(c.Claim) {
			later = append(later, on[graph.Resource{Kind: "user", Key: path.Base(c.Claim.Resource.Key)}]...)
		}
		after[c] = slices.DeleteFunc(later, func(other *Cleanup) bool { return stageOf(other.Claim) <= stageOf(c.Claim) })
	}
	return after
}

// numberSites gives the sites their Order. At one offset, what ends a deeper list comes first, and a new play stays together.
func numberSites(all []*Cleanup) {
	var sites []*Site
	for _, c := range all {
		sites = append(sites, c.Sites...)
	}
	slices.SortStableFunc(sites, func(a, b *Site) int {
		return cmp.Or(a.At.Compare(b.At), b.Indent-a.Indent, cmp.Compare(a.Play.id(), b.Play.id()))
	})
	for i, site := range sites {
		if site.Order = 2 * (i + 1); site.Play != nil && site.Play.Order == 0 {
			site.Play.Order = site.Order - 1
		}
	}
}
