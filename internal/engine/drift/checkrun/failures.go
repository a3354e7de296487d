package checkrun

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/engine/drift"
	"github.com/driftvet/driftvet/rules"
)

// failures reports the hosts that were not compared to the end, and lists the failures that the playbook got over.
func (r *checkRun) failures(ofResult []*task, showValues bool) (findings []rules.Finding, tolerated []string) {
	// A result does not say whether it was ignored or rescued. Only the recap does, and a host stops at its last failure.
	lastFailed, lastUnreachable := map[string]int{}, map[string]int{}
	for i, result := range r.results {
		if result.is("failed") {
			lastFailed[result.host] = i
		}
		if result.is("unreachable") {
			lastUnreachable[result.host] = i
		}
	}
	type failure struct {
		*task
		what string
	}
	const failed, unreachable, survived = "failed on", "could not reach", "failed and was ignored or rescued"
	var order []failure
	results, hostsOf := map[failure][]result{}, map[failure][]string{}
	reported := map[string]bool{}
	for i, result := range r.results {
		counts := r.recap[result.host]
		f := failure{ofResult[i], survived}
		switch {
		case result.is("unreachable") && counts.Ignored > 0 && (counts.Unreachable == 0 || lastUnreachable[result.host] != i):
		case result.is("unreachable") && !reported[result.host]:
			f.what = unreachable
		case !result.is("failed"):
			continue
		case counts.Failures > 0 && (lastFailed[result.host] == i || counts.Ignored+counts.Rescued == 0):
			f.what = failed
		}
		reported[result.host] = reported[result.host] || f.what != survived
		if results[f] == nil {
			order = append(order, f)
		}
		results[f], hostsOf[f] = append(results[f], result), append(hostsOf[f], result.host)
	}
	for _, f := range order {
		hosts := sorted(hostsOf[f])
		if f.what == survived {
			tolerated = append(tolerated, f.unseen(hosts, "it "+survived))
			continue
		}
		finding := f.finding(drift.CheckRunFailed, rules.Error)
		finding.Message = f.String() + " " + f.what + " " + strings.Join(hosts, ", ") + ", so the check is incomplete"
		finding.Help = "fix the cause and repeat the run; the run's output holds Ansible's message"
		if showValues {
			finding.Notes = append(finding.Notes, f.messages(results[f])...)
		}
		findings = append(findings, finding)
	}
	for _, host := range slices.Sorted(maps.Keys(r.recap)) {
		if counts := r.recap[host]; counts.Failures+counts.Unreachable > 0 && !reported[host] {
			findings = append(findings, r.recapFailure(host, ofResult))
		}
	}
	return findings, tolerated
}

// recapFailure covers a failure with no result of its own, such as an include that cannot be loaded.
func (r *checkRun) recapFailure(host string, ofResult []*task) rules.Finding {
	finding := rules.Finding{
		Rule: drift.CheckRunFailed, Level: rules.Error, Resource: host,
		Message: "the recap counts " + host + " as failed or unreachable, so the check is incomplete",
		Help:    "repeat the run with the default callback to see the cause",
	}
	for i, result := range r.results {
		if result.host == host {
			finding.At = rules.Location{Span: ofResult[i].at, Label: "the host's last task"}
		}
	}
	return finding
}

// messages returns the first line of each error, since the rest is often a program's output.
func (t *task) messages(results []result) (lines []string) {
	for _, r := range results {
		for _, item := range r.items() {
			if line, _, _ := strings.Cut(item.text("msg"), "\n"); line != "" && t.mayQuote(line) && (item.is("failed") || item.is("unreachable")) {
				lines = append(lines, "on "+r.host+": "+line)
			}
		}
	}
	return sorted(lines)
}
