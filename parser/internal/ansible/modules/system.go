package modules

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var systemModules = []*Module{
	{Name: "ansible.builtin.hostname", claims: func(c *call) { c.attribute(c.resource("system", "hostname"), "name") }},
	{Name: "community.general.timezone", claims: timezoneClaims},
	{Name: "community.general.alternatives", claims: alternativesClaims},
	{
		Name: "ansible.builtin.debconf", hidden: []string{"value"}, claims: debconfClaims,
		aliases: map[string]string{"pkg": "name", "selection": "question", "setting": "question", "answer": "value"},
	},
	{Name: "ansible.builtin.dpkg_selections", claims: selectionClaims},
	{Name: "community.general.pam_limits", settings: []string{"value"}, claims: limitClaims},
	{Name: "community.general.apache2_module", claims: apacheModuleClaims},
	{Name: "community.general.locale_gen", claims: localeClaims},
}

func timezoneClaims(c *call) {
	c.setting(c.resource("system", "timezone"), "name", func(zone string) string { return strings.TrimPrefix(zone, "Etc/") })
}

func alternativesClaims(c *call) {
	group, ok := c.named("alternatives", "name")
	program, state := c.text("path"), c.textOr("state", "selected")
	if !ok || program == "" || !graph.Known(state) {
		return
	}
	c.presence("state", c.resource(group.Kind, within(program, group.Key)), state != graph.Absent, "is installed")
	if state == "selected" {
		c.attribute(group, "path")
	}
}

func debconfClaims(c *call) {
	question, ok := c.named("debconf", "question")
	answer, isText := c.value("value").Text()
	// A password cannot be read back, and the order of a multiselect does not count.
	if kind := c.text("vtype"); !ok || !isText || kind == "password" || kind == "multiselect" || !graph.Known(kind) {
		return
	}
	if truth(answer) != "" {
		answer = truth(answer)
	}
	c.demand("value", question, "answer", strings.TrimSpace(answer), "gets its answer")
}

// selectionClaims takes a hold for a thing that comes and goes, since roles lift it to upgrade and then put it back.
func selectionClaims(c *call) {
	if hold, ok := c.named("package_hold", "name"); ok && graph.Known(c.text("selection")) {
		c.presence("selection", hold, c.text("selection") == "hold", "is set")
	}
}

const limitsFile = "/etc/security/limits.conf"

func limitClaims(c *call) {
	limit := c.resource("pam_limit", c.text("domain")+" "+c.text("limit_type")+" "+c.text("limit_item"))
	if file := c.file(c.textOr("dest", limitsFile)); file.Key != limitsFile {
		limit.Key = within(limit.Key, file.Key)
	}
	c.presence("limit_item", limit, true, "is set")
	if c.flag("use_max", false) || c.flag("use_min", false) {
		return
	}
	c.setting(limit, "value", func(value string) string {
		if value == "infinity" || value == "-1" {
			return "unlimited"
		}
		return value
	})
}

func apacheModuleClaims(c *call) {
	if module, ok := c.named("apache2_module", "name"); ok {
		c.state(module, "is enabled")
	}
}

func localeClaims(c *call) {
	c.eachName(func(c *call, name string) {
		c.state(c.resource("locale", strings.Replace(name, ".utf8", ".UTF-8", 1)), "is generated")
	})
}
