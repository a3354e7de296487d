package modules

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var serviceModules = []*Module{
	{
		Name: "ansible.builtin.service", DefaultsFrom: []string{"ansible.builtin.systemd", "ansible.builtin.systemd_service"},
		shows: "name state enabled scope masked", manages: services, selects: initArguments,
	},
	{
		Name: "ansible.builtin.systemd_service", redirects: []string{"ansible.builtin.systemd"},
		shows: "name state enabled scope masked force", manages: services,
	},
	{Name: "ansible.builtin.sysvinit", shows: "name state enabled", manages: services, selects: initArguments},
}

// initArguments go to an init script, which may take them for an instance or an interface.
var initArguments = []selector{{by: "arguments", isLoose: true}}

var services = entry{kind: "service", name: "name", more: serviceClaims}

func serviceClaims(c *call, service graph.Resource) {
	service.Key = strings.TrimSuffix(service.Key, ".service")
	switch scope := c.textOr("scope", "system"); scope {
	case "system":
	case "user":
		service.Key += " of " + c.User
	default:
		service = c.within(service, "scope "+scope)
	}
	c.apart(func(c *call) {
		switch state := c.text("state"); state {
		case started, stopped:
			c.running(service, state == started, "is "+state)
		case "restarted", "reloaded":
			c.repeats("state", service, state)
		}
	})
	if !c.has("runlevel") && !c.has("runlevels") {
		c.set(service, enabled)
	}
	c.set(service, setting{argument: "masked", on: "is masked", off: "is unmasked"})
}
