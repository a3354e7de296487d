package modules

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// sourceModules tell package managers where to look, and whom to trust.
var sourceModules = []*Module{
	{Name: "ansible.builtin.rpm_key", manages: entry{kind: "rpm_key", name: "key", spell: addressKey, created: "is imported"}},
	{
		Name: "community.general.pacman_key", needsCollection: true,
		manages: entry{kind: "pacman_key", name: "id", spell: folded, file: "keyring=/etc/pacman.d/gnupg", created: "is imported"},
	},
	{
		Name: "community.general.zypper_repository", underCheck: Skips, shows: "priority", manages: entry{
			kind: "zypper_repository", name: "name", created: "is added", settings: []setting{enabled, {argument: "priority"}},
		},
	},
	{Name: "community.general.apt_repo", underCheck: Skips, manages: entry{kind: "apt_repo", name: "repo", spell: addressKey, created: "is added"}},
	{
		Name: "community.general.copr", needsCollection: true, selects: []selector{{by: "host=copr.fedorainfracloud.org"}}, manages: entry{
			kind: "copr", name: "name", created: "is added",
			states: states{usual: "enabled", present: "enabled disabled", absent: graph.Absent, started: "enabled", stopped: "disabled"},
		},
	},
	{Name: "community.general.rhsm_repository", manages: entry{kind: "rpm_repository", name: "name", isList: true, states: switched}},
	{
		Name: "community.general.dnf_config_manager", needsCollection: true,
		manages: entry{kind: "rpm_repository", name: "name", isList: true, states: switched},
	},
	{
		Name: "community.general.homebrew_tap", selects: []selector{{by: "path", isLoose: true}},
		manages: entry{kind: "homebrew_tap", name: "name", isList: true, spell: tapName, created: "is added"},
	},
	{
		Name: "community.general.flatpak_remote", manages: entry{kind: "flatpak_remote", name: "name", created: "is added", settings: []setting{enabled}},
		selects: []selector{{by: "method=system"}, {name: "user", value: byUser.value, unless: func(t *Task) bool { return !t.Owner.Args["method"].Value.Is("user") }}},
	},
	{
		Name: "chocolatey.chocolatey.win_chocolatey_source", shows: "priority", secrets: "source_password certificate_password", manages: entry{
			kind: "chocolatey_source", name: "name", spell: folded, created: "is added", settings: plain("priority"),
			states: states{usual: graph.Present, present: "present disabled", absent: graph.Absent, started: graph.Present, stopped: "disabled"},
		},
	},
	{Name: "chocolatey.chocolatey.win_chocolatey_feature", manages: entry{kind: "chocolatey_feature", name: "name", spell: folded, states: switched}},
	{
		Name: "chocolatey.chocolatey.win_chocolatey_config", secrets: "value",
		manages: entry{kind: "chocolatey_setting", name: "name", spell: folded, created: "is set", settings: plain("value")},
	},
	{
		Name: "community.windows.win_psrepository", shows: "installation_policy", secrets: "password", selects: []selector{byUser},
		manages: entry{kind: "powershell_repository", name: "name", spell: folded, created: "is added", settings: plain("installation_policy")},
	},
}

func tapName(name string) string { return strings.Replace(folded(name), "/homebrew-", "/", 1) }
