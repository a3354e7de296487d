package tfplan

import (
	"cmp"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/engine/drift"
	"github.com/driftvet/driftvet/rules"
)

// storeLostBy returns what guards the data of an object that a change deletes or replaces, or nil if no data would go.
func storeLostBy(c *tfjson.ResourceChange) *graph.Store {
	before := c.Change.Before
	if !c.Change.Actions.Delete() && !c.Change.Actions.Replace() {
		return nil
	}
	// With these, a provider only takes the object out of the state.
	if (valuePath{"skip_destroy"}).in(before) == true || (valuePath{"deletion_policy"}).in(before) == "ABANDON" {
		return nil
	}
	return live(graph.ParseAddress(c.Address).Last().Type, before).Store
}

// destroysAll reports whether the plan is one of terraform destroy. No field says so, but any other plan gives a reason
// for deleting what the code declares.
func (p *plan) destroysAll() bool {
	if p.isDestroy == nil {
		p.isDestroy = new(p.deletesDeclaredAlone())
	}
	return *p.isDestroy
}

func (p *plan) deletesDeclaredAlone() bool {
	return !slices.ContainsFunc(p.ResourceChanges, func(c *tfjson.ResourceChange) bool { return changes(c) && !c.Change.Actions.Delete() }) &&
		slices.ContainsFunc(p.ResourceChanges, func(c *tfjson.ResourceChange) bool {
			address := graph.ParseAddress(c.Address)
			return c.Change.Actions.Delete() && c.ActionReason == "" && (p.owners[address.String()] != nil || p.declaration(address) != nil && keysOf(address) == "")
		})
}

// losses reports the stores that the plan destroys, less those that have a finding for it already.
func (p *plan) losses(isTold map[string]bool) (found []rules.Finding) {
	for _, c := range p.ResourceChanges {
		store := storeLostBy(c)
		if store == nil || isTold[c.Address] {
			continue
		}
		o := p.object(c, c)
		p.hidden = append(p.hidden, o.markedCode()...)
		f := rules.Finding{Rule: drift.UnintendedDestroy, Level: rules.Error, Resource: c.Address, At: rules.Location{Span: o.at}}
		if o.owner != nil {
			f.Owners = []*graph.Owner{o.owner}
		}
		var isMeant bool
		if c.Change.Actions.Replace() {
			isMeant = o.wordReplacement(&f, c.ActionReason)
		} else {
			isMeant = o.wordDeletion(&f)
		}
		switch {
		case isMeant:
			f.Level, f.Help = rules.Note, ""
		case o.owner != nil && o.owner.Lifecycle != nil && o.owner.Lifecycle.PreventDestroy:
			f.Level, f.Notes = rules.Warning, append(f.Notes, "prevent_destroy makes the plan fail")
		case store.Unguarded == graph.Never:
			f.Level, f.Notes = rules.Warning, append(f.Notes, cmp.Or(store.Guard, "deletion_policy")+" may make the apply fail halfway")
		}
		found = append(found, f)
	}
	return found
}

func (o *object) wordReplacement(f *rules.Finding, reason tfjson.ActionReason) (isMeant bool) {
	f.Message, f.Help = "the plan replaces "+o.address+", and its data is lost", "do not apply it before the data is carried over"
	var arguments []string
	for _, steps := range o.next.ReplacePaths {
		// Further steps may be the keys of a sensitive map.
		if list, _ := steps.([]any); len(list) > 0 && !slices.Contains(arguments, valuePath(list).argument()) {
			arguments = append(arguments, valuePath(list).argument())
		}
	}
	switch {
	case reason == tfjson.ActionReasonReplaceByRequest:
		f.Message += ": -replace asks for it"
		return true
	case reason == tfjson.ActionReasonReplaceBecauseTainted:
		f.Message, f.Help = f.Message+": it is tainted", "if the object is sound, run terraform untaint and plan again"
	case reason == tfjson.ActionReasonReplaceByTriggers:
		f.Message += ": something changes that replace_triggered_by lists"
	case arguments != nil:
		f.Message += ": " + printable.List(arguments) + " cannot be changed in place"
		f.Help = "undo the edit or list " + arguments[0] + " in ignore_changes; if it is meant, carry the data over first"
		if o.owner == nil || o.owner.Args[arguments[0]].At.File == nil {
			break
		}
		f.At.Span = o.owner.Args[arguments[0]].At
		sources := o.locate(valuePath{arguments[0]}).Sources
		if fate := o.plan.fateOf(o.parsed); fate != nil {
			sources = editsBehind(fate, arguments[0])
		}
		const most = 3
		for _, source := range sources {
			if !o.owner.Body.Contains(source) && len(f.Related) < most {
				f.Related = append(f.Related, rules.Location{Span: firstLine(source), Label: "goes into " + arguments[0]})
			}
		}
	}
	return false
}

func (o *object) wordDeletion(f *rules.Finding) (isMeant bool) {
	p := o.plan
	f.Message = "the plan deletes " + o.address + ", and its data with it"
	if p.destroysAll() {
		f.Message += ": it is a plan of terraform destroy"
		return true
	}
	for _, removed := range p.run.Removed {
		if block := o.parsed.WithoutKeys(); len(removed.From) > 0 && len(removed.From) <= len(block) && slices.Equal(removed.From.WithoutKeys(), block[:len(removed.From)]) {
			f.Message, f.At.Span = f.Message+": a removed block asks for it", removed.At
			return true
		}
	}
	f.Help = "if it has another address now, add a moved block; else add a removed block, with destroy = false to keep the object"
	if _, isDeclared := p.run.Resolver.Find(o.parsed); isDeclared {
		f.At.Label, f.Help = "no longer has this instance", "if it has another key now, add a moved block; else do not apply it before the data is carried over"
		return false
	}
	// The rule that needs no plan stands on the same line, so one comment serves both.
	if was := p.fateOf(o.parsed); was != nil && was.Then != nil && o.at.End == 0 {
		if i := slices.IndexFunc(p.run.Resolver.Files(), func(file *graph.File) bool { return file.Path == was.Then.At.File.Path }); i >= 0 {
			f.At.File = p.run.Resolver.Files()[i]
		}
	}
	if f.At.File != nil {
		f.At = rules.Location{Span: firstLine(f.At.Span), Label: "the block is gone"}
	}
	if p.Config != nil && p.declaration(o.parsed) != nil {
		f.At.Label = "no longer has this instance"
	}
	return false
}

func firstLine(at graph.Span) graph.Span {
	_, line := at.File.Line(at.Start)
	if at.End > at.Start {
		line.Start, line.End = at.Start, min(at.End, line.End)
	}
	return line
}
