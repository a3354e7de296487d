package providers

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// valueAt returns the argument at a dotted path, through the first of each nested block.
func valueAt(in Instance, path string) graph.Value {
	name, rest, _ := strings.Cut(path, ".")
	return descend(in.Args[name].Value, rest)
}

func descend(v graph.Value, path string) graph.Value {
	if path == "" {
		return v
	}
	name, rest, _ := strings.Cut(path, ".")
	var cases []graph.Case
	for _, c := range v.Cases() {
		var inner graph.Value
		if items, _ := c.Value.Items(); len(items) > 0 {
			inner = descend(items[0], path)
		} else if fields, ok := c.Value.Fields(); ok {
			inner = descend(fields[name], rest)
		} else if text, _ := c.Value.Text(); !graph.Known(text) {
			inner = graph.Text(graph.Symbol(graph.Observed, name, text, path))
		}
		cases = append(cases, graph.Case{When: c.When, Value: inner})
	}
	return graph.Choice(cases)
}

// argumentAt returns the argument in which a dotted path starts. If it is not written, it stands at the block's header.
func argumentAt(in Instance, path string) graph.Arg {
	name, _, _ := strings.Cut(path, ".")
	if arg, ok := in.Args[name]; ok {
		return arg
	}
	return graph.Arg{At: in.At}
}

func argumentsOf(in Instance) graph.Value {
	fields := make(map[string]graph.Value, len(in.Args))
	for name, arg := range in.Args {
		fields[name] = arg.Value
	}
	return graph.Map(fields)
}

// setting returns an argument as part of a key. It is empty if the argument is not set.
func (in Instance) setting(path string) string { return keyText(valueAt(in, path)) }

// keyText returns text that is safe to print, and equal for values that are certainly equal.
func keyText(v graph.Value) string {
	text, isText := v.Text()
	switch {
	case !v.IsSet():
		return ""
	case v.IsSecret():
		return hidden(fingerprint(v))
	case isText:
		return text
	}
	return graph.Symbol(graph.Input, "one of several", fingerprint(v))
}

func hidden(text string) string { return graph.Symbol(graph.Input, "sensitive", text) }

// fingerprint spells out a value, secrets included. It is for hashing and sorting only.
func fingerprint(v graph.Value) string {
	if text, ok := v.Text(); ok || !v.IsSet() {
		return text
	}
	var parts []string
	if items, ok := v.Items(); ok {
		for _, item := range items {
			parts = append(parts, fingerprint(item))
		}
	} else if fields, ok := v.Fields(); ok {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			parts = append(parts, name, fingerprint(fields[name]))
		}
	} else {
		for _, c := range v.Cases() {
			parts = append(parts, strconv.FormatUint(c.When.ID(), 16), fingerprint(c.Value))
		}
	}
	return "(" + strings.Join(parts, "\x00") + ")"
}

// ignoredBelow returns what remains of each entry of ignore_changes that reaches a dotted path, without indexes. The
// rest is empty for an entry that covers all of it.
func ignoredBelow(in Instance, path string) [][]string {
	if in.Lifecycle == nil {
		return nil
	}
	var rests [][]string
	steps := strings.Split(path, ".")
	for _, ignored := range in.Lifecycle.Ignored {
		names := slices.DeleteFunc(slices.Clone(ignored.Path), func(step string) bool { return step == "0" || step == "*" })
		if n := min(len(names), len(steps)); slices.Equal(names[:n], steps[:n]) {
			rests = append(rests, names[n:])
		}
	}
	return rests
}

func handsOver(in Instance, path string) bool {
	return slices.ContainsFunc(ignoredBelow(in, path), func(rest []string) bool { return len(rest) == 0 })
}
