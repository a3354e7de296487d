package modules_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/fix"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/rules"
)

const keptPlay = "- hosts: all\n  become: true\n  remote_user: robot\n  tasks:\n    - ansible.builtin.debug: {msg: ssh-rsa KEY}\n"

func playbook(t *testing.T, text string) *graph.Graph {
	t.Helper()
	g, err := parser.Load(t.Context(), fstest.MapFS{"site.yml": {Data: []byte(text)}}, parser.Options{Trace: true})
	if err != nil || len(g.Problems) > 0 {
		t.Fatal(err, g.Problems, text)
	}
	return g
}

func orphansOf(t *testing.T, then *graph.Graph, now string) []rules.Finding {
	t.Helper()
	orphaned := slices.DeleteFunc(rules.All(), func(rule rules.Rule) bool { return rule.ID != "orphaned-resource" })
	parts, _, err := rules.RunWith(playbook(t, now), orphaned, rules.Options{
		Since: &graph.Revision{Graph: then, Name: "HEAD", Changed: map[string]bool{"site.yml": true}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return rules.Join(parts)
}

// leaveNothing lists the modules whose sample makes something that is not theirs to remove.
var leaveNothing = strings.Fields("unarchive")

func TestWhatARecordMakesIsAnOrphanThatItsFixEnds(t *testing.T) {
	t.Parallel()
	for _, s := range modules.Samples() {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			then := playbook(t, keptPlay+"    - "+taskOf(s, strings.Fields(examples[shortName(s)].args)...)+"\n")
			old := then.Runs[0].Owners[1]
			makes := slices.ContainsFunc(old.Claims, func(claim *graph.Claim) bool {
				return claim.Aspect == graph.Exists && !claim.Removes() || claim.Aspect == graph.Running && old.Module.Has(graph.RunsService)
			})
			found := orphansOf(t, then, keptPlay)
			if makes && len(found) == 0 && !slices.Contains(leaveNothing, shortName(s)) {
				t.Fatal("no orphan")
			}
			for _, f := range found {
				if len(f.Fixes) == 0 {
					// The advice gives the reason, but for a cloud's object and a service that nothing shows to be the project's.
					if !f.Possible && !old.Module.Has(graph.ManagesCloud) && !strings.HasPrefix(f.Help, "removing ") && old.Module.RemovedBy != "" {
						t.Errorf("no fix, and the help is %q", f.Help)
					}
					continue
				}
				fixed := fix.NewPlan(f.Fixes, nil).Changes[0].Text()
				if left := orphansOf(t, then, fixed); len(left) > 0 {
					t.Errorf("%s\nstill has: %s", fixed, left[0].Message)
				}
				checkArguments(t, fixed)
			}
		})
	}
}

// checkArguments fails on an argument that its module does not take.
func checkArguments(t *testing.T, text string) {
	t.Helper()
	for _, owner := range playbook(t, text).Runs[0].Owners {
		listed := strings.FieldsFunc(strings.Join(modules.ListedArguments(owner.Type), "="), func(r rune) bool { return r == '=' })
		for _, name := range slices.Sorted(maps.Keys(owner.Args)) {
			if written, _, _ := strings.Cut(owner.Args[name].At.Text(), ":"); len(listed) > 0 && !slices.Contains(listed, written) {
				t.Errorf("%s takes no %s", owner.Type, written)
			}
		}
	}
}
