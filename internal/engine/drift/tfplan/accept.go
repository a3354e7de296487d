package tfplan

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/engine/drift"
	"github.com/driftvet/driftvet/rules"
)

// An Acceptance is the edits that put outside values into the code.
type Acceptance struct {
	Fixes []rules.Fix
	// Refused says why each other value is left out.
	Refused []string
	// Secrets is the source text that a patch must not show.
	Secrets []graph.Span
}

// Accept works out the edits for the resources at some addresses.
func Accept(input []byte, g *graph.Graph, options drift.Options, addresses []string) (*Acceptance, error) {
	p, objects, err := open(input, g, options)
	if err != nil {
		return nil, err
	}
	if p.errored {
		return nil, errors.New("--accept needs a plan that ended without an error")
	}
	a := &Acceptance{Secrets: slices.Concat(p.hidden, p.copies())}
	for _, address := range slices.Compact(slices.Sorted(slices.Values(addresses))) {
		i := slices.IndexFunc(objects, func(o *object) bool { return o.address == address })
		if i < 0 {
			return nil, fmt.Errorf("--accept: the plan shows no outside change to %s", address)
		}
		a.add(objects[i])
	}
	var edits []rules.Edit
	for _, made := range a.Fixes {
		edits = append(edits, made.Edits...)
	}
	if edits != nil {
		if err := p.confirmEnvironment(options, addresses, edits); err != nil {
			return nil, fmt.Errorf("--accept: %w", err)
		}
	}
	return a, nil
}

func (a *Acceptance) add(o *object) {
	if o.refresh.Actions.Delete() {
		why := errors.New("it was deleted, so drop its block")
		if writer := o.remover(); writer != nil {
			why = o.plan.fightWith(writer)
		}
		a.Refused = append(a.Refused, fmt.Sprintf("%s: %v", o.address, why))
	}
	made, e := rules.Fix{Message: "accept " + o.address}, &editor{added: map[graph.Span]map[string]any{}}
	for _, c := range o.changes() {
		if c.verdict != reverted && c.verdict != replaced && c.verdict != added {
			continue
		}
		if err := o.accept(c, e); err != nil {
			a.Refused = append(a.Refused, fmt.Sprintf("%s of %s: %v", c.path, o.address, err))
		} else if slices.Contains(o.facts.Contents, c.path.argument()) {
			made.Secret = true
		}
	}
	if made.Edits = e.finish(); len(made.Edits) > 0 {
		a.Fixes = append(a.Fixes, made)
	}
}

// refuse says why a change cannot be written, whatever its value.
func (o *object) refuse(c change) error {
	switch writer := o.writer(c); {
	case writer != nil:
		return o.plan.fightWith(writer)
	case c.verdict == added:
		return fmt.Errorf("writing it here would take over all its %s; declare it with %s and import it", c.gain.set.Noun, strings.Join(c.gain.set.AddingTypes, " or "))
	case o.isSecret(c):
		return errors.New("it is sensitive")
	case o.owner == nil:
		return errors.New("its block is not among the files that were read")
	case o.owner.Installed:
		return errors.New("its block lies in an installed module")
	case !o.isListed():
		return errors.New("the instances of its block cannot be listed")
	case c.definition.IsDynamic:
		return errors.New("it lies in a dynamic block")
	case c.definition.At.File == nil:
		return errors.New("its place in the code cannot be found")
	case path.Ext(c.definition.At.File.Path) == ".json":
		return errors.New("it lies in a JSON file")
	case o.facts.Mirrors[c.path.argument()] != "":
		return errors.New("the provider sets it")
	case !survivesSpelling(c.now):
		return errors.New("HCL cannot spell it")
	}
	return nil
}

func (p *plan) fightWith(writer *graph.Owner) error {
	line, _ := writer.At.File.Line(writer.At.Start)
	return fmt.Errorf("%s (%s:%d) also owns it; give it one owner", p.nameOf(writer), writer.At.File.Path, line)
}

func (o *object) accept(c change, e *editor) error {
	if err := o.refuse(c); err != nil {
		return err
	}
	at := c.definition
	holder, inBlock := cmp.Or(at.Block, at.ValueAt), at.Block.File != nil
	switch items, _ := c.now.([]any); {
	case at.Blocks != nil && len(at.Rest) > 2:
		return errors.New("it cannot be told which of the blocks holds it")
	case at.Blocks != nil || inBlock && len(at.Rest) == 1 && slices.ContainsFunc(items, isObject):
		return o.addBlocks(c, e)
	case inBlock && slices.ContainsFunc(at.Rest, isIndex):
		return errors.New("it lies in a block that the provider fills in, and that the code does not have")
	case !at.Unset:
		return o.rewrite(c, e)
	case c.now == nil:
		return nil
	case inBlock && o.next == nil:
		return errors.New("a -refresh-only plan does not show whether the code may set it")
	case slices.ContainsFunc(at.Rest, isIndex):
		return errors.New("the list that would hold it is not in the code")
	case inBlock && !closesAlone(holder):
		return errors.New("its block is written on one line")
	}
	if err := o.refuseShared(c, graph.Span{File: holder.File, Start: holder.End - 1, End: holder.End}); err != nil {
		return err
	}
	e.add(holder, at.Rest, c.now)
	return nil
}

// rootVariable matches a bare reference, at which the resolver stops only if the code does not hold the value.
var rootVariable = lazy.Regexp(`^var\.[\w-]+$`)

// rewrite replaces a literal, or removes the entry of a key that is gone.
func (o *object) rewrite(c change, e *editor) error {
	written := decode(c.definition.Literal)
	target, isGone := c.definition.ValueAt, c.now == nil && c.definition.IsKey
	if isGone {
		target = c.definition.Entry
	}
	switch {
	case c.definition.Literal == "" && rootVariable().MatchString(c.definition.ValueAt.Text()):
		return errors.New("a variable that is given outside the code decides it")
	case c.definition.Literal == "":
		return errors.New("an expression computes it")
	case len(c.definition.Rest) > 0:
		return errors.New("it cannot be told which item of the list gives it")
	case reflect.DeepEqual(written, c.now):
		return nil
	case !same(written, c.was):
		return errors.New("the code's value is not the one that was applied")
	case o.next != nil && !same(written, c.path.in(o.next.After)):
		return errors.New("the code's value is not the one that was planned")
	case target.File == nil:
		return errors.New("the key is gone, and more than one map may give it")
	case holdsComment(target):
		return errors.New("rewriting it would lose a comment")
	}
	if err := o.refuseShared(c, target); err != nil {
		return err
	}
	if isGone {
		e.remove(target)
	} else {
		e.replace(target, c.now)
	}
	return nil
}

func isObject(value any) bool { _, ok := value.(map[string]any); return ok }
func isIndex(step any) bool   { _, ok := step.(int); return ok }
