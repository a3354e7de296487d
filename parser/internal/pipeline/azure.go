package pipeline

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// Azure Pipelines takes a file of any name, so these are only the usual ones.
var azureName = lazy.Regexp(`(?i)azure-?(pipeline|devops)|(^|/)\.(devops|ado|azdo|pipelines)/`)

func (l *loader) isAzurePipeline(name string) bool {
	if !azureName().MatchString(name) {
		return false
	}
	root := l.tree.YAML(name).Root
	return strings.HasPrefix(path.Base(name), "azure-pipelines.") || cmp.Or(root.Get("steps"), root.Get("jobs"), root.Get("stages"), root.Get("extends")) != nil
}

// An azureLevel is what a pipeline, stage or job hands down.
type azureLevel struct {
	*trial
	doc       *source.Document
	env       map[string]value
	onWindows bool
}

// azureLevels are the keys that lead down to steps, in the order in which they run.
var azureLevels = []string{
	"extends", "stages", "jobs", "strategy", "runOnce", "rolling", "canary", "preDeploy", "deploy", "routeTraffic", "postRouteTraffic",
	"on", "failure", "success", "steps",
}

func (t *trial) azure(doc *source.Document) {
	t.job = job{name: "Job", inCI: true, scheduled: doc.Root.Get("schedules") != nil}
	azureLevel{trial: t, doc: doc, env: map[string]value{}}.run(doc.Root)
}

func (a azureLevel) run(n *yaml.Node) {
	if n == nil || !a.spend(a.doc.Span(n)) {
		return
	}
	for _, item := range n.Items {
		a.run(item)
	}
	if n.Kind != yaml.Mapping || n.Get("enabled").String() == "false" {
		return
	}
	a.env = a.variables(n)
	if image := n.Get("pool").Get("vmImage"); image != nil {
		a.onWindows = strings.HasPrefix(strings.ToLower(image.Text), "windows")
	}
	if name := cmp.Or(n.Get("job"), n.Get("deployment")); name != nil {
		outer := a.job
		// Stages may each have a job of this name.
		a.job.name = name.Text + " (" + lineName(a.doc.Span(name)) + ")"
		defer func() { a.job = outer }()
	}
	condition := n.Get("condition").String()
	a.optionally(strings.TrimPrefix(condition, "succeeded()"), func() { a.perform(n) })
}

func (a azureLevel) optionally(condition string, do func()) {
	if condition != "" {
		a.optionalSteps++
		defer func() { a.optionalSteps-- }()
	}
	a.within(condition, do)
}

// variables are only defaults: whoever starts a run may replace them.
func (a azureLevel) variables(n *yaml.Node) map[string]value {
	env := maps.Clone(a.env)
	set := func(name string, to *yaml.Node) {
		env[name] = value{text: azureReference().ReplaceAllString(to.String(), hole+"a"), assumed: true}
	}
	for _, pair := range pairs(n.Get("variables")) {
		set(strings.ToUpper(pair.Key.Text), pair.Value)
	}
	for _, item := range n.Get("variables").List() {
		set(strings.ToUpper(item.Get("name").String()), item.Get("value"))
	}
	for _, pair := range pairs(n.Get("env")) {
		set(pair.Key.Text, pair.Value)
	}
	return env
}

var azureReference = lazy.Regexp(`\$\([^)]*\)|\$\{\{.*?\}\}|\$\[.*\]`)

func (a azureLevel) perform(n *yaml.Node) {
	for _, pair := range n.Pairs {
		if strings.HasPrefix(pair.Key.Text, "${{") {
			a.optionally(pair.Key.Text, func() { a.run(pair.Value) })
		}
	}
	for _, key := range azureLevels {
		a.run(n.Get(key))
	}
	if template := n.Get("template"); template != nil {
		a.template(template)
	}
	// Even with continueOnError, a failed step marks the run.
	a.show(a.result(a.step(n)))
}

func (a azureLevel) template(n *yaml.Node) {
	written, at := strings.TrimSuffix(n.Text, "@self"), a.doc.Span(n)
	name := path.Join(path.Dir(a.doc.File.Path), written)
	if path.IsAbs(written) {
		name = path.Join(a.tree.Root(), written)
	}
	if !a.tree.IsFile(name) {
		a.tree.Gap("CI include", lineName(at), at)
		return
	}
	a.reached[a.tree.Real(name)], a.doc = true, a.document(name)
	a.nested(graph.ActionStep, name, at, func() { a.run(a.doc.Root) })
}

// step runs a script, for which the agent sets neither -e nor pipefail. A $(macro) reads as an unknown command's output.
func (a azureLevel) step(n *yaml.Node) value {
	task, _, _ := strings.Cut(strings.ToLower(n.Get("task").String()), "@")
	inputs := n.Get("inputs")
	code := cmp.Or(n.Get("bash"), n.Get("script"), n.Get("pwsh"), n.Get("powershell"), inputs.Get("script"), inputs.Get("inlineScript"))
	isBash := n.Get("bash") != nil || task == "bash" || inputs.Get("scriptType").String() == "bash" ||
		!a.onWindows && (n.Get("script") != nil || task == "cmdline")
	s := a.shell(a.tree.Root(), a.env)
	s.dir = path.Join(s.root, azurePath(cmp.Or(n.Get("workingDirectory"), inputs.Get("workingDirectory"))))
	file := cmp.Or(inputs.Get("filePath"), inputs.Get("scriptPath"))
	switch {
	case isBash && code != nil:
		s.run(a.scriptScalar(a.doc.Span(code), code))
	case isBash && file != nil:
		s.script = &script{whole: a.doc.Span(file)}
		args := azureWords(inputs.Get("arguments").String())
		s.start(s.process(), slices.Insert(args, 0, value{text: azurePath(file)}), a.doc.Span(file))
	case code != nil:
		a.countForeign(code.String(), a.doc.Span(code))
	case terraformTask().MatchString(task):
		s.invoke("terraform", terraformTaskArguments(inputs), a.doc.Span(n.Get("task")))
	case toolName().MatchString(task) && !strings.Contains(task, "install"):
		a.tree.Gap("CI task", n.Get("task").Text, a.doc.Span(n.Get("task")))
	}
	return s.status
}

var azureCheckout = lazy.Regexp(`(?i)^\$\((System\.DefaultWorkingDirectory|Build\.SourcesDirectory)\)`)

func azurePath(n *yaml.Node) string {
	return azureReference().ReplaceAllString(azureCheckout().ReplaceAllString(n.String(), "."), hole+"a")
}
