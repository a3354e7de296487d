package terraform

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/providers"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// churn returns why the resource is in every plan.
func (in *instance) churn(described providers.Instance) []graph.Churn {
	return slices.Concat(in.volatileArguments(described.Owner), in.defaultTagChurn(described.Owner), providers.ReadBacks(described))
}

// encodesString looks at the evaluator's own value, since an exported one does not tell a string from a number.
func (in *instance) encodesString(argument, key string) *graph.Condition {
	s, when := in.env.scope, graph.Never
	for _, document := range optionsOf(s.fill(&slot{}, func() value { return s.document(s.read(in.argument(argument))) }).value) {
		fields, _ := document.value.(object)
		for _, field := range optionsOf(fields[key]) {
			if is[string](field.value) {
				when = graph.Or(when, graph.And(document.when, field.when))
			}
		}
	}
	return when
}

// volatileArguments returns the arguments that a volatile value reaches and ignore_changes does not cover.
func (in *instance) volatileArguments(owner *graph.Owner) []graph.Churn {
	if !in.env.sawVolatile {
		return nil
	}
	var found []graph.Churn
	for _, name := range slices.Sorted(maps.Keys(owner.Args)) {
		when := graph.And(owner.When, varies(in.argument(name).value, in.ignoredIn(name, owner.ResourceType.Untyped)))
		if when == graph.Never || providers.IsWriteOnly(name) {
			continue
		}
		churn := graph.Churn{Kind: graph.VolatileArgument, Argument: name, When: when, At: owner.Args[name].At}
		if slices.Contains(owner.ResourceType.Triggers, name) || owner.ResourceType.Untyped && in.triggersReplacement() {
			churn.Kind = graph.VolatileTrigger
		}
		found = append(found, churn)
	}
	return found
}

// triggersReplacement reports whether a resource of the module lists this one in replace_triggered_by.
func (in *instance) triggersReplacement() bool {
	return slices.ContainsFunc(in.env.module.Applied, func(other *syntax.Block) bool {
		list := other.Block("lifecycle").Attribute("replace_triggered_by")
		return list != nil && slices.ContainsFunc(list.Expr.Variables(), func(reference hcl.Traversal) bool {
			return strings.HasPrefix(strings.Join(syntax.Steps(reference), ".")+".", in.block.Address()+".")
		})
	})
}

// ignoredIn returns the ignored paths within an argument. An empty path is all of it.
func (in *instance) ignoredIn(name string, isUntyped bool) (paths [][]string) {
	for _, ignored := range in.block.Lifecycle.Ignoring(name) {
		path := ignored.Path
		byKey := strings.HasSuffix(strings.TrimSuffix(ignored.At.Text(), `"`), `"]`)
		// Where an argument takes any type, ["k"] on an object ignores the whole object, and .k on a map nothing.
		switch isMap := len(path) == 1 && in.env.isMap(in.block.Attribute(name), maxModuleDepth); {
		case !isUntyped || len(path) == 0 || byKey == isMap:
			paths = append(paths, path)
		case byKey:
			paths = append(paths, path[:len(path)-1])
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
			if !providers.IsWriteOnly(name) {
				when = graph.Or(when, varies(v[name], below(ignored, name)))
			}
		}
	case list, set:
		items, _ := itemsOf(v)
		for i, item := range items {
			when = graph.Or(when, varies(item, below(ignored, strconv.Itoa(i))))
		}
	default:
		// In a value of unknown shape, the ignored part may be the volatile one.
		if text, _ := textOf(v); len(ignored) == 0 && graph.VariabilityOf(text) == graph.Volatile {
			return graph.Always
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
