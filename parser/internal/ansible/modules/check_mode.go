package modules

import "strings"

// A CheckSupport is what a module does under --check.
type CheckSupport int

// The kinds of support. A module without a record is taken to rehearse, unless it is listed below.
const (
	Rehearses    CheckSupport = iota // it tells what it would change
	Skips                            // it does not run, and its result holds only a status
	Refuses                          // as Skips, and its action ends the task before any until
	SkipsCommand                     // it does not run, and its result has rc 0 and empty output
)

// unrecordedSupport covers the modules without a record, from their code in the releases that collections names. They go
// by short name, as passiveModules do.
var unrecordedSupport = map[string]CheckSupport{
	"fetch": Refuses, "uri": Refuses, "expect": Skips, "wait_for": Skips, "wait_for_connection": Skips,
	"docker_container_exec": Skips, "mysql_query": Skips, "mysql_replication": Skips, "postgresql_script": Skips,
}

// UnderCheck returns what the task's module does under --check. With creates or removes a command answers for itself.
func (t *Task) UnderCheck() CheckSupport {
	name := t.Owner.Type
	if t.Module.Name == "" {
		return unrecordedSupport[name[strings.LastIndexByte(name, '.')+1:]]
	}
	if t.Module.checksPaths && (t.Owner.Args["creates"].Value.IsSet() || t.Owner.Args["removes"].Value.IsSet()) {
		return Rehearses
	}
	return t.Module.underCheck
}
