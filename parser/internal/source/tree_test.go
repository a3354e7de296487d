package source

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/graph"
)

// project makes a file system from entries written "path", "path=content" or "path->target".
func project(entries ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for _, entry := range entries {
		if name, target, ok := strings.Cut(entry, "->"); ok {
			fsys[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
			continue
		}
		name, content, _ := strings.Cut(entry, "=")
		fsys[name] = &fstest.MapFile{Data: []byte(content), Mode: 0o640}
	}
	return fsys
}

func open(t testing.TB, fsys fs.FS, root string, focus ...string) *Tree {
	t.Helper()
	tree, err := Open(fsys, root, focus)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestFiles(t *testing.T) {
	for _, test := range []struct {
		name, root, focus string
		entries           []string
		want              string
	}{
		{name: "sorted", entries: []string{"a/b", "a.yml", "B"}, want: "B a.yml a/b"},
		{name: "skipped folders", entries: []string{
			".git/a", "sub/a", ".terraform/a", "x/.terragrunt-cache/a", "node_modules/a", "env/pyvenv.cfg", "env/a",
			"docs/a", "examples/a", "roles/r/molecule/a", "roles/r/tests/a", "roles/docs/a", "inventory/test",
		}, want: "inventory/test roles/docs/a sub/a"},
		{name: "environments by their folder", entries: []string{
			"inventories/test/hosts", "envs/tests/main.tf", "variables/test/a.tfvars", "group_vars/docs/a.yml", "envs/examples/main.tf",
		}, want: "envs/tests/main.tf group_vars/docs/a.yml inventories/test/hosts variables/test/a.tfvars"},
		{name: "environments by their peers", entries: []string{
			"a/prod-eu/x.tf", "a/test/y.tf", "b/dev/net/x.tf", "b/tests/net/x.tf", "c/blue/main.tf", "c/docs/main.tf", "c/test/main.tf",
		}, want: "a/prod-eu/x.tf a/test/y.tf b/dev/net/x.tf b/tests/net/x.tf c/blue/main.tf c/docs/main.tf c/test/main.tf"},
		{name: "tests beside environments", entries: []string{
			"prod/main.tf", "test/main.tf", "test/a_test.go", "tests/a.yml", "examples/main.tf", "docs/a.md", "envs/test/fixtures/main.tf",
		}, want: "prod/main.tf"},
		{name: "environment with tests", entries: []string{"envs/test/a.tftest.hcl", "envs/test/main.tf"}, want: "envs/test/a.tftest.hcl envs/test/main.tf"},
		{name: "tests of a module", entries: []string{"a/main.tf", "a/x/main.tf", "a/test/main.tf", "b/module/main.tf", "b/test/main.tf"},
			want: "a/main.tf a/x/main.tf b/module/main.tf"},
		{name: "nested repositories", entries: []string{
			".git/a", ".gitmodules=[submodule \"s\"]\n\tpath = sub", "sub/.git", "sub/a", "clone/.git/a", "clone/a", "x/tree/.git", "x/tree/a",
		}, want: ".gitmodules sub/a"},
		{name: "nested repository in focus", focus: "clone", entries: []string{".git/a", "clone/.git/a", "clone/a"}, want: "clone/a"},
		{name: "clones in no repository", entries: []string{"a/.git/a", "a/b", "a/tree/.git", "a/tree/b"}, want: "a/b"},
		{name: "root in a skipped folder", root: "examples/a", entries: []string{"examples/a/b", "c"}, want: "examples/a/b"},
		{name: "focus in a skipped folder", focus: "examples/a", entries: []string{"examples/a/b", "examples/a/docs/c", "docs/d"}, want: "examples/a/b"},
		{name: "gitignore", entries: []string{
			".gitignore=\uFEFF# a\r\n*.log\r\n/top\r\nbuild/\r\nv[!a]\r\n", "x.log", "top", "build/a", "va", "vb", "s/top", "s/build", "s/y.log",
		}, want: "s/build s/top va"},
		{name: "nested gitignore", entries: []string{".gitignore=*.log", "a/.gitignore=!x.log\n/b", "a/x.log", "a/b", "a/c/b", "b", "x.log"}, want: "a/c/b a/x.log b"},
		{name: "allow-list", entries: []string{".gitignore=*\n!*/\n!*.yml", "a/b.yml", "a/c"}, want: "a/b.yml"},
		{name: "negated folder", entries: []string{".gitignore=*.log\n/*\n!/a", "a/b", "a/c.log", "d"}, want: "a/b"},
		{name: "double star", entries: []string{".gitignore=**/a/*.log\nb/**/c", "x/a/y.log", "x/a/z", "b/d/c", "b/d/e"}, want: "b/d/e x/a/z"},
		{name: "gitignore above the root", root: "a/b", entries: []string{".gitignore=/a/b/c", "a/.gitignore=d", "a/b/c", "a/b/d", "a/b/e"}, want: "a/b/e"},
		{name: "ignored root", root: "a", entries: []string{".gitignore=*", "a/b"}, want: "a/b"},
		{name: "ignored focus", focus: "a", entries: []string{".gitignore=*", "a/b", "c"}, want: "a/b"},
		{name: "real path before links", entries: []string{"a->z", "b->z/f", "z/f", "z/up->.."}, want: "z/f"},
		{name: "links into a skipped folder", entries: []string{"a->examples", "b->examples", "examples/f"}, want: "a/f"},
		{name: "links that lead nowhere", root: "p", entries: []string{"p/a->b", "p/b->a", "p/c->../../f", "p/d->/f", "p/e->../f", "p/g", "f"}, want: "p/g"},
	} {
		t.Run(test.name, func(t *testing.T) {
			files := slices.Clone(open(t, project(test.entries...), test.root, strings.Fields(test.focus)...).Files())
			files = slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, ignoreFile) })
			if got := strings.Join(files, " "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestOpenNeedsAFolder(t *testing.T) {
	for _, root := range []string{"missing", "file", ".."} {
		if _, err := Open(project("file"), root, nil); err == nil {
			t.Errorf("opened %q", root)
		}
	}
}

func TestLookups(t *testing.T) {
	tree := open(t, project("docs/sub/b", "docs/a=x", "link->docs/sub", "docs/sub/up->../a", "loop->loop"), ".")
	for name, want := range map[string]string{
		".": "folder .", "link": "folder docs/sub", "link/up": "file docs/a", "docs/a": "file docs/a",
		"docs/a/b": "", "loop": "", "../docs": "", "/docs": "", "": "",
	} {
		got := ""
		if tree.IsFile(name) {
			got = "file " + tree.Real(name)
		} else if tree.IsDir(name) {
			got = "folder " + tree.Real(name)
		}
		if got != want {
			t.Errorf("%q is %q, want %q", name, got, want)
		}
	}
	if got := tree.List("link"); !slices.Equal(got, []string{"b", "up"}) {
		t.Errorf("List gives %q", got)
	}
	if mode, ok := tree.Perm("link/up"); !ok || mode != 0o640 {
		t.Errorf("Perm gives %v, %v", mode, ok)
	}
	if a, b := tree.YAML("link/up"), tree.YAML("docs/a"); a != b || a.File.Path != "docs/a" {
		t.Errorf("two names of one file give %+v and %+v", a, b)
	}
}

func TestRead(t *testing.T) {
	fsys := project("plain=é\r\n", "bom=\uFEFFé\r\n", "utf16=\xff\xfe\xe9\x00\r\x00\n\x00")
	fsys["large"] = &fstest.MapFile{Data: make([]byte, maxFileSize+1)}
	tree := open(t, fsys, ".")
	for _, name := range []string{"plain", "bom", "utf16"} {
		if file, err := tree.Read(name); err != nil || file.Text != "é\r\n" {
			t.Errorf("%s gives %+v, %v", name, file, err)
		}
	}
	if _, err := tree.Read("large"); err == nil || !strings.Contains(err.Error(), "8 MiB") {
		t.Errorf("a large file gives %v", err)
	}
	if _, err := tree.Read("missing"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestUse(t *testing.T) {
	for _, test := range []struct {
		name, text, problem, secret string
		hasRoot                     bool
	}{
		{name: "file", text: "a: 1", hasRoot: true},
		{name: "file", text: "---\n# empty\n"},
		{name: "file", text: "a:\n\tb: 1", problem: "2: a tab"},
		{name: "file", text: "a: 1\n---\nb: 2", problem: "3: a second YAML document", hasRoot: true},
		{name: "file", text: "a: [!vault abc]", secret: "abc", hasRoot: true},
		{name: "file", text: "$ANSIBLE_VAULT;1.1;AES256\n12", secret: "$ANSIBLE_VAULT;1.1;AES256\n12"},
		{name: "missing", problem: "1: the file cannot be read"},
	} {
		tree := open(t, project("file="+test.text), ".")
		var g graph.Graph
		tree.YAML(test.name)
		if tree.Fill(&g); len(g.Problems)+len(g.Secrets) > 0 {
			t.Errorf("%q: YAML recorded %+v", test.text, g)
		}
		document := tree.Use(test.name)
		tree.Fill(&g)
		var problem, secret string
		for _, found := range g.Problems {
			line, _ := found.At.File.Line(found.At.Start)
			problem += fmt.Sprintf("%d: %s", line, found.Cause)
		}
		for _, span := range g.Secrets {
			secret += span.Text()
		}
		if !strings.HasPrefix(problem, test.problem) || (problem == "") != (test.problem == "") ||
			secret != test.secret || (document.Root != nil) != test.hasRoot {
			t.Errorf("%q: problem %q, secret %q, root %v", test.text, problem, secret, document.Root)
		}
	}
}

func TestRecordIgnoresTheOrderOfCalls(t *testing.T) {
	a, b := &graph.File{Path: "a"}, &graph.File{Path: "b"}
	spans := []graph.Span{{File: a, Start: 1}, {File: a, Start: 2}, {File: b}}
	want := graph.Graph{
		Problems: []graph.Problem{{At: spans[0], Cause: "bad"}, {At: spans[2], Cause: "bad"}},
		Gaps:     []graph.Gap{{Kind: "missing role", Name: "web", At: spans[0]}},
		Secrets:  spans,
		Read:     map[string]int{"playbook": 2},
		Files:    map[string]*graph.File{"a": a, "b": b},
	}
	for _, order := range [][]int{{0, 1, 2}, {2, 1, 0, 1}} {
		tree := open(t, project(), ".")
		for _, i := range order {
			tree.Report(spans[i], "bad")
			tree.Gap("missing role", "web", spans[i])
			tree.Hide(spans[i])
			tree.Count("playbook", spans[i].File.Path)
		}
		var got graph.Graph
		if tree.Fill(&got); !reflect.DeepEqual(got, want) {
			t.Errorf("order %v gives %+v", order, got)
		}
	}
}
