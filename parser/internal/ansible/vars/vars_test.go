package vars

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/source"
)

func newLoader(t *testing.T, files map[string]string) *Loader {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	tree, err := source.Open(fsys, ".", nil)
	if err != nil {
		t.Fatal(err)
	}
	return NewLoader(tree)
}

func written(set Set) string {
	var defs []string
	for _, name := range slices.Sorted(maps.Keys(set.Defs)) {
		defs = append(defs, set.Defs[name].At().Text())
	}
	return strings.Join(defs, ", ")
}

func TestLoad(t *testing.T) {
	for text, want := range map[string]struct {
		defs            string
		sealed, problem bool
	}{
		"a: 1\nb: [x]\na: 2\n":              {defs: "a: 2, b: [x]"},
		"---\n# nothing\n":                  {},
		"[]\n":                              {},
		"$ANSIBLE_VAULT;1.1;AES256\n6162\n": {sealed: true},
		"a: [\n":                            {sealed: true, problem: true},
		"just text\n":                       {sealed: true, problem: true},
	} {
		loader := newLoader(t, map[string]string{"v.yml": text})
		set := loader.Load("v.yml")
		var g graph.Graph
		if loader.tree.Fill(&g); written(set) != want.defs || set.Sealed != want.sealed || (len(g.Problems) > 0) != want.problem {
			t.Errorf("%q gives %q, sealed %v, problems %v", text, written(set), set.Sealed, g.Problems)
		}
	}
}

func TestFindTakesTheFirstSpelling(t *testing.T) {
	loader := newLoader(t, map[string]string{
		"defaults/main.yml": "a: file", "defaults/main/x.yml": "a: folder",
		"group_vars/web.yml": "a: file", "group_vars/web/x.yml": "a: folder", "group_vars/web/y.yml~": "a: backup",
		"group_vars/db.yaml": "a: yaml", "group_vars/db.json": `{"a": "json"}`, "group_vars/.keep": "",
	})
	for _, test := range [][3]string{
		{"defaults", "main", "a: file"}, {"group_vars", "web", "a: folder"}, {"group_vars", "db", "a: yaml"}, {"group_vars", "gone", ""},
	} {
		if got := written(loader.Find(test[0], test[1])); got != test[2] {
			t.Errorf("%v gives %q", test, got)
		}
	}
	if names := loader.Names("group_vars"); !slices.Equal(names, []string{"db", "web"}) {
		t.Errorf("the names are %v", names)
	}
	if loader.Find("group_vars", "web").Defs["a"] != loader.Load("group_vars/web/x.yml").Defs["a"] {
		t.Error("one definition gave two Defs")
	}
}

func TestMergeLeavesItsInputsAlone(t *testing.T) {
	loader := newLoader(t, map[string]string{"low": "a: 1\nb: 1", "high": "b: 2"})
	merged := Merge(loader.Load("low"), Set{Sealed: true}, loader.Load("high"))
	if written(merged) != "a: 1, b: 2" || !merged.Sealed || written(loader.Load("low")) != "a: 1, b: 1" {
		t.Errorf("got %q from %q", written(merged), written(loader.Load("low")))
	}
}
