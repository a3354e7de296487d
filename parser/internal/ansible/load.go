// Package ansible loads a project's Ansible into runs, and after a change walks again only what read the changed files.
//
// The work is done by three packages, each of which uses only those before it: project, eval and walk.
package ansible

import (
	"context"
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/ansible/walk"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// Options are those of parser.Options that bear on Ansible.
type Options = project.Options

// A Loader turns a project's Ansible into runs, again after each change.
type Loader struct {
	options   Options
	files     *project.Sources
	templates eval.Templates
	walkers   *walk.Pool
	// shared is nil until the project is read, and again after a change to its variables or its layout.
	shared   *eval.Shared
	outcomes map[string]*walk.Outcome
	// dropped holds, until the next Load, the outcomes that read an edited task file.
	dropped map[string]*walk.Outcome
	// previews holds, for each task file that was edited since the last Load, a playbook that entered it.
	previews map[string]*walk.Playbook
	// owners counts those that new walkers made for the whole project.
	owners  int
	content func(*graph.Claim) graph.Value
	taken   *eval.Snapshot
	code    []*graph.CodeFile
}

// NewLoader returns a loader that has read nothing yet.
func NewLoader(tree *source.Tree, options project.Options) *Loader {
	return &Loader{
		options: options, files: project.NewSources(tree), walkers: &walk.Pool{},
		outcomes: map[string]*walk.Outcome{}, dropped: map[string]*walk.Outcome{}, previews: map[string]*walk.Playbook{},
	}
}

// Load returns the runs of every playbook, and of the roles and task files that no playbook reaches. It asks for the
// requests once the files are parsed, and tells their commands which runs they start.
func (l *Loader) Load(ctx context.Context, requests func() []Request) ([]*graph.Run, error) {
	if l.shared == nil {
		p, err := project.New(l.files, l.options)
		if err != nil {
			return nil, err
		}
		l.shared = eval.NewShared(p, &l.templates)
	}
	p := l.shared
	found, err := p.Discover(ctx)
	if err != nil {
		return nil, err
	}
	walkers := l.walkers
	if l.hasReplaced(l.owners) {
		walkers = &walk.Pool{}
	}
	if p.Scan(found.Documents) || walkers != l.walkers {
		l.dropAll()
	}
	taken, finish := p.StartLoad()
	defer finish()
	runs, err := l.walkStages(ctx, walkers, found, requests())
	if err != nil {
		return nil, err
	}
	l.taken, l.content = taken, walk.Content(taken, slices.Collect(maps.Values(l.outcomes)))
	l.code = p.Code(found, l.visits(runs))
	clear(l.previews)
	clear(l.dropped)
	if walkers != l.walkers || l.owners == 0 {
		l.walkers, l.owners = walkers, walkers.Owners()
	}
	return runs, nil
}

// hasReplaced reports whether the walkers have made that many owners besides the project's. The runs of one pool share
// results, so any run that is left keeps alive many that were replaced, and only new walkers and new runs free them. A Load
// starts over at as many as the project has, which at most doubles the work.
func (l *Loader) hasReplaced(owners int) bool {
	const trifle = 1000
	return l.owners > 0 && l.walkers.Owners() > l.owners+max(owners, trifle)
}

func (l *Loader) walkStages(ctx context.Context, walkers *walk.Pool, found *project.Discovery, requests []Request) (runs []*graph.Run, err error) {
	p := l.shared
	plain := walk.RootPlaybooks(p, found)
	started, err := l.resolve(requests, found, plain)
	if err != nil {
		return nil, err
	}
	// Each stage takes what the earlier ones did not reach. Plain runs come first, since a finding is named after its first report.
	for _, stage := range []func() []*walk.Playbook{
		func() []*walk.Playbook { return slices.Concat(plain, started.books) },
		func() []*walk.Playbook { return walk.Alone(p.LoneRoles(found)) },
		func() []*walk.Playbook { return walk.Alone(p.Fragments(found)) },
	} {
		books := stage()
		if err := l.walkAll(ctx, walkers, books); err != nil {
			return nil, err
		}
		for _, book := range books {
			if out := l.outcomes[book.Key()]; !book.NeedsImporter(out.Runs) {
				runs = append(runs, out.Runs...)
				for name, how := range out.Touched {
					found.Reached[name] = found.Reached[name] || how == eval.Entered
				}
			}
		}
	}
	started.link(l.outcomes)
	return runs, nil
}

// Fill gives the graph of the last Load or Preview what it computes on demand.
func (l *Loader) Fill(g *graph.Graph) { g.Content, g.Open = l.content, l.taken.Open }

// walkAll gives an outcome to each playbook that has none.
func (l *Loader) walkAll(ctx context.Context, walkers *walk.Pool, books []*walk.Playbook) error {
	books = slices.DeleteFunc(slices.Clone(books), func(book *walk.Playbook) bool { return l.outcomes[book.Key()] != nil })
	results, err := walkers.WalkAll(ctx, l.shared, books, l.dropped)
	if err != nil {
		return err
	}
	for i, book := range books {
		l.outcomes[book.Key()] = results[i]
	}
	return nil
}

// Preview returns one of the runs that apply an edited task file, or none where that takes a whole Load.
func (l *Loader) Preview(ctx context.Context, taskFile string) ([]*graph.Run, error) {
	if l.previews[taskFile] == nil || l.shared == nil {
		return nil, nil
	}
	// Someone who types on lets no Load finish.
	if l.hasReplaced(3 * l.owners) {
		l.walkers = &walk.Pool{}
		l.dropAll()
	}
	taken, finish := l.shared.StartLoad()
	defer finish()
	l.files.TasksIn(taskFile)
	outcomes, err := l.walkers.WalkAll(ctx, l.shared, []*walk.Playbook{l.previews[taskFile]}, nil)
	if err != nil {
		return nil, err
	}
	l.taken, l.content = taken, walk.Content(taken, outcomes)
	return outcomes[0].Runs, nil
}
