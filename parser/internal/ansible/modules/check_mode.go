package modules

import "strings"

// A CheckSupport is what a module does under --check.
type CheckSupport int

// The kinds of support. A module without a record is taken to rehearse, unless it is listed below.
const (
	Rehearses    CheckSupport = iota // it tells what it would change
	Skips                            // it does not run, and its result holds only a status
	SkipsCommand                     // it does not run, and its result has rc 0 and empty output
)

// skippedModules are those without a record that do not pass supports_check_mode, or whose action refuses to run, in the
// releases that collections names. They go by short name, as passiveModules do.
const skippedModules = `expect fetch uri wait_for wait_for_connection
	docker_container_exec mysql_query mysql_replication postgresql_script`

// UnderCheck returns what the task's module does under --check. With creates or removes a command answers for itself.
func (t *Task) UnderCheck() CheckSupport {
	name := t.Owner.Type
	if t.Module.Name == "" && hasWord(skippedModules, name[strings.LastIndexByte(name, '.')+1:]) {
		return Skips
	}
	if t.Module.checksPaths && (t.Owner.Args["creates"].Value.IsSet() || t.Owner.Args["removes"].Value.IsSet()) {
		return Rehearses
	}
	return t.Module.underCheck
}
