package terraform

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

const planTime = "plantimestamp()"

var (
	// pickingFunctions give a part of a collection, or a fact about it.
	pickingFunctions = []string{"keys", "element", "slice", "contains", "index", "matchkeys"}
	// cuttingFunctions may keep no more of a time than its date.
	cuttingFunctions = []string{"substr", "split", "regex", "regexall", "timecmp", "formatdate"}
	quotedLayout     = lazy.Regexp(`'[^']*'`)
	minutesOrSeconds = lazy.Regexp(`[ms]`)
)

// derivePart is derive for an operation that keeps only a part of its operands, which need not be the volatile part.
func derivePart(name string, operands ...value) unknown {
	return asPart(name, derive(name, operands...))
}

func asPart(name string, result unknown) unknown {
	if graph.VariabilityOf(string(result)) == graph.Volatile {
		return unknown(graph.Symbol(graph.Observed, name, string(result)))
	}
	return result
}

// resultOf returns the symbol for a call that cannot be computed. Whatever is made from timestamp() is unknown when
// planning, and so always a change. plantimestamp() is known then, so its date alone is steady.
func resultOf(function string, args []value) unknown {
	name := function + "(...)"
	if slices.Contains(pickingFunctions, function) {
		return derivePart(name, args...)
	}
	result := derive(name, args...)
	if graph.VariabilityOf(string(result)) != graph.Volatile || !onlyPlanTimeVaries(args) {
		return result
	}
	layout, _ := knownText(args[0])
	keepsTime := function == "formatdate" && minutesOrSeconds().MatchString(quotedLayout().ReplaceAllString(layout, ""))
	if slices.Contains(cuttingFunctions, function) && !keepsTime {
		return derivePart(name, args...)
	}
	return derive(planTime, result)
}

func onlyPlanTimeVaries(args []value) bool {
	for piece, variability := range graph.Pieces(identity(list(args))) {
		if variability == graph.Volatile && unknown(piece).name() != planTime {
			return false
		}
	}
	return true
}
