package ansible

import (
	"maps"
	"slices"

	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
)

// finishedHosts holds those hosts of a playbook whose runs owe nothing to another host. After an edit to a task file,
// the ones that did not read it are not walked again.
type finishedHosts map[hostKey]*host

type hostKey struct {
	class        *inventory.Class
	hypothetical bool
}

func (h *host) key() hostKey { return hostKey{h.class, h.run.Hypothetical} }

// keep leaves out the host's facts and tasks, which are large.
func (f finishedHosts) keep(h *host) {
	if !h.sharesTasks && !h.metLimit {
		f[h.key()] = &host{
			run: h.run, inventory: h.inventory, class: h.class, inEveryGroup: h.inEveryGroup, isFinished: true,
			groupings: h.groupings, plays: h.plays, touched: h.touched, appliedTo: h.appliedTo,
		}
	}
}

// keepUntouchedHosts is called before the outcomes that read an edited task file are dropped.
func (l *Loader) keepUntouchedHosts(taskFile string) {
	for entry, o := range l.outcomes {
		if o.touched[taskFile] != 0 {
			l.dropped[entry] = o
		}
	}
	for _, o := range l.dropped {
		isImported := slices.Contains(o.book.files, taskFile)
		maps.DeleteFunc(o.hosts, func(_ hostKey, h *host) bool { return isImported || h.touched[taskFile] != 0 })
	}
}

func (l *Loader) reusableHosts(book *playbook) finishedHosts {
	if o := l.dropped[book.entry]; o != nil {
		return o.hosts
	}
	return nil
}
