package eval

import (
	"hash/fnv"
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A setup is the settings that are changed in a view: those that its condition needs. Nil changes none.
type setup struct {
	changes graph.Setup
	// needs is the condition that they are changed, and names holds their variables.
	needs *graph.Condition
	names NameSet
	// values holds what the changed variables stand for.
	values map[*Result]*Result
}

// A NameSet tells of a variable that it may be a member, or surely is none.
type NameSet [4]uint64

func nameSetOf(name string) (set NameSet) {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(name))
	bit := hash.Sum32() % uint32(64*len(set))
	set[bit/64] = 1 << (bit % 64)
	return set
}

// With returns the union.
func (s NameSet) With(other NameSet) NameSet {
	return NameSet{s[0] | other[0], s[1] | other[1], s[2] | other[2], s[3] | other[3]}
}

// Meets reports whether the sets may share a member.
func (s NameSet) Meets(other NameSet) bool {
	return s[0]&other[0]|s[1]&other[1]|s[2]&other[2]|s[3]&other[3] != 0
}

// IsSmall reports whether the set has so few members that Meets is seldom wrong.
func (s NameSet) IsSmall() bool {
	const few = 24
	return bits.OnesCount64(s[0])+bits.OnesCount64(s[1])+bits.OnesCount64(s[2])+bits.OnesCount64(s[3]) <= few
}

// Differences returns the variables that mean something else in one setup than in another.
func Differences(a, b graph.Setup) (names NameSet) {
	for _, pair := range [...][2]graph.Setup{{a, b}, {b, a}} {
		for _, change := range pair[0] {
			if !slices.Contains(pair[1], change) {
				names = names.With(nameSetOf(change.Name))
			}
		}
	}
	return names
}

// settingsIn returns the variables of the settings that a condition tests.
func (e *Evaluator) settingsIn(when *graph.Condition) (names NameSet) {
	for _, setting := range when.Settings() {
		names = names.With(e.variable(setting.Name).self)
	}
	return names
}

func (s *setup) list() graph.Setup {
	if s == nil {
		return nil
	}
	return s.changes
}

func (s *setup) mayChange(names NameSet) bool { return s != nil && s.names.Meets(names) }

// setupCache holds, by the ids of conditions, what is asked of each again and again.
type setupCache struct {
	needed   map[uint64]neededSetup
	interned map[uint64]*setup
	settled  map[conditionInSetup]*graph.Condition
}

type neededSetup struct {
	*setup
	exists bool
}

type conditionInSetup struct {
	id    uint64
	setup *setup
}

func newSetupCache() setupCache {
	return setupCache{map[uint64]neededSetup{}, map[uint64]*setup{}, map[conditionInSetup]*graph.Condition{}}
}

func (e *Evaluator) setupOf(when *graph.Condition) neededSetup {
	if !when.HasSettings() {
		return neededSetup{exists: when != graph.Never}
	}
	found, isKnown := e.needed[when.ID()]
	if !isKnown {
		changes, exists := when.Setup()
		found = neededSetup{e.intern(changes), exists}
		e.needed[when.ID()] = found
	}
	return found
}

func (e *Evaluator) intern(changes graph.Setup) *setup {
	if len(changes) == 0 {
		return nil
	}
	var id uint64
	for _, change := range changes {
		id = maphash.Comparable(hashSeed, struct {
			uint64
			graph.Change
		}{id, change})
	}
	if e.interned[id] == nil {
		e.interned[id] = &setup{changes: changes, needs: changes.Condition(), names: Differences(changes, nil), values: map[*Result]*Result{}}
	}
	return e.interned[id]
}

func (e *Evaluator) settledIn(s *setup, c *graph.Condition) *graph.Condition {
	if !c.HasSettings() && (s == nil || c == graph.Always) {
		return c
	}
	key := conditionInSetup{c.ID(), s}
	settled, isKnown := e.settled[key]
	if !isKnown {
		settled = c.In(s.list())
		e.settled[key] = settled
	}
	return settled
}

// Settled returns what is left of a condition in the setup of the view.
func (e *Evaluator) Settled(c *graph.Condition) *graph.Condition { return e.settledIn(e.View.setup, c) }

// Setup returns the settings that are changed in the view.
func (e *Evaluator) Setup() graph.Setup { return e.View.setup.list() }

// Needs returns the condition that the settings are changed as when needs them. It is Always for what is on by default,
// and Never if no setup will do.
func (e *Evaluator) Needs(when *graph.Condition) *graph.Condition {
	switch found := e.setupOf(when); {
	case !found.exists:
		return graph.Never
	case found.setup == nil:
		return graph.Always
	default:
		return found.needs
	}
}

// Narrowed returns a condition as it is in the setup that it needs.
func (e *Evaluator) Narrowed(when *graph.Condition) *graph.Condition {
	if !when.HasSettings() {
		return when
	}
	return graph.And(e.Needs(when), e.settledIn(e.setupOf(when).setup, when))
}

// switchWords pairs the words for off and on that the bool filter takes.
var switchWords = [...][2]string{{"no", "yes"}, {"false", "true"}, {"off", "on"}}

