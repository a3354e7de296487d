//go:build integration

package differential

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/internal/ui/cli"
)

var hostPairs = flag.Int("host-pairs", 10, "how many pairs of revisions to run with Ansible")

// TestPlanAgreesWithAnsible applies a revision and then an edited one, and holds what really changed against the plan.
func TestPlanAgreesWithAnsible(t *testing.T) {
	run := startAnsible(t, "")
	var total planTally
	for seed := *firstSeed; seed < *firstSeed+*hostPairs; seed++ {
		e, repo, hosts := newEstate(seed), t.TempDir(), t.TempDir()
		for group := range estateHosts {
			layFiles(t, filepath.Join(hosts, group), hostFiles)
		}
		apply := func() string {
			layFiles(t, repo, e.files(hosts))
			output, ok := run(repo, "-i", "inventory.ini", "-c", "local", "-e", "ansible_python_interpreter=python", "site.yml")
			if !ok {
				t.Fatalf("seed %d: %s", seed, output)
			}
			return output
		}
		apply()
		commitAll(t, repo)
		before := pathsIn(t, hosts)
		for range 1 + e.IntN(6) {
			e.edit()
		}
		output := apply()
		plan := hostPlanOf(t, repo)
		if faults := total.compare(plan, before, pathsIn(t, hosts), output); len(faults) > 0 {
			t.Errorf("seed %d:\n%s\nin %+v\n%s", seed, strings.Join(faults, "\n"), plan, gitIn(t, repo, "diff", "HEAD"))
		}
	}
	t.Logf("%d pairs: %d paths really changed; the plans have %d certain changes, and %d others of which %d came true",
		*hostPairs, total.changed, total.certain, total.unsure, total.unsureAndTrue)
}

// layFiles makes a folder hold just these files, besides git's own.
func layFiles(t *testing.T, dir string, files map[string]string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != ".git" {
			must(t, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
}

func gitIn(t *testing.T, dir string, arguments ...string) string {
	command := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, arguments...)...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %s", arguments, output)
	}
	return string(output)
}

func commitAll(t *testing.T, dir string) {
	gitIn(t, dir, "init", "-q")
	gitIn(t, dir, "add", "-A")
	gitIn(t, dir, "commit", "-qm", "before")
}

// pathsIn returns the aspects of each path on the hosts.
func pathsIn(t *testing.T, hosts string) map[string]map[string]string {
	names, err := filepath.Glob(filepath.Join(hosts, "*", "*"))
	must(t, err)
	paths := map[string]map[string]string{}
	for _, name := range names {
		info, err := os.Lstat(name)
		must(t, err)
		content, _ := os.ReadFile(name)
		target, _ := os.Readlink(name)
		paths[name] = map[string]string{"mode": info.Mode().String(), "content": string(content), "target": target}
	}
	return paths
}

type hostChange struct {
	Resource, Action         string
	Aspects, Hosts, Handlers []string
	Causes                   []struct{ Path string }
	Certain                  bool
}

func hostPlanOf(t *testing.T, repo string) []hostChange {
	var stdout, stderr bytes.Buffer
	if cli.Run(t.Context(), []string{"plan", "--format", "json"}, cli.Env{Dir: repo, Stdout: &stdout, Stderr: &stderr}) != 0 {
		t.Fatal(&stderr)
	}
	var plan struct{ Changes []hostChange }
	must(t, json.Unmarshal(stdout.Bytes(), &plan))
	return plan.Changes
}

type planTally struct{ changed, certain, unsure, unsureAndTrue int }

func (tally *planTally) compare(plan []hostChange, before, after map[string]map[string]string, output string) (faults []string) {
	fault := func(format string, arguments ...any) { faults = append(faults, fmt.Sprintf(format, arguments...)) }
	isPlanned := func(path string, fits func(hostChange) bool) bool {
		host := estateHosts[filepath.Base(filepath.Dir(path))]
		return slices.ContainsFunc(plan, func(c hostChange) bool { return c.Resource == path && slices.Contains(c.Hosts, host) && fits(c) })
	}
	both := maps.Clone(before)
	maps.Copy(both, after)
	for path := range both {
		action, aspects := realChange(before[path], after[path])
		if action == "" {
			continue
		}
		if tally.changed++; !isPlanned(path, func(c hostChange) bool {
			return c.Action == action && c.lists(aspects) || c.Action == "create" && !c.Certain
		}) {
			fault("the plan lacks: %s %s %s", action, path, aspects)
		}
	}
	for _, c := range plan {
		action, aspects := realChange(before[c.Resource], after[c.Resource])
		isTrue := c.Action == action && (action != "update" || slices.ContainsFunc(aspects, func(aspect string) bool { return c.lists([]string{aspect}) })) ||
			c.Action == "abandon" && before[c.Resource] != nil && after[c.Resource] != nil
		if tally.count(c, isTrue); c.Certain && !isTrue {
			fault("is certain and false: %+v", c)
		}
		if len(c.Causes) == 0 {
			fault("has no cause: %+v", c)
		}
		if c.Certain && len(c.Handlers) > 0 && !slices.ContainsFunc(c.Handlers, func(name string) bool {
			return strings.Contains(output, "fired "+strings.TrimPrefix(name, "after ")+" on "+c.Hosts[0])
		}) {
			fault("fires no handler: %+v", c)
		}
	}
	return faults
}

func (tally *planTally) count(c hostChange, isTrue bool) {
	switch {
	case c.Certain:
		tally.certain++
	case isTrue:
		tally.unsureAndTrue++
		fallthrough
	default:
		tally.unsure++
	}
}

func (c hostChange) lists(aspects []string) bool {
	return !slices.ContainsFunc(aspects, func(aspect string) bool {
		return !slices.ContainsFunc(c.Aspects, func(listed string) bool { return strings.HasSuffix(listed, aspect) })
	})
}

func realChange(before, after map[string]string) (action string, aspects []string) {
	switch {
	case before == nil && after != nil:
		return "create", nil
	case before != nil && after == nil:
		return "delete", nil
	}
	for aspect := range before {
		if before[aspect] != after[aspect] {
			action, aspects = "update", append(aspects, aspect)
		}
	}
	return action, aspects
}
