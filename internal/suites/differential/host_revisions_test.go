//go:build integration

package differential

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// An estate is what a generated repository asks of two groups of hosts. Each group has a folder of its own.
type estate struct {
	*rand.Rand
	things []thing
	// hosts holds the pattern of each role's play.
	hosts map[string]string
}

// A thing is one task, with the values that it is given and the way in which it is written.
type thing struct {
	name, kind, role string
	// values holds a value by "text", "mode", "on" or "items", and webValues those that the group web has instead.
	values, webValues  map[string]string
	isAbsent, notifies bool
	// style seeds the spelling, which must not change what the task does.
	style uint64
}

var (
	thingKinds  = []string{"copy", "template", "folder", "link", "line", "option", "block", "loop", "attribute", "replace"}
	estateRoles = []string{"base", "app"}
	estateHosts = map[string]string{"web": "one", "db": "two"}
)

func (e *estate) among(options ...string) string { return options[e.IntN(len(options))] }

func (e *estate) value(name string) string {
	switch name {
	case "mode":
		return e.among(`"0600"`, `"0640"`, `"0644"`, `"0755"`)
	case "on":
		return e.among("true", "true", "true", "true", "false")
	case "items":
		return e.among("[a]", "[a, b]", "[b, c]", "[c, a, b]", "[]")
	}
	return e.among("red", "green", "blue")
}

func (e *estate) addThing() {
	t := thing{
		name: fmt.Sprint("t", len(e.things), "x", e.IntN(1000)), kind: e.among(thingKinds...), role: e.among(estateRoles...),
		values: map[string]string{}, webValues: map[string]string{}, notifies: e.IntN(2) == 0, style: e.Uint64(),
	}
	for _, name := range []string{"text", "mode", "on", "items"} {
		if t.values[name] = e.value(name); e.IntN(6) == 0 {
			t.webValues[name] = e.value(name)
		}
	}
	e.things = append(e.things, t)
}

func newEstate(seed int) *estate {
	e := &estate{Rand: rand.New(rand.NewPCG(uint64(seed), 18)), hosts: map[string]string{}}
	for _, role := range estateRoles {
		e.hosts[role] = e.among("all", "all", "web", "db")
	}
	for range 3 + e.IntN(3) {
		e.addThing()
	}
	return e
}

// edit makes one change, which may be a mere refactor.
func (e *estate) edit() {
	i := e.IntN(len(e.things))
	t := &e.things[i]
	name := e.among(map[string]string{"loop": "items", "folder": "mode", "attribute": "mode"}[t.kind], "text", "mode", "on")
	name = cmp.Or(name, "text")
	switch e.IntN(14) {
	case 0, 1, 2, 12, 13:
		for old := t.values[name]; t.values[name] == old; {
			t.values[name] = e.value(name)
		}
	case 3:
		t.webValues[name] = e.value(name)
	case 4:
		clear(t.webValues)
	case 5:
		e.addThing()
	case 6:
		if len(e.things) > 1 {
			e.things = slices.Delete(e.things, i, i+1)
		}
	case 7:
		t.isAbsent = true
	case 8:
		t.role = e.among(estateRoles...)
	case 9:
		e.hosts[t.role] = e.among("all", "web", "db")
	default:
		t.style = e.Uint64()
	}
}

// An estateWriter collects the files of one revision.
type estateWriter struct {
	files map[string]string
	vars  map[string]mapping
}

func (w *estateWriter) define(file, name, value string) {
	if w.vars[file] == nil {
		w.vars[file] = mapping{}
	}
	w.vars[file][name] = value
}

// files returns the repository, set to write below a folder.
func (e *estate) files(folder string) map[string]string {
	w := &estateWriter{files: map[string]string{"inventory.ini": "[web]\none\n[db]\ntwo\n"}, vars: map[string]mapping{}}
	for group := range estateHosts {
		w.define("group_vars/"+group+".yml", "top", folder+"/"+group)
	}
	for _, role := range estateRoles {
		w.files["site.yml"] += fmt.Sprintf("- hosts: %s\n  roles: [%s]\n", e.hosts[role], role)
		w.files["roles/"+role+"/tasks/main.yml"] = "- meta: noop\n"
	}
	for _, t := range e.things {
		w.write(t)
	}
	for file, vars := range w.vars {
		for _, name := range slices.Sorted(maps.Keys(vars)) {
			w.files[file] += name + ": " + vars[name] + "\n"
		}
	}
	return w.files
}

