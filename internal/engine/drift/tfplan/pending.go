package tfplan

import (
	"cmp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/fate"
	"github.com/driftvet/driftvet/internal/engine/drift"
)

// compare finds what the code has done to each instance since the last applied revision.
func (p *plan) compare(g *graph.Graph, since *graph.Revision) {
	if p.since = since; since == nil || !slices.Contains(g.Runs, p.run) {
		return
	}
	p.fates = map[string]*fate.Fate{}
	for _, root := range fate.Of(g, since).Roots {
		for i := 0; root.Now == p.run && i < len(root.Fates); i++ {
			f := root.Fates[i]
			address := f.Destination
			if f.Now != nil {
				address = f.Now.Address
			}
			if p.fates[address.String()] = f; !graph.Known(keysOf(address)) {
				p.fates[anyInstance(address)] = f
			}
		}
	}
}

// fateOf returns what the code does to an instance, or else to its block or to a call on the way, or nil if nothing.
func (p *plan) fateOf(address graph.Address) *fate.Fate {
	for ; len(address) > 0; address = address[:len(address)-1] {
		f := cmp.Or(p.fates[address.String()], p.fates[anyInstance(address)])
		if f != nil && f.Action != fate.Kept && f.Action != fate.Moved {
			return f
		} else if f != nil {
			return nil
		}
	}
	return nil
}

// anyInstance stands for those of a block whose keys cannot be computed.
func anyInstance(address graph.Address) string { return address.WithoutKeys().String() + "[*]" }

func keysOf(address graph.Address) (keys string) {
	for _, part := range address {
		keys += part.Key
	}
	return keys
}

// editsBehind returns the lines that give an argument, or else any of an instance's, another value than the revision did.
func editsBehind(f *fate.Fate, name string) (places []graph.Span) {
	for _, argument := range f.Arguments {
		if name != "" && argument.Name != name {
			continue
		}
		_, sources := f.Sources(argument.Name)
		for _, source := range sources {
			places = append(places, source.At)
		}
		if arg, isSet := f.Instance().Args[argument.Name]; len(sources) == 0 && isSet && arg.At.File != nil {
			places = append(places, arg.At)
		} else if len(sources) == 0 {
			places = append(places, f.Instance().At)
		}
	}
	return places
}

// overtaken returns the edits that give a single value anew, whatever it is now. An edit of a list explains no other member.
func (o *object) overtaken(c change) []graph.Span {
	f := o.plan.fateOf(o.parsed)
	_, wasList := c.was.([]any)
	_, isList := c.now.([]any)
	if f == nil || o.next == nil || wasList || isList || c.verdict != reverted && c.verdict != replaced {
		return nil
	}
	if planned := c.path.in(o.next.After); planned == nil && c.was == nil || same(planned, c.was) || isObject(decodeText(c.now)) {
		return nil
	}
	return editsBehind(f, c.path.argument())
}

func decodeText(value any) any {
	text, _ := value.(string)
	return decode(text)
}

// pending lists the planned changes that are no drift, by whether the code explains them.
func (p *plan) pending(isReported map[string]bool) (lines []string) {
	for _, c := range p.ResourceChanges {
		if p.since == nil || !changes(c) {
			continue
		}
		what := verb(c.Change.Actions) + " " + c.Address
		switch f := p.fateOf(graph.ParseAddress(c.Address)); {
		case p.fates == nil:
			return []string{"the plan's root module was not compared with " + p.since.Name + ", so its pending changes are not listed; name it with --root DIR"}
		case f != nil && editsBehind(f, "") != nil:
			lines = append(lines, "pending: "+what+": "+drift.Places(editsBehind(f, ""))+" changed since "+p.since.Name)
		case f != nil:
			lines = append(lines, "pending: "+what+": the code has changed since "+p.since.Name)
		case !isReported[c.Address]:
			lines = append(lines, "unexplained: "+what+": its code is as at "+p.since.Name+", so an input has changed, or the state holds an earlier outside change")
		}
	}
	return lines
}

func changes(c *tfjson.ResourceChange) bool {
	return !c.Change.Actions.NoOp() && len(c.Change.Actions) > 0
}

func verb(actions tfjson.Actions) string {
	if actions.Replace() {
		return "replace"
	}
	var words []string
	for _, action := range actions {
		words = append(words, string(action))
	}
	return strings.Join(words, " and ")
}
