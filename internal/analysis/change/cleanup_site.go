package change

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// A Site is a place for the task of a Cleanup, with what the task needs there to act as the old one did.
type Site struct {
	// At is empty, and lies at the start of a line or the end of the file. Indent is that of the list's dashes.
	At     graph.Span
	Indent int
	// Order sorts the sites at one offset.
	Order int
	// Beside is the task that it stands before or, with IsAfter, after. Play is set in its place where there is none.
	Beside  *graph.Owner
	IsAfter bool
	Play    *NewPlay
	// When holds the conditions that the task must state. BecomeUser is empty where it runs as the right account anyway.
	When       []string
	BecomeUser string
	IsLocal    bool
}

type siteFinder struct {
	*Diff
	// entering holds the current runs that reach a task of a file.
	entering map[routineFile][]*graph.Run
	places   map[*graph.Owner]int
	plays    map[string]*NewPlay
}

type routineFile struct{ routine, file string }

func (d *Diff) newSiteFinder() *siteFinder {
	f := &siteFinder{d, map[routineFile][]*graph.Run{}, map[*graph.Owner]int{}, map[string]*NewPlay{}}
	for _, run := range d.Now.Runs {
		for i := 0; i < len(run.Owners) && run.Tool == graph.Ansible && !run.Hypothetical && !run.Fragment; i++ {
			owner := run.Owners[i]
			key := routineFile{owner.Routine, owner.At.File.Path}
			if f.places[owner] = i; !slices.Contains(f.entering[key], run) {
				f.entering[key] = append(f.entering[key], run)
			}
		}
	}
	return f
}

// runsOf returns the current runs that take the place of a leftover's.
func (f *siteFinder) runsOf(left Leftover) []*graph.Run {
	old := left.Owner.Run
	return slices.DeleteFunc(slices.Clone(f.Now.Runs), func(run *graph.Run) bool {
		return run.Entry != old.Entry || run.Hypothetical || run.InvocationID() != old.InvocationID() || run.Inventory != old.Inventory ||
			!sharesHost(left.Hosts, run.Hosts) && (len(left.Hosts) > 0 || run.Target != old.Target)
	})
}

// sitesOf returns sites that reach all of a cleanup's hosts before what must come later, or nil.
func (f *siteFinder) sitesOf(c *Cleanup, later []*Cleanup) (sites []*Site) {
	// A run with tags is the plain one, less some tasks.
	todo := slices.DeleteFunc(slices.Clone(c.left), func(left Leftover) bool { return left.Owner.Run.IsChosen() })
	if len(todo) == 0 {
		todo = c.left
	}
	for _, left := range todo {
		if left.Owner.Delegated && left.Resource.Scope != graph.Controller || f.isStillWanted(left) {
			return nil
		}
		if slices.ContainsFunc(sites, func(site *Site) bool { return f.serves(site, c, left) && f.isInTime(site, left, later) }) {
			continue
		}
		site := f.siteOf(c, left, later)
		if site == nil || slices.ContainsFunc(sites, func(other *Site) bool { return other.At == site.At && other.Play == site.Play }) {
			return nil
		}
		sites = append(sites, site)
	}
	return sites
}

// isStillWanted reports whether a feature that is off would make the thing again, and so fight its removal.
func (f *siteFinder) isStillWanted(left Leftover) bool {
	return slices.ContainsFunc(f.next.on[unscoped(left.Resource)], func(next *graph.Claim) bool {
		run := next.Owner.Run
		return !next.Removes() && !run.Fragment && (!run.LoneRole || left.Owner.Run.LoneRole) && (left.Edit == nil || next.Edit != nil && takesOverEntry(next, left.Claim)) &&
			(len(left.Hosts) == 0 || sharesHost(left.Hosts, run.Hosts))
	})
}

func (f *siteFinder) siteOf(c *Cleanup, left Leftover, later []*Cleanup) *Site {
	candidates := f.neighbours(left)
	for _, other := range later {
		for _, site := range other.Sites {
			candidates = append(candidates, &Site{At: site.At, Indent: site.Indent, Beside: site.Beside, IsAfter: site.IsAfter, Play: site.Play})
		}
	}
	if site := f.newPlay(c, left); site != nil {
		candidates = append(candidates, site)
	}
	for _, site := range candidates {
		if f.fit(site, c, left) && f.isInTime(site, left, later) {
			return site
		}
	}
	return nil
}

var listItem = lazy.Regexp(`^( *)- +$`)

// neighbours returns the places beside the tasks of the old file, the nearest first, and then those of its role and its play.
func (f *siteFinder) neighbours(left Leftover) (sites []*Site) {
	runs, old := f.runsOf(left), left.Owner
	if len(runs) == 0 {
		return nil
	}
	was, play := f.offsetNow(old.At), old.Innermost(graph.PlayStep)
	distances, isSeen := map[*Site]int{}, map[graph.Span]bool{}
	for _, owner := range runs[0].Owners {
		ownPlay := owner.Innermost(graph.PlayStep)
		isInFile := owner.At.File.Path == old.At.File.Path
		if isSeen[owner.At] || owner.Role != old.Role && owner.Via != ownPlay || play != nil && (ownPlay == nil || !isSamePlay(play, ownPlay)) {
			continue
		}
		isSeen[owner.At] = true
		for _, site := range sitesBeside(owner) {
			distance := max(site.At.Start-was, was-site.At.Start)
			switch {
			case isInFile && !site.IsAfter && owner.Body.Start <= was && was < owner.Body.End:
				distance = 0
			case !isInFile && owner.Role == old.Role:
				distance = 1 << 30
			case !isInFile:
				distance = 1<<30 + 1
			}
			// Elsewhere a service stops as early as it can, and the rest goes once all that it needs is installed.
			if distances[site] = distance; isInFile || stageOf(left.Claim) == stopping {
				sites = append(sites, site)
			} else {
				sites = slices.Insert(sites, 0, site)
			}
		}
	}
	slices.SortStableFunc(sites, func(a, b *Site) int { return distances[a] - distances[b] })
	return sites
}

