// Package lsp is the language server. One goroutine reads messages and notes what the editor holds; another does all
// the loading and answers the requests.
package lsp

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/engine/check"
)

const (
	defaultDebounce = 150 * time.Millisecond
	defaultPoll     = 2 * time.Second
)

// ErrNoShutdown tells that the client sent exit without shutdown, for which the protocol wants exit code 1.
var ErrNoShutdown = errors.New("exit came before shutdown")

// A server handles the messages of one client, one at a time.
type server struct {
	version string
	log     *log.Logger
	inbox   *inbox
	exit    context.CancelCauseFunc

	isInitialized, isShutDown, canWatch bool
}

// Serve talks to one client until it exits, its input ends or ctx does.
func Serve(ctx context.Context, in io.Reader, out, stderr io.Writer, version string) error {
	ctx, exit := context.WithCancelCause(ctx)
	defer exit(nil)
	s := &server{version: version, log: log.New(stderr, "driftvet: ", 0), inbox: newInbox(), exit: exit}
	conn := jsonrpc2.NewConn(ctx, &stream{in: bufio.NewReader(in), out: out}, s, jsonrpc2.SetLogger(s.log))
	<-conn.DisconnectNotify()
	if err := context.Cause(ctx); errors.Is(err, ErrNoShutdown) {
		return err
	}
	return nil
}

// errQueued is the outcome of a request that the worker will answer.
var errQueued = errors.New("queued")

func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	switch result, err := s.handle(ctx, conn, request); {
	case errors.Is(err, errQueued):
	case !request.Notif:
		reply(ctx, conn, request.ID, result, err)
	case err != nil:
		s.log.Print(printable.Line(request.Method + ": " + err.Error()))
	}
}

// reply drops a failure to write: the client is gone, which the reader will see.
func reply(ctx context.Context, conn *jsonrpc2.Conn, id jsonrpc2.ID, result any, err error) {
	if err == nil {
		_ = conn.Reply(ctx, id, result)
		return
	}
	known, _ := errors.AsType[*jsonrpc2.Error](err)
	_ = conn.ReplyWithError(ctx, id, cmp.Or(known, failure(jsonrpc2.CodeInternalError, err.Error())))
}

func (s *server) handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) (_ any, err error) {
	defer check.Recover(&err)
	switch method := request.Method; {
	case method == "exit" && s.isShutDown:
		s.exit(nil)
	case method == "exit":
		s.exit(ErrNoShutdown)
	case method == "initialize" && !s.isInitialized:
		return s.initialize(ctx, conn, request)
	case !s.isInitialized:
		return nil, failure(codeNotInitialized, "initialize must come first")
	case method == "initialize":
		return nil, failure(jsonrpc2.CodeInvalidRequest, "the server is already initialized")
	case s.isShutDown:
		return nil, failure(jsonrpc2.CodeInvalidRequest, "the server is shut down")
	case request.Notif:
		return nil, s.notice(ctx, conn, request)
	case method == "shutdown":
		s.isShutDown = true
		refuse(ctx, conn, s.inbox.withdraw(func(*query) bool { return true }), codeCancelled, "the server is shut down")
	case answers[method] != nil:
		return nil, s.enqueue(request)
	default:
		return nil, failure(jsonrpc2.CodeMethodNotFound, "unknown method "+method)
	}
	return nil, nil
}

func decode[T any](request *jsonrpc2.Request) (params T, err error) {
	if request.Params == nil {
		return params, failure(jsonrpc2.CodeInvalidParams, "the parameters are missing")
	}
	if err := json.Unmarshal(*request.Params, &params); err != nil {
		return params, failure(jsonrpc2.CodeInvalidParams, err.Error())
	}
	return params, nil
}

