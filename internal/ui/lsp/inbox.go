package lsp

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/driftvet/driftvet/graph"
)

// A document is one version of an open buffer. It never changes.
type document struct {
	uri     string
	version int
	file    *graph.File // its Path is the real one on disk
}

// A folder is a workspace folder, as the client spells it and with its links resolved.
type folder struct {
	spelled, real string
}

// A query is a request that waits for the analysis to catch up.
type query struct {
	documentParams
	id     jsonrpc2.ID
	method string
}

// A snapshot is what the editor held at one moment.
type snapshot struct {
	folders []folder
	// documents ends with the one that changed last, which counts where a link opens a file twice.
	documents []*document
	queries   []*query
	// isDiskSuspect asks for a look at the disk.
	isDiskSuspect bool
}

// An inbox passes the editor's state from the reader to the worker.
type inbox struct {
	debounce  time.Duration
	wake      chan struct{}
	isWatched atomic.Bool

	mu        sync.Mutex
	state     snapshot
	isStarted bool
	quietAt   time.Time
	cancel    context.CancelFunc // ends the work on the last snapshot
}

func newInbox() *inbox { return &inbox{wake: make(chan struct{}, 1), cancel: func() {}} }

func (in *inbox) update(change func(*snapshot)) {
	in.mu.Lock()
	defer in.mu.Unlock()
	change(&in.state)
	if in.isStarted {
		select {
		case in.wake <- struct{}{}:
		default:
		}
	}
}

// start lets the work begin, once the client is ready for its results.
func (in *inbox) start() { in.update(func(*snapshot) { in.isStarted = true }) }

// suspectDisk cancels nothing, so that a file which is written all the time cannot starve the analysis.
func (in *inbox) suspectDisk() {
	in.update(func(s *snapshot) {
		if !s.isDiskSuspect {
			s.isDiskSuspect, in.quietAt = true, time.Now().Add(in.debounce)
		}
	})
}

func (in *inbox) ask(q *query) { in.update(func(s *snapshot) { s.queries = append(s.queries, q) }) }

// withdraw takes queries out. Whoever gets one must answer it.
func (in *inbox) withdraw(matches func(*query) bool) (taken []*query) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.state.queries = slices.DeleteFunc(in.state.queries, func(q *query) bool {
		if !matches(q) {
			return false
		}
		taken = append(taken, q)
		return true
	})
	return taken
}

func (in *inbox) changeFolders(added, removed []workspaceFolder) {
	in.update(func(s *snapshot) {
		for _, f := range removed {
			name, _ := pathOf(f.URI, onWindows)
			s.folders = slices.DeleteFunc(s.folders, func(old folder) bool { return old.spelled == name })
		}
		for _, f := range added {
			if name, ok := pathOf(f.URI, onWindows); ok {
				s.folders = append(s.folders, folder{name, realPath(name)})
			}
		}
		s.isDiskSuspect = true
		in.cancel()
	})
}

func (in *inbox) changeDocument(method string, params documentParams) {
	name, isFile := pathOf(params.Document.URI, onWindows)
	if !isFile {
		return
	}
	next := &document{params.Document.URI, params.Document.Version, &graph.File{Path: realPath(name), Text: params.Document.Text}}
	in.update(func(s *snapshot) {
		i := slices.IndexFunc(s.documents, func(d *document) bool { return d.uri == next.uri })
		switch {
		case method != "textDocument/didChange":
			s.isDiskSuspect = true
		case i < 0:
			return
		default:
			next.file.Text = params.applyTo(s.documents[i].file.Text)
		}
		if i >= 0 {
			s.documents = slices.Delete(s.documents, i, i+1)
			in.quietAt = time.Now().Add(in.debounce)
			in.cancel()
		}
		if method != "textDocument/didClose" {
			s.documents = append(s.documents, next)
		}
	})
}

func (params documentParams) applyTo(text string) string {
	for _, change := range params.Changes {
		start, end := 0, len(text)
		if change.Range != nil {
			start, end = offsetAt(text, change.Range.Start), offsetAt(text, change.Range.End)
		}
		text = text[:start] + change.Text + text[max(start, end):]
	}
	return text
}

// take waits until the typing pauses. The context that it returns ends when the snapshot is stale.
func (in *inbox) take(ctx context.Context) (context.Context, snapshot) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for wait := time.Until(in.quietAt); wait > 0; wait = time.Until(in.quietAt) {
		in.mu.Unlock()
		time.Sleep(wait)
		in.mu.Lock()
	}
	in.cancel()
	ctx, in.cancel = context.WithCancel(ctx)
	s := in.state
	in.state.isDiskSuspect = false
	return ctx, snapshot{slices.Clone(s.folders), slices.Clone(s.documents), slices.Clone(s.queries), s.isDiskSuspect}
}
