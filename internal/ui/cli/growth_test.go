package cli_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/internal/ui/cli"
)

const indebted = `
-- inventories/lab/hosts --
[web]
w1
w2
[db]
d1
-- group_vars/all.yml --
tools: [git, vim, php7]
base: /srv
folders: [a, b]
cache: /var/cache/one
-- site.yml --
- hosts: web
  roles: [tools]
-- roles/tools/tasks/main.yml --
- name: Install
  apt: {name: "{{ tools }}", state: latest}
- name: Touch
  file: {path: "{{ base }}/{{ item }}", state: touch}
  loop: "{{ folders }}"
- name: Stamp
  file: {path: "{{ cache }}", state: touch}
- name: Index
  command: "index {{ item }}"
  loop: [x, y]
- name: Hidden
  pip: {name: "{{ item | reverse }}", state: latest}
  loop: [ksalf, ognajd]
  no_log: true
- shell: rebuild
-- envs/dev/main.tf --
variable "names" { default = ["a", "b"] }
module "store" {
  source = "../../modules/store"
  names  = var.names
}
module "spare" {
  source = "../../modules/store"
  names  = ["s"]
}
-- envs/live/main.tf --
variable "size" { default = 1 }
-- modules/store/main.tf --
variable "names" {}
resource "aws_instance" "this" {
  for_each = toset(var.names)
  lifecycle { ignore_changes = all }
}
-- deploy.sh --
#!/bin/sh
terraform apply -auto-approve
-- .gitlab-ci.yml --
dev:
  script: ./deploy.sh
`

type project map[string]string

// An edit changes a project.
type edit func(t *testing.T, p project)

func replacing(file, old, text string) edit {
	return func(t *testing.T, p project) {
		t.Helper()
		if !strings.Contains(p[file], old) {
			t.Fatalf("%s lacks %q", file, old)
		}
		p[file] = strings.Replace(p[file], old, text, 1)
	}
}

func adding(file, text string) edit { return func(_ *testing.T, p project) { p[file] += text } }

func removing(file string) edit { return func(_ *testing.T, p project) { delete(p, file) } }

func copying(from, to string) edit { return func(_ *testing.T, p project) { p[to] = p[from] } }

func moving(from, to string) edit {
	return func(_ *testing.T, p project) { p[to] = p[from]; delete(p, from) }
}

