package revision

import (
	"context"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/internal/project/git"
)

// Dates tells when lines came onto the branch. It runs git only when asked, once for each file.
type Dates struct {
	blame     func(path string) (string, error)
	isShallow func() bool
	files     parallel.Memo[*graph.File, []time.Time]
}

// NewDates returns those of the files in a folder.
func NewDates(ctx context.Context, dir string) *Dates {
	repo := git.Repository{Dir: dir}
	return &Dates{
		// Blaming the work tree would run its clean filters.
		blame: func(path string) (string, error) {
			return repo.Output(ctx, "blame", "--line-porcelain", "--first-parent", "--no-textconv", "-w", "HEAD", "--", path)
		},
		isShallow: sync.OnceValue(func() bool {
			answer, _ := repo.Output(ctx, "rev-parse", "--is-shallow-repository")
			return dir == "" || answer != "false"
		}),
	}
}

// Of returns when the newest line of a span was committed, which is now for one that is not yet. It is unknown in a
// shallow clone, and for a file that HEAD lacks.
func (d *Dates) Of(at graph.Span) (newest time.Time, isKnown bool) {
	if d.isShallow() {
		return newest, false
	}
	dates := d.files.Get(at.File, func() []time.Time { return d.read(at.File) })
	first, _ := at.File.Line(at.Start)
	last, _ := at.File.Line(max(at.Start, at.End-1))
	if last > len(dates) {
		return newest, false
	}
	for _, date := range dates[first-1 : last] {
		if date.After(newest) {
			newest = date
		}
	}
	return newest, true
}

// read returns the date of each line of a file's current text.
func (d *Dates) read(file *graph.File) (dates []time.Time) {
	porcelain, err := d.blame(file.Path)
	if err != nil {
		return nil
	}
	var committed []time.Time
	var text strings.Builder
	for line := range strings.Lines(porcelain) {
		if seconds, isDate := strings.CutPrefix(line, "committer-time "); isDate {
			number, _ := strconv.ParseInt(strings.TrimSpace(seconds), 10, 64)
			committed = append(committed, time.Unix(number, 0))
		} else if source, isSource := strings.CutPrefix(line, "\t"); isSource {
			text.WriteString(bare(source))
		}
	}
	then, done := text.String(), 0
	text.Reset()
	for line := range strings.Lines(file.Text) {
		text.WriteString(bare(line))
	}
	for _, edit := range udiff.Lines(then, text.String()) {
		kept := strings.Count(then[done:edit.Start], "\n")
		dates = append(dates, committed[:kept]...)
		for range strings.Count(edit.New, "\n") {
			dates = append(dates, time.Now())
		}
		committed, done = committed[kept+strings.Count(then[edit.Start:edit.End], "\n"):], edit.End
	}
	return append(dates, committed...)
}

// bare leaves out what a checkout may change.
func bare(line string) string { return strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")) + "\n" }
