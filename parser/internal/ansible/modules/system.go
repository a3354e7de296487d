package modules

import (
	"cmp"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var systemModules = []*Module{
	{Name: "ansible.builtin.hostname", shows: "name", manages: entry{kind: "system", defaultName: "hostname", settings: []setting{{argument: "name"}}}},
	{
		Name: "community.general.timezone", shows: "name",
		manages: entry{kind: "system", defaultName: "timezone", settings: []setting{{argument: "name", normalise: zoneName}}},
	},
	{Name: "community.general.alternatives", identity: "path link", shows: "name path state", manages: entry{kind: "alternatives", name: "name", more: alternativesClaims}},
	{
		Name: "ansible.builtin.debconf", shows: "name question", secrets: "value", manages: entry{kind: "debconf", name: "question", more: debconfClaims},
	},
	{Name: "ansible.builtin.dpkg_selections", removedBy: "selection: install", shows: "name selection", manages: entry{kind: "package_hold", name: "name", more: selectionClaims}},
	{Name: "community.general.pam_limits", removedBy: noRemoval, shows: "domain limit_type limit_item value dest backup", manages: custom(limitClaims)},
	{
		Name: "community.general.apache2_module", shows: "name state force", identity: "name",
		manages: entry{kind: "apache2_module", name: "name", created: "is enabled"},
	},
	{Name: "community.general.locale_gen", narrows: oneIn("name"), shows: "name state", manages: custom(localeClaims), identity: "name"},
}

func zoneName(zone string) string { return strings.TrimPrefix(zone, "Etc/") }

func alternativesClaims(c *call, group graph.Resource) {
	program, state := c.text("path"), c.textOr("state", "selected")
	if program == "" || !graph.Known(state) {
		return
	}
	c.presence("state", c.within(c.resource(group.Kind, program), group.Key), state != graph.Absent, "is installed")
	if state == "selected" {
		c.set(group, setting{argument: "path"})
	}
}

func debconfClaims(c *call, question graph.Resource) {
	answer, isText := c.value("value").Text()
	// A password cannot be read back, and the order of a multiselect does not count.
	if kind := c.text("vtype"); !isText || kind == "password" || kind == "multiselect" || !graph.Known(kind) {
		return
	}
	c.demand("value", question, "answer", cmp.Or(truth(answer), strings.TrimSpace(answer)), "gets its answer")
}

// selectionClaims takes a hold for a thing that comes and goes, since roles lift it to upgrade and then put it back.
func selectionClaims(c *call, hold graph.Resource) {
	if graph.Known(c.text("selection")) {
		c.presence("selection", hold, c.text("selection") == "hold", "is set")
	}
}

const limitsFile = "/etc/security/limits.conf"

func limitClaims(c *call) {
	limit := c.resource("pam_limit", c.text("domain")+" "+c.text("limit_type")+" "+c.text("limit_item"))
	limit = c.within(limit, unusual(c.file(c.textOr("dest", limitsFile)).Key, limitsFile))
	c.presence("limit_item", limit, true, "is set")
	fields := []string{c.text("domain"), c.text("limit_type"), c.text("limit_item"), c.text("value")}
	line := entryLine{own: `^\s*` + columns(fields[:3]...) + `\s`, settled: `^\s*` + columns(fields...) + `\s*(?:#|$)`, text: strings.Join(fields, "\t")}
	isBound := c.flag("use_max", false) || c.flag("use_min", false)
	if isBound {
		line.settled = line.own
	}
	if c.keepsLine("limit_item", c.file(c.textOr("dest", limitsFile)), line, "gets a limit"); isBound {
		return
	}
	c.set(limit, setting{argument: "value", normalise: func(value string) string {
		if value == "infinity" || value == "-1" {
			return "unlimited"
		}
		return value
	}})
}

func localeClaims(c *call) {
	c.eachName(func(c *call, name string) {
		c.state(c.resource("locale", strings.Replace(name, ".utf8", ".UTF-8", 1)), "is generated")
	})
}
