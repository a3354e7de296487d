package tfplan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/drift"
	"github.com/driftvet/driftvet/parser"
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
	pending:   "a pending change in the code gives it a new value anyway",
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
	if live(o.parsed.Last().Type, o.refresh.Before).Store != nil {
		f.Rule, f.Level, f.Message = drift.DestroysData, rules.Error, f.Message+"; it holds data, and comes back empty"
	}
}

func (o *object) findings(showValues bool) (found []rules.Finding) {
	if o.refresh.Actions.Delete() {
		return []rules.Finding{o.deletion()}
	}
	for _, c := range o.changes() {
		if c.verdict == destroyed {
			outcome := outcomes[destroyed]
			if o.plan.destroysAll() {
				outcome = "the plan destroys it"
			}
			return []rules.Finding{o.finding(o.address, o.address+" was changed outside Terraform, and "+outcome, rules.Note)}
		}
		if c.verdict == added || c.verdict == mayBeOwned {
			found = append(found, o.additionFinding(c, showValues))
		} else if edits := o.overtaken(c); edits != nil {
			c.verdict = pending
			f := o.edit(c, showValues)
			f.Notes, f.Help = append(f.Notes, drift.Places(edits)+" changed since "+o.plan.since.Name), ""
			found = append(found, f)
		} else {
			found = append(found, o.edit(c, showValues))
		}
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
	writer := o.remover()
	if writer != nil {
		verb := " was deleted by "
		if o.facts.EditLooksDeleted {
			verb = " was changed by "
		}
		message = o.address + verb + o.plan.nameOf(writer) + ", which also owns it, and "
	}
	f := o.finding(o.address, message+"the next apply recreates it", rules.Warning)
	f.Help = "let the apply recreate it, restore and import it, or drop the block and then run " + refreshOnly
	if o.facts.EditLooksDeleted {
		f.Notes = append(f.Notes, "this provider reports an edited file as deleted")
	}
	o.warnOfLoss(&f)
	blame(&f, writer)
	return f
}

// blame points at the other owner, if there is one. Nothing that suits a change by hand would end their fight.
func blame(f *rules.Finding, writer *graph.Owner) {
	if writer != nil {
		f.Related = append([]rules.Location{{Span: writer.At, Label: "the other owner"}}, f.Related...)
		f.Help = "give it one owner, or the two will go on undoing each other; see ownership-conflict"
	}
}

func (o *object) additionFinding(c change, showValues bool) rules.Finding {
	g := c.gain
	message := fmt.Sprintf("%s of %s was changed outside Terraform, and ", c.path, o.address)
	f := o.finding(o.address+"."+c.path.String(), message+"no apply will undo it", rules.Warning)
	f.At.Label = "does not set " + c.path.String() + ", so it takes whatever is there"
	f.Notes = append(f.Notes, "nothing in the code owns what was added to its "+g.set.Noun+"; once an apply has recorded that, no plan shows it")
	f.Help = "take it out by hand, or declare it with " + strings.Join(g.set.AddingTypes, " or ") + " and import it"
	members := g.unowned
	if c.verdict == mayBeOwned {
		f.Level, f.Message, members = rules.Note, message+"what was added may belong to "+o.plan.nameOf(g.candidate), g.doubtful
		f.Related = []rules.Location{{Span: g.candidate.At, Label: "which cannot be computed in full"}}
		f.Notes[len(f.Notes)-1] = "if it does not, no apply will undo the change"
	}
	if showValues {
		f.Notes = append(f.Notes, o.memberNames(c, members))
	}
	return f
}

// memberNames gives only what tells members apart. The rest of one, such as a policy, is free text.
func (o *object) memberNames(c change, members []parser.Member) string {
	if o.isSecret(c) {
		return "the values are sensitive"
	}
	var names []string
	for _, member := range members {
		var marks []string
		for _, field := range slices.Sorted(maps.Keys(member.Marks)) {
			marks = append(marks, strings.Join(slices.Collect(member.Marks[field].Texts()), " "))
		}
		name := strings.Join(marks, " ")
		if name == "" || len(name) > maxValueLength {
			name = "(hidden)"
		}
		names = append(names, name)
	}
	return "added: " + strings.Join(names, ", ")
}

func (o *object) edit(c change, showValues bool) rules.Finding {
	level := rules.Note
	if c.verdict == reverted || c.verdict == replaced {
		level = rules.Warning
	}
	message := fmt.Sprintf("%s of %s was changed outside Terraform, and %s", c.path, o.address, outcomes[c.verdict])
	writer := o.writer(c)
	if writer != nil {
		message = fmt.Sprintf("%s of %s was changed by %s, which also owns it, and %s", c.path, o.address, o.plan.nameOf(writer), outcomes[c.verdict])
	}
	f := o.finding(o.address+"."+c.path.String(), message, level)
	if tag := o.defaultTag(c.path); c.definition.Unset && tag.File != nil {
		f.At.Span, f.Related = tag, []rules.Location{{Span: o.at, Label: "the resource"}}
	} else if c.definition.Unset {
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
	if blame(&f, writer); writer != nil && c.gain != nil && len(c.gain.unowned) > 0 {
		f.Notes = append(f.Notes, "it has also gained "+c.gain.set.Noun+" that nothing in the code owns")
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