func (w *estateWriter) write(t thing) {
	style, dir := rand.New(rand.NewPCG(t.style, 0)), "roles/"+t.role+"/"
	// read returns a Jinja expression for a value, which it defines in one of several places.
	read := func(name string) string {
		variable := fmt.Sprint(t.name, "_", name, style.IntN(3))
		w.define([]string{dir + "defaults/main.yml", "group_vars/all.yml"}[style.IntN(2)], variable, t.values[name])
		if own, ok := t.webValues[name]; ok {
			w.define("group_vars/web.yml", variable, own)
		}
		if style.IntN(3) == 0 {
			w.define(dir+"vars/main.yml", variable+"_via", `"{{ `+variable+` }}"`)
			return variable + "_via"
		}
		return variable
	}
	text, mode, on, items := "{{ "+read("text")+" }}", `"{{ `+read("mode")+` }}"`, read("on"), read("items")
	module, args := w.call(t, dir, text, mode, style)
	task := mapping{module: args.String(), "when": on}
	if t.kind == "loop" {
		task["loop"] = `"{{ ` + items + ` }}"`
	}
	if t.notifies {
		task["notify"] = "after " + t.name
		w.files[dir+"handlers/main.yml"] += fmt.Sprintf("- {name: after %s, debug: {msg: \"fired %[1]s on {{ inventory_hostname }}\"}}\n", t.name)
	}
	if style.IntN(3) == 0 {
		w.files[dir+"tasks/"+t.name+".yml"] = blockList([]mapping{task})
		task = mapping{[]string{"include_tasks", "import_tasks"}[style.IntN(2)]: t.name + ".yml"}
	}
	w.files[dir+"tasks/main.yml"] += blockList([]mapping{task})
}

// hostFiles is what each host comes with.
var hostFiles = map[string]string{"lines.conf": "color = red\n", "options.ini": "[main]\nown = 1\n"}

func (w *estateWriter) call(t thing, dir, text, mode string, style *rand.Rand) (module string, args mapping) {
	quoted := func(parts ...string) string { return `"` + strings.Join(parts, "") + `"` }
	path, state := quoted("{{ top }}/", t.name), map[bool]string{false: "present", true: "absent"}[t.isAbsent]
	switch t.kind {
	case "line":
		return "lineinfile", mapping{"path": quoted("{{ top }}/lines.conf"), "regexp": quoted("^", t.name, " ="), "line": quoted(t.name, " = ", text), "state": state}
	case "option":
		return "community.general.ini_file", mapping{"path": quoted("{{ top }}/options.ini"), "section": "main", "option": t.name, "value": quoted(text), "state": state}
	case "block":
		return "blockinfile", mapping{"path": path, "create": "true", "block": quoted("first\\n", text), "state": state}
	case "replace":
		return "replace", mapping{"path": quoted("{{ top }}/lines.conf"), "regexp": quoted("^color = .*"), "replace": quoted("color = ", text)}
	case "attribute":
		return "file", mapping{"path": quoted("{{ top }}/lines.conf"), "mode": mode}
	case "loop":
		path = quoted("{{ top }}/", t.name, "-{{ item }}")
	}
	switch {
	case t.isAbsent:
		return "file", mapping{"path": path, "state": state}
	case t.kind == "folder":
		return "file", mapping{"path": path, "state": "directory", "mode": mode}
	case t.kind == "link":
		return "file", mapping{"path": path, "state": "link", "src": quoted("/nowhere/", text), "force": "true", "follow": "false"}
	case t.kind == "template" || style.IntN(3) == 0:
		source := fmt.Sprint(t.name, style.IntN(2), ".j2")
		w.files[dir+"templates/"+source] = "value " + text + "\n"
		return "template", mapping{"dest": path, "src": source, "mode": mode}
	}
	return "copy", mapping{"dest": path, "content": quoted("value ", text, "\\n"), "mode": mode}
}
