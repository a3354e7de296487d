//go:build unix

package limits

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// readers read the file at name in each way that a project can ask for.
func readers(name string) files {
	named := func(text string) string { return strings.ReplaceAll(text, "NAME", name) }
	return files{
		"bad.yml": named(`
- hosts: all
  vars_files: [NAME]
  tasks:
  - include_vars: NAME
  - include_tasks: NAME
  - file: {state: directory, path: "/{{ lookup('file', 'NAME') }}/{{ lookup('template', 'NAME') }}/{{ key }}"}
  - copy: {src: NAME, dest: /a}
  - template: {src: NAME, dest: /a}
- import_playbook: NAME
`),
		"ansible.cfg":    named("[defaults]\ninventory = NAME\n"),
		"main.tf":        named("resource \"local_file\" \"a\" {\n  filename = yamldecode(file(\"NAME\")).key\n}\n"),
		"bad.sh":         named(". NAME\nterraform plan\n"),
		".gitlab-ci.yml": named("include: NAME\n"),
	}
}

var readByName = []string{"group_vars/all.yml", "roles/a/tasks/main.yml", "hosts", "other.tf", "terraform.tfvars", "other.sh", ".gitignore"}

func TestNothingOutsideIsRead(t *testing.T) {
	const mark = "outside-text"
	outer := write(t, t.TempDir(), files{"secret.yml": "key: " + mark + "\n"})
	secret := filepath.Join(outer, "secret.yml")
	leaks := func(dir string) bool {
		_, report := run(t, dir, "-v")
		_, graph := run(t, dir, "graph", "--format", "json")
		return strings.Contains(report+graph, mark)
	}
	if !leaks(write(t, outer, readers("secret.yml"))) {
		t.Fatal("the text does not show even from inside the project")
	}
	links := files{"link.yml": "-> ../secret.yml"}
	for _, name := range readByName {
		links[name] = "-> " + secret
	}
	for name, project := range map[string]files{
		"relative": readers("../secret.yml"), "absolute": readers(secret), "links": readers("link.yml").with(links),
	} {
		dir := write(t, filepath.Join(outer, name), project)
		if checkBesideHealthy(t, dir); leaks(dir) {
			t.Errorf("%s: the text of a file outside is shown", name)
		}
	}
}

func fifo(t *testing.T, dir, name string) {
	t.Helper()
	write(t, dir, files{filepath.Join(name, "../.keep"): ""})
	if err := syscall.Mkfifo(filepath.Join(dir, name), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestFIFOsAreNotOpened(t *testing.T) {
	dir := write(t, t.TempDir(), readers("pipe.yml"))
	for _, name := range append([]string{"pipe.yml"}, readByName...) {
		fifo(t, dir, name)
	}
	checkBesideHealthy(t, dir)
}

func TestSettingsAreRegularFilesInside(t *testing.T) {
	outer := write(t, t.TempDir(), files{"secret.yml": "key: value\n"})
	for name, c := range map[string]struct{ config, want string }{
		"linked":           {"-> ../secret.yml", "leads out of the project"},
		"piped":            {"-> pipe", "not a regular file"},
		"baseline outside": {"version: 1\nbaseline: ../secret.yml", "leads out of the project"},
		"baseline piped":   {"version: 1\nbaseline: pipe", "not a regular file"},
	} {
		dir := write(t, filepath.Join(outer, name), files{".driftvet.yaml": c.config}.with(healthy))
		fifo(t, dir, "pipe")
		if code, output := run(t, dir); code != 2 || !strings.Contains(output, c.want) {
			t.Errorf("%s: exit code %d: %s", name, code, output)
		}
	}
}
