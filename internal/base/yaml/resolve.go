package yaml

import (
	"slices"
	"strings"
)

const (
	// maxExpansion bounds the work of whoever walks the tree: a few lines of aliases can stand for billions of values.
	maxExpansion = 1_000_000
	// bytesPerValue makes a long text count as many values.
	bytesPerValue = 64
	// Up to this many keys, comparing each with each is quicker than a map.
	fewKeys = 16
)

// anchored is what an anchor names. The node is nil while it is still being read.
type anchored struct {
	node *Node
	size int
}

func (p *parser) openAnchor(t token) {
	name := p.text[t.start+1 : t.end]
	if name == "" || strings.ContainsFunc(name, isNotInName) {
		p.fail(t.start, causeAnchorName)
	}
	if p.anchors == nil {
		p.anchors = map[string]anchored{}
	}
	p.anchors[name] = anchored{}
}

func isNotInName(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_'
}

func (p *parser) alias(t token) *Node {
	target, ok := p.anchors[p.text[t.start+1:t.end]]
	p.size += target.size
	p.expanded += target.size
	switch {
	case !ok && strings.ContainsAny(p.text[t.start:t.end], "\r\n"):
		p.fail(t.start, "the line below this alias is indented too far: an alias stands alone")
	case !ok:
		p.fail(t.start, causeUnknownAlias)
	case target.node == nil:
		p.fail(t.start, causeCycle)
	case p.expanded > maxExpansion:
		p.fail(t.start, causeExpansion)
	default:
		markShared(target.node)
		return target.node
	}
	return p.empty()
}

func markShared(n *Node) {
	if n.Shared {
		return
	}
	n.Shared = true
	for _, item := range n.Items {
		markShared(item)
	}
	for _, pair := range n.Pairs {
		markShared(pair.Key)
		markShared(pair.Value)
	}
}

func (p *parser) addPair(pair Pair) {
	if pair.Key.Kind != Scalar {
		p.fail(pair.Key.Start, causeComplexKey)
		return
	}
	p.pairs = append(p.pairs, pair)
}

func isMerge(pair Pair) bool {
	return pair.Key.Text == "<<" && pair.Key.End-pair.Key.Start == len("<<")
}

// resolvePairs returns a mapping's entries as Python's dict holds them: merged ones first, and a repeated key in its
// first place with its last value.
func (p *parser) resolvePairs(written []Pair) []Pair {
	if !slices.ContainsFunc(written, isMerge) {
		return lastOfEachKey(written)
	}
	var merged, own []Pair
	for _, pair := range written {
		if !isMerge(pair) {
			own = append(own, pair)
			continue
		}
		sources := []*Node{pair.Value}
		if pair.Value.Kind == Sequence {
			sources = pair.Value.Items
		}
		// Within one list the earlier mapping wins.
		for _, source := range slices.Backward(sources) {
			if source.Kind != Mapping {
				p.fail(pair.Key.Start, causeMerge)
			}
			merged = append(merged, source.Pairs...)
		}
	}
	return lastOfEachKey(append(merged, own...))
}

func lastOfEachKey(pairs []Pair) []Pair {
	unique := make([]Pair, 0, len(pairs))
	var places map[any]int
	if len(pairs) > fewKeys {
		places = make(map[any]int, len(pairs))
	}
	for _, pair := range pairs {
		place, repeated := places[pair.Key.Value]
		if places == nil {
			place = slices.IndexFunc(unique, func(other Pair) bool { return other.Key.Value == pair.Key.Value })
			repeated = place >= 0
		} else if !repeated {
			places[pair.Key.Value] = len(unique)
		}
		if repeated {
			unique[place] = pair
		} else {
			unique = append(unique, pair)
		}
	}
	return unique
}

// applyTag keeps a local tag on the node, and lets a core tag decide a scalar's type.
func (p *parser) applyTag(n *Node, t token) {
	name := p.text[t.start:t.end]
	if long, ok := strings.CutPrefix(name, "!<tag:yaml.org,2002:"); ok {
		name = "!!" + strings.TrimSuffix(long, ">")
	}
	if name == "!vault-encrypted" {
		name = "!vault"
	}
	if name != "!" && !strings.HasPrefix(name, "!!") {
		n.Tag = name
	}
	if n.Kind != Scalar {
		return
	}
	var fits bool
	if n.Value, fits = tagged(name, n.Text); !fits {
		p.fail(t.start, "the value is not of the type that its tag names")
	}
}
