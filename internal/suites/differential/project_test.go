//go:build integration

package differential

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
)

// sandbox stands for the folder that a playbook may write in, until it is known who reads the project.
const sandbox = "@SANDBOX@"

// A mapping holds YAML source by key, so that a value keeps its spelling: 0644 is not "0644".
type mapping map[string]string

func (m mapping) String() string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(m)) {
		pairs = append(pairs, key+": "+m[key])
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}

func (m mapping) with(key, value string) mapping {
	m[key] = value
	return m
}

func flowList[T any](items ...T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprint(item)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

func blockList(items []mapping) string {
	var text strings.Builder
	for _, item := range items {
		fmt.Fprintln(&text, "-", item)
	}
	return text.String()
}

// A project is one generated playbook with its roles and inventory.
type project struct {
	*rand.Rand
	seed    int
	kind    string
	outcome outcome
	files   map[string]string
	// extraVars holds the settings that a run changes. driftvet is not shown these.
	extraVars mapping
	// given holds, for each variable, the value that turns on what it governs.
	given mapping
	// flips holds the single changes that must get a warning if the project never settles with them.
	flips []mapping

	// The rest is what a scenario collects for assemble.
	secondHost bool
	// vars holds variables by the file that defines them.
	vars                                    map[string]mapping
	playVars, inventoryHost, inventoryGroup mapping
	preTasks, roles, tasks, handlers        []mapping
	steps                                   []*step
	names                                   int
}

// A step is the tasks of one owner. It has a role, or else sits in the play.
type step struct {
	role                        string
	tasks, setup, handlers      []mapping
	taskVars, blockVars, params mapping
}

func pick[T any](p *project, options ...T) T { return options[p.IntN(len(options))] }

func (p *project) chance(percent int) bool { return p.IntN(100) < percent }

func (p *project) name(prefix string) string {
	p.names++
	return fmt.Sprint(prefix, p.names)
}

func (p *project) varsIn(file string) mapping {
	if p.vars[file] == nil {
		p.vars[file] = mapping{}
	}
	return p.vars[file]
}

func (p *project) step() *step {
	s := &step{taskVars: mapping{}, blockVars: mapping{}, params: mapping{}}
	if p.chance(65) {
		s.role = p.name("role")
	}
	p.steps = append(p.steps, s)
	return s
}

func (p *project) roleStep() *step {
	s := p.step()
	s.role = p.name("role")
	return s
}

func (s *step) path(file string) string {
	if s.role == "" {
		return file
	}
	return "roles/" + s.role + "/" + file
}

func (s *step) add(tasks ...mapping) { s.tasks = append(s.tasks, tasks...) }

// These keywords change how a run goes, and must not change the verdict.
var (
	idlePlayKeywords = []string{
		"gather_facts: false", "serial: 1", "order: reverse_sorted", "strategy: free", "force_handlers: true",
		"max_fail_percentage: 10", "any_errors_fatal: true", "become: false", "diff: true", "gather_timeout: 5",
	}
	idleTaskKeywords = []string{
		"throttle: 1", "timeout: 600", "no_log: true", "diff: true", "become: false", "check_mode: false", "debugger: never",
		"ignore_unreachable: true", "run_once: false", "tags: [app]", "environment: {TZ: UTC}", "delegate_facts: true",
	}
)

// body wraps a step's tasks in blocks and includes.
func (p *project) body(s *step) []mapping {
	tasks := s.tasks
	for _, task := range tasks {
		if len(s.taskVars) > 0 {
			task["vars"] = s.taskVars.String()
		}
		if p.chance(30) {
			keyword, value, _ := strings.Cut(pick(p, idleTaskKeywords...), ": ")
			task[keyword] = value
		}
	}
	if len(s.blockVars) > 0 || p.chance(15) {
		tasks = []mapping{{"block": flowList(tasks...), "vars": s.blockVars.String()}}
	}
	if p.chance(25) {
		file := p.taskFile(s, p.name("part"), tasks...)
		tasks = []mapping{{pick(p, "include_tasks", "import_tasks"): file}}
	}
	return slices.Concat(s.setup, tasks)
}

// taskFile writes a file of tasks, and returns the name by which a step includes it.
func (p *project) taskFile(s *step, name string, tasks ...mapping) string {
	file := name + ".yml"
	if p.files[s.path("tasks/"+file)] = blockList(tasks); s.role == "" {
		return "tasks/" + file
	}
	return file
}

// place calls the steps in order, each in one of the ways that keep that order.
func (p *project) place() {
	var dependency mapping
	for i, s := range p.steps {
		if s.role == "" {
			p.tasks, p.handlers = append(p.tasks, p.body(s)...), append(p.handlers, s.handlers...)
			continue
		}
		p.files[s.path("tasks/main.yml")] = blockList(p.body(s))
		if len(s.handlers) > 0 {
			p.files[s.path("handlers/main.yml")] = blockList(s.handlers)
		}
		if dependency != nil {
			p.files[s.path("meta/main.yml")] = "dependencies: " + flowList(dependency) + "\n"
			dependency = nil
		}
		switch {
		case i+1 < len(p.steps) && p.steps[i+1].role != "" && p.chance(25):
			dependency = s.params.with("role", s.role)
		case len(p.tasks) == 0 && p.chance(70):
			p.roles = append(p.roles, s.params.with("role", s.role))
		default:
			call := pick(p, "include_role", "import_role")
			p.tasks = append(p.tasks, mapping{call: mapping{"name": s.role}.String(), "vars": s.params.String()})
		}
	}
}

func (p *project) assemble() {
	p.place()
	pattern, others := pick(p, "web", "one", "all"), ""
	if p.secondHost {
		pattern, others = pick(p, "all", "web", "one:two", "two,one"), ", two: {}"
	}
	play := fmt.Sprintf("- hosts: %s\n  %s\n  vars: %s\n", pattern, pick(p, idlePlayKeywords...), p.playVars)
	if p.vars[playVarsFile] != nil {
		play += "  vars_files: " + flowList(playVarsFile) + "\n"
	}
	sections := [][]mapping{p.preTasks, p.roles, p.tasks, p.handlers}
	for i, keyword := range []string{"pre_tasks", "roles", "tasks", "handlers"} {
		if len(sections[i]) > 0 {
			play += "  " + keyword + ":\n"
		}
		for line := range strings.Lines(blockList(sections[i])) {
			play += "    " + line
		}
	}
	p.files["site.yml"] = play
	p.files["inventory.yml"] = fmt.Sprintf("web:\n  hosts: {one: %s%s}\n  vars: %s\n", p.inventoryHost, others, p.inventoryGroup)
	for file, vars := range p.vars {
		p.files[file] = vars.String() + "\n"
	}
}

// source returns the files of the repository, set to write in the given folder.
func (p *project) source(folder string) *txtar.Archive {
	return txtar.Parse([]byte(strings.ReplaceAll(p.onNewHosts().String(), sandbox, folder)))
}

// with returns the project as it is run with some settings changed.
func (p *project) with(extraVars mapping) *project {
	return &project{seed: p.seed, kind: p.kind, files: p.files, extraVars: extraVars}
}

func (p *project) title() string { return fmt.Sprintf("seed %d (%s)%s", p.seed, p.kind, p.changes()) }

func (p *project) changes() string {
	if len(p.extraVars) == 0 {
		return ""
	}
	return " with " + p.extraVars.String()
}

func (p *project) String() string {
	archive := &txtar.Archive{}
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(p.files[name])})
	}
	return string(txtar.Format(archive))
}
