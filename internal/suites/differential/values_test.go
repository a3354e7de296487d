//go:build integration

package differential

import (
	"fmt"
	"strconv"
	"strings"
)

const playVarsFile = "vars/play.yml"

var quote = strconv.Quote

// define sets a new variable at up to three levels of precedence. The level meant to win gets the value and the others
// the decoy; Ansible has the last word on which does. A second host gets either as its own.
func (p *project) define(s *step, value, decoy string) string {
	name := p.name("v")
	if p.given[name] = value; strings.Contains(value, "[]") {
		p.given[name] = strings.Replace(value, "[]", "[a]", 1)
	}
	inFile := func(file string) func(string) { return func(v string) { p.varsIn(file)[name] = v } }
	in := func(vars mapping) func(string) { return func(v string) { vars[name] = v } }
	var levels []func(string)
	if s.role != "" {
		levels = append(levels, inFile(s.path("defaults/main.yml")))
	}
	levels = append(levels, in(p.inventoryGroup), inFile("group_vars/web.yml"), in(p.inventoryHost),
		inFile("host_vars/one.yml"), in(p.playVars), inFile(playVarsFile))
	if s.role != "" {
		levels = append(levels, inFile(s.path("vars/main.yml")))
	}
	levels = append(levels, in(s.blockVars), in(s.taskVars),
		func(v string) {
			p.varsIn(s.path("vars/" + name + ".yml"))[name] = v
			s.setup = append(s.setup, mapping{"include_vars": name + ".yml"})
		},
		func(v string) { p.preTasks = append(p.preTasks, mapping{"set_fact": mapping{name: v}.String()}) })
	if s.role != "" {
		levels = append(levels, in(s.params))
	}
	winner := p.IntN(len(levels))
	levels[winner](value)
	for _, loser := range p.Perm(winner)[:min(winner, p.IntN(3))] {
		levels[loser](decoy)
	}
	if p.secondHost {
		p.varsIn("host_vars/two.yml")[name] = pick(p, value, decoy)
	}
	return name
}

// value spells a value as itself or through variables.
func (p *project) value(s *step, value, decoy string) string {
	var expression string
	switch p.IntN(10) {
	case 0, 1, 2:
		expression = p.define(s, value, decoy)
	case 3:
		expression = p.define(s, mapping{"key": value}.String(), mapping{"key": decoy}.String()) + pick(p, ".key", "['key']")
	case 4:
		expression = "unset | default(" + p.define(s, value, decoy) + ")"
	case 5:
		expression = fmt.Sprintf("%s if %s else %s", p.define(s, value, decoy), p.condition(s, true), p.define(s, decoy, value))
	default:
		return value
	}
	return quote("{{ " + expression + " }}")
}

// path spells a path in the sandbox.
func (p *project) path(s *step, name string) string {
	switch p.IntN(8) {
	case 0, 1:
		return quote("{{ " + p.define(s, quote(sandbox+"/"), quote(sandbox+"/decoy-")) + " }}" + name)
	case 2:
		return quote(sandbox + "/{{ " + p.define(s, quote(name), "decoy") + " }}")
	case 3:
		return quote(sandbox + pick(p, "//", "/./") + name)
	}
	return quote(sandbox + "/" + name)
}

// condition returns an expression with the given truth.
func (p *project) condition(s *step, holds bool) string {
	variable := func(yes, no string) string {
		value, decoy := yes, no
		if !holds {
			value, decoy = no, yes
		}
		name := p.define(s, value, decoy)
		p.given[name] = yes
		return name
	}
	switch p.IntN(7) {
	case 0:
		return variable(`"yes"`, `"no"`) + " | bool"
	case 1:
		return variable("prod", "test") + " == 'prod'"
	case 2:
		return "'a' in " + variable("[a, b]", "[b]")
	case 3:
		return variable("[a]", "[]") + " | length > 0"
	case 4:
		return "not " + variable("false", "true")
	case 5:
		return variable(`"2.10"`, `"2.8"`) + " is version('2.9', '>=')"
	}
	return variable("web", "nowhere") + " in group_names"
}

// guarded adds a task on the named file that may sit behind a condition, a stat or a loop.
func (p *project) guarded(s *step, name string, task mapping) {
	switch p.IntN(14) {
	case 0, 1, 2:
		task["when"] = quote(p.condition(s, p.chance(65)))
	case 3:
		result := p.name("seen")
		s.add(mapping{"stat": mapping{"path": quote(sandbox + "/" + name)}.String(), "register": result})
		task["when"] = pick(p, "", "not ") + result + ".stat.exists"
	case 4:
		task[pick(p, "loop", "with_items")] = p.value(s, pick(p, "[a]", "[a]", "[]"), "[]")
	case 5:
		task["loop"], task["when"] = "[a, b]", quote("item == "+pick(p, "'a'", "'b'", "'c'"))
	}
	s.add(task)
}

// Each row spells one mode in several ways.
var (
	fileModes = [][]string{
		{`"0644"`, "0644", `"644"`, "420", `"u=rw,g=r,o=r"`, `"u=rw,go=r"`},
		{`"0600"`, "0600", `"600"`, "384", `"u=rw,g=,o="`, `"u=rw,go="`},
		{`"0755"`, "0755", `"755"`, "493", `"u=rwx,go=rx"`, `"a=rx,u+w"`},
	}
	folderModes   = [][]string{fileModes[2], {`"0750"`, "0750", "488", `"u=rwx,g=rx,o="`}}
	relativeModes = []string{`"u+x"`, `"go-rwx"`, `"a+r"`, `"o-w"`, `"g+w"`, `"u=rwX,go=rX"`}
)

func (p *project) mode(s *step, modes [][]string, row int) string {
	return p.value(s, pick(p, modes[row]...), pick(p, modes[(row+1)%len(modes)]...))
}

// again returns the same row or, more often than not, another.
func (p *project) again(row, rows int) int {
	if p.chance(35) {
		return row
	}
	return (row + 1 + p.IntN(rows-1)) % rows
}
