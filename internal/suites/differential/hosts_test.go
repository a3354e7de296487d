//go:build integration

package differential

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// Every host is this machine, with an interpreter that starts in a scratch folder of its own. So one path under
// hostRoot is another file on each host, as it is on real ones, and a delegated task reaches the other's.
const hostRoot = "/proc/self/cwd"

var hosts = []string{"one", "two", "localhost"}

// existing is the folder of a project that holds what is on its hosts beforehand, such as existing/one/app.conf.
// A name may also be "FOLDER/" or "LINK -> TARGET". driftvet is not shown these.
const existing = "existing/"

// onNewHosts returns the project without what exists beforehand.
func (p *project) onNewHosts() *project {
	files := maps.Clone(p.files)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, existing) })
	return &project{seed: p.seed, kind: p.kind, files: files, extraVars: p.extraVars}
}

// install writes a project and its hosts, and returns the folder to run Ansible in and its arguments.
func install(t *testing.T, p *project) (controller string, arguments []string) {
	python, err := exec.LookPath("python")
	must(t, err)
	dir := t.TempDir()
	source, machines := filepath.Join(dir, "source"), filepath.Join(dir, "machines")
	files, err := txtar.FS(p.source(hostRoot))
	must(t, err)
	must(t, os.CopyFS(source, files))
	put(t, machines, "inventory.yml", "all: {}\n", 0o600)
	for _, host := range hosts {
		folder := filepath.Join(machines, host)
		put(t, machines, host+"/", "", 0)
		put(t, machines, host+".python", fmt.Sprintf("#!/bin/sh\ncd %q && exec %q \"$@\"\n", folder, python), 0o700)
		put(t, machines, "host_vars/"+host+".yml", fmt.Sprintf("ansible_python_interpreter: %q\n", folder+".python"), 0o600)
	}
	for name, text := range p.files {
		if name, ok := strings.CutPrefix(name, existing); ok {
			put(t, machines, name, text, 0o644)
		}
	}
	put(t, dir, "extra.yml", strings.ReplaceAll(p.extraVars.String(), sandbox, hostRoot), 0o600)
	return filepath.Join(machines, "localhost"), []string{
		"--extra-vars", "@" + filepath.Join(dir, "extra.yml"),
		"--connection=local", "--forks=1", "--inventory", filepath.Join(source, "inventory.yml"),
		"--inventory", filepath.Join(machines, "inventory.yml"), filepath.Join(source, "site.yml"),
	}
}

func put(t *testing.T, dir, name, text string, mode os.FileMode) {
	name, target, isLink := strings.Cut(name, " -> ")
	must(t, os.MkdirAll(filepath.Dir(dir+"/"+name), 0o750))
	switch file := filepath.Join(dir, name); {
	case isLink:
		must(t, os.Symlink(target, file))
	case !strings.HasSuffix(name, "/"):
		must(t, os.WriteFile(file, []byte(text), mode))
	}
}
