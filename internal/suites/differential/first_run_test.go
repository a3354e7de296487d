//go:build integration

package differential

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/driftvet/driftvet/rules"
)

// TestFirstRunsAgreeWithAnsible holds order-dependence against a run on a host that has nothing.
func TestFirstRunsAgreeWithAnsible(t *testing.T) {
	const usualCount, perBatch = 12, 75
	projects := make([]*project, cmp.Or(*playbooks, usualCount))
	for i := range projects {
		projects[i] = shuffledProject(*firstSeed + i)
	}
	outputs, passes := make([]string, len(projects)), make([]bool, len(projects))
	t.Run("ansible", func(t *testing.T) {
		for start := 0; start < len(projects); start += perBatch {
			t.Run(fmt.Sprint(projects[start].seed), func(t *testing.T) {
				t.Parallel()
				play := startAnsible(t, "")
				for i := start; i < min(start+perBatch, len(projects)); i++ {
					controller, arguments := install(t, projects[i])
					outputs[i], passes[i] = play(controller, arguments...)
				}
			})
		}
	})
	var passed, falseAlarms, reported int
	for i, p := range projects {
		switch warnings := orderWarnings(t, p); {
		case passes[i] && warnings != nil:
			passed, falseAlarms = passed+1, falseAlarms+1
			t.Errorf("%s passes, and is reported: %q\n%s", p.title(), warnings, p)
		case passes[i]:
			passed++
		case p.kind == inOrder:
			t.Errorf("%s fails:\n%s\n%s", p.title(), p, outputs[i])
		case warnings != nil:
			reported++
		default:
			t.Logf("%s fails, and is not reported:\n%s\n%s", p.title(), p, outputs[i])
		}
	}
	failures := len(projects) - passed
	t.Logf("%d first runs: %d pass, %d with a false warning; %d fail, %d reported", len(projects), passed, falseAlarms, failures, reported)
	if reported*100 < failures*minReported {
		t.Errorf("under %d%% of the first runs that fail are reported", minReported)
	}
}

func orderWarnings(t *testing.T, p *project) (messages []string) {
	_, g := load(t, p)
	findings, err := rules.Run(g, slices.DeleteFunc(rules.All(), func(rule rules.Rule) bool { return rule.ID != "order-dependence" }))
	must(t, err)
	for _, finding := range findings {
		if finding.Level != rules.Note && !setupPrefix.MatchString(finding.Message) {
			messages = append(messages, finding.Message)
		}
	}
	return messages
}
