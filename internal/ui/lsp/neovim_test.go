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
	script, err := filepath.Abs("testdata/session.lua")
	must(t, err)
	nvim := exec.CommandContext(t.Context(), "nvim", "--headless", "--clean", "-n", "-l", script, binary)
	nvim.Dir = conflicting(t, appTasks, strings.ReplaceAll(modeTask("0644")+latestTask, "\n", "\r\n"))
	nvim.Env = append(os.Environ(), "XDG_STATE_HOME="+home, "XDG_CACHE_HOME="+home)
	if out, err := nvim.CombinedOutput(); err != nil || !strings.Contains(string(out), "done") {
		t.Fatalf("%v\n%s", err, out)
	}
}
