package terraform

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// triggerArguments exist to force a change, in terraform_data, null_resource, random_* and others.
var triggerArguments = []string{"triggers", "triggers_replace", "keepers"}

// churn returns the arguments that a volatile value reaches and ignore_changes does not cover.
func (in *instance) churn(owner *graph.Owner) []graph.Churn {
	if !in.env.sawVolatile {
		return nil
	}
	var found []graph.Churn
	for _, name := range slices.Sorted(maps.Keys(owner.Args)) {
		when := graph.And(owner.When, varies(in.argument(name).value, in.ignoredIn(name)))
		if when == graph.Never || strings.HasSuffix(name, "_wo") { // a write-only argument is never compared
			continue
		}
		churn := graph.Churn{
			Says: owner.Name + " gets a new value for " + name + ", so it changes",
			Help: "keep the value in a time_static or random_* resource, or list the argument in ignore_changes",
			When: when, At: owner.Args[name].At,
		}
		if slices.Contains(triggerArguments, name) {
			churn.OftenMeant, churn.Help = true, "trigger on what should cause the change, such as a file's hash"
		}
		found = append(found, churn)
	}
	return found
}

// ignoredIn returns the ignored paths within an argument. An empty path is all of it.
func (in *instance) ignoredIn(name string) [][]string {
	if in.block.Lifecycle == nil {
		return nil
	}
	var paths [][]string
	for _, ignored := range in.block.Lifecycle.Ignored {
		switch path := ignored.Path; {
		case len(path) == 0:
			paths = append(paths, nil)
		case path[0] != name:
		case len(path) == 1 || in.block.Labels[0] != "terraform_data":
			paths = append(paths, path[1:])
		default:
			// Its arguments take any type. ["k"] on an object ignores the whole object, and .k on a map nothing.
			byKey := strings.HasSuffix(strings.TrimSuffix(ignored.At.Text(), `"`), `"]`)
			isMap := len(path) == 2 && in.env.isMap(in.block.Attribute(name), maxModuleDepth)
			if byKey && !isMap {
				paths = append(paths, path[1:len(path)-1])
			} else if byKey || !isMap {
				paths = append(paths, path[1:])
			}
		}
	}
	return paths
}

// isMap reports whether an attribute is certainly a map and not an object. Values do not keep that difference.
func (s *scope) isMap(attribute *syntax.Attribute, depth int) bool {
	if attribute == nil || depth == 0 {
		return false
	}
	if call, ok := syntax.Unquote(attribute.Expr).(*hclsyntax.FunctionCallExpr); ok {
		return call.Name == "tomap" || call.Name == "map"
	}
	address := attribute.Constant()
	if local, ok := strings.CutPrefix(address, "local."); ok {
		return s.isMap(s.module.Locals[local], depth-1)
	}
	return strings.HasPrefix(address, "var.") && s.isMap(s.module.Declared[address].Attribute("type"), depth-1)
}

// varies returns the condition under which a value has a volatile part outside the ignored paths.
func varies(v value, ignored [][]string) *graph.Condition {
	when := graph.Never
	if slices.ContainsFunc(ignored, func(path []string) bool { return len(path) == 0 }) {
		return when
	}
	switch v := v.(type) {
	case choice:
		for _, o := range v {
			when = graph.Or(when, graph.And(o.when, varies(o.value, ignored)))
		}
	case object:
		if inner := below(ignored, "0"); inner != nil && v["0"] == nil {
			return varies(v, inner) // JSON may write a single nested block as an object
		}
		for _, name := range v.keys() {
			when = graph.Or(when, varies(v[name], below(ignored, name)))
		}
	case list, set:
		items, _ := itemsOf(v)
		for i, item := range items {
			when = graph.Or(when, varies(item, below(ignored, strconv.Itoa(i))))
		}
	default:
		// In a value of unknown shape, the ignored part may be the volatile one.
		if text, _ := textOf(v); len(ignored) == 0 && graph.VariabilityOf(text) == graph.Volatile {
			return nil
		}
	}
	return when
}

// below returns the rest of the paths whose first step may be this one.
func below(paths [][]string, step string) [][]string {
	var rest [][]string
	for _, path := range paths {
		if graph.Compare(graph.Text(path[0]), graph.Text(step)) != graph.Different {
			rest = append(rest, path[1:])
		}
	}
	return rest
}
