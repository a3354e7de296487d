package modules

import "github.com/driftvet/driftvet/graph"

var rabbitmqCollection = Module{
	source: "community.rabbitmq 1.6", DefaultsFrom: []string{"group/community.rabbitmq.rabbitmq"}, secrets: "login_password password",
	connects: "login_user login_password login_protocol ca_cert client_cert client_key",
}

// A module reaches the broker through rabbitmqctl, its HTTP API, or either.
var (
	byNode      = []selector{{by: "node=rabbit", isLoose: true}}
	byAPI       = []selector{server("login_host"), {by: "login_port=15672", isLoose: true}}
	byNodeOrAPI = []selector{byNode[0], byAPI[0], byAPI[1]}
)

func inVhost(kind, qualifiers string, settings ...setting) entry {
	return entry{kind: kind, name: "name", qualifiers: "vhost=/ " + qualifiers, holder: "rabbitmq_vhost", created: "is created", settings: settings}
}

var rabbitmqModules = []*Module{
	{
		Name: "community.rabbitmq.rabbitmq_user", underCheck: Skips, aliases: calledName("user"), shows: "tags", selects: byNodeOrAPI,
		manages: entry{kind: "rabbitmq_user", name: "name", created: "is created", forcedBy: "force", forced: "recreated", more: rabbitmqUser},
	},
	{
		Name: "community.rabbitmq.rabbitmq_vhost", traits: graph.HoldsData, selects: byNodeOrAPI,
		manages: entry{kind: "rabbitmq_vhost", name: "name", created: "is created", settings: []setting{
			{argument: "tracing", on: "is traced", off: "is not traced"},
		}},
	},
	{
		Name: "community.rabbitmq.rabbitmq_plugin", identity: "name", narrows: oneIn("name"), aliases: calledName("names"), shows: "name state", selects: []selector{{by: "prefix", isLoose: true}},
		manages: custom(rabbitmqPlugins), removedBy: "state: disabled",
	},
	{
		Name: "community.rabbitmq.rabbitmq_policy", shows: "apply_to priority", selects: byNodeOrAPI,
		manages: inVhost("rabbitmq_policy", "", plain("pattern apply_to priority")...),
	},
	{Name: "community.rabbitmq.rabbitmq_parameter", secrets: "value", selects: byNode, manages: inVhost("rabbitmq_parameter", "component")},
	{
		Name: "community.rabbitmq.rabbitmq_global_parameter", secrets: "value", selects: byNode,
		manages: entry{kind: "rabbitmq_global_parameter", name: "name", created: "is set"},
	},
	{Name: "community.rabbitmq.rabbitmq_queue", traits: graph.HoldsData, selects: byAPI, manages: inVhost("rabbitmq_queue", "")},
	{Name: "community.rabbitmq.rabbitmq_exchange", selects: byAPI, manages: inVhost("rabbitmq_exchange", "")},
	{
		Name: "community.rabbitmq.rabbitmq_binding", selects: []selector{byAPI[0], byAPI[1], {by: "arguments", isLoose: true}},
		manages: inVhost("rabbitmq_binding", "destination_type destination routing_key=#"),
	},
	{
		Name: "community.rabbitmq.rabbitmq_vhost_limits", shows: "max_connections max_queues", selects: byNode,
		manages: entry{kind: "rabbitmq_limits", name: "vhost", defaultName: "/", created: "are set", settings: plain("max_connections max_queues")},
	},
}

func rabbitmqUser(c *call, user graph.Resource) {
	c.apart(func(c *call) {
		if c.text("update_password") == "always" {
			c.plainPassword(user)
		}
	})
	if c.has("tags") {
		c.lists("tags", user, "tags", c.words("tags"), true)
	}
}

func rabbitmqPlugins(c *call) {
	state, names := c.textOr("state", "enabled"), c.words("name")
	if state != "enabled" && state != "disabled" {
		return
	}
	for _, name := range names {
		c.presence("state", c.resource("rabbitmq_plugin", name), state == "enabled", "is enabled")
	}
	// Without new_only, the module disables every plugin that it does not name.
	if state == "enabled" && len(names) > 0 {
		c.lists("name", c.resource("rabbitmq", "broker"), "plugins", names, !c.flag("new_only", false))
	}
}
