package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/project/workspace"
)

const (
	appDefaults = "roles/app/defaults/main.yml"
	appTemplate = "roles/app/templates/app.conf.j2"
)

// unpacked writes an archive, with each text spelled anew, and returns its folder and those texts.
func unpacked(tb testing.TB, archive string, spell func(string) string) (string, map[string]string) {
	tb.Helper()
	dir, texts := filepath.Join(realPath(tb.TempDir()), "my project é"), map[string]string{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		texts[file.Name] = spell(string(file.Data))
		write(tb, dir, file.Name, texts[file.Name])
	}
	return dir, texts
}

func named(tb testing.TB, spell func(string) string) (string, map[string]string) {
	tb.Helper()
	archive, err := os.ReadFile("testdata/names.txtar")
	must(tb, err)
	return unpacked(tb, string(archive), spell)
}

func asItIs(text string) string { return text }

func asOnWindows(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }

// pointer returns the parameters for the place that ^ marks in an excerpt of a text.
func (c *client) pointer(name, text, excerpt string) object {
	c.tb.Helper()
	start := strings.Index(text, strings.Replace(excerpt, "^", "", 1))
	if start < 0 {
		c.tb.Fatalf("%s lacks %q", name, excerpt)
	}
	return object{"textDocument": object{"uri": c.uri(name)}, "position": positionAt(&graph.File{Text: text}, start+strings.Index(excerpt, "^"))}
}

// hoverOn returns the text without its markup.
func (c *client) hoverOn(name, text, excerpt string) string {
	c.tb.Helper()
	var got hover
	c.call("textDocument/hover", c.pointer(name, text, excerpt), &got)
	return strings.NewReplacer("`", "", "*", "", "\n\n", "\n").Replace(got.Contents.Value)
}

// definitionsOf lists them as "file:line:column", from 1.
func (c *client) definitionsOf(name, text, excerpt string) string {
	c.tb.Helper()
	var got []location
	c.call("textDocument/definition", c.pointer(name, text, excerpt), &got)
	var places []string
	for _, at := range got {
		file, _ := pathOf(at.URI, onWindows)
		name, _ := workspace.Relative(c.dir, file)
		places = append(places, fmt.Sprintf("%s:%d:%d", name, at.Range.Start.Line+1, at.Range.Start.Character+1))
	}
	return strings.Join(places, " ")
}

// inEachSpelling runs a test on the project with plain texts, and with CRLF and a byte order mark, which an editor may drop.
func inEachSpelling(t *testing.T, test func(*testing.T, *client, map[string]string)) {
	for name, spell := range map[string]func(string) string{"plain": asItIs, "CRLF and BOM": asOnWindows} {
		t.Run(name, func(t *testing.T) {
			dir, texts := named(t, spell)
			c := start(t, dir)
			for name := range texts {
				if name != appTasks {
					texts[name] = strings.TrimPrefix(texts[name], "\ufeff")
				}
				c.open(name, texts[name])
			}
			test(t, c, texts)
		})
	}
}

