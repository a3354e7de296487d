package ansible

import (
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A host is what one run knows about the class of hosts that it is applied to.
type host struct {
	run       *graph.Run
	inventory *inventory.Inventory
	class     *inventory.Class
	// overridesDefaults turns the switches among role defaults into symbols; inEveryGroup lets the host be in any group.
	overridesDefaults, inEveryGroup bool

	// facts holds set_fact and register, and included the lower-ranking include_vars, each newest first.
	// grouped holds the group_vars that came with a group_by.
	facts, included, grouped map[*variable]*fact
	clock                    int
	choices                  map[*fact]*result
	registered               map[*syntax.Task]int
	// implicit caches the variables that no file defines.
	implicit map[implicitKey]*fact
	answers  map[*variable]*fact
	// sealed is set once a vaulted or missing file is in scope, which may define any variable.
	sealed bool
	// groupings are the group_by tasks so far.
	groupings []grouping

	touched   map[string]use
	appliedTo map[string]string
	// plays lists, by index, the plays that the host is surely in.
	plays []int
	// sharesTasks is set for a host that delegates to another, or is delegated to. isFinished marks one that an earlier
	// load walked.
	sharesTasks, isFinished bool
	steps                   int
	metLimit                bool
	tasks                   []*ownedTask
	// assumed holds the truth that symbols have on the second run, and stats the tests that are yet to be decided.
	assumed map[string]bool
	stats   []stat
	// required holds the variables that guards set. Their facts also replace parameters, since the caller must set those.
	required map[*variable]bool
	// loops holds the variables that looped writers read their items from.
	loops  map[string]bool
	doubts doubts
}

func newHost(run *graph.Run, inv *inventory.Inventory, class *inventory.Class) *host {
	return &host{
		run: run, inventory: inv, class: class, sealed: class.Vars.Sealed,
		facts: map[*variable]*fact{}, included: map[*variable]*fact{}, grouped: map[*variable]*fact{},
		choices: map[*fact]*result{}, registered: map[*syntax.Task]int{}, answers: map[*variable]*fact{},
		implicit: map[implicitKey]*fact{}, assumed: map[string]bool{}, loops: map[string]bool{},
		touched: map[string]use{}, appliedTo: map[string]string{}, required: map[*variable]bool{},
		doubts: doubts{setBy: map[string][]string{}},
	}
}

// ownScope returns the scope of the host's own resources.
func (h *host) ownScope() string {
	if len(h.class.Hosts) == 1 && isController(h.class.Hosts[0]) {
		return modules.Controller
	}
	return ""
}

func isController(name string) bool {
	return name == "localhost" || name == "127.0.0.1" || name == "::1"
}

type implicitKey struct {
	name, context string
}

func controllerPath(inTree string) string { return path.Join(graph.ProjectDir, inTree) }

// treePath maps a controller path back into the tree.
func treePath(onController string) (string, bool) {
	rest, inside := strings.CutPrefix(path.Clean(onController)+"/", graph.ProjectDir+"/")
	return path.Clean(rest), inside
}

func (h *host) implicitFact(name, context string, value func() jinja.Value) *fact {
	key := implicitKey{name, context}
	f := h.implicit[key]
	if f == nil {
		f = knownFact(value())
		h.implicit[key] = f
	}
	return f
}

func (h *host) answer(question *variable) *fact {
	if h.answers[question] == nil {
		h.answers[question] = knownFact(question.answer())
	}
	return h.answers[question]
}

// input returns the symbol for a variable that the user sets.
func (h *host) input(name string) *fact {
	return h.implicitFact(name, "input", func() jinja.Value { return jinja.NewUnknown(graph.Input, name) })
}
