package dangling

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// overrides returns the definitions of the variables whose last reader the change took.
func (s *search) overrides() (found []Reference) {
	lost, undeclared := s.lost(graph.VariableName, isRead), s.lost(graph.VariableName, is(graph.Declares))
	// A read in another role does not settle it, since a parameter is for one role.
	maps.DeleteFunc(lost, func(_ string, reads []graph.Name) bool {
		return slices.ContainsFunc(s.after.byKind[graph.VariableName][reads[0].Text], func(n graph.Name) bool {
			return isRead(n) && (n.Role == "" || n.Role == reads[0].Role)
		})
	})
	current := s.current(graph.VariableName, lost.keys())
	for _, name := range lost.keys() {
		left := s.unread(current[name], lost[name])
		if left == nil {
			continue
		}
		o := override{search: s, reads: lost[name], names: current[name], successor: s.successor(slices.Concat(lost[name], undeclared[name]))}
		for _, def := range left {
			if ref, ok := o.judge(def); ok {
				found = append(found, ref)
			}
		}
	}
	return found
}

// unread returns the definitions among the places of one variable that no reader is left for.
func (s *search) unread(names, lost []graph.Name) []graph.Name {
	readers := filter(names, is(graph.Needs, graph.Tolerates, graph.Checks, graph.MayRead))
	return filter(names, func(def graph.Name) bool {
		if !isDefinition(def) || readers == nil {
			return isDefinition(def)
		}
		callee, ok := first(lost, func(read graph.Name) bool { return isCallOf(def, read.Role) })
		return ok && !s.callsRoles(callee.Role) && !slices.ContainsFunc(readers, func(read graph.Name) bool {
			// A variable's value is evaluated where it is used, and the vars of a role entry may outlast it.
			return read.Role == "" || read.Role == callee.Role || read.Holder != "" || slices.ContainsFunc(s.now.Names.In(fileOf(def)), func(call graph.Name) bool {
				return call.Kind == graph.RoleName && keyOf(call) == stem(read.Role)
			})
		})
	})
}

func isCallOf(def graph.Name, role string) bool {
	return def.Callee != "" && role != "" && keyOf(graph.Name{Kind: graph.RoleName, Text: def.Callee}) == stem(role)
}

// callsRoles reports whether a role may hand its parameters on.
func (s *search) callsRoles(role string) bool {
	return slices.ContainsFunc(s.namesBelow(role), func(n graph.Name) bool {
		return n.Kind == graph.RoleName || n.Kind == graph.FileName && (strings.Contains(n.Text, "../") || strings.Contains(n.Text, "roles/"))
	})
}

func (s *search) namesBelow(unit string) (names []graph.Name) {
	for _, file := range s.now.Names.Files() {
		if isWithin(file, unit) {
			names = append(names, s.now.Names.In(file)...)
		}
	}
	return names
}

// An override is a variable that has lost its readers.
type override struct {
	*search
	// reads are those that went, and names holds all its places now.
	reads, names []graph.Name
	successor    string
}

func (o override) judge(def graph.Name) (ref Reference, ok bool) {
	read, ok := first(o.reads, func(read graph.Name) bool { return o.reached(def, read) })
	ref = Reference{Name: def, Was: read, Successor: o.successor}
	switch {
	case !ok:
	case o.successor != "":
		ref.Default, _ = first(o.successorsPlaces(read), is(graph.Declares))
		ref.Excuse = o.excuseOfRename(ref)
		// What a role sets for itself misleads nobody, unless the new name lacks it.
		ok = def.Use == graph.Gives || ref.Excuse == "" && (def.Role == read.Role || def.Use != graph.Declares)
	default:
		ok = def.Use == graph.Gives
		if !o.now.Names.Exists(unitOf(read)) {
			ref.Gone = unitOf(read)
		}
		ref.Excuse = o.excuseOfDrop(def, read)
	}
	if ok {
		ref.Doubt = o.doubt(def, read)
	}
	return ref, ok
}

