package check_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/check"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

func only(run func(*analysis.Pass)) []rules.Rule {
	return []rules.Rule{rules.New("r", rules.Error, "r", func(pass *analysis.Pass, _ *graph.Graph) { run(pass) })}
}

func TestWhatIsShown(t *testing.T) {
	in := func(path string) graph.Span { return graph.Span{File: &graph.File{Path: path}} }
	rule := only(func(pass *analysis.Pass) {
		owner := &graph.Owner{Run: &graph.Run{}, At: in("roles/a/x.yml"), Via: &graph.Step{Parent: &graph.Step{At: in("site.yml")}}}
		rules.Report(pass, rules.Finding{
			At: rules.Location{Span: owner.At}, Related: []rules.Location{{Span: in("roles/b/x.yml")}}, Owners: []*graph.Owner{owner},
		})
		rules.Report(pass, rules.Finding{At: rules.Location{Span: in("maybe.yml")}, Possible: true})
	})
	for _, test := range []struct {
		scope            string
		possible         bool
		shown, elsewhere int
	}{
		{"", false, 1, 0},
		{"", true, 2, 0},
		{".", false, 1, 0},
		{"roles/a", true, 1, 1},
		{"other roles/b/x.yml", false, 1, 0},
		{"site.yml", false, 1, 0},
		{"role", false, 0, 1},
	} {
		options := check.Options{Rules: rule, Scope: strings.Fields(test.scope), Load: parser.Options{Possible: test.possible}}
		result, err := check.Run(t.Context(), fstest.MapFS{}, options)
		if err != nil {
			t.Fatal(err)
		}
		if len(result.Findings) != test.shown || result.OutOfScope != test.elsewhere {
			t.Errorf("%+v: %d shown and %d elsewhere", test, len(result.Findings), result.OutOfScope)
		}
	}
}

func TestAPanicIsAnError(t *testing.T) {
	_, err := check.Run(t.Context(), fstest.MapFS{}, check.Options{Rules: only(func(*analysis.Pass) { panic("oops") })})
	if err == nil || !strings.Contains(err.Error(), "internal error") {
		t.Errorf("got %v", err)
	}
}

func TestCancellingDoesNotWaitForARule(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stuck := only(func(*analysis.Pass) {
		cancel()
		<-t.Context().Done()
	})
	if _, err := check.Run(ctx, fstest.MapFS{}, check.Options{Rules: stuck}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSelect(t *testing.T) {
	known := []rules.Rule{{ID: "state-latest"}, {ID: "shared-ownership", OffByDefault: true}, {ID: "parse-error"}}
	for _, test := range []struct{ selected, ignored, want string }{
		{"", "", "state-latest parse-error"},
		{"", "state-latest", "parse-error"},
		{"shared-ownership", "", "shared-ownership parse-error"},
		{"all", "parse-error", "state-latest shared-ownership"},
		{"state-latest", "state-latest", "every selected rule is also ignored, so there is nothing to run"},
		{"State_Lates", "", `unknown rule "State_Lates"; did you mean "state-latest"?`},
		{"", "ownership", `unknown rule "ownership"; did you mean "shared-ownership"?`},
		{"xyz", "", `unknown rule "xyz"; "driftvet rules" lists them`},
	} {
		chosen, err := check.Select(known, strings.Fields(test.selected), strings.Fields(test.ignored))
		var got []string
		for _, rule := range chosen {
			got = append(got, rule.ID)
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
