package modules

import "github.com/driftvet/driftvet/graph"

// supervisorModules run programs without the host's own init, or in one that the service module has no record for.
var supervisorModules = []*Module{
	{
		Name: "community.general.supervisorctl", connects: "username password", traits: graph.RunsService, secrets: "password", selects: []selector{{by: "config server_url supervisorctl_path", isLoose: true}},
		manages: entry{kind: "supervisor_program", name: "name", created: "is added", states: states{
			present: graph.Present, absent: graph.Absent, started: started, stopped: stopped, repeated: "restarted signalled",
		}},
	},
	{Name: "community.general.monit", traits: graph.RunsService, manages: entry{kind: "monit_program", name: "name", states: supervised}},
	{
		Name: "community.general.runit", traits: graph.RunsService, selects: []selector{{by: "service_dir=/var/service", isLoose: true}},
		manages: entry{kind: "runit_service", name: "name", states: supervised, settings: []setting{enabled}},
	},
	{
		Name: "community.general.svc", traits: graph.RunsService, selects: []selector{{by: "service_dir=/service", isLoose: true}},
		manages: entry{kind: "daemontools_service", name: "name", states: supervised, settings: []setting{enabled}},
	},
	{Name: "community.general.openwrt_init", traits: graph.RunsService, manages: entry{kind: "service", name: "name", states: supervised, settings: []setting{enabled}}},
	{
		Name: "community.general.launchd", traits: graph.RunsService, needsCollection: true, selects: []selector{byUser},
		manages: entry{kind: "launchd_job", name: "name", states: supervised, settings: []setting{enabled}},
	},
	{
		Name: "community.general.homebrew_services", traits: graph.RunsService, needsCollection: true, selects: []selector{byUser, {by: "path", isLoose: true}},
		manages: entry{kind: "homebrew_service", name: "name", states: states{
			usual: graph.Present, started: graph.Present, stopped: graph.Absent, repeated: "restarted",
		}},
	},
}

// byUser selects what each account has for itself.
var byUser = selector{name: "user", value: func(t *Task) graph.Value { return graph.Text(t.User) }}
