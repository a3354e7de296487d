package pipeline

import (
	"cmp"
	"path"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// atlantis runs each stage of each custom workflow as a job.
func (t *trial) atlantis(doc *source.Document) {
	for _, workflow := range pairs(doc.Root.Get("workflows")) {
		for _, stage := range pairs(workflow.Value) {
			t.job = job{name: workflow.Key.Text + "/" + stage.Key.Text, inCI: true}
			t.nested(graph.JobStep, t.job.name, doc.Span(stage.Key), func() {
				env := map[string]value{}
				for _, step := range stage.Value.Get("steps").List() {
					t.show(t.result(t.atlantisStep(doc, step, env)))
				}
			})
		}
	}
}

func pairs(n *yaml.Node) []yaml.Pair {
	if n == nil {
		return nil
	}
	return n.Pairs
}

func (t *trial) atlantisStep(doc *source.Document, step *yaml.Node, env map[string]value) value {
	s := t.shell(path.Dir(doc.File.Path), env)
	// A workflow runs in the folder of any project that names it.
	s.dir = path.Join(s.root, hole)
	if set := step.Get("env"); set != nil {
		env[set.Get("name").String()] = value{text: cmp.Or(set.Get("value").String(), hole)}
	}
	if code := cmp.Or(step.Get("run").Get("command"), step.Get("run")); !code.IsNull() {
		s.run(t.scriptScalar(doc.Span(code), code))
	}
	for _, builtIn := range []string{"plan", "apply"} {
		if step.String() == builtIn || step.Get(builtIn) != nil {
			// The unknown word is the plan file, which Atlantis passes from one stage to the other.
			args := []value{{text: builtIn}, unknown}
			for _, arg := range step.Get(builtIn).Get("extra_args").List() {
				args = append(args, value{text: arg.Text})
			}
			s.invoke("terraform", args, doc.Span(cmp.Or(step.Pair(builtIn).Key, step)))
		}
	}
	return s.status
}
