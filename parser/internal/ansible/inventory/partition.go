package inventory

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/yaml"
)

// maxClasses bounds the walks for the hosts of one set of groups.
const maxClasses = 50

// A setting is the value that one member, by index, gives a variable.
type setting struct {
	member int
	value  digest
}

// partition splits the members by their own variables, leaving out those that would make more than maxClasses parts.
// The variables with the fewest values go first, so that a serial number is given up before a switch is.
func partition(members []member, values digests) [][]member {
	settings := map[string][]setting{}
	for i, m := range members {
		for _, def := range m.own {
			if !isConnection(def.Name) {
				settings[def.Name] = append(settings[def.Name], setting{i, values.of(def.Value)})
			}
		}
	}
	variety := map[string]int{}
	for name, list := range settings {
		distinct := map[digest]bool{}
		for _, s := range list {
			distinct[s.value] = true
		}
		variety[name] = len(distinct)
	}
	p := parts{of: make([]int, len(members)), size: map[int]int{0: len(members)}}
	for _, name := range slices.SortedFunc(maps.Keys(settings), func(a, b string) int {
		return cmp.Or(cmp.Compare(variety[a], variety[b]), cmp.Compare(a, b))
	}) {
		if variety[name] <= maxClasses {
			p.split(settings[name])
		}
	}
	var result [][]member
	index := map[int]int{}
	for i, m := range members {
		if _, started := index[p.of[i]]; !started {
			index[p.of[i]], result = len(result), append(result, nil)
		}
		result[index[p.of[i]]] = append(result[index[p.of[i]]], m)
	}
	return result
}

// parts numbers the part of each member. Size has only the parts that are not empty.
type parts struct {
	of     []int
	size   map[int]int
	lastID int
}

// split moves the members that set one variable into new parts, one per old part and value, if the limit allows.
func (p *parts) split(settings []setting) {
	type move struct {
		from  int
		value digest
	}
	targets, size := map[move]int{}, maps.Clone(p.size)
	for _, s := range settings {
		m := move{p.of[s.member], s.value}
		if targets[m] == 0 {
			p.lastID++
			targets[m] = p.lastID
		}
		size[targets[m]]++
		if size[m.from]--; size[m.from] == 0 {
			delete(size, m.from)
		}
	}
	if len(size) > maxClasses {
		return
	}
	p.size = size
	for _, s := range settings {
		p.of[s.member] = targets[move{p.of[s.member], s.value}]
	}
}

// A digest is equal for equal values, wherever they are written.
type digest struct {
	tag   string
	value any
}

// digests remembers containers, since aliases can make a small file hold a huge value.
type digests map[*yaml.Node]digest

func (d digests) of(node *yaml.Node) digest {
	if node.Kind == yaml.Scalar {
		return digest{node.Tag, node.Value}
	}
	if known, ok := d[node]; ok {
		return known
	}
	children := slices.Clone(node.Items)
	for _, pair := range node.Pairs {
		children = append(children, pair.Key, pair.Value)
	}
	text := []byte{byte(node.Kind)}
	for _, child := range children {
		inner := d.of(child)
		text = fmt.Appendf(text, "%q %T %#[2]v,", inner.tag, inner.value)
	}
	d[node] = digest{node.Tag, sha256.Sum256(text)}
	return d[node]
}

// connectionPrefixes start the variables that say how to reach a host, and not what to do there.
var connectionPrefixes = []string{
	"host", "port", "user", "pass", "connection", "ssh_", "become", "sudo", "private_key", "python_interpreter",
	"winrm_", "psrp_", "paramiko_", "shell_", "remote_tmp", "timeout",
}

func isConnection(name string) bool {
	rest, ok := strings.CutPrefix(name, "ansible_")
	return ok && slices.ContainsFunc(connectionPrefixes, func(prefix string) bool { return strings.HasPrefix(rest, prefix) })
}

func isCredential(name string) bool { return isConnection(name) && strings.Contains(name, "_pass") }
