package ansible

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

func ownersByName(g *graph.Graph) map[string]*graph.Owner {
	owners := map[string]*graph.Owner{}
	for _, owner := range g.Runs[len(g.Runs)-1].Owners {
		owners[owner.Name] = owner
	}
	return owners
}

func TestEveryTaskIsAnOwner(t *testing.T) {
	t.Parallel()
	owners := ownersByName(load(t, `
- hosts: all
  vars: {db: shop}
  module_defaults: {acme.sql.db: {port: 5432}}
  tasks:
    - {name: unknown, acme.sql.db: {name: "{{ db }}"}}
    - {name: fact, set_fact: {name: "{{ db }}", long: "{{ range(1000) | list }}"}}
    - {name: known, file: {path: "{{ db }}"}}
    - {name: skipped, debug: {msg: a}, when: false}`, Options{}))
	unknown, fact, known := owners["unknown"], owners["fact"], owners["known"]
	if len(owners) != 3 || !unknown.Unmodelled || unknown.ReadOnly || !fact.ReadOnly || known.Unmodelled {
		t.Fatalf("got %+v", owners)
	}
	if name := unknown.Args["name"].Value; !name.Is("shop") || !name.IsSecret() || !unknown.Args["port"].Value.Is("5432") {
		t.Errorf("the unknown module has %+v", unknown.Args)
	}
	if long, _ := fact.Args["long"].Value.Text(); !fact.Args["name"].Value.Is("shop") || graph.Known(long) {
		t.Errorf("set_fact has %+v", fact.Args)
	}
}

func TestFirstRunKeepsWhatTheSecondSettles(t *testing.T) {
	t.Parallel()
	owners := ownersByName(load(t, `
- hosts: all
  vars: {token: ""}
  tasks:
    - assert: {that: token}
    - {stat: {path: /key}, register: key}
    - {name: once, copy: {dest: /key, content: a}, when: not key.stat.exists}
    - {name: required, file: {path: /a, state: directory}, when: token}`, Options{}))
	once := owners["once"]
	if once.When != graph.Never || graph.Meet(graph.Always, once.FirstRun) != graph.MayOverlap {
		t.Errorf("the copy runs when %v, and at first when %v", once.When, once.FirstRun)
	}
	if claim := once.Claims[0]; claim.When != graph.Never || claim.FirstRun.ID() != once.FirstRun.ID() {
		t.Errorf("its claim is made when %v, and at first when %v", claim.When, claim.FirstRun)
	}
	if first := owners["required"].FirstRun; first != graph.Always {
		t.Errorf("a required variable is set at first only when %v", first)
	}
}

func TestTagsAreInherited(t *testing.T) {
	t.Parallel()
	owners := ownersByName(load(t, `
- hosts: all
  tags: play
  roles: [{role: r, tags: entry}]
  tasks:
    - {include_tasks: plain.yml, tags: include}
    - {include_tasks: {file: applied.yml, apply: {tags: applied}}, tags: include}
-- plain.yml --
- {name: plain, ping: {}}
-- applied.yml --
- {name: applied, ping: {}}
-- roles/r/tasks/main.yml --
- block: [{name: role, ping: {}, tags: [own, play]}]
  tags: block`, Options{}))
	for name, want := range map[string]string{"role": "block entry own play", "plain": "play", "applied": "applied play"} {
		if got := strings.Join(slices.Sorted(slices.Values(owners[name].Tags)), " "); got != want {
			t.Errorf("%s has the tags %q, want %q", name, got, want)
		}
	}
}

func TestOwnersTellTheirRoleAndGroups(t *testing.T) {
	t.Parallel()
	owners := ownersByName(load(t, `
- hosts: web
  roles: [kubernetes/node, etcd/node, beside/plain]
-- ansible.cfg --
[defaults]
inventory = hosts.ini
roles_path = shared
-- hosts.ini --
[web]
web1
[live:children]
web
-- roles/kubernetes/node/tasks/main.yml --
- {name: kubernetes/node, ping: {}}
-- shared/etcd/node/tasks/main.yml --
- {name: etcd/node, ping: {}}
-- beside/plain/tasks/main.yml --
- {name: plain, ping: {}}`, Options{}))
	for _, want := range []string{"kubernetes/node", "etcd/node", "plain"} {
		if got := owners[want]; got.Role != want || got.Unit != "role "+want || !slices.Equal(got.Run.Groups, []string{"live", "web"}) {
			t.Errorf("%s is in role %q (%s), on the groups %q", want, got.Role, got.Unit, got.Run.Groups)
		}
	}
}

func TestReadsFollowResultsThroughVariables(t *testing.T) {
	t.Parallel()
	owners := ownersByName(load(t, `
- hosts: all
  vars: {version: "{{ a.stdout }}"}
  tasks:
    - {name: a, command: x, register: a}
    - {name: b, acme.sql.info: {}, register: b}
    - {name: fact, set_fact: {both: "{{ version }}{{ b.x }}"}}
    - {name: argument, file: {path: "/{{ both }}"}}
    - {name: condition, ping: {}, when: b.ok}
    - {name: loop, ping: {}, loop: "{{ a.stdout_lines }}"}
    - {name: assert, assert: {that: a.rc == 0}}
    - {name: debug, debug: {var: b}}
    - {include_tasks: inner.yml, when: a.rc}
    - {name: none, file: {path: /a}}
-- inner.yml --
- {name: included, ping: {}}`, Options{}))
	for name, want := range map[string]string{
		"a": "", "fact": "ab", "argument": "ab", "condition": "b", "loop": "a", "assert": "a", "debug": "b", "included": "a", "none": "",
	} {
		var got []string
		for _, read := range owners[name].Reads {
			if source := owners[read.Name]; read.At == source.At && read.Name == source.Register {
				got = append(got, read.Name)
			}
		}
		if slices.Sort(got); strings.Join(got, "") != want {
			t.Errorf("%s reads %q, want %q", name, got, want)
		}
	}
}

// The cache must not take two results for one because their values are equal.
func TestReadsTellApartResultsOfOneName(t *testing.T) {
	t.Parallel()
	g := load(t, `
- hosts: all
  vars: {wasSkipped: "{{ out.skipped }}"}
  tasks:
    - {command: x, register: out, when: false}
    - debug: {msg: "{{ wasSkipped }}"}
    - {command: y, register: out, when: false}
    - debug: {msg: "{{ wasSkipped }}"}`, Options{})
	if first, second := g.Runs[0].Owners[0].Reads, g.Runs[0].Owners[1].Reads; len(first) != 1 || len(second) != 1 || first[0] == second[0] {
		t.Errorf("got %v and %v", first, second)
	}
}
