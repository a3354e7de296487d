package modules

import (
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A madeFile is the shape of a module that makes a file, and keeps one that it finds good enough. So it claims no content.
type madeFile struct {
	// path is the argument that names the file, and twin the suffix of a second one that comes with it.
	path, twin string
	// mode is enforced where the task gives none.
	mode string
	// settings make the module replace a file that has others.
	settings []setting
	// forcedBy is as in an entry.
	forcedBy string
}

func (m madeFile) claim(c *call) {
	file, ok := c.path(m.path)
	if !ok {
		return
	}
	files := []graph.Resource{file}
	if m.twin != "" {
		files = append(files, c.file(file.Key+m.twin))
	}
	state := c.textOr("state", graph.Present)
	for _, file := range files {
		switch state {
		case graph.Absent:
			c.presence("state", file, false, "")
		case graph.Present:
			c.exists(m.path, file, isFile)
			c.fileAttributes(file, false)
		}
	}
	if state != graph.Present {
		return
	}
	c.repeatsWith(m.forcedBy, file, "made anew")
	if m.mode != "" && !c.has("mode") {
		c.mode(m.path, m.mode, file, false)
	}
	if when := c.text("regenerate"); when == "" || strings.HasSuffix(when, "idempotence") {
		c.set(file, m.settings...)
	}
}

var madeFileModules = []*Module{
	{Name: "community.general.archive", manages: madeFile{path: "dest"}},
	{Name: "community.general.filesize", needsCollection: true, shows: "size", manages: madeFile{path: "path", settings: []setting{typed("size")}, forcedBy: "force"}},
	{
		Name: "community.general.maven_artifact", underCheck: Skips, shows: "dest state version " + fileAttributes, secrets: "password headers",
		manages: custom(artifactClaims), intoFolders: true, traits: graph.OwnsFile,
	},
	{
		Name: "community.general.sudoers", needsCollection: true, shows: "name state sudoers_path user group", manages: custom(sudoersClaims),
		traits: graph.OwnsFile,
	},
	{
		Name: "ansible.builtin.subversion", shows: "dest revision", secrets: "password", manages: custom(subversionClaims),
		traits: graph.OwnsFile,
	},
}

func artifactClaims(c *call) {
	// In a folder, the module chooses the file's name.
	if file, ok := c.path("dest"); ok && path.Ext(c.text("dest")) != "" && !c.isFolder(file) {
		c.exists("dest", file, isFile)
		c.fileAttributes(file, false)
	}
}

func sudoersClaims(c *call) {
	file := c.file(c.textOr("sudoers_path", "/etc/sudoers.d") + "/" + c.text("name"))
	switch state := c.textOr("state", graph.Present); {
	case c.text("name") == "":
	case state == graph.Absent:
		c.presence("state", file, false, "")
	case state == graph.Present:
		c.exists("name", file, isFile)
		c.mode("name", "0440", file, false)
		c.claim("commands", graph.Claim{Resource: file, Aspect: graph.Content, Demand: graph.Text(c.sudoRule()).AsSecret(), Says: "gets its rule"})
	}
}

// sudoRule returns the line that the module writes.
func (c *call) sudoRule() string {
	rule := c.textOr("user", "%"+c.text("group")) + " " + c.textOr("host", "ALL") + "="
	if c.has("runas") {
		rule += "(" + c.text("runas") + ")"
	}
	for _, tag := range [][2]string{{"noexec", "NOEXEC:"}, {"nopassword", "NOPASSWD:"}, {"setenv", "SETENV:"}} {
		if c.flag(tag[0], tag[0] == "nopassword") {
			rule += tag[1]
		}
	}
	return rule + " " + strings.Join(c.texts("commands", "command"), ", ") + "\n"
}

func subversionClaims(c *call) {
	folder, ok := c.path("dest")
	isExport := c.flag("export", false)
	if !ok || !isExport && !c.flag("checkout", true) {
		return
	}
	c.exists("dest", folder, isDirectory)
	if !isExport && c.flag("update", true) {
		c.set(folder, setting{argument: "revision", normalise: decimal})
	}
}