// isSamePlay allows for a play that got another name.
func isSamePlay(then, now *graph.Step) bool {
	return then.At.File.Path == now.At.File.Path && (then.Name == now.Name || then.Connection.Keywords[0].Text() == now.Connection.Keywords[0].Text())
}

// sitesBeside returns the places before and after a task that is an item of a block list.
func sitesBeside(task *graph.Owner) []*Site {
	file := task.Body.File
	_, first := file.Line(task.Body.Start)
	match := listItem().FindStringSubmatch(file.Text[first.Start:task.Body.Start])
	if match == nil || task.Handler || task.Installed || file.Untracked {
		return nil
	}
	indent := len(match[1])
	return []*Site{
		{At: above(first), Indent: indent, Beside: task},
		{At: below(first, indent), Indent: indent, Beside: task, IsAfter: true},
	}
}

// above returns the start of a line, or of the comments that lead up to it.
func above(line graph.Span) graph.Span {
	for line.Start > 0 {
		_, previous := line.File.Line(line.Start - 1)
		if !strings.HasPrefix(strings.TrimSpace(previous.Text()), "#") {
			break
		}
		line = previous
	}
	return graph.Span{File: line.File, Start: line.Start, End: line.Start}
}

// below returns the end of the list item that starts on a line.
func below(line graph.Span, indent int) graph.Span {
	end, offset := line.Start, line.Start
	for text := range strings.Lines(line.File.Text[line.Start:]) {
		word := strings.TrimSpace(text)
		isInside := offset == line.Start || word != "" && len(text)-len(strings.TrimLeft(text, " ")) > indent
		if offset += len(text); isInside {
			end = offset
		} else if word != "" && word[0] != '#' {
			break
		}
	}
	return graph.Span{File: line.File, Start: end, End: end}
}

// isInTime reports whether a site comes before each task, written or yet to be, that removes what the cleanup needs.
func (f *siteFinder) isInTime(site *Site, left Leftover, later []*Cleanup) bool {
	for _, run := range f.runsOf(left) {
		own, isThere := f.turnOf(site, run)
		for _, other := range later {
			for _, next := range other.Sites {
				if turn, isReached := f.turnOf(next, run); isThere && isReached && turn < own && next.At != site.At {
					return false
				}
			}
		}
		for _, support := range supportsOf(left.Claim) {
			if isThere && slices.ContainsFunc(f.next.on[support], func(next *graph.Claim) bool {
				return next.Removes() && next.Owner.Run == run && turnsPerTask*f.places[next.Owner] < own
			}) {
				return false
			}
		}
	}
	return true
}

// turnsPerTask leaves room for a play and a task on each side of a task.
const turnsPerTask = 5

// turnOf returns when a run first comes to a site.
func (f *siteFinder) turnOf(site *Site, run *graph.Run) (turn int, isReached bool) {
	for i, owner := range run.Owners {
		play := owner.Innermost(graph.PlayStep)
		switch {
		case site.Play == nil && owner.At == site.Beside.At && site.IsAfter:
			return turnsPerTask*i + 1, true
		case site.Play == nil && owner.At == site.Beside.At:
			return turnsPerTask*i - 1, true
		case site.Play == nil || play == nil || play.At.File.Path != site.At.File.Path:
		case play.At.Start >= site.At.Start:
			return turnsPerTask*i - 2, true
		default:
			turn, isReached = turnsPerTask*i+2, true
		}
	}
	return turn, isReached
}

// Sees reports whether a variable that an old task read is set at a site too: a task of the same role or play still reads
// it, or the inventory defines it.
func (d *Diff) Sees(site *Site, old *graph.Owner, variable string) bool {
	reads := func(owner *graph.Owner, fits func(graph.Arg) bool) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(owner.Args)), fits)
	}
	if reads(old, func(arg graph.Arg) bool {
		return slices.ContainsFunc(arg.Origins, func(origin graph.Origin) bool {
			file := origin.At.File
			return origin.Name == variable && strings.Contains(file.Path, "_vars/") && !d.Then.Changed[file.Path]
		})
	}) {
		return true
	}
	use := regexp.MustCompile(`\{\{ *` + variable + `\b`)
	return site.Beside != nil && variable != "item" && slices.ContainsFunc(site.Beside.Run.Owners, func(owner *graph.Owner) bool {
		return owner.Via == site.Beside.Via && !strings.Contains(owner.Body.Text(), "vars:") && !strings.Contains(owner.Body.Text(), "loop_var") &&
			reads(owner, func(arg graph.Arg) bool { return use.MatchString(arg.ValueAt.Text()) })
	})
}
