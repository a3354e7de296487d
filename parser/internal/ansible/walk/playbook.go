package walk

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A Playbook is what starts a run: a file of plays with its imports opened, a role by itself, or a task file.
type Playbook struct {
	project.EntryPoint
	plays []*play
	// files holds the playbook and those it imports.
	files []string
	// opened counts its plays and imports.
	opened int
	hasGap bool
	// given names the variables that other playbooks pass when they import this one.
	given []string
	// names holds the playbooks that are named to run it, and start the other arguments, if there are any.
	names []string
	start *project.Start
	// unset names the variables that host patterns leave open. Where one was given a value, chosen holds the patterns
	// whose hosts are walked.
	unset, chosen []string
	// preview is nil where the whole playbook is walked.
	preview *preview
}

// A play is one play of a playbook, with what is the same for every host worked out.
type play struct {
	*syntax.Play
	dir string
	via *graph.Step
	// imports holds the keywords of the import_playbook entries that led here, outermost first.
	imports []*syntax.Keywords
	pattern string
	// isAfterGap tells that an earlier import could not be followed.
	isAfterGap bool
	vars       vars.Set
}

// maxPlays ends a playbook whose imports multiply.
const maxPlays = 10_000

// RootPlaybooks returns the playbooks that no other imports as they are.
func RootPlaybooks(p *eval.Shared, found *project.Discovery) []*Playbook {
	opener := newImporter(p)
	books := make([]*Playbook, len(found.Playbooks))
	for i, name := range found.Playbooks {
		books[i] = opener.playbookOf(nil, name)
	}
	for _, names := range p.Together {
		if names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !p.Tree.IsFile(name) }); len(names) > 1 {
			books = append(books, opener.playbookOf(nil, names...))
			for _, name := range names {
				opener.imported[p.Tree.Real(name)] = true
			}
		}
	}
	books = slices.DeleteFunc(books, func(book *Playbook) bool { return opener.imported[p.Tree.Real(book.Entry)] })
	// An imported playbook meets its limits as part of the one that imports it.
	p.Tree.RetractLimits(func(gap graph.Gap) bool { return opener.imported[gap.Name] })
	for _, book := range books {
		book.given = opener.given[p.Tree.Real(book.Entry)]
	}
	firstWith := map[*syntax.Play]*Playbook{}
	return slices.DeleteFunc(books, func(book *Playbook) bool {
		if len(book.plays) == 0 {
			return false
		}
		last := book.plays[len(book.plays)-1].Play
		if first := firstWith[last]; first != nil && book.isAliasOf(first) && !p.Tree.IsFocus(book.Entry) {
			return true
		}
		firstWith[last] = book
		return false
	})
}

// Alone returns a playbook for each role or task file that runs by itself.
func Alone(entries []project.EntryPoint) []*Playbook {
	books := make([]*Playbook, len(entries))
	for i, entry := range entries {
		books[i] = &Playbook{EntryPoint: entry}
	}
	return books
}

// size guesses how long the walk is, by the plays and by what they call.
func (b *Playbook) size() int {
	size := len(b.plays)
	for _, current := range b.plays {
		size += len(current.Roles)
		syntax.Visit(slices.Concat(current.PreTasks, current.Tasks, current.PostTasks), func(task *syntax.Task) {
			if strings.HasSuffix(task.Module, "_role") || strings.HasSuffix(task.Module, "_tasks") {
				size++
			}
		})
	}
	return size
}

// isAliasOf reports whether two playbooks only import the same plays, as one kept under an old name does.
func (b *Playbook) isAliasOf(other *Playbook) bool {
	keywords := func(p *play) []*syntax.Keywords { return slices.DeleteFunc(slices.Clone(p.imports), isPlain) }
	return b.Dir == other.Dir && slices.EqualFunc(b.plays, other.plays, func(x, y *play) bool {
		return x.Play == y.Play && slices.Equal(keywords(x), keywords(y))
	})
}

// playbookOf returns the playbook that runs these files in turn. With several its entry is no path, so it has an outcome
// of its own.
func (i *importer) playbookOf(start *project.Start, names ...string) *Playbook {
	i.book = &Playbook{EntryPoint: project.EntryPoint{Entry: strings.Join(names, " + "), Dir: path.Dir(names[0])}, names: names, start: start}
	i.enter(newHost(&graph.Run{Entry: i.book.Entry}, eval.NoInventory, noClass))
	for _, name := range names {
		i.open(name, &graph.Step{Kind: graph.PlaybookStep, Name: name, At: i.Tree.Use(name).Span(nil)}, nil)
	}
	return i.book
}

// An importer opens import_playbook entries, which Ansible does before it knows any host.
type importer struct {
	*walker
	book  *Playbook
	chain []string
	// imported holds the playbooks that some import runs as they would run by themselves.
	imported map[string]bool
	given    map[string][]string
}

func newImporter(p *eval.Shared) *importer {
	return &importer{walker: newWalker(p), imported: map[string]bool{}, given: map[string][]string{}}
}

