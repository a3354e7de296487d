package report

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/base/secret"
	"github.com/driftvet/driftvet/rules"
)

const maxOrigins = 2

// labelOf says what one of a finding's locations means, and which variables its value came from.
func labelOf(f rules.Finding, at rules.Location) string {
	var parts []string
	for _, origin := range at.Origins {
		text := "from " + origin.Name
		if mayShow(origin, f.Message) {
			text = origin.Name + " is " + origin.Value.String()
		}
		if origin.At.File != nil {
			text += " (" + position(origin.At) + ")"
		}
		if len(parts) < maxOrigins && !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	if at.Label != "" {
		parts = slices.Insert(parts, 0, at.Label)
	}
	return printable.Line(strings.Join(parts, "; "))
}

var states = []string{"", "true", "false", graph.Present, graph.Absent, graph.Latest, "directory", "started", "stopped"}

// mayShow accepts a value that tells nothing new: it is empty, a switch, a state, or part of a name or setting in the message.
func mayShow(origin graph.Origin, message string) bool {
	if origin.Value.IsSecret() || secret.IsKey(origin.Name) {
		return false
	}
	for text := range origin.Value.Texts() {
		if !slices.Contains(states, text) && !secret.Mentions(message, graph.Display(text)) {
			return false
		}
	}
	return true
}
