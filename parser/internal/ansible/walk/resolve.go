package walk

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
)

// addLibrary loads the modules beside a playbook or in a role. Ansible then offers them to every later task.
func (w *walker) addLibrary(holder string) {
	if !w.host.libraries[holder] {
		w.host.libraries[holder] = true
		w.host.localModules = eval.Union(w.host.localModules, w.Library(path.Join(holder, "library")))
	}
}

// resolve returns the full name of a module, and its record if it has one. A short name is looked for in the
// search list, then among the project's own modules, and then among the builtin ones.
func (w *walker) resolve(s site, written string) (string, *modules.Module) {
	short, isLegacy := strings.CutPrefix(written, "ansible.legacy.")
	if strings.Contains(short, ".") {
		return modules.Resolve(written, nil)
	}
	if !isLegacy {
		for _, collection := range s.searchList {
			if name, module := modules.Resolve(collection+"."+short, nil); module != nil || w.HasModule(collection, short, s.scope.Play.Dir) {
				return name, module
			}
		}
	}
	if slices.Contains(w.host.localModules, short) {
		return "ansible.legacy." + short, nil
	}
	return modules.Resolve(short, nil)
}
