package terraform

import (
	"testing"

	"github.com/driftvet/driftvet/graph"
)

func TestAFirstReplayIsHandedOverOnlyIfItsNamesHold(t *testing.T) {
	project := files{"main.tf": `
resource "aws_sqs_queue" "jobs" { name = "jobs" }
resource "aws_sqs_queue_policy" "jobs" { queue_url = aws_sqs_queue.jobs.id }
`}
	for name, isKept := range map[string]bool{"": true, "aws_sqs_queue_policy.jobs": true, "aws_sqs_queue.jobs": false} {
		run, plain := load(t, project, Options{AsReplay: true}).Runs[0], load(t, project, Options{}).Runs[0]
		naming := func(root string, object graph.Address) string {
			if object.String() == name {
				return ""
			}
			return run.PlainName(root, object)
		}
		got, want := run.Replay.Evaluate(naming).Instances[1], plain.Replay.Evaluate(naming).Instances[1]
		if (got.Owner == run.Owners[1]) != isKept {
			t.Errorf("with %q unnamed, handing over the first replay should be %v", name, isKept)
		}
		if graph.Compare(got.Args["queue_url"].Value, want.Args["queue_url"].Value) != graph.Same {
			t.Errorf("with %q unnamed, the value differs from that of a new replay", name)
		}
		if len(run.Replay.Owners()[0].Claims) == 0 {
			t.Error("the owners have no claims")
		}
	}
}
