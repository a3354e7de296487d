package checkrun

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser"
)

// idle is the key that marks a result whose change was taken back.
const idle = "_driftvet_idle"

// packageWork are the arguments by which a package module does more than refresh its index.
var packageWork = []string{"name", "package", "pkg", "deb", "upgrade", "upgrade_all", "autoremove", "autoclean", "clean"}

func (f fields) module() string {
	action := f.text("action")
	return action[strings.LastIndexByte(action, '.')+1:]
}

// dropIdleChanges takes back each "changed" that says nothing about the host.
func dropIdleChanges(tasks []*task) {
	scratch := map[string][]string{}
	documents := map[*graph.File][]*yaml.Node{}
	for _, t := range tasks {
		for _, r := range t.results {
			for _, item := range r.items() {
				if !item.changes() {
					continue
				}
				if parser.ResultHas(r.module(), graph.MakesTemporary) && item.text("path") != "" {
					scratch[r.host] = append(scratch[r.host], item.text("path")+"/")
				}
				isScratch := slices.ContainsFunc(scratch[r.host], func(folder string) bool { return strings.HasPrefix(item.path()+"/", folder) })
				switch {
				case parser.ResultHas(r.module(), graph.ActsOffHost), isScratch, parser.ResultHas(r.module(), graph.RefreshesIndex) && item.onlyRefreshesIndex():
					item["changed"], item[idle] = false, true
				case item.differences(false) == nil && t.alwaysReportsChange(item, documents):
					item["changed"], t.forced = false, append(t.forced, r.host)
				}
			}
		}
	}
}

func (f fields) onlyRefreshesIndex() bool {
	args := f.object("invocation").object("module_args")
	asksForWork := func(name string) bool {
		list, isList := args[name].([]any)
		return len(list) > 0 || !isList && !slices.Contains([]any{nil, false, "no"}, args[name])
	}
	refreshes := args != nil && (args.is("update_cache") || f.is("cache_updated"))
	return refreshes && args["state"] != "fixed" && !slices.ContainsFunc(packageWork, asksForWork)
}

// alwaysReportsChange covers changed_when: true, and a command that really ran and has no changed_when. Behind a
// condition, the very fact that the task ran may be how the playbook reports a difference.
func (t *task) alwaysReportsChange(item fields, documents map[*graph.File][]*yaml.Node) bool {
	if t.at.File == nil || t.owners == nil && t.caveat != "" || strings.Contains(item.text("msg"), "would have run") {
		return false
	}
	if documents[t.at.File] == nil {
		documents[t.at.File], _ = yaml.Parse(t.at.File.Text)
	}
	var written *yaml.Node
	for around := documents[t.at.File]; len(around) > 0; {
		i := slices.IndexFunc(around, func(n *yaml.Node) bool { return n.Start < t.at.End && t.at.Start < n.End })
		if i < 0 {
			break
		}
		node := around[i]
		if node.Get("when") != nil {
			return false
		}
		if around = node.Items; node.Pairs != nil {
			written = node
			for _, section := range []string{"pre_tasks", "tasks", "post_tasks", "block", "rescue", "always"} {
				around = slices.Concat(around, node.Get(section).List())
			}
		}
	}
	if changedWhen := written.Get("changed_when"); changedWhen != nil {
		return changedWhen.Value == true
	}
	// A when guards a command, even one on the include that leads to it.
	return slices.ContainsFunc(t.owners, func(o *graph.Owner) bool {
		return o.Module.Has(graph.RunsCommand) && len(o.Churn) > 0 && !o.HasWhen && !o.Handler && o.CheckMode.Is("false")
	})
}
