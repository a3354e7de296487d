package footprint

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
)

// A Target is what a run is applied to: a class of hosts, a root module with its variables, or a CI job.
type Target struct {
	// Label is a name and, after " of ", a site: "group web of inventories/live", "prod.tfvars of network".
	Label string
	// Hosts holds the names that an inventory lists, sorted, one to a line.
	Hosts string
}

func (s *State) targetOf(run *graph.Run) Target {
	target, isKnown := s.targets[run]
	switch {
	case isKnown:
		return target
	case run.Tool == graph.Terraform:
		target.Label = cmp.Or(run.Target, "the defaults") + " of " + s.relative(run.Entry)
	case run.Fragment || run.Target == "":
	case run.Tool == graph.Pipeline:
		target.Label = "job " + run.Target + " of " + s.relative(run.Entry)
	default:
		target = Target{strings.Replace(run.Target, " of "+s.root+"/", " of ", 1), Clean(strings.Join(run.Hosts, "\n"))}
	}
	target.Label = Clean(target.Label)
	s.targets[run] = target
	return target
}

// A place is one host of an inventory, or a whole target that lists none.
type place struct {
	name, site string
	isHost     bool
}

// anyHost stands for the hosts of a play on all that no inventory lists.
const anyHost = "all hosts"

func (t Target) nameAndSite() (name, site string) {
	name, site, _ = strings.Cut(t.Label, " of ")
	return name, site
}

func (t Target) places() (places []place) {
	name, site := t.nameAndSite()
	for host := range strings.SplitSeq(t.Hosts, "\n") {
		places = append(places, place{cmp.Or(host, name), site, host != ""})
	}
	return places
}

func placesIn(targets []Target) map[place]bool {
	places := map[place]bool{}
	for _, target := range targets {
		for _, p := range target.places() {
			places[p] = true
		}
	}
	return places
}

// A hold is all the ways by which an entry reaches one place.
type hold struct {
	place
	ways []Reach
}

func holdsOf(reach []Reach) (holds []*hold, byPlace map[place]*hold) {
	byPlace = map[place]*hold{}
	for _, r := range reach {
		for _, p := range r.Target.places() {
			if byPlace[p] == nil {
				byPlace[p] = &hold{place: p}
				holds = append(holds, byPlace[p])
			}
			byPlace[p].ways = append(byPlace[p].ways, r)
		}
	}
	return holds, byPlace
}

func (h *hold) group() string {
	name, _ := h.ways[0].Target.nameAndSite()
	return name
}

func (h *hold) callers() map[string]bool {
	callers := map[string]bool{}
	for _, way := range h.ways {
		callers[way.Through] = true
	}
	return callers
}

// A Spread is a report that holds where it did not before.
type Spread struct {
	Reach
	// What names the new hosts, group, root module or playbook. It is empty where the report only became more serious.
	What string
}

// spread returns what an entry reaches now and did not then.
func (c *comparison) spread(then, now []Reach) (spread []Spread) {
	before, mayHaveGrown := map[Reach][]Reach{}, map[Target]bool{}
	for _, r := range then {
		way := Reach{Target: r.Target, Through: r.Through}
		before[way] = append(before[way], r)
	}
	now = slices.DeleteFunc(slices.Clone(now), func(r Reach) bool {
		return r.Target == Target{} && slices.ContainsFunc(then, r.isNoWorseThan)
	})
	for _, r := range now {
		mayHaveGrown[r.Target] = mayHaveGrown[r.Target] || !slices.ContainsFunc(before[Reach{Target: r.Target, Through: r.Through}], r.isNoWorseThan)
	}
	// Most targets are reached as before, and their hosts need no look.
	isSettled := func(r Reach) bool {
		mayHave, isReached := mayHaveGrown[r.Target]
		return isReached && !mayHave && r.Target.Hosts != ""
	}
	then, now = slices.DeleteFunc(slices.Clone(then), isSettled), slices.DeleteFunc(now, isSettled)
	olds, had := holdsOf(then)
	holds, has := holdsOf(now)
	renamed := c.renamed(olds, holds)
	var fresh []*hold
	for _, h := range holds {
		old := cmp.Or(had[h.place], c.standIn(h, olds, had, has), renamed[h])
		if old == nil {
			fresh = append(fresh, h)
			continue
		}
		callers := old.callers()
		hasMoreCallers := len(h.callers()) > len(callers)
		for _, way := range h.ways {
			if hasMoreCallers && !callers[way.Through] {
				spread = append(spread, Spread{way, way.Through})
			} else if !slices.ContainsFunc(old.ways, way.isNoWorseThan) {
				spread = append(spread, Spread{Reach: way})
			}
		}
	}
	return append(named(fresh), spread...)
}

func (r Reach) isNoWorseThan(old Reach) bool {
	return old.Report == nil || old.Report.Level.AtLeast(r.Report.Level)
}

// named calls new places by their target's label, unless they are only some of its hosts.
func named(fresh []*hold) (spread []Spread) {
	counts := map[Target]int{}
	for _, h := range fresh {
		counts[h.ways[0].Target]++
	}
	for _, h := range fresh {
		target := h.ways[0].Target
		what := target.Label
		if counts[target] <= strings.Count(target.Hosts, "\n") {
			what = strings.TrimSuffix("host "+h.name+" of "+h.site, " of ")
		}
		for _, way := range h.ways {
			spread = append(spread, Spread{way, what})
		}
	}
	return spread
}

// standIn returns the group, or all hosts, that stood for a place before anything told it apart.
func (c *comparison) standIn(h *hold, olds []*hold, had, has map[place]*hold) *hold {
	for _, name := range []string{h.group(), anyHost} {
		if whole := (place{name: name, site: h.site}); had[whole] != nil && (has[whole] == nil || !c.placesThen[h.place]) {
			return had[whole]
		}
	}
	// Once the inventory lists no hosts, groups are assumed for them.
	for _, old := range olds {
		if h.ways[0].Target.Hosts == "" && old.ways[0].Target.Hosts != "" && !c.placesNow[old.place] && old.site == h.site {
			return old
		}
	}
	return nil
}

// renamed pairs each place that is new to the project with one that has left it.
func (c *comparison) renamed(then, now []*hold) map[*hold]*hold {
	gone := slices.DeleteFunc(slices.Clone(then), func(h *hold) bool { return c.placesNow[h.place] || h.name == "" })
	come := slices.DeleteFunc(slices.Clone(now), func(h *hold) bool { return c.placesThen[h.place] })
	return change.Pair(gone, come,
		func(h *hold) (any, bool) { return h.name, true },
		func(h *hold) (any, bool) { return h.group(), true },
		func(h *hold) (any, bool) {
			// A play that turns from one group to another leaves the old hosts in the inventory.
			return nil, h.name != anyHost && (c.placesNow[h.place] || !h.isHost || !c.isMentioned(h.name))
		})
}

func (c *comparison) isMentioned(host string) bool {
	mentioned, isKnown := c.mentioned[host]
	if !isKnown {
		listed := regexp.MustCompile(`(?m)^\s*` + regexp.QuoteMeta(host) + `(:|\s|$)`)
		mentioned = slices.ContainsFunc(slices.Collect(maps.Values(c.now.graph.Files)), func(file *graph.File) bool {
			return strings.Contains(file.Text, host) && listed.MatchString(file.Text)
		})
		c.mentioned[host] = mentioned
	}
	return mentioned
}
