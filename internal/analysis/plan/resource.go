package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
)

// A resourceChange is a Change with the tasks behind it.
type resourceChange struct {
	Change
	// then and now hold the tasks whose demands differ, and acting those that report the change.
	then, now, acting []*graph.Owner
	// why is set where too little is known to list the change, so that its tasks are counted instead.
	why string
}

// A comparison is what two revisions ask of one resource.
type comparison struct {
	then, now []demand
	// isThere tells that the resource exists although no task of the revision makes it, and mayBeThere that it often does.
	isThere, mayBeThere bool
}

func onAspect(all []demand, aspect graph.Aspect) []demand {
	return slices.DeleteFunc(slices.Clone(all), func(d demand) bool { return d.Aspect != aspect || d.Purge != nil })
}

// compare returns nil where nothing changes.
func (c comparison) compare() *resourceChange {
	arguments := c.otherArguments()
	if len(arguments) == 0 && slices.EqualFunc(c.then, c.now, demand.isLike) {
		return nil
	}
	found := &resourceChange{Change: Change{Resource: c.now[0].Name(), Action: Update}}
	if i := slices.IndexFunc(slices.Concat(c.then, c.now), func(d demand) bool { return d.Hidden }); i >= 0 {
		found.Resource = slices.Concat(c.then, c.now)[i].Name()
	}
	existence := c.existence()
	sure, possible := c.addAspects(found, existence.stays)
	for _, name := range arguments {
		found.Aspects, found.Details, possible = append(found.Aspects, name), append(found.Details, name), existence.stays
	}
	if existence.when != graph.Never && (existence.when != existence.unsure || sure == graph.Never) {
		found.Action, found.Aspects, found.Details = existence.action, nil, existence.details
		sure, possible = graph.And(existence.when, graph.Not(existence.unsure)), existence.when
	}
	if possible == graph.Never {
		return nil
	}
	found.Certain = graph.Always.Implies(sure) && graph.VariabilityOf(c.now[0].Resource.Key) <= graph.Input
	if graph.Meet(graph.Always, possible) == graph.Disjoint {
		return nil
	} else if !graph.Always.Implies(possible) {
		found.Details = append(found.Details, Conditional)
	}
	if !found.Certain && len(arguments) == 0 && c.differsInUnknownConditions() {
		found.why = "runs under another condition, which cannot be computed"
	}
	found.then, found.now = ownersOf(without(c.then, c.now)), ownersOf(without(c.now, c.then))
	if len(found.now) == 0 && len(found.then) == 0 {
		found.then, found.now = ownersOf(c.then), ownersOf(c.now)
	}
	if len(found.acting) == 0 || found.Action != Update {
		found.acting = ownersOf(c.now)
	}
	return found
}

// differsInUnknownConditions reports whether the same is demanded under conditions that cannot be compared.
func (c comparison) differsInUnknownConditions() bool {
	return slices.EqualFunc(c.then, c.now, func(then, now demand) bool {
		if then.when.Variability() > graph.Input && now.when.Variability() > graph.Input {
			then.when = now.when
		}
		return then.isLike(now)
	})
}

func ownersOf(all []demand) (owners []*graph.Owner) {
	for _, d := range all {
		owners = append(owners, d.Owner)
	}
	return slices.Compact(owners)
}

// An existence tells whether a resource comes or goes.
type existence struct {
	action  Action
	details []string
	// when includes unsure, where the host may be so already. Under stays, the resource neither comes nor is absent.
	when, unsure, stays *graph.Condition
}

func (c comparison) existence() existence {
	found := existence{when: graph.Never, unsure: graph.Never}
	then, now := onAspect(c.then, graph.Exists), onAspect(c.now, graph.Exists)
	courses, ok := coursesOf(then, now)
	if !ok && !slices.EqualFunc(then, now, demand.isLike) {
		return existence{action: Update, details: []string{"it may come or go"}}
	}
	for _, one := range courses {
		action, isSure := c.actionIn(one)
		if action != "" || one.now.value.Is(graph.Absent) {
			found.stays = graph.And(found.stays, graph.Not(one.when))
		}
		if action == "" {
			continue
		}
		if found.when = graph.Or(found.when, one.when); !isSure || action != cmp.Or(found.action, action) {
			found.unsure = graph.Or(found.unsure, one.when)
		}
		if found.action = cmp.Or(found.action, action); action == Replace {
			found.details = []string{transition("kind", one)}
		}
	}
	return found
}

func (c comparison) actionIn(one course) (action Action, isSure bool) {
	wasUnknown := one.then.by == nil
	// Whoever edits a file or starts a service takes it to be there.
	wasThere := wasUnknown && (c.isThere || slices.ContainsFunc(c.then, func(d demand) bool {
		return d.Aspect != graph.Exists && one.when.Implies(d.when)
	}))
	switch {
	case one.now.by == nil || graph.Compare(one.then.value, one.now.value) == graph.Same:
		return "", false
	case one.now.value.Is(graph.Absent):
		isScratch := wasUnknown && slices.ContainsFunc(c.now, func(d demand) bool { return d.Aspect == graph.Exists && !d.Removes() })
		if isScratch {
			return "", false
		}
		return Delete, !wasUnknown || c.isThere
	case wasThere || one.then.value.Is(graph.Present):
		return "", false
	case wasUnknown || one.then.value.Is(graph.Absent):
		return Create, !wasUnknown || !c.mayBeThere
	}
	return Replace, true
}

