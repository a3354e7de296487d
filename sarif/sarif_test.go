package sarif_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	gosarif "github.com/owenrumney/go-sarif/v2/sarif"
	"github.com/rogpeppe/go-internal/diff"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/driftvet/driftvet/docs"
	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/rules"
	"github.com/driftvet/driftvet/sarif"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func find(file *graph.File, text string) graph.Span {
	start := strings.Index(file.Text, text)
	return graph.Span{File: file, Start: start, End: start + len(text)}
}

// sample returns findings of two rules that have no page; only the first is listed.
func sample() ([]rules.Finding, sarif.Options) {
	site := &graph.File{Path: "site.yml", Text: "- hosts: web\r\n  roles: [base, app]\r\n"}
	app := &graph.File{Path: "roles/app/tasks/main.yml", Text: "- copy:\n    dest: /etc/a\n    mode: \"0644\"\n"}
	base := &graph.File{Path: "a:b/é #1?%.yml", Text: "- file: {path: /etc/é😀, mode: \"0600\"}\n"}
	play := &graph.Step{Kind: graph.PlayStep, Name: "web", At: find(site, "hosts: web")}
	owner := func(file *graph.File, module, role string) *graph.Owner {
		return &graph.Owner{
			Type: module, Unit: "role " + role, At: find(file, module),
			Via: &graph.Step{Parent: play, Kind: graph.RoleStep, Name: role, At: find(site, role)},
		}
	}
	other := rules.Location{Span: find(base, `mode: "0600"`), Label: "role [base]"}
	findings := []rules.Finding{{
		Rule: "two-modes", Level: rules.Error, Fingerprint: "0123abcd",
		Message: graph.Symbol(graph.Input, "root") + "/{0}/[a](1)\x1b[2J\u202e gets two modes",
		At:      rules.Location{Span: find(app, `mode: "0644"`), Label: "role app"},
		Related: []rules.Location{other, other, {Label: "nowhere"}},
		Notes:   []string{"both run on group web"},
		Help:    "let one role own the file",
		Owners:  []*graph.Owner{owner(app, "copy", "app"), owner(base, "file", "base")},
	}, {
		Rule: "unlisted", Level: rules.Note, Possible: true, Message: "a span of several lines",
		At:      rules.Location{Span: find(app, app.Text[2:])},
		Related: []rules.Location{{Span: graph.Span{File: &graph.File{Path: "empty.yml"}}}},
	}}
	return findings, sarif.Options{Version: "1.2.3", Rules: []rules.Rule{rules.New("two-modes", rules.Error, "a file gets two modes", nil)}}
}

func write(t *testing.T, findings []rules.Finding, options sarif.Options) ([]byte, *gosarif.Run) {
	t.Helper()
	var out bytes.Buffer
	if err := sarif.Write(&out, findings, options); err != nil {
		t.Fatal(err)
	}
	if err := validate(t, out.Bytes()); err != nil {
		t.Fatal(err)
	}
	var log gosarif.Report
	if err := json.Unmarshal(out.Bytes(), &log); err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), log.Runs[0]
}

func validate(t *testing.T, log []byte) error {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile("testdata/sarif-schema-2.1.0.json")
	if err != nil {
		t.Fatal(err)
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(log))
	if err != nil {
		t.Fatal(err)
	}
	return schema.Validate(value)
}

func TestGolden(t *testing.T) {
	const golden = "testdata/findings.sarif"
	findings, options := sample()
	got, _ := write(t, findings, options)
	if *update {
		if err := os.WriteFile(golden, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	if difference := diff.Diff(golden, want, "got", got); difference != nil {
		t.Errorf("%s", difference)
	}
}

func TestValidationCanFail(t *testing.T) {
	findings, options := sample()
	log, _ := write(t, findings, options)
	for right, wrong := range map[string]string{
		`"level": "note"`:   `"level": "info"`,
		`"startLine": 3`:    `"startLine": 0`,
		`"ruleId"`:          `"ruleName"`,
		`"utf16CodeUnits"`:  `null`,
		`"uri": "site.yml"`: `"uri": "%.yml"`,
	} {
		if validate(t, bytes.Replace(log, []byte(right), []byte(wrong), 1)) == nil {
			t.Errorf("a log with %s in place of %s passes", wrong, right)
		}
	}
}

func TestNoFindingsIsAnEmptyList(t *testing.T) {
	if _, run := write(t, nil, sarif.Options{}); run.Results == nil {
		t.Error("results is null or missing, which means that the tool did not run")
	}
}

func TestRegionsAreOneLineInUTF16(t *testing.T) {
	findings, options := sample()
	_, run := write(t, findings, options)
	for name, test := range map[string]struct {
		at   *gosarif.Location
		want []int
	}{
		"after an emoji": {run.Results[0].RelatedLocations[0], []int{1, 26, 1, 38}},
		"several lines":  {run.Results[1].Locations[0], []int{1, 3, 1, 8}},
		"an empty file":  {run.Results[1].RelatedLocations[0], []int{1, 1, 1, 1}},
	} {
		r := test.at.PhysicalLocation.Region
		if got := []int{*r.StartLine, *r.StartColumn, *r.EndLine, *r.EndColumn}; !slices.Equal(got, test.want) {
			t.Errorf("%s: the region is %v, want %v", name, got, test.want)
		}
	}
}

func TestEveryRuleIsDescribed(t *testing.T) {
	findings, options := sample()
	options.Rules = append(rules.All(), rules.New("two-modes", rules.Note, strings.Repeat("é", 2000), nil))
	_, run := write(t, findings, options)
	for _, rule := range run.Tool.Driver.Rules {
		for _, text := range []string{*rule.ShortDescription.Text, *rule.FullDescription.Text} {
			if n := utf8.RuneCountInString(text); n == 0 || n > 1000 || text[0] == '#' {
				t.Errorf("%s is described as %q", rule.ID, text)
			}
		}
		if page, ok := docs.Rule(rule.ID); *rule.Help.Text == "" || ok && *rule.Help.Markdown != page {
			t.Errorf("%s has the help %q", rule.ID, *rule.Help.Text)
		}
	}
	for _, result := range run.Results {
		if id := run.Tool.Driver.Rules[*result.RuleIndex].ID; id != *result.RuleID {
			t.Errorf("the index of %s points at %s", *result.RuleID, id)
		}
	}
}

func TestErrors(t *testing.T) {
	if sarif.Write(io.Discard, []rules.Finding{{Rule: "adrift"}}, sarif.Options{}) == nil {
		t.Error("a finding with no position is accepted")
	}
	reader, writer := io.Pipe()
	_ = reader.Close()
	if err := sarif.Write(writer, nil, sarif.Options{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed write gives %v", err)
	}
}
