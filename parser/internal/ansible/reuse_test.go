package ansible

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

const threeGroups = `
-- hosts.ini --
[a]
a1
[b]
b1
[c]
c1
`

// TestReuseKeepsInstancesApart has one task evaluated several times, where one thing that it depends on differs.
func TestReuseKeepsInstancesApart(t *testing.T) {
	t.Parallel()
	checkCreations(t, map[string]creation{
		"a value that comes back": {`
- hosts: all
  vars: {inner: "{{ item }}", outer: "/{{ inner }}"}
  tasks: [{file: "state=touch path={{outer}}", loop: [a, b, a, c, b]}]`, "/a /b /a /c /b"},
		"a first variable that decides which is read next": {`
- hosts: all
  vars: {chosen: "{{ item.x if item.first else other }}"}
  tasks:
    - {file: "state=touch path=/{{chosen}}", loop: &items [{first: true, x: a}, {first: false}], vars: {other: b}}
    - {file: "state=touch path=/{{chosen}}", loop: *items, vars: {other: c}}`, "/a /b /a /c"},
		"items that differ only far in": {`
- hosts: all
  tasks:
    - TOUCH /{{item[-1]}}
      loop: "{{ [range(99) | list + ['a'], range(99) | list + ['b']] }}"`, "/a /b"},
		"a group's variable": {`
- hosts: all
  tasks: [file: "state=touch path=/{{x}}"]
-- group_vars/all.yml --
x: all
-- group_vars/b.yml --
x: b` + threeGroups, "/all /b /all"},
		"group_names": {`
- hosts: all
  tasks: [file: "state=touch path=/{{group_names[0]}}"]` + threeGroups, "/a /b /c"},
		"membership of a group": {`
- hosts: all
  tasks: [{TOUCH /member, when: "inventory_hostname in groups.b"}, TOUCH /end]` + threeGroups, "/end /member /end /end"},
		"membership without an inventory": {`
- hosts: a
  tasks: [include_tasks: shared.yml]
-- other.yml --
- hosts: b
  tasks: [include_tasks: shared.yml]
-- shared.yml --
- {TOUCH /by-name, when: "'a' in group_names"}
- {TOUCH /by-list, when: "inventory_hostname in groups.b"}`, "/by-name? /by-list /by-name /by-list?"},
		"a host's own hostvars": {`
- hosts: all
  tasks: [file: "state=touch path=/{{hostvars[inventory_hostname].x}}"]
-- group_vars/all.yml --
x: all
-- group_vars/b.yml --
x: b` + threeGroups, "/all /b /all"},
		"a file that each role has": {`
- hosts: all
  vars: {found: "{{ lookup('file', 'name') }}"}
  roles: [one, two]
-- roles/one/tasks/main.yml --
- TOUCH /{{found}}
-- roles/two/tasks/main.yml --
- TOUCH /{{found}}
-- roles/one/files/name --
one
-- roles/two/files/name --
two`, "/one /two"},
		"a condition": {`
- hosts: all
  tasks:
    - {import_tasks: shared.yml, when: ansible_os_family == 'Debian'}
    - import_tasks: shared.yml
-- shared.yml --
- TOUCH /a`, "/a? /a"},
		"a user": {`
- hosts: all
  become: true
  tasks: [{import_tasks: shared.yml, become_user: ana}, import_tasks: shared.yml]
-- shared.yml --
- TOUCH ~/a`, "~ana/a /root/a"},
		"a delegate": {`
- hosts: all
  tasks: [{import_tasks: shared.yml, delegate_to: localhost}, import_tasks: shared.yml]
-- shared.yml --
- TOUCH /a`, "localhost:/a /a"},
		"a path that is a folder on one host": {`
- hosts: b
  tasks: [file: path=/x state=directory]
- hosts: all
  tasks: [copy: src=f dest=/x]
-- files/f --
text` + threeGroups, "/x /x /x/f /x"},
		"a folder of sources that each role has": {`
- hosts: all
  roles: [one, two]
-- shared.yml --
- copy: src=conf/ dest=/x/
-- roles/one/tasks/main.yml --
- include_tasks: ../../../shared.yml
-- roles/two/tasks/main.yml --
- include_tasks: ../../../shared.yml
-- roles/one/files/conf/a --
-- roles/two/files/conf/b --`, "/x/a /x/b"},
	})
}

func TestEqualValuesKeepTheirOwnOrigins(t *testing.T) {
	t.Parallel()
	g := load(t, touch.Replace(`
- hosts: all
  vars: {outer: "/{{ x }}"}
  tasks: [file: "state=touch path={{outer}}"]
-- group_vars/all.yml --
x: same
-- group_vars/b.yml --
x: same`+threeGroups), Options{})
	for _, run := range g.Runs {
		want := "group_vars/all.yml"
		if run.Target == "group b" {
			want = "group_vars/b.yml"
		}
		origins := run.Owners[0].Args["path"].Origins
		if !slices.ContainsFunc(origins, func(origin graph.Origin) bool { return origin.At.File.Path == want }) {
			t.Errorf("%s: no origin is in %s", run.Target, want)
		}
	}
	if len(g.Runs) != 3 {
		t.Errorf("%d runs", len(g.Runs))
	}
}

func TestOnlyTheInstanceWithNoLogIsSecret(t *testing.T) {
	t.Parallel()
	g := load(t, touch.Replace(`
- hosts: all
  tasks: [import_tasks: shared.yml, {import_tasks: shared.yml, no_log: true}, import_tasks: shared.yml]
-- shared.yml --
- TOUCH /a`), Options{})
	var secret []string
	for _, owner := range g.Runs[0].Owners {
		secret = append(secret, fmt.Sprint(owner.Secret))
	}
	if got := strings.Join(secret, " "); got != "false true false" {
		t.Errorf("secret: %s", got)
	}
}
