package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// before is the folder in which a case or a page keeps the previous commit.
const before = "before/"

// commitBefore commits the files under before/ in their place, removes them from the work tree, and returns the flags
// that compare with them.
func commitBefore(t *testing.T, dir string) []string {
	t.Helper()
	old := filepath.Join(dir, before)
	if _, err := os.Stat(old); err != nil {
		return nil
	}
	runGit(t, dir, "init -q", "--work-tree=before add -A", "-c user.name=t -c user.email=t@example.com commit -qm before")
	if err := os.RemoveAll(old); err != nil {
		t.Fatal(err)
	}
	return []string{"--since", "HEAD"}
}

func runGit(t *testing.T, dir string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		git := exec.CommandContext(t.Context(), "git", strings.Fields(line)...)
		git.Dir, git.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1", "HOME=" + dir, "PATH=" + os.Getenv("PATH"), "GIT_COMMITTER_DATE=2020-01-02T12:00:00Z"}
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", line, err, out)
		}
	}
}
