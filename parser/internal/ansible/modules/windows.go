package modules

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// moved completes the record of a module that ansible.windows took over from community.windows.
func moved(m Module) *Module {
	m.Name, m.redirects = "ansible.windows."+m.Name, []string{"community.windows." + m.Name}
	return &m
}

// caseless is an entry of Windows, which compares names without case.
func caseless(e entry) entry {
	if e.spell = folded; e.name == "" {
		e.name = "name"
	}
	return e
}

var iisStates = states{absent: graph.Absent, present: "present started stopped", started: started, stopped: stopped, repeated: "restarted"}

var windowsModules = []*Module{
	{
		Name: "ansible.windows.win_service", traits: graph.RunsService, shows: "start_mode display_name", secrets: "password", manages: caseless(entry{
			kind: "service", states: states{absent: graph.Absent, started: started, stopped: stopped, repeated: "restarted", kept: "paused"},
			settings: plain("start_mode display_name description"), more: windowsService,
		}),
	},
	{
		Name: "community.windows.win_nssm", shows: "start_mode display_name", secrets: "password app_environment", manages: caseless(entry{
			kind: "service", created: "is created", settings: plain("start_mode display_name description"), states: states{
				usual: graph.Present, present: iisStates.present, absent: graph.Absent, started: started, stopped: stopped, repeated: "restarted",
			},
		}),
	},
	{Name: "ansible.windows.win_feature", manages: caseless(entry{kind: "windows_feature", isList: true, created: "is installed"})},
	{Name: "ansible.windows.win_optional_feature", manages: caseless(entry{kind: "windows_optional_feature", isList: true, created: "is installed"})},
	{
		Name: "ansible.windows.win_package", secrets: "url_password proxy_password client_cert_password headers arguments",
		manages: caseless(entry{kind: "windows_product", name: "product_id", created: "is installed"}),
	},
	moved(Module{Name: "win_hotfix", manages: caseless(entry{kind: "windows_hotfix", name: "hotfix_kb", created: "is installed"})}),
	{Name: "ansible.windows.win_regedit", identity: "path name", shows: "path name state type", selects: []selector{{by: "hive", spell: graph.WindowsPath}}, manages: custom(registryClaims)},
	{
		Name: "ansible.windows.win_user", shows: "groups", secrets: "password", manages: caseless(entry{
			kind: "user", created: "is created", more: windowsUser, settings: append(plain("fullname description"),
				setting{argument: "account_disabled", on: "is disabled", off: "is enabled"},
				setting{argument: "password_never_expires", on: "keeps its password for good", off: "has its password expire"}),
		}),
	},
	{Name: "ansible.windows.win_group", manages: caseless(entry{kind: "group", created: "is created", settings: plain("description")})},
	{Name: "ansible.windows.win_group_membership", identity: "name members", narrows: oneIn("members"), shows: "name members state", manages: windowsMembers("group", "members", "state", "present absent pure", graph.Present)},
	{Name: "ansible.windows.win_user_right", identity: "name users", narrows: oneIn("users"), removedBy: "action: remove", shows: "name users action", manages: windowsMembers("user_right", "users", "action", "add remove set", "set")},
	{Name: "ansible.windows.win_environment", identity: "name level", narrows: oneIn("name"), shows: "name level state", manages: custom(windowsVariables)},
	{Name: "ansible.windows.win_path", identity: "name elements scope", narrows: oneIn("elements"), shows: "name elements scope state", manages: custom(windowsSearchPath)},
	{
		Name: "ansible.windows.win_hostname", shows: "name",
		manages: entry{kind: "system", defaultName: "hostname", settings: []setting{{argument: "name", normalise: folded}}},
	},
	moved(Module{
		Name: "win_timezone", shows: "timezone",
		manages: entry{kind: "system", defaultName: "timezone", settings: []setting{{argument: "timezone", normalise: folded}}},
	}),
	{
		Name: "ansible.windows.win_share", identity: "path", shows: "path", selects: []selector{{by: "scope_name", spell: folded}},
		manages: caseless(entry{kind: "share", created: "is created", settings: []setting{{argument: "path", normalise: cleaned}, {argument: "description"}}}),
	},
	moved(Module{Name: "win_firewall", shows: "profiles state inbound_action outbound_action", manages: custom(windowsFirewall)}),
	{
		Name: "community.windows.win_firewall_rule", shows: "action direction protocol localport remoteport", manages: caseless(entry{
			kind: "windows_firewall_rule", created: "is added", settings: []setting{
				enabled, {argument: "action"}, {argument: "direction"}, {argument: "localport", normalise: folded}, {argument: "remoteport", normalise: folded},
			},
		}),
	},
	moved(Module{Name: "win_hosts", manages: caseless(entry{kind: "hosts_entry", name: "canonical_name", created: "is added"})}),
	moved(Module{Name: "win_route", manages: entry{kind: "route", name: "destination", created: "is added"}}),
	moved(Module{
		Name: "win_dns_record", shows: "ttl", selects: []selector{server("computer_name"), {by: "zone_scope"}},
		manages: caseless(entry{kind: "windows_dns_record", qualifiers: "zone type", holder: "windows_dns_zone", created: "is added", settings: plain("ttl")}),
	}),
	moved(Module{Name: "win_dns_zone", traits: graph.HoldsData, needsCollection: true, manages: caseless(entry{kind: "windows_dns_zone", created: "is created"})}),
	moved(Module{Name: "win_eventlog", traits: graph.HoldsData, shows: "retention_days overflow_action", manages: caseless(entry{
		kind: "event_log", created: "is created", settings: plain("retention_days overflow_action"), unless: "sources",
	})}),
	moved(Module{
		Name: "win_credential", secrets: "secret attributes", selects: []selector{byUser},
		manages: caseless(entry{kind: "windows_credential", qualifiers: "type", created: "is stored"}),
	}),
	moved(Module{
		Name: "win_mapped_drive", shows: "path", secrets: "password", selects: []selector{byUser},
		manages: caseless(entry{kind: "mapped_drive", name: "letter", created: "is mapped", settings: []setting{{argument: "path", normalise: cleaned}}}),
	}),
	{
		Name: "community.windows.win_scheduled_task", shows: "run_level", secrets: "password",
		selects: []selector{{by: "path", spell: func(folder string) string { return strings.Trim(graph.WindowsPath(folder), "/") }}},
		manages: caseless(entry{kind: "scheduled_task", created: "is created", settings: append(plain("run_level description"), enabled)}),
	},
	{
		Name:    "community.windows.win_security_policy",
		manages: caseless(entry{kind: "security_policy", name: "key", qualifiers: "section", settings: []setting{typed("value")}}),
	},
	{Name: "community.windows.win_iis_website", underCheck: Skips, shows: "application_pool", manages: caseless(entry{
		kind: "iis_site", created: "is created", states: iisStates, settings: []setting{{argument: "application_pool", normalise: folded}},
	})},
	{Name: "community.windows.win_iis_webapppool", secrets: "attributes", manages: caseless(entry{
		kind: "iis_pool", created: "is created", states: states{
			usual: graph.Present, present: iisStates.present, absent: graph.Absent, started: started, stopped: stopped, repeated: "restarted",
		},
	})},
}

