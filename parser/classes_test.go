package parser_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser"
)

func TestManyHostsAreWalkedApartOnlyWhereTheirOwnValuesAreJudged(t *testing.T) {
	inventory := "[db]\nd1 ip=10.1.0.1 zone=0\nd2 ip=10.1.0.2 zone=0\n[web]\n"
	for i := range 30 {
		inventory += fmt.Sprintf("w%d ip=10.0.0.%[1]d zone=%d\n", i, i%3)
	}
	const written = "template: {src: app.j2, dest: /etc/app.conf}\n  - "
	for task, want := range map[string]int{
		written + `lineinfile: {path: /etc/app.conf, regexp: ^port, line: port 2}`:        2,
		written + `lineinfile: {path: /etc/app.conf, regexp: ^bind, line: bind 10.0.0.1}`: 32,
		written + `lineinfile: {path: /etc/app.conf, regexp: ^far, state: absent}`:        31,
		`template: {src: app.j2, dest: /etc/app.conf}`:                                    2,
		`{command: "ping {{ ip }}", when: ip is defined}`:                                 2,
		`assert: {that: ip in ansible_all_ipv4_addresses}`:                                2,
		`{file: {path: /a}, when: zone == 1}`:                                             4,
		`{file: {path: "/{{ ip }}"}, when: "'db' in group_names"}`:                        3,
		`file: {path: "/{{ ip }}"}`:                                                       32,
		`command: "rm -rf /srv/{{ ip }}"`:                                                 32,
		`{file: {path: "/{{ item }}"}, loop: "{{ (ip | string).split() }}"}`:              32,
	} {
		g, err := parser.Load(t.Context(), fstest.MapFS{
			"hosts": {Data: []byte(inventory)}, "app.j2": {Data: []byte("bind {{ ip }}\nport 1\n{% if zone == 9 %}far\n{% endif %}")}, "site.yml": {Data: []byte("- hosts: all\n  tasks:\n  - " + task)},
		}, parser.Options{})
		if err != nil || len(g.Runs) != want {
			t.Errorf("%s: %d runs, want %d; %v", task, len(g.Runs), want, err)
		}
	}
}

func TestNoHostIsAssumedForAGroupThatListedHostsJoin(t *testing.T) {
	for key, want := range map[string][]string{
		"cache_{{ has_cache }}": {"group web"},
		// Nothing tells that a listed host ever joins these.
		"cache_{{ ansible_os_family }}": {"group web", "groups cache_True and web"},
		"other":                         {"group web", "groups cache_True and web"},
	} {
		g, err := parser.Load(t.Context(), fstest.MapFS{
			"hosts":    {Data: []byte("[web]\nw1 has_cache=False\n")},
			"site.yml": {Data: []byte("- {hosts: all, tasks: [group_by: {key: '" + key + "'}]}\n- {hosts: 'web:&cache_True', tasks: [file: {path: /a}]}")},
		}, parser.Options{})
		if err != nil {
			t.Fatal(err)
		}
		targets := targetsOf(g)
		if last := g.Runs[len(g.Runs)-1].Owners; !slices.Equal(targets, want) || last[len(last)-1].Type != "ansible.builtin.file" {
			t.Errorf("%s: the runs are on %q, want %q with the task on the last", key, targets, want)
		}
	}
}

func TestInventoriesThatAreWalkedSideBySideKeepTheirOrderAndLimits(t *testing.T) {
	for tasks, wantLimits := range map[string]int{"ping: {}": 0, "{ping: {}, loop: '{{ range(50001) }}', when: item < 0}": 1} {
		files := fstest.MapFS{
			"site.yml": {Data: []byte("- {hosts: 'web:spare', roles: [app]}")}, "group_vars/spare.yml": {Data: []byte("a: 1")},
			"roles/app/tasks/main.yml": {Data: []byte("- " + tasks)},
		}
		var want []string
		for i := range 4 {
			name := fmt.Sprint("inventories/site", i)
			files[name+"/hosts"] = &fstest.MapFile{Data: []byte("[web]\nw1\n")}
			// The host that is assumed for the empty group is the same in each.
			if want = append(want, "group web of "+name); i == 0 {
				want = append(want, "group spare of "+name)
			}
		}
		g, err := parser.Load(t.Context(), files, parser.Options{})
		if err != nil {
			t.Fatal(err)
		}
		limits := slices.DeleteFunc(slices.Clone(g.Gaps), func(gap graph.Gap) bool { return gap.Limit == "" })
		if got := targetsOf(g); !slices.Equal(got, want) || len(limits) != wantLimits {
			t.Errorf("%s: the runs are on %q, and the limits are %v", tasks, got, limits)
		}
	}
}

func targetsOf(g *graph.Graph) (targets []string) {
	for _, run := range g.Runs {
		targets = append(targets, run.Target)
	}
	return targets
}
