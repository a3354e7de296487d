package ansible

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// load reads a project in txtar format. Text before the first file is site.yml.
func load(t *testing.T, project string, options Options) *graph.Graph {
	t.Helper()
	archive := txtar.Parse([]byte(project))
	files := fstest.MapFS{}
	if strings.TrimSpace(string(archive.Comment)) != "" {
		files["site.yml"] = &fstest.MapFile{Data: archive.Comment}
	}
	for _, file := range archive.Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	tree, err := source.Open(files, ".", nil)
	if err != nil {
		t.Fatal(err)
	}
	g := &graph.Graph{}
	if g.Runs, err = NewLoader(tree, options).Load(t.Context(), func() []Request { return nil }); err != nil {
		t.Fatal(err)
	}
	tree.Fill(g)
	return g
}

// created lists the paths that the runs create, in order. A question mark follows those that need a condition.
func created(g *graph.Graph) string {
	var paths []string
	for _, run := range g.Runs {
		for _, owner := range run.Owners {
			for _, claim := range owner.Claims {
				if claim.Aspect != graph.Exists || claim.Demand.Is(graph.Absent) || claim.When == graph.Never {
					continue
				}
				shown := claim.Resource.String()
				if claim.Resource.Scope != "" {
					shown = claim.Resource.Scope + ":" + shown
				}
				if claim.When != nil {
					shown += "?"
				}
				paths = append(paths, shown)
			}
		}
	}
	return strings.Join(paths, " ")
}

// touch abbreviates a task in the projects below.
var touch = strings.NewReplacer("TOUCH ", "file: state=touch path=")

