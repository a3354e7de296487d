package checkrun_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestAHostInSync(t *testing.T) {
	places, text := open(t, "in-sync").report(t, "check.json", false)
	shows(t, text, `"Raw" at site.yml:8: check mode skips it`, `spare: task "Probe the spare" at site.yml:17: it failed and was ignored`, "0 of 6 tasks", "!error:")
	if places != nil {
		t.Errorf("findings at %v", places)
	}
	_, text = open(t, "in-sync").edit("check.json", `"unreachable": 0`, `"unreachable": 1`).report(t, "check.json", false)
	shows(t, text, `"Probe the spare" could not reach spare`, "error:")
}

func TestChangesThatSayNothingOfTheHost(t *testing.T) {
	places, text := open(t, "idle").report(t, "check.jsonl", false)
	if want := []string{"site.yml:16", "site.yml:21", "site.yml:24", "site.yml:25"}; !slices.Equal(places, want) {
		t.Errorf("findings at %v, want %v\n%s", places, want, text)
	}
	shows(t, text, `"Probe" at site.yml:4: it reports a change whatever`, `"Announce" at site.yml:5: it reports a change whatever`, "!scratch", "!Not here", "!No items")
}

func TestRefreshingThePackageIndex(t *testing.T) {
	for args, want := range map[string]int{`"package": null, "upgrade": "no"`: 0, `"package": ["curl"]`: 1, `"upgrade": "dist"`: 1} {
		p := project{
			"site.yml": {Data: []byte("- hosts: all\n  tasks:\n    - apt: {update_cache: true}\n")},
			"run": {Data: []byte(`{"plays": [{"play": {"path": "/repo/site.yml:1"}, "tasks": [{"task": {"name": "apt", "path": "/repo/site.yml:3"},
"hosts": {"a": {"action": "apt", "changed": true, "invocation": {"module_args": {"update_cache": true, ` + args + `}}}}}]}], "stats": {"a": {}}}`)},
		}
		if places, text := p.report(t, "run", false); len(places) != want || strings.Contains(text, "error:") {
			t.Errorf("%s: findings at %v\n%s", args, places, text)
		}
	}
}

// reversed spells JSON with the keys of every object in falling order.
func reversed(value any, gap string) string {
	var parts []string
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Backward(slices.Sorted(maps.Keys(value))) {
			parts = append(parts, fmt.Sprintf("%q:%s", key, reversed(value[key], gap)))
		}
		return "{" + gap + strings.Join(parts, ","+gap) + "}"
	case []any:
		for _, item := range value {
			parts = append(parts, reversed(item, gap))
		}
		return "[" + gap + strings.Join(parts, ","+gap) + "]"
	}
	text, _ := json.Marshal(value)
	return string(text)
}

func TestTheOrderOfKeysDoesNotMatter(t *testing.T) {
	for _, run := range []string{"posix.json", "posix.jsonl"} {
		for _, gap := range []string{"", "\n"} {
			p := open(t, "edited")
			_, want := p.report(t, run, true)
			var respelled []byte
			for decoder := json.NewDecoder(bytes.NewReader(p[run].Data)); decoder.More(); {
				var record any
				if err := decoder.Decode(&record); err != nil {
					t.Fatal(err)
				}
				respelled = append(respelled, reversed(record, gap)+"\n{\"msg\": \"a verbose line\"}\n{\"cut\n"...)
			}
			p[run].Data = respelled
			if places, got := p.report(t, run, true); got != want || len(places) != 5 {
				t.Errorf("%s: got\n%s\nwant\n%s", run, got, want)
			}
		}
	}
}

func TestACredentialInAnError(t *testing.T) {
	for _, message := range []string{"cannot reach https://bob:HUSH@example.com/", "mysql --password HUSH failed", "api_key=HUSH is wrong"} {
		p := project{
			"site.yml": {Data: []byte("- hosts: all\n  tasks:\n    - file: {path: /a}\n")},
			"run": {Data: []byte(`{"plays": [{"play": {"path": "/repo/site.yml:1"}, "tasks": [{"task": {"name": "file", "path": "/repo/site.yml:3"},
"hosts": {"a": {"action": "file", "failed": true, "msg": "` + message + `"}, "b": {"action": "file", "failed": true, "msg": "disk full"}}}]}],
"stats": {"a": {"failures": 1}, "b": {"failures": 1}}}`)},
		}
		_, text := p.report(t, "run", true)
		shows(t, text, "disk full", "!HUSH")
	}
}
