package inventory

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/source"
)

type files map[string]string

func (f files) open(t *testing.T) *source.Tree {
	t.Helper()
	fsys := fstest.MapFS{"site.yml": {}}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	tree, err := source.Open(fsys, ".", nil)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func (f files) find(t *testing.T, dir string, named ...string) ([]*Inventory, *graph.Graph) {
	t.Helper()
	tree := f.open(t)
	inventories, err := Find(vars.NewLoader(tree), tree, dir, settings.NewReader(tree).For(dir), named)
	if err != nil {
		t.Fatal(err)
	}
	g := &graph.Graph{}
	tree.Fill(g)
	return inventories, g
}

func labels(classes []*Class) string {
	var all []string
	for _, class := range classes {
		all = append(all, class.Label)
	}
	return strings.Join(all, "; ")
}

func TestFind(t *testing.T) {
	const web = "[web]\nw1\n"
	for name, test := range map[string]struct {
		project   files
		dir, want string
	}{
		"none":             {files{"hosts.j2": web, "hosts.yml": "- hosts: all\n", "inventory.md": web}, ".", ""},
		"etc hosts":        {files{"hosts": "127.0.0.1 localhost\n"}, ".", ""},
		"variables":        {files{"production.yml": "app:\n  hosts: [a]\n  port: 1\n"}, ".", ""},
		"beside":           {files{"production": web, "staging": web}, ".", "production|staging"},
		"above":            {files{"hosts.ini": web, "plays/a.yml": ""}, "plays", "hosts.ini"},
		"YAML named ini":   {files{"hosts.ini": "---\nweb:\n  hosts:\n    w1:\n"}, ".", "hosts.ini"},
		"JSON":             {files{"inventory.json": `{"web": {"hosts": {"w1": null}}}`}, ".", "inventory.json"},
		"environments":     {files{"inventories/a/hosts": web, "inventories/b/hosts": web}, ".", "inventories/a|inventories/b"},
		"configured":       {files{"ansible.cfg": "[defaults]\ninventory = x, y\n", "x": web, "y": web, "hosts": web}, ".", "x, y"},
		"subfolders":       {files{"ansible.cfg": "[defaults]\ninventory = x\n", "x/a/hosts": web, "x/b/hosts": web}, ".", "x/a|x/b"},
		"groups apart":     {files{"ansible.cfg": "[defaults]\ninventory = x\n", "x/a/hosts": web, "x/teams/ops": "[ops:children]\nweb\n"}, ".", "x"},
		"empty sample":     {files{"inventories/x/a/hosts": web, "inventories/x/b/hosts": web, "inventories/x/sample/hosts": "[web]\n[ops:children]\nweb\n"}, ".", "inventories/x/a|inventories/x/b|inventories/x/sample"},
		"configured wrong": {files{"ansible.cfg": "[defaults]\ninventory = gone\n", "hosts": web}, ".", "hosts"},
	} {
		inventories, g := test.project.find(t, test.dir)
		var names []string
		for _, inv := range inventories {
			names = append(names, inv.Name)
		}
		if got := strings.Join(names, "|"); got != test.want || len(g.Problems) > 0 {
			t.Errorf("%s: got %q and the problems %v, want %q", name, got, g.Problems, test.want)
		}
	}
}

func TestDynamicSourcesAreGaps(t *testing.T) {
	for _, text := range []string{"#!/bin/sh\necho {}\n", "plugin: amazon.aws.aws_ec2\n"} {
		inventories, g := files{"cloud": text}.find(t, ".", "cloud")
		if !inventories[0].Assumed || len(g.Gaps) != 1 || g.Gaps[0].Kind != "dynamic inventory" {
			t.Errorf("%q gives the gaps %v", text, g.Gaps)
		}
	}
}

func TestNamedSourceMustBeAnInventory(t *testing.T) {
	tree := files{"list.yml": "- a\n"}.open(t)
	for name, valid := range map[string]bool{"gone": false, "list.yml": false, "a[1,": false, "a,b": true} {
		if _, err := Find(vars.NewLoader(tree), tree, ".", &settings.Settings{}, []string{name}); (err == nil) != valid {
			t.Errorf("%s gives the error %v", name, err)
		}
	}
}

func TestBrokenInventoryNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"[web]\nw1 port\n":                     "2: expected name=value",
		"[web]\nw1 a='b\n":                     "2: a quote is not closed",
		"[web]\nw1\n[web:var]\n":               "3: the section type",
		"[web servers]\n":                      "1: a section must be",
		"[web]\nw[1:x]\n":                      "2: a host range",
		"[web]\nw[0:999][0:999]\n":             "2: the ranges of this file",
		"[web]\nw[0:9223372036854775807]\n":    "2: the ranges of this file",
		"[a:children]\nb\n[b:children]\na\n":   "4: group a cannot be a child of b",
		"web:\n  hosts:\n    - w1\n    - w2\n": "2: hosts of group web must be a mapping",
	} {
		_, g := files{"hosts": text}.find(t, ".", "hosts")
		if len(g.Problems) != 1 {
			t.Errorf("%q gives %v", text, g.Problems)
			continue
		}
		at := g.Problems[0].At
		line, _ := at.File.Line(at.Start)
		if got := fmt.Sprint(line, ": ", g.Problems[0].Cause); !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestClasses(t *testing.T) {
	for _, test := range []struct{ hosts, patterns, want string }{
		{"[web]\nw[1:3]\n[db]\nd1\nw3\n", "all", "group web; groups db and web; group db"},
		{"[web]\nw1\n[db]\nd1\n", "db", "group db"},
		{"[web]\nw1 ansible_host=a\nw2 ansible_host=b\n", "web", "group web"},
		{"[web]\nw1 tls=True\nw2\nw3 tls=True\n", "web", "hosts w1 and w3; host w2"},
		{"[web]\nw1\n[cloud]\n", "web cloud", "group web; group cloud"},
		{"[web]\nw1\n", "localhost", "host localhost"},
		{"", "web db", "group web; group db"},
		{"", "web:&db", "groups db and web"},
		{"", "all", "group cache; all hosts"},
	} {
		inventories, _ := files{"hosts": test.hosts, "group_vars/cache.yml": "a: 1\n", "group_vars/db.yml.sample": ""}.find(t, ".")
		if got := labels(inventories[0].ClassesFor(strings.Fields(test.patterns))); got != test.want {
			t.Errorf("%s in %q gives %q, want %q", test.patterns, test.hosts, got, test.want)
		}
	}
}

func TestAssumedHostsMeetOnlyWhereTheyMust(t *testing.T) {
	inventories, _ := files{}.find(t, ".")
	for patterns, want := range map[[2]string]bool{
		{"web", "all"}: true, {"web", "web[0]"}: true, {"web", "web[1:]"}: true,
		{"web", "db"}: false, {"web[0]", "web[1:]"}: false, {"web", "all:!web"}: false, {"localhost", "all"}: false,
	} {
		inv := inventories[0]
		if got := slices.ContainsFunc(inv.ClassesFor(patterns[:]), func(class *Class) bool {
			return inv.Select(patterns[0], class).All && inv.Select(patterns[1], class).All
		}); got != want {
			t.Errorf("%v meet: %v", patterns, got)
		}
	}
}

func TestEveryHostKeepsItsOwnVariables(t *testing.T) {
	var hosts strings.Builder
	for i := range 100 {
		fmt.Fprintf(&hosts, "w%d id=%d odd=%d\n", i, i, i%2)
	}
	inventories, _ := files{"hosts": hosts.String()}.find(t, ".")
	together := inventories[0].ClassOf("w1")
	if len(inventories[0].Classes) != 1 || !together.Overlooked["id"] || together.Vars.Defs["id"] != nil {
		t.Errorf("got %s, with %+v", labels(inventories[0].Classes), together)
	}
	inventories[0] = inventories[0].TellingApartBy(*together.Difference("id"))
	class := inventories[0].ClassOf("w1")
	if len(inventories[0].Classes) != 100 || class.PerHost["id"] || class.Vars.Defs["id"].Value.Value != 1 || class.Vars.Defs["odd"].Value.Value != 1 {
		t.Errorf("got %s, with %+v", labels(inventories[0].Classes), class)
	}
}

func TestBlendedAndSecretVariablesHaveNoDefinition(t *testing.T) {
	inventories, g := files{
		"ansible.cfg":        "[defaults]\nhash_behaviour = merge\n",
		"hosts":              "[web]\nw1 ansible_password=hunter2\n",
		"group_vars/all.yml": "blend: {a: 1}\nreplaced: {a: 1}\n",
		"group_vars/web.yml": "blend: {b: 2}\nreplaced: 2\n",
	}.find(t, ".")
	class := inventories[0].ClassOf("w1")
	if !class.PerHost["blend"] || !class.PerHost["ansible_password"] || len(class.Vars.Defs) != 1 {
		t.Errorf("got %+v", class)
	}
	if len(g.Secrets) != 1 || g.Secrets[0].Text() != "hunter2" {
		t.Errorf("the secrets are %v", g.Secrets)
	}
}
