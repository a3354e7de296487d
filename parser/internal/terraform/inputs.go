package terraform

import (
	"maps"
	"path"
	"strings"

	"github.com/driftvet/driftvet/parser/internal/source"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// inputs is the values that variable files give to a root module.
type inputs struct {
	values map[string]*syntax.Attribute
	// broken tells that a file could not be read, so that any variable may have any value.
	broken bool
}

func isVarFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}

func isAutoVarFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".auto.tfvars")
}

func isLoadedByDefault(name string) bool {
	return isAutoVarFile(name) || strings.TrimSuffix(path.Base(name), ".json") == "terraform.tfvars"
}

// readInputs parses variable files. With near set, a file may also be that module's backend settings, and is skipped.
func readInputs(tree *source.Tree, near *syntax.Module, names ...string) inputs {
	in := inputs{values: map[string]*syntax.Attribute{}}
	for _, name := range names {
		attributes, ok := syntax.ReadValues(tree, name, near)
		in.broken = in.broken || !ok
		for _, attribute := range attributes {
			in.values[attribute.Name] = attribute
		}
	}
	return in
}

// defaultVarFiles returns the files that Terraform loads by itself, lowest precedence first.
func defaultVarFiles(tree *source.Tree, root string) []string {
	var fixed, auto []string
	for _, name := range tree.List(root) {
		switch file := path.Join(root, name); {
		case !isLoadedByDefault(name) || !tree.IsFile(file):
		case isAutoVarFile(name):
			auto = append(auto, file)
		default:
			fixed = append(fixed, file)
		}
	}
	return append(fixed, auto...)
}

// overlaid returns the inputs with stronger ones on top, and hides those that the root module declares sensitive.
func (in inputs) overlaid(stronger inputs, tree *source.Tree, root *syntax.Module) inputs {
	values := maps.Clone(in.values)
	for name, attribute := range stronger.values {
		values[name] = attribute
		if root.Declared["var."+name].IsSensitive() {
			tree.Hide(attribute.ValueAt())
		}
	}
	return inputs{values, in.broken || stronger.broken}
}

// concerns reports whether the inputs set a variable of the module. A file of backend settings does not.
func (in inputs) concerns(module *syntax.Module) bool {
	for name := range in.values {
		if module.Declared["var."+name] != nil {
			return true
		}
	}
	return false
}
