package check

import (
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/rules"
)

// setting returns what holds for a rule in one file.
func (o Options) setting(rule, file string) config.Setting {
	if matches(o.Load.Exclude, file) {
		return config.Off
	}
	for _, override := range slices.Backward(o.Policy.Overrides) {
		if setting := override.Rules[rule]; setting != "" && matches(override.Paths, file) {
			return setting
		}
	}
	return o.Policy.Rules[rule]
}

// Level returns the most serious level that any of a finding's owners gives it, or false if it is off for all. New
// code that fights with excluded code is thus reported, whichever runs first.
func (o Options) Level(f rules.Finding) (level rules.Level, isOn bool) {
	consider := func(file string) {
		own := f.Level
		switch setting := o.setting(f.Rule, file); {
		case setting == config.Off:
			return
		case setting != "" && setting != config.On && !f.Possible:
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
