package walk

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// isSkippedByTag reports whether the run leaves out the tasks here. It does not choose among handlers.
func (s site) isSkippedByTag() bool {
	if s.notifiers != nil {
		return !settings.Tags{}.Selects(s.tags)
	}
	return !s.scope.Play.Tags.Selects(s.tags)
}

// withPlainTags evaluates the tags that are templates. One that cannot be computed is a tag that no run names.
func (w *walker) withPlainTags(s site) site {
	if !slices.ContainsFunc(s.tags, jinja.IsTemplate) {
		return s
	}
	w.look(s)
	var tags []string
	for _, tag := range s.tags {
		if text := w.TextOf(tag); graph.Known(text) {
			tags = append(tags, strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune("[]', ", c) })...)
		} else {
			tags = append(tags, tag)
		}
	}
	s.tags = tags
	return s
}
