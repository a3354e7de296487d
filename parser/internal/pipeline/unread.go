package pipeline

import (
	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var (
	// otherCI matches the files of the CI services and task runners that have no reader here.
	otherCI = lazy.Regexp(`(?i)(^|/)(jenkinsfile[^/]*|[^/]+\.jenkinsfile|\.?justfile|(` +
		`\.(circleci|buildkite|woodpecker|semaphore|tekton)/.+|\.(gitea|forgejo)/workflows/.+|\.?zuul(\.d/.+)?|` +
		`\.(travis|drone|woodpecker|cirrus)|bitbucket-pipelines|\.?appveyor|taskfile|(buildspec|cloudbuild)[^/]*)\.ya?ml)$`)
	toolName = lazy.Regexp(`(?i)terraform|terragrunt|tofu\b|ansible`)
)

func isOtherCI(name string) bool { return otherCI().MatchString(name) }

func (l *loader) countUnread(name string) {
	if toolName().MatchString(l.tree.Peek(name)) {
		l.tree.Gap("CI file", name, graph.Span{})
	}
}

// countForeign counts a step that names a tool in a language other than the shell's.
func (l *loader) countForeign(text string, at graph.Span) {
	if mentionsTool(text) {
		l.tree.Gap(unparsedScript, lineName(at), at)
	}
}
