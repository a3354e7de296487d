package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// accessModules say who may do what.
var accessModules = []*Module{
	{Name: "ansible.posix.acl", identity: "path etype entity default recursive", narrows: oneACL, shows: "path state entry etype entity permissions", manages: custom(aclClaims)},
	{Name: "community.general.capabilities", identity: "path capability", shows: "path state capability", manages: custom(capabilityClaims)},
	{
		Name: "community.general.htpasswd", identity: "path name", shows: "path name state create " + fileAttributes, secrets: "password", manages: custom(htpasswdClaims),
	},
	{Name: "ansible.builtin.known_hosts", identity: "name path", shows: "name path state", manages: custom(knownHostClaims)},
	{
		Name: "community.general.pamd", identity: "name path type control module_path", narrows: addedRule, manages: custom(pamClaims),
		shows: "name path state type control module_path new_type new_control new_module_path",
	},
	{
		Name: "community.general.sefcontext", identity: "setype", shows: "setype", selects: []selector{{by: "substitute", isLoose: true}},
		manages: entry{kind: "selinux_context", name: "target", qualifiers: "ftype=a", created: "is added", settings: plain("setype")},
	},
	{
		Name: "community.general.seport", identity: "setype", shows: "setype",
		manages: entry{kind: "selinux_port", name: "ports", isList: true, qualifiers: "proto", created: "is added", settings: plain("setype")},
	},
	{
		Name: "community.general.selogin", shows: "seuser",
		manages: entry{kind: "selinux_login", name: "login", created: "is added", settings: plain("seuser")},
	},
	{
		Name: "community.general.selinux_permissive", selects: []selector{{by: "store", isLoose: true}},
		manages: entry{kind: "selinux_domain", name: "domain", settings: []setting{{argument: "permissive", on: "is made permissive", off: "is enforced"}}},
	},
}

var aclTypes = map[string]string{"u": "user", "g": "group", "m": "mask", "o": "other"}

func aclClaims(c *call) {
	file, ok := c.path("path")
	fields, isDefault := []string{c.text("etype"), c.text("entity"), c.text("permissions")}, c.flag("default", false)
	if written := c.text("entry"); written != "" {
		// A symbol may hold a colon.
		ok = ok && strings.Count(written, ":") == strings.Count(opaque(written), ":")
		if fields = append(strings.Split(written, ":"), "", "", ""); fields[0] == "d" || fields[0] == "default" {
			fields, isDefault = fields[1:], true
		}
	}
	// The default state only asks.
	if !ok || !c.has("state") || fields[0] == "" || !graph.Known(fields[0]) || aclTypes[fields[0][:1]] == "" || c.flag("use_nfsv4_acls", false) {
		return
	}
	name := aclTypes[fields[0][:1]] + ":" + fields[1]
	if isDefault {
		name = "default:" + name
	}
	acl := c.within(c.resource("acl", name), file.Key)
	// X depends on the file, and a digit spells letters.
	if letters := fields[2]; c.state(acl, "is set") && letters != "" && strings.Trim(letters, "rwx-") == "" {
		var bits string
		for _, letter := range []string{"r", "w", "x"} {
			if !strings.Contains(letters, letter) {
				letter = "-"
			}
			bits += letter
		}
		c.demand("permissions", acl, "permissions", bits, "gets permissions "+bits)
	}
}

// oneACL spells the entry without its permissions, with which the module refuses a removal.
func oneACL(claim *graph.Claim) map[string]string {
	name, isDefault := strings.CutPrefix(claim.LocalName(), "default:")
	kind, entity, _ := strings.Cut(name, ":")
	own := map[string]string{"etype": kind, "entity": entity}
	if isDefault {
		own["default"] = "true"
	}
	return own
}

// addedRule names the rule that a task has put before or after another.
func addedRule(claim *graph.Claim) map[string]string {
	own := map[string]string{}
	for _, name := range []string{"type", "control", "module_path"} {
		own[name], _ = claim.Owner.Args["new_"+name].Value.Text()
	}
	return own
}

func capabilityClaims(c *call) {
	name := c.text("capability")
	if end := strings.IndexAny(name, "=+-"); end >= 0 && graph.Known(name) {
		name = name[:end]
	}
	if file, ok := c.path("path"); ok && name != "" {
		c.state(c.within(c.resource("capability", folded(name)), file.Key), "is granted")
	}
}

func htpasswdClaims(c *call) {
	file, isPresent, ok := c.editedFile(flagged("create", true))
	name := c.text("name")
	if !ok || name == "" {
		return
	}
	user := c.within(c.resource("htpasswd", name), file.Key)
	if c.presence("state", user, isPresent, "is added"); isPresent {
		c.apart(func(c *call) { c.plainPassword(user) })
		c.editsFile("name", file, name+":", "gets the user "+graph.Display(name), withLineStarting(name+":"))
	}
}

// knownHostClaims has one entry for each type of key, and a removal without a key takes them all.
func knownHostClaims(c *call) {
	name, file := folded(c.text("name")), c.file(c.textOr("path", "~/.ssh/known_hosts"))
	state := c.textOr("state", graph.Present)
	if name == "" || state == graph.Absent && c.has("key") {
		return
	}
	host := c.within(c.resource("known_host", name), file.Key)
	words := strings.Fields(c.text("key"))
	// A marker such as @revoked starts a line of its own.
	if i := slices.IndexFunc(words, isKeyType); c.state(host, "is added") && i == 1 && len(words) > 2 && graph.Known(words[1]) {
		c.claim("key", graph.Claim{Resource: host, Aspect: graph.Aspect(words[1] + " key"), Demand: graph.Text(words[2]).AsSecret(), Says: "gets its key"})
	}
}

func pamClaims(c *call) {
	file := c.file(path.Join(c.textOr("path", "/etc/pam.d"), c.text("name")))
	rule := func(prefix string) graph.Resource {
		name := c.text(prefix+"type") + " " + singleSpaced(c.text(prefix+"control")) + " " + c.text(prefix+"module_path")
		return c.within(c.resource("pam_rule", name), file.Key)
	}
	switch c.textOr("state", "updated") {
	case graph.Absent:
		c.presence("state", rule(""), false, "")
	case "before", "after":
		c.presence("state", rule("new_"), true, "is added")
	case "updated":
		// A rule that is renamed no longer matches.
		if c.has("module_arguments") && !gives("new_type", "new_control", "new_module_path")(c.Task) {
			arguments := graph.Text(strings.Join(c.words("module_arguments"), " ")).AsSecret()
			c.claim("module_arguments", graph.Claim{Resource: rule(""), Aspect: "arguments", Demand: arguments, Says: "gets its arguments"})
		}
	}
}
