package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

const unusedIgnoreID = "unused-ignore"

// A Comment is an ignore comment for one rule.
type Comment struct {
	At   graph.Span
	Rule string
	// Unknown is set where there is no such rule, and suggests one.
	Unknown error
}

var unusedIgnore = New(unusedIgnoreID, Note, "an ignore comment silences nothing", func(pass *analysis.Pass, _ *graph.Graph) {
	unused := actionOf(pass).UnusedComments
	if unused == nil {
		return
	}
	for _, comment := range unused() {
		f := Finding{At: Location{Span: comment.At}, Resource: comment.Rule}
		switch {
		case comment.Rule == "":
			f.Message, f.Help = "this comment names no rule, so it silences nothing", "write driftvet:ignore RULE -- reason"
		case comment.Unknown != nil:
			f.Message, f.Help = "there is no rule "+comment.Rule+", so this comment silences nothing", comment.Unknown.Error()
		case comment.Rule == parseError.ID:
			f.Message, f.Help = "a comment cannot silence parse-error", "list the file under exclude in .driftvet.yaml"
		default:
			f.Message = comment.Rule + " finds nothing here, so this comment silences nothing"
			f.Help = "remove the comment, or put it on or directly above the task, block or command"
		}
		Report(pass, f)
	}
})
