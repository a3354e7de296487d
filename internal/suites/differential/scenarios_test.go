//go:build integration

package differential

import (
	"fmt"
	"maps"
)

// A scenario makes owners meet on a path, in steps whose values and places are drawn at random.
var scenarios = []kind{
	{"modes", modes},
	{"write and edit", writeAndEdit},
	{"two edits", twoEdits},
	{"existence", existence},
	{"contents", contents},
	{"recursion", recursion},
	{"folder modes", twoFolderModes},
	{"one owner", oneOwner},
	{"links", links},
	{"loop", loop},
	{"handler", handler},
	{"purge", purge},
}

const conf = "app.conf"

var ports = []string{"80", "8080"}

func (p *project) task(module string, arguments mapping) mapping {
	if module == "ini_file" {
		return mapping{"community.general.ini_file": arguments.String()}
	}
	return mapping{pick(p, "", "ansible.builtin.") + module: arguments.String()}
}

// write makes a whole file that sets a port.
func (p *project) write(s *step, port int, arguments mapping) mapping {
	const text = "[main]\nport = %s\nuser = app\n"
	arguments["dest"] = p.path(s, conf)
	switch p.IntN(4) {
	case 0:
		file := p.name("source")
		p.files[s.path("files/"+file)] = fmt.Sprintf(text, ports[port])
		return p.task("copy", arguments.with("src", file))
	case 1:
		return p.task("copy", arguments.with("content", quote(fmt.Sprintf(text, ports[port]))))
	}
	file, variable := p.name("source")+".j2", p.define(s, ports[port], ports[1-port])
	p.files[s.path("templates/"+file)] = pick(p,
		fmt.Sprintf(text, "{{ "+variable+" }}"),
		"[main]\n{% if "+variable+" | int > 100 %}\nport = 8080\n{% else %}\nport = 80\n{% endif %}\nuser = app\n",
		"[main]\n{% for k, v in {'port': "+variable+", 'user': 'app'}.items() %}\n{{ k }} = {{ v }}\n{% endfor %}\n")
	return p.task("template", arguments.with("src", file))
}

// create makes a file exist with one module call, which is what a playbook costs.
func (p *project) create(s *step, name string, arguments mapping) mapping {
	arguments["path"] = p.path(s, name)
	if p.chance(50) {
		return p.task("lineinfile", arguments.with("line", "user = app").with("create", "true"))
	}
	return p.task("file", arguments.with("state", "touch").with("modification_time", "preserve").with("access_time", "preserve"))
}

// The edits from creatingEdits on need the file to exist.
const creatingEdits, allEdits = 5, 11

func (p *project) edit(s *step, kind, port int) mapping {
	value := ports[port]
	line := func() string { return p.value(s, quote("port = "+value), quote("port = "+ports[1-port])) }
	module, arguments := "lineinfile", mapping{"path": p.path(s, conf)}
	switch kind {
	case 0, 1:
		maps.Copy(arguments, mapping{"regexp": pick(p, `'^port'`, `'^#?\s*port\s*='`, `'(?i)^PORT\b'`), "line": line()})
	case 2:
		arguments["line"] = line()
	case 3:
		module = "ini_file"
		maps.Copy(arguments, mapping{"section": pick(p, "main", "main", "other"), "option": "port", "value": p.value(s, quote(value), quote(ports[1-port]))})
	case 4:
		module = "blockinfile"
		maps.Copy(arguments, mapping{"block": line(), "marker": pick(p, `"# {mark} one"`, `"# {mark} one"`, `"# {mark} two"`)})
	case 5:
		maps.Copy(arguments, mapping{"regexp": pick(p, `'^port'`, "'= "+value+"$'", `'^debug'`), "state": "absent"})
	case 6:
		maps.Copy(arguments, mapping{"regexp": `'^(port) = '`, "line": `'\1 = ` + value + "'", "backrefs": "true"})
	case 7:
		maps.Copy(arguments, mapping{"search_string": "port", "line": line()})
	case 8:
		module = "ini_file"
		maps.Copy(arguments, mapping{"section": "main", "option": pick(p, "port", "debug"), "state": "absent"})
	default:
		module = "replace"
		maps.Copy(arguments, mapping{"regexp": pick(p, `'^port = \d+$'`, `'^port = `+ports[1-port]+`$'`), "replace": line()})
	}
	if kind < creatingEdits {
		arguments["create"] = "true"
	}
	return p.task(module, arguments)
}

