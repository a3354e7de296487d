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
	// isList marks a name that may list several, and spell, if set, gives a name's one spelling.
	isList bool
	spell  func(string) string
	// One of these may tell where it is kept: an argument that is taken as written, one that names a file, or several that
	// the name spells out. Those of file and qualifiers may end in their usual value: "vhost=/".
	place, file, qualifiers string
	// holder is the kind of what the first qualifier names, if the entry goes with that.
	holder string
	// created is what "state: present" does, such as "is added". It is empty where state means something else.
	created  string
	states   states
	settings []setting
	// forcedBy lists the arguments that have it "recreated", or whatever forced says, on every run. See repeatsWith.
	forcedBy, forced string
	// unless lists the arguments that make the task do something else, such as a rename, of which nothing is claimed.
	unless string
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
	for argument := range strings.FieldsSeq(e.unless) {
		if c.has(argument) && truth(c.text(argument)) != "false" {
			return
		}
	}
	if e.isList {
		c.eachOf(e.name, e.claimNamed)
	} else if name := cmp.Or(strings.TrimSpace(c.text(e.name)), e.defaultName); name != "" {
		e.claimNamed(c, name)
	}
}

func (e entry) claimNamed(c *call, name string) {
	if e.spell != nil {
		name = e.spell(name)
	}
	resource := e.placed(c, c.resource(e.kind, name))
	if !e.states.claim(c, resource, e.created) {
		return
	}
	c.set(resource, e.settings...)
	c.repeatsWith(e.forcedBy, resource, e.forced)
	if e.more != nil {
		e.more(c, resource)
	}
}

func (e entry) placed(c *call, resource graph.Resource) graph.Resource {
	switch {
	case e.place != "":
		return c.within(resource, c.text(e.place))
	case e.file != "":
		argument, usual, _ := strings.Cut(e.file, "=")
		return c.inFile(resource, c.textOr(argument, usual), usual)
	case e.qualifiers == "":
		return resource
	}
	resource = c.within(resource, c.qualified(e.qualifiers))
	if e.holder != "" {
		argument, usual, _ := strings.Cut(strings.Fields(e.qualifiers)[0], "=")
		c.heldBy(resource, e.holder, c.textOr(argument, usual))
	}
	return resource
}

// naming lists the arguments that spell the entry's name or its state, and so may be printed.
func (e entry) naming() string {
	names := []string{e.name, cmp.Or(e.states.argument, "state")}
	for word := range strings.FieldsSeq(e.qualifiers + " " + e.file) {
		name, _, _ := strings.Cut(word, "=")
		names = append(names, name)
	}
	return strings.Join(names, " ")
}

// qualified lists arguments with their values, leaving out each that has the value after its equals sign.
func (c *call) qualified(arguments string) string {
	var words []string
	for word := range strings.FieldsSeq(arguments) {
		argument, usual, _ := strings.Cut(word, "=")
		if text := strings.Join(c.words(argument), ","); text != "" && text != usual {
			words = append(words, argument, text)
		}
	}
	return strings.Join(words, " ")
}

// inFile is within for a file. The name leaves out the usual one.
func (c *call) inFile(resource graph.Resource, written, usual string) graph.Resource {
	if written == "" {
		return resource
	}
	return c.within(resource, unusual(c.file(written).Key, usual))
}

// heldBy notes that a resource with a place goes when another one does.
func (c *call) heldBy(resource graph.Resource, kind, key string) {
	place := c.made.places[resource]
	place.Holders = append(place.Holders, graph.Resource{Kind: kind, Key: key})
}

// repeatsWith records an action for each of some arguments that the task gives: a boolean, or one with a value, as in
// "force recreate=always".
func (c *call) repeatsWith(arguments string, resource graph.Resource, action string) {
	for word := range strings.FieldsSeq(arguments) {
		c.apart(func(c *call) {
			argument, value, hasValue := strings.Cut(word, "=")
			if text := c.text(argument); hasValue && text == value || !hasValue && isYes(text) {
				c.repeats(argument, resource, action)
			}
		})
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
		text, show = strings.Join(c.chosenWords(s.argument), " "), withoutCredentials
	case s.normalise != nil:
		text = s.normalise(text)
	}
	switch {
	case text == "":
	case s.on == "":
		claim := graph.Claim{Resource: resource, Aspect: aspect, Demand: graph.Text(text), Says: "gets " + s.argument + " " + show(text)}
		if s.normalise != nil && !c.Module.Shows(s.argument) {
			// Withhold knows free text only as it is written.
			claim.Demand, claim.Says = claim.Demand.AsSecret(), "gets its "+s.argument
		}
		if made := c.claim(s.argument, claim); s.mayBeAlike != nil {
			unless(made, s.mayBeAlike)
		}
	case text == "true":
		c.demand(s.argument, resource, aspect, text, s.on)
	default:
		c.demand(s.argument, resource, aspect, text, s.off)
	}
}
