// Package pipeline reads CI files, Makefiles and shell scripts for the Terraform and Ansible commands
// that they run. It interprets them abstractly, and executes nothing.
package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// Each plan that is followed costs three runs of its pipeline. maxPlanSteps bounds those runs together.
const (
	maxPlans     = 1000
	maxPlanSteps = 1_000_000
)

type loader struct {
	tree     *source.Tree
	settings *settings.Reader
	scripts  map[graph.Span]*script
	relevant map[string]bool
	// planSteps is what the plans of the current pipeline have cost.
	planSteps int
	playbooks []*PlaybookCall
}

// An entry is a file that may start a run.
type entry struct {
	name string
	run  func(*trial)
	// standalone is false for what is judged through its callers, if it has any.
	standalone bool
	mentions   bool
	survey     *trial
}

// Load returns one run for each job, and each script that nothing calls, that has a command. It also returns the
// arguments of the ansible-playbook commands among them.
func Load(ctx context.Context, tree *source.Tree) ([]*graph.Run, []*PlaybookCall, error) {
	l := &loader{tree: tree, settings: settings.NewReader(tree), scripts: map[graph.Span]*script{}, relevant: map[string]bool{}}
	tree.RetractLimits(func(gap graph.Gap) bool { return gap.Name == limitsEntry })
	var entries []*entry
	callers := map[string][]*entry{}
	for _, name := range tree.Files() {
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		e := l.entry(name)
		if e == nil {
			continue
		}
		e.survey = l.trial(site{}, "")
		e.run(e.survey)
		entries = append(entries, e)
		for called := range e.survey.reached {
			callers[called] = append(callers[called], e)
		}
	}
	leaveToJobs(entries)
	var runs []*graph.Run
	for _, e := range entries {
		// Files that call each other all stay.
		isCalled := slices.ContainsFunc(callers[tree.Real(e.name)], func(caller *entry) bool {
			return caller != e && !e.survey.reached[caller.name]
		})
		if e.standalone || !isCalled {
			runs = append(runs, l.runs(e)...)
		}
	}
	return runs, l.playbooks, ctx.Err()
}

// leaveToJobs drops the commands of a Makefile that a job runs, since they are judged as it runs them.
func leaveToJobs(entries []*entry) {
	inCI := map[graph.Span]bool{}
	for _, e := range entries {
		for _, c := range e.survey.calls {
			inCI[c.at] = inCI[c.at] || c.command.InCI
		}
	}
	for _, e := range entries {
		if isMakefile(e.name) {
			e.survey.calls = slices.DeleteFunc(e.survey.calls, func(c call) bool { return inCI[c.at] })
		}
	}
}

func (l *loader) entry(name string) *entry {
	base, extension := path.Base(name), path.Ext(name)
	isYAML := extension == ".yml" || extension == ".yaml"
	switch dir := "/" + path.Dir(name); {
	case isYAML && strings.HasSuffix(dir, "/.github/workflows"):
		doc, root := l.document(name), path.Join(name, "../../..")
		on := doc.Root.Get("on")
		onlyCalled := on.String() == "workflow_call" || on.Get("workflow_call") != nil && len(on.Pairs) == 1 ||
			len(on.List()) == 1 && on.List()[0].Text == "workflow_call"
		return &entry{name: name, standalone: !onlyCalled, mentions: mentionsTool(doc.File.Text), run: func(t *trial) { t.workflow(doc, root) }}
	case isYAML && strings.TrimSuffix(base, extension) == ".gitlab-ci":
		return &entry{name: name, standalone: true, mentions: mentionsTool(l.tree.Peek(name)), run: l.gitlab(name).run}
	case isYAML && strings.TrimSuffix(base, extension) == "action":
		if l.tree.YAML(name).Root.Get("runs").Get("steps") != nil && mentionsTool(l.tree.Peek(name)) {
			return &entry{name: name, run: func(t *trial) { t.action(l.document(name), l.tree.Root()) }}
		}
	case isMakefile(name):
		if mentionsTool(l.tree.Peek(name)) {
			return &entry{name: name, standalone: true, run: func(t *trial) { t.targets(name) }}
		}
	case isYAML && strings.TrimSuffix(base, extension) == "atlantis":
		doc := l.document(name)
		return &entry{name: name, standalone: true, run: func(t *trial) { t.atlantis(doc) }}
	case isYAML && l.isAzurePipeline(name):
		doc := l.document(name)
		return &entry{name: name, mentions: mentionsTool(doc.File.Text), run: func(t *trial) { t.azure(doc) }}
	case isOtherCI(name):
		l.countUnread(name)
	case extension == "" || hasShellSuffix(name):
		if text := l.tree.Peek(name); (extension != "" || shebangPattern().MatchString(text)) && mentionsTool(text) {
			return &entry{name: name, mentions: true, run: func(t *trial) { t.standalone(name, text) }}
		}
	}
	return nil
}

