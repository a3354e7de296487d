package terraform

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// maxConfigNesting ends a cycle of files that read each other.
const maxConfigNesting = 8

// call applies a function in a Terragrunt file. Those that would run a command or reach a cloud give a symbol, as any
// function does that is not known here.
func (c *config) call(name string, args []value) value {
	return c.spread(args, func(args []value) value {
		if result := c.ownFunction(name, args); !is[undecided](result) {
			return result
		}
		if (slices.Contains(fileFunctions, name) || name == "abspath") && len(args) > 0 {
			// These start from the file that has the call, even an included one.
			if file, ok := knownText(args[0]); ok && !path.IsAbs(file) {
				args = slices.Concat([]value{absolute(path.Join(path.Dir(c.name), file))}, args[1:])
			}
		}
		return c.apply(name, args)
	})
}

func absolute(name string) string { return path.Join(graph.ProjectDir, name) }

func relativeTo(from, to string) string {
	relative, _ := filepath.Rel(absolute(from), absolute(to)) // both are absolute
	return filepath.ToSlash(relative)
}

func (c *config) ownFunction(name string, args []value) value {
	dir := path.Dir(c.child.name)
	switch name {
	case "get_terragrunt_dir":
		return absolute(dir)
	case "get_original_terragrunt_dir":
		return absolute(c.out.Entry)
	case "get_repo_root":
		return graph.ProjectDir
	case "get_path_from_repo_root":
		return dir
	case "get_path_to_repo_root":
		return relativeTo(dir, ".")
	case "get_parent_terragrunt_dir":
		return absolute(c.parentDir(args))
	case "path_relative_to_include":
		return relativeTo(c.parentDir(args), dir)
	case "path_relative_from_include":
		return relativeTo(dir, c.parentDir(args))
	case "find_in_parent_folders":
		return c.findAbove(args)
	case "get_env", "get_aws_account_id", "get_aws_account_alias", "get_aws_caller_identity_arn", "get_aws_caller_identity_user_id":
		if c.naming != nil {
			return unknown(graph.Symbol(graph.Input, name+"(...)", identity(list(args))))
		}
		// Each unit may be run with another environment.
		return unknown(graph.Symbol(graph.Input, name+"(...)", c.out.Entry, identity(list(args))))
	case "run_cmd", "sops_decrypt_file":
		return c.opaque(name + "(...)")
	case "read_terragrunt_config", "read_tfvars_file":
		return c.readFile(name, args)
	}
	return undecided{}
}

// parentDir returns the folder of the included file that a function means.
func (c *config) parentDir(args []value) string {
	for _, included := range c.includes {
		if len(args) == 0 || args[0] == included.label {
			return path.Dir(included.name)
		}
	}
	return path.Dir(c.name)
}

// findAbove gives a symbol for a file that is not there, since it may be ignored by git or lie above the project.
func (c *config) findAbove(args []value) value {
	name, ok := unitFile, true
	if len(args) > 0 {
		name, ok = knownText(args[0])
	}
	for dir := path.Dir(c.child.name); ok && dir != "."; {
		if dir = path.Dir(dir); c.loader.tree.Exists(path.Join(dir, name)) {
			return absolute(path.Join(dir, name))
		}
	}
	if ok && len(args) > 1 {
		return args[1]
	}
	return undecided{}
}

func (c *config) readFile(function string, args []value) value {
	if len(args) == 0 {
		return failure{}
	}
	name, ok := c.resolve(args[0])
	switch tree := c.loader.tree; {
	case ok && !tree.Exists(name) && len(args) > 1:
		return args[1]
	case !ok || !tree.IsFile(name):
	case function == "read_tfvars_file":
		c.dependencies[tree.Real(name)] = true
		if attributes, ok := syntax.ReadValues(tree, name, nil); ok {
			fields := object{}
			for _, attribute := range attributes {
				fields[attribute.Name] = c.read(c.fill(&slot{name: attribute.Name, at: attribute.ValueAt()}, func() value { return c.env().attribute(attribute) }))
			}
			return c.apply("jsonencode", []value{fields})
		}
	case c.nesting >= maxConfigNesting:
		return c.overBudget(fmt.Sprint(maxConfigNesting, " levels of read_terragrunt_config"))
	case !strings.HasSuffix(name, ".json"):
		return c.readConfig(name, nil, c.nesting+1).exposed("")
	}
	return undecided{}
}
