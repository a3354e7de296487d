package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/engine/check"
)

// answers holds the requests that read a project. The document is open and belongs to the view's project.
var answers = map[string]func(*view, *document, *query) any{
	"textDocument/codeAction": (*view).codeActions,
	"textDocument/definition": (*view).definition,
	"textDocument/hover":      (*view).hover,
	"textDocument/references": (*view).references,
}

// A worker owns the projects. Only its goroutine touches them.
type worker struct {
	conn              *jsonrpc2.Conn
	inbox             *inbox
	poll              time.Duration
	hasVersionedEdits bool
	// since names the revision to compare with. It is nil for the default branch, and empty for none.
	since *string

	projects  []*project
	published map[string]publishParams // by URI; none is empty
	faults    []string                 // those that the user has been told of
}

func (w *worker) run(ctx context.Context) {
	for {
		var poll <-chan time.Time
		if w.poll > 0 && !w.inbox.isWatched.Load() {
			poll = time.After(w.poll)
		}
		select {
		case <-ctx.Done():
			return
		case <-poll:
			w.inbox.suspectDisk()
		case <-w.inbox.wake:
			if err := w.catchUp(w.inbox.take(ctx)); err != nil {
				w.projects = nil
				w.tell(ctx, []string{err.Error()})
				refuse(ctx, w.conn, w.inbox.withdraw(func(*query) bool { return true }), jsonrpc2.CodeInternalError, err.Error())
			}
		}
	}
}

// catchUp publishes the diagnostics of a snapshot and answers its queries. It fails only by a panic.
func (w *worker) catchUp(ctx context.Context, s snapshot) (err error) {
	defer check.Recover(&err)
	if s.isDiskSuspect || w.projects == nil {
		w.projects = plan(s, w.projects)
	}
	for _, p := range w.projects {
		if s.isDiskSuspect {
			p.rescan()
		}
		p.overlay(s.documents)
	}
	for _, p := range w.projects {
		p.analyse(ctx, func() { w.publish(ctx, s) })
	}
	w.publish(ctx, s)
	var faults []string
	for _, p := range w.projects {
		p.compare(ctx, w.since)
		for _, fault := range []error{p.configFault, p.loadFault, p.history.fault} {
			if fault != nil {
				faults = append(faults, fault.Error())
			}
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	w.publish(ctx, s)
	w.tell(ctx, faults)
	for _, q := range s.queries {
		result, err := w.answer(s, q)
		for range w.inbox.withdraw(func(other *query) bool { return other == q }) {
			reply(ctx, w.conn, q.id, result, err)
		}
	}
	return nil
}

func (w *worker) answer(s snapshot, q *query) (_ any, err error) {
	defer check.Recover(&err)
	for _, d := range s.documents {
		if p := innermost(w.projects, d.file.Path); d.uri == q.Document.URI && p != nil && p.graph != nil {
			return answers[q.method](w.viewOf(p, s), d, q), nil
		}
	}
	return nil, nil
}

// tell shows each fault once, for as long as it lasts.
func (w *worker) tell(ctx context.Context, faults []string) {
	for _, fault := range faults {
		if !slices.Contains(w.faults, fault) {
			_ = w.conn.Notify(ctx, "window/showMessage", object{"type": severityError, "message": "driftvet: " + printable.Line(fault)})
		}
	}
	w.faults = faults
}

// publish sends the diagnostics of the files for which they, or the text under them, have changed.
func (w *worker) publish(ctx context.Context, s snapshot) {
	if ctx.Err() != nil {
		return
	}
	next := map[string]publishParams{}
	for _, p := range w.projects {
		v := w.viewOf(p, s)
		for name, diagnostics := range v.diagnostics() {
			if owner := innermost(w.projects, p.abs(name)); owner == nil || owner == p {
				id := v.identify(name)
				next[id.URI] = publishParams{id.URI, id.Version, diagnostics}
			}
		}
	}
	// Clearing comes first, since the client may take two spellings of a URI for one file.
	for _, uri := range slices.Sorted(maps.Keys(w.published)) {
		if _, stays := next[uri]; !stays {
			_ = w.conn.Notify(ctx, "textDocument/publishDiagnostics", publishParams{URI: uri, Diagnostics: []diagnostic{}})
		}
	}
	for _, uri := range slices.Sorted(maps.Keys(next)) {
		if !reflect.DeepEqual(next[uri], w.published[uri]) {
			_ = w.conn.Notify(ctx, "textDocument/publishDiagnostics", next[uri])
		}
	}
	w.published = next
}