func (t *trial) standalone(name, text string) {
	s := t.shell(t.tree.Root(), nil)
	s.dir = path.Dir(name)
	s.shebang(text)
	s.run(t.scriptFile(name))
	t.show(t.result(s.status), s.status)
}

// document reads a CI file. Unlike Ansible's files, it may hold several documents.
func (l *loader) document(name string) *source.Document {
	doc := l.tree.YAML(name)
	if doc.Problem != nil {
		l.tree.Report(doc.Problem.At, doc.Problem.Cause)
	} else {
		// Reading lists the file as one that was checked.
		_, _ = l.tree.Read(name)
	}
	return doc
}

func (l *loader) runs(e *entry) []*graph.Run {
	if e.mentions || len(e.survey.calls) > 0 {
		l.tree.Count("pipeline", e.name)
	}
	var runs []*graph.Run
	byJob := map[string]*graph.Run{}
	verdicts := l.followPlans(e)
	for _, c := range e.survey.calls {
		c.command.Masked = verdicts[c.site]
		c.command.Unread = c.playbook != nil && c.command.Rehearses && !l.reads(e, c.output)
		run := byJob[c.job]
		if run == nil {
			run = &graph.Run{Tool: graph.Pipeline, Entry: e.name, Target: c.job}
			byJob[c.job], runs = run, append(runs, run)
		}
		name := strings.TrimSpace(c.command.Program + " " + c.command.Subcommand)
		c.command.Explained = c.command.SelfApproval != "" && explainsApproval(c.at)
		run.Owners = append(run.Owners, &graph.Owner{
			Run: run, Type: c.command.Program, Name: name, Unit: name, At: c.at, Body: c.at, Via: c.via, Command: &c.command,
		})
		if c.playbook != nil {
			c.playbook.Owner, l.playbooks = run.Owners[len(run.Owners)-1], append(l.playbooks, c.playbook)
		}
	}
	linkGates(e.survey.calls)
	return runs
}

// followPlans returns what becomes of the exit code of each plan, and marks the applies of unread plans.
func (l *loader) followPlans(e *entry) map[site]*graph.Masking {
	verdicts := map[site]*graph.Masking{}
	l.planSteps = 0
	if e.survey.steps > maxSteps {
		l.exceed(cmp.Or(e.survey.stoppedAt, graph.Span{File: &graph.File{Path: e.name}}), fmt.Sprint(maxSteps, " steps in a pipeline"))
		return nil
	}
	for _, c := range e.survey.calls {
		mayLackFlag, mayGoUnread := c.plain && e.survey.namesDriftCode, c.saves && c.command.Scheduled
		if _, judged := verdicts[c.site]; judged || !c.detailed && !mayLackFlag && !mayGoUnread {
			continue
		}
		if len(verdicts) >= maxPlans || l.planSteps > maxPlanSteps {
			l.exceed(c.at, fmt.Sprintf("%d plans, or %d steps to follow them, in a pipeline", maxPlans, maxPlanSteps))
			break
		}
		isDetailed := slices.ContainsFunc(e.survey.calls, func(other call) bool { return other.site == c.site && other.detailed })
		if verdicts[c.site] = nil; isDetailed {
			verdicts[c.site] = l.masking(e.run, c.site)
		} else if mayLackFlag {
			verdicts[c.site] = l.missingFlag(e, c)
		}
		if mayGoUnread {
			l.markAppliedAtOnce(e, c)
		}
	}
	return verdicts
}

func lineName(at graph.Span) string {
	line, _ := at.File.Line(at.Start)
	return at.File.Path + ":" + strconv.Itoa(line)
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
