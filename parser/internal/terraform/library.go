package terraform

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// library holds the functions that are evaluated only on wholly known arguments.
var library = map[string]function.Function{
	"abs":        stdlib.AbsoluteFunc,
	"ceil":       stdlib.CeilFunc,
	"chomp":      stdlib.ChompFunc,
	"csvdecode":  stdlib.CSVDecodeFunc,
	"floor":      stdlib.FloorFunc,
	"format":     stdlib.FormatFunc,
	"formatlist": stdlib.FormatListFunc,
	"formatdate": stdlib.FormatDateFunc,
	"jsondecode": stdlib.JSONDecodeFunc,
	"jsonencode": stdlib.JSONEncodeFunc,
	"lower":      stdlib.LowerFunc,
	"max":        stdlib.MaxFunc,
	"min":        stdlib.MinFunc,
	"parseint":   stdlib.ParseIntFunc,
	"range":      stdlib.RangeFunc,
	"regex":      stdlib.RegexFunc,
	"regexall":   stdlib.RegexAllFunc,
	"reverse":    stdlib.ReverseListFunc,
	"sort":       stdlib.SortFunc,
	"split":      stdlib.SplitFunc,
	"strrev":     stdlib.ReverseFunc,
	"substr":     stdlib.SubstrFunc,
	"timeadd":    stdlib.TimeAddFunc,
	"title":      stdlib.TitleFunc,
	"trim":       stdlib.TrimFunc,
	"trimprefix": stdlib.TrimPrefixFunc,
	"trimspace":  stdlib.TrimSpaceFunc,
	"trimsuffix": stdlib.TrimSuffixFunc,
	"upper":      stdlib.UpperFunc,
}

// maxLibraryWeight keeps the library's own costs small: it has no budget, and some of its functions are quadratic.
const maxLibraryWeight = 2000

// linear holds the functions whose cost is in step with their arguments, and which lists of instances are made with.
var linear = []string{"csvdecode", "jsondecode", "jsonencode", "split", "chomp", "trimspace", "lower", "upper", "reverse"}

func applyKnown(name string, args []value) value {
	f, ok := library[name]
	if !ok || len(args) == 0 || !isKnown(list(args)) {
		return undecided{}
	}
	if !slices.Contains(linear, name) && weight(list(args), maxLibraryWeight) > maxLibraryWeight {
		return undecided{}
	}
	if layout, _ := textOf(args[0]); strings.HasPrefix(name, "format") && wideVerb().MatchString(layout) {
		return undecided{}
	}
	parameters, converted := f.Params(), make([]cty.Value, len(args))
	for i, arg := range args {
		parameter := f.VarParam()
		if i < len(parameters) {
			parameter = &parameters[i]
		}
		if parameter == nil {
			return failure{}
		}
		var err error
		if converted[i], err = convert.Convert(toCty(arg), parameter.Type); err != nil {
			return failure{}
		}
	}
	result, err := f.Call(converted)
	switch {
	case err != nil:
		return failure{}
	case !result.IsWhollyKnown():
		return undecided{}
	}
	return fromCty(result)
}

// applyOnce remembers what jsondecode made of a text, since loops decode the same file again and again.
func (r *run) applyOnce(name string, args []value) value {
	if name != "jsondecode" || len(args) != 1 || !is[string](args[0]) {
		const stepsPerElement = 4 // the library's numbers are slow
		result := applyKnown(name, args)
		r.steps += stepsPerElement * max(weight(result, maxWeight), weight(list(args), maxWeight))
		return result
	}
	result, ok := r.decoded[args[0]]
	if !ok {
		if text, _ := textOf(args[0]); isDeepJSON(text) {
			return r.overBudget(fmt.Sprint(maxJSONDepth, " levels of JSON"))
		}
		result = applyKnown(name, args)
		r.decoded[args[0]] = result
	}
	return result
}

// maxJSONDepth is needed because the library reads a value again at each level.
const maxJSONDepth = 100

func isDeepJSON(text string) bool {
	decoder, depth := json.NewDecoder(strings.NewReader(text)), 0
	for token, err := decoder.Token(); err == nil && depth <= maxJSONDepth; token, err = decoder.Token() {
		switch token {
		case json.Delim('['), json.Delim('{'):
			depth++
		case json.Delim(']'), json.Delim('}'):
			depth--
		}
	}
	return depth > maxJSONDepth
}

// toCty converts a known value.
func toCty(v value) cty.Value {
	switch v := v.(type) {
	case string:
		return cty.StringVal(v)
	case float64:
		return cty.NumberFloatVal(v)
	case bool:
		return cty.BoolVal(v)
	case object:
		fields := make(map[string]cty.Value, len(v))
		for name, field := range v {
			fields[name] = toCty(field)
		}
		return cty.ObjectVal(fields)
	case list, set:
		items, _ := itemsOf(v)
		converted := make([]cty.Value, len(items))
		for i, item := range items {
			converted[i] = toCty(item)
		}
		return cty.TupleVal(converted)
	}
	return cty.NullVal(cty.String)
}

func fromCty(v cty.Value) value {
	switch kind := v.Type(); {
	case v.IsNull() || !v.IsKnown():
		return nil
	case kind == cty.String:
		return v.AsString()
	case kind == cty.Bool:
		return v.True()
	case kind == cty.Number:
		exact := v.AsBigFloat()
		if number, _ := exact.Float64(); number > -1<<53 && number < 1<<53 {
			return number
		}
		return derive("number", exact.Text('p', 0))
	case kind.IsObjectType() || kind.IsMapType():
		fields := object{}
		for name, field := range v.AsValueMap() {
			fields[name] = fromCty(field)
		}
		return fields
	}
	items := list{}
	for _, item := range v.AsValueSlice() {
		items = append(items, fromCty(item))
	}
	return items
}
