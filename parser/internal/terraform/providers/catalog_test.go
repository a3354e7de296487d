package providers_test

import (
	"testing"
	"testing/fstest"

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

func conflictsOf(t *testing.T, config string) []rules.Finding {
	t.Helper()
	g, err := parser.Load(t.Context(), fstest.MapFS{"main.tf": {Data: []byte(config + otherProvider)}}, parser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range g.Problems {
		t.Fatalf("%s\n%s", problem.Cause, config)
	}
	findings, err := rules.Run(g, rules.All())
	if err != nil {
		t.Fatal(err)
	}
	var conflicts []rules.Finding
	for _, finding := range findings {
		if finding.Rule == "ownership-conflict" && !finding.Possible {
			conflicts = append(conflicts, finding)
		}
	}
	return conflicts
}

func TestEveryCatalogRowFires(t *testing.T) {
	for _, sample := range providers.Samples() {
		t.Run(sample.Name, func(t *testing.T) {
			if found := conflictsOf(t, sample.First+sample.Second); len(found) != 1 || found[0].Level != rules.Error {
				t.Errorf("want one error, got %v in\n%s%s", found, sample.First, sample.Second)
			}
			for _, quiet := range []string{sample.First + sample.Elsewhere, sample.HandedOver + sample.Second} {
				for _, finding := range conflictsOf(t, quiet) {
					t.Errorf("false alarm: %s in\n%s", finding.Message, quiet)
				}
			}
		})
	}
}
