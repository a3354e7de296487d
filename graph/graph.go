// Package graph is the model that the parser builds and the rules read: who owns which resource, demanding what,
// under which condition.
//
// Structs may gain fields in later releases, so write their literals with field names.
package graph

import "iter"

// A Graph is everything driftvet understood of one project. It does not change once the parser returns it.
type Graph struct {
	Runs     []*Run
	Problems []Problem
	// Secrets is source text that no output may quote: vault values, no_log arguments, sensitive values and the
	// content of managed files.
	Secrets []Span
	// Read counts the inputs by noun, such as "playbook" or "root module".
	Read map[string]int
	// Files holds, by path, the files that the graph was built from.
	Files map[string]*File
	// Content returns the Demand of one of the graph's claims on the aspect Content. The parser reads and renders only
	// the contents that may conflict; this does so for the rest, from the files that the graph was loaded from, which
	// must still be readable. Goroutines may share it.
	Content func(*Claim) Value
	// Open returns any file of the project as the load saw it, or nil. Goroutines may share it.
	Open func(path string) *File
	// Names is set where the graph was loaded with traces or for inspection.
	Names Names
	// Gaps lists what could not be resolved, so that a clean result never hides that little was understood.
	Gaps []Gap
	// Code lists, by tool and path, the files that declare tasks or resources, so that those without an owner can be counted.
	Code []*CodeFile
	// Skipped lists the folders that hold code and were not checked, such as a role's tests.
	Skipped []string
}

// A Revision is the project in an earlier state. Its graph shares the runs that did not change with today's.
type Revision struct {
	*Graph
	// Name is how messages refer to it.
	Name string
	// Changed holds each path that differs from the current state.
	Changed map[string]bool
}

// A Problem is a file of ours that cannot be read.
type Problem struct {
	At    Span
	Cause string
}

// A Gap is something the code refers to and the parser could not follow.
type Gap struct {
	Kind string // a noun for the summary, such as "missing role" or "remote module call"
	Name string
	At   Span
	// Limit is set for an "exhausted budget", as in "64 levels of includes". Name is then the Entry of the run.
	Limit string
}

// PurgeGap is the kind of Gap for the purge of a listing that is not followed once a setting behind it is changed.
const PurgeGap = "setting-dependent purge"

// A Tool is the program that applies a run.
type Tool string

// The tools whose code is read.
const (
	Ansible   Tool = "ansible"
	Terraform Tool = "terraform"
)

// A Run is the owners that are applied together, in order: one playbook on one class of hosts, or one root module
// with one set of variable files.
type Run struct {
	Tool Tool
	// Entry is the path of the playbook, role, task file or root module that starts the run.
	Entry string
	// Target says what the run is applied to, such as "group web" or "prod.tfvars". It may be empty.
	Target string
	// Inventory is the path of the inventory, where the playbook is checked with several.
	Inventory string
	// HostsFrom is the name of the inventory, also where there is only one.
	HostsFrom string
	// Invocation is nil for a playbook's plain run. Graph.Commands tells which commands start a run.
	Invocation *Invocation
	// Prompts tells that a play asks for a variable, with vars_prompt.
	Prompts bool
	// VarFiles are the variable files that a root module is given, besides those that it loads by itself.
	VarFiles []string
	// These are set for a root module only. The blocks come from all its modules, and their addresses start at the root.
	Moved    []Moved
	Removed  []Removed
	Imports  []Import
	Backend  *Backend
	Resolver Resolver
	Replay   Replay
	// Accounts gives the id behind the symbol of an account, where a provider configuration allows only one.
	Accounts map[string]string
	// UnreadSource is the address of a Terragrunt unit's module, if that is not at hand. One owner then stands for all that
	// the module declares, under an address that no state has.
	UnreadSource string
	// Excluded marks a Terragrunt unit that is, or may be, left out when the units are applied.
	Excluded bool
	// Hosts holds the sorted names of the hosts. It is empty where no inventory lists them.
	Hosts []string
	// Groups holds the sorted names of the inventory's groups that the hosts are in, with their parents and without "all".
	Groups []string
	// Hypothetical marks a run that needs a default to be overridden or two groups to share a host. What is found
	// only there is no more than possible.
	Hypothetical bool
	// Fragment marks a task file that nothing provably includes. Its context is unknown, so it is judged only by
	// itself.
	Fragment bool
	// LoneRole marks a role that no playbook uses, and that is run by itself with its defaults.
	LoneRole bool
	Owners   []*Owner
	// Stats gives the task behind each symbol for whether a path exists, where the run's own claims do not tell.
	Stats map[string]*Owner
	// Misreadings is what the tasks make, under --check, of the results of those that it skips.
	Misreadings []Misreading
	// TaggedPurges holds the purges that differ, or may, when the run is made with only one of their tags.
	TaggedPurges []TaggedPurge
	// Pins is what the project says about the versions of the collections that this run loads.
	Pins []Pin
	// Sights is set where the graph was loaded for inspection. It yields, in the run's order, at least those that bear on a file.
	Sights func(path string) iter.Seq[Sight]
}

// Where completes "it runs ..." with the target and the entry point.
func (r *Run) Where() string {
	switch {
	case r.Tool == Terraform && r.Target != "":
		return "in " + r.Entry + ", with " + r.Target
	case r.Tool == Terraform:
		return "in " + r.Entry
	case r.IsChosen():
		return "on " + r.Target + ", through " + r.Entry + " with " + r.Invocation.Choice
	case r.Target != "":
		return "on " + r.Target + ", through " + r.Entry
	case r.Fragment:
		return "wherever " + r.Entry + " is included"
	}
	return "with the defaults of " + r.Entry
}

// A Pin is one statement about the version of an Ansible collection.
type Pin struct {
	Collection string // such as "kubernetes.core"
	Source     PinSource
	// Versions is a version or a range in Galaxy's notation, such as "5.3.0" or ">=5.0.0,<6.0.0"; "*" admits all.
	Versions string
	At       Span
	// StrayInstall is the command that installs a requirement where Ansible does not look, if there is one.
	StrayInstall Span
}

// A PinSource tells how a pin bears on the copy that Ansible loads.
type PinSource int

// The sources of a pin, in the order in which Ansible searches the copies they describe.
const (
	Vendored PinSource = iota // a copy in the project, first on the search path
	Required                  // requirements.yml or galaxy.yml
	Bundled                   // the copy inside the pinned ansible package
)
