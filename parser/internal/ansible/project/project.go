// Package project finds a project's playbooks, roles, collections and libraries, and the files that they name. It
// parses each file once, and evaluates nothing.
package project

import (
	"path"
	"slices"

	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// Options are those of parser.Options that bear on Ansible.
type Options struct {
	Inventories, ExtraVars []string
	RolesPaths             []string
	Together               [][]string
	Possible, Trace        bool
	Inspect                bool
}

// Sources holds the parsed files. It outlives a project, since each entry depends on one file only.
type Sources struct {
	Tree      *source.Tree
	VarFiles  *vars.Loader
	kinds     parallel.Memo[string, FileKind]
	taskFiles parallel.Memo[string, []*syntax.Task]
	playFiles parallel.Memo[string, []*syntax.Play]
}

// NewSources returns sources that have read nothing yet.
func NewSources(tree *source.Tree) *Sources {
	return &Sources{Tree: tree, VarFiles: vars.NewLoader(tree)}
}

// A Project holds for as long as no variable file changes and no file comes or goes. It is safe for concurrent use.
type Project struct {
	*Sources
	Options
	Settings *settings.Reader
	// Extra holds the variables of Options.ExtraVars.
	Extra vars.Set
	// collections maps "namespace.name" to the folder of a collection that is developed in the project.
	collections map[string]string

	roles            parallel.Memo[RoleKey, *Role]
	found, roleFiles parallel.Memo[fileSearch, string]
	roleSearches     parallel.Memo[roleSearch, string]
	moduleSearches   parallel.Memo[moduleSearch, foundModule]
	inventories      parallel.Memo[[2]string, foundInventories]
	libraries        parallel.Memo[string, []string]
}

// New fails for extra variables that cannot be read.
func New(files *Sources, options Options) (*Project, error) {
	p := &Project{Sources: files, Options: options, Settings: settings.NewReader(files.Tree)}
	for _, text := range p.ExtraVars {
		set, err := p.ParseExtraVars(text)
		if err != nil {
			return nil, err
		}
		p.Extra = vars.Merge(p.Extra, set)
	}
	return p, nil
}

// Snapshot returns a project that only finds roles and files and reads them, as they are now.
func (p *Project) Snapshot() *Project {
	tree := p.Tree.Snapshot()
	return &Project{
		Sources: &Sources{Tree: tree}, Options: Options{RolesPaths: p.RolesPaths}, Settings: settings.NewReader(tree), Extra: p.Extra, collections: p.collections,
	}
}

// syntaxOf returns a reader for a file that Ansible would read, and the file's content.
func (s *Sources) syntaxOf(name string) (syntax.Reader, *yaml.Node) {
	doc := s.Tree.Use(name)
	return syntax.Reader{File: doc.File, Report: s.Tree.Report}, doc.Root
}

// TasksIn returns the tasks of a file, the same ones until it changes.
func (s *Sources) TasksIn(name string) []*syntax.Task {
	return s.taskFiles.Get(s.Tree.Real(name), func() []*syntax.Task {
		reader, root := s.syntaxOf(name)
		return reader.Tasks(root)
	})
}

// PlaysIn returns the entries of a playbook, the same ones until it changes.
func (s *Sources) PlaysIn(name string) []*syntax.Play {
	return s.playFiles.Get(s.Tree.Real(name), func() []*syntax.Play {
		reader, root := s.syntaxOf(name)
		s.Tree.Count("playbook", reader.File.Path)
		return reader.Plays(root)
	})
}

// Forget drops what was parsed at a changed path. It returns what the file was, and the tasks that it held.
func (s *Sources) Forget(change source.Change) (FileKind, []*syntax.Task) {
	kind, tasks := s.kinds.Take(change.Path), s.taskFiles.Take(change.Path)
	for _, play := range s.playFiles.Take(change.Path) {
		tasks = slices.Concat(tasks, play.PreTasks, play.Tasks, play.PostTasks, play.Handlers)
	}
	if change.Reshapes {
		s.taskFiles.Forget(change.Covers)
		s.playFiles.Forget(change.Covers)
		if !IsForeign(change.Path) {
			s.kinds.Clear()
		}
	}
	return kind, tasks
}

// IsForeign reports whether a file is of a kind that no search of Ansible's finds outside a role's own folders.
func IsForeign(name string) bool {
	return slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl", ".md", ".rst"}, path.Ext(name))
}
