package rules

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/churn"
	"github.com/driftvet/driftvet/internal/analysis/feature"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

var stateLatest = New("state-latest", Warning, "a task follows the newest version, so hosts drift apart",
	func(pass *analysis.Pass, g *graph.Graph) {
		patterns := sync.OnceValue(func() map[graph.Span]bool { return selectingStates(g) })
		asked := sync.OnceValue(func() map[*graph.Owner]bool { return churn.AskedUpgrades(g) })
		upgradeTasks := sync.OnceValue(func() map[graph.Span]bool { return churn.UpgradeTasks(g) })
		var features feature.Index
		// A package's condition can be long, and slow to solve.
		for _, found := range parallel.Collect(g.Runs, upgradesIn) {
			claim := found.claim
			if features.IsAskedFor(g, claim.Owner) {
				continue
			}
			if found.Level != Note && asked()[claim.Owner] {
				found.meant("one playbook turns the upgrade on, and others only install")
			}
			// That another play reaches these hosts too is only one choice of its host pattern.
			if found.Level != Note && claim.Owner.Run.IsChosen() && claim.Owner.Role == "" && upgradeTasks()[claim.Owner.At] {
				found.meant("the playbook that holds it does nothing but upgrade")
			}
			if found.Level != Note && claim.At == claim.Owner.Args["state"].At && !patterns()[claim.At] {
				found.Fixes = latestToPresent(claim.Owner)
			}
			Report(pass, found.Finding)
		}
	})

type upgrade struct {
	Finding
	claim *graph.Claim
}

func upgradesIn(run *graph.Run) (found []upgrade) {
	onlyUpgrades := sync.OnceValue(func() bool { return churn.OnlyUpgrades(run) })
	for claim := range run.Claims() {
		if claim.Aspect != graph.Version || !claim.Demand.Is(graph.Latest) {
			continue
		}
		finding, ok := about(claim, claim.When)
		if !ok {
			continue
		}
		// A test of something seen at run time delays the upgrade, but does not pin it.
		finding.Possible = finding.Possible && !claim.Owner.When.Implies(claim.When)
		name := finding.Resource
		if name == "package:*" {
			name = "every package"
		} else if kind, isAll := strings.CutSuffix(name, ":*"); isAll {
			name = "every " + kind + " package"
		}
		finding.Message = name + " " + claim.Says + " on every run, so the result depends on the day"
		finding.Help = pinningAdvice(claim.Resource.Kind)
		for _, origin := range claim.Origins {
			if origin.Value.Is(graph.Latest) {
				finding.Cause = causeAt(origin.At)
			}
		}
		if claim.Owner.HidesChange {
			finding.meant(hidesChange)
		} else if onlyUpgrades() {
			finding.meant("the playbook does nothing but upgrade")
		}
		found = append(found, upgrade{finding, claim})
	}
	return found
}

func pinningAdvice(kind string) string {
	switch kind {
	case graph.FileKind:
		return "set version to a tag or a commit, or update: false to clone only once"
	case "container", "image":
		return "name the image by a version tag or a digest"
	case "composer":
		return "use command: install, and commit the lock file"
	}
	return "use state: present, with a version where it matters, and upgrade in a task tagged never or a playbook of its own"
}

var (
	// onePackage matches a name, with a tap, category or architecture and a version. It leaves out what any manager
	// takes for a glob, a regular expression, a group, a set or a task, such as php7?, ^php, @world and lamp-server^.
	onePackage = lazy.Regexp(`^[\w/][\w.+/:@-]*( *[<>=!~]?=? *\d[\w.:+~-]*)?$`)
	// manyPackages matches the words for everything, of Chocolatey and Portage, and zypper's kinds of collection.
	manyPackages = lazy.Regexp(`(?i)^(all|world|system)$|^(pattern|patch|product):`)
	// These only look like patterns: npm's scopes and pip's extras.
	npmScope, pipExtras = lazy.Regexp(`^@([\w.-]+/)`), lazy.Regexp(`\[[\w, .-]*\]`)
)

// selectingStates finds the state arguments whose task selects packages on any host or loop item, since an edit there
// reaches every instance.
func selectingStates(g *graph.Graph) map[graph.Span]bool {
	states := map[graph.Span]bool{}
	for task := range g.Owners() {
		if state := task.Args["state"]; newestWord(task) != "" && !states[state.At] {
			states[state.At] = selectsPackages(task)
		}
	}
	return states
}

// newestWord returns a task's state if that installs or upgrades, so that present would do the rest of its work.
func newestWord(task *graph.Owner) string {
	state, _ := task.Args["state"].Value.Text()
	if state == graph.Latest || task.Module != nil && slices.Contains(task.Module.Newest, state) {
		return state
	}
	return ""
}

// selectsPackages reports whether a task may pick among packages, and does not name each. There latest upgrades what
// is installed, but present would install all that matches, or fail.
func selectsPackages(task *graph.Owner) bool {
	for _, filter := range []string{"security", "bugfix", "update_only", "only_upgrade", "upgrade_all", "type"} {
		if given := task.Args[filter].Value; given.IsSet() && !slices.ContainsFunc([]string{"false", "no", "package"}, given.Is) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Collect(task.Args["name"].Value.Texts()), func(names string) bool {
		if task.Module.Has(graph.TakesExtras) {
			names = pipExtras().ReplaceAllString(names, "")
		}
		return !graph.Known(names) || slices.ContainsFunc(strings.Split(names, ","), func(name string) bool {
			if name = strings.TrimSpace(name); task.Module.Has(graph.TakesScopes) {
				name = npmScope().ReplaceAllString(name, "$1")
			}
			return name != "" && (!onePackage().MatchString(name) || manyPackages().MatchString(name))
		})
	})
}

func latestToPresent(task *graph.Owner) []Fix {
	if state, ok := spellingOf(task, "state"); ok {
		if edit, ok := state.replace(cmp.Or(newestWord(task), graph.Latest), graph.Present); ok {
			return []Fix{{Message: "use state: present", Edits: []Edit{edit}, Unsafe: true}}
		}
	}
	return nil
}
