package ansible

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// An argumentSource is one evaluated argument, or a mapping that holds several.
type argumentSource struct {
	node   *yaml.Node
	result *result
	// arg is nil for a mapping.
	arg           *syntax.Arg
	isEnvironment bool
}

// arguments is what the instances of a task share if their sources come out the same.
type arguments struct {
	sources []argumentSource
	byName  map[string]graph.Arg
	unconverted
	// isPartial tells that a mapping is unknown. Any argument may be in it, so those written out cannot be judged.
	isPartial bool
	// secrets lists the sources whose variables no output may quote.
	secrets     []int
	hiddenWords []string
	size        size
	isTooLarge  bool
	precedents  modules.Precedents
}

// unconverted holds the arguments that results and purges are made from, as Jinja gave them.
type unconverted struct{ path, dest, cmd jinja.Value }

type argumentsKey struct {
	task     *syntax.Task
	module   *modules.Module
	isSecret bool
	sketch   uint64
}

func (w *walker) giveArguments(owned *ownedTask, s site, task *syntax.Task) {
	var buffer [16]argumentSource
	sources := w.argumentSources(buffer[:0], s, task, owned.Module)
	key := argumentsKey{task: task, module: owned.Module, isSecret: owned.Owner.Secret}
	for _, source := range sources {
		owned.Owner.Reads = union(owned.Owner.Reads, source.result.registered)
		key.sketch = maphash.Comparable(digestSeed, key.sketch+source.result.sketch())
	}
	args := w.arguments[key]
	if args == nil || !args.areFrom(sources) {
		args = w.convertArguments(owned, slices.Clone(sources))
		w.arguments[key] = args
	}
	for _, i := range args.secrets {
		w.hideDefinitions(sources[i].result)
	}
	if w.Spend(args.size.steps()); args.isTooLarge {
		w.exceed(partsLimit)
	}
	owned.Owner.Args, owned.unconverted, owned.Unjudged, owned.Precedents = args.byName, &args.unconverted, args.isPartial, &args.precedents
	owned.HiddenWords = args.hiddenWords
}

// argumentSources appends all that gives a task arguments, in rising order of precedence.
func (w *walker) argumentSources(sources []argumentSource, s site, task *syntax.Task, module *modules.Module) []argumentSource {
	if module.FromEnvironment != nil {
		for _, node := range s.environment {
			sources = append(sources, argumentSource{node: node, result: w.evaluate(node), isEnvironment: true})
		}
	}
	if len(s.defaults) > 0 {
		for _, key := range append(slices.Clip(module.DefaultsFrom), cmp.Or(module.Name, task.Module)) {
			sources = w.appendSources(sources, s.defaults[key].ArgsFrom, s.defaults[key].Args)
		}
	}
	return w.appendSources(sources, task.ArgsFrom, task.Args)
}

func (w *walker) appendSources(sources []argumentSource, mappings []*yaml.Node, args []syntax.Arg) []argumentSource {
	for _, node := range mappings {
		sources = append(sources, argumentSource{node: node, result: w.evaluate(node)})
	}
	for i, arg := range args {
		sources = append(sources, argumentSource{node: arg.Value, result: w.evaluate(arg.Value), arg: &args[i]})
	}
	return sources
}

func (a *arguments) areFrom(sources []argumentSource) bool {
	return slices.EqualFunc(a.sources, sources, func(old, now argumentSource) bool {
		return old.node == now.node && old.arg == now.arg && old.isEnvironment == now.isEnvironment &&
			(old.result == now.result || now.result.isLike(old.result))
	})
}

func (w *walker) convertArguments(task *ownedTask, sources []argumentSource) *arguments {
	a := &arguments{sources: sources, byName: make(map[string]graph.Arg, len(sources))}
	for i, source := range sources {
		at := graph.Span{File: task.Owner.At.File, Start: source.node.Start, End: source.node.End}
		switch dict, isDict := source.result.value.(*jinja.Dict); {
		case source.arg != nil:
			at.File = source.arg.At.File
			w.setArg(task, a, source.arg.Name, source.result.value, graph.Arg{At: source.arg.At, ValueAt: at, Syntax: source.arg.Syntax}, i)
		case !isDict:
			a.isPartial = a.isPartial || !source.isEnvironment
		case source.isEnvironment:
			for variable, value := range dict.All() {
				if name := task.Module.FromEnvironment[jinja.Text(variable)]; name != "" {
					w.setArg(task, a, name, value, graph.Arg{At: task.Owner.At}, noSource)
				}
			}
		default:
			if at.Start < task.Owner.Body.Start || at.End > task.Owner.Body.End {
				at = task.Owner.At
			}
			for name, value := range dict.All() {
				w.setArg(task, a, jinja.Text(name), value, graph.Arg{At: at, ValueAt: at}, i)
			}
		}
	}
	return a
}

// noSource is for an environment variable: what the whole environment read says nothing about it.
const noSource = -1

func (w *walker) setArg(task *ownedTask, a *arguments, name string, value jinja.Value, arg graph.Arg, source int) {
	name = task.Module.Canonical(name)
	if isOmit(value) {
		delete(a.byName, name)
		a.keep(name, nil)
		return
	}
	a.keep(name, value)
	if name == "mode" || name == "directory_mode" {
		value = jinja.Map(value, modeText)
	}
	if !task.Owner.Unmodelled {
		var used size
		arg.Value = convert(value, &used, maxConvertedParts)
		a.size, a.isTooLarge = size{a.size.parts + used.parts, a.size.bytes + used.bytes}, a.isTooLarge || used.parts > maxConvertedParts
	} else {
		arg.Value = convert(value, &size{}, maxUnmodelledParts)
	}
	if source != noSource {
		arg.Origins = a.sources[source].result.originList()
	}
	isShown, isHidden := task.Module.Shows(name), task.Module.Hides(name) || task.Module.HidesValue(name, arg.Value)
	var hidden []string
	if isShown || !task.Owner.Unmodelled && !task.Module.Hides(name) {
		hidden = hiddenWords(task.Owner, arg.Value, a.sources, arg.Origins)
		a.hiddenWords = append(a.hiddenWords, hidden...)
	}
	if !isShown {
		arg.Origins = asSecrets(arg.Origins)
	}
	if isHidden || task.Owner.Secret && !isShown {
		arg.Value = arg.Value.AsSecret()
		w.tree.Hide(arg.ValueAt)
		// What goes into a file is not secret for that: its variables also spell paths and owners.
		if source != noSource && (task.Owner.Secret || name != "content" && name != "block") {
			a.secrets = append(a.secrets, source)
		}
	} else if isShown && hidden != nil || !isShown && task.Owner.Unmodelled {
		// Nothing tells which free text of an unknown module is a secret.
		arg.Value = arg.Value.AsSecret()
	}
	a.byName[name] = arg
}

func (u *unconverted) keep(name string, value jinja.Value) {
	switch name {
	case "path":
		u.path = value
	case "dest":
		u.dest = value
	case "cmd":
		u.cmd = value
	}
}

// hideDefinitions keeps what a secret argument was read from out of every output.
func (w *walker) hideDefinitions(from *result) {
	for _, used := range from.reads {
		if def := used.binding.def; def != nil && def.Value.Kind == yaml.Scalar {
			w.tree.Hide(graph.Span{File: def.File, Start: def.Value.Start, End: def.Value.End})
		}
	}
}
