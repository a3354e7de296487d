package check

import (
	"context"
	"time"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/project/revision"
)

const staleRemovalID = "stale-removal"

// ages dates tasks for a rule, and keeps count of those that it cannot.
type ages struct {
	dates   *revision.Dates
	unknown map[graph.Span]bool
}

func newAges(dir string) *ages {
	return &ages{revision.NewDates(context.Background(), dir), map[graph.Span]bool{}}
}

// writtenAt returns when a task, or a variable that gives it its arguments or its items, was last edited.
func (a *ages) writtenAt(task *graph.Owner) (newest time.Time, isKnown bool) {
	spans := []graph.Span{task.Body}
	if task.Dependencies != nil {
		for _, on := range task.Dependencies() {
			if on.At.File != nil && !on.At.File.Untracked {
				spans = append(spans, on.At)
			}
		}
	}
	for _, at := range spans {
		date, isKnown := a.dates.Of(at)
		if !isKnown {
			a.unknown[task.At] = true
			return newest, false
		}
		if date.After(newest) {
			newest = date
		}
	}
	return newest, true
}
