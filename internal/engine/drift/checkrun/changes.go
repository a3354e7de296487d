package checkrun

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/drift"
	"github.com/driftvet/driftvet/rules"
)

// verdicts holds the rules that explain a change with no outside edit.
var verdicts = map[string]string{
	"ownership-conflict":    "it conflicts with another task",
	"purge-deletes-managed": "it conflicts with another task",
	"never-converges":       "it never settles",
	"state-latest":          "it never settles, since it follows the newest version",
}

func verdictOf(cause rules.Finding) string {
	if i := slices.IndexFunc(cause.Owners, func(o *graph.Owner) bool { return o.Run.Tool == graph.Terraform }); i >= 0 {
		return "it conflicts with Terraform's " + cause.Owners[i].Unit
	}
	return verdicts[cause.Rule]
}

// causesIn returns the reports of those rules by the task that they explain.
func causesIn(g *graph.Graph) (map[*graph.Owner][]rules.Finding, error) {
	causes := map[*graph.Owner][]rules.Finding{}
	explaining := slices.DeleteFunc(rules.All(), func(rule rules.Rule) bool { return verdicts[rule.ID] == "" })
	findings, err := rules.Run(g, explaining)
	for _, finding := range findings {
		for _, report := range finding.Reports {
			for _, owner := range report.Owners {
				if !report.Possible {
					causes[owner] = append(causes[owner], *report)
				}
			}
		}
	}
	return causes, err
}

// causeOn returns the report that explains a change on a host. A conflict in another group says nothing of this host.
func (t *task) causeOn(host string, causes map[*graph.Owner][]rules.Finding) (rules.Finding, bool) {
	listed := slices.ContainsFunc(t.owners, func(o *graph.Owner) bool { return slices.Contains(o.Run.Hosts, host) })
	for _, owner := range t.owners {
		if found := causes[owner]; found != nil && (!listed || slices.Contains(owner.Run.Hosts, host)) {
			return found[0], true
		}
	}
	return rules.Finding{}, false
}

func (t *task) finding(rule string, level rules.Level) rules.Finding {
	finding := rules.Finding{Rule: rule, Level: level, At: rules.Location{Span: t.at}, Resource: t.String()}
	if t.owners != nil {
		finding.Owners = t.owners[:1]
	}
	if t.caveat != "" {
		finding.Notes = []string{t.caveat}
	}
	return finding
}

func (t *task) driftFinding(hosts []string, causes map[*graph.Owner][]rules.Finding, options drift.Options) rules.Finding {
	finding := t.finding(drift.AnsibleDrift, rules.Warning)
	finding.Notes = append(finding.Notes, t.changes(options.ShowValues)...)
	finding.Help = "run the playbook to revert the change, or put the change in this task to keep it"
	unexplained := "the host was changed outside Ansible, or this code is not applied yet"
	switch {
	case t.owners == nil:
		unexplained = "the cause is unknown, since the task was not analysed"
	case options.Since != nil:
		unexplained = "the host was changed outside Ansible, as no edit since " + options.Since.Name + " explains it"
	}
	// An ignore comment on an include covers the hosts that come through it.
	if i := slices.IndexFunc(t.instances, func(o *graph.Owner) bool { return slices.Contains(o.Run.Hosts, hosts[0]) }); i >= 0 && t.owners != nil {
		finding.Owners = t.instances[i : i+1]
	}
	byVerdict := map[string][]string{}
	for _, host := range hosts {
		verdict := unexplained
		if cause, ok := t.causeOn(host, causes); ok {
			if verdict = verdictOf(cause); byVerdict[verdict] == nil {
				note := "see " + cause.Rule
				if !t.secret {
					note += ": " + cause.Message
				}
				finding.Notes = append(finding.Notes, note)
				finding.Help = cause.Help
				finding.Related = append(finding.Related, t.rivals(cause)...)
			}
		}
		byVerdict[verdict] = append(byVerdict[verdict], host)
	}
	var clauses []string
	for _, verdict := range slices.Sorted(maps.Keys(byVerdict)) {
		clauses = append(clauses, some(byVerdict[verdict])+": "+verdict)
	}
	finding.Message = t.String() + " would change " + strings.Join(clauses, "; and ")
	if all := strings.Join(hosts, ", "); all != some(hosts) {
		finding.Notes = append(finding.Notes, "all hosts: "+all)
	}
	return finding
}

// rivals returns the places of a report that are in other tasks.
func (t *task) rivals(cause rules.Finding) []rules.Location {
	return slices.DeleteFunc(append([]rules.Location{cause.At}, cause.Related...), func(l rules.Location) bool {
		return overlaps([]graph.Span{t.owners[0].Body}, l.Span)
	})
}

// changes says which files differ, in what and where. It leaves out loop items, which often hold passwords.
func (t *task) changes(showValues bool) (notes []string) {
	if t.secret {
		return []string{"the details are hidden, since the task is under no_log"}
	}
	hosts := map[string][]string{}
	for _, r := range t.results {
		for _, item := range r.items() {
			what := strings.Join(item.differences(showValues), ", ")
			switch path := item.path(); {
			case path == "" || t.secretPath:
			case what == "":
				what = path
			default:
				what = path + " (" + what + ")"
			}
			if item.changes() && what != "" {
				hosts[what] = append(hosts[what], r.host)
			}
		}
	}
	for _, what := range slices.Sorted(maps.Keys(hosts)) {
		notes = append(notes, "on "+some(sorted(hosts[what]))+": "+what)
	}
	const most = 10
	if len(notes) > most {
		notes = append(notes[:most], "and "+strconv.Itoa(len(notes)-most)+" more")
	}
	return notes
}