func TestHoverOnVariables(t *testing.T) {
	const (
		web    = "on group web (web1, web2), through site.yml"
		others = "on group cache, group db (cache1, db1), through site.yml"
		all    = "on group cache, group db, group web (cache1, db1, web1, web2), through site.yml"
		port   = "app_port\n- 8080 " + web + ", set at group_vars/web.yml:1\n- 80 " + others + ", set at " + appDefaults + ":1"
	)
	inEachSpelling(t, func(t *testing.T, c *client, texts map[string]string) {
		for _, test := range []struct{ file, excerpt, want string }{
			{appTasks, "😀 {{ ^app_port", port},
			{appTasks, "😀 {{ app_por^t", port},
			{appTasks, "when: ^app_port", port},
			{appTemplate, "{{ ^app_port", port},
			{appTasks, "^app_home", `app_home` + "\n" + `- "/srv/deploy" ` + all + ", set at " + appDefaults + ":3"},
			{appTasks, "^only_web", "only_web\n- true " + web + ", set at group_vars/web.yml:2\n- undefined " + others},
			{appTasks, "^app_limits", "app_limits\n" + `- {files: 1024, names: ["a", "b"]} ` + all + ", set at " + appDefaults + ":6"},
			{appTasks, "app_limits.^files", "app_limits.files\n- 1024 " + all + ", set at " + appDefaults + ":6"},
			{appTasks, "^ansible_kernel", "ansible_kernel\n- unknown: a fact or an input " + all},
			{appTasks, "^ansible_host", "ansible_host\n- differs between the hosts " + web + ", set at hosts:2, at hosts:3\n- unknown: a fact or an input " + others},
			{appTasks, "^app_label", "app_label\n" + `- "eu-a" ` + all + ", set at site.yml:7"},
			{appTasks, "changed_when: ^probed", "probed\n- the result of a task " + all + ", set at " + appTasks + ":6"},
			{appTasks, "^app_mode: ", "app_mode\n- 0600 " + all + ", set here"},
			{appTasks, "{{ ^app_mode", "app_mode\n- 0640 or 0600 " + all + ", set at " + appTasks + ":9, at " + appTasks + ":10"},
			{appTasks, "item.^name", "item.name\n" + `- "one" or "two" ` + all + ", set at " + appTasks + ":13"},
			{appTasks, "{{ ^size", "size\n- 3 " + all + ", set at " + appTasks + ":18"},
			{"roles/app/tasks/tls.yml", "^app_tls", "app_tls\n- false " + all + ", set at " + appDefaults + ":4"},
			{"roles/app/tasks/tls.yml", "{{ ^tls_port", "tls_port\n- 443 " + all + ", with app_tls changed, set at roles/app/tasks/tls.yml:1"},
			{"roles/app/tasks/plain.yml", "{{ ^tried", "tried\n- the result of a task " + all + ", set at roles/app/tasks/plain.yml:3"},
			{"roles/app/templates/part.j2", "^app_user", "app_user\n" + `- "deploy" ` + all + ", set at group_vars/all.yml:1"},
			{"site.yml", "^region", "region\n" + `- "eu" ` + all + ", set at vars/common.yml:1"},
			{"other.yml", "^app_home", "app_home\n- undefined on group db (db1), through site.yml"},
			{"group_vars/web.yml", "{{ ^app_port", "app_port\n- 8080 " + web + ", set at group_vars/web.yml:1"},
			{"group_vars/web.yml", "^app_port", strings.Replace(port, "at group_vars/web.yml:1", "here", 1)},
			{appDefaults, "^app_port", strings.Replace(port, "at "+appDefaults+":1", "here", 1)},
			{appDefaults, "^app_user", "app_user\n" + `- "deploy" ` + all + ", set at group_vars/all.yml:1\nThis definition wins in none of these runs."},

			{appTemplate, "{# ^app_port", ""},
			{appTemplate, "^app_port =", ""},
			{appTemplate, "{{ ^name", ""},
			{"chart/templates/pod.yaml", "^release", ""},

			{"live/main.tf", "var.^size", "var.size\n- 1 in live, set at live/main.tf:1\n- 3 in live, with prod.tfvars, set at live/prod.tfvars:1"},
			{"live/prod.tfvars", "^size", "var.size\n- 3 in live, with prod.tfvars, set here"},
			{"live/main.tf", "^name =", "local.name\n" + `- "app-1" in live, set here` + "\n" + `- "app-3" in live, with prod.tfvars, set here`},
			{"live/main.tf", "tags.^team", "local.tags.team\n" + `- "core" in live; in live, with prod.tfvars, set at live/main.tf:11`},
			{"live/main.tf", "var.^required]", "var.required\n- unknown: an input, or known after apply in live; in live, with prod.tfvars"},
			{"live/main.tf", "local.^user", "local.user\n- hidden: sensitive, or under no_log in live; in live, with prod.tfvars, set at live/main.tf:12"},
			{"modules/store/main.tf", "^var.bucket", "var.bucket\n" + `- "app-1" in live, as module.store, set at live/main.tf:16` + "\n" +
				`- "app-3" in live, with prod.tfvars, as module.store, set at live/main.tf:16`},
		} {
			if got := c.hoverOn(test.file, texts[test.file], test.excerpt); got != test.want {
				t.Errorf("%s, at %s:\n%s\nwant:\n%s", test.file, test.excerpt, got, test.want)
			}
		}
		for _, excerpt := range []string{"^template:", "'^app_port'", "| ^default"} {
			if got := c.hoverOn(appTasks, texts[appTasks], excerpt); !strings.HasPrefix(got, "/srv/deploy/app.conf") {
				t.Errorf("at %s, the task's resource is missing:\n%s", excerpt, got)
			}
		}
	})
}

