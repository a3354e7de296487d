package cli_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/docs"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/rules"
)

var (
	pageLayout = regexp.MustCompile(`(?s)^# (\S+)\n\n[^#].*?\n## Why it matters\n.+?\n## Bad\n(.+?)\n## Good\n(.+?)\n## What stays quiet\n.+`)
	fenced     = regexp.MustCompile("(?ms)^```\\w*\n(.*?)^```$")
	pathLine   = regexp.MustCompile(`^# (\S+)\n`)
)

func TestRulePages(t *testing.T) {
	t.Parallel()
	for _, rule := range rules.All() {
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			page, _ := docs.Rule(rule.ID)
			parts := pageLayout.FindStringSubmatch(page)
			if parts == nil || parts[1] != rule.ID {
				t.Fatalf("docs/rules/%s.md needs its title, a summary, Why it matters, Bad, Good and What stays quiet", rule.ID)
			}
			bad, _ := checkFiles(t, exampleFiles(t, parts[2]), "--select", rule.ID)
			if len(bad) == 0 || slices.ContainsFunc(bad, func(r result) bool { return r.rule != rule.ID }) {
				t.Errorf("Bad must fire the rule and nothing else, but gives %v", bad)
			}
			if good, _ := checkFiles(t, exampleFiles(t, parts[3]), "--select", rule.ID); len(good) > 0 {
				t.Errorf("Good gives %v", good)
			}
		})
	}
}

func TestEveryPageHasARule(t *testing.T) {
	t.Parallel()
	for _, page := range glob(t, "../docs/rules/*.md") {
		if _, err := config.Find(append(rules.All(), rules.OfDrift()...), strings.TrimSuffix(filepath.Base(page), ".md")); err != nil {
			t.Errorf("%s: %v", page, err)
		}
	}
}

// exampleFiles returns the fenced blocks of a section by the path that each names on its first line.
func exampleFiles(t *testing.T, section string) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, block := range fenced.FindAllStringSubmatch(section, -1) {
		first := pathLine.FindStringSubmatch(block[1])
		if first == nil || files[first[1]] != "" {
			t.Fatalf("this block must open with a comment that gives it a path of its own:\n%s", block[0])
		}
		files[first[1]] = strings.TrimPrefix(block[1], first[0])
	}
	return files
}
