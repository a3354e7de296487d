package rules

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/fate"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/base/printable"
)

var unintendedDestroy = New("unintended-destroy", Error, "Terraform would destroy what a change did not mean to remove (needs --since)",
	func(pass *analysis.Pass, g *graph.Graph) {
		report := input.ResultOf[*fate.Report](pass, fate.Analyzer)
		if report == nil {
			return
		}
		d := &destruction{pass, g, input.ResultOf[*graph.Revision](pass, input.Revision), map[*fate.Fate][]*fate.Fate{}, map[*fate.Fate]bool{}}
		for _, root := range report.Roots {
			for _, f := range root.Fates {
				if f.Action == fate.Replaced && f.Now.Store != nil && f.Sureness > fate.Unsure && f.Origin() != f {
					d.dependents[f.Origin()] = append(d.dependents[f.Origin()], f)
				}
			}
		}
		for _, refactoring := range report.Refactorings {
			d.reportRefactoring(refactoring)
		}
		for _, root := range report.Roots {
			if root.StateMoves && len(root.Fates) > 0 {
				d.reportState(root)
			}
			for _, f := range root.Fates {
				d.judge(f)
			}
		}
	}, fate.Analyzer, input.Revision)

// A destruction words the fates of one change.
type destruction struct {
	pass *analysis.Pass
	now  *graph.Graph
	then *graph.Revision
	// dependents holds, for an object, the stores that are replaced because it is new. isTold holds the fates that a finding covers.
	dependents map[*fate.Fate][]*fate.Fate
	isTold     map[*fate.Fate]bool
}

func (d *destruction) judge(f *fate.Fate) {
	switch {
	case f.Then == nil || d.isTold[f]:
	case f.Action == fate.Replaced && f.Now.Store != nil && (!f.IsOff || f.Now.When != graph.Never):
		d.reportReplacement(f)
	case f.Action == fate.Deleted && !f.IsOff:
		d.reportDeletion(f)
	}
	if f.Then != nil && f.Now != nil && !f.IsOff {
		d.reportGuard(f)
	}
}

func isProtected(in *graph.Instance) bool { return in.Lifecycle != nil && in.Lifecycle.PreventDestroy }

// lossLevel is an error where data surely goes. Now is the block that Terraform still has for the object, or nil.
func lossLevel(f *fate.Fate, now *graph.Instance) (_ Level, notes []string) {
	switch store := f.Then.Store; {
	case now != nil && isProtected(now):
		return Warning, []string{"prevent_destroy will make the plan fail"}
	case store != nil && store.Unguarded == graph.Never && store.Guard != "":
		return Warning, []string{store.Guard + " may make the apply fail halfway"}
	case store == nil || store.Unguarded != graph.Always || f.Sureness < fate.Sure:
		return Warning, nil
	}
	return Error, nil
}

// finding starts one about an object. The old block comes first among the related places, which marks it as one on a change.
func (d *destruction) finding(f *fate.Fate, owner *graph.Instance, old graph.Span) Finding {
	return Finding{
		Related:  []Location{{Span: old, Label: "at " + d.then.Name + ": " + f.Then.Name, Revision: d.then.Name}},
		Notes:    []string{"it is applied " + f.Root.Run().Where()},
		Resource: f.Then.Name,
		Owners:   []*graph.Owner{owner.Owner},
		Possible: f.Sureness == fate.Unsure,
	}
}

func (d *destruction) reportReplacement(f *fate.Fate) {
	finding := d.finding(f, f.Now, f.Then.At)
	finding.At.Span, finding.Help = f.Now.At, "if that is meant, carry the data over first and accept this with an ignore comment"
	var reason string
	if argument := f.Replacing(); f.Trigger != nil {
		reason = f.Trigger.Instance().Name + " changes, which replace_triggered_by lists"
	} else {
		if reason = argument.Name + " changes"; argument.After != nil {
			reason += " with " + argument.After.Now.Name
		}
		reason += ", which cannot be done in place"
		if arg, isSet := f.Now.Args[argument.Name]; isSet {
			finding.At.Span = arg.At
		}
		finding.Help = "undo the edit or list " + argument.Name + " in ignore_changes; " + finding.Help
		_, sources := f.Sources(argument.Name)
		for _, source := range slices.Backward(sources) {
			if !f.Now.Body.Contains(source.At) && len(finding.Related) < 4 {
				finding.Related = append(finding.Related, Location{Span: firstLine(source.At), Label: source.Name + " changed"})
			}
		}
		if len(finding.Related) > 1 {
			finding.Cause = "replace" + causeAt(finding.Related[1].Span)
		}
	}
	finding.Message = f.Now.Name + " is replaced and its data is lost: " + reason
	level, notes := lossLevel(f, f.Now)
	finding.Level, finding.Notes = level, append(finding.Notes, notes...)
	Report(d.pass, finding)
}

