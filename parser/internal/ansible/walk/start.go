package walk

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
)

// Started returns the playbook that a command or the configuration starts. That is one of the plain ones where the
// arguments change nothing.
func Started(p *eval.Shared, start *project.Start, plain []*Playbook) *Playbook {
	entry := strings.Join(start.Playbooks, " + ")
	if i := slices.IndexFunc(plain, func(book *Playbook) bool { return book.Entry == entry }); i >= 0 && plain[i].isAsStarted(p, start) {
		return plain[i]
	}
	return newImporter(p).started(*start)
}

func (b *Playbook) isAsStarted(p *eval.Shared, start *project.Start) bool {
	usual, _ := p.UsualInventories(b.Dir, b.Dir) // its own walk reports the error
	return len(start.Extra.Defs)+len(start.Tags)+len(start.SkipTags)+len(start.Limit) == 0 && b.given == nil &&
		p.Settings.For(start.ConfigDir).Dir == p.Settings.For(b.Dir).Dir &&
		!slices.ContainsFunc(start.Inventories, func(inv *inventory.Inventory) bool { return !slices.Contains(usual, inv) })
}

func (i *importer) started(start project.Start) *Playbook {
	start.ID = identify(&start, i.Settings.For(start.ConfigDir).Dir)
	book := i.playbookOf(&start, start.Playbooks...)
	book.files = append(book.files, start.ExtraFiles...)
	return book
}

// identify digests all that bears on a walk, however the command spells it.
func identify(start *project.Start, configDir string) string {
	set := func(tags []string) []string { return slices.Compact(slices.Sorted(slices.Values(tags))) }
	text := fmt.Appendf(nil, "%q %q %q %q %q %q", start.Playbooks, set(start.Tags), set(start.SkipTags), start.Limit, start.Choice, configDir)
	text = fmt.Append(text, start.Partial, start.Configured, start.Extra.Sealed)
	for _, inv := range start.Inventories {
		text = fmt.Appendf(text, " %q", inv.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(start.Extra.Defs)) {
		// A file counts by its name, so that a run stays the same one when the file is edited.
		if def := start.Extra.Defs[name]; slices.Contains(start.ExtraFiles, def.File.Path) {
			continue
		} else if value := def.Value; len(value.Items)+len(value.Pairs) > 0 {
			text = fmt.Appendf(text, " %q: %q", name, def.ValueAt().Text())
		} else {
			text = fmt.Appendf(text, " %q=%q %d %#v", name, value.Tag, value.Kind, value.Value)
		}
	}
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(text, " %q", start.ExtraFiles)))
}

// Key is equal for playbooks that have the same outcome.
func (b *Playbook) Key() string {
	if b.start == nil {
		return b.Entry
	}
	return b.Entry + "\x00" + b.start.ID
}

// IsStarted reports whether an outcome is that of a playbook with arguments.
func (o *Outcome) IsStarted() bool { return o.book.start != nil }

// Entry is that of the outcome's runs.
func (o *Outcome) Entry() string { return o.book.Entry }

func (b *Playbook) configDir() string {
	if b.start == nil {
		return b.Dir
	}
	return b.start.ConfigDir
}

// inventories returns those to walk, and whether a run must name its own to be told from others.
func (b *Playbook) inventories(p *eval.Shared) (all []*inventory.Inventory, isNamed func(*inventory.Inventory) bool, err error) {
	usual, err := p.UsualInventories(b.Dir, b.configDir())
	if all = usual; b.start != nil && b.start.Inventories != nil {
		all = b.start.Inventories
	}
	return all, func(inv *inventory.Inventory) bool { return len(usual) > 1 || !slices.Contains(usual, inv) }, err
}

// limit is empty where it is not known.
func (b *Playbook) limit() string {
	if b.start == nil || !graph.Known(b.start.Limit) {
		return ""
	}
	return b.start.Limit
}

// applyArguments gives a play the variables and tags of the command line, which add to those of ansible.cfg. Tags that
// are not known in full select nothing.
func (b *Playbook) applyArguments(top *eval.PlayScope) {
	if b.start == nil {
		return
	}
	top.Extra, top.Invocation = b.start.Extra, &b.start.Invocation
	added := func(usual, given []string) []string {
		if !graph.Known(strings.Join(given, "")) {
			return usual
		}
		return eval.Union(usual, given)
	}
	top.Tags = settings.Tags{Run: added(top.Tags.Run, b.start.Tags), Skip: added(top.Tags.Skip, b.start.SkipTags)}
}

// classesIn returns the classes that the playbook is walked for.
func (b *Playbook) classesIn(inv *inventory.Inventory) []*inventory.Class {
	patterns := b.chosen
	for i := 0; b.chosen == nil && i < len(b.plays); i++ {
		patterns = append(patterns, b.plays[i].pattern)
	}
	classes := inv.ClassesFor(patterns)
	if limit := b.limit(); limit != "" {
		classes = slices.DeleteFunc(classes, func(class *inventory.Class) bool {
			left := inv.Limit(limit, class)
			return !left.All && len(left.Hosts) == 0
		})
	}
	return classes
}

// invocationOn returns graph.Run.Invocation.
func (b *Playbook) invocationOn(inv *inventory.Inventory, class *inventory.Class) *graph.Invocation {
	if b.start == nil {
		return nil
	}
	invocation := b.start.Invocation
	invocation.Partial = invocation.Partial || b.limit() != "" && !inv.Select(b.limit(), class).All
	return &invocation
}

// isOutsideLimit reports whether a play takes only such hosts of a class as the limit leaves out.
func (h *host) isOutsideLimit(limit string, selected *graph.Condition) bool {
	return limit != "" && !h.IsAssumed() && graph.And(selected, h.Selects(limit)) == graph.Never
}
