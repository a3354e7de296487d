package dangling

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// variables returns the reads that fail without a definition that the change took.
func (s *search) variables() (found []Reference) {
	lost := s.lost(graph.VariableName, isDefinition)
	current := s.current(graph.VariableName, lost.keys())
	for _, name := range lost.keys() {
		names := current[name]
		reads := filter(names, func(n graph.Name) bool { return n.Use == graph.Needs && !isProvidedFor(n, names) })
		if reads == nil {
			continue
		}
		v := &variable{search: s, lost: lost[name], names: names, successor: s.successor(lost[name])}
		v.findFailures(reads)
		for _, read := range reads {
			if ref, ok := v.judge(read); ok {
				found = append(found, ref)
			}
		}
	}
	return found
}

// isProvidedFor reports whether a read has a default left, or may lie behind a test of its variable.
func isProvidedFor(read graph.Name, names []graph.Name) bool {
	return slices.ContainsFunc(names, func(n graph.Name) bool {
		return n.Use == graph.Checks && (n.Role == "" || read.Role == "" || n.Role == read.Role) ||
			(n.Use == graph.Declares || n.Use == graph.Keeps) && n.Role == read.Role && stem(fileOf(n)) == "main"
	})
}

// A variable is one that has lost definitions.
type variable struct {
	*search
	lost, names []graph.Name
	successor   string
	// failures holds the reads at which a run now has no value, and had one.
	failures map[graph.Span]bool
}

func (v *variable) judge(read graph.Name) (Reference, bool) {
	def, isOwn := first(v.lost, func(def graph.Name) bool { return unitOf(def) == unitOf(read) })
	if !isOwn {
		def = v.lost[0]
	}
	ref := Reference{Name: read, Was: def, Successor: v.successor}
	switch {
	case v.isSetForEachSystem():
		return ref, false
	case v.failures[read.At]:
	case slices.ContainsFunc(v.names, func(n graph.Name) bool { return n.Use.IsDefinition() }):
		return ref, false
	// Whoever deletes a value may have turned off, or no longer use, what asks for it.
	case !isOwn && v.successor == "" && (def.Use != graph.Declares || !v.now.Names.Exists(def.Role)):
		ref.Doubt = "no run is known to get here without a value"
	default:
		ref.Doubt = v.doubt(read)
	}
	ref.Excuse = v.excuse(read, def)
	return ref, true
}

// isSetForEachSystem reports whether the change moved the variable into several files of a folder of variables. It then
// lacks a value only on the hosts for which there is no file.
func (v *variable) isSetForEachSystem() bool {
	files := map[string]bool{}
	for _, n := range filter(v.names, isDefinition) {
		if file := fileOf(n); v.then.Changed[file] && path.Base(path.Dir(file)) == "vars" && n.Role == v.lost[0].Role {
			files[file] = true
		}
	}
	return len(files) > 1
}

// doubt tells what else may define the variable. After a rename, only what the change wrote can stand in for the old name.
func (v *variable) doubt(read graph.Name) string {
	isRenamed := v.successor != ""
	for _, n := range v.computed() {
		isInSight := n.Role == "" || n.Role == read.Role || n.Use == graph.Sets && n.Text != ""
		if n.Kind == graph.VariableName && n.Use.IsDefinition() && n.Fits(read.Text) && isInSight && (!isRenamed || n.Text != "" || v.then.Changed[fileOf(n)]) {
			return fileOf(n) + " may define it"
		}
	}
	if role := v.missingRole(true); role != "" {
		return "role " + role + " is not installed, and may define it"
	}
	for _, gap := range v.now.Gaps {
		if !isRenamed && (gap.Kind == "dynamic inventory" || gap.Kind == "unmodelled plugin folder") {
			return gap.Name + " may define it"
		}
	}
	return ""
}

func (v *variable) excuse(read, def graph.Name) string {
	if regexp.MustCompile(`(?m)^\s*#\s*`+regexp.QuoteMeta(def.Text)+`\s*:`).MatchString(v.now.Names.Text(fileOf(def))) && def.Use == graph.Declares {
		return "its default is now a comment, so it may be meant to be required"
	}
	if read.Holder != "" && !strings.HasPrefix(read.Holder, "ansible_") &&
		!slices.ContainsFunc(v.current(graph.VariableName, []string{read.Holder})[read.Holder], is(graph.Needs, graph.Tolerates, graph.MayRead, graph.Spells)) {
		return "nothing names " + read.Holder + ", whose value this is"
	}
	return v.excuseOfFile(read)
}