func (s *server) initialize(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
	params, err := decode[initializeParams](request)
	if err != nil {
		return nil, err
	}
	if len(params.Folders) == 0 {
		params.Folders = []workspaceFolder{{params.RootURI}}
	}
	s.inbox.changeFolders(params.Folders, nil)
	s.inbox.debounce = s.duration(params.Options, "debounceMs", defaultDebounce)
	s.isInitialized, s.canWatch = true, params.Capabilities.Workspace.WatchedFiles.DynamicRegistration
	w := &worker{
		conn: conn, inbox: s.inbox, poll: s.duration(params.Options, "pollMs", defaultPoll),
		hasVersionedEdits: params.Capabilities.Workspace.Edit.DocumentChanges,
	}
	options, _ := params.Options.(object)
	if since, isGiven := options["since"].(string); isGiven {
		w.since = &since
	}
	go w.run(ctx)
	return object{
		"serverInfo": object{"name": "driftvet", "version": s.version},
		"capabilities": object{
			"positionEncoding":   "utf-16",
			"textDocumentSync":   object{"openClose": true, "change": syncFull, "save": true},
			"codeActionProvider": object{"codeActionKinds": []string{quickFix}},
			"definitionProvider": true,
			"hoverProvider":      true,
			"referencesProvider": true,
			"workspace":          object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
		},
	}, nil
}

// duration reads one setting. Lua clients send empty options as a list.
func (s *server) duration(options any, key string, standard time.Duration) time.Duration {
	settings, _ := options.(object)
	if settings[key] == nil {
		return standard
	}
	const hour = 3_600_000
	ms, ok := settings[key].(float64)
	if !ok || ms < 0 || ms > hour {
		s.log.Printf("%s must be a number from 0 to %d; using %d", key, hour, standard.Milliseconds())
		return standard
	}
	return time.Duration(ms) * time.Millisecond
}

func (s *server) notice(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) error {
	switch request.Method {
	case "initialized":
		s.inbox.start()
		if s.canWatch {
			go s.watch(ctx, conn)
		}
	case "workspace/didChangeWatchedFiles", "workspace/didChangeConfiguration", "textDocument/didSave":
		s.inbox.suspectDisk()
	case "workspace/didChangeWorkspaceFolders":
		params, err := decode[foldersParams](request)
		if err != nil {
			return err
		}
		s.inbox.changeFolders(params.Event.Added, params.Event.Removed)
	case "$/cancelRequest":
		params, err := decode[struct{ ID jsonrpc2.ID }](request)
		if err != nil {
			return err
		}
		refuse(ctx, conn, s.inbox.withdraw(func(q *query) bool { return q.id == params.ID }), codeCancelled, "cancelled")
	case "textDocument/didOpen", "textDocument/didChange", "textDocument/didClose":
		params, err := decode[documentParams](request)
		if err != nil {
			return err
		}
		stale := s.inbox.withdraw(func(q *query) bool { return q.Document.URI == params.Document.URI })
		refuse(ctx, conn, stale, codeContentModified, "the document has changed")
		s.inbox.changeDocument(request.Method, params)
	}
	return nil
}

// watch asks the client to report changes on disk. Any file can be a template or an inventory.
func (s *server) watch(ctx context.Context, conn *jsonrpc2.Conn) {
	registration := object{
		"id": "files", "method": "workspace/didChangeWatchedFiles",
		"registerOptions": object{"watchers": []object{{"globPattern": "**/*"}}},
	}
	if conn.Call(ctx, "client/registerCapability", object{"registrations": []object{registration}}, nil) == nil {
		s.inbox.isWatched.Store(true)
		s.inbox.suspectDisk()
	}
}

func (s *server) enqueue(request *jsonrpc2.Request) error {
	params, err := decode[documentParams](request)
	wantsRange := request.Method == "textDocument/codeAction"
	switch {
	case err != nil:
		return err
	case params.Document.URI == "", wantsRange && params.Range == nil, !wantsRange && params.Position == nil:
		return failure(jsonrpc2.CodeInvalidParams, "the request needs a document and a place in it")
	}
	s.inbox.ask(&query{id: request.ID, method: request.Method, documentParams: params})
	return errQueued
}

func refuse(ctx context.Context, conn *jsonrpc2.Conn, queries []*query, code int64, cause string) {
	for _, q := range queries {
		reply(ctx, conn, q.id, nil, failure(code, cause))
	}
}
