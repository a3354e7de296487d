package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/driftvet/driftvet/internal/base/yaml"
)

// linkGates gives each playbook that is applied the checks that come before it.
func linkGates(calls []call) {
	var checks []call
	for _, c := range calls {
		if c.playbook != nil && c.command.Rehearses {
			checks = append(checks, c)
		}
	}
	seen := map[*PlaybookCall]bool{}
	for _, c := range calls {
		if seen[c.playbook] = true; c.playbook == nil || !c.command.Applies {
			continue
		}
		for _, check := range checks {
			// In another branch, a check is an alternative to the apply.
			isOnTheWay := !slices.ContainsFunc(check.ways, func(way string) bool { return !slices.Contains(c.ways, way) })
			if check.job == c.job && seen[check.playbook] && isOnTheWay || check.job != c.job && c.follows != nil && c.follows(check.job) {
				c.playbook.Owner.Command.Gates = append(c.playbook.Owner.Command.Gates, check.playbook.Owner)
			}
		}
	}
}

// within runs do on a way that only some runs take. An empty name is none.
func (t *trial) within(way string, do func()) {
	if way != "" {
		t.ways = append(t.ways, way)
		defer func() { t.ways = t.ways[:len(t.ways)-1] }()
	}
	do()
}

// way runs one branch of an if or a case.
func (s *shell) way(stmts []*syntax.Stmt) {
	if len(stmts) > 0 {
		s.within(lineName(s.script.span(stmts[0]))+stmts[0].Pos().String(), func() { s.list(stmts) })
	}
}

func wayOf(condition string, allowed value) string {
	if allowed.known() {
		return ""
	}
	return condition
}

// needs reports whether a job waits for another, which may be one of a workflow that a needed job calls.
func (w *workflowRun) needs(name, other string) bool {
	for queue, seen := []string{name}, map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		for _, need := range w.doc.Root.Get("jobs").Get(queue[0]).Get("needs").List() {
			if strings.HasPrefix(other+"/", w.prefix+need.Text+"/") {
				return true
			}
			if !seen[need.Text] {
				seen[need.Text], queue = true, append(queue, need.Text)
			}
		}
	}
	return false
}

// waitsFor reports whether a job needs another, or has a later stage in every pipeline that it is in.
func (g *gitlabConfig) waitsFor(layers []located, other string) bool {
	if needs := last(layers, "needs"); needs.node != nil {
		return slices.ContainsFunc(g.list(needs), func(need located) bool { return cmp.Or(need.node.Get("job"), need.node).String() == other })
	}
	budget := maxLayers
	theirs := g.layers(other, &budget)
	for _, key := range []string{"rules", "only", "except"} {
		if own, limit := last(layers, key), last(theirs, key); limit.node != nil && (own.node == nil || conditions(g.list(own)) != conditions(g.list(limit))) {
			return false
		}
	}
	return last(theirs, "when").node.String() != "manual" && g.stage(theirs) < g.stage(layers)
}

func conditions(rules []located) string {
	var texts []string
	for _, rule := range rules {
		texts = append(texts, cmp.Or(rule.node.Get("if").String(), rule.node.String()))
	}
	return strings.Join(texts, "\n")
}

func (g *gitlabConfig) stage(layers []located) int {
	stages := []string{"build", "test", "deploy"}
	if declared := g.entries["stages"]; len(declared) > 0 {
		stages = texts(declared[len(declared)-1].node.List())
	}
	return slices.Index(slices.Concat([]string{".pre"}, stages, []string{".post"}), cmp.Or(last(layers, "stage").node.String(), "test"))
}

func texts(nodes []*yaml.Node) (found []string) {
	for _, n := range nodes {
		found = append(found, n.String())
	}
	return found
}
