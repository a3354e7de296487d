package limits

import (
	"fmt"
	"strings"
	"testing"
)

// A growth is a project of any size, whose one conflict needs its last part to be checked.
type growth struct {
	name, want string
	files      func(size int) files
}

func looped(size int, task string) string {
	return fmt.Sprintf("  - %s\n    loop: '{{ range(%d) | list }}'\n", strings.ReplaceAll(task, "@", "{{ item }}"), size)
}

// farEdits puts edits of one kind between the two that fight.
func farEdits(name, first, between, last string) growth {
	return growth{name, "::/f ", func(size int) files {
		return play("  - " + first + "\n" + looped(size, between) + "  - " + last + "\n")
	}}
}

const (
	setPort  = "lineinfile: {path: /f, regexp: '^#?Port ', line: Port 22}"
	dropPort = "lineinfile: {path: /f, regexp: '(?i)port', state: absent}"
)

var growths = []growth{
	{"hosts", "/shared gets mode", func(size int) files {
		return play("  - file: {path: /shared, mode: '0600'}\n  - file: {path: '/{{ own }}', mode: '0644'}\n").
			with(files{"hosts": numbered(size, "h@ own=f@\n") + "last own=shared\n"})
	}},
	{"hosts named by a pattern", "/a gets mode", func(size int) files {
		return files{"hosts": numbered(size, "h@\n") + "other\n"}.
			with(files{"bad.yml": "- hosts: all\n  tasks: [{file: {path: /a, mode: '0600'}}]\n- hosts: h*\n  tasks: [{file: {path: /a, mode: '0644'}}]\n"})
	}},
	farEdits("anchored lines", setPort, "lineinfile: {path: /f, regexp: '^Key@ ', line: 'Key@ yes'}", dropPort),
	farEdits("commented lines", setPort, `lineinfile: {path: /f, regexp: '^#?\s*conf.eth@.rp_filter', line: 'conf.eth@.rp_filter 1'}`, dropPort),
	farEdits("alternatives", setPort, "lineinfile: {path: /f, regexp: '^Key@ |^#Old@ ', line: 'Key@ yes'}", dropPort),
	farEdits("plain lines", setPort, "lineinfile: {path: /f, line: 'Key@ yes', insertafter: '^# keys'}", dropPort),
	farEdits("removed lines", setPort, "lineinfile: {path: /f, regexp: 'Key@ ', state: absent}", dropPort),
	farEdits("replacements", setPort, "replace: {path: /f, regexp: 'old@;', replace: 'new@;'}", "replace: {path: /f, regexp: 'rt 22', replace: 'rt 33'}"),
	farEdits("blocks", "blockinfile: {path: /f, block: Port 22}", "blockinfile: {path: /f, marker: '# {mark} @', block: 'Key@'}", dropPort),
	farEdits("a line inside a block", "blockinfile: {path: /f, block: Match}", "blockinfile: {path: /f, marker: '# {mark} @', block: 'Key@'}",
		"lineinfile: {path: /f, line: Port 22, insertafter: ^Match}"),
	farEdits("options", "ini_file: {path: /f, section: s, option: port, value: 1}", "ini_file: {path: /f, section: s, option: 'k@', value: 1}", dropPort),
	farEdits("sections", "ini_file: {path: /f, section: s, option: k, value: 1}", "ini_file: {path: /f, section: 's@', option: k, value: 1}",
		"ini_file: {path: /f, section: s, option: k, value: 2}"),
	{"additions to a set", "user:u ", func(size int) files {
		return play("  - user: {name: u, groups: a}\n" + looped(size, "user: {name: u, groups: 'g@', append: true}"))
	}},
	{"loop items", "/last gets mode", func(size int) files {
		return play(fmt.Sprintf("  - file: {path: /last, mode: '0600'}\n  - file: {path: '/{{ item }}', mode: '0644'}\n    loop: \"{{ range(%d) | list + ['last'] }}\"\n", size))
	}},
	{"writers of one file", "/f gets", func(size int) files { return play(looped(size, "copy: {dest: /f, content: '@'}")) }},
	{"steps that come and go", "/fought gets mode", func(size int) files {
		return play(looped(size, "include_tasks: t.yml") + modeFight).
			with(files{"t.yml": "- file: {path: /work, state: directory}\n- file: {path: /work, state: absent}\n"})
	}},
	{"copied files", "/d/z gets mode", func(size int) files {
		return play("  - copy: {src: d/, dest: /d, mode: '0644'}\n  - file: {path: /d/z, mode: '0600'}\n").
			series(size, "files/d/f@", "").with(files{"files/d/z": ""})
	}},
	{"count", "/f", func(size int) files {
		return files{"main.tf": fmt.Sprintf("resource \"local_file\" \"a\" {\n  count = %d\n  filename = \"/f${count.index}\"\n  content = \"a\"\n}\n"+
			"resource \"local_file\" \"b\" {\n  filename = \"/f%d\"\n  content = \"b\"\n}\n", size, size-1)}
	}},
	{"for_each over a table", "/last", func(size int) files {
		return files{"rows.csv": "name,team,size\n" + numbered(size, "f@,t,1\n") + "last,t,1\n", "main.tf": `resource "local_file" "a" {
  for_each = { for row in csvdecode(file("rows.csv")) : row.name => row }
  filename = "/${each.key}"
  content  = "a"
}
resource "local_file" "b" {
  filename = "/last"
  content  = "b"
}
`}
	}},
}

func TestTheLastOfManyIsChecked(t *testing.T) {
	for _, g := range growths {
		t.Run(g.name, func(t *testing.T) {
			t.Parallel()
			size := 2100
			if g.name == "loop items" || g.name == "count" {
				size = 20_000
			}
			_, output := run(t, write(t, t.TempDir(), g.files(size)), "--format", "github", "--select", "ownership-conflict")
			if !strings.Contains(output, g.want) || !strings.Contains(output, "\n1 error\n") || strings.Contains(output, "limit") {
				t.Errorf("want one error, on %s, and no limit in:\n%.2000s", g.want, output)
			}
		})
	}
}

func TestTheLastOfManyPlansIsFollowed(t *testing.T) {
	project := files{"ci.sh": "#!/bin/bash\nset -e\n" + rep("terraform plan -detailed-exitcode\n", 150) + "terraform plan -detailed-exitcode || true\n"}
	if _, output := run(t, write(t, t.TempDir(), project)); !strings.Contains(output, "ci.sh:153") || strings.Contains(output, "limit") {
		t.Errorf("want the last plan's finding, and no limit, in:\n%.2000s", output)
	}
}

func BenchmarkGrowth(b *testing.B) {
	for _, g := range growths {
		for _, size := range []int{200, 2000} {
			b.Run(fmt.Sprint(g.name, "/", size), func(b *testing.B) {
				dir := write(b, b.TempDir(), g.files(size))
				for b.Loop() {
					run(b, dir, "--format", "github")
				}
			})
		}
	}
}
