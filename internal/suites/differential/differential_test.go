//go:build integration

// Package differential compares driftvet's verdict on generated playbooks with what Ansible's second run does.
package differential

import (
	"cmp"
	"flag"
	"regexp"
	"slices"
	"testing"

	"github.com/driftvet/driftvet/rules"
)

var (
	firstSeed = flag.Int("seed", 0, "the seed of the first playbook")
	playbooks = flag.Int("playbooks", 0, "how many playbooks to generate (default: one of each kind)")
	only      = flag.String("kinds", "", "a regular expression that picks kinds by name")
	cacheDir  = flag.String("outcomes", "", "a folder that keeps Ansible's outcomes between runs")
	cold      = flag.Bool("cold", false, "start ansible-playbook anew for each run, and Python for each module")
)

const (
	// The limits are percentages: of the unsettled playbooks, and of all.
	minReported  = 95
	maxDiscarded = 15
	maxUnknown   = 5
)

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
	verdicts := map[*project]verdict{}
	for _, p := range projects {
		verdicts[p] = judge(t, p)
	}
	compareDefaults(t, projects, verdicts)
	compareSetups(t, projects, verdicts)
}

// compareDefaults holds the findings that name no setting against the run of each project as it is.
func compareDefaults(t *testing.T, projects []*project, verdicts map[*project]verdict) {
	count, falseAlarms, reported, unknown := map[outcome]int{}, map[rules.Level]int{}, 0, 0
	for _, p := range projects {
		count[p.outcome]++
		switch v := verdicts[p]; {
		case p.outcome == settled && v.level != "":
			falseAlarms[v.level]++
			t.Logf("%s settles, and is reported: %q\n%s", p.title(), v.messages, p)
		case p.outcome != unsettled:
		case v.level != "":
			reported++
		case v.admitsUnknown:
			unknown++
			t.Logf("%s does not settle, and is left unknown:\n%s", p.title(), p)
		default:
			t.Logf("%s does not settle, and is not reported:\n%s", p.title(), p)
		}
	}
	t.Logf("%d playbooks: %d discarded; %d settled only on used hosts; %d settled, %d with a false error and %d with a false warning; %d unsettled, %d reported and %d left unknown",
		len(projects), count[failed], count[lucky], count[settled], falseAlarms[rules.Error], falseAlarms[rules.Warning], count[unsettled], reported, unknown)
	if falseAlarms[rules.Error] > 0 {
		t.Error("a playbook that settles has an error")
	}
	if reported*100 < (count[unsettled]-unknown)*minReported {
		t.Errorf("under %d%% of the unsettled playbooks that are not left unknown are reported", minReported)
	}
	if unknown*100 > len(projects)*maxUnknown {
		t.Errorf("over %d%% of the playbooks do not settle and are left unknown", maxUnknown)
	}
	if count[failed]*100 > len(projects)*maxDiscarded {
		t.Errorf("over %d%% of the playbooks fail; is community.general installed?", maxDiscarded)
	}
}

// compareSetups runs the projects with the settings that each message names, and those that settle with each single flip.
func compareSetups(t *testing.T, projects []*project, verdicts map[*project]verdict) {
	var all []*project
	flipped := map[*project][]*project{}
	for _, p := range projects {
		for _, named := range verdicts[p].named {
			all = append(all, named.project)
		}
		for i := 0; p.outcome == settled && i < len(p.flips); i++ {
			flipped[p] = append(flipped[p], p.with(p.flips[i]))
		}
		all = append(all, flipped[p]...)
	}
	observeAll(t, all)
	messages, flips, reported, unknown := map[outcome]int{}, map[outcome]int{}, 0, 0
	for _, p := range projects {
		for _, named := range verdicts[p].named {
			if messages[named.outcome]++; named.outcome == settled {
				t.Errorf("%s settles, and is reported: %s\n%s", named.title(), named.message, p)
			}
		}
		for _, flip := range flipped[p] {
			switch flips[flip.outcome]++; {
			case flip.outcome != unsettled:
			case verdicts[p].warnsOf(flip.extraVars):
				reported++
			case verdicts[p].hasGap:
				unknown++
				t.Logf("%s does not settle, and is left unknown:\n%s", flip.title(), p)
			default:
				t.Logf("%s does not settle, and is not reported:\n%s", flip.title(), p)
			}
		}
	}
	t.Logf("messages that name settings: %d confirmed, %d false, %d settled only on used hosts, %d discarded",
		messages[unsettled], messages[settled], messages[lucky], messages[failed])
	t.Logf("single flips: %d discarded, %d settled; %d unsettled, %d reported and %d left unknown",
		flips[failed], flips[settled], flips[unsettled], reported, unknown)
	if reported*100 < (flips[unsettled]-unknown)*minReported {
		t.Errorf("under %d%% of the flips that never settle are reported", minReported)
	}
	if (messages[failed]+flips[failed])*100 > len(all)*maxDiscarded {
		t.Errorf("over %d%% of the runs with changed settings fail", maxDiscarded)
	}
}
