package checkrun

import (
	"errors"
	"fmt"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/drift"
	"github.com/driftvet/driftvet/rules"
)

// Report returns the findings of a check run, and a summary of what it could not see.
func Report(input []byte, g *graph.Graph, options drift.Options) (*drift.Report, error) {
	run, err := read(input)
	if err != nil {
		return nil, err
	}
	causes, err := causesIn(g)
	if err != nil {
		return nil, err
	}
	tasks, ofResult := tasksOf(g, run)
	dropIdleChanges(tasks)
	pending := dropPendingChanges(tasks, g, options.Since)
	var findings []rules.Finding
	var drifted []string
	for _, t := range tasks {
		if hosts := t.hosts(fields.changes); hosts != nil && !t.handler {
			findings, drifted = append(findings, t.driftFinding(hosts, causes, options)), append(drifted, hosts...)
		}
	}
	changing := len(findings)
	failures, tolerated := run.failures(ofResult, options.ShowValues)
	report := &drift.Report{Summary: slices.Concat(pending, unseen(tasks), tolerated)}
	for _, finding := range append(findings, failures...) {
		if finding.At.File != nil {
			report.Findings = append(report.Findings, finding)
			continue
		}
		report.Summary = append(report.Summary, finding.Rule+": "+finding.Message)
		report.Incomplete = errors.New("some results have no place in this project; run driftvet in the project that holds the playbook")
	}
	// The graph lacks a no_log that only the run shows, such as one from ansible.cfg.
	for _, t := range tasks {
		if t.secret && t.owners != nil {
			for _, arg := range t.owners[0].Args {
				report.Secrets = append(report.Secrets, arg.ValueAt)
			}
		}
	}
	report.Secrets = slices.DeleteFunc(report.Secrets, func(at graph.Span) bool { return at.File == nil })
	if failures != nil {
		report.Incomplete = errors.New("the check run failed on a host or could not reach it, so it may hide drift")
	}
	besides := ""
	if options.Since != nil {
		besides = ", apart from what is pending"
	}
	report.Summary = append(report.Summary, fmt.Sprintf(
		"%d of %d tasks would change%s, on %d of %d hosts; a check run sees only what a task names",
		changing, len(tasks), besides, len(sorted(drifted)), len(run.recap)))
	return report, nil
}
