package modules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/lazy"
)

var nameAliases = map[string]string{"pkg": "name", "package": "name"}

// systemPackages is a row for a manager of the host's own packages. They are all one kind of resource.
func systemPackages(name string, otherNames ...string) *Module {
	return &Module{Name: name, otherNames: otherNames, aliases: nameAliases, claims: packageClaims("package")}
}

func languagePackages(name, kind string) *Module {
	return &Module{Name: name, aliases: nameAliases, claims: packageClaims(kind)}
}

var packageModules = []*Module{
	{Name: "ansible.builtin.package", aliases: nameAliases, DefaultsFrom: []string{"ansible.builtin.apt", "ansible.builtin.dnf"}, claims: packageClaims("package")},
	{Name: "ansible.builtin.apt", aliases: nameAliases, claims: aptClaims},
	systemPackages("ansible.builtin.dnf", "ansible.builtin.yum"),
	systemPackages("ansible.builtin.dnf5"),
	systemPackages("community.general.apk"),
	systemPackages("community.general.apt_rpm"),
	systemPackages("community.general.homebrew"),
	systemPackages("community.general.openbsd_pkg"),
	systemPackages("community.general.pacman"),
	systemPackages("community.general.pkgng"),
	systemPackages("community.general.portage"),
	systemPackages("community.general.slackpkg"),
	systemPackages("community.general.xbps"),
	systemPackages("community.general.zypper"),
	systemPackages("chocolatey.chocolatey.win_chocolatey"),
	{Name: "ansible.builtin.pip", claims: pipClaims},
	languagePackages("community.general.bower", "bower"),
	languagePackages("community.general.cargo", "cargo"),
	languagePackages("community.general.easy_install", "pip"),
	languagePackages("community.general.flatpak", "flatpak"),
	languagePackages("community.general.gem", "gem"),
	languagePackages("community.general.npm", "npm"),
	languagePackages("community.general.pear", "pear"),
	languagePackages("community.general.pipx", "pipx"),
	languagePackages("community.general.pnpm", "pnpm"),
	languagePackages("community.general.yarn", "yarn"),
}

func packageClaims(kind string) func(*call) {
	return func(c *call) {
		c.apart(func(c *call) { c.installs(kind) })
		if c.text("state") == graph.Latest {
			c.latestPackages(kind, "state")
		}
	}
}

// pinned matches a package name that carries its version: nginx=1.22, flask==3.0, pm2@5, httpd-2.4.57, a file or a URL.
var pinned = lazy.Regexp(`.[=@]|-\d+\.\d|\.(rpm|deb|whl|tar\.gz)$`)

func (c *call) latestPackages(kind, argument string) {
	if c.has("version") && c.text("version") != graph.Latest ||
		c.flag("update_only", false) || c.flag("only_upgrade", false) || c.flag("download_only", false) {
		return
	}
	if kind == "pip" && !c.has("name") && c.has("requirements") {
		c.latest(argument, c.resource(kind, c.text("requirements")), "has what it does not pin upgraded")
	}
	c.eachName(func(c *call, name string) {
		if !pinned().MatchString(graph.Display(name)) || strings.Contains(name, ">=") {
			c.latest(argument, c.resource(kind, name), "is upgraded to the newest version")
		}
	})
}

func (c *call) latest(argument string, resource graph.Resource, says string) {
	c.demand(argument, resource, graph.Version, graph.Latest, says)
}

func aptClaims(c *call) {
	c.apart(packageClaims("package"))
	if slices.Contains([]string{"dist", "full", "safe", "yes", "true"}, c.text("upgrade")) {
		c.latest("upgrade", c.resource("package", "*"), "is upgraded to the newest version")
	}
}

func pipClaims(c *call) {
	c.apart(func(c *call) { c.installs("pip") })
	words := strings.Fields(c.text("extra_args"))
	switch state := c.textOr("state", graph.Present); {
	case state == "forcereinstall":
		c.eachName(func(c *call, name string) { c.repeats("state", c.resource("pip", addressKey(name)), "is reinstalled") })
	case state == graph.Latest:
		c.latestPackages("pip", "state")
	case state == graph.Present && (slices.Contains(words, "--upgrade") || slices.Contains(words, "-U")):
		c.latestPackages("pip", "extra_args")
	}
}
