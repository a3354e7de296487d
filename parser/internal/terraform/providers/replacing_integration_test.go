//go:build integration

package providers

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

const offlineAWS = `provider "aws" {
  region                      = "us-east-1"
  access_key                  = "none"
  secret_key                  = "none"
  max_retries                 = 1
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
}
`

// awsSamples holds valid arguments. Pairs has an argument's two values by TYPE.PATH or PATH; any other takes two words.
type awsSamples struct {
	Types map[string]struct {
		SchemaVersion int `json:"schema_version"`
		Base          map[string]any
	}
	Pairs map[string]struct {
		Then, Now any
		// With holds the other arguments that this one needs.
		With map[string]any
	}
}

// A trial is one object in the state and in the code, which differ in one argument.
type trial struct {
	resourceType, path, edit string
	then, now                map[string]any
	replaces                 bool
}

// TestAWSArgumentsReplace plans an edit of each replacing argument against a written state. An argument that is computed or
// has a default is also left out, which must keep the object.
func TestAWSArgumentsReplace(t *testing.T) {
	var samples awsSamples
	text, err := os.ReadFile("testdata/aws-arguments.json")
	if err != nil {
		t.Fatal(err)
	}
	decode(t, text, &samples)
	var trials []trial
	for _, r := range records() {
		for _, argument := range r.facts.Replacing {
			if strings.HasPrefix(r.kind, "aws_") {
				trials = append(trials, samples.trials(r.kind, argument)...)
			}
		}
	}
	replacedBy := samples.plan(t, trials)
	edits := map[string]int{}
	for i, one := range trials {
		if edits[one.edit]++; slices.ContainsFunc(replacedBy[fmt.Sprint("t", i)], func(path string) bool {
			return strings.HasPrefix(path+".", one.path+".")
		}) != one.replaces {
			t.Errorf("%s.%s %s: want a replacement %v, but the plan gives the reasons %v", one.resourceType, one.path, one.edit, one.replaces, replacedBy[fmt.Sprint("t", i)])
		}
	}
	t.Logf("%d types, with these edits: %v", len(samples.Types), edits)
}

func (s awsSamples) trials(resourceType string, argument graph.Replacing) []trial {
	pair, ok := s.Pairs[resourceType+"."+argument.Path]
	if !ok {
		pair, ok = s.Pairs[argument.Path]
	}
	if !ok {
		pair.Then, pair.Now = "first", "second"
	}
	base := map[string]any{}
	maps.Copy(base, s.Types[resourceType].Base)
	maps.Copy(base, pair.With)
	edit := func(name string, then, now any, replaces bool) trial {
		steps := strings.Split(argument.Path, ".")
		return trial{resourceType, argument.Path, name, withValue(base, steps, then), withValue(base, steps, now), replaces}
	}
	trials := []trial{edit("changes", pair.Then, pair.Now, true)}
	if argument.Default != "" {
		trials = append(trials, edit("loses its default", argument.Default, nil, false))
	} else if argument.IsComputed {
		trials = append(trials, edit("is left out", pair.Now, nil, false))
	}
	return trials
}

// withValue sets a path through nested blocks in a copy.
func withValue(block map[string]any, steps []string, value any) map[string]any {
	changed := map[string]any{}
	maps.Copy(changed, block)
	if len(steps) > 1 {
		var inner map[string]any
		if blocks, ok := block[steps[0]].([]any); ok {
			inner, _ = blocks[0].(map[string]any)
		}
		value = []any{withValue(inner, steps[1:], value)}
	}
	if changed[steps[0]] = value; value == nil {
		delete(changed, steps[0])
	}
	return changed
}

// plan returns the paths that force each trial's replacement, without indexes.
func (s awsSamples) plan(t *testing.T, trials []trial) map[string][]string {
	t.Helper()
	var blocks, objects []any
	for i, one := range trials {
		name := fmt.Sprint("t", i)
		blocks = append(blocks, map[string]any{one.resourceType: map[string]any{name: one.now}})
		if one.then["id"] = name; one.then["region"] == nil {
			one.then["region"] = "us-east-1"
		}
		objects = append(objects, map[string]any{
			"mode": "managed", "type": one.resourceType, "name": name, "provider": `provider["registry.terraform.io/hashicorp/aws"]`,
			"instances": []any{map[string]any{"schema_version": s.Types[one.resourceType].SchemaVersion, "attributes": one.then}},
		})
	}
	code, _ := json.MarshalIndent(map[string]any{"resource": blocks}, "", " ")
	state, _ := json.Marshal(map[string]any{"version": 4, "serial": 1, "lineage": "test", "resources": objects})
	// Even without a refresh, the provider asks DynamoDB for each table.
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"__type": "ResourceNotFoundException"}`, http.StatusBadRequest)
	}))
	defer mock.Close()
	terraform := sandbox(t, map[string]string{"aws.tf": offlineAWS, "main.tf.json": string(code), "terraform.tfstate": string(state)}, mock.URL)
	terraform("plan", "-refresh=false", "-out=plan")
	var plan struct {
		Changes []struct {
			Name   string
			Change struct {
				Paths [][]any `json:"replace_paths"`
			}
		} `json:"resource_changes"`
	}
	decode(t, terraform("show", "-json", "plan"), &plan)
	reasons := map[string][]string{}
	for _, c := range plan.Changes {
		for _, steps := range c.Change.Paths {
			var names []string
			for _, step := range steps {
				if name, ok := step.(string); ok {
					names = append(names, name)
				}
			}
			reasons[c.Name] = append(reasons[c.Name], strings.Join(names, "."))
		}
	}
	return reasons
}

func decode(t *testing.T, text []byte, into any) {
	t.Helper()
	if err := json.Unmarshal(text, into); err != nil {
		t.Fatal(err)
	}
}
