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

// named returns the resource that an argument names.
func (c *call) named(kind, argument string) (graph.Resource, bool) {
	name := strings.TrimSpace(c.text(argument))
	return c.resource(kind, name), name != ""
}

// within returns the key of something that is unique only in one place. The usual place is left empty.
func within(name, place string) string {
	if place == "" {
		return name
	}
	return name + " in " + place
}

// presence claims that a resource exists or does not.
func (c *call) presence(argument string, resource graph.Resource, isPresent bool, says string) {
	if isPresent {
		c.demand(argument, resource, graph.Exists, graph.Present, says)
	} else {
		c.demand(argument, resource, graph.Exists, graph.Absent, "is removed")
	}
}

// state claims what the usual state argument asks for, and reports whether the resource is known to be present.
func (c *call) state(resource graph.Resource, says string) bool {
	state := c.textOr("state", graph.Present)
	if state == graph.Present || state == graph.Absent {
		c.presence("state", resource, state == graph.Present, says)
	}
	return state == graph.Present
}

// setting claims the aspect that an argument of the same name sets. The function gives the value's one spelling, or ""
// where it has none.
func (c *call) setting(resource graph.Resource, argument string, canonical func(string) string) {
	c.apart(func(c *call) {
		if text := canonical(c.text(argument)); text != "" {
			c.demand(argument, resource, graph.Aspect(argument), text, "gets "+argument+" "+graph.Display(text))
		}
	})
}

// toggle claims an aspect that a boolean argument switches, if it is given and known.
func (c *call) toggle(resource graph.Resource, aspect graph.Aspect, argument, saysOn, saysOff string) {
	c.apart(func(c *call) {
		switch truth(c.text(argument)) {
		case "true":
			c.demand(argument, resource, aspect, "true", saysOn)
		case "false":
			c.demand(argument, resource, aspect, "false", saysOff)
		}
	})
}

// truth returns "true" or "false" for the spellings of a boolean, and "" for any other text.
func truth(text string) string {
	switch {
	case isYes(text):
		return "true"
	case slices.Contains([]string{"false", "no", "off", "0", "n", "f"}, strings.ToLower(text)):
		return "false"
	}
	return ""
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// inKnown changes the known stretches of a text and leaves its symbols whole.
func inKnown(text string, change func(string) string) string {
	var changed strings.Builder
	for piece, variability := range graph.Pieces(text) {
		if variability == graph.Constant {
			piece = change(piece)
		}
		changed.WriteString(piece)
	}
	return changed.String()
}

// unless limits a claim whose demand has several spellings: it meets another only where the two cannot be alike.
func unless(claim *graph.Claim, mayBeAlike func(a, b string) bool) {
	own, _ := claim.Demand.Text()
	claim.Edit = &graph.Edit{Blank: claim.Demand, Apply: func(state graph.Value) (graph.Value, bool) {
		other, _ := state.Text()
		return claim.Demand, other == own || graph.Known(own) && graph.Known(other) && !mayBeAlike(own, other)
	}}
}

// editsFile claims that a module keeps an entry in a file, which a writer of the whole file may undo. Entries meet each
// other as resources of their own, so each is a part by itself.
func (c *call) editsFile(argument string, file graph.Resource, entry, says string, edit func(lines []string) []string) {
	c.demand(argument, file, graph.Content, entry, says).Edit = &graph.Edit{
		Blank: graph.Text(""), Naming: "entry", Part: entry + "\x00",
		Apply: func(state graph.Value) (graph.Value, bool) {
			text, isText := state.Text()
			if !isText || !graph.Known(text) || !graph.Known(entry) {
				return state, false
			}
			return graph.Text(strings.Join(edit(strings.Split(text, "\n")), "\n")), true
		},
	}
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

// repeats records an action that people ask for on purpose, although it happens on every run.
func (c *call) repeats(argument string, resource graph.Resource, says string) {
	if !c.HasWhen {
		c.churn(argument, resource, graph.Churn{
			Says: says, Help: "move it to a handler, and notify that from the tasks that make it necessary", OftenMeant: true,
		})
	}
}