// addAspects notes those that differ while the resource stays, and returns when one surely does and when one may.
func (c comparison) addAspects(found *resourceChange, stays *graph.Condition) (sure, possible *graph.Condition) {
	sure, possible = graph.Never, graph.Never
	isDone := map[graph.Aspect]bool{graph.Exists: true}
	for _, d := range without(c.now, c.then) {
		if d.Purge != nil && !slices.Contains(found.Aspects, "members") {
			found.Aspects, found.Details = append(found.Aspects, "members"), append(found.Details, "what is not listed is deleted")
			found.acting, possible = append(found.acting, d.Owner), graph.Or(possible, d.when)
		}
	}
	for _, d := range c.now {
		if isDone[d.Aspect] || d.Purge != nil {
			continue
		}
		isDone[d.Aspect] = true
		then, now := onAspect(c.then, d.Aspect), onAspect(c.now, d.Aspect)
		differs := compareAspect(then, now)
		if added := without(now, then); d.Subtree && len(added) > 0 {
			differs.perhaps = graph.Or(differs.perhaps, added[0].when) // what lies below is not known
		}
		if graph.And(differs.perhaps, stays) == graph.Never {
			continue
		}
		sure, possible = graph.Or(sure, graph.And(differs.surely, stays)), graph.Or(possible, graph.And(differs.perhaps, stays))
		found.Aspects, found.Details = append(found.Aspects, d.AspectName()), append(found.Details, transition(d.AspectName(), differs.example))
		found.acting = slices.Concat(found.acting, differs.acting)
	}
	return sure, possible
}

// transition spells out a short setting. A claim says no more than may be printed.
func transition(aspect string, c course) string {
	shown := func(s state) string {
		text, _ := s.value.Text()
		if s.by == nil || s.isPartial || s.by.Aspect == graph.Content || s.by.Hidden || s.value.IsSecret() || s.by.Demand.IsSecret() {
			return ""
		}
		if text = graph.Display(text); s.by.Aspect != graph.Exists && !strings.Contains(s.by.Says, text) {
			return ""
		}
		return text
	}
	switch then, now := shown(c.then), shown(c.now); {
	case now != "" && c.then.by == nil:
		return aspect + " -> " + now
	case now != "" && then != "" && then != now:
		return aspect + " " + then + " -> " + now
	}
	return aspect
}

// plumbing holds the arguments that name a resource, give its content or steer the module, and demand nothing of their own.
var plumbing = strings.Fields(`name path dest src content state append force backup validate follow create remote_src update_cache cache_valid_time
	daemon_reload timeout lock_timeout regexp search_string insertafter insertbefore firstmatch trim_blocks lstrip_blocks validate_certs
	login_user login_password login_host login_port login_unix_socket`)

// otherArguments names those that are new or differ, and that no claim speaks for.
func (c comparison) otherArguments() (names []string) {
	for _, owner := range ownersOf(c.now) {
		if objectOf(owner.Claims[0]) != objectOf(c.now[0].Claim) && owner.Claims[0].Resource.Kind != c.now[0].Resource.Kind {
			continue
		}
		for name, arg := range owner.Args {
			isAsBefore := func(old demand) bool { return graph.Compare(old.Owner.Args[name].Value, arg.Value) == graph.Same }
			if len(c.then) > 0 && arg.Value.IsSet() && !slices.ContainsFunc(c.then, isAsBefore) && !slices.Contains(plumbing, name) && !isClaimed(owner, name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func isClaimed(owner *graph.Owner, argument string) bool {
	return slices.ContainsFunc(owner.Claims, func(claim *graph.Claim) bool {
		return claim.At == owner.Args[argument].At || string(claim.Aspect) == argument || claim.Edit != nil && claim.Aspect == graph.Content
	})
}

// explain gives a change its causes and its handlers.
func (r *resourceChange) explain(diff *change.Diff, handlers map[*graph.Owner][]*graph.Owner) {
	partners := change.Pair(r.then, r.now,
		func(o *graph.Owner) (any, bool) { return change.IdentityOf(o), true },
		func(o *graph.Owner) (any, bool) { return [2]string{o.At.File.Path, o.Name}, true },
		func(*graph.Owner) (any, bool) { return nil, true })
	add := func(then, now *graph.Owner) {
		for _, cause := range diff.Causes(then, now) {
			if !slices.ContainsFunc(r.Causes, func(c change.Cause) bool { return c.At == cause.At }) {
				r.Causes = append(r.Causes, cause)
			}
		}
	}
	for _, now := range r.now {
		add(partners[now], now)
	}
	for _, then := range r.then {
		if !slices.Contains(slices.Collect(maps.Values(partners)), then) && (len(r.Causes) == 0 || r.Action == Update) {
			add(then, nil)
		}
	}
	for i := 0; i < len(r.acting); i++ {
		for _, handler := range handlers[r.acting[i]] {
			if name := cmp.Or(handler.Name, handler.Type); !slices.Contains(r.Handlers, name) {
				r.Handlers, r.acting = append(r.Handlers, name), append(r.acting, handler)
			}
		}
	}
	r.Tasks = r.acting
}
