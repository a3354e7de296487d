package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/fate"
	"github.com/driftvet/driftvet/internal/base/printable"
)

// maxListed bounds the addresses and the places of one finding on a refactoring.
const maxListed = 5

// reportRefactoring tells it by the step that loses most.
func (d *destruction) reportRefactoring(r *fate.Refactoring) {
	var stores []*fate.Fate
	for _, step := range r.Steps {
		d.isTold[step.Fate], d.isTold[step.Successor] = true, true
		if step.Then.Store != nil && step.Action != fate.Forgotten && step.Action != fate.Updated {
			stores = append(stores, step.Fate)
		}
		for _, dependent := range d.dependents[step.Successor] {
			d.isTold[dependent], stores = true, append(stores, dependent)
		}
	}
	weight := func(s fate.Step) int {
		if s.IsOff {
			return int(s.Sureness) - len(s.Then.Setup) - 100*len(r.Steps)
		}
		if slices.Contains(stores, s.Fate) {
			return 10 + int(s.Sureness)
		}
		return int(s.Sureness)
	}
	step := slices.MaxFunc(r.Steps, func(a, b fate.Step) int { return weight(a) - weight(b) })
	finding := d.wordStep(r.Kind, step)
	finding.Level, finding.Possible = Warning, step.Then.When == graph.Never && step.Root.Run().Backend != nil
	var names []string
	for _, store := range stores {
		level, notes := lossLevel(store, store.Now)
		if level == Error {
			finding.Level = Error
		}
		if names = append(names, store.Then.Name); len(stores) == 1 {
			finding.Notes = append(finding.Notes, notes...)
		}
	}
	if isOwn := len(step.From) == len(step.Destination) && slices.Contains(stores, step.Fate); isOwn &&
		!slices.ContainsFunc(stores, func(store *fate.Fate) bool { return store.Then.At != step.Then.At }) {
		finding.Message += "; its data is lost"
	} else if names != nil {
		finding.Message += "; the data of " + listSome(names) + " is lost"
	}
	addOtherSteps(&finding, r, step)
	if repairs := r.Repairs(); repairs != nil {
		finding.Fixes = movedFix(repairs)
	}
	Report(d.pass, finding)
}

func (d *destruction) wordStep(kind fate.Kind, step fate.Step) Finding {
	next := cmp.Or(step.Successor, step.Fate)
	finding := d.finding(step.Fate, next.Instance(), step.OldBlock().At)
	from, to := written(kind, step)
	finding.Resource, finding.Related[0].Label = from, "at "+d.then.Name+": "+from
	if step.Successor != nil {
		finding.At.Span = step.NewBlock().At
	}
	// The settings that the old object needs are those that the message names.
	finding.Owners[0] = new(*finding.Owners[0])
	finding.Owners[0].Setup = step.Then.Setup
	switch kind {
	case fate.Renamed:
		finding.Message = from + " is now " + to + " and no moved block joins them, so Terraform destroys it and creates it again"
		finding.Help = "add a moved block from " + from + " to " + to
		if step.Now != nil {
			finding.Help = "the old address is still in use, so move the object in a change of its own, with a moved block"
		} else if next.Action == fate.Imported {
			finding.Message = from + " is imported as " + to + ", but Terraform still destroys it under its old address"
		}
	case fate.Shifted:
		finding.Message = from + " is now " + to + ", and Terraform goes by the index, so it destroys or rewrites the object"
		finding.Help = "keep the order of the list, or go over to for_each with a moved block for each index"
	case fate.Misdirected:
		moved := step.Misdirection()
		finding.Resource, finding.Related[0].Label = step.Then.Name, "at "+d.then.Name+": "+step.Then.Name
		finding.Message = step.Then.Name + " is moved to " + from + ", which the code does not declare, so Terraform destroys it"
		finding.Help = "correct the address under to"
		if step.Successor != nil {
			finding.Message = step.Then.Name + " is moved to " + from + ", but its code is at " + to + ", so Terraform destroys or rewrites it"
			finding.Related = append(finding.Related, Location{Span: finding.At.Span, Label: "its code"})
		}
		finding.At = Location{Span: cmp.Or(moved.ToAt, moved.At)}
	case fate.Transferred:
		finding.Message, finding.Help = transferWords(step)
	}
	return finding
}

