package modules

import (
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// footingClaims notes what a task needs and brings. An account or a folder is missed the same way by all modules.
func footingClaims(c *call) {
	if c.Becomes {
		c.needAccount("", "user", c.User)
	}
	if c.Module.footing != nil {
		c.Module.footing(c)
	}
}

func (c *call) note(list *[]graph.Thing, argument string, thing graph.Thing) {
	if !c.isReplaying() {
		thing.When, thing.Hidden = c.when, c.revealsHidden(thing.Resource.Key)
		thing.At, _ = c.position(argument)
		*list = append(*list, thing)
	}
}

func (c *call) need(argument string, resource graph.Resource) {
	c.note(&c.made.footing.Needs, argument, graph.Thing{Resource: resource})
}

// needFolder is for a folder that the module looks at under --check too, and needRoom for one that it only writes into.
func (c *call) needFolder(argument string, folder graph.Resource) {
	c.needAsFolder(argument, folder, false)
}
func (c *call) needRoom(argument string, folder graph.Resource) {
	c.needAsFolder(argument, folder, true)
}

func (c *call) needAsFolder(argument string, folder graph.Resource, onlyToWrite bool) {
	if folder.Key != "/home/"+c.Login {
		c.note(&c.made.footing.Needs, argument, graph.Thing{Resource: folder, IsFolder: true, OnlyToWrite: onlyToWrite})
	}
}

func (c *call) needParent(argument string, file graph.Resource) {
	c.needRoom(argument, c.file(path.Dir(file.Key)))
}

// needAccount leaves out a number, which chown takes as it is, and the account that Ansible logs in with.
func (c *call) needAccount(argument, kind, name string) {
	if name != "" && name != "root" && name != c.Login && !isNumber(name) && graph.Known(name) {
		c.need(argument, c.resource(kind, name))
	}
}

func (c *call) needOwners() {
	c.apart(func(c *call) { c.needAccount("owner", "user", c.text("owner")) })
	c.apart(func(c *call) { c.needAccount("group", "group", c.text("group")) })
}

func (c *call) bringFolder(argument string, folder graph.Resource, withEntries bool) {
	c.note(&c.made.footing.Brings, argument, graph.Thing{Resource: folder, IsFolder: true, Subtree: withEntries})
}

// fileFooting: only state directory makes the folders on the way.
func fileFooting(c *call) {
	file, ok := c.path("path")
	state := c.text("state")
	if !ok || state == graph.Absent || !graph.Known(state) {
		return
	}
	c.needOwners()
	switch {
	case state == isDirectory || state == "" && c.flag("recurse", false):
	case state == "" || state == isFile:
		c.need("path", file)
	default:
		c.needParent("path", file)
		if target := c.text("src"); target != "" && (state == "hard" || state == isLink && !c.flag("force", false)) {
			c.need("src", c.file(linkTarget(file, target)))
		}
	}
}

// copyFooting: the folders on the way are made for a source that is a folder, and for a dest that ends in a slash.
func copyFooting(c *call) {
	dest, ok := c.path("dest")
	if !ok {
		return
	}
	c.needOwners()
	if c.has("content") {
		c.needParent("dest", dest)
		return
	}
	src, isRemote := c.text("src"), c.flag("remote_src", false)
	found, isFound := c.find("files", src)
	isFolder := path.Ext(src) == "" || path.Ext(src) == ".d" || !graph.Known(path.Ext(src))
	if isRemote {
		c.need("src", c.file(src))
	} else if isFound {
		_, isFolder = c.list(found)
	}
	if isFolder {
		c.bringFolder("dest", dest, isRemote || !isFound)
	} else {
		c.needRoomFor(dest, src)
	}
}

func templateFooting(c *call) {
	if dest, ok := c.path("dest"); ok {
		c.needOwners()
		c.needRoomFor(dest, c.text("src"))
	}
}

func (c *call) needRoomFor(dest graph.Resource, src string) {
	if strings.HasSuffix(c.text("dest"), "/") {
		c.bringFolder("dest", dest, false)
	} else {
		c.needParent("dest", c.into(dest, src))
	}
}

// editFooting: an edit that may create its file also makes the folders on the way.
func editFooting(createsByDefault, excusesRemoval bool) func(*call) {
	return func(c *call) {
		file, ok := c.path("path")
		state := c.textOr("state", graph.Present)
		if !ok || state != graph.Present && excusesRemoval {
			return
		}
		if state == graph.Present {
			c.needOwners()
		}
		if !c.flag("create", createsByDefault) {
			c.need("path", file)
		}
	}
}

func downloadFooting(c *call) {
	dest, ok := c.path("dest")
	if !ok {
		return
	}
	if c.needOwners(); strings.HasSuffix(c.text("dest"), "/") || c.isFolder(dest) {
		c.needRoom("dest", dest)
		c.bringFolder("dest", c.file(dest.Key+"/"+graph.Symbol(graph.Input, "download")), false)
	} else {
		c.needParent("dest", dest)
	}
}

func unarchiveFooting(c *call) {
	dest, ok := c.path("dest")
	if !ok {
		return
	}
	c.needOwners()
	c.needFolder("dest", dest)
	c.bringFolder("dest", dest, true)
	if src := c.text("src"); c.flag("remote_src", false) && path.IsAbs(src) {
		c.need("src", c.file(src))
	}
}

func assembleFooting(c *call) {
	if dest, ok := c.path("dest"); ok {
		c.needOwners()
		c.needParent("dest", dest)
	}
	if fragments, ok := c.path("src"); ok && c.flag("remote_src", true) {
		c.needFolder("src", fragments)
	}
}

func gitFooting(c *call) {
	if dest, ok := c.path("dest"); ok {
		c.bringFolder("dest", dest, true)
	}
}

// commandFooting: the module changes to chdir before it looks at creates and removes.
func commandFooting(c *call) {
	if folder, ok := c.path("chdir"); ok {
		c.needFolder("chdir", folder)
	}
	if made, ok := c.path("creates"); ok && !c.isReplaying() {
		c.made.footing.Creates = made
	}
}

// userFooting: useradd gives a user without a primary group one of its own name.
func userFooting(c *call) {
	name := c.text("name")
	if name == "" || c.text("state") == graph.Absent {
		return
	}
	c.apart(func(c *call) {
		if c.needAccount("group", "group", c.text("group")); !c.has("group") {
			c.note(&c.made.footing.Brings, "name", graph.Thing{Resource: c.resource("group", name)})
		}
	})
	c.apart(func(c *call) {
		for _, group := range c.words("groups") {
			c.needAccount("groups", "group", group)
		}
	})
	home := c.textOr("home", "/home/"+name)
	if c.flag("create_home", true) {
		c.bringFolder("home", c.file(home), c.has("skeleton"))
	}
	if c.flag("generate_ssh_key", false) {
		c.bringFolder("generate_ssh_key", c.file(home+"/.ssh"), true)
	}
}

func authorizedKeyFooting(c *call) {
	c.needAccount("user", "user", c.text("user"))
	if file, ok := c.path("path"); ok {
		c.bringFolder("path", c.file(path.Dir(file.Key)), true)
	} else {
		c.bringFolder("user", c.file("/home/"+graph.Symbol(graph.Input, "home")+"/.ssh"), true)
	}
}

// cronFooting: crontab refuses an unknown user, while a file in cron.d only names one.
func cronFooting(c *call) {
	if !c.has("cron_file") && c.text("state") != graph.Absent {
		c.needAccount("user", "user", c.text("user"))
	}
}

// serviceFooting: state and enabled fail on an unknown unit, whatever they ask for.
func serviceFooting(c *call) {
	if name := c.text("name"); name != "" && (c.has("state") || c.has("enabled")) && c.textOr("scope", "system") == "system" {
		c.need("name", c.resource("service", strings.TrimSuffix(name, ".service")))
	}
}
