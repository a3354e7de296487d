package modules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

const temporaryName = "temporary path"

// TemporaryPath returns the symbol for what one tempfile task makes.
func TemporaryPath(identity string) string {
	return graph.Symbol(graph.Observed, temporaryName, identity)
}

var temporaryShown = graph.NameOf(TemporaryPath(""))

// dropTemporary takes back the claims on what lies at a temporary path. Each run gets a new one, so nobody owns it.
// A removal stays, to say what the task deletes.
func dropTemporary(tasks []*Task) {
	for _, task := range tasks {
		task.Owner.Claims = slices.DeleteFunc(task.Owner.Claims, func(claim *graph.Claim) bool {
			return claim.Resource.Kind == graph.FileKind && !claim.Demand.Is(graph.Absent) && isTemporary(claim.Resource.Key)
		})
	}
}

func isTemporary(path string) bool {
	if !strings.Contains(path, temporaryShown) {
		return false
	}
	for piece, variability := range graph.Pieces(path) {
		return variability != graph.Constant && graph.NameOf(piece) == temporaryShown
	}
	return false
}
