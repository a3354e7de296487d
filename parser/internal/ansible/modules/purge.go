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
	if isEmpty(c.value(argument)) && strings.Contains(arg.ValueAt.Text(), "{") {
		purge.Empty = nil
	}
	if len(arg.Origins) > 0 {
		purge.List = arg.Origins[0].Name
	}
	c.claim(argument, graph.Claim{
		Resource: resource, Aspect: graph.Aspect(argument + " purge"), Purge: purge,
		Says: "loses every entry of " + strings.ReplaceAll(argument, "_", " "),
	})
}

func isEmpty(value graph.Value) bool {
	items, isList := value.Items()
	text, isText := value.Text()
	return isList && len(items) == 0 || isText && strings.TrimSpace(text) == ""
}
