package walk

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/keywords"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A gift is what a task gives to another host: add_host, or set_fact and include_vars under delegate_facts.
type gift struct {
	from *inventory.Class
	task *syntax.Task
	play int
	// to is the host's name, which may be unknown.
	to        string
	variables []eval.Assignment
	groups    []string
	when      *graph.Condition
	// cutsOff is set for end_play, which takes the play from these classes.
	cutsOff map[*inventory.Class]bool
}

// concerns reports whether a class holds the host that a gift is for, or may.
func (g *gift) concerns(h *host) bool {
	switch {
	case g.cutsOff != nil:
		return g.cutsOff[h.Class]
	case g.task.Module == "add_host" && h.IsAssumed():
		return slices.ContainsFunc(h.Class.Groups, func(group string) bool { return group == g.to || slices.Contains(g.groups, group) })
	case graph.Known(g.to):
		return h.Inventory.ClassOf(g.to) == h.Class
	}
	return g.isForAnyHost()
}

// isForAnyHost holds for an unknown name in delegate_to. In add_host it is that of a new host.
func (g *gift) isForAnyHost() bool { return g.task.Module != "add_host" && !graph.Known(g.to) }

// misses reports whether a walk has not seen what a gift brings. For an unknown host, all that a task gives is alike.
func (h *host) misses(g *gift) bool {
	return g.from != h.Class && g.concerns(h) && !slices.ContainsFunc(h.opened, func(seen *gift) bool {
		return seen == g || seen.task == g.task && seen.play == g.play && seen.isForAnyHost() && g.isForAnyHost()
	})
}

// isChangedBy reports whether a finished walk would have gone otherwise with a gift.
func (w *walker) isChangedBy(h *host, g *gift) bool {
	if !h.misses(g) || g.play >= h.playsEnd && len(g.groups) == 0 {
		return false
	}
	// What an earlier play has made unknown stays so, unless the host sets it too.
	return !g.isForAnyHost() || g.cutsOff != nil || slices.ContainsFunc(g.variables, func(given eval.Assignment) bool {
		return !w.IsOnlyUnknown(h.Host, given.Name) || !slices.ContainsFunc(h.opened, func(seen *gift) bool {
			return seen.task == g.task && seen.play < g.play && seen.isForAnyHost()
		})
	})
}

// give leaves out what a feature that is off would give, which would be unknown for all.
func (w *walker) give(g *gift) {
	if len(w.Setup()) > 0 {
		return
	}
	g.from, g.play = w.host.Class, w.play.index
	w.gifts, w.host.sharesTasks = append(w.gifts, g), true
	if g.concerns(w.host) {
		w.open(g)
	}
}

// receiveGifts takes what other hosts gave in earlier plays, or with this task.
func (w *walker) receiveGifts(task *syntax.Task) {
	for len(w.host.inbox) > 0 {
		i := slices.IndexFunc(w.host.inbox, func(g *gift) bool { return g.play < w.play.index || g.play == w.play.index && g.task == task })
		if i < 0 {
			return
		}
		g := w.host.inbox[i]
		if w.host.inbox = slices.Delete(w.host.inbox, i, i+1); w.host.misses(g) {
			w.open(g)
		}
	}
}

func (w *walker) open(g *gift) {
	h := w.host
	h.opened, h.sharesTasks = append(h.opened, g), true
	switch {
	case g.task.Module == "add_host" && h.IsAssumed():
		if listed := h.Inventory.ClassOf(g.to); listed != nil {
			w.Adopt(listed.Vars)
		}
		w.Receive(g.variables, graph.Always)
	case !graph.Known(g.to):
		for _, variable := range g.variables {
			w.SetUnknown(variable.Name, graph.Always)
		}
	default:
		isMeant := graph.Always
		if len(h.Class.Hosts) > 1 {
			isMeant = jinja.Equal(h.Name(), g.to)
		}
		for _, group := range g.groups {
			w.AddToGroup(group, graph.And(isMeant, g.when))
		}
		w.Receive(g.variables, graph.And(isMeant, g.when))
	}
}

// takeEffect applies what a module does to the play, to the host that its facts are for.
func (w *walker) takeEffect(s site, task *syntax.Task, effect modules.Effect) {
	var apply func(*walker, site, *syntax.Task)
	switch {
	case effect == modules.SetsFacts:
		apply = (*walker).setFacts
	case effect == modules.LoadsVars:
		apply = (*walker).includeVars
	case effect == modules.GroupsHosts:
		apply = (*walker).groupBy
	case effect == modules.ControlsPlay:
		apply = (*walker).meta
	case task.Module == "add_host":
		apply = (*walker).addHost
	default:
		return
	}
	to := w.factsTarget(s, task, effect)
	if to == "" || to == jinja.Text(w.host.Name()) {
		apply(w, s, task)
		return
	}
	if !graph.Known(to) {
		w.countUnknown("fact for an unknown host", task)
	}
	variables := w.Record(w.play.selected, true, func() { apply(w, s, task) })
	w.give(&gift{task: task, to: to, variables: variables})
}

// factsTarget returns the host that delegate_facts gives a task's variables to, or "".
func (w *walker) factsTarget(s site, task *syntax.Task, effect modules.Effect) string {
	if effect != modules.SetsFacts && effect != modules.LoadsVars || jinja.BoolOf(w.ValueOr(s.options.DelegateFacts, false)) == graph.Never {
		return ""
	}
	if task.Local {
		return "localhost"
	}
	return jinja.Text(w.ValueOr(s.options.DelegateTo, ""))
}

func (w *walker) addHost(s site, task *syntax.Task) {
	g := &gift{task: task, to: jinja.Text(w.option(s, task, "", "name", "hostname", "host")), when: w.Elsewhere(w.play.selected, s.condition())}
	if name, port, ok := strings.Cut(g.to, ":"); ok && graph.Known(g.to) && !strings.Contains(port, ":") {
		g.to = name
	}
	for group := range strings.SplitSeq(hostPattern(w.option(s, task, "", "groupname", "groups", "group")), ",") {
		if group = strings.TrimSpace(group); group != "" {
			g.groups = append(g.groups, group)
		}
	}
	define := func(when *graph.Condition) {
		w.eachVariable(task, func(name string, f *eval.Fact, _ *yaml.Node, _ graph.Span) {
			if keywords.Of("add_host", name) == "" && !strings.HasPrefix(name, "ansible_") {
				w.SetHostVariable(name, when, f)
			}
		})
	}
	if g.to == jinja.Text(w.host.Name()) {
		for _, group := range g.groups {
			w.AddToGroup(group, s.condition())
		}
		define(s.condition())
		return
	}
	g.variables = w.Record(graph.Always, true, func() { define(graph.Always) })
	if len(g.variables) > 0 || w.host.Inventory.ClassOf(g.to) != nil {
		w.give(g)
	}
}

// walkLateHosts walks again the hosts that came before one that runs a task for them or gives them something.
func (w *walker) walkLateHosts(book *Playbook) {
	for i, h := range w.peers {
		if w.gaveUp || !h.isEarly && !slices.ContainsFunc(w.gifts, func(g *gift) bool { return w.isChangedBy(h, g) }) {
			continue
		}
		w.owners -= len(h.tasks)
		w.gifts = slices.DeleteFunc(w.gifts, func(g *gift) bool { return g.from == h.Class })
		again := h.afresh()
		again.sharesTasks = true
		w.walkHost(book, again)
		w.peers[i] = again
	}
}
