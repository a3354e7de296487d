package lsp

import (
	"os/exec"
	"testing"
)

func TestFollowsWhatGitIgnores(t *testing.T) {
	const module = "variable \"a\" {\n  default = \"/b\"\n}\nresource \"local_file\" \"a\" {\n  filename = \"/a\"\n  content  = \"1\"\n}\n" +
		"resource \"local_file\" \"b\" {\n  filename = var.a\n  content  = \"2\"\n}\n"
	dir := conflicting(t, appTasks, modeTask("0600"), "main.tf", module, "live.tfvars", "a = \"/a\"\n")
	git := func(args ...string) {
		cmd := exec.CommandContext(t.Context(), "git", args...)
		cmd.Dir = dir
		must(t, cmd.Run())
	}
	git("init", "-q")
	c := start(t, dir)
	expect := func(isRead bool) {
		t.Helper()
		if c.settle(); len(c.summary()) > 0 != isRead {
			t.Errorf("the editor shows %q", c.summary())
		}
	}
	expect(true)
	for _, file := range []string{".gitignore", ".git/info/exclude"} {
		c.save(file, "*.tfvars\n")
		expect(false)
		c.save(file, "# nothing\n")
		expect(true)
	}
	c.save(".gitignore", "*.tfvars\n")
	expect(false)
	git("add", "-f", "live.tfvars")
	c.save()
	expect(true)
}
