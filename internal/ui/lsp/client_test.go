package lsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/driftvet/driftvet/internal/project/workspace"
)

// patience only keeps a failing test from hanging.
const patience = 2 * time.Minute

const (
	baseTasks = "roles/base/tasks/main.yml"
	appTasks  = "roles/app/tasks/main.yml"
)

func modeTask(mode string) string {
	return "- name: Configure\n  ansible.builtin.file:\n    path: /etc/app.conf\n    mode: \"" + mode + "\"\n"
}

const latestTask = "- name: Install\n  ansible.builtin.apt:\n    name: nginx\n    state: latest\n"

// conflicting returns a project in which two roles give one file different modes, with more files by name and text.
func conflicting(tb testing.TB, more ...string) string {
	tb.Helper()
	dir := filepath.Join(realPath(tb.TempDir()), "my project é")
	write(tb, dir, append([]string{
		"site.yml", "- hosts: web\n  roles: [base, app]\n", "hosts", "[web]\nweb1\n",
		baseTasks, modeTask("0600"), appTasks, modeTask("0644"),
	}, more...)...)
	return dir
}

func write(tb testing.TB, dir string, namesAndTexts ...string) {
	tb.Helper()
	for pair := range slices.Chunk(namesAndTexts, 2) {
		name := filepath.Join(dir, pair[0])
		must(tb, os.MkdirAll(filepath.Dir(name), 0o755))
		must(tb, os.WriteFile(name, []byte(pair[1]), 0o644))
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

type message struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *jsonrpc2.Error
}

// A client talks to a server through pipes, and keeps what an editor would show.
type client struct {
	tb       testing.TB
	dir      string
	out      io.WriteCloser
	messages chan message
	ended    chan error
	serial   int

	shown   map[string][]diagnostic // by URI
	history []publishParams
	// others holds the server's other notifications and its requests.
	others []message
}

func connect(tb testing.TB, dir string) *client {
	serverIn, out := io.Pipe()
	in, serverOut := io.Pipe()
	c := &client{tb: tb, dir: dir, out: out, messages: make(chan message, 4096), ended: make(chan error, 1), shown: map[string][]diagnostic{}}
	go func() { c.ended <- Serve(tb.Context(), serverIn, serverOut, io.Discard, "test") }()
	go func() {
		for frames := (&stream{in: bufio.NewReader(in), out: io.Discard}); ; {
			var m message
			if frames.ReadObject(&m) != nil {
				return
			}
			c.messages <- m
		}
	}()
	tb.Cleanup(func() { _, _ = out.Close(), in.Close() })
	return c
}

// start opens a folder with no debounce and no polling, unless overrides of the parameters say otherwise.
func start(tb testing.TB, dir string, overrides ...object) *client {
	tb.Helper()
	c := connect(tb, dir)
	params := object{"rootUri": c.uri("."), "initializationOptions": object{"debounceMs": 0, "pollMs": 0}}
	for _, override := range overrides {
		for key, value := range override {
			params[key] = value
		}
	}
	c.call("initialize", params, nil)
	c.notify("initialized", object{})
	c.settle()
	return c
}

func (c *client) uri(name string) string { return uriOf(filepath.Join(c.dir, name), onWindows) }

func (c *client) send(m object) {
	m["jsonrpc"] = "2.0"
	must(c.tb, jsonrpc2.VSCodeObjectCodec{}.WriteObject(c.out, m))
}

func (c *client) notify(method string, params any) {
	c.send(object{"method": method, "params": params})
}

func (c *client) request(method string, params any) {
	c.serial++
	c.send(object{"id": c.serial, "method": method, "params": params})
}

func (c *client) next() message {
	c.tb.Helper()
	select {
	case m := <-c.messages:
		if m.Method == "textDocument/publishDiagnostics" {
			var params publishParams
			must(c.tb, json.Unmarshal(m.Params, &params))
			c.shown[params.URI], c.history = params.Diagnostics, append(c.history, params)
		} else if m.Method != "" {
			c.others = append(c.others, m)
		}
		return m
	case <-time.After(patience):
		c.tb.Fatalf("the server says nothing more; it shows %q", c.summary())
		return message{}
	}
}

func (c *client) response() message {
	c.tb.Helper()
	for {
		if m := c.next(); m.Method == "" {
			return m
		}
	}
}

func (c *client) call(method string, params, result any) {
	c.tb.Helper()
	c.request(method, params)
	m := c.response()
	if m.Error != nil {
		c.tb.Fatalf("%s: %v", method, m.Error)
	}
	if result != nil {
		must(c.tb, json.Unmarshal(m.Result, result))
	}
}

func (c *client) at(name string, line int) object {
	place := position{Line: uint32(line), Character: 4}
	return object{"textDocument": object{"uri": c.uri(name)}, "position": place, "range": textRange{place, place}}
}

// settle relies on a request being answered only once all that came before it is published.
func (c *client) settle() {
	c.tb.Helper()
	c.call("textDocument/hover", c.at("not open", 0), nil)
}

func (c *client) open(name, text string) {
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": c.uri(name), "version": 0, "text": text}})
}

func (c *client) change(name, text string) {
	c.serial++
	c.notify("textDocument/didChange", object{
		"textDocument": object{"uri": c.uri(name), "version": c.serial}, "contentChanges": []object{{"text": text}},
	})
}

func (c *client) close(name string) {
	c.notify("textDocument/didClose", object{"textDocument": object{"uri": c.uri(name)}})
}

// save changes the disk and says so.
func (c *client) save(namesAndTexts ...string) {
	write(c.tb, c.dir, namesAndTexts...)
	c.notify("workspace/didChangeWatchedFiles", object{"changes": []object{}})
}

// summary lists what is shown as "file:line rule", with lines from 1.
func (c *client) summary() []string {
	var lines []string
	for uri, diagnostics := range c.shown {
		file, _ := pathOf(uri, onWindows)
		name, _ := workspace.Relative(c.dir, file)
		for _, d := range diagnostics {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s:%d %s", name, d.Range.Start.Line+1, d.Code)))
		}
	}
	slices.Sort(lines)
	return lines
}

func (c *client) expect(want ...string) {
	c.tb.Helper()
	c.settle()
	if got := c.summary(); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		c.tb.Fatalf("shown: %q\nwant:  %q", got, want)
	}
}

const (
	appConflict  = appTasks + ":4 ownership-conflict"
	baseConflict = baseTasks + ":4 ownership-conflict"
)
