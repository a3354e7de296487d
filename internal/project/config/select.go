package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/driftvet/driftvet/rules"
)

// Every stands for all rules in a selection, those that are off by default too.
const Every = "all"

// These stay on under any selection, because code that was not read hides the selected rules' findings.
const (
	parseError   = "parse-error"
	limitReached = "limit-reached"
)

// Select returns the selected rules, or the default ones when none is, less the ignored ones.
func Select(known []rules.Rule, selected, ignored []string) ([]rules.Rule, error) {
	for _, id := range slices.Concat(selected, ignored) {
		if _, err := Find(known, id); err != nil && id != Every {
			return nil, err
		}
	}
	names := func(ids []string, rule rules.Rule) bool {
		return slices.Contains(ids, rule.ID) || slices.Contains(ids, Every)
	}
	var chosen []rules.Rule
	anyWanted := false
	for _, rule := range known {
		wanted := names(selected, rule) || len(selected) == 0 && !rule.OffByDefault
		if (wanted || rule.ID == parseError || rule.ID == limitReached) && !names(ignored, rule) {
			chosen, anyWanted = append(chosen, rule), anyWanted || wanted
		}
	}
	if !anyWanted {
		return nil, errors.New("every selected rule is also ignored, so there is nothing to run")
	}
	return chosen, nil
}

// Find returns the rule with this id. The error suggests the nearest one.
func Find(known []rules.Rule, id string) (rules.Rule, error) {
	ids := make([]string, len(known))
	for i, rule := range known {
		if rule.ID == id {
			return rule, nil
		}
		ids[i] = rule.ID
	}
	if nearest, ok := Nearest(id, ids); ok {
		return rules.Rule{}, fmt.Errorf("unknown rule %q; did you mean %q?", id, nearest)
	}
	return rules.Rule{}, fmt.Errorf(`unknown rule %q; "driftvet rules" lists them`, id)
}

// Nearest returns the candidate that a word is most likely a slip or an abbreviation for, if any is close.
func Nearest(word string, candidates []string) (string, bool) {
	word = strings.ToLower(word)
	nearest, least := "", max(2, len(word)/3)+1
	for _, candidate := range candidates {
		if distance := levenshtein.Distance(word, candidate, nil); distance < least && distance < len(word) {
			nearest, least = candidate, distance
		}
	}
	for _, candidate := range candidates {
		if nearest == "" && len(word) > 2 && strings.Contains(candidate, word) {
			nearest = candidate
		}
	}
	return nearest, nearest != ""
}
