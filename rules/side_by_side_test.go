package rules_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

// Both rules ask the same comparison what is new, which the race detector watches.
func TestRulesShareOneComparison(t *testing.T) {
	const files = 200
	load := func(version string) *graph.Graph {
		text := "- hosts: all\n  tasks:\n"
		for i := range files {
			text += fmt.Sprintf(`  - file: {path: /a%[1]d, mode: "0600"}
  - file: {path: /a%[1]d, mode: "0644"}
  - copy: {dest: /b%[1]d, content: %[2]s, force: false}
  - lineinfile: {path: /b%[1]d, line: a}
`, i, version)
		}
		g, err := parser.Load(t.Context(), fstest.MapFS{"site.yml": {Data: []byte(text)}}, parser.Options{Trace: true})
		if err != nil {
			t.Fatal(err)
		}
		return g
	}
	since := &graph.Revision{Graph: load("old"), Name: "HEAD", Changed: map[string]bool{"site.yml": true}}
	parts, _, err := rules.RunWith(load("new"), rules.All(), rules.Options{Since: since})
	counts := map[string]int{}
	for _, part := range parts {
		counts[part.Rule]++
	}
	if err != nil || counts["ownership-conflict"] != files || counts["order-dependence"] != files {
		t.Errorf("got %v, %v", counts, err)
	}
}
