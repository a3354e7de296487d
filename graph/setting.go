package graph

import (
	"cmp"
	"hash/maphash"
	"slices"
)

// A Setting is a variable that has a value in the repository, or none, and that users may give another.
type Setting struct {
	Name string
	Kind SettingKind
}

// A SettingKind tells what changing a setting means.
type SettingKind byte

// The kinds of setting. Once changed, one that is no switch is the input symbol of its name.
const (
	OffSwitch SettingKind = iota
	OnSwitch
	OtherSetting
	// TableSetting is a list or a mapping that the repository has filled.
	TableSetting
)

// Changed returns the condition that the setting does not have the repository's value.
func (s Setting) Changed() *Condition {
	return changed.get(maphash.Comparable(seed, s), func() *Condition {
		c := newTest(Symbol(Input, s.Name, "changed", string('0'+byte(s.Kind))), isTruthy, "")
		c.atom.setting, c.shape = new(s), mix(c.shape, 1)
		c.subjects |= settingSubjects
		return c
	})
}

var changed, inSetup, withoutIdle recentConditions

// Symbol stands for the value that users give a setting which is no switch.
func (s Setting) Symbol() string { return Symbol(Input, s.Name) }

// A Change is one setting that differs from the repository. Word is its new value, if a test calls for one.
type Change struct {
	Setting
	Word string
}

// IsSpelledOut reports whether the new value is known.
func (c Change) IsSpelledOut() bool { return c.Kind < OtherSetting || c.Word != "" }

// A Setup is the settings that a user has changed, sorted by name. The empty one is the repository as it is.
type Setup []Change

// Condition returns the condition that these settings are changed so. It says nothing of the others.
func (s Setup) Condition() (all *Condition) {
	for _, change := range s {
		if all = And(all, change.Changed()); change.Word != "" {
			all = And(all, Equals(change.Symbol(), change.Word))
		}
	}
	return all
}

// Has reports whether a setting is changed.
func (s Setup) Has(setting Setting) bool {
	return slices.ContainsFunc(s, func(change Change) bool { return change.Setting == setting })
}

// With returns the setup that also has the changes of another. Where both change a setting, s decides.
func (s Setup) With(other Setup) Setup {
	if len(s) == 0 {
		return other
	}
	both := slices.Clip(s)
	for _, change := range other {
		if !s.Has(change.Setting) {
			both = append(both, change)
		}
	}
	if len(both) > len(s) {
		slices.SortFunc(both, func(a, b Change) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind)) })
	}
	return both
}

// HasSettings reports whether c tests if some setting is changed.
func (c *Condition) HasSettings() bool { return c != nil && c.subjects&settingSubjects != 0 }

// In returns what is left of c where just these settings are changed.
func (c *Condition) In(setup Setup) *Condition {
	if c == nil || !c.HasSettings() && len(setup) == 0 {
		return c
	}
	key := mix(0, c.shape)
	for _, change := range setup {
		key = mix(key, maphash.Comparable(seed, change))
	}
	return inSetup.get(key, func() *Condition { return c.in(setup) })
}

func (c *Condition) in(setup Setup) *Condition {
	c = c.rewrite(settingSubjects, true, func(test *atom, _ bool) verdict {
		if test.setting == nil {
			return unsettled
		}
		return verdictOf(setup.Has(*test.setting))
	})
	for _, change := range setup {
		if change.Word == "" || c == nil {
			continue
		}
		value := Equals(change.Symbol(), change.Word).atom
		c = c.rewrite(bitOf(value.subjectHash), true, func(test *atom, _ bool) verdict {
			if test.subject != value.subject {
				return unsettled
			}
			return test.on(value.operand)
		})
	}
	return c
}

// Settings returns those that c tests, in order.
func (c *Condition) Settings() (settings []Setting) {
	c.rewrite(settingSubjects, true, func(test *atom, _ bool) verdict {
		if test.setting != nil && !slices.Contains(settings, *test.setting) {
			settings = append(settings, *test.setting)
		}
		return unsettled
	})
	return settings
}

