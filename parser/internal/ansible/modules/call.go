package modules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// A call is a task whose claims are being made.
//
// A module's function reads its arguments as plain values. Where one is a choice, the function is run again for each
// alternative, and its claims carry the conditions of the alternatives read so far.
type call struct {
	*Task
	made *outcome
	run  *Run
	when *graph.Condition

	// picks holds the alternative taken for each choice, and read counts those that this pass has reached.
	picks []pick
	read  int
	// replayed is the number of picks to reach before this pass differs from the last.
	replayed int
	// hidesNames is set where resources are named by something other than the arguments, under no_log.
	hidesNames bool
}

type pick struct {
	name  string
	cases []graph.Case
	taken int
}

// maxPasses bounds the combinations of alternatives that are tried for one part of a call.
const maxPasses = 1024

// apart runs a part of the function whose choices do not bear on what follows it.
func (c *call) apart(part func(*call)) {
	if c.isReplaying() {
		return
	}
	inner := &call{Task: c.Task, made: c.made, run: c.run, picks: slices.Clone(c.picks[:c.read])}
	for range maxPasses {
		inner.when, inner.read = c.when, c.read
		part(inner)
		last := inner.read - 1
		for last >= c.read && inner.picks[last].taken == len(inner.picks[last].cases)-1 {
			last--
		}
		if last < c.read {
			return
		}
		inner.picks[last].taken++
		inner.picks, inner.replayed = inner.picks[:last+1], last+1
	}
	c.exceed(strconv.Itoa(maxPasses) + " combinations of a task's arguments")
}

// isReplaying reports whether claims are to be dropped: an earlier pass made them, or their condition cannot hold.
func (c *call) isReplaying() bool { return c.read < c.replayed || c.when == graph.Never }

// value returns an argument, which is never a choice.
func (c *call) value(name string) graph.Value { return c.choose(name, c.Owner.Args[name].Value) }

// choose returns one alternative of a value. The name must be the same wherever this value is read.
func (c *call) choose(name string, value graph.Value) graph.Value {
	if _, isText := value.Text(); isText || !value.IsSet() {
		return value
	}
	i := slices.IndexFunc(c.picks, func(p pick) bool { return p.name == name })
	if i < 0 {
		cases := value.Cases()
		if len(cases) == 1 {
			return value
		}
		i, c.picks = len(c.picks), append(c.picks, pick{name: name, cases: cases})
	}
	if i == c.read {
		c.read++
		c.when, c.made.isNarrowed = c.picks[i].takeFirstPossible(c.when), true
	}
	return c.picks[i].cases[c.picks[i].taken].Value
}

// takeFirstPossible passes over the alternatives that cannot hold, and returns the condition with the one it stops at.
func (p *pick) takeFirstPossible(when *graph.Condition) *graph.Condition {
	for ; ; p.taken++ {
		if narrowed := graph.And(when, p.cases[p.taken].When); narrowed != graph.Never || p.taken == len(p.cases)-1 {
			return narrowed
		}
	}
}

// narrowed returns the call's condition with another.
func (c *call) narrowed(also *graph.Condition) *graph.Condition {
	c.made.isNarrowed = c.made.isNarrowed || also != graph.Always
	return graph.And(c.when, also)
}

func (c *call) has(name string) bool { return c.value(name).IsSet() }

// text returns a scalar argument, or "" for any other. It may hold symbols.
func (c *call) text(name string) string {
	text, _ := c.value(name).Text()
	if c.Module.isForWindows {
		return c.asWindowsReads(name, text)
	}
	return text
}

func (c *call) textOr(name, fallback string) string { return cmp.Or(c.text(name), fallback) }

// flag returns a boolean argument. An unknown one is a choice between both.
func (c *call) flag(name string, fallback bool) bool {
	switch text := c.text(name); {
	case !c.has(name):
		return fallback
	case graph.Known(text):
		return isYes(text)
	default:
		return c.either(name+"?", graph.Truthy(text))
	}
}

