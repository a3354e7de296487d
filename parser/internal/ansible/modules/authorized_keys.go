package modules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

const keysBelowHome = "/.ssh/authorized_keys"

func authorizedKeyClaims(c *call) {
	list, file := c.resource("authorized_keys", c.text("user")), c.file("~"+c.text("user")+keysBelowHome)
	if written := c.text("path"); written != "" {
		file = c.file(written)
		list.Key = file.Key
	}
	if !c.has("key") {
		return
	}
	if c.text("state") != graph.Absent && c.flag("exclusive", false) {
		c.purgeList(list, "key")
	}
	if list.Key == "" {
		return
	}
	// A key's options may hold commas.
	byName := publicKeys(cmp.Or(c.text("key"), strings.Join(c.texts("key", "key"), "\n")))
	keys := members(slices.Sorted(maps.Keys(byName)))
	for _, name := range keys {
		c.authorize(c.within(c.resource("authorized_key", name), list.Key), byName[name], file)
	}
	switch shown := graph.Display(keys.String()); {
	case c.textOr("state", graph.Present) != graph.Present:
	case !c.flag("exclusive", false):
		c.atLeast("key", list, "keys", keys, "gains key "+shown)
	case len(keys) == 0:
		c.exactly("key", list, "keys", keys, "loses every key")
	default:
		c.exactly("key", list, "keys", keys, "loses every key except "+shown)
		c.dropsOtherKeys(file, keys)
	}
}

func (c *call) authorize(resource graph.Resource, key publicKey, file graph.Resource) {
	c.made.places[resource].User = c.text("user")
	line := entryLine{own: `^[^#]*` + quoted(key.blob) + `(?:\s|$)`}
	if !c.state(resource, "is authorized") {
		if key.blob != "" && c.text("state") == graph.Absent {
			c.keepsLine("key", file, line, "has a key removed")
		}
		return
	}
	// Options and comment are no part of the key's identity, but the module rewrites the line for them.
	if key.comment = c.textOr("comment", key.comment); c.has("key_options") {
		key.options = c.text("key_options")
	}
	options, says := keyOption().FindAllString(key.options, -1), "gets its options"
	if slices.Sort(options); len(options) == 0 {
		says = "gets no options"
	}
	c.claim("key_options", graph.Claim{Resource: resource, Aspect: "options", Demand: graph.Text(strings.Join(options, ",")).AsSecret(), Says: says})
	if key.blob == "" {
		c.exists("key", file, graph.Present)
		return
	}
	c.demand("key", resource, "comment", key.comment, "gets its comment")
	words := append([]string{key.kind, key.blob}, strings.Fields(key.comment)...)
	line.text, line.settled = strings.TrimSpace(key.options+" "+strings.Join(words, " ")), `^\s*`+columns(words...)+`\s*$`
	if key.options != "" || !graph.Known(key.comment) {
		line.settled = line.own
	}
	c.keepsLine("key", file, line, "has a key added")
}

// oneKey leaves out the options and the comment, which a removal does not compare.
func oneKey(claim *graph.Claim) map[string]string {
	for text := range claim.Owner.Args["key"].Value.Texts() {
		if key := publicKeys(text)[claim.LocalName()]; key.blob != "" {
			return map[string]string{"key": key.kind + " " + key.blob}
		}
	}
	return nil
}

var keyOption = lazy.Regexp(`(?:[^,"]|"[^"]*")+`)

func (c *call) dropsOtherKeys(file graph.Resource, keys members) {
	apply := func(text string) (string, bool) {
		kept := slices.DeleteFunc(splitLines(text), func(line string) bool {
			return line[0] == '#' || keys.surelyLacks(slices.Collect(maps.Keys(publicKeys(line)))) // comments go too
		})
		return strings.Join(kept, ""), graph.Known(text)
	}
	e := editor{apply: apply, changes: changingKnownLines(apply), naming: "entry", part: "only " + keys.String() + "\x00"}
	c.edit("exclusive", file, struct{ only string }{keys.String()}, e, "has all other keys removed")
}

// keyTail is how much of a public key's end names it.
const keyTail = 20

// A publicKey is one line of a file of keys. It is zero where the key is not known.
type publicKey struct{ options, kind, blob, comment string }

// publicKeys returns the keys in a text, by a name for each. A URL stands for unknown keys.
func publicKeys(text string) map[string]publicKey {
	keys := map[string]publicKey{}
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0][0] == '#' {
			continue
		}
		blob := slices.IndexFunc(words, isKeyType) + 1
		switch {
		case blob > 0 && blob < len(words) && graph.Known(words[blob]):
			name := "..." + words[blob][max(0, len(words[blob])-keyTail):]
			keys[name] = publicKey{strings.Join(words[:blob-1], " "), words[blob-1], words[blob], strings.Join(words[blob+1:], " ")}
		case len(words) == 1 && !graph.Known(words[0]):
			keys[words[0]] = publicKey{}
		default:
			keys[graph.Symbol(graph.Input, "key", words...)] = publicKey{}
		}
	}
	return keys
}

func isKeyType(word string) bool {
	return strings.HasPrefix(word, "ssh-") || strings.HasPrefix(word, "ecdsa-") || strings.HasPrefix(word, "sk-")
}

// spellKeyFiles names a user's file of keys as other tasks of the run do, where they write the home folder out.
func spellKeyFiles(tasks []*Task) {
	homes, named := map[graph.Resource]string{}, map[graph.Resource]bool{}
	for _, task := range tasks {
		for _, claim := range task.Owner.Claims {
			if claim.Aspect == "home" && claim.Resource.Kind == "user" {
				homes[claim.Resource], _ = claim.Demand.Text()
			} else if strings.HasSuffix(claim.Resource.Key, keysBelowHome) {
				named[claim.Resource] = true
			}
		}
	}
	for _, task := range tasks {
		if task.Module.Name != authorizedKey {
			continue
		}
		for _, claim := range task.Owner.Claims {
			user, isInHome := strings.CutPrefix(strings.TrimSuffix(claim.Resource.Key, keysBelowHome), "~")
			file := claim.Resource
			file.Key = cmp.Or(homes[graph.Resource{Kind: "user", Scope: file.Scope, Key: user}], "/home/"+user) + keysBelowHome
			if isInHome && file.Kind == graph.FileKind && named[file] {
				claim.Resource, claim.Selection = file, withKey(task.selection(), file.Key, file.Key)
			}
		}
	}
}