func TestDefinition(t *testing.T) {
	inEachSpelling(t, func(t *testing.T, c *client, texts map[string]string) {
		// The open buffer of the tasks keeps its byte order mark, so their first line is left out.
		for _, test := range []struct{ file, excerpt, want string }{
			{appTasks, "when: ^app_port", "group_vars/web.yml:1:1 " + appDefaults + ":1:1"},
			{appDefaults, "{{ ^app_user", "group_vars/all.yml:1:1"},
			{appTasks, "^ansible_host", "hosts:2:6 hosts:3:6"},
			{appTasks, "^ansible_kernel", ""},
			{appTasks, "when: ^probed.rc == 3", appTasks + ":6:13"},
			{appTasks, "{{ ^app_mode", appTasks + ":9:5 " + appTasks + ":10:14"},
			{"other.yml", "^app_home", ""},
			{appTasks, "^app.conf.j2", appTemplate + ":1:1"},
			{appTemplate, "^part.j2", "roles/app/templates/part.j2:1:1"},
			{appTasks, "notify: ^Restart", "roles/app/handlers/main.yml:1:3 site.yml:11:7"},
			{appTasks, "^tls.yml", "roles/app/tasks/tls.yml:1:1"},
			{appTasks, "}}.^yml", "roles/app/tasks/plain.yml:1:1"},
			{appTasks, "^app_flavour", appDefaults + ":5:1"},
			{appTasks, "^own_module", "library/own_module.py:1:1"},
			{appTasks, "^template:", ""},
			{"site.yml", "name: ^extra", "roles/extra/tasks/main.yml:1:1"},
			{"site.yml", "^more", "roles/extra/tasks/more.yml:1:1"},
			{"site.yml", "^vars/common", "vars/common.yml:1:1"},
			{"site.yml", "^other.yml", "other.yml:1:1"},
			{"live/main.tf", "var.^size", "live/main.tf:1:1 live/prod.tfvars:1:9"},
			{"live/main.tf", "local.^name", "live/main.tf:10:3"},
			{"live/main.tf", "../^modules", "modules/store/main.tf:1:1"},
			{"live/main.tf", "module.^store", "live/main.tf:14:1"},
			{"live/main.tf", "store.^arn", "modules/store/main.tf:5:1"},
			{"modules/store/main.tf", "var.^bucket", "live/main.tf:16:12 modules/store/main.tf:1:1"},
		} {
			if got := c.definitionsOf(test.file, texts[test.file], test.excerpt); got != test.want {
				t.Errorf("%s, at %s: %q, want %q", test.file, test.excerpt, got, test.want)
			}
		}
		if got := c.definitionsOf("site.yml", texts["site.yml"], "role: ^app"); !strings.HasPrefix(got, appTasks+":1:") {
			t.Errorf("the role is at %q", got)
		}
	})
}