// either returns whether a condition holds, as a choice between both.
func (c *call) either(name string, condition *graph.Condition) bool {
	return c.choose(name, graph.Choice([]graph.Case{
		{When: condition, Value: graph.Text("true")},
		{When: graph.Not(condition), Value: graph.Text("false")},
	})).Is("true")
}

// items returns the items of an argument that is a list, or text with commas.
func (c *call) items(argument string) []graph.Value {
	text, isText := c.value(argument).Text()
	if !isText {
		return cloud.ItemsOf(c.value(argument))
	}
	var items []graph.Value
	for item := range strings.SplitSeq(text, ",") {
		items = append(items, graph.Text(item))
	}
	return items
}

// texts is items as text. An item that is a choice is a symbol with the given name.
func (c *call) texts(argument, unknown string) (texts []string) {
	for _, item := range c.items(argument) {
		text, isText := item.Text()
		if !isText {
			text = graph.Symbol(graph.Observed, unknown, item.String())
		}
		texts = append(texts, text)
	}
	return texts
}

// words splits the items of an argument further, at blanks and commas.
func (c *call) words(argument string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(c.texts(argument, argument), " "), ",", " "))
}

// chosenWords is words, but follows each alternative of a list's only item. Those of several items would multiply.
func (c *call) chosenWords(argument string) []string {
	if items := c.items(argument); len(items) == 1 {
		if text, isText := c.choose(argument+"[]", items[0]).Text(); isText {
			return strings.Fields(strings.ReplaceAll(text, ",", " "))
		}
	}
	return c.words(argument)
}

// eachName runs part for every item of the name argument.
func (c *call) eachName(part func(c *call, name string)) { c.eachOf("name", part) }

func (c *call) eachOf(argument string, part func(c *call, name string)) {
	for _, item := range c.items(argument) {
		c.apart(func(c *call) {
			if text, _ := c.choose(argument+"[]", item).Text(); strings.TrimSpace(text) != "" {
				part(c, strings.TrimSpace(text))
			}
		})
	}
}

// resource returns a resource on the task's target host.
func (c *call) resource(kind, key string) graph.Resource {
	return graph.Resource{Kind: kind, Scope: c.Scope, Key: key}
}

// claim adds a claim that the named argument makes. An argument that is not given stands for the task itself.
func (c *call) claim(argument string, claim graph.Claim) *graph.Claim {
	if c.Module.isForWindows && claim.Resource.Kind == graph.FileKind {
		claim.Resource.Key = folded(claim.Resource.Key) // a copy adds names from the project
	}
	claim.When = c.when
	claim.At, claim.Origins = c.position(argument)
	claim.Hidden = c.hidesNames
	actual := claim.Resource
	actual.Key = cmp.Or(c.made.actualKeys[actual], actual.Key)
	claim.Selection = withKey(c.made.selection, claim.Resource.Key, c.expanded(actual).Key)
	c.Withhold(&claim, argument)
	if !c.isReplaying() {
		c.made.claims = append(c.made.claims, &claim)
	}
	return &claim
}

func (c *call) position(argument string) (graph.Span, []graph.Origin) {
	arg, given := c.Owner.Args[argument]
	switch body := c.Owner.Body; {
	case !given:
		return c.Owner.At, nil
	case arg.At.File == body.File && body.Start <= arg.At.Start && arg.At.End <= body.End:
		return arg.At, arg.Origins
	}
	if !c.Module.Shows(argument) {
		arg.Value = arg.Value.AsSecret()
	}
	// An argument from module_defaults or a YAML anchor serves many tasks, so it is only an origin.
	return c.Owner.At, append([]graph.Origin{{Name: argument, Value: arg.Value, At: arg.At}}, arg.Origins...)
}

// demand claims that an aspect of a resource has this text.
func (c *call) demand(argument string, resource graph.Resource, aspect graph.Aspect, text, says string) *graph.Claim {
	return c.claim(argument, graph.Claim{Resource: resource, Aspect: aspect, Demand: graph.Text(text), Says: says})
}
