package providers_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/fate"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/parser/internal/terraform/providers"
	"github.com/driftvet/driftvet/rules"
)

const otherProvider = `
provider "other" {
  alias   = "one"
  project = "other"
  assume_role { role_arn = "arn:aws:iam::222222222222:role/admin" }
}
`

func findingsOf(t *testing.T, rule, config string) []rules.Finding {
	t.Helper()
	g, err := parser.Load(t.Context(), fstest.MapFS{"main.tf": {Data: []byte(config + otherProvider)}}, parser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range g.Problems {
		t.Fatalf("%s\n%s", problem.Cause, config)
	}
	findings, err := rules.Run(g, slices.DeleteFunc(rules.All(), func(r rules.Rule) bool { return r.ID != rule }))
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(findings, func(finding rules.Finding) bool { return finding.Possible })
}

func TestEveryRecordFires(t *testing.T) {
	for _, sample := range providers.Samples() {
		t.Run(sample.Name, func(t *testing.T) {
			found := findingsOf(t, sample.Rule, sample.Fires)
			if len(found) != 1 || !slices.ContainsFunc(found[0].Reports, func(f *rules.Finding) bool { return strings.Contains(f.Message, sample.Mentions) }) {
				t.Fatalf("want one finding with %q, got %v in\n%s", sample.Mentions, found, sample.Fires)
			}
			if sample.Rule == "ownership-conflict" && found[0].Level != rules.Error && !strings.Contains(sample.Fires, "data.") {
				t.Errorf("want an error, got a %s in\n%s", found[0].Level, sample.Fires)
			}
			for _, quiet := range sample.Quiet {
				for _, finding := range findingsOf(t, sample.Rule, quiet) {
					t.Errorf("false alarm: %s in\n%s", finding.Message, quiet)
				}
			}
		})
	}
}

func TestEveryReplacingArgumentReplaces(t *testing.T) {
	load := func(config string) *graph.Graph {
		g, err := parser.Load(t.Context(), fstest.MapFS{"main.tf": {Data: []byte(config)}}, parser.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return g
	}
	for _, edit := range providers.ReplacingEdits() {
		report := fate.Of(load(edit.Now), &graph.Revision{Graph: load(edit.Then), Changed: map[string]bool{"main.tf": true}})
		if f := report.Roots[0].Fates[0]; f.Action != fate.Replaced || f.Sureness != fate.Sure {
			t.Errorf("%s: the action is %d, with sureness %d", edit.Name, f.Action, f.Sureness)
		}
	}
}
