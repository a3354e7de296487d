package modules

import (
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

var cloudModules = slices.Concat(awsModules, azureModules, kubernetesModules)

// withAliases adds a module's own aliases to those of its collection.
func withAliases(common, own map[string]string) map[string]string {
	all := maps.Clone(common)
	maps.Copy(all, own)
	return all
}

// together returns the function that makes the claims of all parts.
func together(parts ...func(*call)) func(*call) {
	return func(c *call) {
		for _, part := range parts {
			c.apart(part)
		}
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
		made := c.claim(argument, claim)
		made.When = graph.And(made.When, claim.When)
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

// A listPurge is an argument that replaces a whole set while a flag is on.
type listPurge struct {
	list, flag string
	byDefault  bool
}

func listPurges(kind string, purges ...listPurge) func(*call) {
	return func(c *call) {
		if c.text("state") == graph.Absent {
			return
		}
		for _, purge := range purges {
			c.apart(func(c *call) {
				if c.has(purge.list) && c.flag(purge.flag, purge.byDefault) {
					c.purgeList(graph.Resource{Kind: kind, Key: c.text("name")}, purge.list)
				}
			})
		}
	}
}
