package report

import (
	"io"

	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/rules"
)

// A qualityIssue is one entry of a GitLab Code Quality report.
type qualityIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

var severities = map[rules.Level]string{rules.Error: "major", rules.Warning: "minor", rules.Note: "info"}

func writeGitLab(w io.Writer, result *check.Result, _ Options) error {
	return WriteIndented(w, Each(result.Findings, func(f rules.Finding) qualityIssue {
		issue := qualityIssue{Description: headline(f), CheckName: f.Rule, Fingerprint: f.Fingerprint, Severity: severities[f.Level]}
		if other, ok := OtherOwner(f); ok {
			issue.Description += " (the other owner is at " + position(other.Span) + ")"
		}
		issue.Location.Path, issue.Location.Lines.Begin = f.At.File.Path, lineOf(f.At.Span)
		return issue
	}))
}
