// Package modules knows what each Ansible module claims. A module is one row: its names, the other spellings of its
// arguments, and a function from the evaluated arguments to claims.
//
// The facts come from each module's documentation page, and from runs of ansible-core 2.20.
package modules

import (
	"slices"
	"strings"
)

// A Module is one row of the table.
type Module struct {
	// Name is the full name. The part after the last dot also names the module.
	Name string
	// otherNames are redirects and older names.
	otherNames []string
	// aliases maps other spellings of arguments to the canonical one.
	aliases map[string]string
	// DefaultsFrom lists further keys of module_defaults that apply: action groups, and modules it hands over to.
	DefaultsFrom []string
	// FromEnvironment maps environment variables to the arguments that they stand in for.
	FromEnvironment map[string]string
	// hidden lists the arguments that hold a secret or a file's content.
	hidden []string
	// settings lists the arguments that are short settings here, and free text in other modules.
	settings []string
	// isCommand marks a module that reports a change whatever it finds.
	isCommand bool
	claims    func(*call)
}

var byName = index(slices.Concat(
	fileModules, editModules, readers, commands, packageModules, cloudModules,
	accountModules, serviceModules, cronModules, kernelModules, firewallModules, systemModules, downloadModules, repositoryModules,
))

func index(rows []*Module) map[string]*Module {
	all := map[string]*Module{}
	for _, row := range rows {
		for _, name := range append([]string{row.Name}, row.otherNames...) {
			all[name] = row
			all[name[strings.LastIndex(name, ".")+1:]] = row
		}
	}
	return all
}

// Lookup returns the module of a short or full name, or nil for one that is not in the table.
func Lookup(name string) *Module { return byName[name] }

// Canonical returns the name under which an argument is kept.
func (m *Module) Canonical(argument string) string {
	if canonical, ok := m.aliases[argument]; ok {
		return canonical
	}
	return argument
}

// Hides reports whether no output may quote an argument.
func (m *Module) Hides(argument string) bool { return slices.Contains(m.hidden, argument) }

// Settles reports whether the module changes nothing on a host that is already right.
func (m *Module) Settles() bool { return !m.isCommand }

// readers claim nothing. The walk needs their arguments for their results.
var readers = []*Module{
	{Name: "ansible.builtin.stat", aliases: map[string]string{"dest": "path", "name": "path"}},
	{Name: "ansible.builtin.tempfile"},
	{Name: "ansible.builtin.find", aliases: map[string]string{
		"path": "paths", "name": "paths", "pattern": "patterns", "exclude": "excludes",
	}},
}
