package checkrun_test

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/internal/engine/drift"
	"github.com/driftvet/driftvet/internal/engine/drift/checkrun"
	"github.com/driftvet/driftvet/parser"
)

// A project is a folder of testdata. Its runs are from ansible-core 2.20 and ansible.posix 2.1.0, with paths rewritten.
type project fstest.MapFS

func open(t *testing.T, name string) project {
	t.Helper()
	files, dir := project{}, os.DirFS("testdata/"+name)
	err := fs.WalkDir(dir, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = &fstest.MapFile{}
			files[path].Data, err = fs.ReadFile(dir, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func (p project) edit(name string, oldNew ...string) project {
	p[name].Data = []byte(strings.NewReplacer(oldNew...).Replace(string(p[name].Data)))
	return p
}

// report returns each finding's place, and all that was said.
func (p project) report(t *testing.T, run string, showValues bool) (places []string, text string) {
	t.Helper()
	g, err := parser.Load(t.Context(), fstest.MapFS(p), parser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	_, input, err := drift.Recognize(p[run].Data)
	if err != nil {
		return nil, "error: " + err.Error()
	}
	report, err := checkrun.Report(input, g, drift.Options{ShowValues: showValues})
	if err != nil {
		return nil, "error: " + err.Error()
	}
	lines := report.Summary
	for _, f := range report.Result(g).Findings {
		line, _ := f.At.File.Line(f.At.Start)
		places = append(places, fmt.Sprintf("%s:%d", f.At.File.Path, line))
		lines = append(append(lines, f.Rule+": "+f.Message, f.Help), f.Notes...)
	}
	if report.Incomplete != nil {
		lines = append(lines, "error: "+report.Incomplete.Error())
	}
	return places, strings.Join(lines, "\n")
}

// shows checks that text holds each phrase, and none of those that start with "!".
func shows(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if bare, negated := strings.CutPrefix(phrase, "!"); strings.Contains(text, bare) == negated {
			t.Errorf("want %q in:\n%s", phrase, text)
		}
	}
}

func TestReport(t *testing.T) {
	const main = "roles/app/tasks/main.yml"
	edits := []string{"roles/app/tasks/dropins.yml:1", main + ":7", main + ":14", main + ":23", main + ":30"}
	always := []string{
		`"Write the configuration" would change web1: the host was changed outside Ansible`, "5 of 10 tasks would change, on 1 of 2 hosts",
		`"Write the stamp" at ` + main + ":37: check mode skips it", `"Write the banner" at ` + main + ":41: it has changed_when: false",
		"sees only what a task names", "!Reload app", "!change web2", "!9090", "!nofile", "!bye", "!made-up", "!web1/private", "!error:",
	}
	diffs := append([]string{"web1/app.conf (content)", "conf.d/b.conf", "!conf.d/a.conf", "a difference on web1"}, always...)
	causes := []string{"causes.yml:1", "causes.yml:5", "causes.yml:7", "causes.yml:10", "causes.yml:14", "causes.yml:24", main + ":1"}
	failures := []string{"failures.yml:4", "failures.yml:15", "failures.yml:19"}
	free := []string{`folder" would change web1, web2: the host`, `"Register once" would change web1:`, `!task "Announce"`}
	edited, varied := func() project { return open(t, "edited") }, func() project { return open(t, "varied") }
	for _, c := range []struct {
		name, run      string
		project        project
		showValues     bool
		places, phrase []string
	}{
		{"json", "posix.json", edited(), false, edits, append([]string{"motd (mode)", "!0600"}, diffs...)},
		{"jsonl", "posix.jsonl", edited(), false, edits, diffs},
		{"no diff", "posix-no-diff.json", edited(), false, edits, append([]string{"!a difference"}, always...)},
		{"values", "posix.json", edited(), true, edits, append([]string{"mode is 0600 and would become 0644"}, diffs...)},
		{"stray lines and CRLF", "posix.jsonl", edited().edit("posix.jsonl", "\n", "\r\n[WARNING]: {x}\r\n{ stray\r\n"), false, edits, diffs},
		{"text", "default.txt", edited(), false, nil, []string{"error:", drift.MakeCheckRun}},
		{"clean text", "clean.txt", edited(), false, nil, []string{"error:", drift.MakeCheckRun}},
		{"no recap", "posix.jsonl", edited().edit("posix.jsonl", `{"_event":"v2_playbook_on_stats"`, ""), false, nil, []string{"no recap", drift.MakeCheckRun}},
		{"cut event", "posix.jsonl", edited().edit("posix.jsonl", `"unreachable":0}}}`, ""), false, nil, []string{"cut off", drift.MakeCheckRun}},
		{
			"moved", "posix.json", edited().edit(main, "- name: Create", strings.Repeat("\n", 7)+"- name: Create"), false,
			[]string{edits[0], main + ":14", main + ":21", main + ":30", main + ":37"}, []string{"was on line 7 when"},
		},
		{
			"renamed", "posix.json", edited().edit(main, "private file", "key"), false,
			append(slices.Clone(edits[:4]), "site.yml:1"), []string{main + ":30, which has changed since the run"},
		},
		{
			"a vault value in a path", "posix.json",
			edited().edit("roles/app/defaults/main.yml", `"{{ playbook_dir }}/out/{{ inventory_hostname }}"`, "!vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  3030"),
			true, edits, []string{"!/repo/out"},
		},
		{
			"a purge and a newest version", "run", project{
				"site.yml": {Data: []byte(`- hosts: all
  tasks:
    - {name: Upgrade, apt: {name: curl, state: latest}}
    - {name: Write, copy: {dest: /etc/app.d/a, content: a}}
- hosts: all
  tasks:
    - {find: {paths: /etc/app.d}, register: found}
    - {name: Purge, file: {path: "{{ item.path }}", state: absent}, loop: "{{ found.files }}"}
`)},
				"run": {Data: []byte(`{"plays": [{"play": {"path": "/repo/site.yml:1"}, "tasks": [
{"task": {"name": "Upgrade", "path": "/repo/site.yml:3"}, "hosts": {"a": {"action": "apt", "changed": true}}},
{"task": {"name": "Write", "path": "/repo/site.yml:4"}, "hosts": {"a": {"action": "copy", "changed": true}}},
{"task": {"name": "Purge", "path": "/repo/site.yml:8"}, "hosts": {"a": {"action": "file", "changed": true}}}]}], "stats": {"a": {}}}`)},
			}, false, []string{"site.yml:3", "site.yml:4", "site.yml:8"},
			[]string{"follows the newest version", `"Write" would change a: it conflicts`, `"Purge" would change a: it conflicts`},
		},
		{"causes", "causes.json", varied(), true, causes, []string{
			`"Open the folder" would change web1: it conflicts`, `"Close the folder" would change web1: it conflicts`,
			`"Touch the marker" would change web1: it never settles`, `"Make the app folder" would change web1: the host`,
			"acme/base/roles/app/tasks/main.yml:1, which is not among", `!task "Announce"`, "!SECRET", "!error:",
		}},
		{"same tail", "staging.json", varied(), false, []string{"staging/" + main + ":1"}, nil},
		{"free json", "free.json", varied(), false, []string{"free.yml:5", "free.yml:15"}, free},
		{"free jsonl", "free.jsonl", varied(), false, []string{"free.yml:5", "free.yml:15"}, free},
		{"failures", "failures.json", varied(), false, failures, []string{
			`check-run-failed: task "Reach the host" could not reach db1`, `"Log in" failed on web1,`, `"Stop" failed on web2,`, "error:", "!quota",
		}},
		{"messages", "failures.json", varied(), true, failures, []string{"on web2: quota exceeded", "!SECRET"}},
		{"tolerated", "tolerated.jsonl", varied(), false, nil, []string{
			"tolerated.yml:4: it failed and was ignored", "tolerated.yml:8: it failed", "!Not for this host", "!error:",
		}},
		{
			"only the recap fails", "tolerated.jsonl", varied().edit("tolerated.jsonl", `"unreachable":0`, `"unreachable":1`), false,
			[]string{"tolerated.yml:13"}, []string{"the recap counts web1", "error:"},
		},
		{"no hosts", "no-hosts.json", varied(), false, nil, []string{"error: the check run ran no task"}},
		{"another project", "run", project{"run": varied()["free.json"]}, false, nil, []string{"Register once", "no place in this project"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			places, text := c.project.report(t, c.run, c.showValues)
			if !slices.Equal(places, c.places) {
				t.Errorf("findings at %v, want %v\n%s", places, c.places, text)
			}
			shows(t, text, c.phrase...)
		})
	}
}
