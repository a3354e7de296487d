package parser_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"weak"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

func filesOf(archive *txtar.Archive) fstest.MapFS {
	files := fstest.MapFS{}
	for _, file := range archive.Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return files
}

func differences(a, b fstest.MapFS) []string {
	var changed []string
	for _, name := range slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b))) {
		if a[name] == nil || b[name] == nil || string(a[name].Data) != string(b[name].Data) {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

func describe(t *testing.T, g *graph.Graph) string {
	t.Helper()
	var text strings.Builder
	for _, run := range g.Runs {
		for _, owner := range run.Owners {
			for _, claim := range owner.Claims {
				fmt.Fprintln(&text, run.Entry, run.Target, claim.At.File.Path, claim.At.Start, claim.Resource, claim.Aspect, claim.Says)
			}
		}
	}
	for _, file := range g.Code {
		fmt.Fprintln(&text, file.Path, len(file.Statements), len(file.Includes), file.Walked, file.InIdleRole)
	}
	findings, err := rules.Run(g, rules.All())
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range findings {
		fmt.Fprintln(&text, finding.Rule, finding.At.File.Path, finding.At.Start, finding.Message)
	}
	return text.String()
}

func filesOfCase(t *testing.T, name string) fstest.MapFS {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return filesOf(archive)
}

// reload loads after a change of one file, which a preview may meet first.
func reload(t *testing.T, loader *parser.Loader, files fstest.MapFS, name string, random *rand.Rand) *graph.Graph {
	t.Helper()
	var changed []string
	var err error
	if name == "" || random.IntN(2) == 0 {
		changed = []string{name}
	} else {
		_, err = loader.Preview(t.Context(), files, name)
	}
	if err != nil {
		t.Fatal(err)
	}
	g, err := loader.Load(t.Context(), files, changed)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// TestReloadEqualsAFreshLoad turns one case into another, a file at a time, in a seeded order.
func TestReloadEqualsAFreshLoad(t *testing.T) {
	t.Parallel()
	names, err := filepath.Glob("../testdata/cases/*/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatal("no cases", err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		start := random.IntN(len(names) - 1)
		states := [2]fstest.MapFS{filesOfCase(t, names[start]), filesOfCase(t, names[start+1])}
		loader, current := parser.NewLoader(parser.Options{}), states[0]
		steps := append([]string{""}, differences(states[0], states[1])...)
		for _, name := range steps {
			current = maps.Clone(current)
			if current[name] = states[1][name]; current[name] == nil {
				delete(current, name)
			}
			again := reload(t, loader, current, name, random)
			fresh, err := parser.Load(t.Context(), current, parser.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if got, want := describe(t, again), describe(t, fresh); got != want {
				t.Fatalf("from %s, after %s:\n%s\nwant:\n%s", names[start], name, got, want)
			}
		}
	}
}

func TestReloadKeepsTheRunsThatDidNotReadTheFile(t *testing.T) {
	t.Parallel()
	files := filesOf(txtar.Parse([]byte(`
-- a.yml --
- {hosts: all, roles: [a]}
-- b.yml --
- {hosts: all, roles: [b]}
-- roles/a/tasks/main.yml --
- file: {path: "/{{ name }}", state: directory}
-- roles/a/defaults/main.yml --
name: a
-- roles/b/tasks/main.yml --
- file: {path: /b, state: directory}
-- one/main.tf --
resource "terraform_data" "a" {}
-- two/main.tf --
resource "terraform_data" "a" {}
`)))
	loader := parser.NewLoader(parser.Options{})
	before, err := loader.Load(t.Context(), files, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range [][2]string{
		{"roles/a/tasks/main.yml", "a.yml"}, {"roles/a/defaults/main.yml", "a.yml"}, {"b.yml", "b.yml"}, {"two/main.tf", "two"},
	} {
		files[test[0]] = &fstest.MapFile{Data: append(files[test[0]].Data, "\n"...)}
		after, err := loader.Load(t.Context(), files, test[:1])
		if err != nil {
			t.Fatal(err)
		}
		var remade []string
		for _, run := range after.Runs {
			if !slices.Contains(before.Runs, run) {
				remade = append(remade, run.Entry)
			}
		}
		if !slices.Equal(remade, test[1:]) {
			t.Errorf("an edit of %s made %v again, want %s", test[0], remade, test[1])
		}
		before = after
	}
}

func TestReloadKeepsTheHostsThatDidNotReadTheFile(t *testing.T) {
	t.Parallel()
	files := filesOf(txtar.Parse([]byte(`
-- hosts.ini --
[db]
db1
[web]
web1
-- site.yml --
- {hosts: db, roles: [db]}
- {hosts: web, roles: [web]}
-- roles/db/tasks/main.yml --
- file: {path: /a, mode: "0600"}
-- roles/web/tasks/main.yml --
- file: {path: /a, mode: "0644"}
`)))
	loader := parser.NewLoader(parser.Options{})
	before, err := loader.Load(t.Context(), files, nil)
	if err != nil {
		t.Fatal(err)
	}
	const edited = "roles/web/tasks/main.yml"
	for _, test := range []struct {
		task   string
		remade int
	}{
		{`- file: {path: /b, mode: "0644"}`, 1},
		{`- {file: {path: /a, mode: "0644"}, delegate_to: db1}`, 2},
		{`- file: {path: /a, mode: "0644"}`, 2},
		{`- file: {path: /c, mode: "0644"}`, 1},
	} {
		files[edited] = &fstest.MapFile{Data: []byte(test.task)}
		after, err := loader.Load(t.Context(), files, []string{edited})
		fresh, freshErr := parser.Load(t.Context(), files, parser.Options{})
		if err != nil || freshErr != nil {
			t.Fatal(err, freshErr)
		}
		if got, want := describe(t, after), describe(t, fresh); got != want {
			t.Errorf("after %s:\n%s\nwant:\n%s", test.task, got, want)
		}
		remade := slices.DeleteFunc(slices.Clone(after.Runs), func(run *graph.Run) bool { return slices.Contains(before.Runs, run) })
		if len(remade) != test.remade {
			t.Errorf("%s made %d runs again, want %d", test.task, len(remade), test.remade)
		}
		before = after
	}
}

func TestReloadRepeatsLookups(t *testing.T) {
	t.Parallel()
	files := filesOf(txtar.Parse([]byte(`
-- site.yml --
- hosts: all
  vars: {name: "{{ lookup('file', 'name') }}"}
  tasks:
    - file: {path: "/{{ name }}", state: directory}
    - file: {path: "/{{ item | basename }}", state: directory}
      with_fileglob: "*.conf"
    - copy: {src: tree/, dest: /tree/}
-- files/name --
first
-- files/tree/a --
`)))
	loader := parser.NewLoader(parser.Options{})
	if _, err := loader.Load(t.Context(), files, nil); err != nil {
		t.Fatal(err)
	}
	for _, test := range [][2]string{{"files/name", "/second"}, {"files/new.conf", "/new.conf"}, {"files/tree/b", "/tree/b"}} {
		files[test[0]] = &fstest.MapFile{Data: []byte("second")}
		g, err := loader.Load(t.Context(), files, test[:1])
		if err != nil {
			t.Fatal(err)
		}
		if got := describe(t, g); !strings.Contains(got, test[1]) {
			t.Errorf("after a change of %s, nothing claims %s:\n%s", test[0], test[1], got)
		}
	}
}

func TestReloadGivesARootTheVariableFilesOfAModuleThatIsGone(t *testing.T) {
	module := &fstest.MapFile{Data: []byte("variable \"size\" {}\n")}
	files := fstest.MapFS{"main.tf": module, "old/main.tf": module, "old/terraform.tfvars": {Data: []byte("size = 1\n")}}
	loader := parser.NewLoader(parser.Options{})
	if _, err := loader.Load(t.Context(), files, nil); err != nil {
		t.Fatal(err)
	}
	delete(files, "old/main.tf")
	g, err := loader.Load(t.Context(), files, []string{"old/main.tf"})
	if err != nil || len(g.Runs) != 2 || g.Runs[1].Target != "old/terraform.tfvars" {
		t.Fatalf("%+v, %v", g, err)
	}
}

func TestPreviewWalksTheSmallestRunAlsoBehindASwitch(t *testing.T) {
	files := filesOf(txtar.Parse([]byte(`
-- hosts --
[big]
a
[small]
b
-- site.yml --
- hosts: big
  tasks: [{ping: {}}]
- hosts: all
  roles: [app]
-- roles/app/defaults/main.yml --
app_tls: false
-- roles/app/tasks/main.yml --
- {include_tasks: tls.yml, when: app_tls}
-- roles/app/tasks/tls.yml --
- file: {path: /before}
`)))
	loader := parser.NewLoader(parser.Options{})
	if _, err := loader.Load(t.Context(), files, nil); err != nil {
		t.Fatal(err)
	}
	const edited = "roles/app/tasks/tls.yml"
	files[edited] = &fstest.MapFile{Data: []byte("- file: {path: /after, mode: '0600'}\n")}
	g, err := loader.Preview(t.Context(), files, edited)
	if err != nil || g == nil {
		t.Fatal("no preview", err)
	}
	if got := describe(t, g); g.Runs[0].Target != "group small" || !strings.Contains(got, "/after") {
		t.Errorf("on %s:\n%s", g.Runs[0].Target, got)
	}
}

func TestPreviewLeavesOutTheFeaturesThatTheFileLacks(t *testing.T) {
	const edited = "roles/app/tasks/main.yml"
	files := filesOf(txtar.Parse([]byte(`
-- site.yml --
- hosts: all
  pre_tasks:
    - file: {path: /always}
    - {file: {path: /tls}, when: tls}
    - {file: {path: /backup}, when: backup}
  roles: [app]
-- roles/app/defaults/main.yml --
{tls: false, backup: false, cache: false}
-- roles/app/tasks/main.yml --
- {file: {path: /own}, when: tls}
`)))
	loader := parser.NewLoader(parser.Options{})
	if _, err := loader.Load(t.Context(), files, nil); err != nil {
		t.Fatal(err)
	}
	files[edited].Data = append(files[edited].Data, "- {file: {path: /new}, when: cache}\n"...)
	g, err := loader.Preview(t.Context(), files, edited)
	if err != nil || g == nil {
		t.Fatal("no preview", err)
	}
	var paths []string
	for owner := range g.Owners() {
		text, _ := owner.Args["path"].Value.Text()
		paths = append(paths, text)
	}
	if want := []string{"/always", "/tls", "/own", "/new"}; !slices.Equal(paths, want) {
		t.Errorf("the preview has %q, want %q", paths, want)
	}
}

// A run that edits leave alone may keep the replaced ones alive, through the results that it shares with them.
func TestManyEditsFreeTheRunsOfTheFirstLoad(t *testing.T) {
	const edited = "roles/app/tasks/main.yml"
	for _, step := range []string{"Load", "Preview"} {
		files := filesOf(txtar.Parse([]byte(`
-- edited.yml --
- {hosts: all, roles: [app], tasks: [import_tasks: shared.yml]}
-- other.yml --
- {hosts: all, tasks: [import_tasks: shared.yml]}
-- shared.yml --
- {lineinfile: {path: "/{{ item }}", line: a}, loop: "{{ range(300) }}"}
-- roles/app/tasks/main.yml --
- ping:
`)))
		loader := parser.NewLoader(parser.Options{})
		g, err := loader.Load(t.Context(), files, nil)
		if err != nil {
			t.Fatal(err)
		}
		first := []weak.Pointer[graph.Run]{weak.Make(g.Runs[0]), weak.Make(g.Runs[1])}
		for i := 0; i < 12 && err == nil; i++ {
			if files[edited].Data = fmt.Appendf(nil, "- file: {path: /edit%d}\n", i); step == "Load" {
				_, err = loader.Load(t.Context(), files, []string{edited})
			} else {
				_, err = loader.Preview(t.Context(), files, edited)
			}
		}
		runtime.GC()
		if err != nil || first[0].Value() != nil || first[1].Value() != nil {
			t.Errorf("%s keeps a run of the first load; %v", step, err)
		}
		runtime.KeepAlive(loader)
	}
}

// BenchmarkEdit reloads the project in $DRIFTVET_BENCH after an edit of each of its task files in turn, and runs the rules.
func BenchmarkEdit(b *testing.B) {
	dir := os.Getenv("DRIFTVET_BENCH")
	if dir == "" {
		dir = "../testdata/demo"
	}
	loader := parser.NewLoader(parser.Options{})
	g, err := loader.Load(b.Context(), os.DirFS(dir), nil)
	if err != nil {
		b.Fatal(err)
	}
	edited := slices.DeleteFunc(slices.Sorted(maps.Keys(g.Files)), func(name string) bool { return !strings.Contains(name, "/tasks/") })
	var previewing time.Duration
	for i := 0; b.Loop(); i += 7 {
		start := time.Now()
		judge(b)(loader.Preview(b.Context(), os.DirFS(dir), edited[i%len(edited)]))
		previewing += time.Since(start)
		judge(b)(loader.Load(b.Context(), os.DirFS(dir), nil))
	}
	b.ReportMetric(float64(previewing.Milliseconds())/float64(b.N), "preview-ms/op")
}

func judge(b *testing.B) func(*graph.Graph, error) {
	b.Helper()
	return func(g *graph.Graph, err error) {
		if err == nil && g != nil {
			_, err = rules.Run(g, rules.All())
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
