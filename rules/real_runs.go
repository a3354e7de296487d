package rules

import "github.com/driftvet/driftvet/internal/analysis/usage"

// weighByRealRuns lowers what only a run that nobody makes has, and says where a run's arguments come from.
func (d *driver) weighByRealRuns(finding *Finding) {
	if len(finding.Owners) == 0 {
		return
	}
	if d.usage == nil {
		d.usage = usage.Of(d.graph)
	}
	switch d.usage.Judge(finding.Owners...) {
	case usage.Overruled:
		finding.Possible = true
		finding.Notes = append(finding.Notes, "the project runs this playbook with other arguments")
	case usage.Apart:
		finding.meant("the project runs the two with different tags")
	case usage.Stands:
	}
	if source := d.usage.Source(finding.Owners[0].Run); source != "" {
		finding.Notes = append(finding.Notes, "the arguments of that run are in "+source)
	}
}
