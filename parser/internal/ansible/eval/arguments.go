package eval

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// An argumentSource is one evaluated argument, or a mapping that holds several.
type argumentSource struct {
	node   *yaml.Node
	result *Result
	// arg is nil for a mapping.
	arg           *syntax.Arg
	isEnvironment bool
	// variable is set where the source is one variable of the environment, and no mapping.
	variable string
}

// arguments is what the instances of a task share if their sources come out the same.
type arguments struct {
	sources     []argumentSource
	byName      map[string]graph.Arg
	environment []graph.Value
	RawArgs
	// isPartial tells that a mapping is unknown. Any argument may be in it, so those written out cannot be judged.
	isPartial bool
	// secrets lists the sources whose variables no output may quote.
	secrets     []int
	hiddenWords []string
	size        size
	isTooLarge  bool
	cache       modules.ClaimCache
}

// RawArgs holds the arguments that results and purges are made from, as Jinja gave them.
type RawArgs struct {
	Path, Dest, Cmd jinja.Value
	// From holds the results behind all arguments.
	From []*Result
	// content is the one behind the whole text of a file.
	content *Result
}

type argumentsKey struct {
	task     *syntax.Task
	module   *modules.Module
	isSecret bool
	hash     uint64
}

// maxConverted bounds the cached arguments. Where each of many hosts has its own, none is ever used again.
const maxConverted = 1 << 15

// Inherited is what gives a task arguments from the plays and blocks around it.
type Inherited struct {
	Environment []*yaml.Node
	Defaults    map[string]syntax.Defaults
}

// GiveArguments evaluates the arguments of one instance of a task. It also returns the variables that they depend on.
func (e *Evaluator) GiveArguments(instance *modules.Task, task *syntax.Task, from Inherited) (raw *RawArgs, names NameSet) {
	defer func(minds bool) { e.minds = minds }(e.minds)
	e.minds = false // see MindArguments
	var buffer [16]argumentSource
	sources := e.argumentSources(buffer[:0], from, task, instance)
	key := argumentsKey{task: task, module: instance.Module, isSecret: instance.Owner.Secret}
	for _, source := range sources {
		instance.Owner.Reads = Union(instance.Owner.Reads, source.result.Registered)
		key.hash, names = maphash.Comparable(hashSeed, key.hash+source.result.quickHash()), names.With(source.result.Names)
	}
	args := e.converted[key]
	if args == nil || !args.areFrom(sources) {
		args = e.convertArguments(instance, slices.Clone(sources))
		if len(e.converted) == maxConverted {
			clear(e.converted)
		}
		e.converted[key] = args
	}
	for _, i := range args.secrets {
		e.hideDefinitions(sources[i].result)
	}
	if e.Spend(args.size.steps()); args.isTooLarge {
		e.exceed(partsLimit)
	}
	instance.Owner.Args, instance.Unjudged, instance.Cache = args.byName, args.isPartial, &args.cache
	instance.HiddenWords, instance.Environment = args.hiddenWords, args.environment
	return &args.RawArgs, names
}

// argumentSources appends all that gives a task arguments, in rising order of precedence.
func (e *Evaluator) argumentSources(sources []argumentSource, s Inherited, task *syntax.Task, instance *modules.Task) []argumentSource {
	module := instance.Module
	if len(s.Defaults) > 0 {
		for _, key := range append(slices.Clip(module.DefaultsFrom), instance.Owner.Type) {
			sources = e.appendSources(sources, s.Defaults[key].ArgsFrom, s.Defaults[key].Args)
		}
	}
	sources = e.appendSources(sources, task.ArgsFrom, task.Args)
	if module.ReadsEnvironment() {
		if node := e.Overridden(e.View.scope, nil, modules.Interpreter); node != nil {
			sources = append(sources, argumentSource{node: node, result: e.Evaluate(node), isEnvironment: true, variable: modules.Interpreter})
		}
	}
	if len(s.Environment) > 0 && (module.ReadsEnvironment() || !instance.Owner.Unmodelled && slices.ContainsFunc(sources, argumentSource.expands)) {
		for i, node := range s.Environment {
			sources = slices.Insert(sources, i, argumentSource{node: node, result: e.Evaluate(node), isEnvironment: true})
		}
	}
	return sources
}

// expands reports whether the environment may bear on a source, which spares most tasks the cost of evaluating it.
func (s argumentSource) expands() bool {
	switch value := s.result.Value.(type) {
	case string:
		return modules.Expands(value)
	case *jinja.Choice:
		return true
	}
	return s.arg == nil
}

func (e *Evaluator) appendSources(sources []argumentSource, mappings []*yaml.Node, args []syntax.Arg) []argumentSource {
	for _, node := range mappings {
		sources = append(sources, argumentSource{node: node, result: e.Evaluate(node)})
	}
	for i, arg := range args {
		sources = append(sources, argumentSource{node: arg.Value, result: e.Evaluate(arg.Value), arg: &args[i]})
	}
	return sources
}

func (a *arguments) areFrom(sources []argumentSource) bool {
	return slices.EqualFunc(a.sources, sources, func(old, now argumentSource) bool {
		return old.node == now.node && old.arg == now.arg && old.isEnvironment == now.isEnvironment &&
			(old.result == now.result || now.result.isEquivalent(old.result))
	})
}

