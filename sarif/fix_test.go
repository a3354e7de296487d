package sarif_test

import (
	"testing"

	"github.com/driftvet/driftvet/rules"
)

func TestFixesAreValidAndKeepTheirLines(t *testing.T) {
	findings, options := sample()
	edits := []rules.Edit{{Span: find(findings[0].At.File, "/etc/a\n    mode"), NewText: "x"}}
	findings[0].Fixes = []rules.Fix{{Message: "shown", Edits: edits}, {Message: "hidden", Edits: edits, Secret: true}}
	_, run := write(t, findings, options)
	fixes := run.Results[0].Fixes
	if len(fixes) != 1 {
		t.Fatalf("got %d fixes, want the one without a secret", len(fixes))
	}
	at := fixes[0].ArtifactChanges[0].Replacements[0].DeletedRegion
	if got := [4]int{*at.StartLine, *at.StartColumn, *at.EndLine, *at.EndColumn}; got != [4]int{2, 11, 3, 9} {
		t.Errorf("got %v", got)
	}
}
