package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/ownership"
	"github.com/driftvet/driftvet/internal/ui/report"
)

func ownersCommand(env Env) *cobra.Command {
	var f graphFlags
	cmd := &cobra.Command{
		Use:   "owners RESOURCE [PATH...]",
		Short: "List who manages a path, a package or an object",
		Long: "RESOURCE is a path, a folder, KIND:NAME, a glob, a Terraform address, an ARN or a bare name.\n" +
			"The whole project around PATH is analysed.\n" +
			"The exit code is 0 when something owns it, 1 when nothing does, and 2 when the question could not be answered.",
		Example: "  driftvet owners /etc/ssh/sshd_config\n  driftvet owners package:nginx\n  driftvet owners '/etc/**/*.conf'",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("owners needs a RESOURCE, such as /etc/ssh/sshd_config or package:nginx")
			}
			f.queries = args[:1]
			return f.run(cmd.Context(), env, args[1:])
		},
	}
	f.register(cmd, "text", "json")
	return cmd
}

// An answer holds the resources that some queries find, and what to say of those that find none.
type answer struct {
	resources   []*ownership.Resource
	missed      bool
	near, notes []string
}

// lookUp answers with every resource if there is no query.
func lookUp(index *ownership.Index, queries []string, inScope func(*ownership.Resource) bool) (answer, error) {
	var a answer
	outOfScope := func(r *ownership.Resource) bool { return !inScope(r) }
	if len(queries) == 0 {
		return answer{resources: slices.DeleteFunc(index.Resources(), outOfScope)}, nil
	}
	earlier := map[string]bool{}
	for _, query := range queries {
		found, err := index.Find(query)
		if err != nil {
			return a, err
		}
		anywhere := len(found) > 0
		if found = slices.DeleteFunc(found, outOfScope); len(found) == 0 {
			a.miss(index, query, anywhere)
		}
		a.notes = append(a.notes, report.Each(index.Unclaiming(query), whyNoClaim)...)
		a.resources = append(a.resources, slices.DeleteFunc(found, func(r *ownership.Resource) bool { return earlier[r.String()] })...)
		for _, r := range a.resources {
			earlier[r.String()] = true
		}
	}
	if hidden := index.HiddenTasks(); hidden > 0 && slices.ContainsFunc(queries, index.IsBroad) {
		a.notes = append(a.notes, "only an exact name finds a resource whose name is hidden ("+report.Count(hidden, "task")+")")
	}
	return a, nil
}

func whyNoClaim(owner *graph.Owner) string {
	why := "the type " + owner.Type + " is not modelled, or not with these arguments"
	switch {
	case owner.When == graph.Never:
		why = "count or for_each makes no instance"
	case owner.Type == graph.ModuleCall:
		why = "its module cannot be read"
	}
	line, _ := owner.At.File.Line(owner.At.Start)
	return fmt.Sprintf("%s:%d: %s claims nothing: %s", owner.At.File.Path, line, owner.Address.WithoutKeys(), why)
}

func (a *answer) miss(index *ownership.Index, query string, isOwnedElsewhere bool) {
	a.missed = true
	if isOwnedElsewhere {
		a.notes = append(a.notes, "nothing under PATH owns "+query+", but something elsewhere in the project does")
		return
	}
	a.notes = append(a.notes, "nothing is known to own "+query)
	if near := index.Near(query); len(near) > 0 {
		a.near, a.notes = append(a.near, near...), append(a.notes, "did you mean "+strings.Join(near, ", ")+"?")
	}
}
