//go:build integration

package differential

import (
	"hash/crc32"
	"math/rand/v2"
	"testing"
)

// A kind writes the files of a project. It does not know whether they settle: only Ansible says so.
type kind struct {
	name  string
	build func(*project)
}

// allKinds returns each scenario in each setting, each feature and each outline.
func allKinds(t *testing.T) []kind {
	var kinds []kind
	for _, setting := range settings {
		for _, scenario := range scenarios {
			kinds = append(kinds, kind{scenario.name + " " + setting.name, func(p *project) {
				setting.build(p)
				scenario.build(p)
				p.assemble()
			}})
		}
	}
	for _, feature := range features {
		kinds = append(kinds, kind{feature.name, func(p *project) {
			feature.build(p)
			p.assemble()
		}})
	}
	return append(kinds, outlines(t)...)
}

// generate takes the kinds in turn. A project follows from its kind's name and the round, so a new kind changes no other's.
func generate(kinds []kind, seed int) *project {
	chosen, round := kinds[seed%len(kinds)], seed/len(kinds)
	p := &project{
		Rand: rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(chosen.name))), uint64(round))),
		seed: seed, kind: chosen.name,
		files: map[string]string{}, vars: map[string]mapping{},
		given: mapping{}, playVars: mapping{}, inventoryHost: mapping{}, inventoryGroup: mapping{},
	}
	chosen.build(p)
	return p
}

// A setting is the hosts that a scenario meets.
var settings = []kind{
	{"on a new host", func(*project) {}},
	{"on two hosts", func(p *project) { p.secondHost = true }},
	{"on a used host", usedHost},
}

// usedHost leaves what an earlier version of the playbook might have made.
func usedHost(p *project) {
	const host = existing + "one/"
	name := conf
	if p.chance(25) {
		name = "real.conf"
		p.files[host+conf+" -> "+name] = ""
	}
	p.files[host+name] = pick(p, "", "[main]\nport = 80\nuser = app\n", "[main]\nport = 8080\n", "[main]\n# port = 22\ndebug = on\n")
	p.files[host+pick(p, "data/", "data/sub/", "data/old.conf", "stale.conf")] = ""
	p.files[host+"current -> "+pick(p, "80", "8080", "old")] = ""
}
