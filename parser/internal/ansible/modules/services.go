package modules

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var serviceModules = []*Module{
	{
		Name: "ansible.builtin.service", traits: graph.RunsService, DefaultsFrom: []string{"ansible.builtin.systemd", "ansible.builtin.systemd_service"},
		shows: "name state enabled scope masked", manages: services, footing: serviceFooting, selects: initArguments,
	},
	{
		Name: "ansible.builtin.systemd_service", traits: graph.RunsService, identity: "scope", redirects: []string{"ansible.builtin.systemd"},
		shows: "name state enabled scope masked force", manages: services, footing: serviceFooting,
	},
	{Name: "ansible.builtin.sysvinit", traits: graph.RunsService, shows: "name state enabled", manages: services, footing: serviceFooting, selects: initArguments},
}

// initArguments go to an init script, which may take them for an instance or an interface.
var initArguments = []selector{{by: "arguments", isLoose: true}}

var services = entry{kind: "service", name: "name", more: serviceClaims}

func serviceClaims(c *call, service graph.Resource) {
	unit := service.Key
	service.Key = strings.TrimSuffix(unit, ".service")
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
	c.apart(func(c *call) { c.mask(unit) })
}

var unitType = lazy.Regexp(`\.(service|socket|device|mount|automount|swap|target|path|timer|slice|scope)$`)

// mask claims the link to /dev/null that systemctl(1) puts in the place of a unit's file.
func (c *call) mask(unit string) {
	if !isYes(c.text("masked")) || c.textOr("scope", "system") != "system" {
		return
	}
	if !unitType().MatchString(unit) {
		unit += ".service"
	}
	link := c.file("/etc/systemd/system/" + unit)
	c.demand("masked", link, graph.Exists, isLink, "is created as a mask")
	c.edit("masked", link, struct{ mask bool }{true}, editor{
		apply:   func(text string) (string, bool) { return "", graph.Known(text) },
		changes: func(string, []string) bool { return true },
	}, "is replaced by a mask")
}
