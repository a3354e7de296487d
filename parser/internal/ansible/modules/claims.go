package modules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// The demands of graph.Running.
const (
	started = "started"
	stopped = "stopped"
)

// within returns a resource whose name is unique only in one place. The usual place is left empty.
func (c *call) within(resource graph.Resource, where string) graph.Resource {
	return c.actuallyWithin(resource, where, where)
}

// actuallyWithin is within where the place as users see it does not tell all.
func (c *call) actuallyWithin(resource graph.Resource, where, actual string) graph.Resource {
	place := &graph.Place{Name: resource.Key, PathPrefix: c.Module.store}
	if strings.HasPrefix(where, "/") {
		place.Path = where
	}
	if c.made.places == nil {
		c.made.places, c.made.actualKeys = map[graph.Resource]*graph.Place{}, map[graph.Resource]string{}
	}
	resource.Key = keyIn(place.Name, where)
	c.made.places[resource], c.made.actualKeys[resource] = place, keyIn(place.Name, actual)
	return resource
}

func keyIn(name, where string) string {
	if where == "" {
		return name
	}
	return name + " in " + where
}

// unusual returns a place, or "" if it is the usual one.
func unusual(where, usual string) string {
	if where == usual {
		return ""
	}
	return where
}

// presence claims that a resource exists or does not.
func (c *call) presence(argument string, resource graph.Resource, isPresent bool, says string) {
	demand := graph.Present
	if !isPresent {
		demand, says = graph.Absent, "is removed"
	}
	c.demand(argument, resource, graph.Exists, demand, says).Place = c.made.places[resource]
}

// state claims what the usual state argument asks for, and reports whether the resource is known to be present.
func (c *call) state(resource graph.Resource, says string) bool {
	state := c.textOr("state", graph.Present)
	if state == graph.Present || state == graph.Absent {
		c.presence("state", resource, state == graph.Present, says)
	}
	return state == graph.Present
}

// truth returns "true" or "false" for the spellings of a boolean, and "" for any other text.
func truth(text string) string { return booleans[strings.ToLower(text)] }

var booleans = map[string]string{
	"true": "true", "yes": "true", "on": "true", "1": "true", "y": "true", "t": "true",
	"false": "false", "no": "false", "off": "false", "0": "false", "n": "false", "f": "false",
}

func isYes(text string) bool { return truth(text) == "true" }

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// comparableIf limits a claim whose demand has several spellings: it meets only the demands that pass a test.
func comparableIf(claim *graph.Claim, test func(other string) bool) {
	claim.Edit = &graph.Edit{Blank: claim.Demand, Apply: func(state graph.Value) (graph.Value, bool) {
		other, _ := state.Text()
		return claim.Demand, claim.Demand.Is(other) || test(other)
	}}
}

// unless makes a claim meet another only where the two are known and cannot be alike.
func unless(claim *graph.Claim, mayBeAlike func(a, b string) bool) {
	own, _ := claim.Demand.Text()
	comparableIf(claim, func(other string) bool { return graph.Known(own) && graph.Known(other) && !mayBeAlike(own, other) })
}

// running claims what the state argument asks of a resource: that it runs, or that it does not.
func (c *call) running(resource graph.Resource, isRunning bool, says string) {
	demand := stopped
	if isRunning {
		demand = started
	}
	c.demand("state", resource, graph.Running, demand, says)
}

// editsFile claims that a module keeps an entry in a file, which a writer of the whole file may undo. Entries meet each
// other as resources of their own, so each is a part by itself.
func (c *call) editsFile(argument string, file graph.Resource, entry, says string, edit func(lines []string) []string) *graph.Edit {
	made := &graph.Edit{
		Blank: graph.Text(""), Naming: "entry", Part: entry + "\x00",
		Apply: func(state graph.Value) (graph.Value, bool) {
			text, isText := state.Text()
			if !isText || !graph.Known(text) || !graph.Known(entry) {
				return state, false
			}
			return graph.Text(strings.Join(edit(strings.Split(text, "\n")), "\n")), true
		},
	}
	c.demand(argument, file, graph.Content, entry, says).Edit = made
	return made
}

// withLineStarting returns the edit that adds an entry's first line where a file lacks it.
func withLineStarting(start string) func(lines []string) []string {
	return func(lines []string) []string {
		if slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, start) }) {
			return lines
		}
		return append(lines, start)
	}
}
