package ansible

import (
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/ansible/walk"
)

// A Request is the arguments of ansible-playbook, from a command or from the configuration.
type Request = project.Request

// maxStarts bounds the different ways in which commands start playbooks.
const maxStarts = 256

// starts is the playbooks that the requests of one load add to the plain ones.
type starts struct {
	books    []*walk.Playbook
	commands []startedBy
}

// startedBy is what one command runs: a playbook, on these inventories or with none on all of its own.
type startedBy struct {
	command     *graph.Command
	key         string
	inventories []*inventory.Inventory
}

// resolve gives requests that do the same one playbook.
func (l *Loader) resolve(requests []Request, found *project.Discovery, plain []*walk.Playbook) (*starts, error) {
	s, isListed := &starts{}, map[string]bool{}
	for _, book := range plain {
		isListed[book.Key()] = true
	}
	add := func(book *walk.Playbook) {
		if !isListed[book.Key()] {
			isListed[book.Key()], s.books = true, append(s.books, book)
		}
	}
	for _, request := range requests {
		start, err := l.shared.Resolve(request, found)
		if err != nil {
			return nil, err
		} else if start == nil {
			continue
		}
		book := walk.Started(l.shared, start, plain)
		switch {
		case request.Command == nil:
			add(book)
		case isListed[book.Key()] || len(s.books) < maxStarts:
			add(book)
			s.commands = append(s.commands, startedBy{request.Command.Command, book.Key(), start.Inventories})
		default:
			l.shared.NoteUnfollowed(request)
		}
	}
	for _, book := range walk.Choices(l.shared, slices.Concat(plain, s.books)) {
		add(book)
	}
	l.dropWhere(func(key string, o *walk.Outcome) bool { return o.IsStarted() && !isListed[key] })
	return s, nil
}

// link tells each command its runs.
func (s *starts) link(outcomes map[string]*walk.Outcome) {
	for _, by := range s.commands {
		for _, run := range outcomes[by.key].Runs {
			if !run.Hypothetical && (by.inventories == nil || slices.ContainsFunc(by.inventories, func(inv *inventory.Inventory) bool { return inv.Name == run.HostsFrom })) {
				by.command.Runs = append(by.command.Runs, run)
			}
		}
	}
}

func (l *Loader) dropWhere(isStale func(key string, o *walk.Outcome) bool) {
	walked := maps.Clone(l.outcomes)
	maps.DeleteFunc(l.outcomes, isStale)
	l.retractLimits(walked)
}

func (l *Loader) dropAll() {
	l.dropWhere(func(string, *walk.Outcome) bool { return true })
	clear(l.dropped)
}

// retractLimits takes back the limits of the outcomes that have been dropped. Limits are recorded by entry, so the other
// outcomes of that entry have to meet theirs again.
func (l *Loader) retractLimits(walked map[string]*walk.Outcome) {
	isStale, isRetracted := map[string]bool{}, map[string]bool{}
	for key, o := range walked {
		isStale[o.Entry()] = isStale[o.Entry()] || l.outcomes[key] != o
	}
	l.files.Tree.RetractLimits(func(gap graph.Gap) bool {
		isRetracted[gap.Name] = isStale[gap.Name]
		return isStale[gap.Name]
	})
	maps.DeleteFunc(l.outcomes, func(_ string, o *walk.Outcome) bool { return isRetracted[o.Entry()] })
}