func TestWalk(t *testing.T) {
	t.Parallel()
	checkCreations(t, map[string]creation{
		"pre_tasks come before roles": {`
- hosts: all
  tasks: [TOUCH /c]
  roles: [r]
  pre_tasks: [TOUCH /a]
-- roles/r/tasks/main.yml --
- TOUCH /b`, "/a /b /c"},
		"every spelling of arguments": {`
- hosts: all
  vars: {all: {path: /d, state: touch}}
  tasks:
    - action: file path=/a state=touch
    - {file: path=/b, args: {state: touch, path: /loses}}
    - action: {module: ansible.legacy.file, dest: /c, state: touch}
    - file: "{{ all }}"
    - local_action: file name=/e state=touch`, "/a /b /c /d localhost:/e"},
		"a later role's var beats an earlier role's default": {`
- hosts: all
  roles: [a, b]
-- roles/a/defaults/main.yml --
{x: default, y: own}
-- roles/a/tasks/main.yml --
- TOUCH /{{x}}/{{y}}
-- roles/b/vars/main.yml --
x: var
-- roles/b/defaults/main.yml --
y: other`, "/var/own"},
		"a parameter beats set_fact and an entry's vars do not": {`
- hosts: all
  pre_tasks: [set_fact: {p: fact}]
  roles: [{role: r, p: param}, {role: r, vars: {p: vars}}]
-- roles/r/tasks/main.yml --
- TOUCH /{{p}}`, "/param /fact"},
		"facts last into later plays": {`
- hosts: all
  tasks: [set_fact: {p: one}]
- hosts: all
  vars: {p: two}
  tasks:
    - TOUCH /{{p}}`, "/one"},
		"a fact keeps the value of its moment": {`
- hosts: all
  tasks:
    - set_fact: {a: one}
    - set_fact: {b: "{{ a }}"}
    - set_fact: {a: two}
    - TOUCH /{{a}}/{{b}}`, "/two/one"},
		"a shared dependency runs once, for the first parent that runs": {`
- hosts: all
  roles: [{role: a, p: 1, when: false}, {role: a, p: 2}, {role: a, p: 3}]
-- roles/a/meta/main.yml --
dependencies: [d]
-- roles/d/tasks/main.yml --
- TOUCH /{{p}}`, "/2"},
		"include_role runs every time and shows no variable": {`
- hosts: all
  tasks:
    - include_role: {name: r}
    - include_role: {name: r}
    - TOUCH /{{x|default('hidden')}}
-- roles/r/defaults/main.yml --
x: shown
-- roles/r/tasks/main.yml --
- TOUCH /{{x}}`, "/shown /shown /hidden"},
		"import_role shows its variables to earlier tasks": {`
- hosts: all
  tasks:
    - TOUCH /{{x}}
    - import_role: {name: r}
-- roles/r/defaults/main.yml --
x: shown`, "/shown"},
		"an import's when is evaluated for each task and an include's once": {`
- hosts: all
  tasks:
    - {import_tasks: once.yml, when: a is undefined, vars: {name: a}}
    - {include_tasks: once.yml, when: b is undefined, vars: {name: b}}
-- once.yml --
- set_fact: {"{{ name }}": true}
- TOUCH /{{name}}`, "/b"},
		"with_items flattens one level and loop none": {`
- hosts: all
  tasks:
    - TOUCH /{{item}}
      with_items: [[a, b], c]
    - TOUCH /{{item[0]}}{{i}}
      loop: [[d, e]]
      loop_control: {index_var: i}`, "/a /b /c /d0"},
		"an unknown list has one unknown item": {`
- hosts: all
  tasks:
    - TOUCH /home/{{item}}/x
      loop: "{{ users }}"`, "/home/{{ item }}/x?"},
		"an include by platform takes only files of that name": {`
- hosts: all
  tasks:
    - include_tasks: "os/{{ ansible_os_family }}.yml"
-- os/Debian.yml --
- TOUCH /debian
-- os/other.yml --
- TOUCH /other`, "/debian?"},
		"first_found falls through to a default": {`
- hosts: all
  tasks:
    - include_vars: "{{ item }}"
      with_first_found: ["{{ ansible_os_family }}.yml", default.yml]
    - TOUCH /{{x}}
-- vars/RedHat.yml --
x: red
-- vars/default.yml --
x: any`, "/any? /red?"},
		"a guard makes an empty default a symbol": {`
- hosts: all
  vars: {name: ""}
  tasks:
    - {fail: msg=no, when: name == ''}
    - TOUCH /srv/{{name}}
      when: name | length > 0`, "/srv/{{ name }}"},
		"a debug with failed_when is a guard, for each variable that it asks for": {`
- hosts: all
  vars: {old: "", new: ""}
  tasks:
    - {debug: msg=no, failed_when: old == '' or new == ''}
    - TOUCH /srv/{{old}}/{{new}}`, "/srv/{{ old }}/{{ new }}"},
		"the second run skips rescue, never and changed": {`
- hosts: all
  tasks:
    - block: [{TOUCH /a, register: r}]
      rescue: [TOUCH /rescue]
      always: [TOUCH /always]
    - {TOUCH /changed, when: r is changed}
    - {TOUCH /never, tags: never}
    - {TOUCH /both, tags: [never, always]}`, "/a /always /both"},
		"a managed path exists": {`
- hosts: all
  tasks:
    - {stat: path=/a, register: s}
    - {TOUCH /a, when: not s.stat.exists}
    - {TOUCH /b, when: s.stat.exists}`, "/b"},
		"end_play ends one play": {`
- hosts: all
  tasks: [meta: end_play, TOUCH /a]
- hosts: all
  tasks: [TOUCH /b]`, "/b"},
		"only notified handlers run": {`
- hosts: all
  tasks: [{TOUCH /a, notify: topic}]
  handlers: [{TOUCH /b, listen: topic}, {TOUCH /c, name: other}]`, "/a /b"},
		"a home folder belongs to the user": {`
- hosts: all
  become: true
  tasks: [TOUCH ~/a, {TOUCH ~/a, become_user: ana}]`, "/root/a ~ana/a"},
		"a collection's role and playbook": {`
- import_playbook: acme.web.setup
-- c/galaxy.yml --
{namespace: acme, name: web}
-- c/playbooks/setup.yml --
- {hosts: all, roles: [acme.web.r]}
-- c/roles/r/tasks/main.yml --
- TOUCH /a`, "/a"},
		"a role and a task file that nothing names": {`
-- roles/r/defaults/main.yml --
x: a
-- roles/r/tasks/main.yml --
- TOUCH /{{x}}
-- roles/r/tasks/spare.yml --
- TOUCH /{{x}}/spare`, "/a /a/spare"},
		"cycles end": {`
- hosts: all
  vars: {a: "{{ b }}", b: "{{ a }}"}
  roles: [r]
-- roles/r/meta/main.yml --
dependencies: [r]
-- roles/r/tasks/main.yml --
- TOUCH /{{a}}
- include_tasks: main.yml
- include_role: {name: r}`, "/{{ recursive_variable }}"},
	})
}

