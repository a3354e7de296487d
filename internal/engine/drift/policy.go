package drift

import (
	"fmt"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/internal/project/ignore"
	"github.com/driftvet/driftvet/rules"
)

// Apply hides what an ignore comment or the policy silences, and gives the rest the policy's levels. Since may be nil.
func (r *Report) Apply(policy config.Policy, g *graph.Graph, since *graph.Revision) {
	// Excluded code is left out of a check. A real run of it was asked for.
	settings := check.Options{Config: config.Config{Policy: policy}}
	comments := ignore.New(g, since)
	var shown []rules.Finding
	for _, f := range r.Findings {
		level, isOn := settings.Level(f)
		isIgnored := comments.Silences(f)
		switch {
		case isIgnored && since == nil && ignore.ComparesRevisions(f.Rule):
			isIgnored, f.Notes = false, append(f.Notes, "the ignore comment here counts only in the change that adds it, which --since REV tells")
		case comments.WouldHaveSilenced(f):
			f.Notes = append(f.Notes, ignore.SpentNote(since))
		}
		// Such a note says that there is no drift to act on.
		if f.Level != rules.Note || f.Rule != TerraformDrift {
			f.Level = level
		}
		if isOn && !isIgnored {
			shown = append(shown, f)
		}
	}
	if hidden := len(r.Findings) - len(shown); hidden > 0 {
		r.Summary = append(r.Summary, fmt.Sprintf("findings hidden by ignore comments or the configuration: %d", hidden))
	}
	r.Findings = shown
}
