package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/providers"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// A builtin is a function that can do something with part-known arguments. No argument is a choice or a failure.
type builtin struct {
	required int // arguments
	apply    func(r *run, args []value) value
}

// builtins is filled by init because its functions lead back to it.
var builtins map[string]builtin

func init() {
	builtins = map[string]builtin{
		"abspath":         {1, abspath},
		"alltrue":         {1, fold(graph.Always, graph.And)},
		"anytrue":         {1, fold(graph.Never, graph.Or)},
		"base64decode":    onTexts(1, base64Decode),
		"base64encode":    textChange(base64Encode),
		"basename":        textChange(path.Base),
		"cidrhost":        onTexts(2, cidrHost),
		"cidrsubnet":      onTexts(3, cidrSubnet),
		"coalesce":        {1, coalesce},
		"coalescelist":    {1, coalesceList},
		"compact":         {1, compact},
		"concat":          {0, concat},
		"contains":        {2, contains},
		"dirname":         textChange(path.Dir),
		"distinct":        {1, distinct},
		"element":         {2, element},
		"endswith":        textTest(strings.HasSuffix),
		"flatten":         {1, flatten},
		"format":          {1, format},
		"join":            {2, join},
		"keys":            {1, project(func(e entry) value { return e.key })},
		"length":          {1, length},
		"lookup":          {2, lookup},
		"merge":           {0, merge},
		"one":             {1, one},
		"pathexpand":      {1, pathExpand},
		"replace":         onTexts(3, replace),
		"setintersection": {1, setFilter(true)},
		"setproduct":      {2, setProduct},
		"setsubtract":     {2, setFilter(false)},
		"setunion":        {1, setUnion},
		"slice":           {3, slice},
		"startswith":      textTest(strings.HasPrefix),
		"strcontains":     textTest(strings.Contains),
		"tobool":          {1, toScalar("bool", is[bool])},
		"tolist":          {1, toList},
		"tomap":           {1, func(_ *run, args []value) value { return args[0] }},
		"tonumber":        {1, toScalar("number", is[float64])},
		"toset":           {1, toSet},
		"tostring":        {1, toScalar("string", is[string])},
		"values":          {1, project(func(e entry) value { return e.value })},
		"yamldecode":      onTexts(1, yamlDecode),
		"zipmap":          {2, zipmap},
	}
}

var volatileFunctions = []string{"timestamp", "plantimestamp", "uuid", "bcrypt"}

func (e env) call(expr *hclsyntax.FunctionCallExpr) value {
	name := strings.TrimPrefix(expr.Name, "core::")
	switch isUnary := len(expr.Args) == 1; {
	case name == "try" && !expr.ExpandFinal:
		return e.try(expr.Args)
	case name == "can" && isUnary:
		_, succeeds := e.attempt(func() value { return e.eval(expr.Args[0]) })
		return boolean(succeeds)
	case name == "sensitive" && isUnary:
		return e.sensitive(expr.Args[0])
	case name == "nonsensitive" && isUnary: // the source stays hidden, so the value does too
		return e.eval(expr.Args[0])
	}
	args := e.evalAll(expr.Args)
	if e.config != nil && !expr.ExpandFinal {
		return e.config.call(name, args)
	}
	if !expr.ExpandFinal || len(args) == 0 {
		return e.apply(name, args)
	}
	last := len(args) - 1
	return e.each(args[last], func(final value) value {
		if items, ok := itemsOf(final); ok {
			return e.apply(name, slices.Concat(args[:last], items))
		}
		return e.mayFail(derive(name+"(...)", list(args[:last]), final))
	})
}

func (e env) try(alternatives []hclsyntax.Expression) value {
	if len(alternatives) == 0 {
		return failure{}
	}
	v, succeeds := e.attempt(func() value { return e.eval(alternatives[0]) })
	return e.either(succeeds, func() value { return v }, func() value { return e.try(alternatives[1:]) })
}

func (e env) sensitive(expr hclsyntax.Expression) value {
	marked := e.fill(&slot{name: "sensitive(...)", at: syntax.Span(e.file, expr.Range())}, func() value {
		e.trace.secret = true
		return e.eval(expr)
	})
	e.hide([]*slot{marked})
	return e.read(marked)
}

// apply calls a function. One that is not known here gives a symbol of its arguments.
func (r *run) apply(name string, args []value) value {
	if slices.Contains(volatileFunctions, name) {
		r.sawVolatile = true
		return string(r.fresh(graph.Volatile, name+"()"))
	}
	if slices.Contains(decoders, name) && len(args) == 1 {
		args = []value{r.fileContent(args[0])}
	}
	return r.spread(args, func(args []value) value {
		if tooLarge := r.bounded(list(args)); is[unknown](tooLarge) {
			return tooLarge
		}
		var result value = undecided{}
		if f, ok := builtins[name]; ok && len(args) >= f.required {
			result = f.apply(r, args)
		}
		if is[undecided](result) {
			result = r.applyOnce(name, args)
		}
		if !is[undecided](result) {
			return r.bounded(result)
		}
		if slices.Contains(fileFunctions, name) && len(args) > 0 {
			return r.applyToFile(name, args)
		}
		if name == "length" {
			return r.mayFail(derivePart("length", args...)) // as nonEmpty spells it
		}
		if (name == "jsonencode" || name == "yamlencode") && len(args) == 1 {
			r.encoded[resultOf(name, args)] = args[0]
		}
		return r.mayFail(resultOf(name, args))
	})
}

func abspath(r *run, args []value) value {
	if name, ok := textOf(args[0]); ok {
		return providers.LocalPath(r.out.Entry, name)
	}
	return undecided{}
}

func toScalar(kind string, fits func(value) bool) func(*run, []value) value {
	return func(_ *run, args []value) value {
		switch v := convertScalar(args[0], kind); {
		case v == nil || fits(v) || kind == "string" && is[unknown](v):
			return v
		case isKnown(v):
			return failure{}
		}
		return undecided{}
	}
}

func coalesce(r *run, args []value) value {
	if len(args) == 0 {
		return failure{}
	}
	empty := graph.Or(equal(args[0], nil), equal(args[0], ""))
	if len(args) > maxOptions && empty != graph.Always && empty != graph.Never {
		return derive("coalesce(...)", args...)
	}
	return r.either(empty, func() value { return coalesce(r, args[1:]) }, func() value { return args[0] })
}

func fold(start *graph.Condition, combine func(a, b *graph.Condition) *graph.Condition) func(*run, []value) value {
	return func(r *run, args []value) value {
		items, ok := itemsOf(args[0])
		if !ok {
			return undecided{}
		}
		when := start
		for _, item := range items {
			when = combine(when, r.truth(orElse(item, func() value { return false })))
		}
		return boolean(when)
	}
}
