package lsp

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestConflictShowsOnBothOwners(t *testing.T) {
	c := start(t, conflicting(t))
	c.expect(appConflict, baseConflict)
	for name, other := range map[string]string{appTasks: baseTasks, baseTasks: appTasks} {
		d := c.shown[c.uri(name)][0]
		want := location{c.uri(other), textRange{position{3, 4}, position{3, 16}}}
		if d.Severity != severityError || len(d.Related) != 1 || d.Related[0].Location != want {
			t.Errorf("%s: %+v", name, d)
		}
	}
	if got := c.shown[c.uri(baseTasks)][0].Message; !strings.Contains(got, "0644 in role app") {
		t.Errorf("the other side says %q", got)
	}
}

func TestBuffersOverlayTheDisk(t *testing.T) {
	c := start(t, conflicting(t))
	c.open(appTasks, modeTask("0644"))
	c.change(appTasks, modeTask("0600"))
	c.expect()
	c.save(appTasks, modeTask("0777"))
	c.expect()
	c.close(appTasks)
	c.expect(appConflict, baseConflict)

	c.open("roles/new/tasks/main.yml", latestTask)
	c.expect(appConflict, baseConflict, "roles/new/tasks/main.yml:4 state-latest")
	c.close("roles/new/tasks/main.yml")
	c.expect(appConflict, baseConflict)
}

func TestHalfTypedFileChangesNothingElse(t *testing.T) {
	for _, tt := range []struct{ name, good, broken, line string }{
		{"site.yml", "- hosts: web\n  roles: [base, app]\n", "- hosts: web\n  roles: [base, \"app]\n", "2"},
		{"roles/app/vars/main.yml", "mode: '0644'\n", "mode: '0644'\nother: '\n", "2"},
		{"main.tf", "locals {\n}\n", "locals {\n  a = \n}\n", "2"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c := start(t, conflicting(t, appTasks, modeTask("{{ mode }}"), "roles/app/vars/main.yml", "mode: '0644'\n", tt.name, tt.good))
			c.open(tt.name, tt.good)
			c.history = nil
			c.change(tt.name, tt.broken)
			c.expect(appConflict, baseConflict, tt.name+":"+tt.line+" parse-error")
			c.change(tt.name, tt.good)
			c.expect(appConflict, baseConflict)
			for _, published := range c.history {
				if published.URI != c.uri(tt.name) {
					t.Errorf("also published %+v", published)
				}
			}
		})
	}
}

func TestHalfTypedOwner(t *testing.T) {
	c := start(t, conflicting(t))
	c.open(appTasks, modeTask("0644"))
	c.change(appTasks, "# note\n"+modeTask("0644")+"- name: \"Inst\n")
	c.expect(appTasks+":6 parse-error", baseConflict)
	if got := c.shown[c.uri(baseTasks)][0].Related[0].Location.Range.Start; got != (position{4, 4}) {
		t.Errorf("the related position did not follow the text: %v", got)
	}
	c.save(baseTasks, modeTask("0644"))
	c.expect(appTasks + ":6 parse-error")
	c.change(appTasks, latestTask)
	c.expect(appTasks + ":4 state-latest")
}

