package report

import (
	"io"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/analysis/plan"
)

// The fields are listed in docs/plan.md.
type jsonPlan struct {
	Version     int              `json:"version"`
	ToolVersion string           `json:"tool_version"`
	Since       string           `json:"since"`
	Changes     []jsonChange     `json:"changes"`
	Unfollowed  []jsonUnfollowed `json:"unfollowed"`
}

type jsonChange struct {
	Resource string      `json:"resource"`
	Action   plan.Action `json:"action"`
	From     string      `json:"from,omitempty"`
	Aspects  []string    `json:"aspects"`
	Details  []string    `json:"details"`
	Tool     graph.Tool  `json:"tool"`
	Runs     []jsonRun   `json:"runs"`
	Hosts    []string    `json:"hosts"`
	Handlers []string    `json:"handlers"`
	Causes   []jsonCause `json:"causes"`
	Certain  bool        `json:"certain"`
}

type jsonRun struct {
	Entry  string `json:"entry"`
	Target string `json:"target"`
}

type jsonCause struct {
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Variable string `json:"variable,omitempty"`
	Deleted  bool   `json:"deleted,omitempty"`
}

type jsonUnfollowed struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
	Idle   bool   `json:"idle"`
}

// WriteJSON writes the plan for other programs.
func (p Plan) WriteJSON(w io.Writer) error {
	out := jsonPlan{Version: 1, ToolVersion: p.Version, Since: p.Since, Changes: []jsonChange{}}
	for _, s := range sectionsOf(p.Changes) {
		for _, c := range s.changes {
			out.Changes = append(out.Changes, jsonChange{
				Resource: c.Resource, Action: c.Action, From: c.From, Tool: c.Run.Tool, Certain: c.Certain,
				Aspects: listOf(c.Aspects), Details: listOf(c.Details), Hosts: listOf(c.hosts), Handlers: listOf(c.Handlers),
				Runs: slices.Compact(Each(c.runs, func(run *graph.Run) jsonRun { return jsonRun{run.Entry, run.Target} })),
				Causes: listOf(Each(c.Causes, func(cause change.Cause) jsonCause {
					return jsonCause{cause.At.File.Path, lineOf(cause.At), cause.Name, cause.IsGone}
				})),
			})
		}
	}
	out.Unfollowed = listOf(Each(p.Unfollowed, func(u plan.Unfollowed) jsonUnfollowed {
		return jsonUnfollowed{u.At.File.Path, lineOf(u.At), u.Noun, u.Why, u.IsIdle}
	}))
	return WriteIndented(w, out)
}

// listOf keeps an empty list from being written as null.
func listOf[T any](items []T) []T { return append([]T{}, items...) }
