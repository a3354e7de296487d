package terraform

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// maxKept bounds the first replays that one load keeps, by their instances and declarations. The others are made again.
const maxKept = 60_000

// A firstReplay is the evaluation of a run under Options.AsReplay. How objects are to be named is known only once both
// revisions are loaded, so it gives each its plain name, which is right unless the object comes, goes or moves.
type firstReplay struct {
	root  *scope
	asked []namedObject
}

type namedObject struct {
	root    string
	address graph.Address
}

// startFirstReplay returns nil in a plain load.
func (r *run) startFirstReplay() *firstReplay {
	if !r.loader.options.AsReplay {
		return nil
	}
	first := &firstReplay{}
	r.installed, r.locked = nil, func() map[string]string { return nil } // as in a scratch run
	r.replayWith(func(root string, object graph.Address) string {
		first.asked = append(first.asked, namedObject{root, object})
		return r.out.PlainName(root, object)
	})
	return first
}

// keep gives a run its first replay, if the load has room for it.
func (l *Loader) keep(first *firstReplay, root *scope, in *cachedRoot) {
	const instancesPerDeclaration = 3 // by the memory that they hold
	if first != nil && l.kept.Add(int64(len(root.out.Owners)+instancesPerDeclaration*len(root.module.Declared))) <= maxKept {
		first.root, in.first[root.out] = root, first
	}
}

// dropFirstReplays frees those of the roots that a change leaves alone.
func (l *Loader) dropFirstReplays() {
	l.kept.Store(0)
	for _, root := range l.cache {
		for _, run := range root.runs {
			if p, ok := run.Replay.(*replay); ok {
				p.first.Store(nil)
			}
		}
	}
}

// goOn reports whether a naming agrees with all the names that were given. If so, what is evaluated later uses that naming,
// and the files of a snapshot.
func (f *firstReplay) goOn(snapshot *Loader, naming graph.Naming) bool {
	r := f.root.run
	if slices.ContainsFunc(f.asked, func(o namedObject) bool { return naming(o.root, o.address) != r.out.PlainName(o.root, o.address) }) {
		return false
	}
	r.loader, r.naming = snapshot, naming
	for _, other := range r.others {
		if other != nil {
			other.loader, other.naming = snapshot, naming
		}
	}
	return true
}