func modes(p *project) {
	a, b, row := p.step(), p.step(), p.IntN(len(fileModes))
	if first := (mapping{"mode": p.mode(a, fileModes, row)}); p.chance(50) {
		a.add(p.write(a, 0, first))
	} else {
		a.add(p.create(a, conf, first))
	}
	mode := pick(p, relativeModes...)
	if p.chance(70) {
		mode = p.mode(b, fileModes, p.again(row, len(fileModes)))
	}
	if p.chance(25) {
		p.guarded(b, conf, p.create(b, conf, mapping{"mode": mode}))
		return
	}
	p.guarded(b, conf, p.task("file", mapping{pick(p, "path", "dest", "name"): p.path(b, conf), "mode": mode}))
}

func twoFolderModes(p *project) {
	row := p.IntN(len(folderModes))
	for range 2 {
		s := p.step()
		name := pick(p, "data", "data", "data", "data/", "data/", "data/sub")
		p.guarded(s, name, p.task("file", mapping{"path": p.path(s, name), "state": "directory", "mode": p.mode(s, folderModes, row)}))
		row = p.again(row, len(folderModes))
	}
}

func contents(p *project) {
	port := p.IntN(2)
	for range 2 {
		s, arguments := p.step(), mapping{}
		if p.chance(12) {
			arguments["force"] = "false"
		}
		p.guarded(s, conf, p.write(s, port, arguments))
		port = p.again(port, 2)
	}
}

func writeAndEdit(p *project) {
	a, b, port, arguments := p.step(), p.step(), p.IntN(2), mapping{}
	if p.chance(10) {
		arguments["force"] = "false"
	}
	a.add(p.write(a, port, arguments))
	p.guarded(b, conf, p.edit(b, p.IntN(allEdits), p.again(port, 2)))
}

func twoEdits(p *project) {
	a, b, port := p.step(), p.step(), p.IntN(2)
	kind := p.IntN(creatingEdits)
	a.add(p.edit(a, kind, port))
	p.guarded(b, conf, p.edit(b, pick(p, kind, p.IntN(allEdits), p.IntN(allEdits)), p.again(port, 2)))
}

// existence keeps its two sides in two roles, since a path that comes and goes within one is taken as deliberate.
func existence(p *project) {
	a, b := p.roleStep(), p.roleStep()
	if p.chance(40) {
		a, b = b, a
	}
	if p.chance(50) {
		a.add(p.task("file", mapping{"path": p.path(a, "data/sub"), "state": "directory"}))
	} else {
		a.add(p.create(a, "data", mapping{}))
	}
	name := pick(p, "data", "data", "data", "data", "dat", "data.old")
	p.guarded(b, name, p.task("file", mapping{"path": p.path(b, name), "state": "absent"}))
}

func recursion(p *project) {
	a, b, row := p.step(), p.step(), p.IntN(len(folderModes))
	if p.chance(50) {
		a.add(p.task("file", mapping{"path": p.path(a, "data/sub"), "state": "directory", "mode": p.mode(a, folderModes, row)}))
	} else {
		a.add(p.task("lineinfile", mapping{"path": p.path(a, "data/"+conf), "line": "a", "create": "true", "mode": p.mode(a, fileModes, p.IntN(len(fileModes)))}))
	}
	mode := pick(p, relativeModes...)
	if p.chance(60) {
		mode = p.mode(b, folderModes, p.again(row, len(folderModes)))
	}
	recurse := pick(p, "true", "yes", "true", "false")
	p.guarded(b, "data", p.task("file", mapping{"path": p.path(b, "data"), "state": "directory", "recurse": recurse, "mode": mode}))
}

