package jinja

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A Watch finds where Ansible would fail for want of a task's output. An Env with a method "Watch() *Watch" is watched.
// It follows ansible-core 2.20, where what is undefined passes through filters and attributes until something uses it.
type Watch struct {
	// When is the condition under which the current expression is reached.
	When *graph.Condition
	// Reads is raised by the Env for each variable that holds such output, or is made from it.
	Reads int
	// SawOutput is set once more is asked of a result than whether it changed, failed or was skipped.
	SawOutput bool
	// Tolerant tells that the current expression may be undefined.
	Tolerant bool
	Fail     func(graph.MisreadingKind, *graph.Condition)

	parent *node
	// depth counts the expressions around the current one, also through variables.
	depth int
	// input is the value of the first operand of parent.
	input Value
}

type watchedEnv interface{ Watch() *Watch }

// Incomplete marks a new mapping as the result of a task that a real run would not have skipped.
func Incomplete(d *Dict) *Dict {
	d.isIncomplete = true
	return d
}

const lostIdentity = "lost"

// Lost returns what a variable holds where a real run would have set it.
func Lost(before Value) Value {
	return Map(before, func(v Value) Value {
		if u, isUndefined := v.(Undefined); isUndefined {
			return Undefined{Name: u.Name, identity: lostIdentity, isSetElsewhere: true}
		}
		return v
	})
}

// Under narrows When, until the function that it returns is called.
func (w *Watch) Under(when *graph.Condition) (restore func()) {
	outer := w.When
	w.When = graph.And(outer, when)
	return func() { w.When = outer }
}

func (w *Watch) failIf(kind graph.MisreadingKind, v Value, test func(Value) bool) {
	if when := graph.And(w.When, When(v, func(v Value) *graph.Condition { return graph.If(test(v)) })); when != graph.Never {
		w.Fail(kind, when)
	}
}

// watched is eval under a Watch.
func (s *state) watched(n *node) Value {
	w := s.watch
	parent, wasTolerant, input, reads := w.parent, w.Tolerant, w.input, w.Reads
	// Ansible resolves every item of a list or mapping that is the whole result.
	if isInResult := w.depth == 1 && parent != nil && (parent.kind == listNode || parent.kind == dictNode); !isInResult {
		w.Tolerant = tolerates(parent, n, wasTolerant)
	}
	if w.parent = n; n.kind == nameNode {
		w.parent = nil
		w.Reads += oneIf(w.Reads > 0 && s.local(n.name) != nil && isHollow(s.local(n.name).value))
	}
	w.depth++
	value := s.valueOf(n)
	w.depth--
	if w.Reads > reads {
		w.judge(n, w.input, value)
	}
	if w.parent, w.Tolerant, w.input = parent, wasTolerant, input; parent != nil && len(parent.args) > 0 && parent.args[0] == n {
		w.input = value
	}
	return value
}

// tolerates reports whether an operand may be undefined, given whether its parent may be.
func tolerates(parent, operand *node, inherited bool) bool {
	if parent == nil {
		return inherited
	}
	isInput := len(parent.args) > 0 && parent.args[0] == operand
	switch parent.kind {
	case filterNode:
		return inherited || slices.Contains([]string{"default", "d", "type_debug"}, parent.name) || parent.name == "ternary" && !isInput
	case testNode:
		return inherited || parent.name == "defined" || parent.name == "undefined"
	case compareNode:
		return false
	case listNode, tupleNode, dictNode, functionNode:
		return true // the item may never be used
	}
	return inherited
}

func (w *Watch) judge(n *node, input, value Value) {
	isElement := n.kind == itemNode || n.kind == filterNode && (n.name == "first" || n.name == "last")
	if n.kind == itemNode && !slices.Contains([]Value{"changed", "failed", "skipped", "results"}, n.args[1].value) || n.kind == methodNode || n.kind == filterNode && len(n.args) > 1 {
		w.SawOutput = true
	}
	switch {
	case n.kind == filterNode && (n.name == "from_json" || n.name == "to_datetime"), n.kind == testNode && strings.HasPrefix(n.name, "version"):
		w.failIf(graph.Unparsable, input, isEmptyText)
	case n.kind == filterNode && slices.Contains([]string{"first", "last", "length", "count", "list", "join"}, n.name) && input == nil:
		w.failIf(graph.MissingItem, input, func(Value) bool { return true })
	case w.Tolerant:
	case n.kind == nameNode:
		w.failIf(graph.MissingVariable, value, func(v Value) bool {
			u, isUndefined := v.(Undefined)
			return isUndefined && u.identity == lostIdentity
		})
	case isElement:
		defer w.Under(When(value, func(v Value) *graph.Condition { return graph.If(is[Undefined](v)) }))()
		w.failIf(graph.MissingKey, input, isIncomplete)
		w.failIf(graph.MissingItem, input, func(v Value) bool { return isHollow(v) && !isIncomplete(v) })
	}
}

func (w *Watch) reads() int {
	if w == nil {
		return 0
	}
	return w.Reads
}

// outputRelation compares output with another value. One that is unknown is taken to be no empty text, and nothing else
// is built on it: the user has chosen it to suit a real run.
func outputRelation(n *node, a, b Value) *graph.Condition {
	holds := relation(n.name, a, b)
	switch {
	case holds == graph.Always || holds == graph.Never:
		return holds
	case b == "" && n.args[1].kind != constantNode || a == "" && n.args[0].kind != constantNode && !strings.HasSuffix(n.name, "in"):
		if slices.Contains([]string{"==", "!=", "in", "not in"}, n.name) {
			return graph.If(n.name == "!=" || n.name == "not in")
		}
	}
	return graph.Truthy(deriveAs(graph.Observed, n.name, a, b).Symbol)
}

func isEmptyText(v Value) bool {
	text, isText := v.(string)
	return isText && strings.TrimSpace(text) == ""
}

func isIncomplete(v Value) bool {
	d, isDict := v.(*Dict)
	return isDict && d.isIncomplete
}

// isHollow reports whether a value is such a result, or what is left of one that is split, searched or parsed.
func isHollow(v Value) bool {
	switch v := v.(type) {
	case *Dict:
		return v.isIncomplete || v.Len() == 0
	case []Value:
		return !slices.ContainsFunc(v, func(item Value) bool { return !isEmptyText(item) })
	}
	return v == nil || isEmptyText(v)
}

// unjudged evaluates what may be undefined because it is only kept.
func (s *state) unjudged(n *node) Value {
	if w := s.watch; w != nil {
		defer func(was bool) { w.Tolerant = was }(w.Tolerant)
		w.Tolerant = true
	}
	return s.eval(n)
}

// under runs one of two alternatives.
func (s *state) under(when *graph.Condition, holds bool, run func() Value) Value {
	if s.watch != nil {
		defer s.watch.Under(negatedIf(!holds, when))()
	}
	return run()
}
