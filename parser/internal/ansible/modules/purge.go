package modules

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// purgeList claims that whatever an argument does not list is removed from a resource.
func (c *call) purgeList(resource graph.Resource, argument string) {
	arg := c.Owner.Args[argument]
	purge := &graph.Purge{Empty: graph.Never, List: argument, ListOrigins: arg.Origins}
	// An empty list that is written out is a request, and no accident.
	items, isList := c.value(argument).Items()
	text, isText := c.value(argument).Text()
	if (isList && len(items) == 0 || isText && strings.TrimSpace(text) == "") && strings.Contains(arg.ValueAt.Text(), "{") {
		purge.Empty = graph.Always
	}
	if len(arg.Origins) > 0 {
		purge.List = arg.Origins[0].Name
	}
	c.claim(argument, graph.Claim{
		Resource: resource, Aspect: graph.Aspect(argument + " purge"), Purge: purge,
		Says: "loses every entry of " + strings.ReplaceAll(argument, "_", " "),
	})
}
