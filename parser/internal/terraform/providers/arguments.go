package providers

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// get returns the argument at a dotted path, through the first of each nested block.
func (in Instance) get(path string) graph.Value {
	name, rest, _ := strings.Cut(path, ".")
	return cloud.Dig(in.Args[name].Value, rest)
}

// argument returns the argument in which the last of some paths starts. If it is not written, it stands at the header.
func (in Instance) argument(paths string) graph.Arg {
	name, _, _ := strings.Cut(lastWord(paths), ".")
	if arg, ok := in.Args[name]; ok {
		return arg
	}
	return graph.Arg{At: in.At}
}

// arguments returns all arguments as one map.
func (in Instance) arguments() graph.Value {
	fields := make(map[string]graph.Value, len(in.Args))
	for name, arg := range in.Args {
		fields[name] = withoutEmptyBlocks(arg, arg.Value)
	}
	return graph.Map(fields)
}

// withoutEmptyBlocks unsets a part of an argument where a dynamic block yields nothing. Unlike [], that demands nothing.
func withoutEmptyBlocks(arg graph.Arg, part graph.Value) graph.Value {
	if arg.At != arg.ValueAt {
		return part
	}
	return cloud.Each(part, func(v graph.Value) graph.Value {
		if items, isList := v.Items(); isList && len(items) == 0 {
			return graph.Value{}
		}
		return v
	})
}

// text returns an argument as part of a key. It is empty if the argument is not set.
func (in Instance) text(path string) string { return keyText(in.get(path)) }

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

// sourceOf makes demands that are written differently a warning where they cannot be computed.
func sourceOf(demand graph.Value) string {
	return graph.Symbol(graph.Input, "arguments", fingerprint(demand))
}