func links(p *project) {
	link := func(s *step, target int) mapping {
		source := p.value(s, quote(sandbox+"/"+ports[target]), quote(sandbox+"/"+ports[1-target]))
		return p.task("file", mapping{"path": p.path(s, "current"), "src": source, "state": "link", "force": "true", "follow": "false"})
	}
	a, b := p.step(), p.step()
	if p.chance(70) {
		a.add(link(a, 0))
		p.guarded(b, "current", link(b, p.again(0, 2)))
		return
	}
	a.add(p.create(a, ports[0], mapping{"mode": p.mode(a, fileModes, 0)}), link(a, 0))
	b.add(p.task("file", mapping{"path": p.path(b, "current"), "mode": p.mode(b, fileModes, p.again(0, len(fileModes)))}))
}

func loop(p *project) {
	s := p.step()
	items := flowList(mapping{"name": "a", "mode": `"0755"`}, mapping{"name": pick(p, "a", "a", "b"), "mode": pick(p, `"0750"`, `"0700"`, `"755"`)})
	path := quote(sandbox + "/{{ item.name }}")
	task := pick(p,
		p.task("file", mapping{"path": path, "state": "directory", "mode": `"{{ item.mode }}"`}),
		p.task("lineinfile", mapping{"path": p.path(s, conf), "create": "true", "regexp": `"^{{ item.name }} "`, "line": `"{{ item.name }} {{ item.mode }}"`}),
		p.task("blockinfile", mapping{"path": path, "create": "true", "block": `"mode {{ item.mode }}"`}))
	s.add(task.with(pick(p, "loop", "with_items", "with_list"), p.value(s, items, "[]")))
}

func oneOwner(p *project) {
	s := p.step()
	path := p.path(s, conf)
	switch p.IntN(5) {
	case 0:
		p.guarded(s, conf, p.task("file", mapping{"path": path, "state": "touch"}))
	case 1:
		stamp := pick(p, "now().isoformat()", "999999999 | random", "999999999 | random(seed=inventory_hostname)")
		p.guarded(s, conf, p.task("copy", mapping{"dest": path, "content": quote("# written at {{ " + stamp + " }}\nport = 80\n"), "force": pick(p, "true", "true", "false")}))
	case 2:
		s.add(p.create(s, conf, mapping{}), p.task("lineinfile", mapping{"path": path, "line": "port = 80"}),
			p.task("replace", mapping{"path": path, "regexp": pick(p, "'= 80'", "'= 8080'", "'^(port.*)$'"), "replace": pick(p, `'\g<0>80'`, `'\g<0>'`)}))
	case 3:
		p.guarded(s, conf, p.task("lineinfile", mapping{"path": path, "create": "true", "regexp": "'^listen'", "line": pick(p, `"port = 80"`, `"port = 80\nuser = app"`)}))
	default:
		p.guarded(s, conf, p.task("blockinfile", mapping{"path": path, "create": "true", "block": "port = 80", "marker": pick(p, `"# {mark}"`, `"# managed"`)}))
	}
}

func handler(p *project) {
	s, row := p.step(), p.IntN(len(fileModes))
	task := p.create(s, conf, mapping{"mode": p.mode(s, fileModes, row)})
	reaction := p.task("file", mapping{"path": quote(sandbox + "/" + conf), "mode": pick(p, fileModes[p.again(row, len(fileModes))]...)})
	s.handlers = append(s.handlers, reaction.with(pick(p, "name", "listen"), "react"))
	if p.chance(75) {
		s.add(task.with("notify", "react"))
		return
	}
	s.add(task, p.task("file", mapping{"path": p.path(s, "data"), "state": "directory"}).with("notify", "react"))
}

func purge(p *project) {
	a, b := p.roleStep(), p.roleStep()
	a.add(p.create(a, conf, mapping{}))
	search := mapping{"paths": quote(sandbox), "patterns": pick(p, `"*.conf"`, `"*"`, `"app.*"`, `"*.bak"`)}
	remove := p.task("file", mapping{"path": `"{{ item.path }}"`, "state": "absent"}).with("loop", `"{{ found.files }}"`)
	switch kept := pick(p, conf, "other.conf"); p.IntN(3) {
	case 0:
		search["excludes"] = kept
	case 1:
		remove["when"] = quote("item.path | basename not in " + p.define(b, flowList(kept), "[decoy]"))
	}
	b.add(p.task("find", search).with("register", "found"), remove)
}
