// Package ansible is an abstract interpreter of playbooks. It walks each one in execution order, once per class of
// hosts, and turns the tasks it meets into owners.
package ansible

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/parallel"
	"github.com/driftvet/driftvet/internal/yaml"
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
	Possible               bool
}

// A Loader turns a project's Ansible into runs, again after each change.
type Loader struct {
	Options
	tree *source.Tree
	// These caches are safe for concurrent use, and each entry depends on one file only.
	templates templates
	kinds     parallel.Memo[string, fileKind]
	taskFiles parallel.Memo[string, []*syntax.Task]
	playFiles parallel.Memo[string, []*syntax.Play]
	// lookedUp holds the files that expressions read. Results are shared, so no one playbook is known to need them.
	lookedUp parallel.Memo[string, bool]
	loader   *vars.Loader
	walkers  walkerPool

	// loads counts the loads that have been finished, and editions the projects that have been made.
	loads, editions int
	project         *project
	outcomes        map[string]*outcome
	// dropped holds, until the next Load, the outcomes that read an edited task file.
	dropped map[string]*outcome
	// previews holds, for each task file that was edited since the last Load, a playbook that entered it.
	previews map[string]*playbook
}

// A project is what all walks share for as long as no variable file changes. Its caches are safe for concurrent use.
type project struct {
	*Loader
	// edition differs from that of every earlier project.
	edition   int
	settings  *settings.Reader
	extraVars vars.Set
	// collections maps "namespace.name" to the folder of a collection that is developed in the project.
	collections map[string]string
	// selectors is set only for hypothetical runs.
	selectors map[string]bool

	volatile         *volatileWords
	roles            parallel.Memo[roleKey, *role]
	fits             parallel.Memo[[2]string, []candidate]
	found, roleFiles parallel.Memo[fileSearch, string]
	roleSearches     parallel.Memo[roleSearch, string]
}

// NewLoader returns a loader that has read nothing yet.
func NewLoader(tree *source.Tree, options Options) *Loader {
	return &Loader{
		Options: options, tree: tree, loader: vars.NewLoader(tree),
		outcomes: map[string]*outcome{}, dropped: map[string]*outcome{},
	}
}

func (l *Loader) newProject() *project {
	l.editions++
	return &project{Loader: l, edition: l.editions, settings: settings.NewReader(l.tree), volatile: &volatileWords{}}
}

// Load returns the runs of every playbook, and of the roles and task files that no playbook reaches.
func (l *Loader) Load(ctx context.Context) ([]*graph.Run, error) {
	if l.project == nil {
		l.project = l.newProject()
	}
	p := l.project
	if err := p.readExtraVars(); err != nil {
		return nil, err
	}
	found, err := p.discover(ctx)
	if err != nil {
		return nil, err
	}
	if p.Possible {
		p.selectors = findSelectors(p.volatile.documents)
	}
	var runs []*graph.Run
	// Each stage takes what the earlier ones did not reach.
	for _, stage := range []func(*discovery) []*playbook{p.rootPlaybooks, p.loneRoles, p.fragments} {
		books := stage(found)
		if err := p.walkAll(ctx, books); err != nil {
			return nil, err
		}
		for _, book := range books {
			if book.isOnlyAPart(l.outcomes[book.entry].runs) {
				continue
			}
			runs = append(runs, l.outcomes[book.entry].runs...)
			for name, how := range l.outcomes[book.entry].touched {
				found.reached[name] = found.reached[name] || how == isEntered
			}
		}
	}
	l.previews = nil
	clear(l.dropped)
	if l.loads++; l.loads%loadsPerSweep == 0 {
		l.walkers.sweep()
	}
	return runs, nil
}

// walkAll gives each playbook an outcome, the longest first so that no core is left with one at the end.
func (p *project) walkAll(ctx context.Context, books []*playbook) error {
	books = slices.DeleteFunc(slices.Clone(books), func(book *playbook) bool { return p.outcomes[book.entry] != nil })
	slices.SortStableFunc(books, func(a, b *playbook) int { return len(b.plays) - len(a.plays) })
	results, errs := make([]*outcome, len(books)), make([]error, len(books))
	err := parallel.Each(ctx, books, func(i int, book *playbook) {
		results[i], errs[i] = p.walk(ctx, book, p.reusableHosts(book))
	})
	if err = errors.Join(err, firstError(errs)); err != nil {
		return err
	}
	for i, book := range books {
		p.outcomes[book.entry] = results[i]
	}
	return nil
}

func firstError(errs []error) error {
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	return nil
}

func (p *project) readExtraVars() error {
	if p.extraVars.Defs != nil {
		return nil
	}
	var all vars.Set
	for _, text := range p.ExtraVars {
		set, err := p.parseExtraVars(text)
		if err != nil {
			return err
		}
		all = vars.Merge(all, set)
	}
	p.extraVars = all
	return nil
}

// parseExtraVars never quotes its argument in an error, since people pass passwords this way.
func (p *project) parseExtraVars(text string) (vars.Set, error) {
	if name, isFile := strings.CutPrefix(text, "@"); isFile {
		if !p.tree.IsFile(name) {
			return vars.Set{}, fmt.Errorf("extra variables: no file %s", name)
		}
		return p.loader.Load(name), nil
	}
	file := &graph.File{Path: "--extra-vars", Text: text, Untracked: true}
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		docs, err := yaml.Parse(text)
		if err != nil || len(docs) != 1 || docs[0].Kind != yaml.Mapping {
			return vars.Set{}, errors.New("extra variables: expected a mapping in YAML or JSON")
		}
		return vars.FromMapping(file, docs[0]), nil
	}
	set := vars.Set{Defs: map[string]*vars.Def{}}
	for _, arg := range (syntax.Reader{File: file}).KeyValues() {
		if arg.Name == syntax.FreeForm {
			return set, errors.New("extra variables: expected key=value, a mapping or @file")
		}
		set.Defs[arg.Name] = &vars.Def{Name: arg.Name, File: file, Value: arg.Value}
	}
	return set, nil
}

// syntaxOf returns a reader for a file that Ansible would read, and the file's content.
func (p *project) syntaxOf(name string) (syntax.Reader, *yaml.Node) {
	doc := p.tree.Use(name)
	return syntax.Reader{File: doc.File, Report: p.tree.Report}, doc.Root
}

func (p *project) tasksIn(name string) []*syntax.Task {
	return p.taskFiles.Get(p.tree.Real(name), func() []*syntax.Task {
		reader, root := p.syntaxOf(name)
		return reader.Tasks(root)
	})
}

func (p *project) playsIn(name string) []*syntax.Play {
	return p.playFiles.Get(p.tree.Real(name), func() []*syntax.Play {
		reader, root := p.syntaxOf(name)
		p.tree.Count("playbook", reader.File.Path)
		return reader.Plays(root)
	})
}
