package rules

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/parallel"
)

// controller is the scope of the machine that runs both tools.
const controller = "localhost"

// reportAcrossTools reports the tasks that demand something else of an object than a Terraform resource does.
func reportAcrossTools(pass *analysis.Pass, g *graph.Graph, history *precedents) {
	resources := terraformTargets(g)
	if len(resources) == 0 {
		return
	}
	type attempt struct {
		at     graph.Span
		target target
		scope  string
		says   string
		when   *graph.Condition
	}
	tasks := parallel.Collect(g.Runs, func(run *graph.Run) []*graph.Claim {
		if run.Tool != graph.Ansible || run.Fragment {
			return nil
		}
		return lastingClaims(run, resources)
	})
	tried := map[attempt][]*graph.Claim{}
	for _, task := range tasks {
		key, _ := targetAcrossTools(task)
		// Most hosts and playbooks repeat a task as it is.
		same := attempt{task.At, key, task.Resource.Scope, task.Says, task.When}
		if slices.ContainsFunc(tried[same], func(old *graph.Claim) bool {
			return old.Owner.Run.Hypothetical == task.Owner.Run.Hypothetical && graph.Compare(old.Demand, task.Demand) == graph.Same
		}) {
			continue
		}
		tried[same] = append(tried[same], task)
		for _, resource := range resources[key] {
			if found := gradeAcrossTools(task, resource, key); found != none {
				Report(pass, crossToolFinding(task, resource, found, history))
			}
		}
	}
}

// terraformTargets indexes the claims that a task can meet. A file is also listed under each folder above it.
func terraformTargets(g *graph.Graph) map[target][]*graph.Claim {
	index := map[target][]*graph.Claim{}
	// A root with variable files of its own is not applied with its bare defaults.
	hasVarFiles := map[string]bool{}
	for _, run := range g.Runs {
		hasVarFiles[run.Entry] = hasVarFiles[run.Entry] || run.Tool == graph.Terraform && run.Target != "" && !run.Hypothetical
	}
	for _, run := range g.Runs {
		if run.Tool != graph.Terraform || run.Fragment || run.Target == "" && hasVarFiles[run.Entry] {
			continue
		}
		for claim := range claimsOf(run) {
			isFile := claim.Resource.Kind == graph.FileKind
			key, ok := targetAcrossTools(claim)
			if !ok || !isFile && !claim.ForOtherTool || isFile && ignoresMode(claim) {
				continue
			}
			index[key] = append(index[key], claim)
			for isFile && path.Dir(key.resource.Key) != key.resource.Key {
				key.resource.Key = path.Dir(key.resource.Key)
				index[key] = append(index[key], claim)
			}
		}
	}
	return index
}

// ignoresMode reports whether ignore_changes hands over the mode. It cannot hand over the content: the provider
// takes a file that was changed for one that is gone.
func ignoresMode(claim *graph.Claim) bool {
	return claim.Aspect == "mode" && claim.Owner.Lifecycle != nil && slices.ContainsFunc(claim.Owner.Lifecycle.Ignored, func(ignored graph.Ignored) bool {
		return len(ignored.Path) == 0 || ignored.Path[0] == "file_permission"
	})
}

// targetAcrossTools returns a claim's target without its scope, if that is known.
func targetAcrossTools(claim *graph.Claim) (target, bool) {
	key := claim.Resource.Key
	if claim.Resource.Kind == graph.FileKind {
		if claim.Resource.Scope != controller {
			return target{}, false
		}
		if !path.IsAbs(key) {
			key = besidePlaybook(claim.Owner, key)
		}
	}
	return target{graph.Resource{Kind: claim.Resource.Kind, Key: key}, claim.Aspect}, key != "" && graph.Known(key)
}

// besidePlaybook resolves a relative path as a local connection does, or returns "" where there is no playbook.
func besidePlaybook(owner *graph.Owner, name string) string {
	if playbook := owner.Innermost(graph.PlaybookStep); playbook != nil && !strings.HasPrefix(name, "~") {
		return path.Join(graph.ProjectDir, path.Dir(playbook.Name), name)
	}
	return ""
}

// lastingClaims returns a run's claims on indexed targets, without the removals and stops that it takes back.
func lastingClaims(run *graph.Run, index map[target][]*graph.Claim) []*graph.Claim {
	var claims []*graph.Claim
	for claim := range claimsOf(run) {
		if key, ok := targetAcrossTools(claim); ok && claim.Purge == nil && index[key] != nil {
			claims = append(claims, claim)
		}
	}
	var lasting []*graph.Claim
	last := map[target]*graph.Claim{}
	for _, claim := range slices.Backward(claims) {
		key := target{claim.Resource, claim.Aspect}
		if later := last[key]; later == nil || !isDeliberate(claim, later) || !claim.When.Implies(later.When) {
			lasting, last[key] = append(lasting, claim), claim
		}
	}
	slices.Reverse(lasting)
	return lasting
}

func gradeAcrossTools(task, resource *graph.Claim, key target) grade {
	if own, _ := targetAcrossTools(resource); own != key && !task.Subtree {
		return none
	}
	place := sharedPlace(task.Resource.Scope, resource.Resource.Scope)
	if place == none {
		return none
	}
	clashes := slices.DeleteFunc(clashesOf(task, resource), func(c clash) bool { return c.isUndecided })
	return min(place, judge(placed{Claim: task}, placed{Claim: resource}, clashes).grade)
}

// sharedPlace tells how surely two scopes are one place. What only one side states, the other is taken to share.
func sharedPlace(a, b string) grade {
	if a == graph.Worldwide || b == graph.Worldwide || a == controller || b == controller {
		if a == b {
			return certain
		}
		return none
	}
	sureness := likely
	for own := range strings.SplitSeq(a, ",") {
		name, _, _ := strings.Cut(own, "=")
		for other := range strings.SplitSeq(b, ",") {
			if !strings.HasPrefix(other, name+"=") {
				continue
			}
			switch graph.Compare(graph.Text(own), graph.Text(other)) {
			case graph.Different:
				return none
			case graph.Undecided:
				sureness = possible
			case graph.Same:
			}
		}
	}
	return sureness
}

func crossToolFinding(task, resource *graph.Claim, sureness grade, history *precedents) Finding {
	name := resource.Name()
	if task.Hidden {
		name = task.Name()
	}
	told := history.newestFirst(conflict{later: task, rivals: []*graph.Claim{resource}})
	here, other := told.later, told.rivals[0]
	finding := Finding{
		Possible: sureness == possible,
		Message:  name + " " + bothDemands(here, other) + ", so it never satisfies both Ansible and Terraform",
		At:       locate(here),
		Related:  []Location{locate(other)},
		Notes:    []string{"Ansible runs " + whereItRuns(task.Owner.Run) + ", and Terraform " + whereItRuns(resource.Owner.Run)},
		Help:     "let one tool own it: drop the argument from the task, or hand it to Ansible with ignore_changes",
		Resource: name,
		Owners:   []*graph.Owner{here.Owner, other.Owner},
	}
	if task.Aspect == graph.Exists || task.Resource.Kind == graph.FileKind {
		finding.Help = "let one tool own it, and have the other only read it"
	}
	if sureness == likely {
		finding.Level = Warning
		finding.Notes = append(finding.Notes, "nothing says that they use different accounts or clusters")
	}
	return finding
}