func TestNamesFollowUnsavedEdits(t *testing.T) {
	dir, texts := named(t, asItIs)
	c, tasks := start(t, dir), texts[appTasks]
	c.open(appTasks, tasks)
	c.open("group_vars/web.yml", "")
	c.change("group_vars/web.yml", "{é😀: 1, app_port: 9090}\n")
	if got := c.definitionsOf(appTasks, tasks, "when: ^app_port"); !strings.HasPrefix(got, "group_vars/web.yml:1:10 ") {
		t.Errorf("the definitions are %q", got)
	}
	tasks = "- set_fact: {fresh: \"{{ app_port + 1 }}\"}\n- debug: {var: fresh}\n" + tasks
	c.change(appTasks, tasks)
	if got := c.hoverOn(appTasks, tasks, "var: ^fresh"); !strings.Contains(got, "- 9091 on group web") {
		t.Errorf("a new fact:\n%s", got)
	}

	tasks = "- {half: \"{{ typed\n" + tasks
	c.change(appTasks, tasks)
	if got := c.hoverOn(appTasks, tasks, "var: ^fresh"); !strings.Contains(got, "set at "+appTasks+":2") {
		t.Errorf("below a half-typed line:\n%s", got)
	}
	if got := c.definitionsOf(appTasks, tasks, "^typed"); got != "" {
		t.Errorf("a half-typed name is defined at %q", got)
	}

	c.open("live/prod.tfvars", "size = 7\n")
	c.open("live/main.tf", texts["live/main.tf"])
	if got := c.hoverOn("live/main.tf", texts["live/main.tf"], "local.^name"); !strings.Contains(got, `"app-7" in live, with prod.tfvars`) {
		t.Errorf("an edited variable file:\n%s", got)
	}
}

func TestHoverShowsNoSecret(t *testing.T) {
	const project = `
-- .git/HEAD --
-- .gitignore --
local.yml
-- group_vars/all/local.yml --
ignored: SECRET
-- group_vars/all/vault.yml --
decrypted: SECRET
-- group_vars/all/main.yml --
db_password: SECRET
db_pin: 86421357
derived: "{{ db_password | upper }}"
next_number: "{{ db_pin + 1 }}"
sentence: a SECRET text
vaulted: !vault |
  $ANSIBLE_VAULT;1.1;AES256
  SECRET
looked_up: "{{ lookup('file', 'key.txt') }}"
url: https://me:SECRET@example.com
option: --token=SECRET
generated: SECRET0123456789abcdef
account:
  name: shown
  token: SECRET
  secrets:
    first: SECRET
  passwords:
  - SECRET2
picked: "{{ account.secrets.first }}"
listed: "{{ account.passwords[0] }}"
folder: /etc/app
keyed: "{{ ansible_local[db_password] }}/x"
rows: [{name: shown, password: SECRET}]
innocent: SECRET
in_template: SECRET
body: SECRET
-- files/key.txt --
SECRET
-- templates/a.j2 --
password = {{ in_template }}
-- quiet.yml --
loaded: SECRET
-- site.yml --
- hosts: all
  tasks:
    - {set_fact: {quiet: SECRET}, no_log: true}
    - {command: "ls {{folder}}", no_log: true}
    - {include_vars: quiet.yml, no_log: true}
    - {own: {api_token: "{{ innocent }}"}}
    - {copy: {dest: /a, content: "{{ body }}"}}
    - {debug: {msg: "{{ item }}"}, loop: "{{ rows }}"}
    - debug:
        msg: >
          {{ ignored }} {{ db_password }} {{ db_pin }} {{ derived }} {{ next_number }} {{ sentence }} {{ vaulted }} {{ looked_up }} {{ url }}
          {{ option }} {{ generated }} {{ account }} {{ picked }} {{ keyed }} {{ innocent }} {{ in_template }} {{ quiet }} {{ loaded }}
          {{ listed }} {{ folder }} {{ decrypted }}
`
	dir, texts := unpacked(t, project, asItIs)
	c, text := start(t, dir), texts["site.yml"]
	c.open("site.yml", text)
	for _, after := range strings.Split(text, "{{ ")[1:] {
		name, _, _ := strings.Cut(after, " ")
		got := c.hoverOn("site.yml", text, "{{ ^"+after)
		if !strings.HasPrefix(got, name+"\n") || strings.Contains(got, "SECRET") || strings.Contains(got, "8642135") {
			t.Errorf("%s:\n%s", name, got)
		}
		if (name == "account" || name == "item") && !strings.Contains(got, `name: "shown"`) || name == "folder" && !strings.Contains(got, "/etc/app") {
			t.Errorf("%s lacks what is no secret:\n%s", name, got)
		}
	}
}