// windowsService creates a service only where it is given a program.
func windowsService(c *call, service graph.Resource) {
	if c.has("path") {
		c.presence("path", service, true, "is created")
	}
}

func registryClaims(c *call) {
	key, name := strings.TrimSuffix(c.text("path"), "/"), folded(c.text("name"))
	if key == "" {
		return
	}
	if key = graph.MapKnown(key, func(known string) string { return strings.ReplaceAll(known, "/", `\`) }); strings.HasPrefix(key, "hkcu:") {
		key += " of " + c.User
	}
	if name == "" && !c.has("data") && c.flag("delete_key", true) {
		c.state(c.resource("registry_key", key), "is created")
		return
	}
	if name == "" {
		name = "(default)"
	}
	value := c.within(c.resource("registry_value", name), key)
	c.heldBy(value, "registry_key", key)
	// Bytes and lists have many spellings.
	if c.state(value, "is set") && slices.Contains([]string{"string", "expandstring", "dword", "qword"}, c.textOr("type", "string")) {
		c.set(value, typed("data"))
	}
}

// windowsAccounts returns the accounts that an argument lists. A SID may be any of them.
func (c *call) windowsAccounts(argument string) []string {
	names := c.texts(argument, argument)
	for i, name := range names {
		if names[i] = windowsAccount(strings.TrimSpace(name)); isSID(names[i]) {
			names[i] = graph.Symbol(graph.Input, "SID", names[i])
		}
	}
	return names
}

func windowsUser(c *call, user graph.Resource) {
	c.apart(func(c *call) {
		if c.textOr("update_password", "always") == "always" {
			c.plainPassword(user)
		}
	})
	if action := c.textOr("groups_action", "replace"); c.has("groups") && (action == "replace" || action == "add") {
		c.lists("groups", user, "groups", c.windowsAccounts("groups"), action == "replace")
	}
}

// windowsMembers is the shape of a list of accounts. The words are those of an argument for adding, removing and setting.
func windowsMembers(kind, list, argument, words, usual string) custom {
	actions := strings.Fields(words)
	return func(c *call) {
		holder, action := c.resource(kind, folded(c.text("name"))), c.textOr(argument, usual)
		if holder.Key == "" || !c.has(list) || !slices.Contains(actions, action) {
			return
		}
		names, isKept := c.windowsAccounts(list), action != actions[1]
		if isKept {
			c.lists(list, holder, "members", names, action == actions[2])
		}
		for _, name := range names {
			if action != actions[2] {
				member := c.within(c.resource(kind+"_member", name), holder.Key)
				c.heldBy(member, kind, holder.Key)
				c.heldBy(member, "user", name)
				c.presence(argument, member, isKept, "is added")
			}
		}
	}
}

// windowsLevel names whose environment is meant. That of a process ends with the task.
func (c *call) windowsLevel(level string) (string, bool) {
	if level == "user" {
		return "the environment of " + c.User, true
	}
	return "", level == "machine"
}

func windowsVariables(c *call) {
	where, isStored := c.windowsLevel(c.text("level"))
	if !isStored {
		return
	}
	if name := c.text("name"); name != "" {
		if variable := c.within(c.resource("environment_variable", folded(name)), where); c.state(variable, "is set") {
			c.set(variable, setting{argument: "value"})
		}
	}
	// In the mapping, an empty value removes.
	variables, _ := c.value("variables").Fields()
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		variable := c.within(c.resource("environment_variable", folded(name)), where)
		if text, isText := variables[name].Text(); isText && graph.Known(text) {
			if c.presence("variables", variable, text != "", "is set"); text != "" {
				c.claim("variables", graph.Claim{Resource: variable, Aspect: "value", Demand: graph.Text(text).AsSecret(), Says: "gets its value"})
			}
		}
	}
}

func windowsSearchPath(c *call) {
	where, isStored := c.windowsLevel(c.textOr("scope", "machine"))
	if where = strings.TrimSuffix(folded(c.textOr("name", "PATH"))+" in "+where, " in "); isStored {
		c.eachOf("elements", func(c *call, folder string) {
			c.state(c.within(c.resource("path_element", strings.TrimSuffix(graph.WindowsPath(folder), "/")), where), "is added")
		})
	}
}

func windowsFirewall(c *call) {
	profiles := c.words("profiles")
	if !c.has("profiles") {
		profiles = []string{"domain", "private", "public"}
	}
	for _, profile := range profiles {
		c.apart(func(c *call) {
			entry{
				kind: "windows_firewall", states: states{started: "enabled", stopped: "disabled"}, settings: plain("inbound_action outbound_action"),
			}.claimNamed(c, folded(profile))
		})
	}
}