// settingOf returns the setting that a variable is with this value and, for a switch, its other value.
func settingOf(name string, usual jinja.Value) (setting graph.Setting, flipped jinja.Value) {
	kinds := [...]graph.SettingKind{graph.OffSwitch, graph.OnSwitch}
	switch usual := usual.(type) {
	case bool:
		if usual {
			return graph.Setting{Name: name, Kind: graph.OnSwitch}, false
		}
		return graph.Setting{Name: name, Kind: graph.OffSwitch}, true
	case []jinja.Value, *jinja.Dict:
		if length(usual) > 0 {
			return graph.Setting{Name: name, Kind: graph.TableSetting}, nil
		}
	case string:
		for _, words := range switchWords {
			for i, word := range words {
				if len(usual) == len(word) && strings.EqualFold(usual, word) {
					return graph.Setting{Name: name, Kind: kinds[i]}, spelledLike(usual, words[1-i])
				}
			}
		}
	}
	return graph.Setting{Name: name, Kind: graph.OtherSetting}, nil
}

func spelledLike(model, word string) string {
	if model[0] < 'a' {
		return strings.ToUpper(word[:1]) + word[1:]
	}
	return word
}

// unlessChanged returns what a variable that users may set holds in the view, given its value in the repository.
func (e *Evaluator) unlessChanged(v *variable, usual *Result) *Result {
	s := e.View.setup
	if !s.mayChange(v.self) {
		return usual
	}
	setting, value := settingOf(v.name, usual.Value)
	for _, change := range s.changes {
		if change.Setting != setting {
			continue
		}
		if value == nil && change.Word != "" {
			value = change.Word
		} else if value == nil {
			value = &jinja.Unknown{Symbol: setting.Symbol()}
		}
		if last := s.values[usual]; last == nil || !jinja.Identical(last.Value, value) {
			s.values[usual] = &Result{Value: value, isChanged: true}
		}
		s.values[usual].Names, s.values[usual].dependence = usual.Names, usual.dependence
		return s.values[usual]
	}
	return usual
}

// inReadersSetup returns the value that a fact would have been given in the setup of the view.
func (e *Evaluator) inReadersSetup(f *Fact) *Result {
	s := e.View.setup
	if f.again == nil || s == f.view.setup || !f.result.Names.Meets(Differences(s.list(), f.view.setup.list())) {
		return f.result
	}
	if f.bySetup[s] == nil {
		if f.bySetup == nil {
			f.bySetup = map[*setup]*Result{}
		}
		then := f.view
		then.setup, f.bySetup[s] = s, f.result
		if len(e.busy) < maxVariableDepth/4 {
			e.busy = append(e.busy, evaluation{})
			f.bySetup[s] = e.in(then, f.again)
			e.busy = e.busy[:len(e.busy)-1]
		} else {
			f.bySetup[s] = unknownFact("a long chain of facts", f.clock).result
			e.Tree.GapAt("overlong fact chain", e.At)
		}
	}
	return f.bySetup[s]
}

// maxTriedSettings bounds the settings that are tried for a loop in which no item runs.
const maxTriedSettings = 4

// SettingsBehind returns the conditions that one of the nearest settings which a result was computed from is changed.
func (e *Evaluator) SettingsBehind(r *Result) (changes []*graph.Condition) {
	const maxVisited = 32
	for next, i := []*Result{r}, 0; i < min(len(next), maxVisited); i++ {
		for _, used := range next[i].reads {
			if e.isSetting(used.variable, used.binding) && !used.result.isChanged {
				setting, _ := settingOf(used.name, used.result.Value)
				changes = append(changes, setting.Changed())
				continue
			}
			next = append(next, used.result)
			for f := e.host.facts[used.variable]; f != nil && f != used.binding.fact; f = f.earlier {
				if e.Settled(f.when) == graph.Never {
					changes = append(changes, e.Needs(f.when))
					break
				}
			}
		}
	}
	return changes[:min(len(changes), maxTriedSettings)]
}

// EmptySettings returns the settings that a result was computed from, and that the repository leaves as empty text.
func (e *Evaluator) EmptySettings(r *Result) (settings []graph.Setting) {
	const maxVisited = 32
	for next, i := []*Result{r}, 0; i < min(len(next), maxVisited); i++ {
		for _, used := range next[i].reads {
			if isEmpty := used.result.Value == "" || used.result.Value == nil; isEmpty && len(used.result.reads) == 0 && e.isSetting(used.variable, used.binding) {
				settings = append(settings, graph.Setting{Name: used.name, Kind: graph.OtherSetting})
			} else if len(used.result.reads) > 0 && len(next) < maxVisited {
				next = append(next, used.result)
			}
		}
	}
	return settings
}

// VariablesBehind adds to a set all that a result depends on, as Names does and without its doubt.
func (e *Evaluator) VariablesBehind(r *Result, names map[string]bool) {
	seen := map[*Result]bool{}
	var visit func(r *Result)
	visit = func(r *Result) {
		if r == nil || seen[r] {
			return
		}
		seen[r] = true
		for _, used := range r.reads {
			for f := e.host.facts[used.variable]; f != nil && !names[used.name]; f = f.earlier {
				for _, setting := range f.when.Settings() {
					names[setting.Name] = true
				}
			}
			names[used.name] = true
			visit(used.result)
		}
	}
	visit(r)
}
