package rules

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/rehearsal"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var checkModeFailure = New("check-mode-failure", Warning, "a run under --check fails or lies, because it skips a task that others need",
	func(pass *analysis.Pass, _ *graph.Graph) {
		gaps, _ := pass.ResultOf[rehearsal.Analyzer].([]rehearsal.Gap)
		for _, gap := range gaps {
			Report(pass, rehearsalFinding(gap))
		}
	}, rehearsal.Analyzer)

// misreadings end a sentence about a reader.
var misreadings = map[graph.MisreadingKind]string{
	0:                     "fails to find it",
	graph.MissingKey:      "fails on a key that the result lacks",
	graph.MissingItem:     "fails on a part that empty output lacks",
	graph.MissingVariable: "fails on a variable that is then never set",
	graph.Unparsable:      "fails to parse the empty output",
	graph.NoList:          "fails for want of a list",
	graph.FailedTest:      "fails its test of the result",
	graph.EndlessRetry:    "fails when its retries run out",
	graph.OtherArguments:  "is given other values, and may show a change that a real run does not make",
	graph.AlwaysRuns:      "always runs, and may show a change that a real run does not make",
	graph.NeverRuns:       "never runs, and may hide a change",
}

func rehearsalFinding(gap rehearsal.Gap) Finding {
	task, worst := gap.Task, gap.Readers[0]
	module, reader := task.Type[strings.LastIndexByte(task.Type, '.')+1:], "a later task"
	if worst.At == task.At {
		reader = "it"
	}
	finding := Finding{
		Message:  "--check skips this " + module + " task, so " + reader + " " + misreadings[worst.Kind],
		At:       Location{Span: task.At, Label: task.Unit},
		Notes:    []string{"it runs " + task.Run.Where()},
		Help:     `skip its readers with "when: not ansible_check_mode"`,
		Possible: worst.Possible,
		Resource: task.Type,
		Owners:   []*graph.Owner{task},
		needs:    worst.Owner,
	}
	if worst.Misses != nil {
		finding.Message = "--check does not make the path of this " + module + " task, so a later task " + misreadings[0]
	}
	if worst.Harm != rehearsal.Fails {
		finding.Level = Note
	}
	if doubt := whyNotRehearsed(task.Run); doubt != "" {
		finding.Level, finding.Notes = Note, append(finding.Notes, doubt)
	}
	if worst.Harm == rehearsal.FailsOnNewHost {
		finding.Message += " on a new host"
	}
	for _, reader := range gap.Readers {
		if reader.At != task.At {
			finding.Related = append(finding.Related, Location{Span: reader.At, Label: misreadings[reader.Kind]})
		}
	}
	if worst.At == task.At {
		finding.Help = `skip it with "when: not ansible_check_mode"`
	}
	// What makes a missed path writes.
	if impact := task.Impact().Kind; impact != graph.PlainlyWrites && worst.Misses == nil {
		finding.Help = `add "check_mode: false" if the task only reads, or else ` + finding.Help
		if edit, ok := addKeyword(task, "check_mode: false"); ok {
			finding.Fixes = []Fix{{Message: "run the task under --check too", Edits: []Edit{edit}, Unsafe: impact != graph.OnlyReads}}
		}
	}
	return finding
}

var testRoleName = lazy.Regexp(`(?i)(^|[-_.])tests?($|[-_.])`)

// whyNotRehearsed tells why a check run may never skip the tasks of a run, if there is a reason.
func whyNotRehearsed(run *graph.Run) string {
	switch {
	case run.Fragment:
		return "nothing is known to include this file, and what does may guard it or set check_mode"
	case run.LoneRole && testRoleName().MatchString(path.Base(run.Entry)):
		return "no playbook uses this role, and its name is that of a test"
	}
	return ""
}

// addKeyword returns the edit that gives a task one more keyword. In a block mapping it goes before the register or
// until, since only a key tells where the value before it ends.
func addKeyword(task *graph.Owner, keyword string) (Edit, bool) {
	body, file := task.Body.Text(), task.Body.File
	insert := func(offset int, text string) (Edit, bool) {
		offset += task.Body.Start
		return Edit{graph.Span{File: file, Start: offset, End: offset}, text}, true
	}
	if strings.HasPrefix(body, "{") {
		return insert(1, keyword+", ")
	}
	_, line := file.Line(task.Body.Start)
	indent, newline := strings.Repeat(" ", task.Body.Start-line.Start), "\n"
	if strings.Contains(body, "\r\n") {
		newline = "\r\n"
	}
	offset := 0
	for text := range strings.Lines(body) {
		key := cmp.Or(strings.TrimPrefix(text, indent), text)
		if strings.HasPrefix(key, "register:") || strings.HasPrefix(key, "until:") {
			return insert(offset+len(text)-len(key), keyword+newline+indent)
		}
		offset += len(text)
	}
	return Edit{}, false
}
