package change

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// everMade returns the condition under which a claim was made on some run of a host, which may be only its first.
func everMade(claim *graph.Claim) *graph.Condition {
	if claim.When == graph.Never && claim.Resource.Kind == graph.FileKind {
		return claim.FirstRun
	}
	return claim.When
}

// hostsThatHave returns what tells the hosts that may hold what a claim made. A guard such as "not installed yet" does not:
// it held once, and a removal behind it would never run.
func hostsThatHave(claim *graph.Claim) *graph.Condition {
	return everMade(claim).In(claim.Owner.Setup).Granting(func(string, bool) bool { return false })
}

// hasRun reports whether a file's task is taken to have run somewhere. A conflict needs two conditions to coincide, but one
// task's own condition was written for hosts that meet it.
func hasRun(claim *graph.Claim) bool {
	return claim.Resource.Kind == graph.FileKind &&
		graph.Meet(graph.Always, everMade(claim).In(claim.Owner.Setup).Granting(isExceptional)) != graph.Disjoint
}

var noFailure = graph.Symbol(graph.Observed, graph.NoFailure)

// isExceptional accepts what a host may never have seen: a failure, or a command that prints a given text.
func isExceptional(subject string, isTrue bool) bool {
	if subject == noFailure {
		return !isTrue
	}
	name := graph.Display(subject)
	return isTrue && !strings.Contains(name, "_is_defined") && (strings.Contains(name, "stdout") || strings.Contains(name, "stderr"))
}
