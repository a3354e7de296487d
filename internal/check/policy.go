package check

import (
	"maps"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/driftvet/driftvet/rules"
)

// A Setting is On, Off or the level of a rule's findings.
type Setting string

// On keeps the levels that the rule gives.
const (
	On  Setting = "on"
	Off Setting = "off"
)

// A Policy says where each rule applies, and at which level. The zero Policy changes nothing.
type Policy struct {
	Rules map[string]Setting
	// Overrides beat Rules, and later ones beat earlier ones.
	Overrides []Override
}

// An Override holds the settings for the files that its globs match.
type Override struct {
	Paths []string
	Rules map[string]Setting
}

// Select is like the function of that name, with the policy deciding which rules are on by default. It also returns
// the policy to run them under.
func (p Policy) Select(known []rules.Rule, selected, ignored []string) ([]rules.Rule, Policy, error) {
	known, base := slices.Clone(known), map[string]Setting{}
	maps.Copy(base, p.Rules)
	for i, rule := range known {
		isOff := base[rule.ID] == Off || base[rule.ID] == "" && rule.OffByDefault
		switch isSelected := slices.Contains(selected, rule.ID) || slices.Contains(selected, Every); {
		case isOff && isSelected:
			base[rule.ID] = On
		case isOff:
			base[rule.ID] = Off
		}
		known[i].OffByDefault = isOff && !slices.ContainsFunc(p.Overrides, func(o Override) bool {
			return o.Rules[rule.ID] != "" && o.Rules[rule.ID] != Off
		})
	}
	chosen, err := Select(known, selected, ignored)
	return chosen, Policy{base, p.Overrides}, err
}

// setting returns what holds for a rule in one file.
func (o Options) setting(rule, file string) Setting {
	if matches(o.Load.Exclude, file) {
		return Off
	}
	for _, override := range slices.Backward(o.Policy.Overrides) {
		if setting := override.Rules[rule]; setting != "" && matches(override.Paths, file) {
			return setting
		}
	}
	return o.Policy.Rules[rule]
}

// level returns the most serious level that any of a finding's owners gives it, or false if it is off for all. New
// code that fights with excluded code is thus reported, whichever runs first.
func (o Options) level(f rules.Finding) (level rules.Level, isOn bool) {
	consider := func(file string) {
		own := f.Level
		switch setting := o.setting(f.Rule, file); {
		case setting == Off:
			return
		case setting != "" && setting != On && !f.Possible:
			own = rules.Level(setting)
		}
		if !isOn || own.AtLeast(level) {
			level, isOn = own, true
		}
	}
	for _, owner := range f.Owners {
		consider(owner.At.File.Path)
	}
	if len(f.Owners) == 0 {
		consider(f.At.File.Path)
	}
	return level, isOn
}

// matches reports whether a glob matches a file or a folder above it.
func matches(globs []string, file string) bool {
	for _, glob := range globs {
		for name := file; name != "." && name != "/"; name = path.Dir(name) {
			if doublestar.MatchUnvalidated(glob, name) {
				return true
			}
		}
	}
	return false
}
