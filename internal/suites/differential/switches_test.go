//go:build integration

package differential

import "fmt"

// In a feature, an owner is off until a user changes a setting. The setting may also change what its rival demands.
var features = []kind{
	{"switch before a rival", switchedRival},
	{"switch before a hazard", switchedHazard},
	{"switch in a mode", switchInMode},
	{"switch in a template", switchInTemplate},
	{"switch in a loop", switchInLoop},
	{"switch in an allow-list", switchInAllowList},
	{"switch for each owner", twoSwitches},
	{"switch that names an include", selectedInclude},
	{"switch that fills a list", emptyList},
}

// setting defines a variable that users may change, unless usual is empty. Only a step's own may be a role's default.
func (p *project) setting(own *step, usual, changed string) string {
	name := p.name("s")
	places := []mapping{p.playVars, p.varsIn("group_vars/all.yml")}
	if own != nil && own.role != "" {
		defaults := p.varsIn(own.path("defaults/main.yml"))
		places = append(places, defaults, defaults)
	}
	if usual != "" {
		pick(p, places...)[name] = usual
	}
	p.given[name] = changed
	p.flips = append(p.flips, mapping{name: changed})
	return name
}

// Each test is false for the usual value of its setting, and true for the changed one.
var switchForms = []struct{ usual, changed, test string }{
	{"false", "true", "%s"},
	{"no", "yes", "%s | bool"},
	{`"no"`, `"yes"`, "%s | bool"},
	{`"no"`, `"yes"`, "%s == 'yes'"},
	{"true", "false", "not %s"},
	{`"yes"`, `"no"`, "not %s | bool"},
	{"plain", "tls", "%s == 'tls'"},
	{"plain", "tls", "%s in ['tls', 'mtls']"},
	{"plain", "tls", "%s != 'plain'"},
	{"[]", "[a]", "%s | length > 0"},
	{`""`, "a", "%s != ''"},
	{"", "a", "%s is defined"},
	{"", "true", "%s | default(false)"},
}

// off returns an expression that holds once a new setting is changed. It reads that directly, or through a variable or a fact.
func (p *project) off(own *step) string {
	form, route := pick(p, switchForms...), p.IntN(6)
	if route < 2 {
		own = nil
	}
	test, derived := fmt.Sprintf(form.test, p.setting(own, form.usual, form.changed)), p.name("derived")
	switch route {
	case 0:
		p.preTasks = append(p.preTasks, mapping{"set_fact": mapping{derived: quote("{{ " + test + " }}")}.String()})
	case 1:
		p.preTasks = append(p.preTasks, mapping{"set_fact": mapping{derived: "true"}.String(), "when": quote(test)})
		return "(" + derived + " | default(false))"
	case 2:
		p.playVars[derived] = quote("{{ " + test + " }}")
	default:
		return "(" + test + ")"
	}
	return "(" + derived + " | bool)"
}

// behind adds a task with a condition on itself, its block or its include.
func (p *project) behind(s *step, test string, task mapping) {
	switch p.IntN(4) {
	case 0:
		task = mapping{"block": flowList(task)}
	case 1:
		task = mapping{pick(p, "include_tasks", "import_tasks"): p.taskFile(s, p.name("feature"), task)}
	}
	s.add(task.with("when", quote(test)))
}

// rivals returns two tasks on one path, which mostly disagree.
func (p *project) rivals(a, b *step) (first, second mapping) {
	switch p.IntN(3) {
	case 0:
		return p.create(a, conf, mapping{"mode": p.mode(a, fileModes, 0)}), p.create(b, conf, mapping{"mode": p.mode(b, fileModes, p.again(0, len(fileModes)))})
	case 1:
		return p.write(a, 0, mapping{}), p.write(b, p.again(0, 2), mapping{})
	}
	return p.write(a, 0, mapping{}), p.edit(b, p.IntN(creatingEdits), p.again(0, 2))
}

func switchedRival(p *project) {
	a, b := p.step(), p.step()
	first, second := p.rivals(a, b)
	if p.chance(30) {
		a, b, first, second = b, a, second, first
	}
	a.add(first)
	p.behind(b, p.off(b), second)
}

