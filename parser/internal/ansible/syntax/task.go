// Package syntax reads plays and tasks out of YAML, in every spelling, without evaluating anything.
package syntax

import (
	"cmp"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/keywords"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
)

// A Task is a module call, an include or a block.
type Task struct {
	Keywords
	At, Body graph.Span
	Name     string

	// Action is the module's name as written, and Module is that less ansible.builtin. or ansible.legacy. Both are
	// empty for a block.
	Action, Module string
	// Args are in rising precedence: args, then the module's own mapping or key=value words.
	Args []Arg
	// ArgsFrom holds templates that give a whole mapping of arguments. They rank below Args.
	ArgsFrom []*yaml.Node

	// Expressions holds the arguments that are Jinja without braces. They are copies, since a node has one value.
	Expressions []*yaml.Node

	Block, Rescue, Always []*Task

	// Loop is the value of loop or with_X; LoopPlugin is X.
	Loop              *yaml.Node
	LoopPlugin        string
	LoopVar, IndexVar string
	// Extended, AllItems and BreakWhen are from loop_control.
	Extended, AllItems *yaml.Node
	BreakWhen          []*yaml.Node

	Register                       string
	RegisterAt                     graph.Span
	Listen                         []string
	ChangedWhen, FailedWhen, Until *yaml.Node
	Async, Poll                    *yaml.Node
	// Local is set by local_action.
	Local bool
	// Probe is set with Register. It tells the task by what it does, and so stays when the task moves.
	Probe string
}

// FreeForm is the name of the argument that holds a command line or an include's file name.
const FreeForm = "_raw_params"

// An Arg is one unevaluated argument.
type Arg struct {
	Name  string
	Value *yaml.Node
	// At runs from the name to the end of the value.
	At     graph.Span
	Syntax graph.ArgSyntax
}

// Arg returns the argument that wins under any of these names, or nil.
func (t *Task) Arg(names ...string) *yaml.Node {
	for _, name := range names {
		for i := len(t.Args) - 1; i >= 0; i-- {
			if t.Args[i].Name == name {
				return t.Args[i].Value
			}
		}
	}
	return nil
}

// Visit calls f for each task, and for the tasks inside blocks.
func Visit(tasks []*Task, f func(*Task)) {
	for _, task := range tasks {
		f(task)
		Visit(task.Block, f)
		Visit(task.Rescue, f)
		Visit(task.Always, f)
	}
}

// A Reader reads the nodes of one file.
type Reader struct {
	File *graph.File
	// Report receives what Ansible would refuse to load.
	Report func(at graph.Span, cause string)
}

func (r Reader) span(node *yaml.Node) graph.Span {
	return graph.Span{File: r.File, Start: node.Start, End: node.End}
}

// head returns the first line of a node, less any comment that follows its first entry.
func (r Reader) head(node *yaml.Node) graph.Span {
	at := r.span(node)
	_, line := r.File.Line(node.Start)
	if len(node.Pairs) > 0 {
		if first := node.Pairs[0]; first.Key.Start == node.Start && first.Value.End > node.Start {
			at.End = first.Value.End
		}
	}
	at.End = max(at.Start, min(at.End, line.End))
	return at
}

// items returns those of a node that must be a list or empty.
func (r Reader) items(list *yaml.Node, complaint string) []*yaml.Node {
	if !list.IsNull() && list.Kind != yaml.Sequence {
		r.Report(r.head(list), complaint)
		return nil
	}
	return list.List()
}

// Tasks reads a list of tasks.
func (r Reader) Tasks(list *yaml.Node) []*Task {
	items := r.items(list, "expected a list of tasks, each starting with a dash")
	tasks := make([]*Task, 0, len(items))
	for _, node := range items {
		switch {
		case node.Kind == yaml.Mapping:
			tasks = append(tasks, r.task(node))
		case !node.IsNull():
			r.Report(r.head(node), "a task must be a mapping, such as module: arguments")
		}
	}
	return tasks
}

var expressionArguments = map[modules.Effect]string{modules.Asserts: "that", modules.Observes: "var"}

// EffectOf returns what the builtin module of a name does to the play, or 0.
func EffectOf(name string) modules.Effect {
	if _, module := modules.Resolve(name, nil); module != nil {
		return module.Effect
	}
	return 0
}

func (r Reader) task(node *yaml.Node) *Task {
	task := &Task{At: r.head(node), Body: r.span(node), LoopVar: "item"}
	r.addArgs(task, node.Get("args"))
	for _, pair := range node.Pairs {
		// Ansible refuses two actions, but the extra key may be a keyword newer than this program.
		if !r.keyword(&task.Keywords, pair) && !r.taskKeyword(task, pair) && task.Module == "" {
			task.Action, task.Module = pair.Key.Text, ShortName(pair.Key.Text)
			r.addArgs(task, pair.Value)
		}
	}
	if name, ok := expressionArguments[EffectOf(task.Action)]; ok {
		for _, expression := range task.Arg(name).List() {
			task.Expressions = append(task.Expressions, new(*expression))
		}
	}
	if task.Register != "" {
		task.Probe = task.Register + " " + task.Module
		for _, arg := range task.Args {
			task.Probe += " " + strings.Join(strings.Fields(arg.At.Text()), " ")
		}
	}
	return task
}

func (r Reader) taskKeyword(task *Task, pair yaml.Pair) bool {
	value := pair.Value
	switch key := pair.Key.Text; key {
	case "name":
		task.Name = value.String()
	case "block":
		task.Block = r.Tasks(value)
	case "rescue":
		task.Rescue = r.Tasks(value)
	case "always":
		task.Always = r.Tasks(value)
	case "action", "local_action":
		task.Local = key == "local_action"
		r.setAction(task, value)
	case "loop":
		task.Loop = value
	case "loop_control":
		task.LoopVar = cmp.Or(value.Get("loop_var").String(), task.LoopVar)
		task.IndexVar = value.Get("index_var").String()
		task.Extended, task.AllItems, task.BreakWhen = value.Get("extended"), value.Get("extended_allitems"), value.Get("break_when").List()
	case "register":
		task.Register, task.RegisterAt = value.String(), r.span(value)
	case "listen":
		task.Listen = texts(value)
	case "changed_when":
		task.ChangedWhen = value
	case "failed_when":
		task.FailedWhen = value
	case "until":
		task.Until = value
	case "async":
		task.Async = value
	case "poll":
		task.Poll = value
	case "args":
	default:
		plugin, isLoop := strings.CutPrefix(key, "with_")
		if isLoop {
			task.Loop, task.LoopPlugin = value, ShortName(plugin)
		}
		return isLoop || keywords.Of(keywords.Task, key) == keywords.Harmless
	}
	return true
}

// ShortName strips the prefixes under which Ansible's own plugins are also known.
func ShortName(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "ansible.builtin."), "ansible.legacy.")
}

func texts(node *yaml.Node) []string {
	var all []string
	for _, item := range node.List() {
		all = append(all, item.String())
	}
	return all
}
