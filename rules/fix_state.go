package rules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/lazy"
)

// statesWhere finds the state arguments with this value whose task passes a test on any host or loop item. An edit
// there reaches every instance.
func statesWhere(g *graph.Graph, value string, test func(*graph.Owner) bool) map[graph.Span]bool {
	states := map[graph.Span]bool{}
	for _, run := range g.Runs {
		for _, owner := range run.Owners {
			if state := owner.Args["state"]; state.Value.Is(value) && !states[state.At] && test(owner) {
				states[state.At] = true
			}
		}
	}
	return states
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

// selectsPackages reports whether a task may pick among packages, and does not name each. There latest upgrades what
// is installed, but present would install all that matches, or fail.
func selectsPackages(task *graph.Owner) bool {
	for _, filter := range []string{"security", "bugfix", "update_only", "only_upgrade", "upgrade_all", "type"} {
		if given := task.Args[filter].Value; given.IsSet() && !slices.ContainsFunc([]string{"false", "no", "package"}, given.Is) {
			return true
		}
	}
	return slices.ContainsFunc(possibleTexts(task.Args["name"].Value), func(names string) bool {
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

// possibleTexts returns the scalars of every alternative of a value.
func possibleTexts(value graph.Value) (texts []string) {
	for _, c := range value.Cases() {
		if text, isText := c.Value.Text(); isText {
			texts = append(texts, text)
		}
		items, _ := c.Value.Items()
		for _, item := range items {
			texts = append(texts, possibleTexts(item)...)
		}
	}
	return texts
}

func (all layouts) latestToPresent(task *graph.Owner) []Fix {
	if state, ok := all.spelling(task, "state"); ok {
		if edit, ok := state.replace(graph.Latest, graph.Present); ok {
			return []Fix{{Message: "use state: present", Edits: []Edit{edit}, Unsafe: true}}
		}
	}
	return nil
}

func (all layouts) preserveTimes(task *graph.Owner) []Fix {
	var missing []string
	for _, name := range []string{"modification_time", "access_time"} {
		switch given := task.Args[name].Value; {
		case !given.IsSet() && !strings.Contains(task.Body.Text(), name):
			missing = append(missing, name)
		case !given.IsSet() || slices.ContainsFunc(given.Cases(), func(c graph.Case) bool { return !c.Value.IsSet() || c.Value.Is("now") }):
			return nil // the author chose it
		}
	}
	if state, ok := all.spelling(task, "state"); ok && len(missing) > 0 {
		if edit, ok := state.follow(missing, "preserve"); ok {
			return []Fix{{Message: "preserve the file's times", Edits: []Edit{edit}, Unsafe: true}}
		}
	}
	return nil
}