func TestForeignYAMLStaysSilent(t *testing.T) {
	c := start(t, conflicting(t, "chart/values.yaml", "a: 1\n"))
	c.history = nil
	c.open("chart/values.yaml", "a: 1\n")
	c.change("chart/values.yaml", "a: [1\n")
	c.open("../elsewhere/roles/x/tasks/main.yml", "- [")
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": "untitled:1", "text": "- ["}})
	if c.settle(); len(c.history) > 0 {
		t.Errorf("published %+v", c.history)
	}
}

func TestPreviewKeepsWhatOtherRunsGive(t *testing.T) {
	// The preview walks a.yml, which has no conflict.
	c := start(t, conflicting(t, "a.yml", "- hosts: web\n  roles: [app]\n"))
	c.open(appTasks, modeTask("0644"))
	c.settle()
	c.history = nil
	c.change(appTasks, latestTask+modeTask("0644"))
	c.expect(appTasks+":4 state-latest", appTasks+":8 ownership-conflict", baseConflict)
	// The last publish adds that site.yml brings the new finding too.
	if len(c.history) != 3 || len(c.history[0].Diagnostics) != 2 || len(c.history[1].Diagnostics) != 1 {
		t.Errorf("want each file complete in its first publish, got %+v", c.history)
	}
}

func TestPreviewKeepsWhatAFeatureElsewhereGives(t *testing.T) {
	c := start(t, conflicting(t, "site.yml", "- hosts: all\n  roles: [{role: base, when: with_base}, app]\n", "group_vars/all.yml", "with_base: false\n"))
	c.open(appTasks, modeTask("0644"))
	c.settle()
	c.history = nil
	c.change(appTasks, latestTask+modeTask("0644"))
	c.expect(appTasks+":4 state-latest", appTasks+":8 ownership-conflict", baseConflict)
	if first := c.history[0].Diagnostics; len(first) != 2 {
		t.Errorf("the first publish is %+v", first)
	}
}

func TestPreviewComesBeforeTheOtherRuns(t *testing.T) {
	c := start(t, conflicting(t, "a.yml", "- hosts: web\n  roles: [app]\n", appTasks, modeTask("0600")))
	c.open(appTasks, modeTask("0600"))
	c.settle()
	c.change(appTasks, latestTask+modeTask("0644"))
	c.expect(appTasks+":4 state-latest", appTasks+":8 ownership-conflict", baseConflict)
	if first := c.history[0].Diagnostics; len(first) != 1 || first[0].Code != "state-latest" {
		t.Errorf("the first publish is %+v", first)
	}
}

func TestPreviewOfAFindingThatSeveralRunsGive(t *testing.T) {
	// Only the full check finds the conflict, so its absence marks the preview's publish.
	for _, tt := range []struct{ name, task, want string }{
		{"mended", strings.Replace(latestTask, "latest", "present", 1), ""},
		{"deleted", "", ""},
		{"reworded", strings.Replace(latestTask, "nginx", "apache", 1), "apache"},
		{"left to other hosts", latestTask + "  when: inventory_hostname == 'web1'\n", "nginx"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			const always = "- {apt: {name: zsh, state: latest}}\n"
			text := always + latestTask + "\n" + modeTask("0600")
			c := start(t, conflicting(t, "a.yml", "- hosts: db\n  roles: [app]\n", "hosts", "[web]\nweb1\n[db]\ndb1\n", appTasks, text))
			c.open(appTasks, text)
			c.settle()
			c.history = nil
			c.change(appTasks, always+tt.task+"\n"+modeTask("0644"))
			c.settle()
			first := c.history[0].Diagnostics[1:]
			if tt.want == "" && len(first) > 0 || tt.want != "" && (len(first) != 1 || !strings.Contains(first[0].Message, tt.want)) {
				t.Errorf("the first publish has %+v", first)
			}
		})
	}
}

func TestColumnsAreUTF16(t *testing.T) {
	const task = "# é\n- {name: \"😀é\", apt: {name: nginx, state: latest}}\n"
	for name, text := range map[string]string{"LF": task, "CRLF": strings.ReplaceAll(task, "\n", "\r\n"), "BOM": "\ufeff" + task} {
		c := start(t, conflicting(t, appTasks, text))
		for _, state := range []string{"closed", "open"} {
			c.expect(appTasks + ":2 state-latest")
			if got := c.shown[c.uri(appTasks)][0].Range; got != (textRange{position{1, 35}, position{1, 48}}) {
				t.Errorf("%s, %s: %v", name, state, got)
			}
			c.open(appTasks, text)
		}
	}
}

func TestFollowsTheDisk(t *testing.T) {
	c := start(t, conflicting(t), object{"capabilities": object{"workspace": object{"didChangeWatchedFiles": object{"dynamicRegistration": true}}}})
	for len(c.others) == 0 {
		c.next()
	}
	if m := c.others[0]; m.Method != "client/registerCapability" || !strings.Contains(string(m.Params), "didChangeWatchedFiles") {
		t.Fatalf("got %+v", m)
	}
	c.send(object{"id": c.others[0].ID, "result": json.RawMessage("null")})
	c.save(appTasks, latestTask)
	c.expect(appTasks + ":4 state-latest")
	must(t, os.RemoveAll(filepath.Join(c.dir, "roles/app")))
	c.save()
	c.expect()
	c.save(appTasks, modeTask("0644"))
	c.expect(appConflict, baseConflict)
}

