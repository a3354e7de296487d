package pipeline

import (
	"cmp"
	"path"
	"strings"

	"github.com/driftvet/driftvet/internal/base/yaml"
)

// A selection is the state that a command works on.
type selection struct {
	// dir is the root module's folder, and backend holds the words of the job's last init.
	dir, backend, workspace string
}

// followState notes what init and workspace select for the job's later commands, and returns what this one works on.
func (s *shell) followState(subcommand string, line commandLine, args []value) selection {
	selected := s.selected[s.job.name]
	switch {
	case subcommand == "init":
		selected.backend = joined(args).text
	case subcommand != "workspace" || len(line.operands) < 2:
	case line.operands[0] == "select" || line.operands[0] == "new":
		selected.workspace = line.operands[1]
	case line.operands[0] == "delete":
		s.dropWorkspace(line.operands[1])
	}
	s.selected[s.job.name] = selected
	selected.dir = path.Join(s.dir, line.flags["chdir"], line.flags["working-dir"])
	selected.workspace = cmp.Or(joined(s.vars["TF_WORKSPACE"]).text, selected.workspace)
	return selected
}

// dropWorkspace marks what ran in a workspace that is now deleted. A name that is all unknown counts only in its own job.
func (s *shell) dropWorkspace(name string) {
	for i, c := range s.calls {
		mayMatch := c.job == s.job.name || !strings.HasPrefix(name, hole)
		// In another branch of a script, the same variable may name a workspace that is kept.
		isPartOfIt := !c.command.Applies || c.destroys || c.isCertain && s.isCertain()
		if c.state.workspace == name && mayMatch && isPartOfIt {
			s.calls[i].command.Throwaway = true
		}
	}
}

// tearDown marks a destroy that ends a review environment, or that undoes what its own job has applied, as a test does.
func (s *shell) tearDown(destroy *call) {
	destroy.command.Throwaway = s.job.endsEnvironment
	for i, c := range s.calls {
		if c.job == destroy.job && c.state == destroy.state && c.command.Applies && !c.destroys && c.isCertain && destroy.isCertain {
			s.calls[i].command.Throwaway, destroy.command.Throwaway = true, true
		}
	}
}

// isCertain reports whether the current command runs whenever its job does.
func (s *shell) isCertain() bool { return s.guessing == 0 && s.optionalSteps == 0 }

// endsBranch reports whether a workflow starts only when a pull request is closed or a branch is deleted.
func endsBranch(on *yaml.Node) bool {
	ends := on.String() == "delete" || len(on.List()) == 1 && on.List()[0].Text == "delete"
	if on == nil {
		return false
	}
	for _, event := range on.Pairs {
		types := event.Value.Get("types").List()
		switch name := event.Key.Text; {
		case name == "delete", strings.HasPrefix(name, "pull_request") && len(types) == 1 && types[0].Text == "closed":
			ends = true
		case name != "workflow_dispatch":
			return false
		}
	}
	return ends
}

// stopsEnvironment reports whether a GitLab job ends an environment with a name for each branch or merge request.
func stopsEnvironment(layers []located) bool {
	var environments []located
	for _, layer := range layers {
		environments = append(environments, located{layer.doc, layer.node.Get("environment")})
	}
	return last(environments, "action").node.String() == "stop" && strings.Contains(last(environments, "name").node.String(), "CI_")
}
