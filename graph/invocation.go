package graph

import "slices"

// An Invocation is how a run's playbooks are started, where that differs from naming one playbook and nothing else.
// It holds no extra variable, since those may be secret.
type Invocation struct {
	// ID is equal for invocations that do the same, also in another revision.
	ID        string
	Playbooks []string
	// Tags, SkipTags and Limit are what the command line selects. What is only known at run time is a symbol.
	Tags, SkipTags []string
	Limit          string
	// Configured marks an entry of runs in the configuration.
	Configured bool
	// Partial tells that the run may differ from the real one: an argument is not known, or Limit takes only some of Hosts.
	Partial bool
	// Choice is set, as in "stage=live", where a variable in a host pattern was given one of the values that it can take.
	Choice string
}

// InvocationID tells apart the runs with one Entry and Target. It is empty for a plain run.
func (r *Run) InvocationID() string {
	if r.Invocation == nil {
		return ""
	}
	return r.Invocation.ID
}

// IsChosen reports whether the run's hosts come from one of the values of a variable in a host pattern.
func (r *Run) IsChosen() bool { return r.Invocation != nil && r.Invocation.Choice != "" }

// Commands returns the ansible-playbook commands that start each run. Runs do not hold them, since successive graphs
// share a run while its commands come and go.
func (g *Graph) Commands() map[*Run][]*Owner {
	commands := map[*Run][]*Owner{}
	for _, job := range g.Runs {
		for i := 0; job.Tool == Pipeline && i < len(job.Owners); i++ {
			for _, run := range job.Owners[i].Command.Runs {
				commands[run] = append(commands[run], job.Owners[i])
			}
		}
	}
	return commands
}

// OnlyRehearse reports whether there are commands, and none of them changes anything.
func OnlyRehearse(commands []*Owner) bool {
	return len(commands) > 0 && !slices.ContainsFunc(commands, func(o *Owner) bool { return o.Command.Applies })
}
