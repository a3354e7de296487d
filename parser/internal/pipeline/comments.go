package pipeline

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var (
	autoApprove = lazy.Regexp(`(?i)auto[-_ ]?approve`)
	// A comment that holds a command or a setting, or asks for a change, gives no reason.
	noReason = lazy.Regexp(`(?i)\b(todo|fixme|hack|temporar\w+|remove|terraform|terragrunt|tofu)\b`)
)

const minReasonWords = 5

// explainsApproval reports whether a comment on the flag that approves a call, or right above it, speaks of that flag.
func explainsApproval(call graph.Span) bool {
	_, line := call.File.Line(call.Start)
	above := ""
	if line.Start > 0 {
		_, before := call.File.Line(line.Start - 1)
		above = before.Text()
	}
	for text := range strings.Lines(call.File.Text[line.Start:]) {
		code, comment, _ := strings.Cut(text, " #")
		if autoApprove().MatchString(code) && !isComment(text) {
			return givesReason(comment) || isComment(above) && givesReason(above)
		}
		// An action's inputs follow its name, up to the next step.
		if word := strings.TrimSpace(text); word == "" || strings.HasPrefix(word, "- ") && !strings.HasPrefix(text, line.Text()) {
			break
		}
		above = text
	}
	return false
}

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

func givesReason(comment string) bool {
	return autoApprove().MatchString(comment) && !noReason().MatchString(comment) && len(strings.Fields(comment)) > minReasonWords
}
