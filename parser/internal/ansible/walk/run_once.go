package walk

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A visit is one time that a host reaches a task.
type visit struct {
	task          *syntax.Task
	play, ordinal int
}

// A broadcast is what the host that ran a task for all leaves to the others.
type broadcast struct {
	variables []eval.Assignment
	// needs is the condition of the setup in which the host reached the task.
	endsPlay, needs *graph.Condition
	// isSure is unset if the host may not have reached the task.
	isSure bool
}

// A turn tells who runs the run_once tasks of a play for one class of hosts.
type turn struct {
	// own lists the hosts of the class that are first in a batch. If there is none, leader is the class of the host that is.
	own    []string
	leader *inventory.Class
	// later holds the classes whose hosts all come after the first batch that one of own leads.
	later map[*inventory.Class]bool
	// hasOthers tells that the play has hosts of other classes, and isUnsure that the batches cannot be told.
	hasOthers, isUnsure bool
}

// turnIn works out the class's turn. Without listed hosts, or in a random order, any host may be the first.
func (w *walker) turnIn(current *play) *turn {
	h, t := w.host, &turn{}
	order := jinja.Text(w.ValueOr(current.Order, ""))
	if h.IsAssumed() || order == "shuffle" || h.Selects(current.pattern) == graph.Never {
		return t
	}
	hosts := h.Inventory.Within(w.play.limit, h.Inventory.Lineup(current.pattern, order))
	size, err := strconv.Atoi(jinja.Text(w.ValueOr(current.Serial, 0)))
	strategy := cmp.Or(jinja.Text(w.ValueOr(current.Strategy, w.Settings.For(current.dir).Strategy)), "linear")
	t.isUnsure = err != nil || !graph.Known(order) || !strings.HasSuffix(strategy, "linear") && !strings.HasSuffix(strategy, "debug")
	if size <= 0 {
		size = len(hosts)
	}
	t.later = map[*inventory.Class]bool{}
	for i, name := range hosts {
		if _, isSeen := t.later[h.Inventory.ClassOf(name)]; !isSeen && size < len(hosts) {
			t.later[h.Inventory.ClassOf(name)] = t.own != nil && !slices.Contains(hosts[i-i%size:i], t.own[0])
		}
		switch {
		case h.Inventory.ClassOf(name) != h.Class:
			t.hasOthers = true
		case i%size == 0:
			t.own = append(t.own, name)
		case t.leader == nil:
			t.leader = h.Inventory.ClassOf(hosts[i-i%size])
		}
	}
	return t
}

// runsOnce returns the condition that one host runs a task for all.
func (w *walker) runsOnce(outer site, task *syntax.Task) *graph.Condition {
	keyword := cmp.Or(task.RunOnce, outer.options.RunOnce)
	switch {
	case task.Module == "add_host" || task.Module == "meta" && endsForAll(task.Arg(syntax.FreeForm).String()):
		return graph.Always
	case keyword == nil || outer.notifiers != nil || task.Module == "meta" || task.Module == "assert" || task.Module == "fail":
		// A guard says what must hold on every host.
		return graph.Never
	}
	w.look(outer.inside(&task.Keywords))
	return jinja.BoolOf(w.ValueOr(keyword, false))
}

func endsForAll(action string) bool { return action == "end_play" || action == "end_batch" }

// inTurn walks a task or an include, unless another host runs it for this one.
func (w *walker) inTurn(s site, task *syntax.Task, walk func(*walker, site, *syntax.Task)) {
	w.receiveGifts(task)
	isOnce := w.runsOnce(s, task)
	if isOnce == graph.Never || w.play.current == nil {
		walk(w, s, task)
		return
	}
	if w.play.turn == nil {
		w.look(s)
		w.play.turn = w.turnIn(w.play.current)
	}
	h, t := w.host, w.play.turn
	at := visit{task, w.play.index, w.play.visits[task]}
	w.play.visits[task]++
	if h.sharesTasks = h.sharesTasks || t.hasOthers; t.own != nil || t.leader == nil {
		w.lead(s, at, walk)
		return
	}
	sent, isWalked := w.broadcastOf(t.leader, at)
	if w.look(s); sent != nil && w.Settled(sent.needs) == graph.Never {
		sent = nil
	}
	switch {
	case !isWalked:
		h.isEarly = true
		w.perhaps(s, at, walk)
	case t.isUnsure || isOnce != graph.Always || sent != nil && !sent.isSure:
		w.countUnknown("unplaced run_once task", task)
		w.perhaps(s, at, walk)
	case sent == nil:
		w.lead(s, at, walk) // the first host to reach it
	default:
		w.look(s)
		w.Receive(sent.variables, w.play.selected)
		w.endPlay(sent.endsPlay)
	}
}

