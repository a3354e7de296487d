package revision_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/internal/project/revision"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(t, os.RemoveAll(name))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			must(t, os.Symlink(target, name))
		} else if text != "" {
			must(t, os.WriteFile(name, []byte(text), 0o644))
		}
	}
}

func git(t *testing.T, dir string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		cmd := exec.CommandContext(t.Context(), "git", strings.Fields("-c user.name=t -c user.email=t@example.com "+line)...)
		cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1", "HOME=" + dir, "PATH=" + os.Getenv("PATH")}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", line, err, out)
		}
	}
}

func TestRevision(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			write(t, dir, map[string]string{
				".gitignore": "ignored\n", "same": "a\n", "crlf": "a\n", "edited é": "old\n", "unread": "old\n", "gone/run": "old\n",
				"link": "-> same", "turned": "old\n", "sparse": "old\n",
			})
			git(t, dir, "init -q --object-format="+format, "add -A", "update-index --chmod=+x gone/run", "commit -qm first",
				"update-index --skip-worktree sparse")
			write(t, dir, map[string]string{
				"crlf": "a\r\n", "edited é": "new\n", "unread": "new\n", "gone": "", "link": "-> crlf", "sparse": "", "turned": "",
				"new/file": "new\n", "mixed/file": "new\n", "mixed/ignored": "now\n", "role/meta/.galaxy_install_info": "now\n", "input": "now\n",
			})
			write(t, dir, map[string]string{"turned/file": "new\n"})
			old, err := revision.Open(t.Context(), dir, "HEAD", os.DirFS(dir), []string{"input"})
			must(t, err)

			want := []string{"edited é", "gone", "gone/run", "link", "mixed/file", "new", "new/file", "turned", "turned/file"}
			seen := revision.Watch(os.DirFS(dir))
			for _, name := range []string{"same", "crlf", "edited é"} {
				_, err := fs.ReadFile(seen, name)
				must(t, err)
			}
			if got := old.Changes(seen); !slices.Equal(got, want) {
				t.Errorf("the changes are %q, want %q", got, want)
			}
			for name, want := range map[string]string{
				"edited é": "old\n", "unread": "old\n", "gone/run": "old\n", "link": "a\n", "turned": "old\n", "new/file": "", "mixed/file": "",
				"mixed/ignored": "now\n", "role/meta/.galaxy_install_info": "now\n", "input": "now\n", "sparse": "",
			} {
				if got, _ := fs.ReadFile(old, name); string(got) != want {
					t.Errorf("%s holds %q, want %q", name, got, want)
				}
			}
			if info, err := fs.Stat(old, "gone/run"); err != nil || info.Mode() != 0o755 {
				t.Errorf("gone/run is %v (%v)", info, err)
			}
			must(t, fstest.TestFS(old, "same", "gone/run", "link", "mixed/ignored"))
			must(t, old.Close())
		})
	}
}
