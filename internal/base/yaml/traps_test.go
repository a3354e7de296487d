package yaml

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// The traps are inputs that goccy misreads when left to itself, so this is also the test for upgrading it.
func TestTrapsGiveTheTreeThatAnsibleReads(t *testing.T) {
	for _, path := range trapFiles(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			documents, err := Parse(readFile(t, path))
			if err != nil {
				t.Fatal(err)
			}
			var want [][]any
			for line := range strings.Lines(readFile(t, strings.TrimSuffix(path, ".yml")+".tree")) {
				var row []any
				if err := json.Unmarshal([]byte(line), &row); err != nil {
					t.Fatal(err)
				}
				want = append(want, row)
			}
			if difference := compareRows(rows(nil, documents, 0), want); difference != "" {
				t.Error(difference)
			}
		})
	}
}

func trapFiles(t testing.TB) []string {
	paths, err := filepath.Glob("../../../testdata/yaml-traps/*.yml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no traps found: %v", err)
	}
	return paths
}

func readFile(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// rows lists nodes in the form of testdata/yaml-traps/record.py.
func rows(list [][]any, nodes []*Node, depth float64) [][]any {
	for _, n := range nodes {
		kind, value := [...]string{"null", "sequence", "mapping"}[n.Kind], n.Value
		switch typed := n.Value.(type) {
		case string:
			kind, value = "str", nil
		case bool:
			kind = "bool"
		case int:
			kind, value = "int", float64(typed)
		case float64:
			kind = "float"
		}
		list = append(list, []any{depth, float64(n.Start), float64(n.End), n.Tag, kind, n.Text, value})
		list = rows(list, n.Items, depth+1)
		for _, pair := range n.Pairs {
			list = rows(list, []*Node{pair.Key, pair.Value}, depth+1)
		}
	}
	return list
}

func compareRows(got, want [][]any) string {
	for i := range min(len(got), len(want)) {
		for _, offset := range []int{1, 2} {
			if want[i][offset] == -1.0 {
				got[i][offset] = -1.0
			}
		}
		if !reflect.DeepEqual(got[i], want[i]) {
			return fmt.Sprintf("node %d is %#v, want %#v", i+1, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		return fmt.Sprintf("got %d nodes, want %d", len(got), len(want))
	}
	return ""
}