// broadcastOf returns what the leader left at a task or, if it did not come there, what another host did.
func (w *walker) broadcastOf(leader *inventory.Class, at visit) (sent *broadcast, isWalked bool) {
	for _, peer := range w.peers {
		if peer.Class == leader {
			sent, isWalked = cmp.Or(peer.sent[at], sent), true
		} else if sent == nil && peer.Class != w.host.Class {
			sent = peer.sent[at]
		}
	}
	return sent, isWalked
}

// lead walks a task on the first host of a batch.
func (w *walker) lead(s site, at visit, walk func(*walker, site, *syntax.Task)) {
	h, p, task := w.host, w.play, at.task
	isFirst := graph.Always
	if own := p.turn.own; len(own) == 1 && len(h.Class.Hosts) > 1 && !p.turn.isUnsure {
		isFirst = jinja.Equal(h.Name(), own[0])
		if syntax.EffectOf(task.Action) != 0 || task.Module == "add_host" {
			s.scope = s.scope.WithLocal("inventory_hostname", eval.KnownFact(own[0]))
		}
	}
	reached, owners, logged := graph.And(s.when, p.running), len(h.tasks), len(h.log)
	if !p.turn.hasOthers || strings.HasPrefix(task.Module, "include") && task.Module != "include_vars" {
		walk(w, s, task)
	} else {
		h.log = append(h.log, w.Record(reached, false, func() { walk(w, s, task) })...)
	}
	for _, owned := range h.tasks[owners:] {
		if owned.Scope == "" && !owned.Owner.Unmodelled {
			owned.Owner.When, owned.Owner.InAnySetup = graph.And(owned.Owner.When, isFirst), graph.And(owned.Owner.InAnySetup, isFirst)
		}
	}
	if p.turn.hasOthers && reached != graph.Never {
		h.sent[at] = &broadcast{h.log[logged:], graph.Never, w.Needs(reached), w.Narrowed(graph.And(p.selected, w.Needs(reached))).Implies(w.Narrowed(reached))}
		if task.Module == "meta" {
			h.sent[at].endsPlay = w.Elsewhere(reached, graph.Not(p.notEnded))
		}
	}
}

// perhaps walks a task that this host or another may run, after which all that it sets is unknown.
func (w *walker) perhaps(s site, at visit, walk func(*walker, site, *syntax.Task)) {
	task := at.task
	isOwn := graph.Truthy(graph.Symbol(graph.Observed, "being the first host", strconv.Itoa(at.play)))
	set := w.Record(s.when, false, func() { walk(w, s.under(isOwn), task) })
	for i := 0; task.Module == "set_fact" && i < len(task.Args); i++ {
		set = append(set, eval.Assignment{Name: task.Args[i].Name, When: s.when})
	}
	if task.Module == "meta" {
		w.endPlay(graph.And(w.Needs(s.when), graph.Truthy(graph.Symbol(graph.Observed, "the end of the play", strconv.Itoa(at.play)))))
	}
	w.look(s)
	for _, assignment := range set {
		w.SetUnknown(assignment.Name, graph.And(w.play.selected, w.Needs(assignment.When)))
	}
}

// endLaterBatches keeps the hosts that have not started out of a play that is sure to end.
func (w *walker) endLaterBatches(s site, task *syntax.Task) {
	if t := w.play.turn; t != nil && len(t.later) > 0 && !t.isUnsure && w.Narrowed(w.play.selected).Implies(w.Narrowed(s.condition())) {
		w.give(&gift{task: task, cutsOff: t.later})
	}
}

func (h *host) isCutOff(play int) bool {
	return slices.ContainsFunc(h.inbox, func(g *gift) bool { return g.cutsOff != nil && g.play == play })
}

// countUnknown notes for the summary that a task made something unknown.
func (w *walker) countUnknown(kind string, task *syntax.Task) { w.Tree.GapAt(kind, task.At) }
