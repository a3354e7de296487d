package modules

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var accountModules = []*Module{
	{
		Name: "ansible.builtin.user", aliases: map[string]string{"user": "name", "createhome": "create_home"},
		hidden: []string{"password", "ssh_key_passphrase"}, claims: userClaims,
	},
	{Name: "ansible.builtin.group", claims: groupClaims},
	{Name: "ansible.posix.authorized_key", claims: authorizedKeyClaims},
}

func userClaims(c *call) {
	user, ok := c.named("user", "name")
	if !ok || !c.state(user, "is created") {
		return
	}
	// The module compares these with /etc/passwd as text, so /sbin/nologin is not /usr/sbin/nologin.
	for _, argument := range []string{"shell", "comment"} {
		c.attribute(user, argument)
	}
	c.setting(user, "uid", decimal)
	c.setting(user, "home", func(home string) string {
		if !strings.HasPrefix(home, "/") {
			return ""
		}
		return path.Clean(home)
	})
	c.toggle(user, "password_lock", "password_lock", "is locked", "is unlocked")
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
	groups := membersOf(strings.FieldsFunc(strings.Join(c.texts("groups"), ","), func(r rune) bool { return r == ',' || r == ' ' }))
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
		c.churn("password", user, graph.Churn{
			Says: "gets a new password hash", Help: "give password_hash a fixed salt, or set update_password: on_create",
		})
		return
	}
	c.claim("password", graph.Claim{
		Resource: user, Aspect: "password", Demand: graph.Text(hash).AsSecret(), Says: "gets its password",
	})
}

func groupClaims(c *call) {
	if group, ok := c.named("group", "name"); ok && c.state(group, "is created") {
		c.setting(group, "gid", decimal)
	}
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
	comments := publicKeys(strings.Join(c.texts("key"), "\n"))
	keys := members(slices.Sorted(maps.Keys(comments)))
	for _, name := range keys {
		key := c.resource("authorized_key", within(name, file.Key))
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
