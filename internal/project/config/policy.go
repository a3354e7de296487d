package config

import (
	"maps"
	"slices"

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
