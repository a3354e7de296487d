//go:build integration

package differential

import (
	"math/rand/v2"
	"strconv"
	"strings"
)

// probeOutput is what every probe prints in a real run.
const probeOutput = `{"name": "app", "port": 80}`

// A probe is a task that registers a result. In its expressions, R stands for that result.
type probe struct {
	kind string
	task mapping
	// values are expressions over the result, and tests are conditions that hold in a real run.
	values, tests []string
}

// probingProject returns a playbook with one probe and one reader of its result. The server at url sends probeOutput.
func probingProject(seed int, url string) *project {
	p := &project{
		Rand: rand.New(rand.NewPCG(uint64(seed), 2)), seed: seed, //nolint:gosec // a seed must give the same playbook
		files: map[string]string{"inventory.yml": "web:\n  hosts: {one: {}}\n"}, playVars: mapping{},
	}
	asked := p.probe(url)
	asked.task["register"] = "probed"
	if p.chance(12) {
		asked.task["check_mode"] = "false"
	}
	readers := p.readers(&asked)
	if last := len(readers) - 1; last >= 0 {
		readers[last] = p.perhapsGuarded(readers[last])
	}
	tasks := blockList(append([]mapping{asked.task}, readers...))
	play := "- hosts: all\n  vars: " + p.playVars.String() + "\n"
	if p.chance(30) {
		p.files["tasks.yml"] = tasks
		tasks = blockList([]mapping{{pick(p, "import_tasks", "include_tasks"): "tasks.yml"}})
	}
	p.kind, p.files["site.yml"] = asked.kind+", "+p.kind, play+"  tasks:\n    "+strings.ReplaceAll(strings.TrimSpace(tasks), "\n", "\n    ")+"\n"
	return p
}

func (p *project) probe(url string) probe {
	line := "echo '" + probeOutput + "'"
	printed := probe{
		values: []string{
			"R.stdout", "R.stdout | trim", "R.rc", "R.stdout_lines", "R.stdout | from_json", "(R.stdout | from_json).name", "(R.stdout | from_yaml).port",
			"R.stdout | default('{}') | from_json", "R.stdout | default('{}', true) | from_json", "R.stdout_lines[0]", "R.stdout_lines | first",
			"R.stdout_lines | last", "R.stdout_lines | first | default('none')", "R.stdout.split()[1]", "R.stdout.split(',')[0]", "R.stdout.split(',')[1]",
			"R.stdout | regex_findall('[0-9]+') | first", "R.stdout | length", "R.stdout | int", "R.stdout_lines | join(',')", "R['stdout'][0]",
			"(R.stdout | from_json) if R.stdout | default('') else {}", "R.stderr | default('')",
		},
		tests: []string{
			"R.rc == 0", "'app' in R.stdout", "R.stdout | length > 0", "R.stdout_lines | length == 1", "R is succeeded", "R.stdout is search('port')",
			"(R.stdout | from_json).port == 80", "R is skipped or 'app' in R.stdout", "'error' not in R.stdout", "R.stdout != ''",
		},
	}
	switch kind := pick(p, "command", "command", "shell", "shell", "creates", "script", "raw", "loop", "uri", "tempfile", "stat"); kind {
	case "command", "shell", "raw":
		printed.kind, printed.task = kind, mapping{kind: strconv.Quote(line), "changed_when": "false"}
	case "creates":
		// Once its file is there, the command prints nothing of its own in a real run either.
		return probe{
			kind, mapping{"shell": mapping{"cmd": strconv.Quote(line + " | tee " + sandbox + "/made"), "creates": sandbox + "/made"}.String()},
			[]string{"R.stdout", "R.rc", "R.stdout_lines[0]", "R.stdout.split()[1]"}, []string{"R.rc == 0", "R.stdout != ''"},
		}
	case "script":
		p.files["files/probe.sh"] = "#!/bin/sh\n" + line + "\n"
		printed.kind, printed.task = kind, mapping{kind: "probe.sh"}
	case "loop":
		printed.kind, printed.task = kind, mapping{"command": strconv.Quote(line), "loop": "[a, b]"}
		for _, list := range [][]string{printed.values, printed.tests} {
			for i := range list {
				list[i] = strings.ReplaceAll(list[i], "R", "R.results[0]")
			}
		}
	case "uri":
		return probe{
			kind, mapping{kind: mapping{"url": strconv.Quote(url), "return_content": "true", "use_proxy": "false"}.String()},
			[]string{"R.content", "R.status", "R.content | from_json", "R.content | default('{}') | from_json", "R.status | default(0)"},
			[]string{"R.status == 200", "R.status | default(200) == 200", "R is succeeded", "'app' in R.content | default('')"},
		}
	case "tempfile":
		return probe{
			kind, mapping{kind: mapping{"path": sandbox}.String()},
			[]string{"R.path", "R.path | basename", "R.path | default('none')"}, []string{"R.path is defined", "R.path | length > 0"},
		}
	default:
		return probe{kind, mapping{kind: mapping{"path": sandbox}.String()}, []string{"R.stat.exists", "R.stat.mode"}, []string{"R.stat.exists"}}
	}
	return printed
}

