package rules

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/conflict"
	"github.com/driftvet/driftvet/internal/analysis/input"
)

var limitReached = New("limit-reached", Warning, "code was left unchecked because it is past one of driftvet's limits",
	func(pass *analysis.Pass, g *graph.Graph) {
		limits := map[graph.Span][]string{}
		var places []graph.Span
		gaps := slices.Clone(g.Gaps)
		for _, claim := range input.ResultOf[*conflict.Result](pass, conflict.Analyzer).Uncompared {
			gaps = append(gaps, graph.Gap{At: claim.Owner.At, Limit: fmt.Sprint(conflict.MaxComparisons, " comparisons on one resource")})
		}
		for _, gap := range gaps {
			if gap.Limit == "" {
				continue
			}
			if limits[gap.At] == nil {
				places = append(places, gap.At)
			}
			limits[gap.At] = append(limits[gap.At], gap.Limit)
		}
		for _, at := range places {
			limit := slices.Min(limits[at])
			Report(pass, Finding{
				Message: "this is past the limit of " + limit + ", so it is not fully checked",
				At:      Location{Span: at},
				Help:    limitAdvice(limit) + "; to leave it unchecked, add an ignore comment or list the file under exclude",
			})
		}
	}, conflict.Analyzer)

// limitAdvice goes by the words in a limit's name.
func limitAdvice(limit string) string {
	for _, advice := range [][2]string{
		{"in a playbook", "split the playbook, since what follows this point is left out"},
		{"in a root module", "split the root module, since what follows this point is unknown"},
		{"in a pipeline", "split the pipeline, since what follows this point is left out"},
		{"on one resource", "let fewer tasks or items manage the resource, for example through one template"},
		{"levels of", "nest it less deeply, or end the recursion"},
		{"defined by one another", "shorten the chain of variables"},
	} {
		if strings.Contains(limit, advice[0]) {
			return advice[1]
		}
	}
	return "make it smaller, or split it into parts"
}
