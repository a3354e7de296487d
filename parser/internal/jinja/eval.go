package jinja

import (
	"github.com/driftvet/driftvet/graph"
)

var outOfSteps = tooLarge()

func (s *state) eval(n *node) Value {
	if !s.spend(1) {
		return outOfSteps
	}
	if s.watch != nil {
		return s.watched(n)
	}
	return s.valueOf(n)
}

func (s *state) valueOf(n *node) Value {
	switch n.kind {
	case constantNode:
		return n.value
	case nameNode:
		return s.variable(n.name)
	case itemNode:
		owner := n.args[0].name
		return lift2(s.eval(n.args[0]), s.eval(n.args[1]), func(v, key Value) Value { return attr(v, key, owner) })
	case notNode:
		return negation(s.eval(n.args[0]))
	case andNode, orNode:
		return s.logical(n)
	case conditionNode:
		return s.conditional(n)
	case compareNode:
		return s.compare(n)
	case captureNode:
		return s.scoped(n.body)
	case macroNode:
		return s.define(n)
	}
	return s.charge(s.operation(n, mapped(n.args, s.eval)))
}

// operation evaluates a node that needs all of its operands.
func (s *state) operation(n *node, operands []Value) Value {
	switch n.kind {
	case listNode, tupleNode:
		return liftDeferred(operands, func(items []Value) Value { return items })
	case dictNode:
		return liftDeferred(operands, func(pairs []Value) Value { return DictOf(pairs...) })
	case sliceNode:
		return Lift(operands, slice)
	case concatNode:
		return liftText(operands, concatenate)
	case binaryNode:
		return lift2(operands[0], operands[1], func(a, b Value) Value {
			if n.name == "%" && typeName(a) == "str" && n.args[1].kind != tupleNode {
				b = []Value{b}
			}
			return arithmetic(n.name, a, b)
		})
	case filterNode:
		s.charge(operands[0])
		return s.recordTested(n, operands, s.inEnvOrder(n.name, operands, apply(filters, "|", n.name, operands, n.keywords)))
	case testNode:
		return s.recordTested(n, operands, apply(tests, " is ", n.name, operands, n.keywords))
	case methodNode:
		return s.method(n, operands)
	case functionNode:
		return s.function(n, operands)
	}
	return deriveAs(graph.Observed, n.name, operands...)
}

// charge counts the work of making a value by its size.
func (s *state) charge(v Value) Value {
	switch v := v.(type) {
	case string:
		s.spend(len(v) / 128)
	case []Value:
		s.spend(len(v) / 16)
	case *Dict:
		s.spend(v.Len() / 16)
	case *Choice:
		for _, c := range v.Cases {
			s.spend(8)
			s.charge(c.Value)
		}
	case *Deferred:
		s.lists = mergeLists(s.lists, v.Lists...)
	case *Unknown:
		s.spend(8 + v.cost/16)
		if v.exhausted {
			s.spend(maxSteps / 16)
			s.overBudget = true
		}
	}
	return v
}

// negation returns "not v", which stays Deferred if v is.
func negation(v Value) Value {
	if firstDeferred(v) != nil {
		return Map(v, negation)
	}
	return FromCondition(graph.Not(Truth(v)))
}

func (s *state) logical(n *node) Value {
	left := s.eval(n.args[0])
	if firstDeferred(left) != nil {
		return lift2(left, s.evalSkippable(left, n.args[1]), func(left, right Value) Value {
			return logical(n.kind, left, right)
		})
	}
	goesOn := negatedIf(n.kind == orNode, Truth(left))
	if goesOn == graph.Never {
		return left
	}
	var right Value
	s.branch(goesOn, func() Value { right = s.eval(n.args[1]); return nil }, func() Value { return nil })
	return logical(n.kind, left, right)
}

// evalSkippable evaluates an operand that a Deferred test may skip.
func (s *state) evalSkippable(test Value, operand *node) Value {
	if contains([]*node{operand}, isMutation) {
		s.postpone(test)
	}
	return s.eval(operand)
}

func logical(kind nodeKind, left, right Value) Value {
	switch {
	case !inEveryCase(left, is[bool]) || !inEveryCase(right, is[bool]):
		return Either(negatedIf(kind == orNode, Truth(left)), right, left)
	case kind == orNode:
		return FromCondition(graph.Or(Truth(left), Truth(right)))
	}
	return FromCondition(graph.And(Truth(left), Truth(right)))
}

func (s *state) conditional(n *node) Value {
	condition := s.eval(n.args[0])
	if firstDeferred(condition) != nil {
		operands := []Value{condition, s.evalSkippable(condition, n.args[1]), s.evalSkippable(condition, n.args[2])}
		return Lift(operands, func(v []Value) Value { return Either(Truth(v[0]), v[1], v[2]) })
	}
	return s.branch(Truth(condition), func() Value { return s.eval(n.args[1]) }, func() Value { return s.eval(n.args[2]) })
}

func (s *state) compare(n *node) Value {
	reads := s.watch.reads()
	a, b := s.eval(n.args[0]), s.eval(n.args[1])
	s.spend(countItems(b, maxVisits) / 16)
	if s.watch.reads() > reads {
		return lift2(a, b, func(a, b Value) Value { return FromCondition(outputRelation(n, a, b)) })
	}
	result := lift2(a, b, func(a, b Value) Value { return FromCondition(relation(n.name, a, b)) })
	if n.name == "in" || n.name == "not in" {
		return s.testedAgainst(result, a, b, n.args[1])
	}
	return result
}

// recordTested notes the list that a filter or test compares a listing's entries with.
func (s *state) recordTested(n *node, operands []Value, result Value) Value {
	last := len(operands) - 1
	switch n.name {
	case "difference", "intersect", "in":
		if last == 1 {
			result = s.testedAgainst(result, operands[0], operands[1], n.args[1])
		}
		if last == 1 && n.name == "intersect" {
			result = s.testedAgainst(result, operands[1], operands[0], n.args[0])
		}
	case "select", "reject", "selectattr", "rejectattr":
		if last >= 2 && operands[last-1] == "in" {
			result = s.testedAgainst(result, operands[0], operands[last], n.args[last])
		}
	}
	return result
}

// countItems counts the nested items of a value, up to a limit.
func countItems(v Value, limit int) int {
	items, _ := v.([]Value)
	if d, ok := v.(*Dict); ok {
		items = d.values
	}
	weight := 1
	for i := 0; i < len(items) && weight < limit; i++ {
		weight += countItems(items[i], limit-weight)
	}
	return weight
}
