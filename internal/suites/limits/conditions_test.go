package limits

import (
	"strings"
	"testing"
)

const modeFight = "  - file: {path: /fought, mode: '0600'}\n  - file: {path: /fought, mode: '0644'}\n"

// secretStore is a task file that picks its values by what a command prints, as a client of several vaults does.
const secretStore = `- {command: probe, register: found}
- {set_fact: {field: "{{ found.stdout }}"}, when: "found.rc == 0 or kind == 'a'"}
- {set_fact: {place: "{{ field }}/a"}, when: "field is search('/') and (kind == 'b' or found.rc == 2)"}
- {set_fact: {place: b}, when: "place is not defined or place == field"}
- {lineinfile: {path: /log, line: "{{ place }}"}, when: "place != 'b'"}
`

func TestChainsOfConditionalFactsAreCheckedToTheEnd(t *testing.T) {
	for _, p := range []project{
		{"one long chain", "overlong condition", func() files {
			return play(numbered(1500, "  - {set_fact: {v: 'x{{ @ % 5 }}'}, when: \"(a@ or b@) and (v | default('')) != 'x1' or c@\"}\n") +
				"  - {file: {path: /a, mode: '0600'}, when: v == 'x2'}\n  - {file: {path: /a, mode: '0644'}, when: v == 'x3'}\n" + modeFight)
		}},
		{"includes that multiply", "repeated include", func() files {
			return play("  - include_tasks: t0.yml\n"+modeFight).with(files{"t8.yml": secretStore}).
				series(8, "t@.yml", "- {command: probe, register: r@}\n"+numbered(5, "- {include_tasks: tNEXT.yml, when: rTHIS.rc == @}\n")).
				renumbered()
		}},
	} {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			_, output := run(t, write(t, t.TempDir(), p.files()))
			if !strings.Contains(output, "/fought gets mode") || !strings.Contains(output, p.want) ||
				!strings.Contains(output, "\n1 error") || strings.Contains(output, "limit") {
				t.Errorf("want the last tasks' conflict alone, and a count of %q, in:\n%.2000s", p.want, output)
			}
		})
	}
}

// renumbered fills in THIS and NEXT from the digit in each task file's name.
func (f files) renumbered() files {
	for name, text := range f {
		f[name] = strings.NewReplacer("THIS", name[1:2], "NEXT", string(name[1]+1)).Replace(text)
	}
	return f
}

func TestSkippedIncludeLeavesItsVariablesUnknown(t *testing.T) {
	project := play(`  - {command: probe, register: r}
  - {include_tasks: set.yml, when: r.rc == item, loop: "{{ range(300) | list }}"}
  - set_fact: {mode: "0644"}
  - {include_tasks: set.yml, when: r.stdout == ""}
  - file: {path: /a, mode: "0600"}
  - file: {path: /a, mode: "{{ mode }}"}
`).with(files{"set.yml": "- set_fact: {mode: '0600'}\n"})
	if code, output := run(t, write(t, t.TempDir(), project)); code != 0 || !strings.Contains(output, "1 repeated include") {
		t.Errorf("exit code %d:\n%s", code, output)
	}
}

func TestIncludesThatTheSecondRunDecidesAreAllWalked(t *testing.T) {
	project := play(`  - file: {path: /ready, state: directory}
  - {stat: {path: /ready}, register: ready}
  - {include_tasks: one.yml, when: ready.stat.exists, loop: "{{ range(300) | list }}"}
  - file: {path: /f299, mode: "0600"}
`).with(files{"one.yml": "- file: {path: '/f{{ item }}', mode: '0644'}\n"})
	if _, output := run(t, write(t, t.TempDir(), project)); !strings.Contains(output, "/f299 gets mode") {
		t.Errorf("the last item's conflict must be in:\n%s", output)
	}
}

func TestWhatIsCutIsCounted(t *testing.T) {
	const long = `"{{ range(300) | list }}"`
	for _, test := range []struct{ tasks, want string }{
		{numbered(65, "  - {set_fact: {v: x@}, when: a@}\n"), "could not resolve 1 overlong fact chain"},
		{"  - {command: ls, register: r, loop: " + long + "}\n", "could not resolve 1 long rehearsed loop"},
		{"  - acme.tools.widget: {names: " + long + "}\n", "could not resolve 1 oversized argument"},
		{"  - {pip: {name: a}, environment: {A: " + long + "}}\n", "could not resolve 1 oversized argument"},
		{"  - set_fact: {names: " + long + "}\n" + numbered(60, "  - {set_fact: {v: x@}, when: a@}\n"), ""},
	} {
		_, output := run(t, write(t, t.TempDir(), play(test.tasks)))
		if !strings.Contains(output, test.want) || test.want == "" && strings.Contains(output, "could not resolve") {
			t.Errorf("%.60s: want %q in:\n%s", test.tasks, test.want, output)
		}
	}
}