func (e *Evaluator) convertArguments(task *modules.Task, sources []argumentSource) *arguments {
	a := &arguments{sources: sources, byName: make(map[string]graph.Arg, len(sources))}
	for i, source := range sources {
		a.From = append(a.From, source.result)
		at := graph.Span{File: task.Owner.At.File, Start: source.node.Start, End: source.node.End}
		if source.isEnvironment {
			a.environment = append(a.environment, source.mapping(e.convertBounded(task.Owner, source.result.Value)))
		}
		switch dict, isDict := source.result.Value.(*jinja.Dict); {
		case source.arg != nil:
			if at.File = source.arg.At.File; source.arg.Name == "content" {
				a.content = source.result
			}
			e.setArg(task, a, source.arg.Name, source.result.Value, graph.Arg{At: source.arg.At, ValueAt: at, Syntax: source.arg.Syntax}, i)
		case !isDict:
			a.isPartial = a.isPartial || !source.isEnvironment
		case source.isEnvironment:
			for variable, value := range dict.All() {
				if name := task.Module.FromEnvironment[jinja.Text(variable)]; name != "" {
					e.setArg(task, a, name, value, graph.Arg{At: task.Owner.At}, noSource)
				}
			}
		default:
			if !task.Owner.Body.Contains(at) {
				at = task.Owner.At
			}
			for name, value := range dict.All() {
				e.setArg(task, a, jinja.Text(name), value, graph.Arg{At: at, ValueAt: at}, i)
			}
		}
	}
	return a
}

func (s argumentSource) mapping(value graph.Value) graph.Value {
	if value = value.AsSecret(); s.variable != "" {
		return graph.Map(map[string]graph.Value{s.variable: value})
	}
	return value
}

// noSource is for an environment variable: what the whole environment read says nothing about it.
const noSource = -1

func (e *Evaluator) setArg(task *modules.Task, a *arguments, name string, value jinja.Value, arg graph.Arg, source int) {
	name = task.Module.Canonical(name)
	if jinja.IsOmit(value) {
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
		arg.Value = e.convertBounded(task.Owner, value)
	}
	if source != noSource {
		arg.Origins = a.sources[source].result.Origins()
	}
	isShown, isHidden := task.Module.Shows(name) && !task.Owner.Unmodelled, task.Module.Hides(name) || task.Module.HidesValue(name, arg.Value)
	var hidden []string
	if !task.Owner.Unmodelled && !task.Module.Hides(name) {
		hidden = e.hiddenWords(task.Owner, arg.Value, a.sources, arg.Origins)
		a.hiddenWords = append(a.hiddenWords, hidden...)
	}
	if !isShown {
		arg.Origins = asSecrets(arg.Origins)
	}
	if isHidden || task.Owner.Secret && !isShown {
		arg.Value = arg.Value.AsSecret()
		e.Tree.Hide(arg.ValueAt)
		// What goes into a file is not secret for that: its variables also spell paths and owners.
		if source != noSource && (task.Owner.Secret || !task.Module.IsContent(name)) {
			a.secrets = append(a.secrets, source)
		}
	} else if isShown && hidden != nil || task.Owner.Unmodelled {
		// Nothing tells which argument of an unknown module is a secret.
		arg.Value = arg.Value.AsSecret()
	}
	a.byName[name] = arg
}

func (u *RawArgs) keep(name string, value jinja.Value) {
	switch name {
	case "path":
		u.Path = value
	case "dest":
		u.Dest = value
	case "cmd":
		u.Cmd = value
	}
}

// hideDefinitions keeps what a secret argument was read from out of every output.
func (e *Evaluator) hideDefinitions(from *Result) {
	for _, used := range from.reads {
		if def := used.binding.def; def != nil && def.Value.Kind == yaml.Scalar {
			e.Tree.Hide(def.ValueAt())
		}
	}
}

// GraphValue converts an evaluated value to the graph's simpler kinds.
func GraphValue(value jinja.Value) graph.Value {
	return convert(value, &size{}, maxConvertedParts)
}

type size struct{ parts, bytes int }

// steps is the price of arguments, since every part of them may become a claim.
func (s size) steps() int { return s.parts*stepsPerPart + s.bytes/bytesPerStep }

// maxConvertedParts bounds a value whose shared parts would multiply when copied.
const maxConvertedParts = 100_000

// maxUnmodelledParts is the bound for a module that makes no claims. A set_fact that adds to a list in a loop would
// else copy the list in every round.
const maxUnmodelledParts = 256

var oversized = graph.Text(graph.Symbol(graph.Observed, "oversized value"))

var partsLimit = fmt.Sprint(maxConvertedParts, " parts in an argument")

func convert(value jinja.Value, used *size, limit int) graph.Value {
	if used.parts++; used.parts+length(value) > limit {
		used.parts = limit + 1
		return oversized
	}
	switch value := value.(type) {
	case nil, jinja.Omit:
		return graph.Value{}
	case bool:
		return graph.Text(strconv.FormatBool(value))
	case []jinja.Value:
		items := make([]graph.Value, len(value))
		for i, item := range value {
			items[i] = convert(item, used, limit)
		}
		return graph.List(items)
	case *jinja.Dict:
		fields := make(map[string]graph.Value, value.Len())
		for name, field := range value.All() {
			fields[jinja.Text(name)] = convert(field, used, limit)
		}
		return graph.Map(fields)
	case *jinja.Choice:
		cases := make([]graph.Case, len(value.Cases))
		for i, c := range value.Cases {
			cases[i] = graph.Case{When: c.When, Value: convert(c.Value, used, limit)}
		}
		return graph.Choice(cases)
	}
	text := jinja.Text(value)
	used.bytes += len(text)
	return graph.Text(text)
}

func length(value jinja.Value) int {
	if dict, isDict := value.(*jinja.Dict); isDict {
		return dict.Len()
	}
	items, _ := value.([]jinja.Value)
	return len(items)
}

// modeText spells a number as the octal text that means the same: a module takes the number 644 as it is, and reads
// the text "644" as octal.
func modeText(mode jinja.Value) jinja.Value {
	if bits, isNumber := mode.(int); isNumber {
		return fmt.Sprintf("%04o", bits)
	}
	return mode
}
