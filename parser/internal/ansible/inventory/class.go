package inventory

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
)

// A member is a host with all of its own variables.
type member struct {
	*host
	own    []*vars.Def
	sealed bool
}

// fewClasses is how many are cheap enough to walk without asking what their differences mean.
const fewClasses = 16

// A Difference is a variable that has several values among the hosts of the same groups.
type Difference struct{ groups, variable string }

// Difference returns that of an overlooked variable.
func (c *Class) Difference(variable string) *Difference {
	return &Difference{strings.Join(c.Groups, "\x00"), variable}
}

// TellingApartBy returns the inventory whose classes no longer overlook a difference.
func (inv *Inventory) TellingApartBy(difference Difference) *Inventory {
	return inv.finer.Get(difference, func() *Inventory {
		finer := &Inventory{
			Name: inv.Name, Files: inv.Files, Groups: inv.Groups, model: inv.model, loader: inv.loader, varDirs: inv.varDirs,
			mergeHashes: inv.mergeHashes, precedence: inv.precedence, dirsOf: inv.dirsOf, telling: append(slices.Clip(inv.telling), difference),
		}
		finer.classify()
		return finer
	})
}

// classify sorts the hosts by their groups, and then by their own variables.
func (inv *Inventory) classify() {
	inv.classOf = make(map[*host]*Class, len(inv.hostOrder))
	hasHostVars := inv.namesIn("host_vars")
	closures := map[string]string{} // from the groups that list a host to those that hold it
	byGroups := map[string][]member{}
	var order []string
	for _, h := range inv.hostOrder {
		listed := strings.Join(h.groups, "\x00")
		closure, known := closures[listed]
		if !known {
			closure = strings.Join(inv.withAncestors(h.groups), "\x00")
			closures[listed] = closure
		}
		if byGroups[closure] == nil {
			order = append(order, closure)
		}
		var layers []vars.Set
		if _, found := slices.BinarySearch(hasHostVars, h.name); found {
			layers = inv.hostLayers(h.name)
		}
		byGroups[closure] = append(byGroups[closure], newMember(h, layers))
	}
	values, classes := digests{}, 0
	for i := 0; inv.telling == nil && i < len(order); i++ {
		if classes += len(inv.partition(order[i], byGroups[order[i]], values)); classes > fewClasses {
			inv.telling = []Difference{}
		}
	}
	for _, closure := range order {
		groups := strings.Split(closure, "\x00")
		parts := inv.partition(closure, byGroups[closure], values)
		for _, part := range parts {
			class := inv.newClass(groups, part, values)
			switch {
			case len(parts) == 1 && closure != ungrouped:
				class.Label = label("group", inv.innermost(groups))
			case len(part) == len(inv.hostOrder) && len(part) > 1:
				class.Label = allHosts
			default:
				class.Label = label("host", class.Hosts)
			}
			inv.Classes = append(inv.Classes, class)
		}
	}
}

func newMember(h *host, files []vars.Set) member {
	if len(files) == 0 && len(h.defs) < 2 {
		return member{host: h, own: h.defs}
	}
	inline := vars.Set{Defs: make(map[string]*vars.Def, len(h.defs))}
	for _, def := range h.defs {
		inline.Defs[def.Name] = def
	}
	merged := vars.Merge(append([]vars.Set{inline}, files...)...)
	return member{host: h, own: slices.Collect(maps.Values(merged.Defs)), sealed: merged.Sealed}
}

// newClass keeps the host variables on which all members agree, with the definition of the first.
func (inv *Inventory) newClass(groups []string, members []member, values digests) *Class {
	class := &Class{Groups: groups, Overlooked: map[string]bool{}}
	own := vars.Set{Defs: map[string]*vars.Def{}}
	agreeing := map[string]int{}
	for _, m := range members {
		inv.classOf[m.host], class.Hosts = class, append(class.Hosts, m.name)
		own.Sealed = own.Sealed || m.sealed
		for _, def := range m.own {
			first := cmp.Or(own.Defs[def.Name], def)
			own.Defs[def.Name] = first
			if values.of(first.Value) == values.of(def.Value) {
				agreeing[def.Name]++
			}
		}
	}
	slices.Sort(class.Hosts)
	class.Vars, class.PerHost = inv.merge(append(inv.groupLayers(groups), own))
	for name, count := range agreeing {
		if count < len(members) || isCredential(name) {
			if class.PerHost[name] = true; !isConnection(name) {
				class.Overlooked[name] = true
			}
			delete(class.Vars.Defs, name)
		}
	}
	return class
}

// innermost leaves out the groups that are parents of others in the list.
func (inv *Inventory) innermost(groups []string) []string {
	isParent := map[string]bool{}
	for _, name := range groups {
		if g := inv.groups[name]; g != nil {
			for _, parent := range g.parents {
				isParent[parent.name] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(groups), func(name string) bool { return isParent[name] })
}

const (
	allHosts        = "all hosts"
	maxNamesInLabel = 3
)

func label(noun string, names []string) string {
	last := len(names) - 1
	switch {
	case len(names) == 1:
		return noun + " " + names[0]
	case len(names) > maxNamesInLabel+1:
		return fmt.Sprintf("%ss %s and %d more", noun, strings.Join(names[:maxNamesInLabel], ", "), len(names)-maxNamesInLabel)
	}
	return noun + "s " + strings.Join(names[:last], ", ") + " and " + names[last]
}

// partition splits the members by their own variables, keeping the order in which each part first appears.
func (inv *Inventory) partition(groups string, members []member, values digests) [][]member {
	var parts [][]member
	index := map[string]int{}
	for _, m := range members {
		var settings []string
		for _, def := range m.own {
			switch {
			case isConnection(def.Name):
			case inv.telling == nil || slices.Contains(inv.telling, Difference{groups, def.Name}) || def.Value.IsNull():
				settings = append(settings, fmt.Sprintf("%q %s", def.Name, values.of(def.Value)))
			default:
				settings = append(settings, strconv.Quote(def.Name))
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
