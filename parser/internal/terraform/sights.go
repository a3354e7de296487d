package terraform

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// sights implements graph.Run.Sights. It evaluates the root again, as far as its calls, and yields the instances of the
// module that holds a file, or the root for a file that gives it values.
func (p *replay) sights(name string) iter.Seq[graph.Sight] {
	return func(yield func(graph.Sight) bool) {
		isInput := slices.Contains(p.run.VarFiles, name) || path.Dir(name) == p.run.Entry && (isLoadedByDefault(name) || path.Ext(name) == ".hcl")
		if !isInput && (isVarFile(name) || !p.Reads(name)) {
			return
		}
		r, module := p.start(nil)
		r.installed = installedModules(p.loader.tree, p.run.Entry)
		found := []*scope{r.newScope(module, graph.Always, &graph.Step{Kind: graph.RootStep, Name: p.run.Entry})}
		if !isInput {
			found = found[0].instancesWith(name)
		}
		if isOn := func(s *scope) bool { return s.when != graph.Never }; slices.ContainsFunc(found, isOn) {
			found = slices.DeleteFunc(found, func(s *scope) bool { return !isOn(s) })
		}
		for _, s := range found {
			if !yield(graph.Sight{Kind: graph.ModuleSight, Call: strings.TrimSuffix(s.prefix, "."), Viewer: viewer{s}}) {
				return
			}
		}
	}
}

// instancesWith returns the instances, from this one down, of the module that has a file.
func (s *scope) instancesWith(name string) (found []*scope) {
	if slices.ContainsFunc(s.module.Files, func(file *graph.File) bool { return file != nil && file.Path == name }) {
		return []*scope{s}
	}
	for _, block := range s.module.Applied {
		for i := 0; block.Type == graph.ModuleCall && i < len(s.expand(block).instances); i++ {
			if child := s.expand(block).instances[i].enter(); child != nil {
				found = append(found, child.instancesWith(name)...)
			}
		}
	}
	return found
}

// A viewer implements graph.Viewer.
type viewer struct{ *scope }

// Variable implements graph.Viewer.
func (v viewer) Variable(name graph.Name) graph.Binding {
	local, block := v.module.Locals[strings.TrimPrefix(name.Text, "local.")], v.module.Declared[name.Text]
	if local == nil && block == nil {
		return graph.Binding{Undefined: true}
	}
	v.fill(&slot{}, func() value { return v.named(name.Text) })
	defined := v.slots[name.Text]
	b := graph.Binding{Value: defined.export(), Defined: true, Secret: defined.secret}
	switch {
	case local != nil:
		b.At = []graph.Span{local.At()}
	case block.Body.Contains(defined.at):
		b.At = []graph.Span{block.At}
	case defined.at.File != nil:
		b.At = []graph.Span{defined.at}
	}
	seen := map[*slot]bool{defined: true}
	for queue := []*slot{defined}; len(queue) > 0; queue = queue[1:] {
		b.Sources = append(b.Sources, graph.Origin{Name: queue[0].name, At: queue[0].at})
		b.Secret = b.Secret || queue[0].hidden
		for _, next := range queue[0].reads {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return b
}

// Find implements graph.Viewer. An address gives its declaration, and a call's output the output's.
func (v viewer) Find(name graph.Name) []graph.Span {
	if name.Kind == graph.ModuleName {
		if module := v.calledByName("module." + name.Holder); module != nil && len(module.Files) > 0 {
			main := slices.IndexFunc(module.Files, func(file *graph.File) bool { return file != nil && strings.HasPrefix(path.Base(file.Path), "main.") })
			return []graph.Span{{File: module.Files[max(0, main)]}}
		}
		return nil
	}
	if len(name.Fields) > 0 {
		if module := v.calledByName(name.Text); module != nil && module.Declared["output."+name.Fields[0]] != nil {
			return []graph.Span{module.Declared["output."+name.Fields[0]].At}
		}
	}
	if block := v.module.Declared[name.Text]; block != nil {
		return []graph.Span{block.At}
	}
	return nil
}

func (v viewer) calledByName(address string) *syntax.Module {
	if call := v.module.Declared[address]; call != nil && call.Type == graph.ModuleCall {
		return v.calledBy(call)
	}
	return nil
}
