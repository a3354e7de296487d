package rules_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/rules"
)

// ownersIn makes an owner of each word.
func ownersIn(text string) []*graph.Owner {
	file, run := &graph.File{Path: "site.yml", Text: text}, &graph.Run{}
	offset := 0
	for word := range strings.FieldsSeq(text) {
		start := offset + strings.Index(text[offset:], word)
		offset = start + len(word)
		run.Owners = append(run.Owners, &graph.Owner{Run: run, Name: word, At: graph.Span{File: file, Start: start, End: offset}})
	}
	return run.Owners
}

func about(level rules.Level, owners ...*graph.Owner) rules.Finding {
	return rules.Finding{Level: level, Message: "m", At: rules.Location{Span: owners[0].At}, Owners: owners}
}

func drive(t *testing.T, reports ...rules.Finding) []rules.Finding {
	t.Helper()
	findings, err := rules.Run(&graph.Graph{}, []rules.Rule{rules.New("my-rule", rules.Warning, "reports", func(pass *analysis.Pass, _ *graph.Graph) {
		for _, report := range reports {
			rules.Report(pass, report)
		}
	})})
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func TestOneFindingPerCause(t *testing.T) {
	o := ownersIn("a b c")
	imagined := *o[2]
	imagined.Run = &graph.Run{Hypothetical: true}
	for want, reports := range map[string][]rules.Finding{
		"a:warning b:warning": {about("", o[1]), about("", o[0]), about("", o[1])},
		"b:error":             {about("", o[0], o[1]), about(rules.Error, o[1], o[0]), about(rules.Error, o[0], o[1])},
		"a:warning a:note":    {about("", o[0], o[1]), about(rules.Note, o[0], o[2])},
		"c:note?":             {about(rules.Error, &imagined)},
		"c:note":              {about(rules.Error, &imagined), about(rules.Note, o[2])},
	} {
		var got []string
		for _, f := range drive(t, reports...) {
			got = append(got, f.At.Text()+":"+string(f.Level)+map[bool]string{true: "?"}[f.Possible])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestFingerprints(t *testing.T) {
	before, after := ownersIn("a b"), ownersIn("new\n\nb\na")
	reworded := about(rules.Error, after[1], after[2])
	reworded.Message = "other"
	if drive(t, about("", before...))[0].Fingerprint != drive(t, reworded)[0].Fingerprint {
		t.Error("moving the owners or rewording the message changed the fingerprint")
	}
	twins := ownersIn("a a b")
	seen := map[string]bool{"": true}
	for _, f := range drive(t, about("", twins[0]), about("", twins[1]), about("", twins[2]), about("", twins[0], twins[2])) {
		seen[f.Fingerprint] = true
	}
	if len(seen) != 5 {
		t.Errorf("four findings have the fingerprints %v", seen)
	}
}

func TestThirdPartyAnalyzer(t *testing.T) {
	owners := ownersIn("a b")
	calls := 0
	last := &analysis.Analyzer{Name: "last", Doc: "finds the last owner", Requires: []*analysis.Analyzer{rules.Graph},
		Run: func(pass *analysis.Pass) (any, error) {
			calls++
			g, _ := pass.ResultOf[rules.Graph].(*graph.Graph)
			return g.Runs[0].Owners[1].At, nil
		}}
	rule := func(id string) rules.Rule {
		return rules.Rule{ID: id, Level: rules.Note, Analyzer: &analysis.Analyzer{Name: id, Doc: "reports it", Requires: []*analysis.Analyzer{last},
			Run: func(pass *analysis.Pass) (any, error) {
				at, _ := pass.ResultOf[last].(graph.Span)
				pass.Reportf(rules.Pos(pass, at), "at %s", pass.Fset.Position(rules.Pos(pass, at)))
				return nil, nil
			}}}
	}
	findings, err := rules.Run(&graph.Graph{Runs: []*graph.Run{owners[0].Run}}, []rules.Rule{rule("two"), rule("one")})
	var got []string
	for _, f := range findings {
		got = append(got, f.Rule+" "+string(f.Level)+" "+f.Message+" "+f.At.File.Text[f.At.Start:])
	}
	if err != nil || calls != 1 || !slices.Equal(got, []string{"one note at site.yml:1:3 b", "two note at site.yml:1:3 b"}) {
		t.Errorf("got %q and %v after %d calls", got, err, calls)
	}
}

func TestRunRefusesBadRules(t *testing.T) {
	quiet := rules.New("quiet", rules.Note, "says nothing", func(*analysis.Pass, *graph.Graph) {})
	failing := rules.Rule{ID: "failing", Analyzer: &analysis.Analyzer{Name: "failing", Doc: "fails",
		Run: func(*analysis.Pass) (any, error) { return nil, errors.New("boom") }}}
	for want, list := range map[string][]rules.Rule{
		"rule quiet is listed twice": {quiet, quiet},
		"rule failing: boom":         {failing},
		"nil":                        {{ID: "empty"}},
	} {
		if _, err := rules.Run(&graph.Graph{}, list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