// readers returns the tasks that take the result on, of which the last uses it. A probe that retries has none.
func (p *project) readers(asked *probe) []mapping {
	value, test := strings.ReplaceAll(pick(p, asked.values...), "R", "probed"), strings.ReplaceAll(pick(p, asked.tests...), "R", "probed")
	printing := func(expression string) string { return strconv.Quote("got {{ " + expression + " }}") }
	writing := func(expression string) mapping {
		return mapping{"copy": mapping{"dest": sandbox + "/out", "content": printing(expression)}.String()}
	}
	condition := strconv.Quote(test)
	switch p.kind = pick(p, "argument", "fact", "variable", "template", "command", "message", "items", "when", "assert", "fail", "until", "failed_when"); p.kind {
	case "fact":
		return []mapping{{"set_fact": mapping{"kept": printing(value)}.String()}, writing("kept")}
	case "variable":
		p.playVars["derived"] = strconv.Quote("{{ " + value + " }}")
		return []mapping{writing("derived")}
	case "template":
		p.files["templates/out.j2"] = "got {{ " + value + " }}\n"
		return []mapping{{"template": mapping{"src": "out.j2", "dest": sandbox + "/out"}.String()}}
	case "command":
		return []mapping{{"command": mapping{"argv": flowList("echo", printing(value))}.String()}}
	case "message":
		return []mapping{{"debug": mapping{"msg": printing(value)}.String()}}
	case "items":
		return []mapping{writing("item").with("loop", strconv.Quote("{{ ["+value+"] }}"))}
	case "when":
		return []mapping{writing(value).with("when", condition)}
	case "assert":
		return []mapping{{"assert": mapping{"that": condition}.String()}}
	case "fail":
		return []mapping{{"fail": "{msg: no luck}", "when": strconv.Quote("not (" + test + ")")}}
	case "until":
		if asked.kind != "loop" {
			asked.task.with("until", condition).with("retries", "1").with("delay", "0")
			return nil
		}
	case "failed_when":
		if asked.kind != "loop" {
			asked.task["failed_when"] = strconv.Quote("not (" + test + ")")
			return nil
		}
	}
	return []mapping{writing(value)}
}

// perhapsGuarded spares some readers in one of the ways that people do.
func (p *project) perhapsGuarded(reader mapping) mapping {
	if !p.chance(25) {
		return reader
	}
	switch guard := pick(p, "not ansible_check_mode", "probed is not skipped", "ignore", "ignore under check", "rescue"); guard {
	case "ignore":
		return reader.with("ignore_errors", "true")
	case "ignore under check":
		return reader.with("ignore_errors", `"{{ ansible_check_mode }}"`)
	case "rescue":
		return mapping{"block": flowList(reader), "rescue": "[{debug: {msg: rescued}}]"}
	default:
		return mapping{"block": flowList(reader), "when": guard}
	}
}