func TestPollsWhereTheClientDoesNotWatch(t *testing.T) {
	c := start(t, conflicting(t), object{"initializationOptions": object{"debounceMs": 0, "pollMs": 5}})
	write(t, c.dir, appTasks, latestTask)
	for !slices.Equal(c.summary(), []string{appTasks + ":4 state-latest"}) {
		c.next()
	}
}

func TestFollowsTheConfiguration(t *testing.T) {
	c := start(t, conflicting(t))
	c.save(".driftvet.yaml", "rules:\n  ownership-conflict: note\n")
	c.expect(appConflict, baseConflict)
	c.save(".driftvet.yaml", "rules:\n  no-such-rule: off\n")
	c.expect(appConflict, baseConflict, ".driftvet.yaml:2")
	c.save()
	c.settle()
	if got := c.shown[c.uri(appTasks)][0].Severity; got != severityInformation || len(c.others) != 1 {
		t.Errorf("severity %d, and messages %+v", got, c.others)
	}
	c.save(".driftvet.yaml", "rules:\n  ownership-conflict: off\n")
	c.expect()
	must(t, os.Remove(filepath.Join(c.dir, ".driftvet.yaml")))
	c.save()
	c.expect(appConflict, baseConflict)
}

func TestFollowsWorkspaceFolders(t *testing.T) {
	c := start(t, conflicting(t, "../second/"+appTasks, latestTask))
	c.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []workspaceFolder{{c.uri("../second")}}}})
	c.expect(appConflict, baseConflict, "../second/"+appTasks+":4 state-latest")
	c.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"removed": []workspaceFolder{{c.uri(".")}}}})
	c.expect("../second/" + appTasks + ":4 state-latest")
}

func TestProjectOfAnOpenFile(t *testing.T) {
	dir := conflicting(t, ".driftvet.yaml", "rules:\n  state-latest: off\n", "sub/.driftvet.yaml", "", "sub/"+appTasks, latestTask)
	c := start(t, dir)
	c.open("sub/"+appTasks, latestTask)
	c.expect(appConflict, baseConflict, "sub/"+appTasks+":4 state-latest")

	c = start(t, dir, object{"rootUri": nil})
	c.expect()
	c.open(appTasks, modeTask("0644"))
	c.expect(appConflict, baseConflict)
}

func TestFolderBehindALink(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(conflicting(t), link); err != nil {
		t.Skip(err)
	}
	c := start(t, link)
	c.expect(appConflict, baseConflict)
	c.open(appTasks, modeTask("0600"))
	c.expect()
}

func TestCancelledWorkLeavesNoTrace(t *testing.T) {
	const vars = "roles/app/vars/main.yml"
	tasks := []string{modeTask("0600"), modeTask("{{ mode }}"), latestTask, latestTask + modeTask("0644"), ""}
	texts := map[string][]string{
		appTasks: tasks, baseTasks: tasks, vars: {"mode: '0600'\n", "mode: '0640'\n"},
		"site.yml": {"- hosts: web\n  roles: [base, app]\n", "- hosts: web\n  roles: [app]\n"},
	}
	names, random := []string{appTasks, appTasks, baseTasks, vars, "site.yml"}, rand.New(rand.NewPCG(1, 2))
	c, now := start(t, conflicting(t, vars, texts[vars][0])), map[string]string{}
	for name := range texts {
		c.open(name, texts[name][0])
		now[name] = texts[name][0]
	}
	for range 60 {
		for range 1 + random.IntN(4) {
			name := names[random.IntN(len(names))]
			if random.IntN(3) == 0 {
				c.change(name, now[name]+"- \"half")
			}
			if random.IntN(3) == 0 {
				c.settle()
			}
			now[name] = texts[name][random.IntN(len(texts[name]))]
			c.change(name, now[name])
		}
		c.settle()
		fresh := start(t, c.dir)
		for name, text := range now {
			fresh.open(name, text)
		}
		fresh.settle()
		for name := range now {
			if got, want := c.shown[c.uri(name)], fresh.shown[c.uri(name)]; len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
				t.Fatalf("%s with %q:\ngot  %+v\nwant %+v", name, now, got, want)
			}
		}
	}
}

func TestALimitIsShown(t *testing.T) {
	c := start(t, conflicting(t))
	c.open(appTasks, "- file: {path: '/srv/{{ item }}', state: directory}\n  loop: '{{ range(100000000) | list }}'\n")
	c.expect(appTasks + ":1 limit-reached")
}
