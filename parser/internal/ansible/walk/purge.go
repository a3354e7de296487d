package walk

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A purge is a task that deletes the entries of a listing.
type purge struct {
	*listing
	target *jinja.Deferred
	gates  []*jinja.Deferred
	user   string
	// isCommand tells that the target is a whole rm command and not just its path.
	isCommand bool
}

// notePurge claims the folders whose entries a task deletes.
func (w *walker) notePurge(s site, task *ownedTask) {
	target, isCommand := deleted(task)
	var l *listing
	if target != nil {
		l, _ = target.Source.(*listing)
	}
	if l == nil || slices.ContainsFunc(s.listed, func(gate *jinja.Deferred) bool { return gate.Source != target.Source }) {
		modules.ClaimRemovals(&task.Task)
		return
	}
	p := &purge{listing: l, target: w.BindToView(target), gates: s.listed, user: task.User, isCommand: isCommand}
	task.Unjudged, task.Owner.When, task.Owner.InAnySetup = true, w.Narrowed(s.when), s.when
	task.purgesBy = map[string]bool{}
	for _, r := range slices.Concat(l.from, s.listedBy, task.From, []*eval.Result{s.loop}) {
		w.VariablesBehind(r, task.purgesBy)
	}
	for i, found := range l.searches {
		if found.Scope != task.Scope {
			continue
		}
		for _, folder := range found.Folders {
			claim := &graph.Claim{
				Owner: task.Owner, Resource: graph.Resource{Kind: graph.FileKind, Scope: task.Scope, Key: folder},
				Aspect: "entries", When: graph.And(task.Applies(), found.when), Says: "loses every " + found.Noun(), At: task.Owner.At,
				Subtree: found.Recurse, Origins: found.FolderOrigins,
				Purge: &graph.Purge{Deletes: w.Detach(p.deletesFrom(i, folder)), Narrowed: found.Narrowed(), Empty: graph.Never},
			}
			claim.Hidden = found.IsHidden
			if task.Withhold(claim, ""); found.IsHidden {
				claim.Says = "loses entries"
			}
			w.noteAllowList(task, p, claim.Purge, i, folder)
			task.Owner.Claims = append(task.Owner.Claims, claim)
		}
	}
}

// deleted returns the argument that names what a task deletes, if it comes from a listing.
func deleted(task *ownedTask) (target *jinja.Deferred, isCommand bool) {
	if task.Module.RemovesPath {
		if target = jinja.AsDeferred(task.Path); target != nil && task.Owner.Args["state"].Value.Is(graph.Absent) {
			return target, false
		}
	} else if target = jinja.AsDeferred(task.Cmd); target != nil {
		written := strings.Trim(task.Owner.Args["cmd"].ValueAt.Text(), `"'>|- `+"\r\n")
		if strings.HasPrefix(strings.TrimPrefix(written, "/bin/"), "rm ") {
			return target, true
		}
	}
	return nil, false
}

// deletesFrom keeps its answers, since many writers share a path or a folder above it.
func (p *purge) deletesFrom(finder int, folder string) func(entry, kind string) *graph.Condition {
	var answers parallel.Memo[[2]string, *graph.Condition]
	return func(entry, kind string) *graph.Condition {
		return answers.Get([2]string{entry, kind}, func() *graph.Condition {
			if listed := p.searches[finder].Lists(folder, entry, kind); listed != graph.Never {
				return graph.And(listed, p.deletes(finder, entry, kind))
			}
			return graph.Never
		})
	}
}

// unlistedName is part of no name that anybody lists.
const unlistedName = "\uFFFC"

// deletes returns the condition that an entry, once listed, is known to be deleted.
func (p *purge) deletes(finder int, entry, kind string) *graph.Condition {
	when := p.selects(finder, entry, kind)
	if when == graph.Always || when == graph.Never {
		return when
	}
	// A known allow-list that lacks a name lacks a made-up one too. Where that does not follow, the list is unknown.
	suffix := path.Ext(entry)
	if !graph.Known(entry) {
		suffix = ""
	}
	other := p.selects(finder, strings.TrimSuffix(entry, suffix)+unlistedName+suffix, kind)
	if other != graph.Never && graph.Meet(when, graph.Not(other)) != graph.Disjoint {
		return graph.Never
	}
	return when
}

func (p *purge) selects(finder int, entry, kind string) *graph.Condition {
	value := p.holding(finder, entry, kind)
	hits := jinja.When(p.target.For(value), func(target jinja.Value) *graph.Condition {
		written := jinja.Text(target)
		if words := strings.Fields(written); p.isCommand && len(words) > 0 {
			written = strings.Trim(words[len(words)-1], `"'`)
		}
		return graph.If(modules.CleanPath(written, p.user) == entry)
	})
	return graph.And(allPass(p.gates, value), hits)
}

// noteAllowList finds the list that is empty where the purge deletes an entry of any name at all.
func (w *walker) noteAllowList(task *ownedTask, p *purge, into *graph.Purge, finder int, folder string) {
	found := p.searches[finder]
	deletesAny := p.deletes(finder, path.Join(folder, unlistedName), found.Kind())
	if found.EmptyList != nil && graph.Meet(graph.Always, deletesAny) == graph.Overlaps {
		into.Empty, into.List, into.ListOrigins = deletesAny, found.EmptyList.Name, found.EmptyList.Origins
		if len(into.ListOrigins) > 0 {
			into.List = into.ListOrigins[0].Name
			task.listVariables = []string{into.List}
		}
		return
	}
	for _, deferred := range append([]*jinja.Deferred{p.target}, p.gates...) {
		for _, list := range deferred.Lists {
			empty := graph.And(list.Empty, deletesAny)
			if len(list.Variables) == 0 || graph.Meet(graph.Always, empty) != graph.Overlaps {
				continue
			}
			read := w.ReadAll(list.Variables...)
			into.Empty, into.List, into.ListOrigins = empty, read.ListName(), read.Origins()
			task.listVariables = read.ListVariables(nil, maxListDerivation)
			return
		}
	}
}

const maxListDerivation = 3

// noteWriterLoop remembers the lists that files are written from.
func (w *walker) noteWriterLoop(task *syntax.Task, list *eval.Result) {
	if jinja.IsDeferred(list.Value) || task.Arg("state").String() == graph.Absent {
		return
	}
	for _, name := range append(list.ListVariables(nil, 0), task.Register) {
		w.host.loops[name] = true
	}
}
