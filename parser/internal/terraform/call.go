package terraform

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/source"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// enter returns the module instance that a call makes, or nil if there is a gap instead.
func (in *instance) enter() *scope {
	if in.entered {
		return in.child
	}
	in.entered = true
	parent := in.env.scope
	module := parent.calledBy(in.block)
	if module == nil {
		return nil
	}
	via := &graph.Step{Parent: parent.via, Kind: graph.ModuleStep, Name: in.block.Labels[0] + graph.Display(in.part.Suffix()), Address: in.address(), At: in.block.At, Body: in.block.Body}
	in.child = parent.newScope(module, graph.And(parent.when, in.exists), via)
	in.child.caller, in.child.parent, in.child.trial = in, parent, parent.trial
	in.child.prefix, in.child.calls = in.id()+".", parent.calls+in.block.Labels[0]+"."
	parent.modules[in.child.calls] = module.Reread
	if parent.naming != nil {
		parent.modules[in.child.calls] = func() *syntax.Module { return module }
	}
	for _, attribute := range in.block.Attributes {
		if module.Declared["var."+attribute.Name].IsSensitive() {
			parent.loader.tree.Hide(attribute.ValueAt())
		}
	}
	return in.child
}

// credentials matches the parts of a module's address that may hold a password or a key.
var credentials = lazy.Regexp(`[^/]*@|\?.*`)

func (s *scope) calledBy(call *syntax.Block) *syntax.Module {
	tree := s.loader.tree
	address, isLocal := s.sourceOf(call)
	dir := path.Join(s.module.Dir, address)
	if checkout := s.loader.checkoutOf(address); !isLocal && checkout != "" {
		dir = checkout
	} else if !isLocal {
		if dir = s.installed[s.calls+call.Labels[0]]; !tree.IsDir(dir) {
			if address == "" {
				address = path.Join(s.module.Dir, call.Address())
			}
			tree.GapOfEach(graph.RemoteCallGap, credentials().ReplaceAllString(address, ""), call.At)
			return nil
		}
	}
	s.dependencies[tree.Real(dir)] = true
	if !tree.IsDir(dir) {
		tree.Gap("missing module", dir, call.At)
		return nil
	}
	module := s.loader.module(tree.Real(dir))
	for outer := s; outer != nil; outer = outer.parent {
		if outer.module.Dir == module.Dir {
			tree.Gap("module cycle", module.Dir, call.At)
			return nil
		}
	}
	switch {
	case strings.Count(s.calls, ".") >= maxModuleDepth:
		s.overBudgetAt(call.At, moduleLimit)
	case s.expanded > maxExpanded:
		s.overBudgetAt(call.At, expansionLimit)
	default:
		return module
	}
	return nil
}

// installedModules reads the list that init leaves of the modules it fetched.
func installedModules(tree *source.Tree, root string) map[string]string {
	var manifest struct {
		Modules []struct{ Key, Dir string }
	}
	file, err := tree.Read(path.Join(root, ".terraform/modules/modules.json"))
	if err != nil || json.Unmarshal([]byte(file.Text), &manifest) != nil {
		return nil
	}
	dirs := map[string]string{}
	for _, module := range manifest.Modules {
		dirs[module.Key] = path.Join(root, strings.ReplaceAll(module.Dir, `\`, "/"))
	}
	return dirs
}
