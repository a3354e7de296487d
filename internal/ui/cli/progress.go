package cli

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/internal/ui/report"
)

const (
	progressDelay    = time.Second
	progressInterval = 200 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// showProgress keeps a status line on a terminal while a long check runs. Stop erases it, and must come before any
// other output.
func (env Env) showProgress(w *workspace.Workspace) (stop func()) {
	if !env.Progress {
		return func() {}
	}
	var seen sync.Map
	var files atomic.Int64
	w.OnOpen(func(name string) {
		if _, isRepeat := seen.LoadOrStore(name, true); !isRepeat {
			files.Add(1)
		}
	})
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { drawProgress(env.Stderr, &files, done) })
	return func() {
		close(done)
		drawing.Wait()
	}
}

func drawProgress(terminal io.Writer, files *atomic.Int64, done <-chan struct{}) {
	start := time.Now()
	for wait := progressDelay; ; wait = progressInterval {
		select {
		case <-time.After(wait):
			_, _ = fmt.Fprintf(terminal, "%schecking: %s read, %.1f s", eraseLine, report.Count(int(files.Load()), "file"), time.Since(start).Seconds())
		case <-done:
			if wait != progressDelay {
				_, _ = io.WriteString(terminal, eraseLine)
			}
			return
		}
	}
}
