package report_test

import (
	"bytes"
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/ui/report"
	"github.com/driftvet/driftvet/rules"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func golden(t *testing.T, name, got string) {
	t.Helper()
	name = "testdata/" + name
	if *update {
		if err := os.WriteFile(name, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	if difference := diff.Diff(name, want, "got", []byte(got)); difference != nil {
		t.Errorf("%s", difference)
	}
}

func find(file *graph.File, text string) graph.Span {
	start := strings.Index(file.Text, text)
	return graph.Span{File: file, Start: start, End: start + len(text)}
}

func at(span graph.Span, label string, origins ...graph.Origin) rules.Finding {
	return rules.Finding{Rule: "r", Level: rules.Warning, Message: "m", At: rules.Location{Span: span, Label: label, Origins: origins}}
}

func text(t *testing.T, g *graph.Graph, color bool, findings ...rules.Finding) string {
	t.Helper()
	var out bytes.Buffer
	if err := report.Text.Write(&out, &check.Result{Graph: g, Findings: findings}, report.Options{Color: color}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func conflict() rules.Finding {
	app := &graph.File{Path: "roles/app/tasks/main.yml", Text: strings.Repeat("\n", 13) + "    mode: \"0644\"\n"}
	base := &graph.File{Path: "roles/base/tasks/main.yml", Text: strings.Repeat("\r\n", 5) + "    mode: \"{{ base_mode }}\"\r\n"}
	defaults := &graph.File{Path: "roles/base/defaults/main.yml", Text: "---\nbase_mode: \"0600\"\n"}
	return rules.Finding{
		Rule: "ownership-conflict", Level: rules.Error,
		Message: "/etc/app/shared.conf gets mode 0644 here and 0600 from role base, so every run changes it",
		At:      rules.Location{Span: find(app, `mode: "0644"`), Label: "role app"},
		Related: []rules.Location{{
			Span: find(base, `mode: "{{ base_mode }}"`), Label: "role base",
			Origins: []graph.Origin{{Name: "base_mode", Value: graph.Text("0600"), At: find(defaults, "base_mode")}},
		}},
		Notes: []string{"both run on group web, through site.yml"},
		Help:  "let one role own the file, and give the other a variable or a drop-in file",
	}
}

func TestConflict(t *testing.T) {
	plain := text(t, &graph.Graph{}, false, conflict())
	golden(t, "conflict.txt", plain)
	colored := text(t, &graph.Graph{}, true, conflict())
	if stripped := regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(colored, ""); colored == plain || stripped != plain {
		t.Errorf("colour must add sequences and nothing else:\n%q", colored)
	}
}

func TestExcerpts(t *testing.T) {
	line := func(source, marked, label string) rules.Finding {
		return at(find(&graph.File{Path: "a.yml", Text: source}, marked), label)
	}
	filler := strings.Repeat("0123456789", 20)
	origins := line("a: b\n", "b", "")
	origins.Possible, origins.Level = true, rules.Note
	origins.At.Origins = []graph.Origin{
		{Name: "long", Value: graph.Text(filler)}, {Name: "lines", Value: graph.Text("one\ntwo\n")}, {Name: "third"},
	}
	golden(t, "excerpts.txt", text(t, &graph.Graph{}, false,
		line("\ta\t= here\n", "here", "tabs"),
		line("{名前: \"e\u0301👩‍💻\", b: 日本}\n", "b: 日本", "wide and combining characters"),
		line("a: \x1b\xff\u202e here\n", "here", "escapes"),
		line("a: |  \n  one\n", "a: |  \n  one", "several lines"),
		line(filler+" here "+filler, "here", "far into a long line"),
		line("a: "+filler, filler, "a long span"),
		line(strings.Repeat("\n", 999)+"a: b", "b", "a wide gutter"),
		line("", "", "an empty file"),
		origins,
	))
}

func TestSecretsAreMasked(t *testing.T) {
	file := &graph.File{Path: "a.yml", Text: "- user: {password: SECRET1, state: x}\npw: SECRET2\nb: |\n  SECRET3\n  SECRET4\n"}
	broken := &graph.File{Path: "broken.yml", Text: "password: \"SECRET5\n"}
	g := &graph.Graph{
		Secrets: []graph.Span{
			find(file, "SECRET2"), find(file, "CRET1"), find(file, "SECRE"), find(file, "|\n  SECRET3\n  SECRET4"),
		},
		Problems: []graph.Problem{{At: find(broken, `"`)}},
	}
	state := find(file, "state: x")
	derived := graph.Origin{Name: "url", Value: graph.Text("u:SECRET2@h"), At: state}
	noLog := at(state, "no_log", derived)
	noLog.Owners = []*graph.Owner{{Secret: true}}
	got := text(t, g, false,
		at(state, "beside a secret"),
		at(find(file, "CRET1"), "in a secret", derived),
		at(find(file, "SECRET4"), "in a block"),
		at(state, "secret origin", derived, graph.Origin{Name: "pw", Value: graph.Text("SECRET2"), At: find(file, "pw: S")}),
		at(state, "secret value", graph.Origin{Name: "v", Value: graph.Text("SECRET6").AsSecret()}),
		noLog,
		at(find(broken, `"`), ""),
	)
	if strings.Contains(got, "CRE") {
		t.Errorf("a secret shows:\n%s", got)
	}
	golden(t, "secrets.txt", got)
}

func TestUsersTextIsEscaped(t *testing.T) {
	const hostile = "\x1b]0;x\a\u009b\u202e\u2066\r"
	file := &graph.File{Path: hostile, Text: hostile}
	finding := at(find(file, hostile), hostile, graph.Origin{Name: hostile, Value: graph.Text(hostile), At: find(file, "x")})
	finding.Message, finding.Help, finding.Notes = hostile, hostile, []string{hostile}
	g := &graph.Graph{Gaps: []graph.Gap{{Kind: "missing role", Name: hostile, At: find(file, "x")}}}
	got := text(t, g, false, finding) + summary(t, &check.Result{Graph: g}, true)
	if strings.ContainsAny(got, "\x1b\a\u009b\u202e\u2066\r") || !strings.Contains(got, `\x1b]0;x\a\u009b\u202e\u2066\r`) {
		t.Errorf("got %q", got)
	}
}

func summary(t *testing.T, result *check.Result, verbose bool) string {
	t.Helper()
	var out bytes.Buffer
	if err := report.Summary(&out, result, verbose); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestSummary(t *testing.T) {
	file := &graph.File{Path: "site.yml", Text: "a\nb\n"}
	run := func(kind string, keys ...string) *graph.Run {
		owner := &graph.Owner{At: find(file, "b")}
		for _, key := range keys {
			owner.Claims = append(owner.Claims, &graph.Claim{Owner: owner, Resource: graph.Resource{Kind: kind, Key: key}, Aspect: graph.Exists})
		}
		return &graph.Run{Owners: []*graph.Owner{owner}}
	}
	d := graph.Symbol(graph.Input, "d")
	hypothetical := run(graph.FileKind, d)
	hypothetical.Hypothetical = true
	result := &check.Result{
		Findings:   []rules.Finding{{Level: rules.Note}, {Level: rules.Error}, {Level: rules.Error}},
		OutOfScope: 1,
		Graph: &graph.Graph{
			Read:     map[string]int{"playbook": 1, "inventory": 2, "role": 3},
			Problems: []graph.Problem{{}},
			Gaps:     []graph.Gap{{Kind: "missing role", Name: "x", At: find(file, "a")}, {Kind: "missing role", Name: "y"}},
			Runs: []*graph.Run{
				run(graph.FileKind, "/", d+"/a.conf", "/"+d+"/"+d), run(graph.FileKind, "/"), run("package", "curl"), hypothetical,
			},
		},
	}
	golden(t, "summary.txt", summary(t, result, false)+"\n"+summary(t, result, true))
}

func TestTallyPutsThePluralOnTheHeadNoun(t *testing.T) {
	got := report.Tally(map[string]int{"fact for an unknown host": 2, "unknown choice of variable files": 3})
	if want := "2 facts for an unknown host, 3 unknown choices of variable files"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
