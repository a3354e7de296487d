package modules

import "github.com/driftvet/driftvet/graph"

// coreModules claim nothing. The walk needs their results and effects.
var coreModules = []*Module{
	{
		Name: "ansible.builtin.stat", aliases: map[string]string{"dest": "path", "name": "path"}, shows: "path follow",
		Result: StatResult, traits: graph.ReadsTimes,
	},
	{Name: "ansible.builtin.tempfile", shows: "path state", Result: TemporaryResult, underCheck: Skips, traits: graph.MakesTemporary},
	{
		Name: "ansible.builtin.find", shows: "paths mode recurse follow patterns excludes file_type", lists: (*call).findSearch,
		aliases: map[string]string{"path": "paths", "name": "paths", "pattern": "patterns", "exclude": "excludes"},
	},
	{Name: "ansible.builtin.set_fact", Effect: SetsFacts},
	{Name: "ansible.builtin.include_vars", Effect: LoadsVars, SourceFolder: "vars"},
	{Name: "ansible.builtin.group_by", Effect: GroupsHosts},
	{Name: "ansible.builtin.meta", Effect: ControlsPlay},
	{Name: "ansible.builtin.assert", Effect: Asserts},
	{Name: "ansible.builtin.fail", Effect: Fails},
	{Name: "ansible.builtin.debug", Effect: Observes},
	{Name: "ansible.builtin.pause", Effect: Observes},
	{Name: "ansible.builtin.ping", Effect: Observes},
	{Name: "ansible.builtin.setup", Effect: Observes},
}

// otherCoreModules are those of ansible-core that have no record.
const otherCoreModules = `add_host async_status expect fetch gather_facts getent import_playbook import_role import_tasks
	include_role include_tasks mount_facts package_facts reboot service_facts set_stats
	slurp uri validate_argument_spec wait_for wait_for_connection`

// resultTraits tell what a reported change is worth. They go by short name, which is all that a result is sure to have,
// and cover modules with no record.
var resultTraits = map[graph.Trait]string{
	graph.ActsOffHost:    "add_host group_by fetch tempfile",
	graph.MakesTemporary: "tempfile",
	graph.RefreshesIndex: "apt apt_rpm apk dnf dnf5 yum package pacman xbps homebrew opkg",
}

// ResultHas reports whether the module that a real run's result names has one of those traits.
func ResultHas(shortName string, trait graph.Trait) bool {
	return hasWord(resultTraits[trait], shortName)
}
