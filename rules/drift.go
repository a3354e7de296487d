package rules

// OfDrift describes the findings of driftvet drift. They need a plan or a check run, so they cannot be run on a graph.
func OfDrift() []Rule {
	return []Rule{
		New("terraform-drift", Warning, "a plan shows that an object was changed outside Terraform", nil),
		New("drift-destroys-data", Error, "undoing drift replaces or recreates an object that holds data", nil),
		New("ansible-drift", Warning, "a check run shows that a host differs from what a task demands", nil),
		New("check-run-failed", Error, "a check run failed on a host or could not reach it", nil),
	}
}
