package jinja

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/pyregexp"
)

// A function is a filter, test, method or lookup. It sees no Choice or Deferred among its operands.
//
// Its accessors mark the call as failed when an operand is not what it needs, and return something harmless. The result
// of a failed call is replaced by a symbol.
type function func(*call) Value

type call struct {
	// separator joins the input's name and this name in the name of a symbol.
	separator, name string
	value           Value
	args            []Value
	// keywords name the last of the args.
	keywords []string
	failed   bool
	// visits counts the work of a function that walks nested values.
	visits int
}

// apply calls a function from a table. The first operand is its input.
func apply(table map[string]function, separator, name string, operands []Value, keywords []string) Value {
	f := table[name]
	if !slices.ContainsFunc(operands, needsLift) {
		return (&call{separator, name, operands[0], operands[1:], keywords, false, 0}).run(f)
	}
	return Lift(operands, func(operands []Value) Value {
		return (&call{separator, name, operands[0], operands[1:], keywords, false, 0}).run(f)
	})
}

func (c *call) run(f function) Value {
	if f == nil || slices.ContainsFunc(c.keywords, isSplat) && !c.spread() {
		// The tests that the evaluator lacks mostly look at files.
		u := c.uncomputed()
		if c.separator == " is " || c.name == "fileglob" {
			u = c.as(graph.Observed)
		}
		u.MaybeUndefined = !u.undefined
		return u
	}
	result := f(c)
	if c.failed {
		return c.derive()
	}
	if text, isText := result.(string); isText && len(text) > maxTextLength {
		return tooLarge(c.operands()...)
	}
	return result
}

// spread replaces *args and **kwargs by what they hold.
func (c *call) spread() bool {
	args, named := slices.Clone(c.positional()), NewDict()
	for i, keyword := range c.keywords {
		switch value := c.args[len(c.args)-len(c.keywords)+i]; keyword {
		case "*":
			args = append(args, c.list(value)...)
		case "**":
			named = merged(named, c.dict(value))
		default:
			named.Set(keyword, value)
		}
	}
	if args = append(args, named.values...); c.failed || slices.ContainsFunc(args, needsLift) {
		return false
	}
	c.args, c.keywords = args, mapped(named.keys, Text)
	return true
}

func (c *call) fail() Value {
	c.failed = true
	return nil
}

func (c *call) need(ok bool) bool {
	c.failed = c.failed || !ok
	return !c.failed
}

func (c *call) operands() []Value { return []Value{c.name, c.value, c.args, ListOf(c.keywords)} }

// derive returns the symbol for the call's result.
func (c *call) derive() *Unknown {
	if slices.Contains(partial, c.name) {
		return c.atMost(graph.Observed)
	}
	return c.atMost(graph.Volatile)
}

// partial lists the functions that may leave out the part of their input that is Volatile, as in time.split('T')[0].
var partial = strings.Fields(`split rsplit partition rpartition dirname splitext truncate regex_search regex_findall
	regex_replace find rfind count type_debug keys map select reject selectattr rejectattr difference intersect`)

func (c *call) atMost(variability graph.Variability) *Unknown {
	d := hashOf(c.operands())
	return c.symbol(min(d.derived(), variability), d)
}

func (c *call) uncomputed() *Unknown {
	d := hashOf(c.operands())
	return c.symbol(d.beyondEvaluator(), d)
}

func (c *call) as(variability graph.Variability) *Unknown {
	return c.symbol(variability, hashOf(c.operands()))
}

func (c *call) symbol(variability graph.Variability, operands *valueHash) *Unknown {
	u := operands.unknown(variability, nameAfter(c.value, c.separator, c.name))
	u.undefined = definedness(c.value) == graph.Never
	return u
}

func (c *call) positional() []Value { return slices.Clip(c.args[:len(c.args)-len(c.keywords)]) }

func (c *call) named() *Dict {
	named := NewDict()
	for i, keyword := range c.keywords {
		named.Set(keyword, c.args[len(c.args)-len(c.keywords)+i])
	}
	return named
}

// find returns an argument by its position or its keyword. One that has only a keyword has position -1.
func (c *call) find(position int, keyword string) (Value, bool) {
	count := len(c.args) - len(c.keywords)
	if i := slices.Index(c.keywords, keyword); i >= 0 {
		return c.args[count+i], true
	}
	if 0 <= position && position < count {
		return c.args[position], true
	}
	return nil, false
}

func (c *call) arg(position int, keyword string, fallback Value) Value {
	if value, ok := c.find(position, keyword); ok {
		return value
	}
	return fallback
}

// text returns an argument that must be known text or None.
func (c *call) text(position int, keyword, fallback string) string {
	value, _ := c.find(position, keyword)
	if value == nil {
		return fallback
	}
	return c.known(value)
}

func (c *call) integer(position int, keyword string, fallback int) int {
	value, _ := c.find(position, keyword)
	if n, ok := value.(int); ok {
		return n
	}
	c.need(value == nil)
	return fallback
}

func (c *call) flag(position int, keyword string, fallback bool) bool {
	return c.decided(Truth(c.arg(position, keyword, fallback)))
}

func (c *call) decided(condition *graph.Condition) bool {
	c.need(condition == graph.Always || condition == graph.Never)
	return condition == graph.Always
}

// known returns the text of a value, which must hold no symbol.
func (c *call) known(v Value) string {
	if text := Text(v); c.need(graph.Known(text)) {
		return text
	}
	return ""
}

func (c *call) input() string { return c.known(c.value) }

// partText returns the text of the input, which may hold symbols but must be more than one.
func (c *call) partText() string {
	if !c.need(asUnknown(c.value) == nil) {
		return ""
	}
	return Text(c.value)
}

func (c *call) list(v Value) []Value {
	items, ok := itemsOf(v)
	c.need(ok)
	return items
}

func (c *call) items() []Value { return c.list(c.value) }

func (c *call) dict(v Value) *Dict {
	if d, ok := v.(*Dict); ok {
		return d
	}
	c.fail()
	return NewDict()
}

var anything, _ = pyregexp.Compile("", 0)

func (c *call) regexp(ignoreCase, multiline bool) *pyregexp.Regexp {
	flags := pyregexp.IgnoreCase*pyregexp.Flags(oneIf(ignoreCase)) | pyregexp.Multiline*pyregexp.Flags(oneIf(multiline))
	if re, ok := pyregexp.Compile(c.text(0, "pattern", ""), flags); ok {
		return re
	}
	c.fail()
	return anything
}

// filters and tests are filled in by init, since map and select call through them.
var filters, tests map[string]function

func init() {
	filters = tableOf(valueFilters, textFilters, pathFilters, regexFilters, numberFilters, listFilters, selectionFilters,
		dictFilters, encodingFilters, volatileFilters)
	tests = tableOf(builtInTests)
}

// tableOf joins tables whose keys list a function's names, separated by blanks.
func tableOf(tables ...map[string]function) map[string]function {
	all := map[string]function{}
	for _, table := range tables {
		for names, f := range table {
			for name := range strings.FieldsSeq(names) {
				all[name] = f
			}
		}
	}
	return all
}
