package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// A runner is the machine of one GitHub job.
type runner struct {
	wrappers map[string]wrapper
	// exported holds what steps wrote to $GITHUB_ENV.
	exported                map[string]value
	defaultShell, directory string
}

// A stepRun is one step while it runs.
type stepRun struct {
	scope
	*runner
	outputs map[string]value
	// planGuesses counts the unknown conditions around the plan.
	planGuesses int
}

func (c *scope) runSteps(doc *source.Document, steps *yaml.Node, on *runner) {
	for _, step := range steps.List() {
		if !c.spend(doc.Span(step)) {
			return
		}
		r := &stepRun{scope: *c, runner: on, outputs: map[string]value{}}
		r.env = maps.Clone(c.env)
		maps.Copy(r.env, on.exported)
		own := r.values(doc, step.Get("env"))
		maps.Copy(r.env, own)
		id := "steps." + strings.ToLower(step.Get("id").String())
		allowed := r.allows(step.Get("if").String(), doc.Span(step.Get("if")))
		if allowed.failed() {
			c.names[id+".outcome"], c.names[id+".conclusion"] = value{text: "skipped"}, value{text: "skipped"}
			continue
		}
		c.show(allowed, value{text: step.Get("uses").String()})
		c.showAll(own)
		runs := c.planRuns
		outer := c.optionalSteps
		if !allowed.known() {
			c.optionalSteps++
		}
		var status value
		c.within(wayOf(step.Get("if").String(), allowed), func() { status = r.perform(doc, step) })
		c.optionalSteps = outer
		if !allowed.known() && c.planRuns == runs && status.failed() {
			c.show(status)
			status = unknown
		}
		c.names[id+".outcome"] = c.result(status)
		status = c.tolerate(doc, step, status)
		c.names[id+".conclusion"] = c.result(status)
		c.fail(status)
		for name, v := range r.outputs {
			c.names[id+".outputs."+strings.ToLower(name)] = v
		}
	}
}

func (t *trial) showAll(values map[string]value) {
	for _, name := range sortedKeys(values) {
		t.show(values[name])
	}
}

// result words a status. A command that has nothing to do with the plan is taken to succeed.
func (t *trial) result(status value) value {
	switch {
	case t.surveying() || status.fromPlan && !status.known():
		return derived(status)
	case status.failed():
		return value{text: "failure", fromPlan: status.fromPlan}
	}
	return value{text: "success"}
}

// tolerate applies the continue-on-error of a step or a job.
func (c *scope) tolerate(doc *source.Document, n *yaml.Node, status value) value {
	pair := n.Pair("continue-on-error")
	tolerated := truth(c.interpolate(strings.ToLower(pair.Value.String()), doc.Span(pair.Value)))
	if !tolerated.known() || tolerated.failed() {
		return status
	}
	c.lose(status, graph.ContinueOnError, doc.Span(pair.Key))
	return success
}

func (c *scope) fail(status value) {
	switch {
	case c.surveying():
	case status.failed() && c.stops(status, graph.StepFails):
		c.failed = value{text: success.text, fromPlan: status.fromPlan}
	case status.fromPlan && !status.known():
		c.failed = anyOf(c.failed, status)
	}
}

// values evaluates a mapping such as env, with or outputs.
func (c *scope) values(doc *source.Document, n *yaml.Node) map[string]value {
	out := map[string]value{}
	if n != nil {
		for _, pair := range n.Pairs {
			text := cmp.Or(pair.Value.Get("value"), pair.Value)
			out[pair.Key.Text] = c.interpolate(workflowText(text), doc.Span(text))
		}
	}
	return out
}

// workflowText returns a scalar as the runner hands it on. By YAML 1.2, True and TRUE are true, but yes and on are text.
func workflowText(n *yaml.Node) string {
	if n != nil && (n.Value == true || n.Value == false) && strings.EqualFold(n.Text, fmt.Sprint(n.Value)) {
		return strings.ToLower(n.Text)
	}
	return n.String()
}

