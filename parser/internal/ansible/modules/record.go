// Package modules knows what each Ansible module claims. One record holds every fact about a module.
package modules

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A Module is the record of one module. Lists of arguments are separated by blanks, and use the canonical names.
type Module struct {
	// Name is the full name, and redirects are other full names.
	Name      string
	redirects []string
	// needsCollection marks a module whose short name ansible-core does not redirect.
	needsCollection bool
	// source is the release whose documentation, code and behaviour the facts come from.
	source string

	// aliases maps what arguments.txt lacks to the canonical name: a former spelling, or one that the record renames.
	aliases map[string]string
	// formerly lists arguments of earlier releases, and undocumented ones, that have no bearing on which object is meant.
	formerly string
	// canonical is made from those two and arguments.txt.
	canonical map[string]string
	// selects is what else tells its object from others. Any argument that is not known may do so too.
	selects []selector
	// readsEnvironment need be set only where the module's own code asks for a variable.
	readsEnvironment bool
	// DefaultsFrom lists further keys of module_defaults that apply: action groups, and modules it hands over to.
	DefaultsFrom []string
	// FromEnvironment maps environment variables to the arguments that they stand in for.
	FromEnvironment map[string]string
	// shows lists the names and short settings, whose evaluated values may be printed. Any other argument is free text.
	shows string
	// No output may quote the secrets, a file's content, or a manifest that holds a Secret.
	secrets, content, manifest string

	// manages is nil for a module that claims nothing, and lists for one that lists no folder.
	manages shape
	lists   func(*call) *Search
	// footing tells what the module fails without, and what it makes besides its claims.
	footing func(*call)
	// throughLinks lists the aspects that it sets on a link's target, unless follow is off.
	throughLinks []graph.Aspect
	// intoFolders marks a module whose dest may be a folder, and usesShell one whose command line a shell expands.
	intoFolders, usesShell bool
	// isForWindows marks a module whose path and dest are Windows paths.
	isForWindows bool
	// store starts the path of the file that holds an entry, where the module chooses the file's name.
	store string

	// underCheck is its support for check mode. checksPaths marks a command that looks at creates and removes there too.
	underCheck  CheckSupport
	checksPaths bool

	// Result and Effect tell what later tasks see of a call.
	Result Result
	Effect Effect
	// SourceFolder is where a relative source is looked for, if that is not "files".
	SourceFolder string
	// WritesFiles marks a module that people loop over a list to fill a folder, and RemovesPath one that empties it.
	WritesFiles, RemovesPath bool

	// identity lists the arguments that a removal repeats, besides those that the shape and selects name, and connects
	// those that it needs to log in.
	identity, connects string
	// narrows gives the arguments that pick one claim's object, where a task may list several.
	narrows func(*graph.Claim) map[string]string
	// removedBy is needed where that is not "state: absent", and removedWith where it takes another module.
	removedBy, removedWith string

	// Facts is made from the record and these traits.
	Facts  *graph.Module
	traits graph.Trait
}

// A shape makes a task's claims. It is data (an entry, packages, a madeFile or a cloudObject) unless the module is special.
type shape interface{ claim(*call) }

type custom func(*call)

func (f custom) claim(c *call) { f(c) }

// A Result tells what a registered result holds besides the usual fields.
type Result int

// The kinds of results.
const (
	StatResult      Result = iota + 1 // stat describes the path argument
	TemporaryResult                   // path is a new temporary one
	PathResult                        // path and dest are the path argument
	DestResult                        // path and dest are the dest argument, unless that is a folder
)

// An Effect is what a module does to the play, and not to a host.
type Effect int

// The effects.
const (
	SetsFacts Effect = iota + 1
	LoadsVars
	GroupsHosts
	ControlsPlay
	Asserts
	Fails
	Observes // it only prints, waits or gathers
)

// collections holds what all the records of a collection share.
var collections = map[string]Module{
	"ansible.builtin":       {source: "ansible-core 2.20", formerly: formerFileArguments},
	"ansible.posix":         {source: "ansible.posix 2.1"},
	"ansible.windows":       {source: "ansible.windows 3.3", isForWindows: true},
	"community.windows":     {source: "community.windows 3.1", isForWindows: true},
	"community.crypto":      cryptoCollection,
	"community.libvirt":     {source: "community.libvirt 2.1", selects: []selector{{by: "uri=qemu:///system", isLoose: true}}},
	"community.mongodb":     mongodbCollection,
	"community.mysql":       mysqlCollection,
	"community.postgresql":  postgresqlCollection,
	"community.rabbitmq":    rabbitmqCollection,
	"chocolatey.chocolatey": {source: "chocolatey.chocolatey 1.5"},
	"community.docker":      dockerCollection,
	"community.general":     {source: "community.general 12.4", formerly: formerFileArguments},
	"containers.podman":     podmanCollection,
	"amazon.aws":            awsCollection,
	"azure.azcollection":    azureCollection,
	"kubernetes.core":       kubernetesCollection,
}

