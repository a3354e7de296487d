package eval

import (
	"fmt"
	"strconv"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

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
