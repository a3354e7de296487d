package pipeline

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// A workflowRun is one run of a GitHub workflow.
type workflowRun struct {
	*scope
	doc *source.Document
	// prefix names the calling jobs.
	prefix string
	// results holds each job that has begun.
	results map[string]value
}

func (t *trial) workflow(doc *source.Document, root string) {
	t.job = job{inCI: true, scheduled: doc.Root.Get("on").Get("schedule") != nil, endsEnvironment: endsBranch(doc.Root.Get("on"))}
	t.job.testsChanges = doc.Root.Get("on").Get("push") != nil || doc.Root.Get("on").Get("pull_request") != nil
	outputs, status := t.scope(root).callWorkflow(doc, "", nil)
	t.showAll(outputs)
	t.show(status)
}

// action runs a composite action that no workflow here uses, so its caller may have set up any wrapper.
func (t *trial) action(doc *source.Document, root string) {
	t.job = job{name: "action"}
	r := &stepRun{scope: *t.scope(root), runner: &runner{
		wrappers: map[string]wrapper{"terraform": {onDrift: unknown}, "tofu": {onDrift: unknown}}, exported: map[string]value{},
	}}
	t.show(r.composite(doc, nil))
	t.showAll(r.outputs)
}

func (c *scope) callWorkflow(doc *source.Document, prefix string, inputs map[string]value) (outputs map[string]value, status value) {
	interfaceOf := doc.Root.Get("on").Get("workflow_call")
	w := workflowRun{c.called(interfaceOf.Get("inputs"), inputs), doc, prefix, map[string]value{}}
	w.env = w.values(doc, doc.Root.Get("env"))
	if jobs := doc.Root.Get("jobs"); jobs != nil {
		for _, pair := range jobs.Pairs {
			w.runJob(pair)
		}
	}
	return w.values(doc, interfaceOf.Get("outputs")), negated(w.failed)
}

func (w *workflowRun) runJob(pair yaml.Pair) {
	if pair.Key == nil || w.results[pair.Key.Text].text != "" {
		return
	}
	name, n := pair.Key.Text, pair.Value
	w.results[name] = unknown
	c := w.jobScope(n)
	condition := n.Get("if").String()
	allowed := c.allows(condition, w.doc.Span(n.Get("if")))
	if allowed.failed() {
		w.record(name, value{text: "skipped"}, nil)
		return
	}
	w.show(allowed)
	c.failed, c.skipped = failure, failure
	maps.Copy(c.env, c.values(w.doc, n.Get("env")))
	outer, outputs, status := w.job, map[string]value{}, unknown
	w.job.name = w.prefix + name
	w.job.follows = func(other string) bool { return outer.follows != nil && outer.follows(other) || w.needs(name, other) }
	w.job.isOptional = outer.isOptional || !allowed.known()
	w.job.scheduled = outer.scheduled && w.allowsSchedule(condition)
	w.nested(graph.JobStep, name, w.doc.Span(pair.Key), func() { outputs, status = w.perform(c, n) })
	w.job = outer
	status = c.tolerate(w.doc, n, status)
	w.show(status)
	w.fail(status)
	if w.unstopped && status.fromPlan {
		status = success
	}
	w.record(name, w.result(status), outputs)
}

// jobScope runs the jobs that one needs, and returns what its condition sees.
func (w *workflowRun) jobScope(n *yaml.Node) *scope {
	c := w.trial.scope(w.root)
	for _, need := range n.Get("needs").List() {
		w.runJob(w.doc.Root.Get("jobs").Pair(need.Text))
		switch w.results[need.Text].text {
		case "failure":
			c.failed = success
		case "skipped":
			c.skipped = success
		}
	}
	c.names, c.env = maps.Clone(w.names), maps.Clone(w.env)
	return c
}

func (w *workflowRun) allowsSchedule(condition string) bool {
	c := w.loader.trial(site{}, "").scope(w.root)
	c.names["github.event_name"] = value{text: "schedule"}
	return !c.allows(condition, w.doc.Span(nil)).failed()
}

func (w *workflowRun) record(name string, result value, outputs map[string]value) {
	w.results[name] = result
	for _, context := range []string{"needs.", "jobs."} {
		w.names[strings.ToLower(context+name+".result")] = result
		for output, v := range outputs {
			w.names[strings.ToLower(context+name+".outputs."+output)] = v
		}
	}
}

func (w *workflowRun) perform(c *scope, n *yaml.Node) (outputs map[string]value, status value) {
	if uses := n.Get("uses").String(); uses != "" {
		inputs := c.values(w.doc, n.Get("with"))
		if name := path.Join(w.root, uses); strings.HasPrefix(uses, "./") && w.tree.IsFile(name) {
			w.reached[name] = true
			return c.callWorkflow(w.document(name), w.job.name+"/", inputs)
		}
		if mentionsTool(uses) {
			w.tree.Gap("remote workflow", uses, w.doc.Span(n.Get("uses")))
		}
		w.showAll(inputs)
		return nil, success
	}
	setting := func(key string) string {
		return cmp.Or(n.Get("defaults").Get("run").Get(key), w.doc.Root.Get("defaults").Get("run").Get(key)).String()
	}
	on := &runner{map[string]wrapper{}, map[string]value{}, setting("shell"), setting("working-directory")}
	if slices.ContainsFunc(n.Get("runs-on").List(), func(label *yaml.Node) bool { return strings.HasPrefix(label.Text, "windows") }) {
		on.defaultShell = cmp.Or(on.defaultShell, "pwsh")
	}
	c.runSteps(w.doc, n.Get("steps"), on)
	return c.values(w.doc, n.Get("outputs")), negated(c.failed)
}
