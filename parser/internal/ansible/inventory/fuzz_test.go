package inventory

import (
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
)

// FuzzInventory reads a text as INI or YAML, and selects hosts from it by a pattern.
func FuzzInventory(f *testing.F) {
	archives, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(archives) == 0 {
		f.Fatalf("no seeds (%v)", err)
	}
	patterns := []string{"all", "web:&db:!w1", "web[0],db[1:]", "~w\\d+", "w*[-1]", "localhost,[::1]:22", "w[01:03],"}
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for i, file := range archive.Files {
			if file.Name != "want.json" {
				f.Add(string(file.Data), patterns[i%len(patterns)])
			}
		}
	}
	f.Fuzz(func(t *testing.T, text, pattern string) {
		tree := files{"hosts": text}.open(t)
		loader := vars.NewLoader(tree)
		for _, named := range [][]string{nil, {"hosts"}, {pattern + ","}} {
			// The error is for a named source that is no inventory.
			inventories, _ := Find(loader, tree, ".", settings.NewReader(tree).For("."), named)
			for _, inv := range inventories {
				checkClasses(t, inv, pattern)
			}
		}
		g := &graph.Graph{}
		tree.Fill(g)
		for _, problem := range g.Problems {
			checkSpan(t, problem.At)
		}
	})
}

func checkClasses(t *testing.T, inv *Inventory, pattern string) {
	t.Helper()
	var classified []string
	for _, class := range inv.Classes {
		classified = append(classified, class.Hosts...)
		if !inv.Select(allGroup, class).All {
			t.Fatalf("all leaves out some of %s", class.Label)
		}
		for _, host := range inv.Select(pattern, class).Hosts {
			if _, found := slices.BinarySearch(class.Hosts, host); !found {
				t.Fatalf("%q is selected from %s, which does not hold it", host, class.Label)
			}
		}
		for _, def := range class.Vars.Defs {
			checkSpan(t, graph.Span{File: def.File, Start: def.Value.Start, End: def.Value.End})
		}
	}
	slices.Sort(classified)
	if listed := slices.Sorted(slices.Values(inv.Groups[allGroup])); !inv.Assumed && !slices.Equal(classified, listed) {
		t.Fatalf("the classes hold %q, and the inventory %q", classified, listed)
	}
	for _, class := range inv.ClassesFor([]string{pattern}) {
		inv.Select(pattern, class)
	}
}

func checkSpan(t *testing.T, at graph.Span) {
	t.Helper()
	if at.Start < 0 || at.Start > at.End || at.End > len(at.File.Text) {
		t.Fatalf("a span runs from %d to %d of %d bytes", at.Start, at.End, len(at.File.Text))
	}
}
