//go:build integration

package differential

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// An ansible runs ansible-playbook in a folder, and returns what it printed and whether it succeeded.
type ansible func(dir string, arguments ...string) (output string, ok bool)

// startAnsible returns an Ansible whose ansible.cfg has the given text.
func startAnsible(t *testing.T, config string) ansible {
	home := t.TempDir()
	must(t, os.WriteFile(filepath.Join(home, "ansible.cfg"), []byte(config), 0o600))
	environment := append(os.Environ(), "LC_ALL=C.UTF-8", "ANSIBLE_NOCOLOR=1", "ANSIBLE_PIPELINING=1",
		"ANSIBLE_GATHERING=explicit", "ANSIBLE_INTERNAL_POLL_INTERVAL=0.004",
		"ANSIBLE_CONFIG="+filepath.Join(home, "ansible.cfg"), "ANSIBLE_HOME="+home, "ANSIBLE_REMOTE_TMP="+filepath.Join(home, "tmp"))
	if *cold {
		return coldAnsible(t, environment)
	}
	return warmAnsible(t, environment, filepath.Join(home, "log"))
}

func coldAnsible(t *testing.T, environment []string) ansible {
	return func(dir string, arguments ...string) (string, bool) {
		command := exec.CommandContext(t.Context(), "ansible-playbook", arguments...)
		command.Dir, command.Env = dir, environment
		output, err := command.CombinedOutput()
		return cmp.Or(string(output), fmt.Sprint(err)), err == nil
	}
}

// warmAnsible forks each run and each module call from a Python that has done its imports, which are most of the cost.
func warmAnsible(t *testing.T, environment []string, log string) ansible {
	command := exec.Command("python", "testdata/warm_ansible.py") //nolint:noctx // it must end by itself, to stop its module server
	command.Env, command.Stderr = environment, t.Output()
	requests, err := command.StdinPipe()
	must(t, err)
	replies, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	t.Cleanup(func() {
		must(t, requests.Close())
		must(t, command.Wait())
	})
	exitCodes := bufio.NewScanner(replies)
	return func(dir string, arguments ...string) (string, bool) {
		must(t, json.NewEncoder(requests).Encode(map[string]any{"Dir": dir, "Args": arguments, "Log": log}))
		if !exitCodes.Scan() {
			t.Fatal("python ended; can it import Ansible?")
		}
		output, err := os.ReadFile(log)
		must(t, err)
		return string(output), exitCodes.Text() == "0"
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
