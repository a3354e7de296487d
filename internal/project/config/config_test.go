package config

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/rules"
)

const schemaFile = "../../../docs/driftvet.schema.json"

func load(t *testing.T, text string) (*Config, error) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{FileName: text, "a.yml": "", "b.yml": ""} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	w, err := workspace.Open(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	return Load(w, Flags{})
}

func manualExample(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("../../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(page)[1])
}

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	for text, fault := range map[string]string{
		manualExample(t):                       "",
		"exclude:\nrules:\n":                   "",
		"together: [[a.yml, b.yml]]":           "",
		"version: 2\nnovel: 1":                 ":1: the configuration has version 2",
		"version: one":                         ":1: version must be a whole number",
		"[a]":                                  ":1: the configuration must be a mapping",
		"version: 1\nroles_path: []":           `:2: unknown key "roles_path"; did you mean "roles-paths"?`,
		"zzzzzz: 1":                            `:1: unknown key "zzzzzz"; the nearest is`,
		"rules:\n  state-lastest: note":        `:2: unknown rule "state-lastest"; did you mean "state-latest"?`,
		"rules: {state-latest: loud}":          ":1: state-latest must be one of on, off",
		"rules: {state-latest: [note]}":        ":1: state-latest must be one of on, off",
		"rules:\n  state-latest:\n":            "state-latest must be one of on, off",
		"exclude: attic":                       ":1: exclude must be a list",
		"exclude: [1]":                         ":1: exclude: expected a path",
		"overrides:\n- paths: [a]":             ":2: an override needs paths and rules",
		"overrides:\n- {path: [a], rules: {}}": `:2: unknown key "path"; did you mean "paths"?`,
		"together: [a.yml, b.yml]":             ":1: an entry of together must be a list",
		"together: [[a.yml]]":                  "at least two playbooks",
		"runs: [{playbooks: [a.yml], inventory: b.yml, extra-vars: {a: 1}, tags: [x], skip-tags: old, limit: web}]": "",
		"runs: [{tags: [x]}]":                            ":1: a run needs playbooks",
		"runs: [{playbook: [a.yml]}]":                    `:1: unknown key "playbook"; did you mean "playbooks"?`,
		"runs: [{playbooks: [a.yml], tags: {a: b}}]":     ":1: tags must be a string or a list of strings",
		"runs:\n- root: .":                               ":2: a run of a root module needs one root, and var-files",
		"runs: [{root: ., var-files: [a.yml]}]":          "",
		"runs: [{root: ., var-files: [a.yml], tags: x}]": `:1: unknown key "tags"`,
		"module-sources: {acme/db/aws: .}":               "",
		"module-sources: [a]":                            ":1: module-sources must be a mapping",
		"extra-vars: [a=b]":                              ":1: extra-vars must be a mapping",
		"fail-on: always":                                ":1: fail-on must be one of",
		"possible: maybe":                                ":1: possible must be true or false",
	} {
		if _, err := load(t, text); (err == nil) != (fault == "") || err != nil && !strings.Contains(err.Error(), fault) {
			t.Errorf("%q: got %v, want %q", text, err, fault)
		}
		documents, err := yaml.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(asJSON(documents[0])))
		if err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(value); (err == nil) != (fault == "") {
			t.Errorf("%q: the schema says %v", text, err)
		}
	}
}

// asJSON relies on flow style being JSON, but for the words that YAML 1.1 reads as booleans.
func asJSON(node *yaml.Node) string {
	return strings.NewReplacer(": on", ": true", ": off", ": false").Replace(flow(node))
}

func TestTheSchemaListsEveryKeyAndRule(t *testing.T) {
	data, err := os.ReadFile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	var schema struct {
		Properties map[string]any
		Defs       struct {
			Rules struct{ PropertyNames struct{ Enum []string } }
		} `json:"$defs"`
	}
	if err := json.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	if keys := slices.Sorted(maps.Keys(schema.Properties)); !slices.Equal(keys, slices.Sorted(slices.Values(topKeys))) {
		t.Errorf("the schema has the keys %v", keys)
	}
	var ids []string
	for _, rule := range append(rules.All(), rules.OfDrift()...) {
		ids = append(ids, rule.ID)
	}
	if listed := schema.Defs.Rules.PropertyNames.Enum; !slices.Equal(listed, ids) {
		t.Errorf("the schema lists %v, want %v", listed, ids)
	}
}

func TestFaultsThatNoSchemaSees(t *testing.T) {
	for text, fault := range map[string]string{
		"\ninventories: [gone]":           ":2: inventories: gone: no such file",
		"roles-paths: [a.yml]":            ":1: roles-paths: a.yml: not a folder",
		"runs: [{playbooks: [gone.yml]}]": ":1: playbooks: gone.yml: no such file",
		"exclude: ['[']":                  "not a valid glob",
		"exclude: ['!a']":                 "cannot be negated",
		"exclude: [../a]":                 "lies outside the project",
		"version: 1\n---\nversion: 1\n":   "one YAML document",
		"version: 1\nrules: {\n":          FileName + ":",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("%q: got %v, want %q", text, err, fault)
		}
	}
}

func TestAFileSavedOnWindows(t *testing.T) {
	text := manualExample(t)
	clean, _ := load(t, text)
	saved, err := load(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	if err != nil || !reflect.DeepEqual(saved.Load, clean.Load) || !reflect.DeepEqual(saved.Policy, clean.Policy) {
		t.Errorf("got %+v (%v), want %+v", saved, err, clean)
	}
}
