package modules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// packages is the shape of a package manager. Those of the host's own packages all have the kind "package".
type packages struct {
	kind string
	// autoremoveOnly tells that with autoremove and no state, the named packages are not installed.
	autoremoveOnly bool
	// versionInName tells that a name such as httpd-2.4.57 carries a version, as with RPM.
	versionInName bool
	// upgrades, if set, replaces the usual meaning of "state: latest".
	upgrades func(*call)
}

var packageModules = []*Module{
	systemManager(Module{Name: "ansible.builtin.package", DefaultsFrom: []string{"ansible.builtin.apt", "ansible.builtin.dnf"}}),
	systemManager(Module{Name: "ansible.builtin.apt", manages: packages{kind: "package", upgrades: aptUpgrades}}),
	systemManager(Module{Name: "ansible.builtin.dnf", redirects: []string{"ansible.builtin.yum"}, manages: rpmPackages}),
	systemManager(Module{Name: "ansible.builtin.dnf5", manages: rpmPackages}),
	systemManager(Module{Name: "community.general.apk"}),
	systemManager(Module{Name: "community.general.apt_rpm"}),
	systemManager(Module{Name: "community.general.homebrew", shows: "path"}),
	systemManager(Module{Name: "community.general.openbsd_pkg"}),
	systemManager(Module{Name: "community.general.pacman"}),
	systemManager(Module{Name: "community.general.pkgng"}),
	systemManager(Module{Name: "community.general.portage"}),
	systemManager(Module{Name: "community.general.slackpkg"}),
	systemManager(Module{Name: "community.general.xbps", shows: "recurse"}),
	systemManager(Module{Name: "community.general.zypper", shows: "type"}),
	systemManager(Module{Name: "chocolatey.chocolatey.win_chocolatey", shows: "checksum source timeout"}),
	{
		Name: "ansible.builtin.pip", shows: "name state version chdir virtualenv executable", identity: "name virtualenv executable",
		manages: packages{kind: "pip", upgrades: pipUpgrades}, traits: graph.TakesExtras,
	},
	manager("bower", Module{Name: "community.general.bower", shows: "path"}),
	manager("cargo", Module{Name: "community.general.cargo", needsCollection: true, shows: "path"}),
	manager("pip", Module{Name: "community.general.easy_install", shows: "virtualenv", traits: graph.TakesExtras}),
	manager("flatpak", Module{Name: "community.general.flatpak", shows: "remote"}),
	manager("gem", Module{
		Name: "community.general.gem", shows: "source user_install install_dir", identity: "name user_install install_dir", flags: "user_install",
	}),
	manager("npm", Module{Name: "community.general.npm", shows: "path global", identity: "name path global", flags: "global", traits: graph.TakesScopes}),
	manager("pear", Module{Name: "community.general.pear"}),
	manager("pipx", Module{Name: "community.general.pipx", needsCollection: true, shows: "source global", traits: graph.TakesExtras}),
	manager("pnpm", Module{Name: "community.general.pnpm", needsCollection: true, shows: "path global", traits: graph.TakesScopes}),
	manager("yarn", Module{Name: "community.general.yarn", shows: "path global", traits: graph.TakesScopes}),
}

var rpmPackages = packages{kind: "package", autoremoveOnly: true, versionInName: true}

// manager adds to a record what package managers have in common.
func manager(kind string, m Module) *Module {
	m.aliases, m.shows = map[string]string{"pkg": "name", "package": "name"}, "name state version force executable "+m.shows
	if m.manages == nil {
		m.manages = packages{kind: kind, autoremoveOnly: true}
	}
	return &m
}

func systemManager(m Module) *Module {
	m.shows, m.identity = "update_cache upgrade installroot "+m.shows, "name installroot"
	return manager("package", m)
}

func (p packages) claim(c *call) {
	c.apart(func(c *call) { c.installs(p) })
	if p.upgrades != nil {
		p.upgrades(c)
	} else if c.text("state") == graph.Latest {
		c.latestPackages(p.kind, "state")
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

func aptUpgrades(c *call) {
	c.apart(func(c *call) {
		if c.text("state") == graph.Latest {
			c.latestPackages("package", "state")
		}
	})
	if slices.Contains([]string{"dist", "full", "safe", "yes", "true"}, c.text("upgrade")) {
		c.latest("upgrade", c.resource("package", "*"), "is upgraded to the newest version")
	}
}

func pipUpgrades(c *call) {
	words := strings.Fields(c.text("extra_args"))
	switch state := c.textOr("state", graph.Present); {
	case state == "forcereinstall":
		c.eachName(func(c *call, name string) { c.repeats("state", c.resource("pip", addressKey(name)), "reinstalled") })
	case state == graph.Latest:
		c.latestPackages("pip", "state")
	case state == graph.Present && (slices.Contains(words, "--upgrade") || slices.Contains(words, "-U")):
		c.latestPackages("pip", "extra_args")
	}
}
