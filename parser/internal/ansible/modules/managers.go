package modules

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// morePackageModules are the managers of the less common systems, and those whose packages are no system's own.
var morePackageModules = []*Module{
	systemManager(Module{
		Name: "community.general.homebrew_cask", shows: "path", secrets: "sudo_password", aliases: map[string]string{"upgrade_all": "upgrade"},
		selects: []selector{fixed("package manager", "homebrew casks"), {by: "path", isLoose: true}},
		manages: packages{kind: "package", absent: "uninstalled", newest: "upgraded", upgradesAll: "upgrade"},
	}),
	systemManager(Module{
		Name: "community.general.macports", underCheck: Skips, aliases: map[string]string{"selfupdate": "update_cache"},
		manages: withUpgrade, selects: []selector{fixed("package manager", "macports")},
	}),
	systemManager(Module{Name: "community.general.opkg", underCheck: Skips}),
	systemManager(Module{Name: "community.general.pkgin", manages: packages{kind: "package", upgradesAll: "upgrade full_upgrade"}}),
	systemManager(Module{Name: "community.general.pkg5", manages: packages{kind: "package", absent: "uninstalled"}, selects: []selector{{by: "be_name"}}}),
	systemManager(Module{Name: "community.general.pkgutil", selects: []selector{fixed("package manager", "pkgutil")}}),
	systemManager(Module{Name: "community.general.portinstall", underCheck: Skips}),
	systemManager(Module{Name: "community.general.urpmi", underCheck: Skips, aliases: map[string]string{"root": "installroot"}}),
	systemManager(Module{
		Name: "community.windows.win_scoop", needsCollection: true, manages: packages{kind: "package", foldsCase: true},
		selects: []selector{fixed("package manager", "scoop"), {by: "global=false"}, byUser},
	}),
	manager("mas", Module{
		Name: "community.general.mas", aliases: map[string]string{"id": "name", "upgrade_all": "upgrade"}, manages: packages{kind: "mas", upgradesAll: "upgrade"},
	}),
	{
		Name: "community.general.snap", shows: "channel", manages: entry{
			kind: "snap", name: "name", isList: true, created: "is installed",
			states:   states{usual: graph.Present, present: graph.Present, absent: graph.Absent, started: "enabled", stopped: "disabled"},
			settings: []setting{{argument: "channel", normalise: snapChannel}},
		},
	},
	{Name: "community.general.bundler", shows: "state chdir", manages: updatesLock("gem", "chdir", "state", graph.Latest)},
	{Name: "community.general.composer", shows: "command working_dir", manages: updatesLock("composer", "working_dir", "command", "update")},
	{
		Name: "community.general.jenkins_plugin", identity: "name", connects: "url url_username url_password", shows: "name state version", secrets: "url_password updates_url_password",
		selects: []selector{{by: "jenkins_home=/var/lib/jenkins", spell: cleaned}}, manages: versioned("jenkins_plugin", "version"),
	},
	{Name: "community.windows.win_psmodule", identity: "name", shows: "name state required_version", secrets: "password", manages: versioned("powershell_module", "required_version")},
	{
		Name: "community.general.dnf_versionlock", needsCollection: true,
		manages: entry{kind: "package_hold", name: "name", isList: true, created: "is set"},
	},
	{
		Name: "community.general.yum_versionlock", needsCollection: true,
		manages: entry{kind: "package_hold", name: "name", isList: true, created: "is set"},
	},
}

func snapChannel(channel string) string {
	return strings.TrimSuffix(strings.TrimPrefix(channel, "latest/"), "/stable")
}

// updatesLock is the shape of a module that installs what a project's lock file lists, unless one word has it update that.
func updatesLock(kind, folder, argument, word string) custom {
	return func(c *call) {
		if project, ok := c.path(folder); ok && c.text(argument) == word {
			c.latest(argument, c.resource(kind, project.Key), "has what it does not pin upgraded")
		}
	}
}

// versioned is the shape of a module that installs one thing, and upgrades it unless the given argument pins it.
func versioned(kind, version string) custom {
	return func(c *call) {
		name, state := folded(c.text("name")), c.textOr("state", graph.Present)
		switch resource := c.resource(kind, name); {
		case name == "":
		case state == graph.Absent && !c.has(version):
			c.presence("state", resource, false, "")
		case state == graph.Present || state == graph.Latest:
			if c.presence("name", resource, true, "is installed"); state == graph.Latest {
				c.latest("state", resource, "is upgraded to the newest version")
			}
		}
	}
}