func (d *destruction) reportDeletion(f *fate.Fate) {
	finding := d.finding(f, f.Then, f.Then.At)
	var isDeclared bool
	finding.At, isDeclared = d.placeOfLoss(f)
	switch isUnguarded := isProtected(f.Then) && !f.IsStillProtected(); {
	case isUnguarded && f.Removed == nil:
		finding.Message = f.Then.Name + " had prevent_destroy, which goes with its block, so Terraform destroys it"
		if isDeclared {
			finding.Message = f.Then.Name + " loses prevent_destroy and is destroyed in the same change"
		}
		finding.Level, _ = lossLevel(f, nil)
		finding.Help = "to keep the object, add a removed block with destroy = false; to destroy it, add one with destroy = true"
	case f.Then.Store != nil:
		finding.Message, finding.Level = f.Then.Name+" is deleted, and its data with it", Note
		if !isDeclared && f.Removed == nil {
			finding.Help = "to keep the object, add a removed block with destroy = false"
		}
	case f.Then.Lock != "":
		finding.Message, finding.Level = f.Then.Name+" is deleted, so what it locked can be destroyed", Note
	default:
		return
	}
	finding.Cause = "delete" + causeAt(finding.At.Span)
	Report(d.pass, finding)
}

// placeOfLoss returns what is left of the way to a deleted object: its block or a call, or else the top of a file.
func (d *destruction) placeOfLoss(f *fate.Fate) (_ Location, isDeclared bool) {
	if f.Removed != nil {
		return Location{Span: f.Removed.At}, false
	}
	resolver := f.Root.New.Resolver
	nearest, isDeclared := resolver.Find(f.Destination)
	if isDeclared {
		return Location{Span: nearest, Label: "no longer has this instance"}, true
	}
	gone := 1
	for ; gone < len(f.Destination); gone++ {
		if _, isFound := resolver.Find(f.Destination[:gone]); !isFound {
			break
		}
	}
	old := fate.BlockOf(f.Then, gone).At
	if i := slices.IndexFunc(resolver.Files(), func(file *graph.File) bool { return file.Path == old.File.Path }); i >= 0 {
		nearest = graph.Span{File: resolver.Files()[i]}
	}
	if nearest.File == nil {
		return Location{Span: old, Label: "the block is gone", Revision: d.then.Name}, false
	}
	return Location{Span: firstLine(nearest), Label: "the block is gone"}, false
}

func (d *destruction) reportGuard(f *fate.Fate) {
	finding := d.finding(f, f.Now, f.Then.At)
	finding.At.Span, finding.Level, finding.Possible = f.Now.At, Note, false
	var guards []string
	if isProtected(f.Then) && !isProtected(f.Now) {
		guards = append(guards, "prevent_destroy")
	}
	if store := f.Now.Store; store != nil && f.Then.Store != nil && f.Then.Store.Unguarded == graph.Never && store.Unguarded == graph.Always {
		guards = append(guards, store.Guard)
		if store.Guard == "" {
			guards[len(guards)-1] = "deletion_policy"
		}
	}
	if guards != nil {
		finding.Message = f.Now.Name + " is no longer guarded by " + printable.List(guards)
		Report(d.pass, finding)
	}
}

func (d *destruction) reportState(root *fate.Root) {
	at := Location{Span: firstLine(root.New.StateBlock)}
	finding := Finding{
		Level: Warning, Resource: root.Now.Entry,
		Message: "the state of " + root.Now.Entry + " is now looked for under another " + printable.List(root.StateArguments()) +
			", so Terraform would create everything again",
		Related: []Location{{Span: firstLine(root.Old.StateBlock), Label: "at " + d.then.Name + ": the state of " + root.Then.Entry, Revision: d.then.Name}},
		Help:    "keep the old place, or carry the state over (terraform init -migrate-state, terragrunt backend migrate) and accept this with an ignore comment",
		Cause:   "state" + causeAt(at.Span),
	}
	if unit := d.now.Files[root.Now.Entry+"/terragrunt.hcl"]; unit != nil && root.Then.Entry != root.Now.Entry {
		finding.Related = append(finding.Related, Location{Span: at.Span, Label: "the state's place follows the folder"})
		at = Location{Span: firstLine(graph.Span{File: unit}), Label: "the unit was in " + root.Then.Entry}
	}
	finding.At = at
	Report(d.pass, finding)
}
