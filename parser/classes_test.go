package parser_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/parser"
)

func TestManyHostsAreWalkedApartOnlyWhereTheirOwnValuesAreJudged(t *testing.T) {
	inventory := "[db]\nd1 ip=10.1.0.1 zone=0\nd2 ip=10.1.0.2 zone=0\n[web]\n"
	for i := range 30 {
		inventory += fmt.Sprintf("w%d ip=10.0.0.%[1]d zone=%d\n", i, i%3)
	}
	for task, want := range map[string]int{
		`template: {src: app.j2, dest: /etc/app.conf}`:                       2,
		`{command: "ping {{ ip }}", when: ip is defined}`:                    2,
		`assert: {that: ip in ansible_all_ipv4_addresses}`:                   2,
		`{file: {path: /a}, when: zone == 1}`:                                4,
		`{file: {path: "/{{ ip }}"}, when: "'db' in group_names"}`:           3,
		`file: {path: "/{{ ip }}"}`:                                          32,
		`command: "rm -rf /srv/{{ ip }}"`:                                    32,
		`{file: {path: "/{{ item }}"}, loop: "{{ (ip | string).split() }}"}`: 32,
	} {
		g, err := parser.Load(t.Context(), fstest.MapFS{
			"hosts": {Data: []byte(inventory)}, "app.j2": {Data: []byte("{{ ip }}")}, "site.yml": {Data: []byte("- hosts: all\n  tasks:\n  - " + task)},
		}, parser.Options{})
		if err != nil || len(g.Runs) != want {
			t.Errorf("%s: %d runs, want %d; %v", task, len(g.Runs), want, err)
		}
	}
}
