package conflict

import (
	"cmp"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/usage"
)

// A position is a task in a play. Playbooks that import one play share it.
type position struct{ task, play graph.Span }

func positionOf(task *graph.Owner) position {
	return position{task.At, cmp.Or(task.Innermost(graph.PlayStep), &graph.Step{}).At}
}

// A hostFile is one file on one listed host, which stands for its class.
type hostFile struct{ inventory, host, path string }

// A playbookSearch finds the files that two playbooks write whole and differently on one listed host. Nothing says that
// both are run, so it keeps to what holds by the repository's own values.
type playbookSearch struct {
	g     *graph.Graph
	usage *usage.Index
	// rendered holds copies of the claims, with the content that the parser had no need of.
	rendered map[*graph.Claim]*graph.Claim
	profiles map[*graph.Run]*profile
	// writers holds the tasks that write each file, in each run.
	writers map[hostFile]map[*graph.Run][]position
}

func acrossPlaybooks(g *graph.Graph) (conflicts []Conflict) {
	s := &playbookSearch{
		g: g, usage: usage.Of(g), rendered: map[*graph.Claim]*graph.Claim{}, profiles: map[*graph.Run]*profile{},
		writers: map[hostFile]map[*graph.Run][]position{},
	}
	files, claims := s.collect()
	for _, file := range files {
		var earlier []*graph.Claim
		for _, claim := range claims[file] {
			if rival, isNew := s.rivalOf(claim, earlier, file); rival.Claim != nil {
				conflicts = append(conflicts, Conflict{claim, []Rival{rival}})
			} else if !isNew {
				continue
			}
			earlier = append(earlier, claim)
		}
	}
	return conflicts
}

func (s *playbookSearch) collect() (files []hostFile, claims map[hostFile][]*graph.Claim) {
	claims = map[hostFile][]*graph.Claim{}
	for _, run := range s.g.Runs {
		// Hosts that are picked for each run mark a one-off.
		if run.Tool != graph.Ansible || len(run.Hosts) == 0 || run.Hypothetical || run.IsChosen() {
			continue
		}
		for claim := range run.Claims() {
			object := claim.Object()
			if claim.Aspect != graph.Content || claim.Edit != nil || claim.Subtree || claim.Owner.Handler || len(claim.Owner.Setup) > 0 || object.Scope != "" || !graph.Known(object.Key) {
				continue
			}
			file := hostFile{run.HostsFrom, run.Hosts[0], object.Key}
			if s.writers[file] == nil {
				s.writers[file], files = map[*graph.Run][]position{}, append(files, file)
			}
			s.writers[file][run] = append(s.writers[file][run], positionOf(claim.Owner))
			claims[file] = append(claims[file], claim)
		}
	}
	return files, claims
}

// rivalOf returns the first earlier claim that a claim undoes. It is not new if one of them writes the same, as a role
// that many playbooks share does.
func (s *playbookSearch) rivalOf(claim *graph.Claim, earlier []*graph.Claim, file hostFile) (rival Rival, isNew bool) {
	for _, other := range earlier {
		a, b := claim.Owner, other.Owner
		// Where one run has both tasks, that run is judged.
		if a.Run.Entry == b.Run.Entry || slices.Contains(s.writers[file][a.Run], positionOf(b)) || slices.Contains(s.writers[file][b.Run], positionOf(a)) {
			continue
		}
		if likeness, _ := claim.SameObject(other); likeness != graph.Same || !s.isRegular(claim, other) || !s.isRegular(other, claim) {
			continue
		}
		clashes := clashesOf(s.withContent(claim), s.withContent(other))
		if len(clashes) == 0 && claim.When == other.When {
			return Rival{}, false
		}
		for _, c := range clashes {
			areUnrelated := claim.Source != "" && other.Source != "" && claim.Source != other.Source
			if (!c.isUndecided || areUnrelated) && graph.Meet(graph.And(claim.When, c.when), graph.And(other.When, c.when)) == graph.Overlaps {
				return Rival{Claim: other, Grade: Likely, IsUndecided: c.isUndecided, Intent: OtherPlaybook}, true
			}
		}
	}
	return Rival{}, true
}

func (s *playbookSearch) withContent(claim *graph.Claim) *graph.Claim {
	if s.rendered[claim] == nil {
		s.rendered[claim] = withContent(s.g, claim)
	}
	return s.rendered[claim]
}

// isRegular reports whether a claim is part of the state that its playbook keeps up.
func (s *playbookSearch) isRegular(claim, rival *graph.Claim) bool {
	own := s.profileOf(claim.Owner.Run)
	return s.usage.Judge(claim.Owner) == usage.Stands && !own.isOneOff(claim) && !own.tearsDown(s.profileOf(rival.Owner.Run))
}

func (s *playbookSearch) profileOf(run *graph.Run) *profile {
	if s.profiles[run] == nil {
		s.profiles[run] = profileOf(run)
	}
	return s.profiles[run]
}
