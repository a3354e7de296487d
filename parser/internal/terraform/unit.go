package terraform

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

const unitFile = "terragrunt.hcl"

// anyFile is among the dependencies of a root that a change to any file may alter.
const anyFile = "\x00"

// withUnits returns the roots with the Terragrunt units in place of the modules that those run.
func (l *Loader) withUnits(ctx context.Context, roots []string) []string {
	l.states.Clear()
	l.keepers.Clear()
	l.backends.Clear()
	if l.units == nil {
		l.findUnits(ctx)
	}
	isRun := map[string]bool{}
	for unit, module := range l.units {
		isRun[unit], isRun[module] = true, true
	}
	l.roots = slices.AppendSeq(slices.DeleteFunc(roots, func(dir string) bool { return isRun[dir] }), maps.Keys(l.units))
	slices.Sort(l.roots)
	return l.roots
}

// findUnits notes the module that each unit runs, and drops the runs of all units.
func (l *Loader) findUnits(ctx context.Context) {
	l.units, l.excluded = map[string]string{}, map[string]bool{}
	l.configs.Clear()
	var names []string
	for _, name := range l.tree.Files() {
		if base := strings.TrimSuffix(path.Base(name), ".json"); base == unitFile || base == "terragrunt.stack.hcl" {
			names = append(names, name)
			l.tree.Retract(name)
			l.tree.Count("Terragrunt file", name)
		}
	}
	sources, isIncluded := map[string]string{}, map[string]bool{}
	exclusions := map[string][]string{}
	for _, name := range names {
		if path.Base(name) == unitFile {
			unit := l.scratchRun(ctx, path.Dir(name)).readUnit()
			sources[name], _ = unit.source()
			if sources[name] != "" {
				exclusions[name] = unit.excluded()
			}
			for _, included := range unit.includes {
				isIncluded[included.name] = true
			}
		}
	}
	for _, name := range names {
		switch module := sources[name]; {
		case isIncluded[name]:
		case module == "":
			l.tree.Gap(graph.TerragruntGap, name, graph.Span{})
		default:
			l.units[path.Dir(name)] = module
			for _, dir := range exclusions[name] {
				l.excluded[dir] = true
			}
		}
	}
	maps.DeleteFunc(l.cache, func(dir string, _ *cachedRoot) bool { return l.units[dir] != "" })
	if ctx.Err() != nil {
		l.units = nil // some may be missing
	}
}

// scratchRun returns a run that is not for the graph. Its target keeps its unnamed symbols apart from the real run's.
func (l *Loader) scratchRun(ctx context.Context, dir string) *run {
	r := l.newRun(ctx, &graph.Run{Tool: graph.Terraform, Entry: dir, Target: anyFile, VarFiles: l.options.VarFiles})
	r.dependencies, r.modules, r.locked = map[string]bool{}, map[string]func() *syntax.Module{}, func() map[string]string { return nil }
	return r
}

// enterUnit returns the module that the run's unit applies, and gives the run the unit's variable files.
func (r *run) enterUnit() *syntax.Module {
	tree, dir := r.loader.tree, r.loader.units[r.out.Entry]
	unit := r.readUnit()
	r.unit, r.dependencies[tree.Real(dir)], r.dependencies[r.out.Entry] = unit, true, true
	files := syntax.UnitFiles(tree, dir, r.out.Entry)
	module, unread := r.loader.shelf.ReadUnit(tree, dir, files, unit.generated(files))
	for _, at := range unread {
		tree.GapAt("unreadable generate block", at)
	}
	passed, isKnown := unit.varFiles()
	names := slices.Concat(defaultVarFiles(tree, dir), defaultVarFiles(tree, r.out.Entry), passed, r.out.VarFiles)
	for _, name := range names {
		r.dependencies[tree.Real(name)] = true
	}
	given := readInputs(tree, nil, names...)
	r.inputs = inputs{values: map[string]*syntax.Attribute{}, broken: !isKnown}.overlaid(given, tree, module)
	r.modules[""] = module.Reread
	return module
}

