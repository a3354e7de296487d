package released_test

import (
	"bytes"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
	"github.com/driftvet/driftvet/sarif"
)

// TestNamesBesideTheExample uses what the page tells of in prose.
func TestNamesBesideTheExample(t *testing.T) {
	project := fstest.MapFS{
		"site.yml": {Data: []byte("- {hosts: all, tasks: [{file: {path: '/{{ dir }}/{{ name }}', mode: '0600'}}, {apt: {name: a, state: latest}}]}")},
		"hosts":    {Data: []byte("web1")},
	}
	g, err := parser.Load(t.Context(), project, parser.Options{Inventories: []string{"hosts"}, ExtraVars: []string{"name=a"}})
	if err != nil || len(g.Problems) > 0 || len(g.Secrets) > 0 {
		t.Fatal(err, g.Problems, g.Secrets)
	}
	own := rules.Rule{ID: "own", Level: rules.Error, OffByDefault: true, Analyzer: &analysis.Analyzer{
		Name: "own", Doc: "reports the first claim", Requires: []*analysis.Analyzer{rules.Graph},
		Run: func(pass *analysis.Pass) (any, error) {
			run := pass.ResultOf[rules.Graph].(*graph.Graph).Runs[0]
			claim := run.Owners[0].Claims[0]
			key, _ := graph.Text(claim.Resource.Key).Text()
			if !run.Fragment && !graph.Known(key) && graph.Compare(graph.Text(key), graph.Text("/etc/a")) == graph.Undecided {
				words := []string{graph.Display(key), claim.Says, claim.Demand.String(), claim.When.String()}
				rules.Report(pass, rules.Finding{Message: strings.Join(words, "; "), At: rules.Location{Span: claim.Owner.At}})
			}
			return nil, nil
		},
	}}
	chosen := append(rules.All(), own)
	findings, err := rules.RunExcept(g, chosen, func(f rules.Finding) bool { return f.Rule == "state-latest" })
	if err != nil || len(findings) != 1 {
		t.Fatal(err, findings)
	}
	var out bytes.Buffer
	if err := sarif.Write(&out, findings, sarif.Options{Rules: chosen}); err != nil {
		t.Fatal(err)
	}
	if want := `/a; gets mode 0600; \"0600\"; always`; !strings.Contains(out.String(), want) {
		t.Errorf("the report lacks %s:\n%s", want, findings[0].Message)
	}
}
