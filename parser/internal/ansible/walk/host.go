package walk

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A host is what the walk of one run keeps track of, besides variables.
type host struct {
	*eval.Host
	tasks []*ownedTask
	// registered counts how often a result has been registered, by syntax.Task.Probe.
	registered map[string]int
	// hasInstance holds the tasks that may run.
	hasInstance map[*syntax.Task]bool
	// applies holds the task files that may run.
	applies map[string]application
	// plays lists, by index, the plays that the host is surely in. It is in none from playsEnd on.
	plays    []int
	playsEnd int
	// sharesTasks is set for a host that delegates to another, or is delegated to. isFinished marks one that an earlier
	// load walked.
	sharesTasks, isFinished bool
	// assumed holds the truth that symbols have on the second run, and stats the tests that are yet to be decided.
	assumed map[string]bool
	stats   []stat
	// loops holds the variables that looped writers read their items from.
	loops map[string]bool
	// repeats counts the includes that maxRepeatedIncludes bounds, and setBy holds the names that each of their files
	// gave a value, through its includes too.
	repeats map[bool]int
	setBy   map[string]factsLeft
	// unrendered holds the contents that no conflict needed.
	unrendered map[*graph.Claim]content
	// localModules are the modules in the libraries of the folders so far.
	localModules []string
	libraries    map[string]bool
	// onlyTag is set for a host that is walked again with that tag, and survey tells which tags are worth it.
	onlyTag string
	survey  tagSurvey
	// hasGap is set once tasks could not be followed.
	hasGap bool
	// hasFacts is set once a play has surely gathered them.
	hasFacts bool
	// log holds the variables that the host set for all under run_once, and sent each task's share of them.
	log  []eval.Assignment
	sent map[visit]*broadcast
	// isEarly marks a walk that needed a host which had not been walked.
	isEarly bool
	// inbox holds the gifts of other hosts until their time has come.
	inbox, opened []*gift
	// tour is set once a sight has been noted, and libraryFolders holds where localModules are.
	tour           *tour
	libraryFolders []string
}

func newHost(run *graph.Run, inv *inventory.Inventory, class *inventory.Class) *host {
	return &host{
		Host: eval.NewHost(run, inv, class), registered: map[string]int{}, applies: map[string]application{}, assumed: map[string]bool{},
		hasInstance: map[*syntax.Task]bool{}, repeats: map[bool]int{}, loops: map[string]bool{}, setBy: map[string]factsLeft{}, libraries: map[string]bool{}, sent: map[visit]*broadcast{},
	}
}

// afresh returns the host as it was before its walk, with a run of its own.
func (h *host) afresh() *host {
	run := *h.Run
	run.Owners, run.Misreadings = nil, nil
	again := newHost(&run, h.Inventory, h.Class)
	again.InEveryGroup = h.InEveryGroup
	return again
}

func (w *walker) enter(h *host) {
	w.host = h
	w.SetHost(h.Host)
}

// ownScope returns the scope of the host's own resources.
func (h *host) ownScope() string {
	if len(h.Class.Hosts) == 1 && inventory.IsLocalhost(h.Class.Hosts[0]) {
		return graph.Controller
	}
	return ""
}

// isLeftToOwnClass reports whether an assumed host is in a play only through a group_by that cannot be decided. The class
// that is assumed for the play's own group walks it instead.
func (h *host) isLeftToOwnClass(pattern string, selected *graph.Condition) bool {
	return h.IsAssumed() && !h.InEveryGroup && h.Selects(pattern) == graph.Never && graph.Meet(graph.Always, selected) != graph.Overlaps
}

// hostPattern spells the value of hosts as a pattern. An unknown part counts as a group of its own, named after
// its variable: plays that share it meet, and it meets all.
func hostPattern(value jinja.Value) string {
	if items, isList := value.([]jinja.Value); isList {
		terms := make([]string, len(items))
		for i, item := range items {
			terms[i] = hostPattern(item)
		}
		return strings.Join(terms, ",")
	}
	return graph.MapSymbols(jinja.Text(value), func(symbol string) string {
		return "{{" + strings.Map(plainRune, strings.Trim(graph.Display(symbol), "{ }")) + "}}"
	})
}

func plainRune(r rune) rune {
	if strings.ContainsRune(":&!*?[]~", r) {
		return '_'
	}
	return r
}
