package jinja

import "slices"

type nodeKind byte

// The comments say which fields a kind uses.
const (
	constantNode  nodeKind = iota // value
	nameNode                      // name
	listNode                      // args
	tupleNode                     // args
	dictNode                      // args: keys and values in turn
	itemNode                      // args: container, key; name spells the expression
	sliceNode                     // args: container, start, stop, step
	notNode                       // args
	andNode                       // args
	orNode                        // args
	binaryNode                    // name, args
	compareNode                   // name, args
	concatNode                    // args
	conditionNode                 // args: test, then, otherwise
	filterNode                    // name, args: the input first, keywords
	testNode                      // name, args: the input first, keywords
	methodNode                    // name, args: the receiver first, keywords
	functionNode                  // name, args, keywords
	opaqueNode                    // name, args: an expression that is parsed but not evaluated

	// An expression among statements is printed.
	ifNode      // args, body, otherwise
	forNode     // target, args: the items and perhaps a test, body, otherwise; value tells if the body reads loop
	setNode     // target, args
	captureNode // body, as an expression
	doNode      // args
	scopeNode   // body, and name for a block
	macroNode   // name, keywords: the parameters, args: their defaults, body
	includeNode // args; value tells if the file may be missing
	importNode  // args, and name for the module or else keywords: names and aliases in turn
)

// A node is an expression or a statement.
type node struct {
	kind  nodeKind
	name  string
	value Value
	args  []*node
	// keywords name the last of the args.
	keywords        []string
	target          *node
	body, otherwise []*node
}

func constant(v Value) *node { return &node{kind: constantNode, value: v} }

// contains reports whether any node in the trees satisfies test.
func contains(nodes []*node, test func(*node) bool) bool {
	return slices.ContainsFunc(nodes, func(n *node) bool {
		return test(n) || contains(n.args, test) || contains(n.body, test) || contains(n.otherwise, test)
	})
}

// root returns the variable that an expression is a part of, as a is for a.b[0] or a.values().
func (n *node) root() (string, bool) {
	for n.kind == itemNode || n.kind == methodNode && n.name != "copy" || n.kind == filterNode {
		n = n.args[0]
	}
	return n.name, n.kind == nameNode
}

// freeVariables returns the names that nodes read and do not bind first, in order of first use.
func freeVariables(nodes []*node) []string {
	f := freeNames{seen: map[string]bool{}}
	f.visit(nodes)
	return f.free
}

type freeNames struct {
	free, bound []string
	seen        map[string]bool
}

func (f *freeNames) bind(target *node) {
	if target.kind == nameNode {
		f.bound = append(f.bound, target.name)
	}
	for _, part := range target.args {
		f.bind(part)
	}
}

func (f *freeNames) visit(nodes []*node) {
	for _, n := range nodes {
		outer := len(f.bound)
		switch n.kind {
		case nameNode:
			if !f.seen[n.name] && !slices.Contains(f.bound, n.name) {
				f.free, f.seen[n.name] = append(f.free, n.name), true
			}
		case forNode:
			f.visit(n.args[:1])
			f.bind(n.target)
			f.bound = append(f.bound, "loop")
			f.visit(n.args[1:])
		case macroNode:
			f.bound = append(append(f.bound, n.keywords...), "varargs", "kwargs", "caller")
			f.visit(n.args)
		default:
			f.visit(n.args)
		}
		f.visit(n.body)
		f.bound = f.bound[:outer]
		f.visit(n.otherwise)
		f.bound = f.bound[:outer]
		switch n.kind {
		case setNode:
			f.bind(n.target)
		case importNode:
			f.bound = append(append(f.bound, n.name), n.keywords...)
		default:
		}
	}
}