func (c *Condition) given(setting Setting, isChanged bool) *Condition {
	return c.rewrite(settingSubjects, true, func(test *atom, _ bool) verdict {
		if test.setting == nil || *test.setting != setting {
			return unsettled
		}
		return verdictOf(isChanged)
	})
}

// WithoutIdleSettings returns c less the settings that plainly make no difference to it.
func (c *Condition) WithoutIdleSettings() *Condition {
	return withoutIdle.get(c.key(), func() *Condition {
		for _, setting := range c.Settings() {
			if usual := c.given(setting, false); usual.ID() == c.given(setting, true).ID() {
				c = usual
			}
		}
		return c
	})
}

// Setup returns settings that must be changed for c to hold, none of which can be spared. Of several such setups it
// prefers the settings that c tests first. It is false if there is none, or the search is too long.
func (c *Condition) Setup() (setup Setup, ok bool) {
	if !c.HasSettings() {
		return nil, c != Never
	}
	steps := 0
	var search func(rest *Condition) bool
	search = func(rest *Condition) bool {
		if steps++; rest == Never || steps > maxSolverSteps {
			return false
		}
		if usual := rest.In(nil); usual != Never {
			setup.takeWords(usual)
			return true
		}
		setting, isForced, found := rest.blockingSetting()
		if !found {
			return false
		}
		if !isForced && search(rest.given(setting, false)) {
			return true
		}
		before := setup
		if setup = setup.With(Setup{{Setting: setting}}); search(rest.given(setting, true)) {
			return true
		}
		setup = before
		return false
	}
	if !search(c) {
		return nil, false
	}
	return setup, true
}

// blockingSetting returns a setting that c needs changed, or else the last one in a part that fails as things are.
func (c *Condition) blockingSetting() (setting Setting, isForced, found bool) {
	blocked := c
	for _, term := range slices.Backward(c.conjuncts()) {
		if term.atom != nil && term.atom.setting != nil && !term.negated {
			return *term.atom.setting, true, true
		}
		if term.atom == nil && term.HasSettings() && term.In(nil) == Never {
			blocked = term
		}
	}
	settings := blocked.Settings()
	if len(settings) == 0 {
		return Setting{}, false, false
	}
	return settings[len(settings)-1], false, true
}

// takeWords notes the values that a condition demands of the changed settings.
func (s Setup) takeWords(c *Condition) {
	for _, term := range c.conjuncts() {
		if term.atom == nil || term.negated || term.atom.kind != isEqual {
			continue
		}
		for i, change := range s {
			if change.Kind == OtherSetting && term.atom.subject == change.Symbol() {
				s[i].Word = term.atom.spelled
			}
		}
	}
}

// Size counts the tests in c.
func (c *Condition) Size() int {
	if c == nil {
		return 0
	}
	return int(c.size)
}

// Meets tells whether a condition holds on a real run, once the settings that the owner needs are changed. What cannot be
// computed, or is a value that the user is yet to give, is taken to be what the owner needs in order to run, and no more.
func (o *Owner) Meets(when *Condition) Overlap {
	there := when.In(o.Setup)
	isGiven := slices.ContainsFunc(o.Setup, func(change Change) bool { return !change.IsSpelledOut() })
	if !isGiven && there.Variability() <= Input {
		return Meet(Always, there)
	}
	more := there.Beyond(o.When.In(o.Setup)).Beyond(o.FirstRun.In(o.Setup))
	if Meet(Always, more) != Overlaps || isGiven && more.Tests(func(subject string) bool { return subject != CheckMode && platformFactWith(hashOf(subject)) == nil }) {
		return min(Meet(Always, there), MayOverlap)
	}
	return MeetIfComputed(Always, there)
}

// There returns a condition of the owner or its claims as it is in another setup, where the owner may not run at all.
func (o *Owner) There(setup Setup, when *Condition) *Condition {
	return And(when.In(setup.With(o.Setup)), o.InAnySetup.In(setup))
}

// Beside returns when the claim is made in the setup of another's owner.
func (c *Claim) Beside(other *Claim) *Condition {
	if len(c.Owner.Setup) == 0 && len(other.Owner.Setup) == 0 {
		return c.When.In(nil)
	}
	return c.Owner.There(other.Owner.Setup, c.When)
}
