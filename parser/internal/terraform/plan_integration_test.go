//go:build integration

package terraform

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/driftvet/driftvet/rules"
)

// changedAfter applies one configuration and plans another. It tells for each resource whether the plan changes it.
func changedAfter(t *testing.T, applied, planned string) map[string]bool {
	t.Helper()
	dir := t.TempDir()
	tofu := func(config string, args ...string) []byte {
		if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		command := exec.CommandContext(t.Context(), "tofu", args...)
		command.Dir, command.Stderr = dir, t.Output()
		output, err := command.Output()
		if err != nil {
			t.Fatalf("tofu %v: %v\n%s", args, err, output)
		}
		return output
	}
	tofu(applied, "apply", "-auto-approve")
	time.Sleep(time.Second) // the resolution of plantimestamp
	tofu(planned, "plan", "-out=plan")
	var plan struct {
		Changes []struct {
			Address string
			Change  struct{ Actions []string }
		} `json:"resource_changes"`
	}
	if err := json.Unmarshal(tofu(planned, "show", "-json", "plan"), &plan); err != nil {
		t.Fatal(err)
	}
	changed := map[string]bool{}
	for _, resource := range plan.Changes {
		changed[resource.Address] = !slices.Contains(resource.Change.Actions, "no-op")
	}
	return changed
}

// reported returns the resources on which a rule has a finding.
func reported(t *testing.T, config, rule string) map[string]bool {
	t.Helper()
	findings, err := rules.Run(loadClean(t, files{"main.tf": config}), rules.All())
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]bool{}
	for _, finding := range findings {
		if finding.Rule == rule {
			names[finding.Owners[0].Name] = true
		}
	}
	return names
}

func TestOpenTofuAgreesOnNeverConverges(t *testing.T) {
	var config string
	for i, row := range secondPlans {
		config += dataResource(fmt.Sprint("r", i), row.input, row.ignored)
	}
	changed, ours := changedAfter(t, config, config), reported(t, config, "never-converges")
	for i, row := range secondPlans {
		name := fmt.Sprint("terraform_data.r", i)
		if got, planned := changed[name]; !planned || got != row.changes || got != ours[name] {
			t.Errorf("%s ignoring %s: OpenTofu changes it: %v, reported: %v", row.input, row.ignored, got, ours[name])
		}
	}
}

// An ignore is too broad where an edit to another key of the map never reaches a plan.
func TestOpenTofuAgreesOnBroadIgnores(t *testing.T) {
	ignores := []string{`all`, `[input]`, `[input["scanned"]]`, `[triggers_replace]`, `[]`}
	var before, after string
	for i, ignored := range ignores {
		before += dataResource(fmt.Sprint("r", i), `tomap({ team = "a", scanned = "x" })`, ignored)
		after += dataResource(fmt.Sprint("r", i), `tomap({ team = "b", scanned = "x" })`, ignored)
	}
	changed, ours := changedAfter(t, before, after), reported(t, after, "broad-ignore-changes")
	for i, ignored := range ignores {
		name := fmt.Sprint("terraform_data.r", i)
		if got, planned := changed[name]; !planned || got == ours[name] {
			t.Errorf("ignoring %s: OpenTofu plans the edit: %v, reported: %v", ignored, got, ours[name])
		}
	}
}
