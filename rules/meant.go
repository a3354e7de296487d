package rules

import (
	"strconv"

	"github.com/driftvet/driftvet/graph"
)

// meant makes a finding a note, and says what in the code shows its purpose. An empty reason changes nothing.
func (f *Finding) meant(reason string) {
	if reason != "" {
		f.Level, f.Notes = Note, append(f.Notes, "this looks meant: "+reason)
	}
}

const hidesChange = "the task has changed_when: false"

// causeAt is the Cause of the findings that an edit at one place ends.
func causeAt(at graph.Span) string {
	if at.File == nil {
		return ""
	}
	return at.File.Path + ":" + strconv.Itoa(at.Start)
}
