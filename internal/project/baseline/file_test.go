package baseline_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/internal/project/baseline"
	"github.com/driftvet/driftvet/internal/project/footprint"
)

func TestAnyTextSurvivesTheFile(t *testing.T) {
	owners := [2]footprint.Owner{{File: "a b/é.yml", Name: "\"<x>\"\n\x1b"}, {File: "z.yml", Type: "file"}}
	web, before := footprint.Target{Label: "group wéb", Hosts: "a\nb"}, footprint.Target{Label: "group wéb", Hosts: "a"}
	twice := footprint.Entry{
		Key:   baseline.Key{Rule: "r", Resource: "/srv/日本", Owners: owners},
		Reach: []footprint.Reach{{Target: web, Through: "a.yml"}, {Target: web, Through: "b.yml"}, {Target: before}},
	}
	var written baseline.Baseline
	for _, e := range []footprint.Entry{
		twice, twice,
		{Key: baseline.Key{Rule: "idle", Owners: [2]footprint.Owner{owners[1]}, Possible: true}, Reach: []footprint.Reach{{}}},
		{Key: baseline.Key{Rule: "of version 1", Owners: [2]footprint.Owner{owners[1]}}},
	} {
		written = append(written, baseline.Entry{Entry: &e, Targets: []footprint.Target{web, before}})
	}
	data, err := written.Encode()
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{string(data), "\ufeff" + strings.ReplaceAll(string(data), "\n", "\r\n")} {
		if read, err := baseline.Parse("b.json", []byte(text)); err != nil || !reflect.DeepEqual(read, written) {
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
		`{"version": 3, "new": {}}`: "upgrade driftvet",
		head + `{"rule":"r","owners":[{"file":"a"}],"reach":{"web":[]},"count":1}]}`: `"targets" does not list`,
	} {
		if _, err := baseline.Parse("b.json", []byte(text)); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("%q: got %v, want %q", text, err, fault)
		}
	}
}
