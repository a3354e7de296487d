package eval

import (
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

const maxOrigins = 4

// Origins returns the definitions behind a result that are short enough to show, nearest first.
func (r *Result) Origins() []graph.Origin {
	if r.origins != nil || len(r.reads) == 0 {
		return r.origins
	}
	r.origins = []graph.Origin{}
	var buffer [maxOrigins]graph.Origin
	list := buffer[:0]
	for _, used := range r.reads {
		if at := used.binding.at(); at.File != nil && !used.result.isChanged && hasRoomFor(list, at) && isShort(used.result.Value) {
			list = append(list, graph.Origin{Name: used.name, Value: GraphValue(used.result.Value), At: at})
		}
	}
	for i := 0; i < len(r.reads) && len(list) < maxOrigins; i++ {
		for _, origin := range r.reads[i].result.Origins() {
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

// AnyItem stands for every item of a loop. It is shared by all walkers, so it has nothing left to fill in.
var AnyItem = &Fact{result: &Result{Value: jinja.NewUnknown(graph.Observed, "item"), origins: []graph.Origin{}, hash: 1}}

// DependsOnAnyItem errs towards true where the chain of variables is long.
func (r *Result) DependsOnAnyItem() bool { return r.dependsOnAnyItem(0) }

func (r *Result) dependsOnAnyItem(depth int) bool {
	return slices.ContainsFunc(r.reads, func(used read) bool {
		return used.binding.fact == AnyItem || used.binding.def != nil && (depth > 2 || used.result.dependsOnAnyItem(depth+1))
	})
}

// ListName returns the first variable that was read and is no mere text.
func (r *Result) ListName() string {
	for _, used := range r.reads {
		if _, isText := used.result.Value.(string); !isText {
			return used.name
		}
	}
	return r.reads[0].name
}

// ListVariables appends the variables behind a result that are no scalars, through that many other variables.
func (r *Result) ListVariables(names []string, depth int) []string {
	for _, used := range r.reads {
		switch used.result.Value.(type) {
		case string, bool, int, float64:
		default:
			if names = append(names, used.name); depth > 0 {
				names = used.result.ListVariables(names, depth-1)
			}
		}
	}
	return names
}

// ReadAll reads variables, and has the value of the last.
func (e *Evaluator) ReadAll(names ...string) *Result {
	return e.recording(func() (value jinja.Value) {
		for _, name := range names {
			value = e.Var(name)
		}
		return value
	})
}

// EmptyVariable returns the last variable that a test reads and that is empty, as isEmpty has it.
func (e *Evaluator) EmptyVariable(test *yaml.Node, anyType bool) (name string, value jinja.Value) {
	for _, used := range slices.Backward(e.Test(test).reads) {
		if used.answer == nil && isEmpty(used.result.Value, anyType) && e.View.scope.findLocal(used.name) == nil {
			return used.name, used.result.Value
		}
	}
	return "", nil
}

// isEmpty reports whether a value is or may be an empty list, or with anyType also unset or any other empty value.
func isEmpty(value jinja.Value, anyType bool) bool {
	return slices.ContainsFunc(jinja.CasesOf(value), func(c jinja.Case) bool {
		switch value := c.Value.(type) {
		case []jinja.Value:
			return len(value) == 0
		case *jinja.Dict:
			return anyType && value.Len() == 0
		case string:
			return anyType && value == ""
		case nil, jinja.Undefined:
			return anyType
		}
		return false
	})
}

// ClocksBehind tells when the facts were set that some variables may hold for a task, in any setup, and those that they
// were made from in turn.
func (f *TaskFiles) ClocksBehind(names map[string]bool) []int {
	e, clocks := f.e, map[int]bool{}
	defer func(h *Host, view View) { e.host, e.View, e.seesEverySetup = h, view, false }(e.host, e.View)
	e.host, e.seesEverySetup = f.host, true
	type use struct {
		*variable
		view View
	}
	var next []use
	for name := range names {
		next = append(next, use{e.variable(name), f.view})
	}
	for i := 0; i < len(next); i++ {
		e.View = next[i].view
		for b := e.bindBelowParams(next[i].variable); b.fact != nil && b.fact.clock > 0; b = b.fact.before {
			if fact := b.fact; !clocks[fact.clock] && fact.result != nil {
				then := View{scope: f.view.scope, clock: fact.clock - 1, when: fact.when}
				fact.result.eachOwnRead(map[*Result]bool{}, func(used read) { next = append(next, use{used.variable, then}) })
			}
			if clocks[b.fact.clock] = true; !b.isConditional {
				break
			}
		}
	}
	return slices.Collect(maps.Keys(clocks))
}

// eachOwnRead goes through definitions, which are read in the same view, and stops at facts.
func (r *Result) eachOwnRead(seen map[*Result]bool, visit func(read)) {
	for _, used := range r.reads {
		if visit(used); !seen[used.result] && (used.binding.fact == nil || used.binding.fact.node == nil || used.binding.fact.itemOf != nil) {
			seen[used.result] = true
			used.result.eachOwnRead(seen, visit)
		}
	}
}
