package modules

import (
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

const authorizedKey = "ansible.posix.authorized_key"

var accountModules = []*Module{
	{
		Name: "ansible.builtin.user", identity: "name", footing: userFooting,
		shows: "name state group groups append shell home uid force profile", secrets: "password ssh_key_passphrase",
		manages: entry{kind: "user", name: "name", created: "is created", more: userClaims, settings: []setting{
			{argument: "shell"}, // compared with /etc/passwd as text, so /sbin/nologin is not /usr/sbin/nologin
			{argument: "comment"},
			{argument: "uid", normalise: decimal},
			{argument: "home", normalise: absolutePath},
			{argument: "password_lock", on: "is locked", off: "is unlocked"},
		}},
	},
	{
		Name: "ansible.builtin.group", shows: "name state gid force", identity: "name", traits: graph.HasFooting,
		manages: entry{kind: "group", name: "name", created: "is created", settings: []setting{{argument: "gid", normalise: decimal}}},
	},
	{
		Name: authorizedKey, shows: "user path state follow", manages: custom(authorizedKeyClaims), footing: authorizedKeyFooting,
		identity: "user key path", narrows: oneKey,
	},
}

func absolutePath(written string) string {
	if !path.IsAbs(written) {
		return ""
	}
	return path.Clean(written)
}

func userClaims(c *call, user graph.Resource) {
	c.apart(func(c *call) {
		if group := c.text("group"); group != "" {
			claim := c.demand("group", user, "primary group", group, "gets primary group "+graph.Display(group))
			unless(claim, func(a, b string) bool { return isNumber(a) != isNumber(b) })
		}
	})
	c.apart(func(c *call) { c.userGroups(user) })
	c.apart(func(c *call) { c.password(user) })
}

func decimal(text string) string {
	if !isNumber(text) {
		return ""
	}
	return strings.TrimLeft(text[:len(text)-1], "0") + text[len(text)-1:]
}

func (c *call) userGroups(user graph.Resource) {
	if !c.has("groups") {
		return
	}
	groups := membersOf(c.words("groups"))
	switch shown := graph.Display(groups.String()); {
	case c.flag("append", false):
		c.atLeast("groups", user, "groups", groups, "is added to "+shown)
	case len(groups) == 0:
		c.exactly("groups", user, "groups", groups, "is taken out of every group")
	default:
		c.exactly("groups", user, "groups", groups, "is taken out of every group except "+shown)
	}
}

func (c *call) password(user graph.Resource) {
	// A leading exclamation mark is the lock, which the module leaves out when it compares.
	hash := strings.TrimLeft(c.text("password"), "!")
	if hash == "" || c.textOr("update_password", "always") != "always" {
		return
	}
	if graph.VariabilityOf(hash) == graph.Volatile {
		c.churn(graph.VolatilePassword, "password", user)
		return
	}
	c.claim("password", graph.Claim{
		Resource: user, Aspect: "password", Demand: graph.Text(hash).AsSecret(), Says: "gets its password",
	})
}
