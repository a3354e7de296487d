package rules_test

import (
	"reflect"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/rules"
)

func TestSuggestedFixesReachTheFinding(t *testing.T) {
	own := graph.Span{File: &graph.File{Path: "a.yml", Text: "a: b\n"}, Start: 3, End: 4}
	installed := graph.Span{File: &graph.File{Path: "theirs.yml", Text: "a: b\n"}, Start: 3, End: 4}
	g := &graph.Graph{Secrets: []graph.Span{own}, Runs: []*graph.Run{{Owners: []*graph.Owner{{At: installed, Installed: true}}}}}
	findings, err := rules.Run(g, []rules.Rule{rules.New("mine", rules.Warning, "reports", func(pass *analysis.Pass, _ *graph.Graph) {
		diagnostic := analysis.Diagnostic{Pos: rules.Pos(pass, own), Message: "m"}
		for _, at := range []graph.Span{installed, {}, own} {
			edit := analysis.TextEdit{Pos: rules.Pos(pass, at), End: rules.Pos(pass, at) + 1, NewText: []byte("c")}
			diagnostic.SuggestedFixes = append(diagnostic.SuggestedFixes, analysis.SuggestedFix{Message: "use c", TextEdits: []analysis.TextEdit{edit}})
		}
		pass.Report(diagnostic)
	})})
	want := []rules.Fix{{Message: "use c", Edits: []rules.Edit{{Span: own, NewText: "c"}}, Unsafe: true, Secret: true}}
	if err != nil || len(findings) != 1 || !reflect.DeepEqual(findings[0].Fixes, want) {
		t.Errorf("got %+v, %v", findings, err)
	}
}
