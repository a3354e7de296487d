// Package input holds the analyzers whose results the driver supplies, and the glue that every other analyzer shares.
package input

import (
	"errors"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

// ErrNoDriver is the fault of an analyzer that one of go/analysis's own drivers runs.
var ErrNoDriver = errors.New("driftvet's analyzers run only under rules.Run")

// The inputs. All but Graph may be nil.
var (
	Graph    = supplied[*graph.Graph]("graph", "provides the resource-ownership graph")
	Revision = supplied[*graph.Revision]("revision", "provides the earlier revision that the graph is compared with")
)

func supplied[T any](name, doc string) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: doc, ResultType: reflect.TypeFor[T](),
		Run: func(*analysis.Pass) (any, error) { return nil, ErrNoDriver },
	}
}

// NewAnalyzer returns an analyzer whose result is what answer makes of the graph and of the other results that it requires.
func NewAnalyzer[T any](name, doc string, answer func(*analysis.Pass, *graph.Graph) T, requires ...*analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: doc, ResultType: reflect.TypeFor[T](), Requires: append([]*analysis.Analyzer{Graph}, requires...),
		Run: func(pass *analysis.Pass) (any, error) {
			g := ResultOf[*graph.Graph](pass, Graph)
			if g == nil {
				return nil, ErrNoDriver
			}
			return answer(pass, g), nil
		},
	}
}

// ResultOf returns the result of an analyzer that the pass requires.
func ResultOf[T any](pass *analysis.Pass, required *analysis.Analyzer) T {
	result, _ := pass.ResultOf[required].(T)
	return result
}

// NewComparison returns an analyzer whose result compares the graph with the revision, and is nil if there is none.
func NewComparison[T any](name, doc string, compare func(*graph.Graph, *graph.Revision) *T) *analysis.Analyzer {
	return NewAnalyzer(name, doc, func(pass *analysis.Pass, g *graph.Graph) *T {
		if then := ResultOf[*graph.Revision](pass, Revision); then != nil {
			return compare(g, then)
		}
		return nil
	}, Revision)
}
