package baseline_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/internal/baseline"
)

func TestAnyTextSurvivesTheFile(t *testing.T) {
	owners := [2]baseline.Owner{{File: "a b/é.yml", Name: "\"<x>\"\n\x1b"}, {File: "z.yml", Type: "file"}}
	written := baseline.Baseline{
		{Rule: "r", Resource: "/srv/日本", Owners: owners}:                  2,
		{Rule: "r", Owners: [2]baseline.Owner{owners[1]}, Possible: true}: 1,
	}
	data, err := written.Encode()
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{string(data), "\ufeff" + strings.ReplaceAll(string(data), "\n", "\r\n")} {
		if read, err := baseline.Parse("b.json", []byte(text)); err != nil || !maps.Equal(read, written) {
			t.Errorf("got %v (%v) from\n%s", read, err, text)
		}
	}
}

func TestFaults(t *testing.T) {
	const head = "{\"version\": 1,\n\"findings\": [\n"
	for text, fault := range map[string]string{
		"":                          "b.json:1: not a baseline",
		head + "<<<<<<< HEAD\n":     "b.json:3: not a baseline: the JSON is broken",
		head + `{"count": "1"}]}`:   "b.json:3: not a baseline: findings.count holds the wrong kind",
		head + `{"line": 1}]}`:      `unknown field "line"`,
		head + `{"rule": "r"}]}`:    "entry 1 needs",
		`{"name": "a package"}`:     `expected "version" and "findings"`,
		`[]`:                        `expected "version" and "findings"`,
		`{"version": 2, "new": {}}`: "upgrade driftvet",
	} {
		if _, err := baseline.Parse("b.json", []byte(text)); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("%q: got %v, want %q", text, err, fault)
		}
	}
}
