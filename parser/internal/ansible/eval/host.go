package eval

import (
	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A Host is the variables and groups of one class of hosts, as far as one run has set them.
type Host struct {
	Run       *graph.Run
	Inventory *inventory.Inventory
	Class     *inventory.Class
	// InEveryGroup lets the host be in any group.
	InEveryGroup bool
	// Sealed is set once a vaulted or missing file is in scope, which may define any variable.
	Sealed bool
	// Touched holds the files and the folders of roles that the run depends on.
	Touched map[string]Use
	// Assigned, unless nil, collects the names that are given a value.
	Assigned map[string]bool
	MetLimit bool

	// facts holds set_fact and register, and included the lower-ranking include_vars, each newest first.
	// grouped holds the group_vars that came with a group_by.
	facts, included, grouped map[*variable]*Fact
	clock                    int
	journal                  *journal
	choices                  map[choiceKey]factChoice
	// guarded holds the variables that were set under a condition, each with the settings in those.
	guarded map[*variable]NameSet
	sets    []setEntry
	// shadowed holds the variables that have had a Shadow.
	shadowed NameSet
	// implicit caches the variables that no file defines.
	implicit map[implicitKey]*Fact
	answers  map[*variable]*Fact
	// groupings are the group_by tasks so far.
	groupings []grouping
	// required holds the variables that guards set. Their facts also replace parameters, since the caller must set those.
	required map[*variable]bool
	steps    int
}

// NewHost returns a host on which no task has run.
func NewHost(run *graph.Run, inv *inventory.Inventory, class *inventory.Class) *Host {
	return &Host{
		Run: run, Inventory: inv, Class: class, Sealed: class.Vars.Sealed, Touched: map[string]Use{},
		facts: map[*variable]*Fact{}, included: map[*variable]*Fact{}, grouped: map[*variable]*Fact{},
		choices: map[choiceKey]factChoice{}, guarded: map[*variable]NameSet{},
		answers: map[*variable]*Fact{}, implicit: map[implicitKey]*Fact{}, required: map[*variable]bool{},
	}
}

// NoInventory is that of a role or a task file that runs by itself, on one host of which nothing is known.
var NoInventory = &inventory.Inventory{Assumed: true}

// A Use is how a run depends on a file or a role.
type Use byte

const (
	// Read is a file, or a role whose variables were in sight.
	Read Use = iota + 1
	// Entered is a task file or a role that was run.
	Entered
)

// Touch notes that the run depends on a file or a role.
func (h *Host) Touch(name string, how Use) { h.Touched[name] = max(h.Touched[name], how) }

type implicitKey struct {
	name, context string
}

func (h *Host) implicitFact(name, context string, value func() jinja.Value) *Fact {
	key := implicitKey{name, context}
	f := h.implicit[key]
	if f == nil {
		f = KnownFact(value())
		f.isOfPlace = context != "" && context != "input" && context != "observed" && context != "ungathered"
		h.implicit[key] = f
	}
	return f
}

// input returns the symbol for a variable that the user sets.
func (h *Host) input(name string) *Fact {
	return h.implicitFact(name, "input", func() jinja.Value { return jinja.NewUnknown(graph.Input, name) })
}
