package checkrun

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/secret"
	"github.com/driftvet/driftvet/internal/engine/drift"
)

func (t *task) noteSecrets(secrets []graph.Span) {
	t.secretPath = t.owners == nil
	for _, owner := range t.owners {
		t.secret = t.secret || owner.Secret
		// A purge's paths come from a listing of the host.
		purges := slices.ContainsFunc(owner.Claims, func(c *graph.Claim) bool { return c.Purge != nil })
		for name, arg := range owner.Args {
			hidden := arg.Value.IsSecret() || secret.IsKey(name) || overlaps(secrets, arg.ValueAt) || !purges && mayHoldSecret(arg.Value)
			t.secretPath = t.secretPath || hidden && (name == "path" || name == "dest")
			t.usesSecret = t.usesSecret || hidden ||
				slices.ContainsFunc(arg.Origins, func(o graph.Origin) bool { return secret.IsKey(o.Name) || overlaps(secrets, o.At) })
		}
	}
}

// mayHoldSecret reports whether a run fills in something that the code does not show, such as a variable from a vault.
func mayHoldSecret(value graph.Value) bool {
	for _, c := range value.Cases() {
		text, _ := c.Value.Text()
		for piece, variability := range graph.Pieces(text) {
			if variability != graph.Constant && !strings.HasPrefix(graph.NameOf(piece), "inventory_hostname") {
				return true
			}
		}
		items, _ := c.Value.Items()
		fields, _ := c.Value.Fields()
		if slices.ContainsFunc(items, mayHoldSecret) || slices.ContainsFunc(slices.Collect(maps.Values(fields)), mayHoldSecret) {
			return true
		}
	}
	return false
}

// mayQuote reports whether an error message is safe. Of a task that was not analysed, only its own literal text is.
func (t *task) mayQuote(message string) bool {
	if drift.HoldsCredential(message) {
		return false
	}
	if t.owners == nil {
		return !t.secret && t.at.File != nil && strings.Contains(t.at.File.Text, message)
	}
	return !t.secret && !t.usesSecret
}

func overlaps(spans []graph.Span, at graph.Span) bool {
	return slices.ContainsFunc(spans, func(s graph.Span) bool { return s.File == at.File && s.Start < at.End && at.Start < s.End })
}
