package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/drift"
	"github.com/driftvet/driftvet/internal/engine/drift/tfplan"
	"github.com/driftvet/driftvet/internal/engine/fix"
)

// runAccept writes or shows the outside values that it can, and fails if it had to leave one out.
func (f *driftFlags) runAccept(env Env, disk fix.Disk, input []byte, g *graph.Graph, options drift.Options) error {
	accepted, err := tfplan.Accept(input, g, options, f.accept)
	if err != nil {
		return err
	}
	fixes, refused := accepted.Fixes, accepted.Refused
	plan := planOn(disk, fixes, f.diff)
	for _, refusal := range plan.Refused {
		refused = append(refused, refusal.Error())
	}
	if len(plan.Fixes) < len(fixes) && len(plan.Refused) == 0 {
		refused = append(refused, "some edits overlap")
	}
	var notes []string
	if f.diff {
		patch, withheld, err := disk.Diff(plan, accepted.Secrets)
		if err != nil {
			return err
		}
		for _, hidden := range withheld {
			notes = append(notes, "not in the diff, which would show a secret: "+hidden.Message)
		}
		if _, err := io.WriteString(env.Stdout, patch); err != nil {
			return err
		}
	} else {
		for _, change := range plan.Changes {
			if err := writeChange(disk, change); err != nil {
				refused = append(refused, err.Error())
			} else {
				notes = append(notes, fmt.Sprintf("changed %s; now run terraform apply -refresh-only", change.File.Path))
			}
		}
	}
	if len(refused) == 0 && len(fixes) == 0 {
		notes = append(notes, "nothing to accept: the code holds or ignores every outside value there")
	}
	for _, refusal := range refused {
		notes = append(notes, "not accepted: "+refusal)
	}
	if err := printLines(env.Stderr, notes); err != nil || len(refused) == 0 {
		return err
	}
	return errors.New("not every outside value could be accepted")
}
