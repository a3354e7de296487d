package terraform

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/driftvet/driftvet/graph"
)

// TestProjects compares each project in testdata with its file "want", as written and with a BOM and CRLF.
func TestProjects(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no projects: %v", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			plain, windows := files{}, files{}
			for _, file := range archive.Files {
				plain[file.Name] = string(file.Data)
				windows[file.Name] = "\uFEFF" + strings.ReplaceAll(string(file.Data), "\n", "\r\n")
			}
			for _, project := range []files{plain, windows} {
				if got := describe(load(t, project, Options{})); got != plain["want"] {
					t.Fatalf("got\n%swant\n%s", got, plain["want"])
				}
			}
		})
	}
}

func TestBudgets(t *testing.T) {
	chain := func(length int, link string) string {
		text := "locals {\nv0 = \"0123456789abcdef\"\n"
		for i := range length {
			text += fmt.Sprintf("v%d = %s\n", i+1, strings.ReplaceAll(link, "@", fmt.Sprintf("local.v%d", i)))
		}
		return text + fmt.Sprintf("}\nresource \"t\" \"r\" { v = local.v%d }", length)
	}
	for name, text := range map[string]string{
		"count":      `resource "t" "r" { count = 1e12 }`,
		"lists":      chain(80, "[@, @]"),
		"text":       chain(80, `"${@}${@}"`),
		"replace":    chain(20, `replace(@, "", @)`),
		"references": chain(2*maxDepth, "@"),
		"product":    `resource "t" "r" { v = setproduct(range(999), range(999), range(999)) }`,
		"loops":      "locals { n = range(999) }\n" + `resource "t" "r" { v = [for a in local.n : [for b in local.n : [for c in local.n : 1 if false]]] }`,
	} {
		g := loadClean(t, files{"main.tf": text})
		if len(g.Runs[0].Owners) != 1 || !slices.ContainsFunc(g.Gaps, func(gap graph.Gap) bool { return gap.Kind == "exhausted budget" }) {
			t.Errorf("%s: %d owners, gaps %v", name, len(g.Runs[0].Owners), g.Gaps)
		}
	}
}

// Each block is behind a switch of its own. The work on them ends at maxTrialSteps, and what is left out is counted.
func TestWorkOnFeaturesIsBounded(t *testing.T) {
	const blocks = 40
	for name, test := range map[string]struct {
		count, argument string
		isCut           bool
	}{
		"cheap":              {"1", "1", false},
		"costly to evaluate": {"1", "WORK", true},
		"costly to find":     {"min(1, WORK)", "1", true},
	} {
		var text strings.Builder
		for i := range blocks {
			fmt.Fprintf(&text, "variable \"on%d\" { default = false }\nresource \"t\" \"r%[1]d\" {\ncount = var.on%[1]d ? %s : 0\nv = %s\n}\n", i, test.count, test.argument)
		}
		g := loadClean(t, files{"main.tf": strings.ReplaceAll(text.String(), "WORK", "length([for a in range(100) : [for b in range(100) : b]])")})
		turnedOn := len(slices.DeleteFunc(slices.Clone(g.Runs[0].Owners), func(owner *graph.Owner) bool { return len(owner.Setup) == 0 }))
		if turnedOn == 0 || (turnedOn < blocks) != test.isCut || (len(g.Gaps) > 0) != test.isCut {
			t.Errorf("%s: %d of %d blocks are turned on, with %d gaps", name, turnedOn, blocks, len(g.Gaps))
		}
		for _, gap := range g.Gaps {
			if gap.Kind != featureGap {
				t.Errorf("%s: the run itself has the gap %s", name, gap.Kind)
			}
		}
	}
}

func TestDeepNestingIsAProblem(t *testing.T) {
	const depth = 3 * 5000
	for name, text := range map[string]string{
		"brackets.tf":      "locals { a = " + strings.Repeat("[", depth) + strings.Repeat("]", depth) + " }",
		"negations.tf":     "locals { a = " + strings.Repeat("!", depth) + "true }",
		"conditions.tf":    "locals { a = " + strings.Repeat("true ? 1 : ", depth) + "2 }",
		"directives.tf":    `locals { a = "` + strings.Repeat("%{if true}", depth) + strings.Repeat("%{endif}", depth) + `" }`,
		"arrays.tf.json":   `{"locals": {"a": ` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + "}}",
		"template.tf.json": `{"locals": {"a": "${` + strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth) + `}"}}`,
	} {
		if g := load(t, files{name: text}, Options{}); len(g.Problems) != 1 || !strings.Contains(g.Problems[0].Cause, "dep") && !strings.Contains(g.Problems[0].Cause, "deep") {
			t.Errorf("%s: %d problems", name, len(g.Problems))
		}
	}
	loadClean(t, files{"wide.tf": "locals { a = [" + strings.Repeat("[-1], ", depth) + "] }"})
}