func switchedHazard(p *project) {
	s := p.step()
	path := p.path(s, conf)
	p.behind(s, p.off(s), pick(p,
		p.task("copy", mapping{"dest": path, "content": quote("# written at {{ now().isoformat() }}\nport = 80\n"), "force": pick(p, "true", "true", "false")}),
		p.task("lineinfile", mapping{"path": path, "create": "true", "regexp": "'^listen'", "line": pick(p, `"port = 80"`, `"port = 80\nuser = app"`)}),
		p.task("blockinfile", mapping{"path": path, "create": "true", "block": "port = 80", "marker": pick(p, `"# {mark}"`, `"# managed"`)})))
}

// either returns an expression for one of two values, which are drawn apart and so may be equal.
func (p *project) either(test string, values ...string) string {
	return fmt.Sprintf("(%s if %s else %s)", pick(p, values...), test, pick(p, values...))
}

func switchInMode(p *project) {
	a, b, test := p.step(), p.step(), p.off(nil)
	a.add(p.create(a, conf, mapping{"mode": quote("{{ " + p.either(test, "'0600'", "'0644'") + " }}")}))
	p.behind(b, test, p.task("file", mapping{"path": p.path(b, conf), "mode": `"0600"`}))
}

func switchInTemplate(p *project) {
	a, b, test := p.step(), p.step(), p.off(nil)
	p.files[a.path("templates/app.j2")] = "[main]\n" + pick(p,
		"port = {{ "+p.either(test, ports...)+" }}\n",
		"{% if "+test+" %}\nport = "+pick(p, ports...)+"\n{% endif %}\n",
		"{% if not "+test+" %}\nport = "+pick(p, ports...)+"\n{% endif %}\n")
	a.add(p.task("template", mapping{"src": "app.j2", "dest": p.path(a, conf)}))
	p.behind(b, test, p.edit(b, p.IntN(creatingEdits-1), 0))
}

func switchInLoop(p *project) {
	a, b, test := p.step(), p.step(), p.off(nil)
	folder := func(name, mode string) mapping {
		return p.task("file", mapping{"path": quote(sandbox + "/" + name), "state": "directory", "mode": mode})
	}
	a.add(folder("{{ item }}", `"0755"`).with("loop", quote("{{ "+p.either(test, "['logs', 'data']", "['data']", "['logs']", "[]")+" }}")))
	p.behind(b, test, folder("data", `"0700"`))
}

func switchInAllowList(p *project) {
	a, b, test := p.roleStep(), p.roleStep(), p.off(nil)
	p.behind(a, test, p.create(a, conf, mapping{}))
	kept := p.either(test, "['"+conf+"']", "['other.conf']")
	search := mapping{"paths": quote(sandbox), "patterns": `"*.conf"`}
	remove := p.task("file", mapping{"path": `"{{ item.path }}"`, "state": "absent"}).with("loop", `"{{ found.files }}"`)
	if p.chance(50) {
		search["excludes"] = quote("{{ " + kept + " }}")
	} else {
		remove["when"] = quote("item.path | basename not in " + kept)
	}
	b.add(p.task("find", search).with("register", "found"), remove)
}

// twoSwitches has owners that need a setting each, or one that needs both. Neither setting is a fault by itself.
func twoSwitches(p *project) {
	a, b, test := p.step(), p.step(), p.off(nil)
	first, second := p.rivals(a, b)
	p.behind(a, test, first)
	p.behind(b, pick(p, "", test+" and ", "not "+test+" and ")+p.off(b), second)
}

func selectedInclude(p *project) {
	a, b := p.step(), p.step()
	first, second := p.rivals(a, b)
	a.add(first)
	prefix := p.name("backend") + "-"
	p.taskFile(b, prefix+"plain", mapping{"debug": "{}"})
	p.taskFile(b, prefix+"tls", second)
	file := prefix + "{{ " + p.setting(b, "plain", "tls") + " }}.yml"
	if b.role == "" {
		file = "tasks/" + file
	}
	b.add(mapping{"include_tasks": quote(file)})
}

func emptyList(p *project) {
	a, b := p.step(), p.step()
	first, second := p.rivals(a, b)
	a.add(first)
	if p.chance(30) {
		b.add(second.with("loop", quote("{{ "+p.setting(b, "{}", "{a: 1}")+" | dict2items }}")))
		return
	}
	b.add(second.with(pick(p, "loop", "with_items"), quote("{{ "+p.setting(b, "[]", "[a]")+pick(p, "", " | sort", " | default([])")+" }}")))
}
