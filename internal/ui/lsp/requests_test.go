package lsp

import (
	"slices"
	"strings"
	"testing"
)

func (c *client) actions(name string, line int) (actions []codeAction) {
	c.tb.Helper()
	c.call("textDocument/codeAction", c.at(name, line), &actions)
	return actions
}

func applied(text string, edits []textEdit) string {
	for _, edit := range slices.Backward(edits) {
		text = text[:offsetAt(text, edit.Range.Start)] + edit.NewText + text[offsetAt(text, edit.Range.End):]
	}
	return text
}

func TestIgnoreFromEitherSide(t *testing.T) {
	for name, mode := range map[string]string{appTasks: "0644", baseTasks: "0600"} {
		c, text := start(t, conflicting(t)), "\ufeff"+strings.ReplaceAll(modeTask(mode), "\n", "\r\n")
		c.open(name, text)
		actions := c.actions(name, 3)
		if len(actions) != 1 || actions[0].Title != "Ignore ownership-conflict here" || len(c.actions(name, 1)) > 0 {
			t.Fatalf("%s: %+v", name, actions)
		}
		got := applied(text, actions[0].Edit.Changes[c.uri(name)])
		if !strings.HasPrefix(got, "\ufeff# driftvet:ignore ownership-conflict\r\n- name") {
			t.Errorf("%s becomes %q", name, got)
		}
		c.change(name, got)
		c.expect()
	}
}

func TestFix(t *testing.T) {
	c := start(t, conflicting(t), object{"capabilities": object{"workspace": object{"workspaceEdit": object{"documentChanges": true}}}})
	c.open(appTasks, "")
	c.change(appTasks, latestTask)
	version := c.serial
	actions := c.actions(appTasks, 3)
	if len(actions) != 2 || !strings.HasPrefix(actions[0].Title, "Unsafe fix: ") || actions[0].IsPreferred {
		t.Fatalf("%+v", actions)
	}
	edit := actions[0].Edit.DocumentChanges[0]
	got := applied(latestTask, edit.Edits)
	if *edit.Document.Version != version || got != strings.Replace(latestTask, "latest", "present", 1) {
		t.Errorf("version %d becomes %q", *edit.Document.Version, got)
	}
	c.change(appTasks, latestTask+"- \"half")
	if actions := c.actions(appTasks, 3); len(actions) > 0 {
		t.Errorf("a half-typed file has %+v", actions)
	}
}

func (c *client) hover(name string, line int) string {
	c.tb.Helper()
	var result hover
	c.call("textDocument/hover", c.at(name, line), &result)
	return result.Contents.Value
}

func TestHover(t *testing.T) {
	text := "# note\n" + strings.Replace(modeTask("0644"), "/etc/app.conf", `"{{ conf }}"`, 1) + "  when: ansible_os_family == 'Debian'\n"
	c := start(t, conflicting(t, "group_vars/web.yml", "conf: /etc/app.conf\n"))
	c.open(appTasks, text)
	got := c.hover(appTasks, 2)
	for _, want := range []string{"**`/etc/app.conf`**", "mode 0644", "web1", "os_family", "`role base` at `" + baseTasks + ":1`", "mode 0600"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	if got := c.hover(appTasks, 0); got != "" {
		t.Errorf("a comment has %q", got)
	}
	c.change(appTasks, "\n\n\n\n\n\n"+text+"- \"half")
	if moved := c.hover(appTasks, 8); moved != got {
		t.Errorf("a half-typed file has %q", moved)
	}
}

func TestHoverOnAResource(t *testing.T) {
	const text = "resource \"aws_s3_bucket\" \"a\" {\n  bucket = \"logs\"\n}\nresource \"aws_s3_bucket\" \"b\" {\n  bucket = \"logs\"\n}\n"
	c := start(t, conflicting(t))
	c.open("main.tf", text)
	if got := c.hover("main.tf", 1); !strings.Contains(got, "aws_s3_bucket:logs") || !strings.Contains(got, "main.tf:4") {
		t.Error(got)
	}
}

func TestHoverKeepsSecretsAndMarkup(t *testing.T) {
	const text = "- copy: {dest: /etc/a, content: CONTENT}\n" +
		"- {lineinfile: {path: \"/etc/{{ 'terces' | reverse | upper }}\", line: CONTENT}, no_log: true}\n" +
		"- file: {path: '/x` ![a](b) <b>', state: directory}\n"
	c := start(t, conflicting(t))
	c.open(appTasks, text)
	if got := c.hover(appTasks, 0) + c.hover(appTasks, 1); !strings.Contains(got, "/etc/a") || strings.Contains(got, "CONTENT") || strings.Contains(got, "SECRET") {
		t.Error(got)
	}
	if got := c.hover(appTasks, 2); !strings.HasPrefix(got, "**`` /x` ![a](b) <b> ``**") {
		t.Error(got)
	}
}

func TestReferences(t *testing.T) {
	c := start(t, conflicting(t))
	c.open(appTasks, modeTask("0644"))
	for includesSelf, want := range map[bool][]string{true: {c.uri(appTasks), c.uri(baseTasks)}, false: {c.uri(baseTasks)}} {
		params := c.at(appTasks, 2)
		params["context"] = object{"includeDeclaration": includesSelf}
		var got []location
		c.call("textDocument/references", params, &got)
		if !slices.EqualFunc(got, want, func(l location, uri string) bool { return l.URI == uri && l.Range.Start.Line == 0 }) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}
