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
