package pipeline

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/yaml"
)

func (g *gitlabConfig) run(t *trial) {
	seen := map[string]bool{}
	for _, name := range g.names {
		if strings.HasPrefix(name, ".") || slices.Contains(gitlabKeywords, name) || !t.surveying() && t.plan.job != name {
			continue
		}
		budget := maxLayers
		layers := g.layers(name, &budget)
		own := layers[len(layers)-1]
		if budget < 0 {
			g.exceed(own.doc.Span(own.node), fmt.Sprint(maxLayers, " definitions that a GitLab job extends"))
		}
		t.job = job{name: name, inCI: true, scheduled: g.scheduled(layers), endsEnvironment: stopsEnvironment(layers)}
		t.job.keepsFiles = last(layers, "artifacts").node != nil || last(g.entries["default"], "artifacts").node != nil
		t.job.isOptional = slices.ContainsFunc(g.outcomes(layers, "when"), func(when located) bool { return when.node.String() == "manual" })
		t.job.follows = func(other string) bool { return g.waitsFor(layers, other) }
		if signature := fmt.Sprint(t.job.isOptional, g.signature(layers)); !seen[signature] {
			seen[signature] = true
			t.nested(graph.JobStep, name, own.doc.Span(own.node), func() { g.runJob(t, layers) })
		}
	}
}

// signature is equal for jobs that run the same commands, such as hundreds made from one template. Their variables
// decide no test, so only those count that could spell a command.
func (g *gitlabConfig) signature(layers []located) string {
	parts := []any{g.scheduled(layers), stopsEnvironment(layers), g.allowsFailure(layers).node != nil}
	for _, key := range []string{"before_script", "script", "after_script", "allow_failure", "inherit"} {
		parts = append(parts, fmt.Sprintf("%p", last(layers, key).node))
	}
	env := g.variables(layers)
	for _, name := range sortedKeys(env) {
		text := env[name].text
		if text == "" || strings.HasPrefix(name, "TG_") || strings.HasPrefix(name, "TERRAGRUNT_") ||
			strings.Contains(" "+text, " -") || mentionsTool(text) || indirectPattern().MatchString(text) {
			parts = append(parts, name, text)
		}
	}
	return fmt.Sprintln(parts...)
}

func (g *gitlabConfig) runJob(t *trial, layers []located) {
	env := g.variables(layers)
	// The runner has one shell for before_script and script.
	status := g.runLines(t, env, slices.Concat(g.section(layers, "before_script"), g.section(layers, "script")))
	result := t.result(status)
	if allow := g.allowsFailure(layers); allow.node != nil {
		t.lose(status, graph.AllowFailure, allow.doc.Span(allow.node))
	} else {
		t.show(result)
	}
	if result.text == "failure" {
		result.text = "failed"
	}
	env["CI_JOB_STATUS"] = result
	t.lose(g.runLines(t, env, g.section(layers, "after_script")), graph.AfterScript, t.plan.at)
}

// outcomes returns the value of a keyword under each rule that lets a job run. A rule overrides the job's own.
func (g *gitlabConfig) outcomes(layers []located, key string) (found []located) {
	own := last(layers, key)
	for _, rule := range g.list(last(layers, "rules")) {
		if rule.node.Get("when").String() != "never" {
			found = append(found, cmp.Or(last([]located{rule}, key), own))
		}
	}
	if found == nil {
		return []located{own}
	}
	return found
}

// allowsFailure returns the keyword that lets a job fail, if that holds however the job starts.
func (g *gitlabConfig) allowsFailure(layers []located) located {
	all := g.outcomes(layers, "allow_failure")
	if slices.ContainsFunc(all, func(allow located) bool { return allow.node == nil || allow.node.Value != true }) {
		return located{}
	}
	return all[0]
}

// runLines returns the status of a new shell, in which the runner sets errexit and pipefail.
func (g *gitlabConfig) runLines(t *trial, env map[string]value, lines []located) value {
	s := t.shell(g.root, env)
	s.errexit, s.pipefail = true, true
	for _, line := range lines {
		s.run(g.scriptScalar(line.doc.Span(line.node), line.node))
	}
	return s.status
}

func (g *gitlabConfig) section(layers []located, key string) []located {
	found := last(layers, key)
	inherit := last(layers, "inherit").node.Get("default")
	inherits := inherit == nil || inherit.Value == true || slices.ContainsFunc(inherit.Items, func(n *yaml.Node) bool { return n.Text == key })
	if found.node == nil && inherits {
		found = last(g.entries["default"], key)
		if global := g.entries[key]; found.node == nil && key != "script" && len(global) > 0 {
			found = global[len(global)-1]
		}
	}
	return g.list(found)
}

// variables are only defaults: the project's settings, a schedule or a rule may replace them.
func (g *gitlabConfig) variables(layers []located) map[string]value {
	env := map[string]value{}
	sources := slices.Clone(g.entries["variables"])
	for _, layer := range layers {
		sources = append(sources, g.list(located{layer.doc, layer.node.Get("variables")})...)
	}
	for _, source := range sources {
		for _, pair := range source.node.Pairs {
			text := os.Expand(gitlabText(pair.Value)+gitlabText(pair.Value.Get("value")), func(name string) string {
				return cmp.Or(env[name].text, hole)
			})
			env[pair.Key.Text] = value{assumed: true}.plus(value{text: text})
		}
	}
	return env
}

// scheduled reports whether a job, or failing that the whole pipeline, asks for scheduled runs. Schedules themselves
// live in the project's settings.
func (g *gitlabConfig) scheduled(layers []located) bool {
	only := last(layers, "only").node
	if slices.ContainsFunc(slices.Concat(only.List(), only.Get("refs").List()), func(n *yaml.Node) bool { return n.Text == "schedules" }) {
		return true
	}
	rules := g.list(last(layers, "rules"))
	if len(rules) == 0 && only == nil {
		rules = g.list(last(g.entries["workflow"], "rules"))
	}
	for _, rule := range rules {
		if schedulePattern().MatchString(rule.node.Get("if").String()) {
			return rule.node.Get("when").String() != "never"
		}
	}
	return false
}

var schedulePattern = lazy.Regexp(`(?i)(==|=~)\s*["'/][^"']*schedule|\$\w*schedule`)

// gitlabText returns a scalar as GitLab reads it, by YAML 1.1: yes and on are true as well.
func gitlabText(n *yaml.Node) string {
	if n != nil && (n.Value == true || n.Value == false) {
		return fmt.Sprint(n.Value)
	}
	return n.String()
}
