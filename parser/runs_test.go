package parser_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser"
)

const startedProject = `
-- hosts --
[web]
one.example.com
[db]
two
-- live.yml --
name: live
-- site.yml --
- hosts: all
  tasks:
    - file: {path: "/{{ name | default('plain') }}", state: directory}
      tags: deploy
`

func withScript(script string) fstest.MapFS {
	return filesOf(txtar.Parse([]byte(startedProject + "-- deploy.sh --\n" + script + "\n")))
}

// started describes the runs that have arguments or a command.
func started(g *graph.Graph) (lines []string) {
	commands := g.Commands()
	for _, run := range g.Runs {
		if run.Invocation == nil && commands[run] == nil {
			continue
		}
		line := fmt.Sprint(run.Target, " x", len(commands[run]))
		if i := run.Invocation; i != nil {
			line += graph.Display(fmt.Sprintf(" %v %v %s %v", i.Tags, i.SkipTags, i.Limit, i.Partial))
		}
		for claim := range run.Claims() {
			line += " " + claim.Resource.String()
		}
		lines = append(lines, line)
	}
	return lines
}

func TestCommandsBecomeRuns(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		"ansible-playbook -i hosts site.yml": "group web x1 /plain; group db x1 /plain",
		"ansible-playbook site.yml -l db -e name=a\nansible-playbook -Ce '{name: a}' -ldb ./site.yml": "group db x2 [] [] db false /a",
		"ansible-playbook site.yml --limit=db -e name=a -e @live.yml -t x,deploy --tag y":             "group db x1 [x deploy y] [] db false /live",
		"ansible-playbook site.yml -l db --skip-tags deploy":                                          "group db x1 [] [deploy] db false",
		"ansible-playbook site.yml -l db -e name=$NAME --vault-id live.yml":                           "group db x1 [] [] db false /{{ name }}",
		"ansible-playbook site.yml -l db -t \"$TAGS\"":                                                "group db x1 [{{ shell }}] [] db true /plain",
		"ansible-playbook site.yml -l db -i ''":                                                       "group db x1 [] [] db true /plain",
		"ansible-playbook site.yml -l db $MORE":                                                       "group db x1 [] [] db true /plain",
		"pushd elsewhere; popd; ansible-playbook -i box, site.yml":                                    "host box of box, x1 [] []  false /plain",
		"ansible-playbook $PLAYBOOK\nansible-playbook site.yml --syntax-check":                        "",
	} {
		g, err := parser.Load(t.Context(), withScript(script), parser.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(started(g), "; "); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", script, got, want)
		}
		isCounted := slices.ContainsFunc(g.Gaps, func(gap graph.Gap) bool { return strings.HasSuffix(gap.Kind, "playbook command") })
		if isCounted != (want == "" || strings.Contains(want, "true")) {
			t.Errorf("%s: the gaps are %v", script, g.Gaps)
		}
	}
}

func TestReloadNoticesWhatACommandReads(t *testing.T) {
	t.Parallel()
	files, loader := withScript("true"), parser.NewLoader(parser.Options{})
	for _, step := range [][3]string{
		{"deploy.sh", "true", ""},
		{"deploy.sh", "ansible-playbook site.yml -l db -e name=a", "/a"},
		{"deploy.sh", "ansible-playbook site.yml -l db -e @live.yml", "/live"},
		{"live.yml", "name: edited", "/edited"},
		{"deploy.sh", "true", ""},
	} {
		files = maps.Clone(files)
		files[step[0]] = &fstest.MapFile{Data: []byte(step[1])}
		g, err := loader.Load(t.Context(), files, []string{step[0]})
		if err != nil {
			t.Fatal(err)
		}
		if _, got, _ := strings.Cut(strings.Join(started(g), "; "), "false "); got != step[2] {
			t.Errorf("after %q: got %q, want %q", step[1], got, step[2])
		}
	}
}

func TestReloadNoticesAFactThatHidesAnotherHostsVariable(t *testing.T) {
	t.Parallel()
	files := filesOf(txtar.Parse([]byte(`
-- hosts --
one
two folder=listed
-- a.yml --
- {hosts: one, tasks: [{file: {path: "/{{ hostvars.two.folder }}", state: directory}}]}
-- b.yml --
- {hosts: two, tasks: []}
`)))
	loader := parser.NewLoader(parser.Options{})
	for i, tasks := range []string{"[]", "[{set_fact: {folder: other}}]", "[]"} {
		files = maps.Clone(files)
		files["b.yml"] = &fstest.MapFile{Data: []byte("- {hosts: two, tasks: " + tasks + "}\n")}
		g, err := loader.Load(t.Context(), files, []string{"b.yml"})
		if err != nil {
			t.Fatal(err)
		}
		if got := describe(t, g); strings.Contains(got, "/listed") != (i != 1) {
			t.Errorf("with the tasks %s: %s", tasks, got)
		}
	}
}

func TestMagicVariables(t *testing.T) {
	t.Parallel()
	for expression, want := range map[string]string{
		"inventory_hostname_short":                                 "one",
		"inventory_file | basename":                                "hosts",
		"ansible_config_file | basename":                           "ansible.cfg",
		"ansible_play_name":                                        "web,db",
		"ansible_play_hosts_all | join('+')":                       "one.example.com+two",
		"ansible_play_batch | last":                                "two",
		"ansible_parent_role_names | join('+')":                    "middle+outer",
		"ansible_parent_role_paths | last | basename":              "outer",
		"'base' in ansible_role_names":                             "True",
		"'outer' in ansible_play_role_names":                       "True",
		"ansible_loop_var ~ ansible_index_var":                     "thingn",
		"groups.db | map('extract', hostvars, 'port') | join('+')": "5432",
		"hostvars.two.unset | default('none')":                     "none",
		"hostvars.two.of_play | default('none')":                   "none",
		"'port' in hostvars.two and 'two' in hostvars":             "True",
		"hostvars.two.group_names | join":                          "db",
	} {
		g, err := parser.Load(t.Context(), filesOf(txtar.Parse([]byte(`
-- ansible.cfg --
[defaults]
-- hosts --
[web]
one.example.com
[db]
two port=5432
-- site.yml --
- {hosts: [web, db], vars: {of_play: x}, roles: [outer]}
-- roles/outer/meta/main.yml --
dependencies: [base]
-- roles/base/tasks/main.yml --
-- roles/outer/tasks/main.yml --
- include_role: {name: middle}
-- roles/middle/tasks/main.yml --
- import_role: {name: inner}
-- roles/inner/tasks/main.yml --
- file: {path: "/{{ `+expression+` }}", state: directory}
  loop: [1]
  loop_control: {loop_var: thing, index_var: "n"}
`))), parser.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if claims := slices.Collect(g.Runs[0].Claims()); len(claims) == 0 || claims[0].Resource.String() != "/"+want {
			t.Errorf("%s: want %s, got\n%s", expression, want, describe(t, g))
		}
	}
}
