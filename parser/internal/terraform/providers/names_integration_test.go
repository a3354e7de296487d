//go:build integration

package providers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func outputOf(t *testing.T, command *exec.Cmd) []byte {
	t.Helper()
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &complaints)
	}
	return output
}

// sandbox writes some files, and returns what runs Terraform on them. It has no network, unless a mock is given, which
// then gets every request. The providers are those that conda-forge installs beside it.
func sandbox(t *testing.T, files map[string]string, mock string) func(arguments ...string) []byte {
	t.Helper()
	terraform, err := exec.LookPath("terraform")
	if err != nil {
		t.Fatal(err)
	}
	var overrides string
	for _, name := range []string{"aws", "azurerm", "google"} {
		found, _ := filepath.Glob(filepath.Join(filepath.Dir(terraform), "../plugins/registry.terraform.io/hashicorp", name, "*/*"))
		if len(found) != 1 {
			t.Fatalf("want one release of the %s provider beside %s, got %v", name, terraform, found)
		}
		overrides += fmt.Sprintf("%q = %q\n", "hashicorp/"+name, found[0])
	}
	dir := t.TempDir()
	files[".terraformrc"] = "provider_installation {\ndev_overrides {\n" + overrides + "}\n}\n"
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return func(arguments ...string) []byte {
		options := []string{"--ro-bind", "/", "/", "--dev", "/dev", "--bind", dir, dir, "--chdir", dir}
		if mock == "" {
			options = append(options, "--unshare-net")
		}
		command := exec.CommandContext(t.Context(), "bwrap", slices.Concat(options, []string{terraform}, arguments)...)
		command.Env = []string{
			"HOME=" + dir, "TMPDIR=" + dir, "CHECKPOINT_DISABLE=1", "TF_CLI_ARGS=-no-color",
			"AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL=" + mock, "HTTP_PROXY=" + mock, "HTTPS_PROXY=" + mock,
		}
		return outputOf(t, command)
	}
}

// realSchemas asks Terraform, since OpenTofu 1.11 does not print identity schemas.
func realSchemas(t *testing.T) []byte {
	t.Helper()
	return sandbox(t, map[string]string{"main.tf": "provider \"aws\" {}\nprovider \"azurerm\" {}\nprovider \"google\" {}\n"}, "")("providers", "schema", "-json")
}

func TestNames(t *testing.T) {
	schemas := realSchemas(t)

	const path = "names/generated.txt"
	generator := exec.CommandContext(t.Context(), "go", "run", ".")
	generator.Dir, generator.Stdin = "../../../../tools/identities", bytes.NewReader(schemas)
	current := outputOf(t, generator)
	if *update {
		if err := os.WriteFile(path, current, 0o644); err != nil {
			t.Fatal(err)
		}
	} else if committed, _ := nameFiles.ReadFile(path); !bytes.Equal(committed, current) {
		t.Errorf("%s is out of date: run this test with -update", path)
	}

	type attribute struct{ Required, Optional bool }
	var all struct {
		Providers map[string]struct {
			Resources map[string]struct {
				Block struct{ Attributes map[string]attribute }
			} `json:"resource_schemas"`
		} `json:"provider_schemas"`
	}
	if err := json.Unmarshal(schemas, &all); err != nil {
		t.Fatal(err)
	}
	for _, row := range writtenRows(t) {
		name, _, _ := strings.Cut(row[0], "_")
		if name == "github" {
			continue // its provider is not installed
		}
		attributes := all.Providers["registry.terraform.io/hashicorp/"+name].Resources[row[0]].Block.Attributes
		for _, part := range nameParts(row[1:]) {
			for _, argument := range part.arguments {
				if attributes[argument] == (attribute{}) {
					t.Errorf("%s has no argument %s", row[0], argument)
				}
			}
		}
	}
}
