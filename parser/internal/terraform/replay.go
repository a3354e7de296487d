package terraform

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/resolve"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// A replay is the graph.Replay of one run.
type replay struct {
	// loader shows the files of the load that made the run.
	loader *Loader
	run    *graph.Run
	root   *cachedRoot
	// first is the load's own evaluation, until it is handed over.
	first atomic.Pointer[firstReplay]
}

// snapshot returns a loader for replays, which no later load affects.
func (l *Loader) snapshot() *Loader {
	return &Loader{
		tree: l.tree.Snapshot(), options: l.options, varFiles: l.varFiles, apart: l.apart, roots: l.roots, units: l.units,
		calls: maps.Clone(l.calls), documents: l.documents, shelf: syntax.Shelf{Recent: l.shelf.Recent},
	}
}

// Reads implements graph.Replay.
func (p *replay) Reads(name string) bool {
	return slices.Contains(p.run.VarFiles, name) || p.loader.bearsOn(name, p.run.Entry, p.root)
}

// Evaluate implements graph.Replay.
func (p *replay) Evaluate(naming graph.Naming) *graph.Evaluation {
	if first := p.first.Swap(nil); first != nil && first.goOn(p.loader, naming) {
		return first.root.evaluation(p.run)
	}
	return p.again(naming).evaluation(p.run)
}

// Owners implements graph.Replay.
func (p *replay) Owners() []*graph.Owner {
	if p.loader.options.AsReplay {
		return p.again(nil).out.Owners
	}
	return p.run.Owners
}

// start returns a new run with the same inputs, and its root module.
func (p *replay) start(naming graph.Naming) (*run, *syntax.Module) {
	l, dir := p.loader, p.run.Entry
	r := l.scratchRun(context.Background(), dir)
	r.out.Target, r.out.VarFiles = p.run.Target, p.run.VarFiles
	r.replayWith(naming)
	var module *syntax.Module
	if l.units[dir] != "" {
		module = r.enterUnit()
	} else {
		module, r.inputs = l.module(dir), inputs{values: map[string]*syntax.Attribute{}}
		for _, name := range slices.Concat(defaultVarFiles(l.tree, dir), p.run.VarFiles) {
			r.inputs = r.inputs.overlaid(readInputs(l.tree, nil, name), l.tree, module)
		}
	}
	r.modules[""] = func() *syntax.Module { return module }
	return r, module
}

// again evaluates the run, and returns its root module. Without a naming it does so as a plain load does.
func (p *replay) again(naming graph.Naming) *scope {
	r, module := p.start(naming)
	root := r.newScope(module, graph.Always, &graph.Step{Kind: graph.RootStep, Name: p.run.Entry})
	root.addOwners()
	root.addUnreadUnit()
	root.addFeatures()
	return root
}

func (r *run) replayWith(naming graph.Naming) {
	r.naming, r.referred, r.replayed = naming, map[unknown][]referent{}, map[*graph.Owner]*graph.Instance{}
}

// evaluation returns the result of a replay, from its root module.
func (s *scope) evaluation(of *graph.Run) *graph.Evaluation {
	r, module := s.run, s.module
	r.modules = maps.Clone(r.modules) // a load's runs share theirs
	r.modules[""] = func() *syntax.Module { return module }
	result := &graph.Evaluation{Resolver: &resolve.Resolver{Run: r.out, Modules: r.modules, Inputs: r.definitions(module)}}
	result.State, result.StateBlock = s.statePlace()
	result.Providers = map[string]graph.Origin{}
	for name, required := range module.Required {
		result.Providers[name] = graph.Origin{Name: name, At: required.At, Value: graph.Text(required.Version)}
	}
	for _, owner := range r.out.Owners {
		owner.Run, result.Instances = of, append(result.Instances, r.replayed[owner])
	}
	return result
}

// statePlace returns those of the backend's arguments that choose among states.
func (s *scope) statePlace() (place map[string]graph.Value, at graph.Span) {
	var settings object
	if block := s.module.Backend; block != nil {
		settings, _ = s.fill(&slot{}, func() value { return env{scope: s}.body(block) }).value.(object)
		at = block.Body
	}
	if s.unit != nil {
		for layer, block := range s.unit.blocks("remote_state") {
			settings, _ = layer.value(block.Attribute("config")).(object)
			at = block.Body
			break
		}
	}
	place = map[string]graph.Value{}
	for _, name := range statePlaces {
		if settings[name] != nil {
			place[name] = export(settings[name])
		}
	}
	return place, at
}

// statePlaces holds those arguments for all of Terraform's backends.
var statePlaces = []string{
	"bucket", "key", "prefix", "path", "workspace_key_prefix", "storage_account_name", "container_name", "organization", "workspaces",
	"schema_name", "secret_suffix",
}