var records = slices.Concat(
	coreModules, fileModules, editModules, downloadModules, commandModules, packageModules, repositoryModules, serviceModules,
	containerModules, accountModules, cronModules, kernelModules, firewallModules, systemModules, awsModules, azureModules, kubernetesModules,
	morePackageModules, sourceModules, postgresqlModules, mysqlModules, databaseModules, rabbitmqModules, cryptoModules, madeFileModules,
	iptablesModules, storageModules, engineModules, supervisorModules, accessModules, preferenceModules, synchronizeModules,
	windowsFileModules, windowsModules,
)

var byName = index(records)

func index(records []*Module) map[string]*Module {
	all := map[string]*Module{}
	for _, m := range records {
		m.complete()
		for _, name := range m.names() {
			if all[name] != nil {
				panic(name + " names both " + all[name].Name + " and " + m.Name)
			}
			all[name] = m
		}
	}
	return all
}

// complete adds what the record shares with its collection, and makes Facts.
func (m *Module) complete() {
	shared := collections[m.Name[:strings.LastIndexByte(m.Name, '.')]]
	m.source, m.canonical, m.FromEnvironment = shared.source, m.spellings(shared), merged(shared.FromEnvironment, m.FromEnvironment)
	m.selects = slices.Concat(shared.selects, m.selects)
	m.readsEnvironment = m.readsEnvironment || m.FromEnvironment != nil ||
		slices.ContainsFunc(m.selects, func(s selector) bool { return strings.Contains(s.by, "$") })
	m.shows, m.secrets = m.shows+" "+shared.shows, m.secrets+" "+shared.secrets
	switch shape := m.manages.(type) {
	case entry:
		m.shows += " " + shape.naming()
	case madeFile:
		m.shows, m.traits = m.shows+" "+shape.path+" state force "+fileAttributes, m.traits|graph.OwnsFile
	case cloudObject:
		if slices.ContainsFunc(shape.fields, func(f field) bool { return f.path == "tags" }) {
			m.traits |= graph.TakesTags
		}
	}
	m.isForWindows = shared.isForWindows
	m.DefaultsFrom = slices.Concat(shared.DefaultsFrom, m.DefaultsFrom)
	m.connects += " " + shared.connects
	m.Facts = &graph.Module{Traits: m.traits | shared.traits, Undo: m.undo, RemovedBy: m.removal()}
	if p, isManager := m.manages.(packages); isManager {
		m.Facts.Newest, m.Facts.Traits = strings.Fields(p.newest), m.Facts.Traits|graph.Installs
	}
	if m.footing != nil {
		m.Facts.Traits |= graph.HasFooting
	}
}

func merged(shared, own map[string]string) map[string]string {
	if shared == nil {
		return own
	}
	all := maps.Clone(shared)
	maps.Copy(all, own)
	return all
}

const builtin = "ansible.builtin."

// names returns every full name. ansible-core redirects the names of the modules that it once held.
func (m *Module) names() []string {
	names := append([]string{m.Name}, m.redirects...)
	if !m.needsCollection && !strings.HasPrefix(m.Name, builtin) {
		names = append(names, builtin+m.Name[strings.LastIndexByte(m.Name, '.')+1:])
	}
	return names
}

// Resolve finds a module as Ansible does: a short name in the given collections, in order, and then in ansible-core.
// Without a record, it returns the full name where that can be told, and else the name as written.
func Resolve(written string, collections []string) (fullName string, m *Module) {
	name := strings.TrimPrefix(written, "ansible.legacy.")
	if !strings.Contains(written, ".") {
		for _, collection := range collections {
			if m = byName[collection+"."+name]; m != nil {
				return m.Name, m
			}
		}
	}
	if !strings.Contains(name, ".") {
		name = builtin + name
	}
	if m = byName[name]; m != nil {
		return m.Name, m
	}
	if hasWord(otherCoreModules, strings.TrimPrefix(name, builtin)) {
		return name, nil
	}
	return written, nil
}

// TakesCommandLine reports whether a module's free-form argument is a command, and no list of key=value.
func TakesCommandLine(name string) bool {
	_, m := Resolve(name, nil)
	return m != nil && m.Facts.Has(graph.RunsCommand)
}

// Canonical returns the name under which an argument is kept.
func (m *Module) Canonical(argument string) string {
	if canonical, ok := m.canonical[argument]; ok {
		return canonical
	}
	return argument
}

// Settles reports whether the module is known to change nothing on a host that is already right.
func (m *Module) Settles() bool {
	return m.Facts != nil && !m.Facts.Has(graph.RunsCommand) && m.Effect == 0
}

func hasWord(list, word string) bool {
	for own := range strings.FieldsSeq(list) {
		if own == word {
			return true
		}
	}
	return false
}
