package report_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/ui/report"
	"github.com/driftvet/driftvet/rules"
)

// everyFormat returns each report by its format's name, and the job summary as "md".
func everyFormat(t *testing.T, g *graph.Graph, findings ...rules.Finding) map[string]string {
	t.Helper()
	result, reports := &check.Result{Graph: g, Findings: findings}, map[string]string{}
	for _, format := range report.Formats() {
		var out bytes.Buffer
		if err := format.Write(&out, result, report.Options{Version: "1.2.3"}); err != nil {
			t.Fatal(err)
		}
		reports[format.Name] = out.String()
	}
	var out bytes.Buffer
	if err := report.Markdown(&out, result); err != nil {
		t.Fatal(err)
	}
	reports["md"] = out.String()
	return reports
}

func TestFormats(t *testing.T) {
	fight := conflict()
	fight.Owners, fight.Resource, fight.Fingerprint = []*graph.Owner{{}, {}}, "/etc/app/shared.conf", "f1"
	latest := at(find(&graph.File{Path: "a,b:c.yml", Text: "- apt: {name: é, state: latest}\n"}, "latest"), "")
	latest.Message, latest.Fingerprint = "100% new", "f2"
	latest.Fixes = []rules.Fix{{Message: "use present", Unsafe: true, Edits: []rules.Edit{{Span: latest.At.Span, NewText: "present"}}}}
	reports := everyFormat(t, &graph.Graph{Read: map[string]int{"role": 2}}, latest, fight)
	for _, name := range []string{"json", "github", "gitlab", "md", "sarif", "text"} {
		golden(t, "formats."+name, reports[name])
	}
}

func TestEmptyReportsHoldNoNull(t *testing.T) {
	reports := everyFormat(t, &graph.Graph{})
	if reports["gitlab"] != "[]\n" || reports["github"] != "" || strings.Contains(reports["json"], "null") || !json.Valid([]byte(reports["json"])) {
		t.Errorf("got %q", reports)
	}
}

func TestNoFormatShowsASecret(t *testing.T) {
	file := &graph.File{Path: "a.yml", Text: "pw: SECRET\nb: c\n"}
	secret := find(file, "SECRET")
	finding := at(find(file, "b: c"), "", graph.Origin{Name: "pw", Value: graph.Text("SECRET"), At: secret})
	finding.Fixes = []rules.Fix{{Message: "quote it", Secret: true, Edits: []rules.Edit{{Span: secret, NewText: "'SECRET'"}}}}
	for name, got := range everyFormat(t, &graph.Graph{Secrets: []graph.Span{secret}}, finding) {
		if strings.Contains(got, "SECRET") {
			t.Errorf("%s shows the secret:\n%s", name, got)
		}
	}
}

func TestTextStartsNoCommandAndClosesNoFence(t *testing.T) {
	const odd = "::x,line=9::%0A\r\n::warning::##[group]\n```\n<b>"
	file := &graph.File{Path: odd, Text: "a"}
	finding := at(find(file, "a"), odd)
	finding.Message, finding.Help, finding.Notes = odd, odd, []string{"````", odd}
	g := &graph.Graph{Gaps: []graph.Gap{{Kind: "missing role", Name: odd, At: find(file, "a")}}}
	reports := everyFormat(t, g, finding)
	if got := reports["github"]; !regexp.MustCompile(`^::warning file=[^:,\r\n]*,line=1,[^:\r\n]*::.*%250A[^\r\n]*\n$`).MatchString(got) {
		t.Errorf("got %q", got)
	}
	if got := summary(t, &check.Result{Graph: g}, true); regexp.MustCompile(`(?m)^\s*::|##\[`).MatchString(got) {
		t.Errorf("the summary holds a command: %q", got)
	}
	if parts := strings.Split(reports["md"], "``````"); len(parts) != 3 || strings.Contains(parts[0]+parts[2], "<b>") {
		t.Errorf("text left its block:\n%s", reports["md"])
	}
}

func TestJobSummaryIsBoundedAndKeepsOrphans(t *testing.T) {
	orphan := conflict()
	orphan.Rule, orphan.Level = "orphaned-resource", rules.Warning
	got := everyFormat(t, &graph.Graph{}, append(slices.Repeat([]rules.Finding{conflict()}, 1000), orphan)...)["md"]
	if len(got) > 257<<10 || !strings.Contains(got, "orphaned-resource") || !strings.Contains(got, "Not shown") {
		t.Errorf("got %d bytes, ending %q", len(got), got[len(got)-100:])
	}
}

// many returns findings of one rule on the lines of one file.
func many(rule string, level rules.Level, path string, count int) (findings []rules.Finding) {
	file := &graph.File{Path: path, Text: strings.Repeat("a\n", count)}
	for i := range count {
		f := at(graph.Span{File: file, Start: 2 * i, End: 2*i + 1}, "")
		f.Rule, f.Level = rule, level
		findings = append(findings, f)
	}
	return findings
}

func TestAnnotationsAreSpreadAndCounted(t *testing.T) {
	fight := conflict()
	fight.Level, fight.Owners = rules.Warning, []*graph.Owner{{}, {}}
	got := everyFormat(t, &graph.Graph{}, slices.Concat(
		many("common", rules.Warning, "a.yml", 20), many("common", rules.Warning, "b.yml", 1), many("rare", rules.Warning, "c.yml", 1),
		[]rules.Finding{fight}, many("minor", rules.Note, "d.yml", 10), many("grave", rules.Error, "e.yml", 2))...)["github"]
	for text, want := range map[string]int{
		"::warning ": 10, "::notice ": 10, "::error ": 2, "file=b.yml": 1, "file=c.yml": 1, "file=roles/app": 1, "the other side": 0,
		"::1 note, 13 warnings left out": 1, "\nwarning[common] a.yml:": 13,
	} {
		if count := strings.Count(got, text); count != want {
			t.Errorf("%q appears %d times, want %d, in\n%s", text, count, want, got)
		}
	}
}

func TestManyNotesFold(t *testing.T) {
	result := &check.Result{Graph: &graph.Graph{}, Findings: slices.Concat(
		many("many", rules.Note, "a.yml", 11), many("many", rules.Warning, "b.yml", 11), many("few", rules.Note, "c.yml", 10))}
	for fold, want := range map[bool][4]int{true: {0, 11, 10, 1}, false: {11, 11, 10, 0}} {
		var out strings.Builder
		if err := report.Text.Write(&out, result, report.Options{Fold: fold}); err != nil {
			t.Fatal(err)
		}
		for i, text := range []string{"a.yml", "b.yml", "c.yml", "note[many]: 11 notes (-v lists them)\n"} {
			if count := strings.Count(out.String(), text); count != want[i] {
				t.Errorf("with Fold %v, %q appears %d times, want %d", fold, text, count, want[i])
			}
		}
	}
}