func (i *importer) open(name string, via *graph.Step, imports []*syntax.Keywords) {
	realPath := i.Tree.Real(name)
	i.chain, i.book.files = append(i.chain, realPath), append(i.book.files, realPath)
	defer func() { i.chain = i.chain[:len(i.chain)-1] }()
	for _, keywords := range imports {
		i.given[realPath] = eval.Union(i.given[realPath], slices.Collect(maps.Keys(keywords.Vars.Defs)))
	}
	for _, entry := range i.PlaysIn(name) {
		current := &play{Play: entry, dir: path.Dir(name), via: via, imports: imports, vars: entry.Vars, isAfterGap: i.book.hasGap}
		// An import's variables beat the play's own.
		for _, keywords := range slices.Backward(imports) {
			current.vars = vars.Merge(current.vars, keywords.Vars)
		}
		top := &eval.PlayScope{Dir: current.dir, Vars: i.withVarsFiles(current), Settings: i.Settings.For(current.dir)}
		i.book.applyArguments(top)
		i.LookFrom(eval.NewScope(top), graph.Always)
		i.At = entry.At
		switch i.book.opened++; {
		case i.book.opened > maxPlays:
			i.ExceedAt(graph.Span{}, fmt.Sprint(maxPlays, " plays and imports in a playbook"))
			return
		case entry.Import != nil:
			i.follow(current)
		default:
			hosts := i.Evaluate(entry.Hosts)
			current.pattern, i.book.unset = hostPattern(hosts.Value), eval.Union(i.book.unset, hosts.Unset())
			i.book.plays = append(i.book.plays, current)
		}
	}
}

// withVarsFiles returns the variables that a play's host pattern can read.
func (i *importer) withVarsFiles(current *play) vars.Set {
	set := current.vars
	if !slices.ContainsFunc(current.Hosts.List(), func(term *yaml.Node) bool { return jinja.IsTemplate(term.Text) }) {
		return set
	}
	for _, entry := range current.VarsFiles {
		if file, ok := i.Locate([]string{current.dir, path.Join(current.dir, "vars")}, entry.Text); ok && i.Tree.IsFile(file) {
			set, i.book.files = vars.Merge(set, i.VarFiles.Load(file)), append(i.book.files, i.Tree.Real(file))
		}
	}
	return set
}

func (i *importer) follow(entry *play) {
	written := jinja.Text(i.Evaluate(entry.Import).Value)
	file, found := i.Locate([]string{entry.dir}, written)
	if dir, rest, inCollection := i.InCollection(written, entry.dir); inCollection && !found {
		file, found = i.RoleFile(dir, "playbooks", rest)
	}
	switch realPath := i.Tree.Real(file); {
	case !found || !i.Tree.IsFile(file):
		i.book.hasGap = true
		// The playbook without the choice has counted it.
		if i.book.start == nil || i.book.start.Choice == "" {
			i.Tree.Gap("missing playbook", graph.Display(written), entry.At)
		}
	case slices.Contains(i.chain, realPath):
		i.Tree.Report(entry.At, "this import leads back to the playbook that holds it")
	default:
		i.imported[realPath] = i.imported[realPath] || isPlain(&entry.Keywords) && !i.hasOwnVariables(path.Dir(file), entry.dir)
		if !i.mayNest(len(i.chain), entry.At) {
			return
		}
		step := &graph.Step{Parent: entry.via, Kind: graph.PlaybookStep, Name: file, At: entry.At}
		i.open(file, step, append(slices.Clip(entry.imports), &entry.Keywords))
	}
}

// isPlain reports whether the keywords of an import leave the playbook's tasks as they are.
func isPlain(k *syntax.Keywords) bool {
	return len(k.When)+len(k.Vars.Defs)+len(k.Collections)+len(k.Environment)+len(k.ModuleDefaults) == 0 && !k.Vars.Sealed &&
		k.Options == syntax.Options{} && !slices.Contains(k.Tags, "never") && !slices.Contains(k.Tags, "always")
}

// hasOwnVariables reports whether a playbook's folder has group_vars or host_vars that its importer's lacks.
func (w *walker) hasOwnVariables(dir, importer string) bool {
	return slices.ContainsFunc([]string{"group_vars", "host_vars"}, func(name string) bool {
		own := path.Join(dir, name)
		return w.Tree.IsDir(own) && w.Tree.Real(own) != w.Tree.Real(path.Join(importer, name))
	})
}

// NeedsImporter reports whether a playbook cannot name its hosts or resources without a variable that its importers give.
// By itself it would seem to run anywhere and to own anything.
func (b *Playbook) NeedsImporter(runs []*graph.Run) bool {
	if len(b.given) == 0 {
		return false
	}
	// An undefined variable becomes an input that is named after it.
	isGiven := func(symbol string) bool {
		words := strings.FieldsFunc(symbol, func(r rune) bool { return strings.ContainsRune(" {}()[]|,.", r) })
		return len(words) > 0 && slices.Contains(b.given, words[0])
	}
	for _, play := range b.plays {
		if slices.ContainsFunc(strings.Split(play.pattern, "{{")[1:], isGiven) {
			return true
		}
	}
	for _, run := range runs {
		for _, owner := range run.Owners {
			for _, claim := range owner.Claims {
				for piece, variability := range graph.Pieces(claim.Resource.Key) {
					if variability == graph.Input && !run.Hypothetical && claim.When.In(nil) != graph.Never && isGiven(graph.NameOf(piece)) {
						return true
					}
				}
			}
		}
	}
	return false
}
