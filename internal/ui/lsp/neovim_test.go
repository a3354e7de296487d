//go:build integration

package lsp

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestNeovim(t *testing.T) {
	home := t.TempDir()
	binary := filepath.Join(home, "driftvet")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "../../../cmd/driftvet").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	play := func(t *testing.T, name, dir string) {
		t.Helper()
		script, err := filepath.Abs(name)
		must(t, err)
		nvim := exec.CommandContext(t.Context(), "nvim", "--headless", "--clean", "-n", "-l", script, binary)
		nvim.Dir, nvim.Env = dir, append(os.Environ(), "XDG_STATE_HOME="+home, "XDG_CACHE_HOME="+home)
		if out, err := nvim.CombinedOutput(); err != nil || !strings.Contains(string(out), "done") {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	t.Run("findings", func(t *testing.T) {
		play(t, "testdata/session.lua", conflicting(t, appTasks, strings.ReplaceAll(modeTask("0644")+latestTask, "\n", "\r\n")))
	})
	t.Run("names", func(t *testing.T) {
		dir, _ := named(t, asOnWindows)
		play(t, "testdata/names.lua", dir)
	})
}