func written(kind fate.Kind, step fate.Step) (from, to string) {
	old, current := step.Written(kind)
	return old.String(), current.String()
}

func transferWords(step fate.Step) (message, help string) {
	there := step.To.String()
	if step.Root != step.Successor.Root {
		there += " in " + step.Successor.Root.Now.Entry
	}
	message = step.From.String() + " is now " + there
	removal, addition := "a removed block with destroy = false in "+step.Root.Then.Entry, "an import block for "+there
	switch {
	case step.Action == fate.Forgotten:
		return message + " and is not imported there, so Terraform tries to create it again", "add " + addition
	case step.Successor.Action == fate.Imported:
		return message + ", but " + step.Root.Then.Entry + " still destroys it", "add " + removal
	}
	return message + ", so " + step.Root.Then.Entry + " destroys it and the other root creates it again", "add " + removal + ", and " + addition
}

// addOtherSteps names and places the rest of a refactoring.
func addOtherSteps(finding *Finding, r *fate.Refactoring, told fate.Step) {
	var others []string
	named, _ := written(r.Kind, told)
	isPlaced := map[graph.Span]bool{finding.At.Span: true}
	for _, step := range r.Steps {
		from, _ := written(r.Kind, step)
		if from != named {
			others = append(others, from)
		}
		if step.Successor != nil && r.Kind != fate.Misdirected && !isPlaced[step.NewBlock().At] {
			isPlaced[step.NewBlock().At] = true
			finding.Related = append(finding.Related, Location{Span: step.NewBlock().At, Label: "was " + from})
		}
	}
	if others != nil {
		finding.Message += "; the same goes for " + listSome(others)
	}
}

func listSome(names []string) string {
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > maxListed+1 {
		names = append(names[:maxListed], fmt.Sprint(len(names)-maxListed, " more"))
	}
	return printable.List(names)
}

// movedFix returns no fix if a block would have to go into JSON or into generated code.
func movedFix(repairs []fate.Repair) []Fix {
	fix := Fix{Message: "write the moved blocks"}
	for _, repair := range repairs {
		file := cmp.Or(repair.At.File, repair.After.File)
		if file == nil || path.Ext(file.Path) != ".tf" && path.Ext(file.Path) != ".tofu" {
			return nil
		}
		if repair.At.File != nil {
			fix.Edits = append(fix.Edits, Edit{repair.At, addressInHCL(repair.To)})
			continue
		}
		text := "\n\nmoved {\n  from = " + addressInHCL(repair.From) + "\n  to   = " + addressInHCL(repair.To) + "\n}"
		if strings.Contains(file.Text, "\r\n") {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		at := graph.Span{File: file, Start: repair.After.End, End: repair.After.End}
		if _, line := file.Line(at.Start); !strings.Contains(file.Text[at.Start:max(at.Start, line.End)], "/*") {
			at.Start, at.End = line.End, line.End // a comment may follow the brace
		}
		if i := slices.IndexFunc(fix.Edits, func(edit Edit) bool { return edit.Span == at }); i >= 0 {
			fix.Edits[i].NewText += text
		} else {
			fix.Edits = append(fix.Edits, Edit{at, text})
		}
	}
	return []Fix{fix}
}

var keyEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "${", "$${", "%{", "%%{")

func addressInHCL(address graph.Address) string {
	parts := make([]string, len(address))
	for i, part := range address {
		if parts[i] = part.Type + "." + part.Name; part.Quoted {
			parts[i] += `["` + keyEscapes.Replace(part.Key) + `"]`
		} else {
			parts[i] += part.Suffix()
		}
	}
	return strings.Join(parts, ".")
}

func firstLine(at graph.Span) graph.Span {
	_, line := at.File.Line(at.Start)
	if at.Start < at.End {
		return graph.Span{File: at.File, Start: at.Start, End: max(at.Start, min(at.End, line.End))}
	}
	return line
}
