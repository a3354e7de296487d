package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var broadIgnoreChanges = New("broad-ignore-changes", Warning, "ignore_changes hides every attribute, or a whole map that the resource sets",
	func(pass *analysis.Pass, g *graph.Graph) {
		others := sync.OnceValue(func() *neighbours { return neighboursIn(g) })
		for _, run := range g.Runs {
			for _, owner := range run.Owners {
				if owner.Lifecycle == nil {
					continue
				}
				for _, ignored := range owner.Lifecycle.Ignored {
					if len(ignored.Path) == 0 {
						checkIgnoredAll(pass, owner, ignored)
					} else {
						checkIgnoredMap(pass, owner, ignored)
						checkIgnoredSecurity(pass, owner, ignored, others)
					}
				}
			}
		}
	})

// mapArguments are maps in every provider that has them, so they count even where their value is unknown.
var mapArguments = []string{"tags", "labels", "annotations", "app_settings", "resource_labels", "user_labels"}

// advisedIgnores lists, by resource type, the whole maps that the provider's page for that type advises to ignore.
var advisedIgnores = map[string]string{
	"azurerm_kubernetes_cluster_node_pool": "tags",
	"azurerm_app_service_environment_v3":   "tags",
	"google_cloud_run_service":             "metadata[0].annotations",
	"google_cloud_run_domain_mapping":      "metadata[0].annotations",
}

func checkIgnoredAll(pass *analysis.Pass, owner *graph.Owner, ignored graph.Ignored) {
	finding := Finding{
		Message:  owner.Name + " ignores every attribute, so neither drift nor an edit to this block reaches a plan",
		At:       Location{Span: ignored.At},
		Help:     "list only the attributes that something else changes",
		Resource: owner.Name,
		Owners:   []*graph.Owner{owner},
	}
	switch {
	case strings.Contains(ignored.At.Text(), "*"):
		finding.Notes = []string{`old releases take "*" for all; current ones refuse to load the module`}
	case owner.Lifecycle.ReplaceTrigger:
		return // the idiom for "create once, and again when the trigger changes"
	}
	Report(pass, finding)
}

func checkIgnoredMap(pass *analysis.Pass, owner *graph.Owner, ignored graph.Ignored) {
	arg, name := owner.Args[ignored.Path[0]], attributePath(ignored.Path)
	isMap := slices.Contains(mapArguments, ignored.Path[len(ignored.Path)-1])
	if advisedIgnores[owner.Type] == name || !setsMap(arg.Value, ignored.Path[1:], isMap) {
		return
	}
	Report(pass, Finding{
		Message:  fmt.Sprintf("%s sets %s and ignores the whole map, so neither drift nor an edit to any of its keys reaches a plan", owner.Name, name),
		At:       Location{Span: ignored.At},
		Related:  []Location{{Span: arg.At, Label: "set here"}},
		Help:     fmt.Sprintf(`ignore only the keys that something else changes, as in %s["key"]`, name),
		Resource: owner.Name + "." + name,
		Owners:   []*graph.Owner{owner},
	})
}

// setsMap reports whether a path leads to a map with an entry worth keeping. A volatile entry is not one: ignoring it is
// what makes the plan settle.
func setsMap(value graph.Value, path []string, isMap bool) bool {
	return slices.ContainsFunc(value.Cases(), func(c graph.Case) bool {
		fields, hasFields := c.Value.Fields()
		if len(path) == 0 {
			for _, field := range fields {
				if field.IsSet() && field.Variability() != graph.Volatile {
					return true
				}
			}
			text, _ := c.Value.Text()
			return isMap && !graph.Known(text) && c.Value.Variability() != graph.Volatile
		}
		i, err := strconv.Atoi(path[0])
		if items, ok := c.Value.Items(); ok {
			return err == nil && i >= 0 && i < len(items) && setsMap(items[i], path[1:], isMap)
		}
		if field, ok := fields[path[0]]; ok {
			return setsMap(field, path[1:], isMap)
		}
		// JSON may write a single nested block as an object.
		return hasFields && path[0] == "0" && len(path) > 1 && setsMap(c.Value, path[1:], isMap)
	})
}

func attributePath(path []string) string {
	text := path[0]
	for _, step := range path[1:] {
		if _, err := strconv.Atoi(step); err == nil {
			text += "[" + step + "]"
		} else {
			text += "." + step
		}
	}
	return text
}
