package rules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// wildcardStates finds the state arguments of tasks that name packages by a pattern on any host or loop item. There,
// latest upgrades what is installed, but present would install everything that matches.
func wildcardStates(g *graph.Graph) map[graph.Span]bool {
	states := map[graph.Span]bool{}
	for _, run := range g.Runs {
		for _, owner := range run.Owners {
			if state := owner.Args["state"]; state.Value.Is(graph.Latest) && holdsWildcard(owner.Args["name"].Value) {
				states[state.At] = true
			}
		}
	}
	return states
}

func holdsWildcard(names graph.Value) bool {
	return slices.ContainsFunc(names.Cases(), func(c graph.Case) bool {
		items, _ := c.Value.Items()
		text, _ := c.Value.Text()
		return strings.Contains(graph.Display(text), "*") || slices.ContainsFunc(items, holdsWildcard)
	})
}

func (all layouts) latestToPresent(task *graph.Owner) []Fix {
	if state, ok := all.spelling(task, "state"); ok {
		if edit, ok := state.replace(graph.Latest, graph.Present); ok {
			return []Fix{{Message: "use state: present", Edits: []Edit{edit}, Unsafe: true}}
		}
	}
	return nil
}

func (all layouts) preserveTimes(task *graph.Owner, churn graph.Churn) []Fix {
	if task.Type != "ansible.builtin.file" || churn.At != task.Args["state"].At {
		return nil
	}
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
