//go:build integration

package differential

import (
	"math/rand/v2"
	"slices"
	"strconv"
)

const inOrder = "in order"

// A move is tasks that stay together when the order is shuffled. Their sources lie beside the playbook.
type move struct{ tasks, handlers []mapping }

func alone(tasks ...mapping) move { return move{tasks: tasks} }

func calling(module string, arguments mapping) mapping { return mapping{module: arguments.String()} }

// shuffledProject returns a playbook that works on a new host, with its tasks perhaps put in another order. It makes no
// account or service, since every host is this machine.
func shuffledProject(seed int) *project {
	p := &project{
		Rand: rand.New(rand.NewPCG(uint64(seed), 1)), seed: seed, kind: inOrder, //nolint:gosec // a seed must give the same playbook
		files: map[string]string{"files/plain.conf": "a\n", "files/tree/inner.conf": "a\n", "templates/plain.j2": "{{ 1 + 1 }}\n"},
		vars:  map[string]mapping{}, playVars: mapping{}, inventoryHost: mapping{}, inventoryGroup: mapping{},
	}
	var moves []move
	for range 1 + p.IntN(2) {
		moves = append(moves, p.chain()...)
	}
	switch from := p.IntN(len(moves)); pick(p, 0, 1, 1, 2, 2) {
	case 1:
		moved := moves[from]
		p.kind, moves = "one task moved", slices.Insert(slices.Delete(moves, from, from+1), p.IntN(len(moves)), moved)
	case 2:
		p.kind = "shuffled"
		p.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	}
	for _, m := range moves {
		s := p.step()
		s.tasks, s.handlers = m.tasks, m.handlers
	}
	p.assemble()
	return p
}

// chain returns the maker of a folder, those of files in it, and tasks that use the files.
func (p *project) chain() []move {
	folder := sandbox + "/" + p.name("app") + pick(p, "", "", "/etc")
	if p.chance(40) {
		name := p.name("folder")
		p.playVars[name], folder = strconv.Quote(folder), "{{ "+name+" }}"
	}
	moves := []move{p.folderMaker(folder)}
	for range 1 + p.IntN(2) {
		file := folder + "/" + p.name("file") + ".conf"
		moves = append(moves, alone(p.fileMaker(folder, file)))
		if p.chance(65) {
			moves = append(moves, p.perhapsSpared(p.userOf(folder, file), file))
		}
	}
	return moves
}

func (p *project) folderMaker(folder string) move {
	q := strconv.Quote
	made := calling("file", mapping{"path": q(folder), "state": "directory"})
	return pick(p,
		alone(made), alone(made), alone(made),
		alone(calling("file", mapping{"path": q(folder + "/logs"), "state": "directory"})),
		alone(calling("file", mapping{"path": q("{{ item }}"), "state": "directory"}).with("loop", flowList(q(sandbox+"/spare"), q(folder)))),
		alone(calling("copy", mapping{"src": "tree/", "dest": q(folder)})),
		alone(calling("copy", mapping{"src": "plain.conf", "dest": q(folder + "/")})),
		alone(calling("template", mapping{"src": "plain.j2", "dest": q(folder + "/")})),
		alone(calling("lineinfile", mapping{"path": q(folder + "/first.conf"), "line": "a", "create": "true"})),
	)
}

func (p *project) fileMaker(folder, file string) mapping {
	dest := strconv.Quote(file)
	return pick(p,
		calling("copy", mapping{"dest": dest, "content": "a"}),
		calling("copy", mapping{"dest": dest, "content": "a", "force": "false"}),
		calling("copy", mapping{"dest": dest, "src": "plain.conf"}),
		calling("copy", mapping{"dest": strconv.Quote(folder + "/{{ item }}"), "content": "a"}).with("loop", flowList("other.conf", file[len(folder)+1:])),
		calling("template", mapping{"dest": dest, "src": "plain.j2"}),
		calling("file", mapping{"path": dest, "state": "touch"}),
		calling("lineinfile", mapping{"path": dest, "line": "a", "create": "true"}),
		calling("blockinfile", mapping{"path": dest, "block": "a", "create": "true"}),
		calling("community.general.ini_file", mapping{"path": dest, "section": "main", "option": "a", "value": "b"}),
	)
}

func (p *project) userOf(folder, file string) mapping {
	path, other := strconv.Quote(file), strconv.Quote(sandbox+"/"+p.name("other"))
	return pick(p,
		calling("lineinfile", mapping{"path": path, "line": "b"}),
		calling("lineinfile", mapping{"path": path, "line": "b", "state": "absent"}),
		calling("blockinfile", mapping{"path": path, "block": "b"}),
		calling("blockinfile", mapping{"path": path, "state": "absent"}),
		calling("replace", mapping{"path": path, "regexp": "z", "replace": "b"}),
		calling("community.general.ini_file", mapping{"path": path, "section": "more", "option": "c", "value": "d", "create": "false"}),
		calling("file", mapping{"path": path, "mode": `"0600"`}),
		calling("file", mapping{"path": other, "src": path, "state": pick(p, "link", "hard")}),
		calling("file", mapping{"path": other, "src": path, "state": "link", "force": "true", "follow": "false"}),
		calling("copy", mapping{"dest": other, "src": path, "remote_src": "true"}),
		calling("command", mapping{"cmd": "ls", "chdir": strconv.Quote(folder)}).with("changed_when", "false"),
	)
}

// perhapsSpared may wrap a task in something that lets a run get past a missing file, or that only seems to.
func (p *project) perhapsSpared(task mapping, file string) move {
	name := p.name("name")
	change := calling("copy", mapping{"dest": strconv.Quote(sandbox + "/" + name), "content": "a"})
	switch p.IntN(14) {
	case 0:
		return alone(task.with("ignore_errors", pick(p, "true", "false", `"{{ ansible_check_mode }}"`)))
	case 1:
		return alone(task.with("failed_when", "false"))
	case 2:
		return alone(mapping{"block": flowList(task), pick(p, "rescue", "always"): flowList(calling("debug", mapping{"msg": "a"}))})
	case 3:
		return alone(calling("stat", mapping{"path": strconv.Quote(file)}).with("register", name), task.with("when", name+".stat.exists"))
	case 4:
		return alone(change.with("register", name), task.with("when", name+" is changed"))
	case 5:
		return move{[]mapping{change.with("notify", name)}, []mapping{task.with("name", name)}}
	case 6:
		return move{[]mapping{change.with("notify", name), {"meta": "flush_handlers"}}, []mapping{task.with("name", name)}}
	case 7:
		p.playVars[name] = pick(p, "true", "true", "false")
		return alone(task.with("when", name))
	}
	return alone(task)
}
