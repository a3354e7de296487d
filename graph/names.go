package graph

import (
	"path"
	"strings"
)

// Names tells where the project's text defines and uses names, whether or not a run gets there. It reads and parses a
// file only when asked, and needs the files as Graph.Content does. Goroutines may share it.
type Names interface {
	// Files returns, sorted, the files that may hold names.
	Files() []string
	// Text is empty for a file that cannot be read.
	Text(path string) string
	// Exists reports whether there is a file or a folder.
	Exists(path string) bool
	// In returns the names in a file.
	In(path string) []Name
	// At returns the name that is written at an offset. It also knows each further mention of a variable, and the kinds that In leaves out.
	At(path string, offset int) (Name, bool)
}

// A Name is one place that defines or uses a name.
type Name struct {
	Kind NameKind
	Use  NameUse
	Text string
	// Fits is set where the name is computed. Text then holds what is constant of it.
	Fits func(name string) bool
	// Written is the name that YAML gives a file, a role or a handler, with its Jinja.
	Written string
	// Within is the innermost task around a name that Names.At gave.
	Within Span
	// Fields holds the attributes that follow a variable or an address, up to the one that Names.At was asked for.
	Fields []string
	// At is the name alone, as far as the source spells it out. ValueAt is the value of a definition.
	At, ValueAt Span
	// IsSecret marks a definition whose name or declaration shows its value to be a secret.
	IsSecret bool
	// Role is the folder of the role that holds the file.
	Role string
	// Holder is the variable in whose value a use stands, or the call that has a source.
	Holder string
	// Callee is the role that a parameter is given to, as it is written.
	Callee string
	// Folder is the kind of a file that Ansible looks for, such as "templates". It is empty where the path starts at the
	// folder of the file that names it.
	Folder string
}

// A NameKind is what a name stands for.
type NameKind string

// The kinds of name. An input is a variable of a Terraform module.
const (
	VariableName NameKind = "variable"
	HandlerName  NameKind = "handler"
	FileName     NameKind = "file"
	RoleName     NameKind = "role"
	InputName    NameKind = "input"
	// Only Names.At gives these: a task's module or the source of a call, and Terraform's "var.x", "local.x" or "module.x".
	ModuleName  NameKind = "module"
	AddressName NameKind = "address"
)

// A NameUse is what a place does with a name.
type NameUse byte

// The uses. Those up to MayDefine are definitions.
const (
	// Declares is a role's default, a handler or its topic, a variable block, or a role among the requirements.
	Declares NameUse = iota + 1
	// Keeps is an entry of a role's vars folder.
	Keeps
	// Gives is a value from outside: an inventory, a play, a file of variables, a parameter or a command line.
	Gives
	// Sets is what a task assigns or registers.
	Sets
	// MayDefine is a key in a file that is not known to hold variables. A file that cannot be read fits every name.
	MayDefine
	// Needs fails without a definition, and Tolerates does not.
	Needs
	Tolerates
	// Checks is a condition that asks whether there is a definition, and so may keep the run from other files.
	Checks
	// MayRead is a word in a plugin, or a name that is looked up while running.
	MayRead
	// Spells is text that reads nothing, unless a look-up elsewhere takes it for a name.
	Spells
)

// IsDefinition tells a definition from a use.
func (u NameUse) IsDefinition() bool { return u <= MayDefine }

// IsTemplateFile reports whether a file is named or placed as Ansible's templates are.
func IsTemplateFile(name string) bool {
	extension := path.Ext(name)
	return extension == ".j2" || extension == ".jinja" || extension == ".jinja2" || strings.Contains("/"+name, "/templates/")
}
