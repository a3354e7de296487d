package inventory

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/base/yaml"
)

// partition splits the members by their own variables, keeping the order in which each part first appears.
func partition(members []member, values digests) [][]member {
	var parts [][]member
	index := map[string]int{}
	for _, m := range members {
		var settings []string
		for _, def := range m.own {
			if !isConnection(def.Name) {
				settings = append(settings, fmt.Sprintf("%q %s", def.Name, values.of(def.Value)))
			}
		}
		slices.Sort(settings)
		key := strings.Join(settings, "")
		if _, started := index[key]; !started {
			index[key], parts = len(parts), append(parts, nil)
		}
		parts[index[key]] = append(parts[index[key]], m)
	}
	return parts
}

// A digest is equal for equal values, wherever they are written.
type digest struct {
	tag   string
	value any
}

func (d digest) String() string { return fmt.Sprintf("%q %T %#[2]v,", d.tag, d.value) }

// digests caches those of containers, since aliases can make a small file hold a huge value.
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
		text = append(text, d.of(child).String()...)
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
