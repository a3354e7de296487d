package terraform

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/providers"
)

// replayedSymbol is symbolFor in a replay. It notes the reference.
func (in *instance) replayedSymbol(part string) unknown {
	r := in.env.run
	if in.block.Type != "resource" && in.block.Type != graph.ModuleCall {
		return unknown(graph.Symbol(graph.Observed, "data."+in.block.Labels[0]+part, identity(r.read(in.query()))))
	}
	variability := graph.Input
	if in.block.Type == graph.ModuleCall {
		variability = graph.Observed
	}
	symbol := unknown(graph.Symbol(variability, in.part.Type+part, in.replayedName()))
	found := referent{in, strings.TrimPrefix(part, ".")}
	if !slices.Contains(r.referred[symbol], found) {
		r.referred[symbol] = append(r.referred[symbol], found)
	}
	r.trace.refers = append(r.trace.refers, reference{referent: found, symbol: symbol})
	return symbol
}

func (in *instance) replayedName() string {
	if in.named == nil {
		in.named = new(in.env.naming(in.env.out.Entry, in.address()))
	}
	return *in.named
}

func (in *instance) shownAddress() string {
	if in.shown == "" {
		in.shown = in.address().String()
	}
	return in.shown
}

// A reference is the use of an attribute. It has no symbol where the attribute gives its configured value.
type reference struct {
	referent
	symbol unknown
	// isWhole marks an instance that was only passed on. It counts where its own symbol shows.
	isWhole bool
}

// query returns all that a data source asks for.
func (in *instance) query() *slot {
	const name = "\x00"
	if known := in.arguments[name]; known != nil {
		return known
	}
	if in.arguments == nil {
		in.arguments = map[string]*slot{}
	}
	in.arguments[name] = &slot{name: in.block.Address(), at: in.block.Body}
	return in.env.fill(in.arguments[name], func() value {
		fields := object{}
		for _, argument := range in.block.Names() {
			if !slices.Contains(metaArguments, argument) {
				fields[argument] = in.env.read(in.argument(argument))
			}
		}
		for _, argument := range providers.FileArguments(in.block.Labels[0]) {
			if name, ok := fields[argument].(string); ok {
				fields[argument] = in.env.filesAt(name)
			}
		}
		return fields
	})
}

// filesAt returns the symbol of a file, or those of all the files in a folder.
func (r *run) filesAt(name string) value {
	names, isFolder := r.applyToFile("fileset", []value{name, "**"}).(set)
	if !isFolder {
		return r.applyToFile("filemd5", []value{name})
	}
	files := object{}
	for _, member := range names {
		below, _ := textOf(member)
		files[below] = r.applyToFile("filemd5", []value{name + "/" + below})
	}
	return files
}

// replayedFile is the symbol for a call of one of the fileFunctions in a replay. Only a file that the project lacks is
// known by its path.
func (r *run) replayedFile(function, name string, args []value) unknown {
	if tree := r.loader.tree; fs.ValidPath(name) && tree.IsFile(name) {
		if file, err := tree.Read(name); err == nil {
			r.trace.files = append(r.trace.files, file)
			args = slices.Concat([]value{strings.ReplaceAll(file.Text, "\r\n", "\n")}, args[1:])
		}
	}
	return derivePart(function+"(...)", args...)
}

// unnamedSymbol stands for what cannot be evaluated by the code that says it, since a count would shift with every edit.
func unnamedSymbol(variability graph.Variability, name, code string) unknown {
	return unknown(graph.Symbol(variability, name, strings.Join(strings.Fields(code), " ")))
}

// failed returns the symbol for a definition that Terraform would refuse.
func (r *run) failed(s *slot) unknown {
	switch {
	case r.naming == nil:
		return r.opaque(s.name)
	case s.at.File == nil:
		return unnamedSymbol(graph.Observed, s.name, "")
	}
	return unnamedSymbol(graph.Observed, "value", s.at.Text())
}

// behind returns some slots and all that they read, nearest first.
func behind(slots ...*slot) []*slot {
	slots = slices.DeleteFunc(slices.Clone(slots), func(s *slot) bool { return s == nil })
	seen := map[*slot]bool{}
	for i := 0; i < len(slots); i++ {
		for _, next := range slots[i].reads {
			if !seen[next] {
				seen[next], slots = true, append(slots, next)
			}
		}
	}
	return slots
}

// refers returns the attributes of this root that a slot's value may be made from. A symbol that stands for one attribute
// tells which, and any other may be made from all that was read on the way.
func (r *run) refers(s *slot) (found []graph.Reference) {
	if s == nil || isKnown(s.value) {
		return nil
	}
	seen := map[referent]bool{}
	add := func(to referent) {
		if !seen[to] && to.env.run == r {
			seen[to], found = true, append(found, graph.Reference{To: to.shownAddress(), Attribute: to.name})
		}
	}
	isDerived, held := false, map[unknown]bool{}
	for piece, variability := range graph.Pieces(identity(s.value)) {
		switch all := r.referred[unknown(piece)]; {
		case variability == graph.Constant || piece == graph.Symbol(graph.Input, graph.NameOf(piece)):
		case len(all) == 1:
			add(all[0])
		default:
			isDerived, held[unknown(piece)] = isDerived || len(all) == 0, true
		}
	}
	if len(held) == 0 {
		return found
	}
	for _, use := range r.usedBy(s) {
		if isDerived && !use.isWhole || held[use.symbol] {
			add(use.referent)
		}
	}
	return found
}

// usedBy returns each reference with a symbol that was met on the way to a slot's value.
func (r *run) usedBy(s *slot) []reference {
	if s.allRefers != nil {
		return *s.allRefers
	}
	var all []reference
	s.allRefers = &all // what a cycle sees
	parts := [][]reference{slices.DeleteFunc(slices.Clone(s.refers), func(use reference) bool { return use.symbol == "" })}
	for _, in := range instancesIn(s.value) {
		parts[0] = append(parts[0], reference{referent{in, ""}, in.symbol(), !is[family](s.value)})
	}
	for _, read := range s.reads {
		parts = append(parts, r.usedBy(read))
	}
	if parts = slices.DeleteFunc(parts, func(part []reference) bool { return len(part) == 0 }); len(parts) == 1 {
		all = parts[0]
		return all
	}
	seen := map[referent]bool{}
	for _, part := range parts {
		for _, use := range part {
			if !seen[use.referent] {
				seen[use.referent], all = true, append(all, use)
			}
		}
	}
	return all
}

// instancesIn returns the resources that the reference to a block gives.
func instancesIn(v value) (found []*instance) {
	for _, o := range optionsOf(v) {
		members := []value{o.value}
		if all, ok := o.value.(family); ok {
			members = []value{all.member}
		} else if items, ok := o.value.(list); ok {
			members = items
		} else if fields, ok := o.value.(object); ok {
			members = nil
			for _, key := range fields.keys() {
				members = append(members, fields[key])
			}
		}
		for _, member := range members {
			if in, ok := member.(*instance); ok && in.block.Type == "resource" {
				found = append(found, in)
			}
		}
	}
	return found
}
