//go:build integration

package differential

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

// An outcome is what Ansible's second run of a playbook did.
type outcome string

const (
	failed    outcome = "failed"
	settled   outcome = "settled"
	unsettled outcome = "unsettled"
	// lucky settles only through what its hosts held beforehand. An error is right, since a new host never settles.
	lucky outcome = "lucky"
)

// batchSize playbooks at most share the cost of starting Ansible.
const batchSize = 50

var changedHost = regexp.MustCompile(`(?m)^\w+ +: ok=\d+ +changed=[1-9]`)

// observeAll gives each project its outcome.
func observeAll(t *testing.T, projects []*project) {
	runAll(t, projects)
	twins := map[*project]*project{}
	for _, p := range projects {
		if twin := p.onNewHosts(); p.outcome == settled && len(twin.files) < len(p.files) {
			twins[p] = twin
		}
	}
	runAll(t, slices.Collect(maps.Values(twins)))
	for p, twin := range twins {
		if twin.outcome == unsettled {
			p.outcome = lucky
		}
	}
}

// runAll runs the projects that the folder of outcomes does not know.
func runAll(t *testing.T, projects []*project) {
	cache := cmp.Or(*cacheDir, t.TempDir())
	must(t, os.MkdirAll(cache, 0o750))
	entry := func(p *project) string {
		return filepath.Join(cache, fmt.Sprintf("%x", sha256.Sum256([]byte(p.String()+p.changes()))))
	}
	byConfig, isListed := map[string][]*project{}, map[string]bool{}
	for _, p := range projects {
		if _, err := os.Stat(entry(p)); err != nil && !isListed[entry(p)] {
			isListed[entry(p)] = true
			config := p.files["ansible.cfg"]
			byConfig[config] = append(byConfig[config], p)
		}
	}
	ok := t.Run("ansible", func(t *testing.T) {
		for config, fresh := range byConfig {
			for batch := range slices.Chunk(fresh, batchSize) {
				t.Run(fmt.Sprint(batch[0].seed), func(t *testing.T) {
					t.Parallel()
					play := startAnsible(t, config)
					for _, p := range batch {
						must(t, os.WriteFile(entry(p), []byte(observe(t, play, p)), 0o600))
					}
				})
			}
		}
	})
	if !ok {
		t.FailNow()
	}
	for _, p := range projects {
		known, err := os.ReadFile(entry(p))
		must(t, err)
		p.outcome = outcome(known)
	}
}

func observe(t *testing.T, play ansible, p *project) outcome {
	controller, arguments := install(t, p)
	output, ok := play(controller, arguments...)
	if ok {
		output, ok = play(controller, arguments...)
	}
	switch {
	case !ok:
		t.Logf("%s fails:\n%s\n%s", p.title(), p, output)
		return failed
	case changedHost.MatchString(output):
		return unsettled
	}
	return settled
}
