//go:build integration

// Package packaging tests the ways in which driftvet is installed and run, with the real tools.
package packaging

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	playbook = `- hosts: all
  tasks:
    - import_tasks: legacy.yml
    - {name: Old debt, ansible.builtin.apt: {name: nginx, state: latest}}
    - {name: Config, ansible.builtin.copy: {dest: /etc/app.conf, content: a, mode: "0644"}}
`
	motd     = "    - {name: Greeting, ansible.builtin.copy: {dest: /etc/motd, content: hello}}\n"
	conflict = "    - {name: Tighten, ansible.builtin.file: {path: /etc/app.conf, mode: \"0600\"}}\n"
	legacy   = "- {name: Legacy, ansible.builtin.copy: {dest: /etc/legacy.conf, content: b}}\n"
)

// source is a repository whose one commit, tagged v0.1.0, holds the files of this work tree.
var source string

func TestMain(m *testing.M) {
	if err := withSource(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withSource(m *testing.M) (err error) {
	if source, err = os.MkdirTemp("", "driftvet-source"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(source) }()
	if err := isolate(); err != nil {
		return err
	}
	if err := copyWorkTree("..", source); err != nil {
		return err
	}
	for _, line := range []string{"init -q", "add .", "commit -qm source", "tag v0.1.0"} {
		if out, err := exec.Command("git", append([]string{"-C", source}, strings.Fields(line)...)...).CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w\n%s", line, err, out)
		}
	}
	if m.Run() != 0 {
		return errors.New("tests failed")
	}
	return nil
}

// isolate keeps the user's git and pre-commit settings out, and lets the builds of all tests share Go's caches.
func isolate() error {
	modules, err := exec.Command("go", "env", "GOMODCACHE").Output()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "PRE_COMMIT") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	for name, value := range map[string]string{
		"GOMODCACHE": strings.TrimSpace(string(modules)), "GOFLAGS": "-trimpath", "CGO_ENABLED": "0",
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "Test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "Test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

// copyWorkTree leaves out git's own files, build output and the bulk of the test data.
func copyWorkTree(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		switch entry.Name() {
		case ".git", ".release", "dist", "node_modules", "testdata":
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		if !entry.Type().IsRegular() {
			return nil
		}
		content, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return err
		}
		return writeFile(filepath.Join(to, name), string(content))
	})
}

func writeFile(path, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666))
}

// A folder is a temporary place to run commands in.
type folder struct {
	*testing.T
	dir string
	env []string
}

func newFolder(t *testing.T, env ...string) folder { return folder{t, t.TempDir(), env} }

func (f folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) write(name, content string) {
	f.Helper()
	f.must(writeFile(f.path(name), content))
}

func (f folder) read(path string) string {
	f.Helper()
	content, err := os.ReadFile(path)
	f.must(err)
	return string(content)
}

// exits runs a command, checks its exit code and returns all that it printed.
func (f folder) exits(code int, program string, args ...string) string {
	f.Helper()
	cmd := exec.CommandContext(f.Context(), program, args...)
	cmd.Dir = f.dir
	cmd.Env = append(cmd.Environ(), f.env...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != code {
		f.Fatalf("%s %q: %v, want exit code %d\n%s", program, args, err, code, out)
	}
	return string(out)
}

func (f folder) git(args ...string) string {
	f.Helper()
	return strings.TrimSpace(f.exits(0, "git", args...))
}

// commit commits everything without hooks, and returns the commit's id.
func (f folder) commit() string {
	f.Helper()
	f.git("add", "--all")
	f.git("commit", "--no-verify", "--message", "change")
	return f.git("rev-parse", "HEAD")
}

// shows checks that text holds each word, and none of those that start with "!".
func (f folder) shows(text string, words ...string) {
	f.Helper()
	for _, word := range words {
		if bare, negated := strings.CutPrefix(word, "!"); strings.Contains(text, bare) == negated {
			f.Errorf("want %q in:\n%s", word, text)
		}
	}
}

// install installs driftvet as the manual says, from a git URL, and returns the binary's path.
func install(t *testing.T) string {
	bin := t.TempDir()
	clone := newFolder(t, "GOBIN="+bin)
	clone.git("clone", "file://"+source, ".")
	clone.exits(0, "go", "install", "./cmd/driftvet")
	return filepath.Join(bin, "driftvet")
}
