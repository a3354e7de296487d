package parser_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser"
)

func TestGitCryptFilesAreUnknownAndCounted(t *testing.T) {
	t.Parallel()
	fsys := fstest.MapFS{
		"site.yml":                 {Data: []byte("- hosts: all\n  roles: [web]\n")},
		"roles/web/tasks/main.yml": {Data: []byte("- import_tasks: more.yml\n- copy: {dest: /a, content: \"{{ lookup('template', 'a.j2') }}\"}\n")},
		"main.tf":                  {Data: []byte("resource \"local_file\" \"a\" {\n  filename = var.a\n}\n")},
	}
	locked := []string{
		".github/workflows/ci.yml", "ansible.cfg", "group_vars/all.yml", "hosts", "other.yml", "prod.tfvars", "roles/web/tasks/more.yml",
		"roles/web/templates/a.j2", "roles/web/vars/main.yml", "secret.tf", "terraform.tfvars",
	}
	for _, name := range locked {
		fsys[name] = &fstest.MapFile{Data: []byte("\x00GITCRYPT\x00\xfe{{ [\x01")}
	}
	for _, options := range []parser.Options{{}, {VarFiles: []string{"prod.tfvars"}, Inventories: []string{"hosts"}}} {
		g, err := parser.Load(t.Context(), fsys, options)
		if err != nil {
			t.Fatal(err)
		}
		var counted []string
		for _, gap := range g.Gaps {
			counted = append(counted, gap.Name)
		}
		if len(g.Problems) > 0 || !slices.Equal(counted, locked) {
			t.Errorf("problems %+v, and counted %q", g.Problems, counted)
		}
		if !slices.ContainsFunc(g.Runs, func(run *graph.Run) bool { return run.Entry == "site.yml" && len(run.Owners) > 0 }) {
			t.Error("the rest was not checked")
		}
	}
}
