package modules

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var accountModules = []*Module{
	{
		Name: "ansible.builtin.user", identity: "name",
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
		Name: "ansible.builtin.group", shows: "name state gid force", identity: "name",
		manages: entry{kind: "group", name: "name", created: "is created", settings: []setting{{argument: "gid", normalise: decimal}}},
	},
	{Name: "ansible.posix.authorized_key", shows: "user path state follow", manages: custom(authorizedKeyClaims)},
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

func authorizedKeyClaims(c *call) {
	file := c.resource("authorized_keys", c.text("user"))
	if written := c.text("path"); written != "" {
		file.Key = CleanPath(written, c.User)
	}
	if !c.has("key") {
		return
	}
	if c.text("state") != graph.Absent && c.flag("exclusive", false) {
		c.purgeList(file, "key")
	}
	if file.Key == "" {
		return
	}
	// A key's options may hold commas.
	comments := publicKeys(cmp.Or(c.text("key"), strings.Join(c.texts("key", "key"), "\n")))
	keys := members(slices.Sorted(maps.Keys(comments)))
	for _, name := range keys {
		key := c.within(c.resource("authorized_key", name), file.Key)
		c.made.places[key].User = c.text("user")
		// The comment is no part of the key's identity, but the module rewrites the line for it.
		if c.state(key, "is authorized") && graph.Known(name) {
			c.demand("key", key, "comment", c.textOr("comment", comments[name]), "gets its comment")
		}
	}
	switch shown := graph.Display(keys.String()); {
	case c.textOr("state", graph.Present) != graph.Present:
	case !c.flag("exclusive", false):
		c.atLeast("key", file, "keys", keys, "gains key "+shown)
	case len(keys) == 0:
		c.exactly("key", file, "keys", keys, "loses every key")
	default:
		c.exactly("key", file, "keys", keys, "loses every key except "+shown)
	}
}

// keyTail is how much of a public key's end names it.
const keyTail = 20

// publicKeys returns the comment of each key in a text, by a name for the key. A URL stands for unknown keys.
func publicKeys(text string) map[string]string {
	keys := map[string]string{}
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0][0] == '#' {
			continue
		}
		blob := slices.IndexFunc(words, isKeyType) + 1
		switch {
		case blob > 0 && blob < len(words) && graph.Known(words[blob]):
			keys["..."+words[blob][max(0, len(words[blob])-keyTail):]] = strings.Join(words[blob+1:], " ")
		case len(words) == 1 && !graph.Known(words[0]):
			keys[words[0]] = ""
		default:
			keys[graph.Symbol(graph.Input, "key", words...)] = ""
		}
	}
	return keys
}

func isKeyType(word string) bool {
	return strings.HasPrefix(word, "ssh-") || strings.HasPrefix(word, "ecdsa-") || strings.HasPrefix(word, "sk-")
}