func TestWhatHasGrownIsNew(t *testing.T) {
	const (
		hosts, vars, tasks = "inventories/lab/hosts", "group_vars/all.yml", "roles/tools/tasks/main.yml"
		dev, module        = "envs/dev/main.tf", "modules/store/main.tf"
		// inRole counts the role's findings.
		inRole = 6
	)
	type edits = []edit
	for name, c := range map[string]struct {
		before, change edits
		// count findings are new, and each message ends with news.
		count int
		news  string
		// needsText marks what only a revision can tell, since a baseline holds no source.
		needsText bool
	}{
		"list item":      {change: edits{replacing(vars, "vim", "vim, curl, jq")}, count: 1, news: ": package:curl and package:jq"},
		"swapped item":   {change: edits{replacing(vars, "vim", "curl")}, count: 1, news: ": package:curl"},
		"loop item":      {change: edits{replacing(vars, "[a, b]", "[c, a, b]")}, count: 1, news: ": /srv/c"},
		"nameless item":  {change: edits{replacing(tasks, "[x, y]", "[x, y, z]")}, count: 1, news: ": a further instance"},
		"hidden item":    {change: edits{replacing(tasks, "ksalf", "ksalf, yrelec")}, count: 1},
		"item of a host": {change: edits{adding("host_vars/w2.yml", "folders: [a, b, c]\n")}, count: 1, news: ": /srv/c"},
		"host":           {change: edits{replacing(hosts, "w2", "w2\nw3")}, count: inRole, news: ": host w3"},
		"group":          {change: edits{replacing("site.yml", "web", "web:db")}, count: inRole, news: ": group db"},
		"other group":    {change: edits{replacing("site.yml", "web", "db")}, count: inRole, news: ": group db"},
		"inventory":      {change: edits{copying(hosts, "inventories/prod/hosts")}, count: inRole, news: ": group web of inventories/prod"},
		"playbook":       {change: edits{copying("site.yml", "again.yml")}, count: inRole, news: ": again.yml"},
		"unlisted group": {before: edits{removing(hosts)}, change: edits{replacing("site.yml", "web", "web:db")}, count: inRole, news: ": group db"},
		"all hosts":      {before: edits{removing(hosts)}, change: edits{replacing("site.yml", "web", "all")}, count: inRole, news: ": all hosts"},
		"first caller":   {before: edits{replacing("site.yml", "[tools]", "[]")}, change: edits{replacing("site.yml", "[]", "[tools]")}, count: inRole},
		"copied role":    {change: edits{copying(tasks, "roles/aa/tasks/main.yml"), replacing("site.yml", "[tools]", "[aa, tools]")}, count: inRole},
		"other rival": {
			before: edits{adding(tasks, "- {name: A, file: {path: /a, mode: '0600'}}\n- {name: B, file: {path: /a, mode: '0644'}}\n")},
			change: edits{replacing(tasks, "B, file: {path: /a, mode: '0644'", "C, file: {path: /a, mode: '0666'")}, count: 1,
		},
		"other broken file": {before: edits{adding("a.tf", "x {")}, change: edits{removing("a.tf"), adding("envs/live/b.tf", "y = ")}, count: 1},
		"instance":          {change: edits{replacing(dev, `"b"`, `"b", "c"`)}, count: 1, news: `: module.store.aws_instance.this["c"]`},
		"variable file":     {change: edits{adding("envs/dev/big.tfvars", `names = ["a"]`)}, count: 1, news: ": big.tfvars of envs/dev"},
		"root":              {change: edits{copying(dev, "envs/live/store.tf")}, count: 1, news: ": the defaults of envs/live"},
		"other root":        {change: edits{moving(dev, "envs/live/store.tf"), adding(dev, "locals {}")}, count: 1, news: ": the defaults of envs/live"},
		"job":               {change: edits{adding(".gitlab-ci.yml", "live:\n  script: ./deploy.sh\n")}, count: 1, news: ": job live of .gitlab-ci.yml"},

		"fewer items":         {change: edits{replacing(vars, "git, ", ""), replacing(tasks, "[x, y]", "[y]"), replacing(dev, `"a", `, "")}},
		"other order":         {change: edits{replacing(vars, "git, vim", "vim, git"), replacing(hosts, "w1\nw2", "w2\nw1")}},
		"other version":       {change: edits{replacing(vars, "php7", "php8.3")}},
		"fewer hosts":         {change: edits{replacing(hosts, "w1\n", "")}},
		"host elsewhere":      {change: edits{adding(hosts, "d2\n")}},
		"host gets variables": {change: edits{adding("host_vars/w2.yml", "colour: red\n")}},
		"renamed host":        {change: edits{replacing(hosts, "w1", "x9")}},
		"renamed group":       {change: edits{replacing(hosts, "web", "front"), replacing("site.yml", "web", "front")}},
		"renamed both":        {change: edits{replacing(hosts, "[web]\nw1", "[front]\nf1"), replacing("site.yml", "web", "front")}},
		"renamed inventory":   {change: edits{moving(hosts, "inventories/trial/hosts")}},
		"first inventory":     {before: edits{moving(hosts, "notes.txt")}, change: edits{moving("notes.txt", hosts)}},
		"narrowed from all":   {before: edits{removing(hosts), replacing("site.yml", "web", "all")}, change: edits{replacing("site.yml", "all", "web")}},
		"renamed playbook":    {change: edits{moving("site.yml", "web.yml")}},
		"wrappers":            {change: edits{adding("a.yml", "- import_playbook: site.yml\n"), adding("b.yml", "- {import_playbook: site.yml, vars: {x: 1}}\n")}},
		"renamed role":        {change: edits{moving(tasks, "roles/kit/tasks/main.yml"), replacing("site.yml", "tools", "kit")}},
		"renamed task":        {change: edits{replacing(tasks, "Install", "Upgrade")}},
		"split task":          {change: edits{replacing(vars, "git, ", ""), adding(tasks, "- package: {name: git, state: latest}\n")}},
		"merged tasks": {
			before: edits{adding("db.yml", "- hosts: db\n  tasks: [{apt: {name: jq, state: latest}}]\n"), adding("site.yml", "  tasks: [{apt: {name: jq, state: latest}}]\n")},
			change: edits{replacing("db.yml", "db", "db:web"), replacing("site.yml", "{apt: {name: jq, state: latest}}", "")},
		},
		"moved conflict": {
			before: edits{adding(tasks, "- file: {path: /a, mode: '0600'}\n- file: {path: /a, mode: '0644'}\n")},
			change: edits{moving(tasks, "roles/kit/tasks/main.yml"), replacing("site.yml", "tools", "kit")},
		},
		"moved broken file": {before: edits{adding("old/a.tf", "x {")}, change: edits{moving("old/a.tf", "new/a.tf")}},
		"renamed root":      {change: edits{moving(dev, "envs/trial/main.tf")}},
		"renamed call":      {change: edits{replacing(dev, `module "store"`, `module "disk"`)}},
		"moved module":      {change: edits{moving(module, "lib/main.tf"), replacing(dev, "modules/store", "lib"), replacing(dev, "modules/store", "lib")}},
		"renamed job":       {change: edits{replacing(".gitlab-ci.yml", "dev:", "trial:")}},
		"moved script":      {change: edits{moving("deploy.sh", "ci/apply.sh"), replacing(".gitlab-ci.yml", "deploy", "ci/apply")}},
		"renamed block":     {change: edits{replacing(module, `"this"`, `"main"`), replacing(module, "resource ", movedToMain+"resource ")}, needsText: true},
		"renamed command":   {change: edits{replacing(tasks, "Index", "Scan")}, needsText: true},
		"other folder":      {change: edits{replacing(vars, "/srv", "/opt"), replacing(vars, "one", "two")}, needsText: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := project{}
			for _, file := range txtar.Parse([]byte(indebted)).Files {
				p[file.Name] = string(file.Data)
			}
			for _, e := range c.before {
				e(t, p)
			}
			dir, baseline := repository(t, p), filepath.Join(t.TempDir(), "baseline.json")
			runGit(t, dir, "init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit -qm first")
			messagesOf(t, dir, "--baseline", baseline, "--write-baseline")
			old := maps.Clone(p)
			for _, e := range c.change {
				e(t, p)
			}
			p.replace(t, dir, old)
			for i, flags := range [][]string{{"--since", "HEAD", "--new-only"}, {"--baseline", baseline}} {
				if c.needsText && i > 0 {
					break
				}
				messages := messagesOf(t, dir, flags...)
				if len(messages) != c.count || strings.Count(strings.Join(messages, "\n")+"\n", c.news+"\n") < c.count {
					t.Errorf("%s: want %d that end with %q, got\n%s", flags[0], c.count, c.news, strings.Join(messages, "\n"))
				}
			}
		})
	}
}

// replace writes the project over an earlier state of it.
func (p project) replace(t *testing.T, dir string, old project) {
	t.Helper()
	for name := range old {
		if err := os.RemoveAll(filepath.Join(dir, strings.Split(name, "/")[0])); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.CopyFS(dir, os.DirFS(repository(t, p))); err != nil {
		t.Fatal(err)
	}
}

func messagesOf(t *testing.T, dir string, flags ...string) (messages []string) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	args := append([]string{"check", "--format", "json", "--ignore", "orphaned-resource"}, flags...)
	var report struct{ Findings []struct{ Message string } }
	if code := cli.Run(t.Context(), args, cli.Env{Dir: dir, Stdout: &stdout, Stderr: &stderr}); code > 1 || json.Unmarshal(stdout.Bytes(), &report) != nil {
		t.Fatalf("exit %d: %s", code, &stderr)
	}
	for _, finding := range report.Findings {
		messages = append(messages, finding.Message)
	}
	return messages
}

const movedToMain = "moved {\n  from = aws_instance.this\n  to   = aws_instance.main\n}\n"
