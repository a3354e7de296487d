package modules

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

func copyClaims(c *call) {
	dest, ok := c.path("dest")
	if !ok {
		return
	}
	if c.has("content") {
		inlineContent(c, dest)
		return
	}
	read := func(files Files, found string) graph.Value { return files.Read(found) }
	if !c.flag("remote_src", false) && c.writeChosen(dest, "files", read) {
		return
	}
	src := c.text("src")
	found, isLocal := c.find("files", src)
	isLocal = isLocal && !c.flag("remote_src", false)
	if _, isFolder := c.list(found); isLocal && isFolder {
		if !strings.HasSuffix(src, "/") {
			dest.Key = path.Join(dest.Key, path.Base(src))
		}
		copyFolder(c, found, dest, new(freeCopiedFiles))
		return
	}
	switch file := c.into(dest, src); {
	case isLocal:
		c.writeFrom(file, found, content{compute: func(files Files) graph.Value { return files.Read(found) }})
	case src == "" || strings.HasSuffix(src, "/"):
	case c.expanded(file) != c.expanded(c.file(src)) || c.Scope != graph.Controller && !c.flag("remote_src", false):
		c.writeUnknown(file, src)
	case c.flag("force", true):
		c.fileAttributes(file, false) // a copy onto itself finds the content right
	}
}

func inlineContent(c *call, dest graph.Resource) {
	written := c.Owner.Args["content"].Value
	c.seed(dest, func(Files) graph.Value { return written })
	if !c.write(dest) {
		return
	}
	claim := graph.Claim{Resource: dest, Aspect: graph.Content, Demand: c.value("content"), Says: "gets its content"}
	if _, isText := claim.Demand.Text(); !isText {
		claim.Demand = graph.Text(graph.Symbol(claim.Demand.Variability(), "JSON", c.Owner.Args["content"].ValueAt.Text()))
	}
	at := c.Owner.Args["content"].At
	claim.Source = at.File.Path + ":" + strconv.Itoa(at.Start)
	c.claim("content", claim)
}

// into returns the file that is written: inside dest where that is a folder.
func (c *call) into(dest graph.Resource, src string) graph.Resource {
	if strings.HasSuffix(c.text("dest"), "/") || c.isFolder(dest) || c.readsAsFolder(dest.Key, src) {
		dest.Key = path.Join(dest.Key, path.Base(src))
	}
	return dest
}

var (
	// packageHomes are where packages make folders of their own.
	packageHomes = []string{"/etc", "/home", "/opt", "/srv", "/usr/share", "/var/lib", "/var/log", "/var/www"}
	bareEtcFiles = []string{
		"aliases", "anacrontab", "bashrc", "crontab", "crypttab", "environment", "exports", "fstab", "hostname", "hosts",
		"inputrc", "issue", "mailname", "modules", "motd", "profile", "securetty", "shells", "sudoers", "timezone", "vimrc",
	}
)

// readsAsFolder tells a folder that no task creates by its use: a dest with no suffix that takes a file with one, such
// as /etc/nginx, or that takes each file of a loop.
func (c *call) readsAsFolder(dest, src string) bool {
	name := path.Base(dest)
	if !graph.Known(name) || strings.Contains(name, ".") || path.Ext(path.Dir(dest)) == ".d" || slices.Contains(bareEtcFiles, name) {
		return false
	}
	varies := func(argument string) bool { return strings.Contains(c.Owner.Args[argument].ValueAt.Text(), "item") }
	return varies("src") && !varies("dest") ||
		slices.Contains(packageHomes, path.Dir(dest)) && path.Ext(strings.TrimSuffix(src, ".j2")) != ""
}

// Each recursive copy has some files free, and maxCopiedFiles bounds the rest of all copies to one host.
const (
	freeCopiedFiles = 500
	maxCopiedFiles  = 30_000
)

func copyFolder(c *call, folder string, dest graph.Resource, free *int) {
	names, _ := c.list(folder)
	for _, name := range names {
		if *free--; *free == -1 {
			c.uncached() // the files must be counted each time
		}
		if *free < 0 {
			c.run.copied++
		}
		if *free < 0 && c.run.copied > maxCopiedFiles {
			c.exceed(fmt.Sprint(maxCopiedFiles, " files in copied folders"))
			return
		}
		src, file := path.Join(folder, name), c.file(path.Join(dest.Key, name))
		if _, isFolder := c.list(src); isFolder {
			copyFolder(c, src, file, free)
			continue
		}
		c.apart(func(c *call) {
			c.writeFrom(file, src, content{compute: func(files Files) graph.Value { return files.Read(src) }})
		})
	}
}

// write claims a file and its attributes, and reports whether the task also enforces its content.
func (c *call) write(file graph.Resource) bool {
	c.exists("dest", file, isFile)
	if !c.flag("force", true) {
		return false
	}
	c.fileAttributes(file, false)
	return true
}

// writeFrom claims a file that is made from one in the project.
func (c *call) writeFrom(file graph.Resource, source string, from content) {
	c.seed(file, from.compute)
	if !c.write(file) {
		return
	}
	if c.Owner.Args["mode"].Value.Is("preserve") {
		if perm, ok := c.uncached().Perm(source); ok {
			c.mode("mode", octal(uint64(perm)), file, false)
		}
	}
	from.claim = c.demand("src", file, graph.Content, graph.Symbol(graph.Input, "content", source), "gets its content from "+path.Base(source))
	from.claim.Source = source
	if !c.isReplaying() {
		c.made.contents = append(c.made.contents, from)
	}
}

// writeUnknown claims a file whose source cannot be read.
func (c *call) writeUnknown(file graph.Resource, source string) {
	if !c.write(file) {
		return
	}
	says := "gets its content from " + graph.Display(path.Base(source))
	claim := c.demand("src", file, graph.Content, graph.Symbol(graph.Input, "content", source), says)
	// A source that the project lacks is made while running, perhaps from this very file. One that may be missing is
	// one of several that are tried.
	if _, isLocal := c.find("templates", source); isLocal || graph.Known(source) && path.IsAbs(source) && !c.MayFail {
		claim.Source = source
	}
}
