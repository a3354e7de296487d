package modules

import (
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// preferenceModules set one named value in a program's own store.
var preferenceModules = []*Module{
	{Name: "community.general.git_config", identity: "name scope repo file", shows: "name scope repo file state", formerly: "list_all", manages: custom(gitSetting)},
	{
		Name: "community.general.dconf", selects: []selector{byUser},
		manages: entry{kind: "dconf", name: "key", created: "is set", settings: []setting{{argument: "value", mayBeAlike: mayBeOneVariant}}},
	},
	{
		Name: "community.general.xfconf", selects: []selector{byUser},
		manages: entry{kind: "xfconf", name: "property", qualifiers: "channel", created: "is set", settings: []setting{typed("value")}},
	},
	{
		Name: "community.general.osx_defaults", selects: []selector{byUser, {by: "host"}}, manages: entry{
			kind: "macos_default", name: "key", qualifiers: "domain=NSGlobalDomain", created: "is set", settings: []setting{typed("value")}, unless: "array_add",
		},
	},
	{
		Name: "community.general.sysrc", needsCollection: true, selects: []selector{{by: "jail"}},
		manages: entry{kind: "sysrc", name: "name", file: "path=/etc/rc.conf", created: "is set", settings: plain("value")},
	},
	{Name: "community.general.cronvar", identity: "name user cron_file", underCheck: Skips, shows: "name state user cron_file", manages: custom(cronVariable)},
	{Name: "community.general.xattr", identity: "path namespace key", shows: "path namespace key state", manages: custom(attributeClaims)},
	{
		Name: "community.general.ssh_config", needsCollection: true, shows: "hostname port remote_user identity_file", selects: []selector{{by: "user"}},
		manages: entry{
			kind: "ssh_host", name: "host", file: "ssh_config_file", created: "is added", settings: plain("hostname port remote_user identity_file"),
		},
	},
	{
		Name: "community.general.nmcli", shows: "gw4 mtu zone", secrets: "wifi_sec wireguard vpn gsm", manages: entry{
			kind: "network_connection", name: "conn_name", created: "is created", states: stated, settings: append(plain("gw4 mtu zone"),
				setting{argument: "autoconnect", on: "connects by itself", off: "does not connect by itself"}),
		},
	},
	{
		Name: "community.general.dpkg_divert", needsCollection: true, shows: "holder divert",
		manages: entry{kind: "diversion", name: "path", spell: cleaned, created: "is added", settings: plain("holder divert")},
	},
}

// mayBeOneVariant compares only plain values, since a list or a typed one has many spellings.
func mayBeOneVariant(a, b string) bool {
	return strings.ContainsAny(a+b, "[({@ ") || mayBeOneValue(a, b)
}

func gitSetting(c *call) {
	name := c.text("name")
	// Without a value, earlier releases read the setting.
	if name == "" || !c.has("value") && c.text("state") != graph.Absent {
		return
	}
	// Only a subsection keeps its case, and that may be a URL with a password.
	if first, last := strings.IndexByte(name, '.'), strings.LastIndexByte(name, '.'); first >= 0 && graph.Known(name) {
		name = strings.ToLower(name[:first]) + name[first:last] + strings.ToLower(name[last:])
	}
	var file string
	switch c.textOr("scope", "system") {
	case "system":
		file = "/etc/gitconfig"
	case "global":
		file = "~/.gitconfig"
	case "local":
		file = path.Join(c.text("repo"), ".git/config")
	case "file":
		file = c.text("file")
	default:
		return
	}
	option := c.inFile(c.resource("git_config", addressKey(name)), file, "")
	if c.state(option, "is set") && c.textOr("add_mode", "replace-all") == "replace-all" {
		c.set(option, setting{argument: "value"})
	}
}

// cronVariable names its variable as the cron module does.
func cronVariable(c *call) {
	name, table := c.text("name"), "the crontab of "+c.textOr("user", c.User)
	if file := c.text("cron_file"); path.IsAbs(file) {
		table = path.Clean(file)
	} else if file != "" {
		table = path.Join("/etc/cron.d", file)
	}
	if variable := c.within(c.resource("cron_variable", name), table); name != "" && c.state(variable, "is added") {
		c.set(variable, setting{argument: "value"})
	}
}

// attributeClaims takes a value for a request to set it, as the module does whatever the state.
func attributeClaims(c *call) {
	file, ok := c.path("path")
	name, namespace := c.text("key"), c.textOr("namespace", "user")
	isSet := c.has("value") || c.text("state") == graph.Present
	if !ok || name == "" || !isSet && c.text("state") != graph.Absent {
		return
	}
	attribute := c.within(c.resource("xattr", namespace+"."+strings.TrimPrefix(name, namespace+".")), file.Key)
	c.presence("key", attribute, isSet, "is set")
	c.set(attribute, setting{argument: "value"})
}
