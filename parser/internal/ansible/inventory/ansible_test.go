package inventory

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/internal/base/yaml"
)

// recorded is what testdata/record.py got from Ansible.
type recorded struct {
	Groups, Patterns map[string][]string
	Vars             map[string]map[string]any
}

func TestAgreesWithAnsible(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no projects found")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for spelling, respell := range map[string]func(string) string{
			"plain":   func(text string) string { return text },
			"windows": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			t.Run(filepath.Base(path)+"/"+spelling, func(t *testing.T) {
				project := files{}
				for _, file := range archive.Files {
					project[file.Name] = respell(string(file.Data))
				}
				var want recorded
				if err := json.Unmarshal(archive.Files[len(archive.Files)-1].Data, &want); err != nil {
					t.Fatal(err)
				}
				inventories, g := project.find(t, ".", strings.Fields(string(archive.Comment))...)
				if len(inventories) != 1 || len(g.Problems) > 0 {
					t.Fatalf("got %d inventories and the problems %v", len(inventories), g.Problems)
				}
				compareWith(t, inventories[0], want)
			})
		}
	}
}

func compareWith(t *testing.T, inv *Inventory, want recorded) {
	if !maps.EqualFunc(inv.Groups, want.Groups, slices.Equal) {
		t.Errorf("groups are\n%v, want\n%v", inv.Groups, want.Groups)
	}
	for host, variables := range want.Vars {
		class := inv.ClassOf(host)
		if class == nil {
			t.Errorf("host %s is missing", host)
			continue
		}
		for name, value := range variables {
			if def := class.Vars.Defs[name]; def == nil && !class.PerHost[name] {
				t.Errorf("%s lacks %s", host, name)
			} else if def != nil && !reflect.DeepEqual(asJSON(def.Value), value) {
				t.Errorf("%s of %s is %#v, want %#v", name, host, asJSON(def.Value), value)
			}
		}
		for name := range class.Vars.Defs {
			if _, ok := variables[name]; !ok {
				t.Errorf("%s must not have %s", host, name)
			}
		}
	}
	for pattern, hosts := range want.Patterns {
		if got := selected(inv, pattern); !slices.Equal(got, hosts) {
			t.Errorf("%s selects %v, want %v", pattern, got, hosts)
		}
	}
}

func selected(inv *Inventory, pattern string) []string {
	var hosts []string
	for _, class := range inv.Classes {
		selection := inv.Select(pattern, class)
		if hosts = append(hosts, selection.Hosts...); selection.All {
			hosts = append(hosts, class.Hosts...)
		}
	}
	slices.Sort(hosts)
	return hosts
}

func asJSON(node *yaml.Node) any {
	switch node.Kind {
	case yaml.Sequence:
		items := []any{}
		for _, item := range node.Items {
			items = append(items, asJSON(item))
		}
		return items
	case yaml.Mapping:
		fields := map[string]any{}
		for _, pair := range node.Pairs {
			fields[pair.Key.Text] = asJSON(pair.Value)
		}
		return fields
	default:
		if n, ok := node.Value.(int); ok {
			return float64(n)
		}
		return node.Value
	}
}
