package coverage_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/coverage"
	"github.com/driftvet/driftvet/parser"
)

func reportOn(t *testing.T, project string) *coverage.Report {
	t.Helper()
	files, err := txtar.FS(txtar.Parse([]byte(strings.ReplaceAll(project, "TASK", "file: {path: /a, state: directory}"))))
	if err != nil {
		t.Fatal(err)
	}
	g, err := parser.Load(t.Context(), files, parser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return coverage.Of(g, graph.Ansible, coverage.Options{})
}

func TestWhatCounts(t *testing.T) {
	t.Parallel()
	for tasks, want := range map[string]string{
		`{TASK, loop: [1, 2]}`:                                       "1 1 1 map[]",
		`&one {TASK}, *one`:                                          "1 1 1 map[]",
		`{block: [{TASK}], always: [{TASK}]}`:                        "2 2 2 map[]",
		`{service: {name: a, state: restarted}}`:                     "1 1 1 map[]",
		`{TASK, when: false}`:                                        "1 0 0 map[]",
		`{set_fact: {a: b}}, {debug: {}}, {assert: {that: true}}`:    "0 0 0 map[]",
		`{stat: {path: /a}}, {find: {paths: /a}}, {slurp: {src: a}}`: "0 0 0 map[]",
		`{a.b.c_info: {}}, {package_facts: {}}, {uri: {url: a}}`:     "0 0 0 map[]",
		`{uri: {url: a, method: POST}}`:                              "1 1 0 map[uri:1]",
		`{command: rm /a}, {ansible.builtin.command: a creates=/b}`:  "2 2 0 map[command:2]",
		`{shell: a, changed_when: false}`:                            "1 1 0 map[shell:1]",
		`{file: "{{ lookup('env', 'A') | from_json }}"}`:             "1 1 0 map[file:1]",
		`{action: "{{ tool }} name=a"}`:                              "1 1 0 map[:1]",
	} {
		r := reportOn(t, "-- site.yml --\n- {hosts: 'a,b', tasks: ["+tasks+"]}\n-- hosts.ini --\na x=1\nb x=2\n")
		if got := fmt.Sprint(r.Total, r.Reached, r.Modelled, r.Unmodelled); got != want {
			t.Errorf("%s: got %s, want %s", tasks, got, want)
		}
	}
}

func TestInstalledRolesAreLeftOut(t *testing.T) {
	t.Parallel()
	r := reportOn(t, `
-- site.yml --
- {hosts: all, roles: [theirs]}
-- roles/theirs/meta/.galaxy_install_info --
-- roles/theirs/tasks/main.yml --
- TASK
-- roles/unused/tasks/main.yml --
- TASK
`)
	if r.Total != 1 || r.Reached != 1 {
		t.Errorf("want only the role that runs by itself, got %+v", r)
	}
}

func TestReasons(t *testing.T) {
	t.Parallel()
	project := `
-- site.yml --
- hosts: all
  roles: [web]
  tasks:
    - {include_tasks: parts/off.yml, when: false}
    - {include_role: {name: wrapper}, when: false}
    - include_tasks: deep/0.yml
    - {block: [{TASK}], rescue: [{TASK}, {TASK}]}
    - {TASK, when: false}
    - include_role: {name: "unknown_{{ lookup('env', 'A') }}", tasks_from: extra}
-- parts/off.yml --
- TASK
- import_tasks: further.yml
-- parts/further.yml --
- TASK
-- roles/wrapper/meta/main.yml --
dependencies: [inner]
-- roles/wrapper/tasks/main.yml --
-- roles/inner/tasks/main.yml --
- TASK
-- roles/unknown_a/tasks/extra.yml --
- TASK
-- roles/web/tasks/main.yml --
- include_tasks: "for_{{ 'a' | lower }}.yml"
- {include_tasks: "{{ role_path }}/tasks/off.yml", when: false}
-- roles/web/tasks/for_a.yml --
- TASK
-- roles/web/tasks/for_b.yml --
- TASK
-- roles/web/tasks/off.yml --
- TASK
-- roles/web/tasks/old.yml --
- TASK
-- roles/web/handlers/main.yml --
- {name: a, TASK}
-- roles/spare/tasks/one.yml --
- TASK
-- roles/broken/tasks/main.yml --
- a: [
-- roles/broken/tasks/next.yml --
- TASK
-- deep/64.yml --
- TASK
`
	for i := range 64 {
		project += fmt.Sprintf("-- deep/%d.yml --\n- include_tasks: %d.yml\n", i, i+1)
	}
	var got strings.Builder
	for _, m := range reportOn(t, project).Unreached {
		fmt.Fprint(&got, "\n", m.At.File.Path, " ", m.Count, " ", m.Reason)
		if m.Cause.File != nil {
			fmt.Fprint(&got, " ", m.Cause.File.Path)
		}
	}
	const want = `
deep/64.yml 1 limit deep/63.yml
parts/further.yml 1 indirect parts/off.yml
parts/off.yml 1 condition site.yml
roles/broken/tasks/main.yml 0 parse-error
roles/broken/tasks/next.yml 1 parse-error roles/broken/tasks/main.yml
roles/inner/tasks/main.yml 1 indirect roles/wrapper/meta/main.yml
roles/spare/tasks/one.yml 1 unused-role
roles/unknown_a/tasks/extra.yml 1 unknown-name site.yml
roles/web/handlers/main.yml 1 not-notified
roles/web/tasks/for_b.yml 1 not-chosen roles/web/tasks/main.yml
roles/web/tasks/off.yml 1 condition roles/web/tasks/main.yml
roles/web/tasks/old.yml 1 not-included
site.yml 2 rescue
site.yml 1 condition`
	if got.String() != want {
		t.Errorf("got:%s\nwant:%s", &got, want)
	}
}
