//go:build integration

package terraform

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/driftvet/driftvet/graph"
)

func TestTerragruntAgreesOnInputs(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/terragrunt.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir, project := t.TempDir(), files{}
	for _, file := range archive.Files {
		project[file.Name] = string(file.Data)
	}
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	for _, run := range loadClean(t, project).Runs {
		terragrunt := func(args ...string) []byte {
			command := exec.CommandContext(t.Context(), "terragrunt", args...)
			command.Dir, command.Stderr = filepath.Join(dir, run.Entry), t.Output()
			command.Env = append(os.Environ(), "TG_TF_PATH=tofu", "TG_NON_INTERACTIVE=true")
			output, err := command.Output()
			if err != nil {
				t.Fatalf("terragrunt %v: %v\n%s", args, err, output)
			}
			return output
		}
		terragrunt("plan", "-out=plan")
		var plan struct {
			Changes []struct {
				Address string
				Change  struct{ After struct{ Input any } }
			} `json:"resource_changes"`
		}
		if err := json.Unmarshal(terragrunt("show", "-json", "plan"), &plan); err != nil || len(plan.Changes) != len(run.Owners) {
			t.Fatalf("%s: %d resources are planned, and we have %d: %v", run.Entry, len(plan.Changes), len(run.Owners), err)
		}
		for i, planned := range plan.Changes {
			owner := run.Owners[i]
			if got, want := owner.Args["input"].Value.String(), plannedValue(planned.Change.After.Input).String(); owner.Name != planned.Address || got != want {
				t.Errorf("%s: %s has %s, and Terragrunt gives %s %s", run.Entry, owner.Name, got, planned.Address, want)
			}
		}
	}
}

// plannedValue leaves out numbers, which the test project turns into text.
func plannedValue(v any) graph.Value {
	switch v := v.(type) {
	case string:
		return graph.Text(v)
	case []any:
		var items []graph.Value
		for _, item := range v {
			items = append(items, plannedValue(item))
		}
		return graph.List(items)
	case map[string]any:
		fields := map[string]graph.Value{}
		for name, field := range v {
			fields[name] = plannedValue(field)
		}
		return graph.Map(fields)
	}
	return graph.Value{}
}
