//go:build integration

package packaging

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func hooked(t *testing.T, hook string, env ...string) folder {
	repo := newFolder(t, append(env, "PRE_COMMIT_HOME="+t.TempDir())...)
	repo.git("init", "--initial-branch", "main")
	repo.write(".pre-commit-config.yaml", fmt.Sprintf("repos:\n  - {repo: %q, rev: v0.1.0, hooks: [%s]}\n", "file://"+source, hook))
	repo.exits(0, "pre-commit", "install")
	return repo
}

func (f folder) tryCommit(code int) string {
	f.Helper()
	f.git("add", "--all")
	return f.exits(code, "git", "commit", "--message", "change")
}

func TestHookBlocksOnlyWhatACommitAdds(t *testing.T) {
	repo := hooked(t, "{id: driftvet}")
	repo.shows(repo.tryCommit(0), "Passed") // the first commit, with nothing to check yet
	repo.write("site.yml", playbook+motd)
	repo.write("legacy.yml", legacy)
	repo.commit()

	repo.write("site.yml", playbook+motd+conflict)
	repo.shows(repo.exits(1, "git", "commit", "--all", "--message", "change"), "ownership-conflict", "!state-latest")

	repo.write("site.yml", playbook)
	repo.shows(repo.tryCommit(1), "orphaned-resource", "/etc/motd", "!state-latest")

	repo.write("site.yml", "# A comment moves every line.\n"+playbook+motd)
	repo.shows(repo.tryCommit(0), "Passed")
	repo.shows(repo.git("commit", "--amend", "--message", "reworded"), "Passed")
	repo.shows(repo.exits(1, "pre-commit", "run", "--all-files"), "state-latest")

	// Neither an unstaged edit nor an untracked file is part of the commit.
	repo.write("README", "text")
	repo.git("add", "README")
	repo.write("site.yml", playbook+motd+conflict)
	repo.write("scratch/try.yml", playbook+conflict)
	repo.shows(repo.git("commit", "--message", "change"), "Passed")
}

func TestSystemHook(t *testing.T) {
	path := "PATH=" + filepath.Dir(install(t)) + string(os.PathListSeparator) + os.Getenv("PATH")
	start := func(t *testing.T, hook string) folder {
		repo := hooked(t, hook, path)
		repo.write("site.yml", playbook)
		repo.write("legacy.yml", legacy)
		return repo
	}

	t.Run("first commit", func(t *testing.T) {
		repo := start(t, "{id: driftvet-system}")
		repo.shows(repo.tryCommit(1), "state-latest")
	})
	t.Run("args", func(t *testing.T) {
		repo := start(t, "{id: driftvet-system, args: [--ignore, state-latest]}")
		repo.shows(repo.tryCommit(0), "Passed")
	})
	t.Run("only a deleted file", func(t *testing.T) {
		repo := start(t, "{id: driftvet-system}")
		repo.write("web.yml", "- hosts: all\n  tasks:\n"+motd)
		repo.commit()
		repo.git("rm", "web.yml")
		repo.shows(repo.tryCommit(1), "orphaned-resource", "/etc/motd")
	})
	t.Run("range", func(t *testing.T) {
		repo := start(t, "{id: driftvet-system}")
		repo.commit()
		repo.git("branch", "topic")
		repo.write("site.yml", playbook+motd)
		repo.commit()
		repo.git("switch", "topic")
		repo.write("site.yml", playbook+conflict)
		repo.commit()
		out := repo.exits(1, "pre-commit", "run", "--from-ref", "main", "--to-ref", "HEAD")
		repo.shows(out, "ownership-conflict", "!state-latest", "!orphaned-resource")
	})
}