// A creation is a project, and the paths that it should create.
type creation struct{ project, want string }

func checkCreations(t *testing.T, tests map[string]creation) {
	t.Helper()
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := load(t, touch.Replace(test.project), Options{})
			if got := created(g); got != test.want || len(g.Problems) > 0 {
				t.Errorf("created %q, want %q; problems: %v", got, test.want, g.Problems)
			}
		})
	}
}

func TestExtraVarsBeatEverything(t *testing.T) {
	t.Parallel()
	project := touch.Replace("- hosts: all\n  tasks:\n    - set_fact: {a: fact}\n    - TOUCH /{{a}}/{{b}}/{{c}}\n-- c.yml --\nc: file\n")
	if got := created(load(t, project, Options{ExtraVars: []string{"a=word", `{"b": "json"}`, "@c.yml"}})); got != "/word/json/file" {
		t.Errorf("created %q", got)
	}
}

func TestDelegatedTaskJoinsTheOtherHostsRun(t *testing.T) {
	t.Parallel()
	g := load(t, touch.Replace(`
- hosts: web
  tasks: [{TOUCH /a, delegate_to: db1}]
- hosts: db
  tasks: [TOUCH /b]
-- inventory.ini --
[web]
web1
[db]
db1
`), Options{})
	i := slices.IndexFunc(g.Runs, func(run *graph.Run) bool { return run.Target == "group db" })
	if got := created(&graph.Graph{Runs: g.Runs[i : i+1]}); got != "/a /b" {
		t.Errorf("db creates %q", got)
	}
}

func TestWhatIsMissingIsAGap(t *testing.T) {
	t.Parallel()
	g := load(t, "- hosts: all\n  roles: [gone]\n  vars_files: [lost.yml]\n  tasks: [include_tasks: away.yml]\n- import_playbook: none.yml\n", Options{})
	var names []string
	for _, gap := range g.Gaps {
		names = append(names, gap.Name)
	}
	if slices.Sort(names); strings.Join(names, " ") != "away.yml gone lost.yml none.yml" {
		t.Errorf("gaps: %v", names)
	}
}

func TestShortNamesResolveAsInAnsible(t *testing.T) {
	t.Parallel()
	g := load(t, `
- hosts: all
  collections: [acme.panel, containers.podman]
  roles: [plain, listing, acme.panel.inside]
  tasks:
    - group: {name: a}
    - ansible.legacy.group: {name: a}
    - podman_container: {name: a}
    - sysctl: {name: a, value: 1}
    - ansible.legacy.cron: {name: a}
    - ansible.builtin.cron: {name: a}
    - uri: {url: a}
    - nobody_knows: {}
-- library/cron.py --
-- collections/ansible_collections/acme/panel/plugins/modules/group.py --
-- collections/ansible_collections/acme/panel/roles/inside/tasks/main.yml --
- group: {name: a}
-- roles/plain/tasks/main.yml --
- group: {name: a}
-- roles/listing/meta/main.yml --
collections: [acme.panel]
-- roles/listing/tasks/main.yml --
- group: {name: a}`, Options{})
	var got []string
	for _, owner := range g.Runs[0].Owners {
		got = append(got, owner.Type)
	}
	want := strings.Fields(`ansible.builtin.group acme.panel.group acme.panel.group
		acme.panel.group ansible.builtin.group containers.podman.podman_container ansible.posix.sysctl
		ansible.legacy.cron ansible.builtin.cron ansible.builtin.uri nobody_knows`)
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
