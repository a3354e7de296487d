// Package yaml is the one YAML loader. It gives the tree that Ansible reads, with exact byte spans.
package yaml

// A Kind is the shape of a node.
type Kind byte

// The kinds. An empty value is a Scalar whose Value is nil.
const (
	Scalar Kind = iota
	Sequence
	Mapping
)

// A Node is one YAML value. An alias is the very node that it names, so nodes are shared and must not be changed.
type Node struct {
	Kind Kind
	// Anchored marks a node that has an anchor. Shared marks one that an alias repeats, and all inside it.
	Anchored, Shared bool
	// Start and End are byte offsets. They include a scalar's quotes and leave out its tag and anchor.
	Start, End int
	// Tag is a local tag, such as "!vault" or "!unsafe".
	Tag string
	// Text is a scalar after folding and unescaping, before typing: "0644", "on", "1.10".
	Text string
	// Value is a scalar typed by YAML 1.1: nil, bool, int, float64 or string. Dates stay strings.
	Value any
	Items []*Node
	// Pairs has merge keys resolved and each key once, with the value that wins.
	Pairs []Pair
}

// A Pair is one entry of a mapping.
type Pair struct {
	Key, Value *Node
}

// Pair returns the entry with this key, or the zero Pair. It accepts a nil node and one that is no mapping.
func (n *Node) Pair(key string) Pair {
	if n != nil {
		for _, pair := range n.Pairs {
			if pair.Key.Text == key {
				return pair
			}
		}
	}
	return Pair{}
}

// Get returns the value under this key, or nil. It accepts a nil node and one that is no mapping.
func (n *Node) Get(key string) *Node { return n.Pair(key).Value }

// IsNull reports whether the node is missing or null.
func (n *Node) IsNull() bool { return n == nil || n.Kind == Scalar && n.Value == nil }

// String returns a scalar's Text, and "" for anything else, null included.
func (n *Node) String() string {
	if n.IsNull() {
		return ""
	}
	return n.Text
}

// List returns a sequence's items, any other value as a list of one, and nothing for null.
func (n *Node) List() []*Node {
	switch {
	case n.IsNull():
		return nil
	case n.Kind == Sequence:
		return n.Items
	}
	return []*Node{n}
}
