package ansible

import (
	"context"
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

func (w *walker) noteApplied(s site, taskFile string) {
	if _, isNoted := w.host.appliedTo[taskFile]; !isNoted && !w.host.run.Hypothetical && !s.isSkippedByTag() &&
		w.decide(s).when.Assuming(graph.CheckMode, false) != graph.Never {
		w.host.appliedTo[taskFile] = w.host.run.Target
	}
}

func (l *Loader) notePreview(taskFile string) {
	var best *outcome
	for _, entry := range slices.Sorted(maps.Keys(l.outcomes)) {
		o := l.outcomes[entry]
		if _, isApplied := o.appliedTo[taskFile]; isApplied && (best == nil || o.outranks(best)) {
			best = o
		}
	}
	if best != nil {
		if l.previews == nil {
			l.previews = map[string]*playbook{}
		}
		preview := *best.book
		preview.isPreview, preview.target = true, best.appliedTo[taskFile]
		l.previews[taskFile] = &preview
	}
}

// outranks prefers the main playbook: a large one, and among those the one with the shortest name.
func (o *outcome) outranks(other *outcome) bool {
	size, otherSize := len(o.touched), len(other.touched)
	if size > 2*otherSize || otherSize > 2*size {
		return size > otherSize
	}
	return len(o.book.entry) < len(other.book.entry)
}

// Preview returns one of the runs that apply an edited task file, or none where that takes a whole Load.
func (l *Loader) Preview(ctx context.Context, taskFile string) ([]*graph.Run, error) {
	if l.previews[taskFile] == nil || l.project == nil {
		return nil, nil
	}
	l.project.tasksIn(taskFile)
	out, err := l.project.walk(ctx, l.previews[taskFile], nil)
	if err != nil {
		return nil, err
	}
	return out.runs, ctx.Err()
}

func (w *walker) previewHost(book *playbook, hosts []*host, out *outcome) {
	if i := slices.IndexFunc(hosts, func(h *host) bool { return h.run.Target == book.target }); i >= 0 && out.runs == nil {
		w.walkHosts(book, hosts[i:i+1], out)
	}
}
