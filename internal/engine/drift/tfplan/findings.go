package tfplan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/drift"
	"github.com/driftvet/driftvet/rules"
)

const (
	refreshOnly    = "terraform apply -refresh-only"
	maxValueLength = 200
)

var outcomes = map[verdict]string{
	reverted:  "the next apply reverts it",
	replaced:  "the next apply reverts it by replacing the object",
	ignored:   "it is ignored",
	inCode:    "it is already in the code",
	kept:      "the next apply keeps it, as ignored or already in the code",
	destroyed: "the code no longer declares the object",
}

func (o *object) finding(resource, message string, level rules.Level) rules.Finding {
	f := rules.Finding{Rule: drift.TerraformDrift, Level: level, Resource: resource, Message: message, At: rules.Location{Span: o.at}}
	if o.owner != nil {
		f.Owners = []*graph.Owner{o.owner}
	} else if o.plan.declaration(o.parsed) != nil {
		f.Notes = []string{"its block is not among the files that were read; terraform init installs a remote module"}
	}
	if level == rules.Note {
		f.Help = refreshOnly + " records it in the state"
	}
	return f
}

func (o *object) warnOfLoss(f *rules.Finding) {
	if o.owner != nil && o.owner.Store != nil {
		f.Rule, f.Level, f.Message = drift.DestroysData, rules.Error, f.Message+"; it holds data, and comes back empty"
	}
}

func (o *object) findings(showValues bool) (found []rules.Finding) {
	if o.refresh.Actions.Delete() {
		return []rules.Finding{o.deletion()}
	}
	for _, c := range o.changes() {
		if c.verdict == destroyed {
			return []rules.Finding{o.finding(o.address, o.address+" was changed outside Terraform, and "+outcomes[destroyed], rules.Note)}
		}
		found = append(found, o.edit(c, showValues))
	}
	return found
}

func (o *object) deletion() rules.Finding {
	message := o.address + " was deleted outside Terraform, and "
	isDeclared := o.owner != nil || o.plan.declaration(o.parsed) != nil
	isPlanned := len(o.plan.ResourceChanges) > 0 && !o.plan.errored
	if o.next == nil && (isPlanned || !isDeclared) || o.next != nil && o.next.After == nil {
		return o.finding(o.address, message+"the next apply does not recreate it", rules.Note)
	}
	f := o.finding(o.address, message+"the next apply recreates it", rules.Warning)
	f.Help = "let the apply recreate it, restore and import it, or drop the block and then run " + refreshOnly
	if o.facts.EditLooksDeleted {
		f.Notes = append(f.Notes, "this provider reports an edited file as deleted")
	}
	o.warnOfLoss(&f)
	return f
}

func (o *object) edit(c change, showValues bool) rules.Finding {
	level := rules.Note
	if c.verdict == reverted || c.verdict == replaced {
		level = rules.Warning
	}
	message := fmt.Sprintf("%s of %s was changed outside Terraform, and %s", c.path, o.address, outcomes[c.verdict])
	f := o.finding(o.address+"."+c.path.String(), message, level)
	if c.definition.Unset {
		f.At.Label = "does not set " + c.path.String()
	} else if f.At.Span = c.definition.At; o.owner != nil && !o.owner.Body.Contains(f.At.Span) {
		f.Related = []rules.Location{{Span: o.at, Label: "the resource"}}
	}
	if c.verdict == ignored {
		f.Related = append(f.Related, rules.Location{Span: o.ignoredAt(c.path), Label: "ignored here"})
	}
	if showValues {
		f.Notes = append(f.Notes, o.values(c))
	}
	if c.verdict == replaced {
		o.warnOfLoss(&f)
	} else if c.verdict == reverted && o.next != nil && o.next.Actions.Replace() {
		f.Notes = append(f.Notes, "the plan also replaces the object")
	}
	if level != rules.Note {
		f.Help = fmt.Sprintf("let the apply revert it; or put it in the code (--accept '%s'), add %s to ignore_changes, or drop the block, and then run %s",
			strings.ReplaceAll(o.address, "'", `'\''`), o.ignorable(c.path).entry(), refreshOnly)
	}
	return f
}

// ignorable cuts a path at a list of several blocks, which may be a set: ignore_changes cannot index one.
func (o *object) ignorable(r valuePath) valuePath {
	for i := range r {
		if items, _ := r[:i].in(o.refresh.After).([]any); len(items) > 1 {
			return r[:i]
		}
	}
	return r
}

func (o *object) values(c change) string {
	if o.isSecret(c) {
		return "the values are sensitive"
	}
	show := func(value any) string {
		text, err := json.Marshal(value)
		if err != nil || len(text) > maxValueLength || strings.Contains(string(text), `\n`) || slices.Contains(o.facts.Contents, c.path.argument()) {
			return "(hidden)"
		}
		return string(text)
	}
	return fmt.Sprintf("was %s, is now %s", show(c.was), show(c.now))
}
