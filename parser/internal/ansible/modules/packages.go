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
	// These list its own words for state: to install, to remove, to install or upgrade as latest does, to upgrade what is
	// installed, to upgrade everything, and to install again on every run.
	present, absent, newest, upgraded, allUpgraded, reinstalled string
	// upgradesAll lists the booleans that upgrade everything, and upgradesNamed is one that upgrades what the task names.
	upgradesAll, upgradesNamed string
	// foldsCase tells that names compare without case.
	foldsCase bool
}

// state returns the task's state, in the usual word where there is one.
func (p packages) state(c *call) string {
	switch state := c.text("state"); {
	case hasWord(p.present, state):
		return graph.Present
	case hasWord(p.absent, state):
		return graph.Absent
	case hasWord(p.newest, state):
		return graph.Latest
	default:
		return state
	}
}

var packageModules = []*Module{
	systemManager(Module{
		Name: "ansible.builtin.package", DefaultsFrom: []string{"ansible.builtin.apt", "ansible.builtin.dnf"},
		selects: []selector{{name: "package manager", value: chosenManager, isLoose: true}, otherRoot("dpkg_options")},
	}),
	systemManager(Module{
		Name: "ansible.builtin.apt", manages: packages{kind: "package", upgrades: aptUpgrades}, selects: []selector{otherRoot("dpkg_options")},
	}),
	systemManager(Module{Name: "ansible.builtin.dnf", redirects: []string{"ansible.builtin.yum"}, manages: rpmPackages, formerly: "install_repoquery"}),
	systemManager(Module{Name: "ansible.builtin.dnf5", manages: rpmPackages, formerly: "install_repoquery"}),
	systemManager(Module{Name: "community.general.apk", manages: withUpgrade, selects: []selector{{by: "world=/etc/apk/world", isLoose: true}}}),
	systemManager(Module{Name: "community.general.apt_rpm", underCheck: Skips, manages: packages{kind: "package", present: "present_not_latest", upgradesAll: "dist_upgrade"}}),
	systemManager(Module{
		Name: "community.general.homebrew", shows: "path", aliases: map[string]string{"upgrade_all": "upgrade"},
		manages: packages{kind: "package", present: "head", absent: "uninstalled", newest: "upgraded", upgradesAll: "upgrade"},
		selects: []selector{fixed("package manager", "homebrew"), {by: "path", isLoose: true}},
	}),
	systemManager(Module{Name: "community.general.openbsd_pkg"}),
	systemManager(Module{Name: "community.general.pacman", manages: withUpgrade, selects: []selector{otherRoot("extra_args")}}),
	systemManager(Module{Name: "community.general.pkgng", selects: []selector{{by: "jail"}, {by: "chroot rootdir", spell: rootFolder}}}),
	systemManager(Module{
		Name: "community.general.portage", selects: []selector{{by: "$ROOT", spell: rootFolder}},
		manages: packages{kind: "package", present: "emerged", absent: "unmerged", upgradesNamed: "update"},
	}),
	systemManager(Module{Name: "community.general.slackpkg", selects: []selector{{by: "$ROOT", spell: rootFolder}}}),
	systemManager(Module{Name: "community.general.xbps", manages: withUpgrade, shows: "recurse", selects: []selector{{by: "root", spell: rootFolder}}}),
	systemManager(Module{
		Name: "community.general.zypper", shows: "type", selects: []selector{{by: "type=package"}, otherRoot("extra_args extra_args_precommand")},
		manages: packages{kind: "package", allUpgraded: "dist-upgrade"},
	}),
	systemManager(Module{
		Name: "chocolatey.chocolatey.win_chocolatey", shows: "checksum source timeout", selects: []selector{fixed("package manager", "chocolatey")},
		secrets: "proxy_password source_password", manages: packages{kind: "package", newest: "upgrade", reinstalled: "reinstalled"},
	}),
	{
		Name: "ansible.builtin.pip", shows: "name state version chdir virtualenv executable",
		manages: packages{kind: "pip", upgrades: pipUpgrades}, traits: graph.TakesExtras, formerly: "use_mirrors",
		selects: []selector{
			usualInstall("$PIP_TARGET $PIP_PREFIX $PIP_ROOT $PIP_USER $PYTHONUSERBASE"),
			{by: "$" + Interpreter, isLoose: true, unless: gives("virtualenv", "executable")},
		},
	},
	manager("bower", Module{Name: "community.general.bower", underCheck: Skips, shows: "path"}),
	manager("cargo", Module{
		Name: "community.general.cargo", needsCollection: true, shows: "path", selects: []selector{usualInstall("$CARGO_HOME $CARGO_INSTALL_ROOT")},
	}),
	manager("pip", Module{Name: "community.general.easy_install", removedBy: noRemoval, shows: "virtualenv", traits: graph.TakesExtras, selects: []selector{usualInstall("")}}),
	manager("flatpak", Module{
		Name: "community.general.flatpak", shows: "remote", selects: []selector{{by: "$FLATPAK_USER_DIR $FLATPAK_SYSTEM_DIR", isLoose: true}},
	}),
	manager("gem", Module{
		Name: "community.general.gem", shows: "repository user_install install_dir",
		selects: []selector{usualInstall("$GEM_HOME $RBENV_VERSION")},
	}),
	manager("npm", Module{
		Name: "community.general.npm", shows: "path global", traits: graph.TakesScopes,
		selects: []selector{usualInstall("$NPM_CONFIG_PREFIX $npm_config_prefix")},
	}),
	manager("pear", Module{Name: "community.general.pear", selects: []selector{usualInstall("")}}),
	manager("pipx", Module{
		Name: "community.general.pipx", needsCollection: true, shows: "source global", traits: graph.TakesExtras,
		selects: []selector{{by: "suffix"}, {by: "$PIPX_HOME $PIPX_GLOBAL_HOME $HOME", isLoose: true}},
		manages: packages{
			kind: "pipx", present: "install", absent: "uninstall", upgraded: "upgrade", allUpgraded: "upgrade_all", reinstalled: "reinstall",
		},
	}),
	manager("pnpm", Module{
		Name: "community.general.pnpm", needsCollection: true, shows: "path global", traits: graph.TakesScopes,
		selects: []selector{{by: "alias"}, usualInstall("$PNPM_HOME")},
	}),
	manager("yarn", Module{
		Name: "community.general.yarn", shows: "path global", traits: graph.TakesScopes, selects: []selector{usualInstall("$YARN_GLOBAL_FOLDER")},
	}),
}

