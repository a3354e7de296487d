package jinja

import (
	"slices"
)

// mutations are the methods that change their receiver. Each returns the receiver as it is afterwards.
var mutations = map[string]function{
	"append": func(c *call) Value { return add(c.receiver(), []Value{c.arg(0, "", nil)}) },
	"extend": func(c *call) Value { return add(c.receiver(), c.list(c.arg(0, "", nil))) },
	"insert": func(c *call) Value {
		list, i := c.receiver(), c.integer(0, "", 0)
		return slices.Insert(slices.Clone(list), min(max(i+len(list)*oneIf(i < 0), 0), len(list)), c.arg(1, "", nil))
	},
	"remove":  func(c *call) Value { return c.without(c.indexOf(c.arg(0, "", nil))) },
	"pop":     pop,
	"reverse": func(c *call) Value { return reversed(c.receiver()) },
	"sort":    func(c *call) Value { return c.sorted(c.receiver(), itself, c.flag(-1, "reverse", false)) },
	"clear": func(c *call) Value {
		if is[*Dict](c.value) {
			return NewDict()
		}
		return c.receiver()[:0:0]
	},
	"update": func(c *call) Value { return c.updated(c.dict(c.value)) },
	"setdefault": func(c *call) Value {
		d, key := c.dict(c.value), c.knownKey(c.arg(0, "", nil))
		if _, found := d.Get(key); found {
			return d
		}
		return d.with(key, c.arg(1, "", nil))
	},
	"__setitem__": func(c *call) Value { return c.dict(c.value).with(c.arg(0, "", nil), c.arg(1, "", nil)) },
	"popitem":     (*call).fail,
	"add":         (*call).fail,
}

func isMutation(n *node) bool {
	return n.kind == methodNode && mutations[n.name] != nil || n.kind == setNode && n.target.kind == itemNode
}

func (c *call) receiver() []Value {
	list, ok := c.value.([]Value)
	c.need(ok)
	return list
}

func (c *call) knownKey(key Value) Value {
	c.need(isKnown(key) && !c.dict(c.value).open)
	return key
}

func (c *call) without(i int) Value {
	list := c.receiver()
	i, ok := position(i, len(list))
	if !ok {
		return c.fail()
	}
	return slices.Delete(slices.Clone(list), i, i+1)
}

func pop(c *call) Value {
	d, isDict := c.value.(*Dict)
	if !isDict {
		return c.without(c.integer(0, "", -1))
	}
	return d.without(c.knownKey(c.arg(0, "", nil)))
}

// mutate runs a method that changes its receiver, by binding the variable that holds it to a changed copy.
func (s *state) mutate(n *node, operands []Value) Value {
	s.change(n.args[0], func(receiver Value) Value {
		return apply(mutations, ".", n.name, append([]Value{receiver}, operands[1:]...), n.keywords)
	})
	if holder, ok := n.args[0].root(); ok {
		s.noteHeld(n.args[1:], holder)
	}
	switch {
	case n.name == "pop" && is[[]Value](operands[0]):
		return Attr(operands[0], append(operands[1:], -1)[0])
	case n.name == "pop" || n.name == "setdefault" || n.name == "popitem":
		return apply(methods, ".", "get", operands, n.keywords)
	}
	return nil
}

// noteHeld records that the local variables among args are now also reachable from holder.
func (s *state) noteHeld(args []*node, holder string) {
	for _, arg := range args {
		switch arg.kind {
		case nameNode:
			if b := s.local(arg.name); b != nil && isMutable(b.value) && !slices.Contains(b.aliases, holder) {
				b.aliases = append(slices.Clip(b.aliases), holder)
			}
		case dictNode, listNode:
			s.noteHeld(arg.args, holder)
		case conditionNode:
			s.noteHeld(arg.args[1:], holder)
		}
	}
}

func (s *state) bindAlias(name string, value Value, root string) {
	aliases := []string{root}
	if b := s.local(root); b != nil {
		aliases = append(aliases, b.aliases...)
		slices.Sort(aliases)
	}
	s.bind(name, value, slices.Compact(aliases)...)
}

// change replaces the value that an expression names.
func (s *state) change(place *node, update func(Value) Value) {
	switch {
	case place.kind == nameNode:
		b := s.owned(place.name)
		b.value = s.charge(Map(b.value, update))
		s.forgetAliases(*b)
	case place.kind == itemNode, place.kind == methodNode && place.name == "setdefault" && len(place.args) > 1:
		key := s.eval(place.args[1])
		s.change(place.args[0], func(container Value) Value { return changeItem(container, key, update) })
	default:
		if root, ok := place.root(); ok {
			s.forget(root, s.steps)
			s.forgetAliases(*s.owned(root))
		}
	}
}

func changeItem(container, key Value, update func(Value) Value) Value {
	changed := Map(Attr(container, key), update)
	switch container := container.(type) {
	case *Dict:
		if _, found := container.Get(key); found {
			return container.with(key, changed)
		}
	case []Value:
		if i, ok := position(key, len(container)); ok {
			return slices.Replace(slices.Clone(container), i, i+1, changed)
		}
	}
	return uncomputed("changed value", container, key, changed)
}

// forgetAliases forgets the variables that Python would have changed along with this one.
func (s *state) forgetAliases(changed binding) {
	names := slices.Clone(changed.aliases)
	for _, b := range s.bindings {
		if slices.Contains(b.aliases, changed.name) {
			names = append(names, b.name)
		}
	}
	for _, name := range names {
		if name != changed.name {
			s.forget(name, s.steps)
		}
	}
}

func (s *state) forget(name string, cause Value) {
	b := s.owned(name)
	b.value = uncomputed(name, b.value, cause)
}
