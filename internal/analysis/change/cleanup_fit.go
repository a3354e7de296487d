package change

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var (
	ownCondition = lazy.Regexp(`(?m)(^|[\s{,])(when|loop|with_\w+):`)
	ownAccount   = lazy.Regexp(`become|remote_user|ansible_user`)
)

// fit completes a site, and reports whether the task would act there as the old one did.
func (f *siteFinder) fit(site *Site, c *Cleanup, left Leftover) bool {
	old, beside, given := left.Owner, site.Beside, graph.Always
	site.IsLocal = old.Delegated
	// A task without a record does not tell its account.
	isSameUser := beside != nil && beside.User == old.User && !ownAccount().MatchString(beside.Body.Text())
	play := old.Innermost(graph.PlayStep)
	switch isLogin := old.User == graph.LoginUser || play != nil && old.User == play.Connection.User && old.User != "root"; {
	case isSameUser || isLogin && (beside == nil || beside.User == "" && beside.Via != nil && beside.Via.Kind == graph.PlayStep && stageOf(left.Claim) != stopping):
	case isLogin && beside.User != old.User || !isLogin && !graph.Known(old.User):
		return false
	case !isLogin:
		site.BecomeUser = old.User
	}
	if beside != nil && !ownCondition().MatchString(beside.Body.Text()) {
		given = beside.When.In(nil)
	}
	when, ok := conditionsFor(left.Claim, given)
	if beside != nil && ok {
		var guard string
		if guard, ok = f.hostGuard(site, c); guard != "" {
			when = append(when, guard)
		}
	}
	site.When = when
	return ok && f.reaches(site, left)
}

// serves reports whether a site that was made for one leftover is just as right for another.
func (f *siteFinder) serves(site *Site, c *Cleanup, left Leftover) bool {
	other := *site
	other.BecomeUser = ""
	return f.fit(&other, c, left) && other.BecomeUser == site.BecomeUser && other.IsLocal == site.IsLocal && slices.Equal(other.When, site.When)
}

// reaches reports whether a task at a site runs on each host of a leftover, whenever the old one did.
func (f *siteFinder) reaches(site *Site, left Leftover) bool {
	if site.Play != nil {
		play := left.Owner.Innermost(graph.PlayStep)
		return play != nil && play.At.File.Path == site.At.File.Path && slices.Equal(textsOf(play.Connection.Keywords), textsOf(site.Play.Keywords)) &&
			(site.Play.Hosts == nil || isSubset(left.Hosts, site.Play.Hosts))
	}
	var hosts []string
	runs, needed := f.runsOf(left), hostsThatHave(left.Claim)
	for _, run := range runs {
		hosts = append(hosts, run.Hosts...)
		if !slices.ContainsFunc(run.Owners, func(owner *graph.Owner) bool {
			return owner.At == site.Beside.At && !owner.Delegated && !owner.RunsOnce && !owner.CheckMode.IsSet() && needed.Implies(owner.When.In(nil))
		}) {
			return false
		}
	}
	slices.Sort(hosts)
	return len(runs) > 0 && isSubset(left.Hosts, hosts)
}

func isSubset(some, sorted []string) bool {
	return !slices.ContainsFunc(some, func(host string) bool { return !sharesHost([]string{host}, sorted) })
}

// hostGuard returns the condition that keeps a task off the hosts that reach its site and never had the thing, or keep it.
func (f *siteFinder) hostGuard(site *Site, c *Cleanup) (guard string, ok bool) {
	hosts := hostsOf(c.left)
	isStray := func(run *graph.Run) bool {
		return !isSubset(run.Hosts, hosts) || len(run.Hosts) == 0 &&
			!slices.ContainsFunc(c.left, func(left Leftover) bool { return left.Owner.Run.Target == run.Target })
	}
	isKeptElsewhere := c.Claim.Edit == nil && slices.ContainsFunc(f.next.on[unscoped(c.Claim.Resource)], func(next *graph.Claim) bool {
		return len(next.Owner.Run.Hosts) > 0 && !next.Removes()
	})
	if !isKeptElsewhere && !slices.ContainsFunc(f.entering[routineFile{site.Beside.Routine, site.At.File.Path}], isStray) {
		return "", true
	}
	isListed := !slices.ContainsFunc(c.left, func(left Leftover) bool { return len(left.Hosts) == 0 })
	return "inventory_hostname in ['" + strings.Join(hosts, "', '") + "']", isListed && !slices.ContainsFunc(hosts, isOddHost)
}

var hostName = lazy.Regexp(`^[\w.-]+$`)

func isOddHost(name string) bool { return !hostName().MatchString(name) }
