package lsp

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
)

func (c *client) expectError(id string, code int64) {
	c.tb.Helper()
	if m := c.response(); m.Error == nil || m.Error.Code != code || string(m.ID) != id {
		c.tb.Fatalf("got id %s and error %v, want id %s and code %d", m.ID, m.Error, id, code)
	}
}

func TestMalformedMessages(t *testing.T) {
	framed := func(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }
	c := start(t, conflicting(t))
	for _, tt := range []struct {
		raw, id string
		code    int64
	}{
		{framed(`{"id":`), "null", jsonrpc2.CodeParseError},
		{framed(``), "null", jsonrpc2.CodeParseError},
		{"Content-Length: many\r\n\r\n{}", "null", jsonrpc2.CodeParseError},
		{"Content-Length: 99999999999999999999\r\n\r\n", "null", jsonrpc2.CodeParseError},
		{"Content-Length: 3\r\n\r\n{\"id\":1}", "null", jsonrpc2.CodeParseError},
		{framed(`null`), "null", jsonrpc2.CodeInvalidRequest},
		{framed(`[{"id":1,"method":"shutdown"}]`), "null", jsonrpc2.CodeInvalidRequest},
		{framed(`[{"id":1,"result":1}]`), "null", jsonrpc2.CodeInvalidRequest},
		{framed(`{"id":"a"}`), `"a"`, jsonrpc2.CodeInvalidRequest},
		{framed(`{"id":{},"method":"x"}`), "null", jsonrpc2.CodeInvalidRequest},
		{framed(`{"id":7,"method":"initialize","params":{}}`), "7", jsonrpc2.CodeInvalidRequest},
		{framed(`{"id":7,"method":"x"}`), "7", jsonrpc2.CodeMethodNotFound},
		{framed(`{"id":7,"method":"textDocument/hover"}`), "7", jsonrpc2.CodeInvalidParams},
		{framed(`{"id":7,"method":"textDocument/hover","params":{"textDocument":{"uri":"a"}}}`), "7", jsonrpc2.CodeInvalidParams},
		{framed(`{"id":7,"method":"textDocument/hover","params":{"position":{"line":-1}}}`), "7", jsonrpc2.CodeInvalidParams},
	} {
		_, err := io.WriteString(c.out, tt.raw)
		must(t, err)
		c.expectError(tt.id, tt.code)
		c.settle()
	}
	c.notify("textDocument/didOpen", 3)
	c.notify("unknown", nil)
	c.change(baseTasks, "not open")
	c.open(".", "a folder")
	c.expect(appConflict, baseConflict)
}

func TestLifeCycle(t *testing.T) {
	c := connect(t, t.TempDir())
	c.request("shutdown", nil)
	c.expectError("1", codeNotInitialized)
	c.notify("exit", nil)
	if err := <-c.ended; !errors.Is(err, ErrNoShutdown) {
		t.Errorf("exit alone gives %v", err)
	}

	c = start(t, t.TempDir(), object{"initializationOptions": []any{}})
	c.call("shutdown", nil, nil)
	c.request("textDocument/hover", c.at("a", 0))
	c.expectError(fmt.Sprint(c.serial), jsonrpc2.CodeInvalidRequest)
	c.notify("exit", nil)
	must(t, <-c.ended)

	c = start(t, t.TempDir())
	must(t, c.out.Close())
	must(t, <-c.ended)
}

func TestWaitingRequestsAreWithdrawn(t *testing.T) {
	c := connect(t, conflicting(t))
	c.call("initialize", object{"rootUri": c.uri(".")}, nil) // nothing is analysed before initialized
	c.open(appTasks, "")
	c.request("textDocument/hover", c.at(appTasks, 0))
	c.notify("$/cancelRequest", object{"id": 2})
	c.expectError("2", codeCancelled)
	c.request("textDocument/hover", c.at(appTasks, 0))
	c.change(appTasks, latestTask)
	c.expectError("3", codeContentModified)
}

func TestDebounce(t *testing.T) {
	c := start(t, conflicting(t, appTasks, ""), object{"initializationOptions": object{"debounceMs": 500}})
	c.open(appTasks, "")
	c.settle()
	for i := range len(latestTask) {
		c.change(appTasks, latestTask[:i+1])
	}
	version := c.serial
	if c.expect(appTasks + ":4 state-latest"); len(c.history) != 1 || *c.history[0].Version != version {
		t.Errorf("published %+v", c.history)
	}
}

func TestRangedChange(t *testing.T) {
	c := start(t, conflicting(t))
	c.open(appTasks, "# 😀\r\n- {name: 😀, file: {path: /etc/app.conf, mode: '0644'}}\r\n")
	c.expect(appTasks+":2 ownership-conflict", baseConflict)
	c.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": c.uri(appTasks), "version": 1},
		"contentChanges": []object{{"range": textRange{position{1, 50}, position{1, 52}}, "text": "00"}},
	})
	c.expect()
}

func TestURIs(t *testing.T) {
	for _, tt := range []struct {
		uri, path, canonical string
		windows              bool
	}{
		{"file:///a%20b/%C3%A9%23%25.yml", "/a b/é#%.yml", "file:///a%20b/%C3%A9%23%25.yml", false},
		{"file://localhost/a b/", "/a b", "file:///a%20b", false},
		{"file:///c%3A/My%20Code/a.yml", `C:\My Code\a.yml`, "file:///C:/My%20Code/a.yml", true},
		{"file:///C:/", `C:\`, "file:///C:/", true},
		{"file://server/share/a.yml", `\\server\share\a.yml`, "file://server/share/a.yml", true},
	} {
		if got, ok := pathOf(tt.uri, tt.windows); !ok || got != tt.path || uriOf(got, tt.windows) != tt.canonical {
			t.Errorf("%s gives %q, and that %s", tt.uri, got, uriOf(got, tt.windows))
		}
	}
	for _, uri := range []string{"", "untitled:1", "git:/a.yml", "file://server/a", "file:///%zz"} {
		if got, ok := pathOf(uri, false); ok {
			t.Errorf("%q gives %q", uri, got)
		}
	}
}
