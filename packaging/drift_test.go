//go:build integration

package packaging

import (
	"strconv"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
)

func TestDocumentedDriftJobs(t *testing.T) {
	binary := install(t)
	// The deployments make missing-drift-check fire unless the documented jobs count as scheduled.
	const deploy = "on: push\njobs:\n  deploy:\n    runs-on: ubuntu-latest\n    steps:\n" +
		"      - run: terraform apply reviewed\n      - run: ansible-playbook site.yml\n"
	github, gitlab := newFolder(t), newFolder(t)
	for i, workflow := range fenced(github, "drift.md", ".github/workflows/") {
		github.write(".github/workflows/"+strconv.Itoa(i)+".yml", workflow)
	}
	gitlab.write(".gitlab-ci.yml", fenced(gitlab, "drift.md", ".gitlab-ci.yml")[0])
	for _, repo := range []folder{github, gitlab} {
		repo.git("init")
		repo.write(".github/workflows/deploy.yml", deploy)
		repo.exits(0, "actionlint")
		repo.exits(0, binary, "--select", "all", "--fail-on", "note")
	}

	t.Run("a file edited by hand", func(t *testing.T) {
		var pipeline struct {
			Job struct{ Script []string } `yaml:"ansible-drift"`
		}
		repo := newFolder(t, "ANSIBLE_HOME="+t.TempDir(), "ANSIBLE_REMOTE_TMP="+t.TempDir(), "LC_ALL=C.UTF-8")
		repo.must(yaml.Unmarshal([]byte(gitlab.read(gitlab.path(".gitlab-ci.yml"))), &pipeline))
		script := strings.ReplaceAll(strings.Join(pipeline.Job.Script, "\n"), "driftvet drift", binary+" drift")
		host := newFolder(t)
		repo.git("init")
		repo.write("inventory.ini", "web1 ansible_connection=local ansible_python_interpreter='{{ ansible_playbook_python }}'\n")
		repo.write("site.yml", `- hosts: all
  gather_facts: false
  tasks:
    - name: Write the greeting
      ansible.builtin.copy: {dest: `+host.path("motd")+`, content: hello}
    - name: Write the limits
      ansible.builtin.copy: {dest: `+host.path("limits")+`, content: low}
`)
		repo.exits(0, "ansible-playbook", "-i", "inventory.ini", "site.yml")
		repo.git("add", ".")
		repo.git("commit", "-m", "first")
		repo.git("tag", "applied")
		repo.shows(repo.exits(0, "sh", "-ec", script), "0 of 2 tasks")
		repo.write("site.yml", strings.Replace(repo.read(repo.path("site.yml")), "hello", "welcome", 1))
		repo.shows(repo.exits(0, "sh", "-ec", script), `pending on web1: task "Write the greeting"`)
		host.write("limits", "typed-by-hand")
		repo.shows(repo.exits(1, "sh", "-ec", script), "ansible-drift", "site.yml:6", `"Write the limits"`, `!"Write the greeting" would`, "!typed-by-hand")
		repo.write("inventory.ini", "web1 ansible_connection=ssh ansible_ssh_executable=/bin/false\n")
		repo.shows(repo.exits(2, "sh", "-ec", script), "check-run-failed", "could not reach web1")
	})
}
