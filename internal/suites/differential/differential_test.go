//go:build integration

// Package differential compares driftvet's verdict on generated playbooks with what Ansible's second run does.
package differential

import (
	"cmp"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

var (
	firstSeed = flag.Int("seed", 0, "the seed of the first playbook")
	playbooks = flag.Int("playbooks", 0, "how many playbooks to generate (default: one of each kind)")
	only      = flag.String("kinds", "", "a regular expression that picks kinds by name")
	cacheDir  = flag.String("outcomes", "", "an existing folder that keeps Ansible's outcomes between runs")
	cold      = flag.Bool("cold", false, "start ansible-playbook anew for each run, and Python for each module")
)

const (
	// The limits are percentages: of the unsettled playbooks, and of all.
	minReported  = 95
	maxDiscarded = 15
)

var convergenceRules = []string{"ownership-conflict", "never-converges", "purge-deletes-managed"}

func TestVerdictsAgreeWithAnsible(t *testing.T) {
	picked, err := regexp.Compile(*only)
	must(t, err)
	kinds := slices.DeleteFunc(allKinds(t), func(k kind) bool { return !picked.MatchString(k.name) })
	if len(kinds) == 0 {
		t.Fatalf("no kind matches %q", *only)
	}
	projects := make([]*project, cmp.Or(*playbooks, len(kinds)))
	for i := range projects {
		projects[i] = generate(kinds, *firstSeed+i)
	}
	observeAll(t, projects)
	count, falseAlarms, reported := map[outcome]int{}, map[rules.Level]int{}, 0
	for _, p := range projects {
		got := p.outcome
		count[got]++
		level, messages := verdict(t, p)
		switch {
		case got == settled && level != "":
			falseAlarms[level]++
			t.Logf("%s settles, and is reported: %q\n%s", p.title(), messages, p)
		case got == unsettled && level == "":
			t.Logf("%s does not settle, and is not reported:\n%s", p.title(), p)
		case got == unsettled:
			reported++
		}
	}
	t.Logf("%d playbooks: %d discarded; %d settled only on used hosts; %d settled, %d with a false error and %d with a false warning; %d unsettled, %d reported",
		len(projects), count[failed], count[lucky], count[settled], falseAlarms[rules.Error], falseAlarms[rules.Warning], count[unsettled], reported)
	if falseAlarms[rules.Error] > 0 {
		t.Error("a playbook that settles has an error")
	}
	if reported*100 < count[unsettled]*minReported {
		t.Errorf("under %d%% of the unsettled playbooks are reported", minReported)
	}
	if count[failed]*100 > len(projects)*maxDiscarded {
		t.Errorf("over %d%% of the playbooks fail; is community.general installed?", maxDiscarded)
	}
}

// verdict returns the highest level at which driftvet says that the project never settles, or none.
func verdict(t *testing.T, p *project) (level rules.Level, messages []string) {
	files, err := txtar.FS(p.source("/srv/sandbox"))
	must(t, err)
	g, err := parser.Load(t.Context(), files, parser.Options{})
	must(t, err)
	if len(g.Problems) > 0 {
		t.Errorf("%s cannot be read: %v\n%s", p.title(), g.Problems, p)
	}
	findings, err := rules.Run(g, rules.All())
	must(t, err)
	for _, finding := range findings {
		if finding.Level == rules.Note || !slices.Contains(convergenceRules, finding.Rule) {
			continue
		}
		if level != rules.Error {
			level = finding.Level
		}
		messages = append(messages, fmt.Sprintf("%s[%s]: %s", finding.Level, finding.Rule, finding.Message))
	}
	return level, messages
}
