//go:build integration

package differential

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/driftvet/driftvet/rules"
)

const defaultCheckRuns = 12

// TestCheckRunsAgreeWithAnsible applies each playbook, and then rehearses it on the host that it has set up.
func TestCheckRunsAgreeWithAnsible(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, probeOutput) }))
	defer server.Close()
	play := startAnsible(t, "")
	var discarded, passing, falseAlarms, failing, reported int
	total := cmp.Or(*playbooks, defaultCheckRuns)
	for i := range total {
		p := probingProject(*firstSeed+i, server.URL)
		controller, arguments := install(t, p)
		if output, ok := play(controller, arguments...); !ok {
			discarded++
			t.Logf("%s fails without --check:\n%s\n%s", p.title(), p, output)
			continue
		}
		output, passes := play(controller, append(arguments, "--check")...)
		switch warnings := checkModeWarnings(t, p); {
		case passes && len(warnings) > 0:
			passing, falseAlarms = passing+1, falseAlarms+1
			t.Errorf("%s passes under --check, and is reported: %q\n%s", p.title(), warnings, p)
		case passes:
			passing++
		case len(warnings) > 0:
			failing, reported = failing+1, reported+1
		default:
			failing++
			t.Logf("%s fails under --check, and is not reported:\n%s\n%s", p.title(), p, output)
		}
	}
	t.Logf("%d playbooks: %d discarded; %d pass under --check, %d with a warning; %d fail, %d reported", total, discarded, passing, falseAlarms, failing, reported)
	if reported*100 < failing*minReported {
		t.Errorf("under %d%% of the check runs that fail are reported", minReported)
	}
	if discarded*100 > total*maxDiscarded {
		t.Errorf("over %d%% of the playbooks fail without --check", maxDiscarded)
	}
}

func checkModeWarnings(t *testing.T, p *project) (messages []string) {
	_, g := load(t, p)
	findings, err := rules.Run(g, rules.All())
	must(t, err)
	for _, finding := range findings {
		if finding.Rule == "check-mode-failure" && finding.Level != rules.Note {
			messages = append(messages, finding.Message)
		}
	}
	return messages
}
