package modules

import (
	"fmt"
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

const fileAttributes = "mode owner group"

// formerFileArguments were accepted, and mostly ignored, by every module for files before Ansible 2.10.
const formerFileArguments = "backup content delimiter directory_mode follow force others regexp remote_src src"

var fileModules = []*Module{
	{
		Name:    "ansible.builtin.file",
		shows:   "path src state recurse follow force " + fileAttributes,
		manages: custom(fileClaims), footing: fileFooting, throughLinks: []graph.Aspect{modeAspect, "owner", "group"}, traits: graph.OwnsFile,
		Result: PathResult, WritesFiles: true, RemovesPath: true,
	},
	{
		Name: "ansible.builtin.copy", aliases: map[string]string{"thirsty": "force"}, content: "content",
		shows:   "dest src directory_mode follow force backup checksum " + fileAttributes,
		manages: custom(copyClaims), footing: copyFooting, intoFolders: true, traits: graph.OwnsFile, Result: DestResult, WritesFiles: true,
	},
	{
		Name: "ansible.builtin.template", shows: "dest src follow force backup " + fileAttributes, SourceFolder: "templates",
		manages: custom(templateClaims), footing: templateFooting, intoFolders: true, traits: graph.OwnsFile, Result: DestResult, WritesFiles: true,
	},
}

// The demands of graph.Exists on a path.
const (
	isFile      = "file"
	isDirectory = "directory"
	isLink      = "link"
)

// CleanPath returns the one spelling of a path that a user writes. A home folder keeps its tilde and names its user.
func CleanPath(written, user string) string {
	for _, home := range [...]string{"$HOME", "${HOME}"} {
		if rest, isInHome := strings.CutPrefix(written, home); isInHome && (rest == "" || rest[0] == '/') {
			written = "~" + rest
		}
	}
	if written == "~" || strings.HasPrefix(written, "~/") {
		written = "~" + user + written[1:]
	}
	if rest, isRoot := strings.CutPrefix(written+"/", "~root/"); isRoot {
		written = "/root/" + rest
	}
	return path.Clean(written)
}

// path returns the file that an argument names.
func (c *call) path(argument string) (graph.Resource, bool) {
	written := c.text(argument)
	return c.file(written), written != ""
}

func (c *call) file(written string) graph.Resource {
	// Each folder above a path is looked up by its whole name, which is quadratic.
	const maxPathDepth = 256
	if strings.Count(written, "/") > maxPathDepth {
		c.exceed(fmt.Sprint(maxPathDepth, " folders in a path"))
		written = graph.Symbol(graph.Observed, "long path", written)
	}
	return c.resource(graph.FileKind, CleanPath(written, c.User))
}

func fileClaims(c *call) {
	file, ok := c.path("path")
	if !ok {
		return
	}
	state := c.text("state")
	if state != graph.Absent && state != "touch" && graph.Known(state) {
		c.apart(func(c *call) { c.newTimes(file) })
	}
	switch {
	case state == graph.Absent:
		c.demand("state", file, graph.Exists, graph.Absent, "is removed").Subtree = true
	case state == isDirectory || state == "" && c.flag("recurse", false):
		c.exists("state", file, isDirectory)
		c.fileAttributes(file, c.flag("recurse", false))
	case state == isLink || state == "hard":
		linkClaims(c, file, state == isLink)
	case state == "touch":
		c.exists("state", file, graph.Present)
		c.fileAttributes(file, false)
		// A given time settles as well as preserve does.
		if c.textOr("modification_time", "now") == "now" || c.textOr("access_time", "now") == "now" {
			c.churn(graph.Touch, "state", file)
		}
	case state == "" || state == isFile:
		c.fileAttributes(file, false)
	}
}

// newTimes records a time that is set to now. Only a touch does that unasked.
func (c *call) newTimes(file graph.Resource) {
	for _, argument := range []string{"modification_time", "access_time"} {
		if c.text(argument) == "now" {
			c.churn(graph.Touch, argument, file)
			return
		}
	}
}

func linkClaims(c *call, link graph.Resource, isSymbolic bool) {
	target := c.text("src")
	if !isSymbolic || target == "" {
		c.exists("state", link, graph.Present)
		return
	}
	c.exists("state", link, isLink)
	c.demand("src", link, targetAspect, strings.TrimSuffix(target, "/"), "links to "+graph.Display(target))
	if !c.flag("follow", true) {
		// Linux keeps no mode for a link.
		c.account("owner", link, false)
		c.account("group", link, false)
		return
	}
	// The attributes land on what the link points at.
	start := len(c.made.claims)
	c.fileAttributes(c.file(linkTarget(link, target)), false)
	for _, claim := range c.made.claims[start:] {
		claim.Link = link.Key
	}
}

var creations = map[string]string{
	isFile: "is written", isDirectory: "is created as a folder", isLink: "is created as a link", graph.Present: "is created",
}

func (c *call) exists(argument string, file graph.Resource, kind string) {
	c.noteExists(file, kind == isDirectory)
	c.demand(argument, file, graph.Exists, kind, creations[kind])
}

// fileAttributes claims the mode, owner and group that a task gives.
func (c *call) fileAttributes(file graph.Resource, recurse bool) {
	c.apart(func(c *call) { c.mode("mode", c.text("mode"), file, recurse) })
	c.account("owner", file, recurse)
	c.account("group", file, recurse)
}

func (c *call) account(argument string, file graph.Resource, recurse bool) {
	c.apart(func(c *call) {
		name := c.text(argument)
		if name == "" {
			return
		}
		if name == "0" {
			name = "root"
		}
		claim := c.demand(argument, file, graph.Aspect(argument), name, "gets "+argument+" "+graph.Display(name))
		claim.Subtree = recurse
		if isNumber(name) {
			// A number and a name may be one account.
			comparableIf(claim, func(other string) bool { return isNumber(other) || other == "root" })
		}
	})
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
