package modules

import (
	"cmp"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// A cloudObject is the common shape of what a module manages outside any host.
type cloudObject struct {
	kind string
	// name is the argument that names it, unless key spells the name. state is set where that argument has another name.
	name, state string
	key         func(*call) string
	// scope lists the arguments that state its place. Where they state none, the name may be unique worldwide.
	scope       []string
	isWorldwide bool
	fields      []field
}

// A field is an argument that sets an aspect of a cloud object: a scalar, unless member, isMap or isRules is set.
type field struct {
	// path names a nested argument with dots, and aspect is empty where it equals the path.
	path, aspect string
	spell        cloud.Spelling
	// member names what an item adds to a set. isRules marks Azure's security rules.
	member         func(graph.Value) []string
	isMap, isRules bool
	// purges reports whether what the task does not list is removed. isAllowList marks where an empty list is a hazard.
	purges      func(*call) bool
	isAllowList bool
	// applies may be nil.
	applies func(*call) bool
}

func flagged(argument string, byDefault bool) func(*call) bool {
	return func(c *call) bool { return c.flag(argument, byDefault) }
}

func (d cloudObject) claim(c *call) {
	for _, f := range d.fields {
		if f.isAllowList {
			c.apart(func(c *call) {
				if c.text("state") != graph.Absent && c.has(f.path) && f.purges(c) {
					c.purgeList(graph.Resource{Kind: d.kind, Key: c.text(d.name)}, f.path)
				}
			})
		}
	}
	resource := graph.Resource{Kind: d.kind, Key: c.text(d.name), Scope: c.scopeOf(d.scope...)}
	if d.key != nil {
		resource.Key = d.key(c)
	}
	if d.isWorldwide && resource.Scope == "" {
		resource.Scope = graph.Worldwide
	}
	if o, isKept := c.managed(resource, cmp.Or(d.state, "state")); isKept {
		for _, f := range d.fields {
			f.claim(c, o)
		}
	}
}

func (f field) claim(c *call, o cloud.Object) {
	if f.applies != nil && !f.applies(c) {
		return
	}
	switch aspect, reach := cmp.Or(f.aspect, f.path), (cloud.Reach{Purges: f.purges != nil && f.purges(c)}); {
	case f.member != nil:
		o.Members(f.path, aspect, o.Get(f.path), f.member, reach)
	case f.isMap:
		o.Entries(f.path, aspect, o.Get(f.path), reach)
	case f.isRules:
		o.SecurityRules(f.path, o.Get(f.path), reach)
	default:
		o.Setting(f.path, aspect, f.spell)
	}
}

// scopeOf spells the place that the named arguments state. It never holds the host, which only sends the request.
func (c *call) scopeOf(arguments ...string) string {
	stated := map[string]graph.Value{}
	for _, name := range arguments {
		stated[name] = c.value(name)
	}
	return cloud.Scope(stated)
}

// object returns a resource as the task's arguments describe it.
func (c *call) object(resource graph.Resource) cloud.Object {
	fields := make(map[string]graph.Value, len(c.Owner.Args))
	for name, arg := range c.Owner.Args {
		fields[name] = arg.Value
	}
	return cloud.Object{Resource: resource, Fields: graph.Map(fields), Emit: func(argument string, claim graph.Claim) {
		c.claim(argument, claim).When = c.narrowed(claim.When)
	}}
}

// managed claims that an object exists or does not, and reports whether the task goes on to set it up.
func (c *call) managed(resource graph.Resource, stateArgument string) (cloud.Object, bool) {
	o := c.object(resource)
	if resource.Key == "" {
		return o, false
	}
	switch c.textOr(stateArgument, graph.Present) {
	case graph.Absent, "delete", "terminated":
		o.Exists(stateArgument, false)
	case graph.Present, "create", "running", "started", "stopped":
		o.Exists(stateArgument, true)
		return o, true
	}
	return o, false
}

// controlNode selects by the machine that runs a module, whose files name the account or cluster unless the task does.
func controlNode(unless func(*Task) bool) selector {
	return selector{name: "control node", value: func(t *Task) graph.Value { return graph.Text(t.Scope) }, isLoose: true, unless: unless}
}

// loginFiles selects by the user whose home folder holds those files.
func loginFiles(unless func(*Task) bool) selector {
	home := func(t *Task) graph.Value { return graph.Text(cmp.Or(cloud.TextOf(t.variable("HOME")), t.User)) }
	return selector{name: "user", value: home, isLoose: true, unless: unless}
}