func (r *stepRun) perform(doc *source.Document, step *yaml.Node) value {
	if code := step.Get("run"); !code.IsNull() {
		return r.runScript(doc, step, code)
	}
	uses, inputs := step.Get("uses"), r.values(doc, step.Get("with"))
	for _, file := range []string{"action.yml", "action.yaml"} {
		if name := path.Join(r.root, uses.String(), file); strings.HasPrefix(uses.String(), "./") && r.tree.IsFile(name) {
			if action := r.document(name); action.Root.Get("runs").Get("steps") != nil {
				status := unknown
				r.nested(graph.ActionStep, uses.String(), doc.Span(uses), func() { status = r.composite(action, inputs) })
				return status
			}
		}
	}
	r.showAll(inputs)
	if strings.Contains(strings.ToLower(uses.String()), "approv") {
		r.saved = savedPlan{}
	}
	r.setUp(uses.String(), doc.Span(uses), inputs)
	return r.remoteAction(uses.String(), doc.Span(uses), inputs)
}

func (r *stepRun) composite(action *source.Document, inputs map[string]value) value {
	r.reached[action.File.Path] = true
	inner := r.called(action.Root.Get("inputs"), inputs)
	inner.env = r.env
	inner.runSteps(action, action.Root.Get("runs").Get("steps"), &runner{wrappers: r.wrappers, exported: r.exported})
	r.outputs = inner.values(action, action.Root.Get("outputs"))
	return negated(inner.failed)
}

// called returns the scope of an action or a reusable workflow. Nil inputs stand for an unknown caller.
func (c *scope) called(declared *yaml.Node, inputs map[string]value) *scope {
	inner := c.scope(c.root)
	if declared != nil && inputs != nil {
		for _, pair := range declared.Pairs {
			inner.names["inputs."+strings.ToLower(pair.Key.Text)] = inner.interpolate(workflowText(pair.Value.Get("default")), c.plan.at)
		}
	}
	for name, v := range inputs {
		inner.names["inputs."+strings.ToLower(name)] = v
	}
	return inner
}

func (t *trial) scope(root string) *scope {
	c := &scope{trial: t, root: root, names: map[string]value{}, env: map[string]value{}, failed: failure, skipped: failure}
	if t.onSchedule {
		c.names["github.event_name"] = value{text: "schedule"}
	}
	return c
}

func (r *stepRun) runScript(doc *source.Document, step, code *yaml.Node) value {
	s := r.shell(r.root, r.env)
	s.step = r
	s.dir = path.Join(r.root, r.interpolate(cmp.Or(step.Get("working-directory").String(), r.directory), doc.Span(step)).text)
	// GitHub's default is bash -e; only naming bash adds pipefail.
	template := words(value{text: cmp.Or(step.Get("shell").String(), r.defaultShell, "sh")})
	switch {
	case len(template) == 0 || !slices.Contains(shells, path.Base(template[0].text)):
		r.countForeign(code.String(), doc.Span(code))
		r.show(r.interpolate(code.String(), doc.Span(code)))
		return unknown
	case len(template) == 1:
		s.errexit, s.pipefail = true, template[0].text == "bash"
	default:
		s.options(template[1:])
	}
	script := r.scriptScalar(doc.Span(code), code)
	if script.body == nil {
		r.show(r.interpolate(code.String(), doc.Span(code)))
	}
	s.run(script)
	return s.status
}

// publish follows echo NAME=VALUE into the files through which a step passes values on.
func (s *shell) publish(args []value, stmt *syntax.Stmt) {
	if s.step == nil || len(args) < 2 || args[0].text != "echo" && args[0].text != "printf" {
		return
	}
	if args[0].text == "printf" || len(stmt.Redirs) == 0 {
		// The text may reach the file by a way that is not followed, such as tee or a redirected block.
		if name, _, _ := strings.Cut(args[1].text, "="); name == "exitcode" || name == "::set-output name" {
			s.step.outputs["exitcode"] = derived(args...)
		}
		return
	}
	line := joined(args[1:])
	name, text, ok := strings.Cut(line.text, "=")
	// Under an unknown condition the line may not be the one that is written.
	line.text, line.assumed = text, line.assumed || s.guessing > 0 && !line.fromPlan
	for _, r := range stmt.Redirs {
		switch target := s.script.span(r.Word).Text(); {
		case !ok:
		case strings.Contains(target, "GITHUB_OUTPUT"):
			s.step.outputs[name] = line
		case strings.Contains(target, "GITHUB_ENV"):
			s.step.exported[name] = line
		}
	}
}