// generated returns the Terraform files that the generate blocks write, by their names.
func (c *config) generated(existing map[string]string) map[string]syntax.Generated {
	files, isSeen := map[string]syntax.Generated{}, map[string]bool{}
	for layer, block := range c.blocks("generate") {
		label, contents := strings.Join(block.Labels, "."), block.Attribute("contents")
		if isSeen[label] || contents == nil {
			continue
		}
		isSeen[label] = true
		name, isNamed := knownText(layer.value(block.Attribute("path")))
		disabled := layer.value(block.Attribute("disable"))
		if isNamed && (!syntax.IsConfig(name) || path.Dir(name) != ".") || disabled == true ||
			existing[name] != "" && layer.value(block.Attribute("if_exists")) == "skip" {
			continue
		}
		written := c.fill(&slot{}, func() value { return c.fileContent(layer.env().attribute(contents)) })
		text, isText := written.value.(string)
		if !isText || !isNamed || !isKnown(disabled) || written.secret {
			c.loader.tree.GapAt("unreadable generate block", block.At)
			continue
		}
		files[path.Base(name)] = syntax.Generated{Text: text, At: contents.ValueAt()}
	}
	return files
}

// varFiles returns the files that extra_arguments pass, and false if they may set variables in any other way.
func (c *config) varFiles() (names []string, ok bool) {
	for _, layer := range slices.Backward(c.layers()) {
		settings := cmp.Or(layer.body.Block("terraform"), &syntax.Block{})
		for _, block := range settings.Blocks {
			if block.Type != "extra_arguments" {
				continue
			}
			passed, ok := layer.passedBy(block)
			if !ok {
				return nil, false
			}
			names = append(names, passed...)
		}
	}
	return names, true
}

// passedBy is varFiles for one extra_arguments block.
func (c *config) passedBy(block *syntax.Block) (names []string, ok bool) {
	if commands := c.value(block.Attribute("commands")); isKnown(commands) && !strings.Contains(identity(commands), "apply") {
		return nil, true
	}
	arguments := c.value(block.Attribute("arguments"))
	if is[unknown](arguments) || strings.Contains(identity(arguments), "-var") || strings.Contains(identity(c.value(block.Attribute("env_vars"))), "TF_VAR_") {
		return nil, false
	}
	for _, kind := range []string{"required_var_files", "optional_var_files"} {
		listed := c.value(block.Attribute(kind))
		items, isList := itemsOf(listed)
		if listed != nil && !isList {
			return nil, false
		}
		for _, item := range items {
			name, isInside := c.resolve(item)
			if isInside && c.loader.tree.IsFile(name) {
				names = append(names, name)
			} else if !isInside || kind == "required_var_files" {
				return nil, false
			}
		}
	}
	return names, true
}

// backend returns what remote_state sets, or nil.
func (c *config) backend() *graph.Backend {
	for layer, block := range c.blocks("remote_state") {
		kind, _ := knownText(layer.value(block.Attribute("backend")))
		settings, _ := fieldsOf(layer.value(block.Attribute("config")))
		// A relative path starts in Terragrunt's cache.
		return &graph.Backend{Type: kind, At: block.At, In: block.At, State: stateAt(kind, "", settings)}
	}
	return nil
}

// definitions returns the run's inputs for the resolver, which must not take a default for a value that the unit sets.
func (r *run) definitions(module *syntax.Module) map[string]*syntax.Attribute {
	if r.unit == nil {
		return r.inputs.values
	}
	all := maps.Clone(r.inputs.values)
	for address := range module.Declared {
		if name, ok := strings.CutPrefix(address, "var."); ok && all[name] == nil {
			if given := r.unit.input(name); given != nil || r.inputs.broken {
				all[name] = syntax.Computed(name, r.unit.body.At)
			}
		}
	}
	return all
}