// chosenManager is unset for the system's own. That is Homebrew only on macOS, which is why the selector is loose.
func chosenManager(t *Task) graph.Value {
	if use, _ := t.Owner.Args["use"].Value.Text(); graph.Known(use) && strings.HasSuffix(use, "homebrew") {
		return graph.Text("homebrew")
	}
	return graph.Value{}
}

var rootOption = lazy.Regexp(`\b((install|sys)?root|instdir|admindir|dbpath)\b|(^|\s)-[rRb]\b`)

// otherRoot selects by the options that make a manager work on another system than the host's.
func otherRoot(arguments string) selector {
	return selector{by: arguments, spell: ifHolding(rootOption), isLoose: true}
}

func rootFolder(written string) string { return strings.TrimSuffix(written, "/") }

// usualInstall selects by the variables that decide where a manager installs if the task names no folder.
func usualInstall(variables string) selector {
	return selector{by: "$PATH $HOME " + variables, isLoose: true, unless: gives("virtualenv", "path", "install_dir")}
}

var (
	rpmPackages = packages{kind: "package", autoremoveOnly: true, versionInName: true}
	withUpgrade = packages{kind: "package", upgradesAll: "upgrade"}
)

// manager adds to a record what package managers have in common.
func manager(kind string, m Module) *Module {
	m.aliases, m.shows = merged(map[string]string{"pkg": "name", "package": "name"}, m.aliases), "name state version force executable "+m.shows
	if m.manages == nil {
		m.manages = packages{kind: kind, autoremoveOnly: true}
	}
	return &m
}

func systemManager(m Module) *Module {
	m.shows = "update_cache upgrade installroot " + m.shows
	return manager("package", m)
}

func (p packages) claim(c *call) {
	c.apart(func(c *call) { c.installs(p) })
	if p.upgrades != nil {
		p.upgrades(c)
		return
	}
	everything := c.resource(p.kind, "*")
	for argument := range strings.FieldsSeq(p.upgradesAll) {
		c.apart(func(c *call) {
			if isYes(c.text(argument)) {
				c.latest(argument, everything, "is upgraded to the newest version")
			}
		})
	}
	switch state := p.state(c); {
	case state == graph.Latest || hasWord(p.upgraded, state):
		c.latestPackages(p.kind, "state")
	case hasWord(p.allUpgraded, state):
		c.latest("state", everything, "is upgraded to the newest version")
	case hasWord(p.reinstalled, state):
		c.eachName(func(c *call, name string) { c.repeats("state", c.resource(p.kind, addressKey(name)), "reinstalled") })
	case (state == "" || state == graph.Present) && isYes(c.text(p.upgradesNamed)):
		c.latestPackages(p.kind, p.upgradesNamed)
	}
}

// pinned matches a package name that carries its version: nginx=1.22, flask==3.0, pm2@5, httpd-2.4.57, a file or a URL.
var pinned = lazy.Regexp(`.[=@]|-\d+\.\d|\.(rpm|deb|whl|tar\.gz)$`)

func (c *call) latestPackages(kind, argument string) {
	if c.has("version") && c.text("version") != graph.Latest ||
		c.flag("update_only", false) || c.flag("only_upgrade", false) || c.flag("download_only", false) {
		return
	}
	if kind == "npm" && !c.has("name") && c.has("path") {
		c.latest(argument, c.resource(kind, c.file(c.text("path")).Key), "has what it does not pin upgraded")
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
