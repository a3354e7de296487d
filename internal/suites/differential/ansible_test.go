//go:build integration

package differential

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"golang.org/x/tools/txtar"
)

// An outcome is what Ansible's second run of a playbook did.
type outcome string

const (
	failed    outcome = "failed"
	settled   outcome = "settled"
	unsettled outcome = "unsettled"
)

var recapLine = regexp.MustCompile(`(?m)^(host\d+) +: ok=\d+ +changed=(\d+) +unreachable=(\d+) +failed=(\d+)`)

// observe returns each project's outcome by host. It runs those that the cache does not know.
func observe(t *testing.T, projects []*project, cache string) map[string]outcome {
	outcomes := map[string]outcome{}
	entry := func(p *project) string {
		return filepath.Join(cache, fmt.Sprintf("%x", sha256.Sum256([]byte(p.String()))))
	}
	var fresh []*project
	for _, p := range projects {
		if known, err := os.ReadFile(entry(p)); err == nil {
			outcomes[p.host] = outcome(known)
		} else {
			fresh = append(fresh, p)
		}
	}
	if len(fresh) == 0 {
		return outcomes
	}
	dir := t.TempDir()
	arguments := install(t, dir, fresh)
	first, second := play(t, dir, arguments), play(t, dir, arguments)
	// Ansible skips the playbooks after one that fails, so those start again in a new folder.
	var skipped []*project
	for _, p := range fresh {
		switch {
		case first[p.host] == failed:
			outcomes[p.host] = failed
		case first[p.host] == "" || second[p.host] == "":
			skipped = append(skipped, p)
			continue
		default:
			outcomes[p.host] = second[p.host]
		}
		must(t, os.WriteFile(entry(p), []byte(outcomes[p.host]), 0o600))
	}
	if len(skipped) == len(fresh) {
		t.Fatalf("Ansible did not run this playbook:\n%s", skipped[0])
	}
	maps.Copy(outcomes, observe(t, skipped, cache))
	return outcomes
}

// install writes the projects, gives each an empty sandbox, and returns the arguments that run them all.
func install(t *testing.T, dir string, projects []*project) []string {
	var inventories, playbooks []string
	for _, p := range projects {
		source, target := filepath.Join(dir, p.host, "source"), filepath.Join(dir, p.host, "target")
		files, err := txtar.FS(p.archive(target))
		must(t, err)
		must(t, os.CopyFS(source, files))
		must(t, os.Mkdir(target, 0o700))
		inventories = append(inventories, "--inventory", filepath.Join(source, "inventory.yml"))
		playbooks = append(playbooks, filepath.Join(source, "site.yml"))
	}
	must(t, os.WriteFile(filepath.Join(dir, "ansible.cfg"), nil, 0o600))
	return append(inventories, playbooks...)
}

func play(t *testing.T, dir string, arguments []string) map[string]outcome {
	command := exec.CommandContext(t.Context(), "ansible-playbook", append([]string{"--connection=local", "--forks=1"}, arguments...)...)
	command.Dir = dir
	command.Env = append(os.Environ(), "LC_ALL=C.UTF-8", "ANSIBLE_NOCOLOR=1", "ANSIBLE_PIPELINING=1",
		"ANSIBLE_CONFIG="+filepath.Join(dir, "ansible.cfg"), "ANSIBLE_HOME="+dir, "ANSIBLE_REMOTE_TMP="+filepath.Join(dir, "tmp"))
	// Naming the interpreter saves a search for one on every host.
	command.Args = append(command.Args, "--extra-vars", `{"ansible_python_interpreter": "{{ ansible_playbook_python }}"}`)
	output, err := command.CombinedOutput()
	outcomes := map[string]outcome{}
	for _, counts := range recapLine.FindAllStringSubmatch(string(output), -1) {
		switch host := counts[1]; {
		case counts[3] != "0" || counts[4] != "0":
			outcomes[host] = failed
		case counts[2] != "0":
			outcomes[host] = unsettled
		default:
			outcomes[host] = settled
		}
	}
	// A playbook that fails sets the exit code too, so the recap tells whether Ansible itself worked.
	if len(outcomes) == 0 {
		t.Fatalf("ansible-playbook: %v\n%s", err, output)
	}
	return outcomes
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
