// Package resolve finds the definition of a value and its other readers. It follows names through the modules and
// inputs that the evaluation of a run found, and computes nothing: a plan may have had other inputs.
package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// A Resolver is the graph.Resolver of one run. It does not change once the run is evaluated.
type Resolver struct {
	Run *graph.Run
	// Modules is keyed by the names of the calls from the root, each followed by a dot.
	Modules map[string]func() *syntax.Module
	Inputs  map[string]*syntax.Attribute

	// entries spares a search of one large map for each of its instances.
	entries parallel.Memo[*hclsyntax.ObjectConsExpr, entries]
}

// module returns what a chain of calls leads to, which is empty if the evaluation did not get there.
func (r *Resolver) module(calls graph.Address) *syntax.Module {
	var key strings.Builder
	for _, call := range calls {
		key.WriteString(call.Name + ".")
	}
	if read := r.Modules[key.String()]; read != nil {
		return read()
	}
	return &syntax.Module{}
}

func callsTo(block graph.Address) graph.Address { return slices.Clip(block[:len(block)-1]) }

func (r *Resolver) block(address graph.Address) *syntax.Block {
	return r.module(callsTo(address)).Declared[address.Last().Type+"."+address.Last().Name]
}

// isFollowed reports whether a call leads to one of the project's own modules.
func (r *Resolver) isFollowed(call graph.Address) bool {
	_, isLocal := r.block(call).Source()
	return isLocal && r.module(call).Files != nil
}

// variable returns the attribute that sets a variable for a block, and the block in which that is evaluated.
func (r *Resolver) variable(in graph.Address, name string) (*syntax.Attribute, graph.Address) {
	calls, given := callsTo(in), r.Inputs[name]
	if len(calls) > 0 {
		if given = r.block(calls).Attribute(name); given != nil {
			return given, calls
		}
	}
	return cmp.Or(given, r.module(calls).Declared["var."+name].Attribute("default")), in
}

// Files implements graph.Resolver.
func (r *Resolver) Files() (files []*graph.File) {
	for _, key := range slices.Sorted(maps.Keys(r.Modules)) {
		files = append(files, r.Modules[key]().Files...)
	}
	return files
}

// Find implements graph.Resolver.
func (r *Resolver) Find(address graph.Address) (at graph.Span, found bool) {
	if files := r.module(nil).Files; len(files) > 0 {
		at.File = files[0]
	}
	for i := range address {
		block := r.block(address[:i+1])
		if block == nil {
			return at, false
		}
		at = block.At
	}
	return at, true
}

// Variable implements graph.Resolver.
func (r *Resolver) Variable(name string) (d graph.Definition, declared bool) {
	if attribute, _ := r.variable(graph.Address{{}}, name); attribute != nil {
		d = graph.Definition{At: attribute.At(), ValueAt: attribute.ValueAt(), Literal: literal(attribute.Expr)}
	}
	return d, r.module(nil).Declared["var."+name] != nil
}

// WithVarFiles implements graph.Resolver.
func (r *Resolver) WithVarFiles(files ...*graph.File) graph.Resolver {
	r = &Resolver{Run: r.Run, Modules: r.Modules, Inputs: maps.Clone(r.Inputs)}
	for _, file := range files {
		attributes, _ := syntax.ReadValues(syntax.Snapshot{file.Path: file}, file.Path, nil)
		for _, attribute := range attributes {
			r.Inputs[attribute.Name] = attribute
		}
	}
	return r
}

// Define implements graph.Resolver.
func (r *Resolver) Define(query graph.Query) graph.Definition {
	q, block := &tracer{r, query, map[*hclsyntax.Attribute]bool{}}, r.block(query.Address)
	for rest := query.Path; block != nil && len(rest) > 0; {
		name := fmt.Sprint(rest[0])
		if attribute := block.Attribute(name); attribute != nil {
			found := q.follow(selectIn(query.Address, attribute, rest[1:]))
			found.ValueAt, found.Literal, found.Sources = found.span(), literal(found.expr), q.sources(found, nil)
			found.IsKey = len(rest) > 1 && !isIndex(rest[len(rest)-1])
			return found.Definition
		}
		nested := slices.DeleteFunc(slices.Clone(block.Blocks), func(b *syntax.Block) bool { return b.Generates() != name })
		if len(nested) == 0 {
			return graph.Definition{At: block.At, Rest: rest, Unset: true, Block: block.Body}
		}
		if i := slices.IndexFunc(nested, func(b *syntax.Block) bool { return b.Type == "dynamic" }); i >= 0 {
			return graph.Definition{At: nested[i].At, Rest: rest, IsDynamic: true}
		}
		below := rest[1:]
		if startsWithIndex(below) {
			below = below[1:]
		}
		if block = q.bestMatch(nested, query.Path[:len(query.Path)-len(below)]); block == nil || len(below) == 0 {
			found := graph.Definition{At: nested[0].At, Rest: rest}
			for _, b := range nested {
				found.Blocks = append(found.Blocks, b.Body)
			}
			return found
		}
		rest = below
	}
	return graph.Definition{}
}

// bestMatch returns the block whose literals agree best with the object at a path, or nil in a tie.
func (q *tracer) bestMatch(blocks []*syntax.Block, path []any) (best *syntax.Block) {
	most := 0
	for i, block := range blocks {
		score := 0
		for _, attribute := range block.Attributes {
			switch value := literal(attribute.Expr); {
			case value == "" || q.Holds == nil:
			case q.Holds(append(slices.Clip(path), attribute.Name), value):
				score++
			default:
				score--
			}
		}
		if i == 0 || score > most {
			best, most = block, score
		} else if score == most {
			best = nil
		}
	}
	return best
}

// literal returns as JSON the value of an expression that has no reference and no call, and "" for any other.
func literal(expr hclsyntax.Expression) string {
	value, faults := expr.Value(nil)
	if faults.HasErrors() {
		return ""
	}
	text, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON() // it refuses what is unknown
	return string(text)
}
