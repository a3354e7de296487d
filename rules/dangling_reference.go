package rules

import (
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/dangling"
	"github.com/driftvet/driftvet/internal/analysis/input"
)

var danglingReference = New("dangling-reference", Warning, "a change leaves a value unread, or a use of something that is gone (needs --since)",
	func(pass *analysis.Pass, _ *graph.Graph) {
		for _, ref := range input.ResultOf[[]dangling.Reference](pass, dangling.Analyzer) {
			Report(pass, danglingFinding(ref, input.ResultOf[*graph.Revision](pass, input.Revision).Name))
		}
	}, dangling.Analyzer, input.Revision)

func danglingFinding(ref dangling.Reference, revision string) Finding {
	var f Finding
	switch {
	case ref.Use.IsDefinition():
		f = unreadValue(ref)
	case ref.Kind == graph.VariableName:
		f = undefinedVariable(ref)
	case ref.Kind == graph.HandlerName:
		f = unansweredNotify(ref)
	default:
		f = missingFile(ref, revision)
	}
	f.At = nameAt(ref.Name, f.At.Label)
	f.Cause = string(ref.Kind) + " " + f.At.Label + " " + f.Cause
	if ref.Was.At.File != nil {
		verb := "defined"
		if !ref.Was.Use.IsDefinition() {
			verb = "read"
		}
		was := nameAt(ref.Was, "at "+revision+": "+verb+" here")
		was.Revision = revision
		f.Related = append([]Location{was}, f.Related...)
	}
	if ref.Excuse != "" {
		f.Level, f.Notes = Note, append(f.Notes, ref.Excuse)
	}
	if f.Possible = ref.Doubt != ""; f.Possible {
		f.Notes = append(f.Notes, ref.Doubt)
	}
	return f
}

// nameAt quotes no value and no line of a template: what marked them as secret may have gone with the change.
func nameAt(name graph.Name, label string) Location {
	return Location{Span: name.At, Label: label, QuotesNameOnly: name.Use.IsDefinition() && name.Kind != graph.HandlerName || graph.IsTemplateFile(name.At.File.Path)}
}

func unreadValue(ref dangling.Reference) Finding {
	f := Finding{
		Message: ref.Text + " is still set, and nothing reads it any more", At: Location{Label: "has no effect"},
		Help: "delete it, or give the value to what took its place", Resource: ref.Text, Cause: ref.Text,
	}
	if ref.Kind == graph.InputName {
		f.Message = ref.Text + " is still set, and its module no longer has that variable"
	}
	switch {
	case ref.Gone != "":
		f.Message, f.Help, f.Cause = ref.Text+" is still set, and only the deleted "+ref.Gone+" read it", "delete it", ref.Gone
	case ref.Successor != "":
		f.Message, f.Help = ref.Text+" is still set, and is now called "+ref.Successor+", so this value is ignored", "rename it to "+ref.Successor
		if ref.Default.At.File != nil {
			f.Message += " and the default" + flagOrNumber(ref.Default) + " wins"
			f.Related = []Location{nameAt(ref.Default, "the default")}
		}
	}
	return f
}

// flagOrNumber returns a value that is no free text, to follow a noun.
func flagOrNumber(def graph.Name) string {
	const maxDigits = 5
	written := def.ValueAt.Text()
	text := strings.Trim(written, `"'`)
	if _, err := strconv.Atoi(written); err == nil && len(text) <= maxDigits && !def.IsSecret || typedWord().MatchString(text) {
		return ", " + text + ","
	}
	return ""
}

func undefinedVariable(ref dangling.Reference) Finding {
	f := Finding{
		Message: ref.Text + " is still read, and its definition is gone, so the task fails", At: Location{Label: "undefined"},
		Help: "define it again, or read it with a default", Resource: ref.Text, Cause: ref.Text,
	}
	if ref.Successor != "" {
		f.Message, f.Help = ref.Text+" is still read, and is now called "+ref.Successor+", so the task fails", "read "+ref.Successor
	}
	return f
}

func unansweredNotify(ref dangling.Reference) Finding {
	name, state := strconv.Quote(ref.Text), "is gone"
	f := Finding{At: Location{Label: "no handler answers"}, Help: "restore the handler, or stop notifying it", Resource: ref.Text, Cause: ref.Text}
	switch {
	case ref.Successor != "":
		state, f.Help = "is now called "+strconv.Quote(ref.Successor), "notify the new name, or give the handler listen: "+name
	case ref.Default.At.File != nil:
		state, f.Related = "is no longer in the play", []Location{nameAt(ref.Default, "the play does not load this one")}
	}
	f.Message = "handler " + name + " is still notified, and " + state + ", so the run fails once the task changes something"
	return f
}

func missingFile(ref dangling.Reference, revision string) Finding {
	f := Finding{
		Message: ref.Gone + " is still used, and is gone, so the run fails here", At: Location{Label: "not found"},
		Help: "restore the " + string(ref.Kind) + ", or remove its use", Resource: ref.Gone, Cause: ref.Gone,
	}
	switch {
	case ref.IsLeftBehind:
		f.Message, f.Help = ref.Gone+" is not where this name now leads, so the run fails here", "move the file along, or give its path"
		f.Notes = []string{"at " + revision + " the name stood in another folder"}
	case ref.Successor != "":
		f.Message, f.Help = ref.Gone+" is still used, and has moved to "+ref.Successor+", so the run fails here", "use the new name"
	}
	return f
}
