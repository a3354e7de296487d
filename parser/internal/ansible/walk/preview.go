package walk

import (
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

func (w *walker) noteApplied(s site, taskFile string) {
	if _, isNoted := w.host.appliedTo[taskFile]; !isNoted && !w.host.Run.Hypothetical && !s.isSkippedByTag() &&
		w.decide(s).when.Assuming(graph.CheckMode, false) != graph.Never {
		w.host.appliedTo[taskFile] = w.host.Run.Target
	}
}

// PreviewOf returns a playbook that walks just one of the runs that apply a task file, or nil if there is none.
func PreviewOf(taskFile string, outcomes map[string]*Outcome) *Playbook {
	var best *Outcome
	for _, entry := range slices.Sorted(maps.Keys(outcomes)) {
		o := outcomes[entry]
		if _, isApplied := o.appliedTo[taskFile]; isApplied && (best == nil || o.outranks(best)) {
			best = o
		}
	}
	if best == nil {
		return nil
	}
	preview := *best.book
	preview.isPreview, preview.target = true, best.appliedTo[taskFile]
	return &preview
}

// outranks prefers the main playbook: a large one, and among those the one with the shortest name.
func (o *Outcome) outranks(other *Outcome) bool {
	size, otherSize := len(o.Touched), len(other.Touched)
	if size > 2*otherSize || otherSize > 2*size {
		return size > otherSize
	}
	return len(o.book.Entry) < len(other.book.Entry)
}

func (w *walker) previewHost(book *Playbook, hosts []*host, out *Outcome) {
	if i := slices.IndexFunc(hosts, func(h *host) bool { return h.Run.Target == book.target }); i >= 0 && out.Runs == nil {
		w.walkHosts(book, hosts[i:i+1], out)
	}
}