// excuseOfFile tells of a template or a file of tasks that is not used.
func (s *search) excuseOfFile(n graph.Name) string {
	base, isUnused := path.Base(fileOf(n)), false
	if code := s.code(n); code != nil {
		isUnused = n.Role != "" && !code.Walked && !code.InIdleRole && code.Includes == nil
	} else if graph.IsTemplateFile(fileOf(n)) && n.Role != "" {
		isUnused = !slices.ContainsFunc(s.namesBelow(n.Role), func(use graph.Name) bool {
			return use.Kind == graph.FileName && use.Folder == "templates" && use.Fits != nil
		}) && !slices.ContainsFunc(s.holding(graph.FileName, []string{base}), func(file string) bool {
			return file != fileOf(n) && strings.Contains(s.now.Names.Text(file), base)
		})
	}
	if isUnused {
		return "nothing names this file"
	}
	return ""
}

// findFailures asks the tasks near some reads what they get for the variable.
func (v *variable) findFailures(reads []graph.Name) {
	v.failures = map[graph.Span]bool{}
	units := v.unitsBehind(reads)
	// A role's default serves its features too. What a user gives may go when a feature is turned off.
	hadDefault := slices.ContainsFunc(v.lost, is(graph.Declares, graph.Keeps))
	for _, run := range v.changedRuns {
		for _, owner := range run.Owners {
			if owner.Dependencies == nil || run.Hypothetical || owner.MayFail || len(owner.Setup) > 0 && !hadDefault ||
				!slices.ContainsFunc(units, func(unit string) bool { return isWithin(owner.At.File.Path, unit) }) {
				continue
			}
			v.noteFailures(owner, reads)
		}
		if len(v.failures) == len(reads) {
			return
		}
	}
}

func (v *variable) noteFailures(owner *graph.Owner, reads []graph.Name) {
	name, all := reads[0].Text, owner.Dependencies()
	i := slices.IndexFunc(all, func(d graph.Dependency) bool { return d.Name == name && d.Undefined })
	if i < 0 || !v.hadValue(owner, name) {
		return
	}
	for _, read := range reads {
		isOnTheWay := all[i].Decides && (fileOf(read) == owner.At.File.Path ||
			slices.ContainsFunc(owner.Chain(), func(step *graph.Step) bool { return step.At.File != nil && step.At.File.Path == fileOf(read) }))
		if isOnTheWay || owner.Body.Contains(read.At) || slices.ContainsFunc(all, func(d graph.Dependency) bool { return d.At.Contains(read.At) }) {
			v.failures[read.At] = true
		}
	}
}

// hadValue reports whether a task had a lost definition, on the same hosts in the revision.
func (v *variable) hadValue(owner *graph.Owner, name string) bool {
	isLost := func(d graph.Dependency) bool {
		return d.Name == name && d.At.File != nil && slices.ContainsFunc(v.lost, func(def graph.Name) bool { return fileOf(def) == d.At.File.Path })
	}
	had := false
	for _, run := range filter(v.oldRuns, func(run *graph.Run) bool { return isCounterpart(run, owner.Run) }) {
		for _, old := range run.Owners {
			if old.Name != owner.Name || old.Type != owner.Type || old.At.File.Path != owner.At.File.Path || old.Dependencies == nil {
				continue
			}
			all := old.Dependencies()
			if slices.ContainsFunc(all, func(d graph.Dependency) bool { return d.Name == name && d.Undefined }) {
				return false
			}
			had = had || slices.ContainsFunc(all, isLost)
		}
	}
	return had
}

// isCounterpart reports whether two runs apply one playbook to the same hosts. Their classes change with the variables.
func isCounterpart(old, run *graph.Run) bool {
	return old.Entry == run.Entry && old.HostsFrom == run.HostsFrom && old.InvocationID() == run.InvocationID() && !old.Hypothetical &&
		(old.Target == run.Target || slices.ContainsFunc(old.Hosts, func(host string) bool { return slices.Contains(run.Hosts, host) }))
}

// unitsBehind returns the roles and folders with the tasks that may come to some reads, also through other variables.
func (s *search) unitsBehind(reads []graph.Name) (units []string) {
	seen := map[string]bool{"": true}
	for len(reads) > 0 {
		var holders []string
		for _, read := range reads {
			if read.Role == "" && s.code(read) == nil && read.Holder == "" {
				return []string{"."} // any task may render it
			}
			if units = append(units, unitOf(read)); !seen[read.Holder] {
				seen[read.Holder], holders = true, append(holders, read.Holder)
			}
		}
		current := s.current(graph.VariableName, holders)
		reads = nil
		for _, holder := range holders {
			reads = append(reads, filter(current[holder], is(graph.Needs))...)
		}
	}
	slices.Sort(units)
	return slices.Compact(units)
}
