package ansible

import (
	"context"
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

func (l *Loader) notePreview(taskFile string) {
	var best *outcome
	for _, entry := range slices.Sorted(maps.Keys(l.outcomes)) {
		if o := l.outcomes[entry]; o.touched[taskFile] == isEntered && (best == nil || o.outranks(best)) {
			best = o
		}
	}
	if best != nil {
		if l.previews == nil {
			l.previews = map[string]*playbook{}
		}
		l.previews[taskFile] = best.book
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

// Preview returns one of the runs that enter an edited task file, or none where that takes a whole Load.
func (l *Loader) Preview(ctx context.Context, taskFile string) ([]*graph.Run, error) {
	if l.previews[taskFile] == nil || l.project == nil {
		return nil, nil
	}
	l.project.tasksIn(taskFile)
	book := *l.previews[taskFile]
	book.previewOf = taskFile
	out, err := l.project.walk(ctx, &book)
	if err != nil {
		return nil, err
	}
	return out.runs, ctx.Err()
}

func (w *walker) previewHosts(book *playbook, hosts []*host, out *outcome) {
	for i := 0; i < len(hosts) && out.touched[book.previewOf] != isEntered; i++ {
		out.runs = nil
		w.walkHosts(book, hosts[i:i+1], out)
	}
}
