package ansible

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// graphValue converts an evaluated value to the graph's simpler kinds.
func graphValue(value jinja.Value) graph.Value {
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

const maxOrigins = 4

// originList returns the definitions behind a result that are short enough to show, nearest first.
func (r *result) originList() []graph.Origin {
	if r.origins != nil || len(r.reads) == 0 {
		return r.origins
	}
	r.origins = []graph.Origin{}
	var buffer [maxOrigins]graph.Origin
	list := buffer[:0]
	for _, used := range r.reads {
		if at := used.binding.at(); at.File != nil && hasRoomFor(list, at) && isShort(used.result.value) {
			list = append(list, graph.Origin{Name: used.name, Value: graphValue(used.result.value), At: at})
		}
	}
	for i := 0; i < len(r.reads) && len(list) < maxOrigins; i++ {
		for _, origin := range r.reads[i].result.originList() {
			if hasRoomFor(list, origin.At) {
				list = append(list, origin)
			}
		}
	}
	r.origins = append(r.origins, list...)
	return r.origins
}

func hasRoomFor(list []graph.Origin, at graph.Span) bool {
	return len(list) < maxOrigins && !slices.ContainsFunc(list, func(o graph.Origin) bool { return o.At == at })
}

func (b binding) at() graph.Span {
	switch {
	case b.def != nil:
		return b.def.At()
	case b.fact.def != nil:
		return b.fact.def.At()
	}
	return b.fact.at
}

func isShort(value jinja.Value) bool {
	switch value := value.(type) {
	case string, bool, int, float64:
		return true
	case []jinja.Value:
		return len(value) == 0
	}
	return false
}
