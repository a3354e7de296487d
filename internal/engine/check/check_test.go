package check_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/config"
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
		options := check.Options{Config: config.Config{Rules: rule, Load: parser.Options{Possible: test.possible}}, Scope: strings.Fields(test.scope)}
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
	_, err := check.Run(t.Context(), fstest.MapFS{}, check.Options{Config: config.Config{Rules: only(func(*analysis.Pass) { panic("oops") })}})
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
	if _, err := check.Run(ctx, fstest.MapFS{}, check.Options{Config: config.Config{Rules: stuck}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
