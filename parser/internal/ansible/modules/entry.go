package modules

import (
	"cmp"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// An entry is the common shape of what a module manages on a host: a named thing with a state and settings.
type entry struct {
	kind string
	// name is the argument that names it, and defaultName applies without that.
	name, defaultName string
	// place is the argument that tells where it is kept, if that can vary.
	place string
	// created is what "state: present" does, such as "is added". It is empty where state means something else.
	created  string
	settings []setting
	// more makes further claims on an entry that is present.
	more func(*call, graph.Resource)
}

// A setting is an argument that sets the aspect of the same name.
type setting struct {
	argument string
	// normalise, if set, gives a value's one spelling, or "" where it has none.
	normalise func(string) string
	// mayBeAlike, if set, tells values that the module need not tell apart.
	mayBeAlike func(a, b string) bool
	// on and off are what a boolean does, such as "is locked".
	on, off string
	// isList marks a list of words or URLs, whose order counts.
	isList bool
}

var enabled = setting{argument: "enabled", on: "is enabled", off: "is disabled"}

func (e entry) claim(c *call) {
	resource := c.resource(e.kind, cmp.Or(strings.TrimSpace(c.text(e.name)), e.defaultName))
	if resource.Key == "" {
		return
	}
	if e.place != "" {
		resource = c.within(resource, c.text(e.place))
	}
	if e.created != "" && !c.state(resource, e.created) {
		return
	}
	c.set(resource, e.settings...)
	if e.more != nil {
		e.more(c, resource)
	}
}

// set claims the settings that the task gives.
func (c *call) set(resource graph.Resource, settings ...setting) {
	for _, s := range settings {
		if c.Owner.Args[s.argument].Value.IsSet() {
			c.apart(func(c *call) { s.claim(c, resource, graph.Aspect(s.argument)) })
		}
	}
}

func (s setting) claim(c *call, resource graph.Resource, aspect graph.Aspect) {
	text, show := c.text(s.argument), graph.Display
	switch {
	case s.on != "":
		text = truth(text)
	case s.isList:
		text, show = strings.Join(c.words(s.argument), " "), withoutCredentials
	case s.normalise != nil:
		text = s.normalise(text)
	}
	switch {
	case text == "":
	case s.on == "":
		if claim := c.demand(s.argument, resource, aspect, text, "gets "+s.argument+" "+show(text)); s.mayBeAlike != nil {
			unless(claim, s.mayBeAlike)
		}
	case text == "true":
		c.demand(s.argument, resource, aspect, text, s.on)
	default:
		c.demand(s.argument, resource, aspect, text, s.off)
	}
}
