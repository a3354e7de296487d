package walk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
)

const (
	// probe is given to a variable to see where it ends up in the host patterns.
	probe = "zqzprobezqz"
	// Past maxChoices values, only those are walked that bring further hosts.
	maxChoices = 16
)

// Choices returns the playbooks again, once for each value by which an unset variable in a host pattern names a group.
// Variables are given a value one at a time, so plays that need two settings to meet never do.
func Choices(p *eval.Shared, books []*Playbook) (choices []*Playbook) {
	isStarted := map[string]bool{}
	for _, book := range books {
		for _, id := range book.effects(p) {
			isStarted[id] = true
		}
	}
	choices = parallel.Collect(books, func(book *Playbook) (own []*Playbook) {
		for _, name := range book.unset {
			if !slices.Contains(book.given, name) {
				own = append(own, newImporter(p).choicesOf(book, name)...)
			}
		}
		return own
	})
	return slices.DeleteFunc(choices, func(choice *Playbook) bool {
		return slices.ContainsFunc(choice.effects(p), func(id string) bool { return isStarted[id] })
	})
}

// effects identifies what a started playbook does on each of its inventories, whoever asked for it.
func (b *Playbook) effects(p *eval.Shared) (ids []string) {
	if b.start == nil {
		return nil
	}
	inventories, _, _ := b.inventories(p) // its own walk reports the error
	for _, inv := range inventories {
		start := *b.start
		start.Choice, start.Configured, start.Inventories = "", false, []*inventory.Inventory{inv}
		ids = append(ids, identify(&start, p.Settings.For(start.ConfigDir).Dir))
	}
	return ids
}

func (i *importer) choicesOf(book *Playbook, name string) (choices []*Playbook) {
	inventories, _, _ := book.inventories(i.Shared) // its own walk reports the error
	probed := i.chosen(book, name, probe, nil)
	for _, inv := range inventories {
		values, isWalked := valuesFor(book, probed, inv), map[*inventory.Class]bool{}
		for _, value := range values {
			choice := i.chosen(book, name, value, inv)
			classes := choice.classesIn(inv)
			if len(values) > maxChoices && !slices.ContainsFunc(classes, func(class *inventory.Class) bool { return !isWalked[class] }) {
				i.Tree.Gap("partly tried host pattern", fmt.Sprint(name, " in ", book.Entry), book.plays[0].At)
				continue
			}
			for _, class := range classes {
				isWalked[class] = true
			}
			if slices.ContainsFunc(choice.chosen, func(pattern string) bool { return inv.Assumed || len(inv.Lineup(pattern, "")) > 0 }) {
				choices = append(choices, choice)
			}
		}
	}
	return choices
}

// chosen opens a playbook with one more extra variable.
func (i *importer) chosen(book *Playbook, name, value string, inv *inventory.Inventory) *Playbook {
	start := project.Start{Invocation: graph.Invocation{Playbooks: book.names}, ConfigDir: book.Dir}
	if book.start != nil {
		start = *book.start
	}
	start.Extra, start.Choice = vars.Merge(start.Extra, project.OneVariable(name, value)), name+"="+value
	if inv != nil {
		start.Inventories = []*inventory.Inventory{inv}
	}
	choice := i.started(start)
	choice.chosen = []string{}
	for _, current := range choice.plays {
		if !slices.ContainsFunc(book.plays, func(usual *play) bool { return usual.Play == current.Play && usual.pattern == current.pattern }) {
			choice.chosen = append(choice.chosen, current.pattern)
		}
	}
	// The controller's plays may hand variables to the others.
	if len(choice.chosen) > 0 && slices.ContainsFunc(choice.plays, func(p *play) bool { return inventory.IsLocalhost(p.pattern) }) {
		choice.chosen = append(choice.chosen, "localhost")
	}
	return choice
}

// valuesFor returns the sorted values that make a term of some pattern the name of a group.
func valuesFor(book, probed *Playbook, inv *inventory.Inventory) (values []string) {
	groups := inv.GroupNames()
	for _, current := range probed.plays {
		usual := slices.IndexFunc(book.plays, func(usual *play) bool { return usual.Play == current.Play && !strings.Contains(usual.pattern, "{{") })
		hasDefault := usual >= 0
		terms := inventory.Terms(current.pattern)
		for _, term := range terms {
			name, _, _ := strings.Cut(term.Name, "[")
			before, after, isProbed := strings.Cut(name, probe)
			isWhole := before+after == ""
			// A default for a whole name says which group is meant, and nothing says which unlisted groups share hosts.
			if !isProbed || term.Op == '!' || isWhole && term.Op == 0 && hasDefault || inv.Assumed && term.Op == '&' {
				continue
			}
			candidates := groups
			if isWhole && hasDefault {
				candidates = alternativesTo(book.plays[usual].pattern, strings.ReplaceAll(current.pattern, probe, "all"), groups, inv)
			}
			for _, group := range candidates {
				value, hasStart := strings.CutPrefix(group, before)
				value, hasEnd := strings.CutSuffix(value, after)
				// app_{{ stage }} stands for app_live, and not for app_live_db.
				isOneWord := !strings.ContainsAny(value, "_-") || slices.Contains(groups, value)
				isNamed := slices.ContainsFunc(terms, func(other inventory.Term) bool { return other.Name == group })
				if hasStart && hasEnd && value != "" && isOneWord && !isNamed {
					values = append(values, value)
				}
			}
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// alternativesTo returns the groups that divide a play's hosts as its default does: they share none of the default's, and
// lie within no other such group.
func alternativesTo(byDefault, widest string, groups []string, inv *inventory.Inventory) []string {
	apart := slices.DeleteFunc(slices.Clone(groups), func(group string) bool {
		return len(inv.Lineup(widest+",&"+group, "")) == 0 || len(inv.Lineup(byDefault+",&"+group, "")) > 0
	})
	return slices.DeleteFunc(slices.Clone(apart), func(group string) bool {
		return slices.ContainsFunc(apart, func(other string) bool {
			return len(inv.Groups[other]) > len(inv.Groups[group]) && len(inv.Lineup(group+",!"+other, "")) == 0
		})
	})
}
