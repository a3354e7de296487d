package modules

import (
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var windowsFileModules = []*Module{
	{Name: "ansible.windows.win_stat", aliases: map[string]string{"dest": "path", "name": "path"}, shows: "path follow", Result: StatResult},
	{Name: "ansible.windows.win_file", shows: "path state", manages: custom(windowsFileClaims), traits: graph.OwnsFile},
	{
		Name: "ansible.windows.win_copy", shows: "dest src force backup", content: "content",
		manages: custom(copyClaims), intoFolders: true, traits: graph.OwnsFile,
	},
	{
		Name: "ansible.windows.win_template", shows: "dest src force backup", SourceFolder: "templates",
		manages: custom(templateClaims), intoFolders: true, traits: graph.OwnsFile,
	},
	{
		Name: "community.windows.win_lineinfile", identity: "path line", aliases: map[string]string{"regex": "regexp"}, shows: "path state create backup",
		manages: custom(windowsLineClaims),
	},
	{
		Name: "ansible.windows.win_get_url", shows: "dest force checksum", secrets: "url_password proxy_password client_cert_password headers",
		manages: custom(windowsDownload), intoFolders: true, traits: graph.OwnsFile,
	},
	{Name: "community.windows.win_shortcut", manages: madeFile{path: "dest"}},
	{Name: "ansible.windows.win_owner", shows: "path user", manages: custom(windowsOwner)},
	{Name: "ansible.windows.win_acl", identity: "path user type rights", narrows: oneRight, underCheck: Skips, shows: "path user type rights state", selects: []selector{{by: "inherit propagation=None", isLoose: true}}, manages: custom(windowsACL)},
	{Name: "ansible.windows.win_acl_inheritance", shows: "path state", manages: custom(windowsInheritance)},
}

var ownFolder = lazy.Regexp(`%(userprofile|appdata|localappdata|temp|tmp)%`)

// asWindowsReads gives the paths among a task's arguments one spelling, so that the code for other systems can read them.
func (c *call) asWindowsReads(argument, text string) string {
	switch argument {
	case "path", "dest":
		return windowsPathOf(text, c.User)
	case "src":
		// It may be in the project, where case counts.
		return graph.MapKnown(text, func(known string) string { return strings.ReplaceAll(known, `\`, "/") })
	}
	return text
}

func windowsPathOf(written, user string) string {
	return graph.MapKnown(graph.WindowsPath(written), func(known string) string {
		return ownFolder().ReplaceAllStringFunc(known, func(name string) string { return graph.Symbol(graph.Input, strings.Trim(name, "%"), user) })
	})
}

// FileKey returns the key that claims give to the file in the module's path argument.
func (m *Module) FileKey(written, user string) string {
	if m.isForWindows {
		written = windowsPathOf(written, user)
	}
	return CleanPath(written, user)
}

func windowsFileClaims(c *call) {
	file, ok := c.path("path")
	switch state := c.text("state"); {
	case !ok:
	case state == "touch":
		// It cannot be told to keep the times.
		c.exists("state", file, graph.Present)
		c.repeats("state", file, "touched")
	default:
		fileClaims(c)
	}
}

// windowsLineClaims leaves out back references, which .NET spells in its own way.
func windowsLineClaims(c *call) {
	if !c.flag("backrefs", false) {
		lineClaims(c)
	}
}

func windowsDownload(c *call) {
	// In a folder, the URL names the file.
	if file, ok := c.path("dest"); ok && path.Ext(c.text("dest")) != "" && !c.isFolder(file) {
		c.exists("dest", file, isFile)
	}
}

// windowsAccount leaves out the domain, since most accounts may be named with it or without.
func windowsAccount(name string) string {
	if !graph.Known(name) {
		return name
	}
	name, _, _ = strings.Cut(name[strings.LastIndexByte(name, '\\')+1:], "@")
	return strings.ToLower(name)
}

func isSID(account string) bool { return strings.HasPrefix(account, "s-1-") }

func windowsOwner(c *call) {
	if file, ok := c.path("path"); ok {
		setting{argument: "user", normalise: windowsAccount, mayBeAlike: func(a, b string) bool { return isSID(a) != isSID(b) }}.claim(c, file, "owner")
	}
}

func windowsACL(c *call) {
	file, ok := c.path("path")
	if !ok {
		return
	}
	for _, right := range c.words("rights") {
		name := folded(c.text("type") + " " + right + " for " + c.text("user"))
		c.state(c.within(c.resource("acl", name), file.Key), "is set")
	}
}

func oneRight(claim *graph.Claim) map[string]string {
	_, rest, _ := strings.Cut(claim.LocalName(), " ")
	right, _, _ := strings.Cut(rest, " ")
	return map[string]string{"rights": right}
}

func windowsInheritance(c *call) {
	file, ok := c.path("path")
	says := map[string]string{graph.Present: "inherits its access rules", graph.Absent: "stops inheriting access rules"}[c.textOr("state", graph.Absent)]
	if ok && says != "" {
		c.demand("state", file, "inheritance", says, says)
	}
}