// successorsPlaces returns those in the changed files, and in the role of the reader.
func (o override) successorsPlaces(read graph.Name) []graph.Name {
	return slices.Concat(filter(o.namesBelow(unitOf(read)), func(n graph.Name) bool { return n.Kind == read.Kind && n.Text == o.successor }),
		o.after.byKind[read.Kind][o.successor])
}

// reached reports whether a definition may have been what a read got. One in a play or a task holds only in its runs.
func (o override) reached(def, read graph.Name) bool {
	if o.code(def) == nil || unitOf(def) == unitOf(read) || isCallOf(def, read.Role) || read.Holder != "" || read.Role == "" && graph.IsTemplateFile(fileOf(read)) {
		return true
	}
	return slices.ContainsFunc(o.then.Runs, func(run *graph.Run) bool {
		return run.Tool == graph.Ansible && o.enters(run, fileOf(def)) && o.enters(run, unitOf(read))
	})
}

func (s *search) excuseOfRename(ref Reference) string {
	def, names := ref.Name, s.now.Names
	count := func(name string, of graph.Names) int {
		return len(filter(of.In(fileOf(def)), func(n graph.Name) bool { return n.Kind == def.Kind && n.Text == name && n.Use == def.Use }))
	}
	switch left := count(def.Text, names); {
	case left >= count(def.Text, s.then.Names) && count(ref.Successor, names) >= left:
		return "the new name is set here too"
	case sameValue(def, ref.Default):
		return "that is the same value"
	}
	return ""
}

func (o override) excuseOfDrop(def, read graph.Name) string {
	fallback, hadDefault := first(slices.Concat(o.before.byKind[def.Kind][def.Text], o.names), is(graph.Declares))
	switch {
	case !slices.ContainsFunc(o.reads, func(read graph.Name) bool { return o.now.Names.Exists(fileOf(read)) }):
		return "what read it is deleted"
	case sameValue(def, fallback):
		return "it only repeated the default"
	case !hadDefault && read.Use == graph.Needs && (read.Role == "" || read.Role == def.Role):
		return "it overrode no default"
	}
	return ""
}

// doubt tells what else may read the variable. After a rename, the role has lost the value whatever an old role of
// somebody else's makes of it.
func (o override) doubt(def, read graph.Name) string {
	if isCallOf(def, read.Role) && !o.callsRoles(read.Role) {
		return o.lookUp(def.Text, read, func(n graph.Name) bool { return n.Role == "" || n.Role == read.Role })
	}
	if role := o.missingRole(o.successor != ""); role != "" {
		return "role " + role + " is not installed, and may read it"
	}
	return o.lookUp(def.Text, read, func(graph.Name) bool { return true })
}

// lookUp tells of a look-up by a computed name that may find the variable.
func (o override) lookUp(name string, read graph.Name, isInSight func(graph.Name) bool) string {
	var open []graph.Name
	for _, n := range o.computed() {
		switch {
		case n.Kind != graph.VariableName || n.Use != graph.MayRead || !n.Fits(name) || !isInSight(n):
		// A name that is all computed comes from somewhere else.
		case strings.Trim(n.Text, "_^$.*+") == "" && (unitOf(n) != unitOf(read) || o.successor != ""):
			open = append(open, n)
		default:
			return fileOf(n) + " looks variables up by a computed name"
		}
	}
	spelt, isSpelt := first(o.names, is(graph.Spells))
	for i := 0; !isSpelt && i < len(open); i++ {
		spelt, isSpelt = first(o.namesBelow(unitOf(open[i])), func(n graph.Name) bool { return n.Use == graph.Spells && n.Fits != nil && n.Fits(name) })
	}
	if isSpelt && (open != nil || slices.ContainsFunc(o.namesBelow(unitOf(spelt)), func(n graph.Name) bool { return n.Text == "hostvars" })) {
		return fileOf(spelt) + " may name it for a look-up"
	}
	return ""
}
