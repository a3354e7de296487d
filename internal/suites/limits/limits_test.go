package limits

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/internal/ui/cli"
)

var (
	healthy    = files{"ok/healthy.yml": "- hosts: all\n  tasks:\n  - apt: {name: a, state: latest}\n"}
	namedLimit = regexp.MustCompile(`limit of (\d+)`)
)

func TestProjects(t *testing.T) {
	page, err := os.ReadFile("../../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	documented := regexp.MustCompile(`\d+`).FindAllString(strings.ReplaceAll(string(page), ",", ""), -1)
	for _, p := range slices.Concat(fileProjects, jinjaProjects, ansibleProjects, terraformProjects, pipelineProjects) {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			output := checkBesideHealthy(t, write(t, t.TempDir(), p.files()))
			if !regexp.MustCompile(p.want).MatchString(output) {
				t.Errorf("want %s in:\n%.2000s", p.want, output)
			}
			if strings.Contains(output, "not fully checked") && !strings.Contains(output, "limit-reached") {
				t.Errorf("a limit is no finding in:\n%.2000s", output)
			}
			if n := strings.Count(output, "title=driftvet limit-reached"); n > 20 {
				t.Errorf("one cause makes %d findings:\n%.2000s", n, output)
			}
			for _, limit := range namedLimit.FindAllStringSubmatch(output, -1) {
				if !slices.Contains(documented, limit[1]) {
					t.Errorf("docs/limits.md lacks the %s", limit[0])
				}
			}
		})
	}
}

func checkBesideHealthy(t *testing.T, dir string) string {
	t.Helper()
	code, output := run(t, write(t, dir, healthy), "--format", "github")
	if code != 1 || !strings.Contains(output, "ok/healthy.yml") {
		t.Errorf("exit code %d, and the healthy file's finding must be in:\n%.2000s", code, output)
	}
	return output
}

func run(t testing.TB, dir string, args ...string) (code int, output string) {
	t.Helper()
	var out strings.Builder
	return cli.Run(t.Context(), args, cli.Env{Dir: dir, Stdout: &out, Stderr: &out}), out.String()
}

func write(t testing.TB, dir string, all files) string {
	t.Helper()
	for name, text := range all {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			if err := os.Symlink(target, name); err != nil {
				t.Skip("no symlinks here:", err)
			}
		} else if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
