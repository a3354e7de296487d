// Package keywords lists every keyword, option and setting of ansible-core, with what driftvet makes of each.
package keywords

import "strings"

// A Treatment is what driftvet makes of a name.
type Treatment string

// The treatments.
const (
	Modelled Treatment = "modelled"
	// Harmless names cannot change what a successful run does to a host.
	Harmless Treatment = "does not matter"
	// Unknown names make what they touch unknown, and the summary counts them.
	Unknown Treatment = "unknown"
)

// A Place is where a name is written: one of these, or the name of the module that takes it.
type Place string

// The places that are no module.
const (
	Anywhere Place = "plays, roles, blocks and tasks"
	Play     Place = "plays"
	Role     Place = "roles"
	Task     Place = "blocks, tasks and handlers"
	Loop     Place = "loop_control"
	Setting  Place = "ansible.cfg"
)

// A Row is names that are treated alike. A setting outside [defaults] is spelled section.key.
type Row struct {
	Treatment  Treatment
	Names, How string
}

// A Section is the rows of one place.
type Section struct {
	Place Place
	Rows  []Row
}

type placedName struct {
	place Place
	name  string
}

var treatments = func() map[placedName]Treatment {
	all := map[placedName]Treatment{}
	for _, section := range Table {
		for _, row := range section.Rows {
			for name := range strings.FieldsSeq(row.Names) {
				all[placedName{section.Place, name}] = row.Treatment
			}
		}
	}
	return all
}()

// Of returns the treatment of a name, or "" if it is not listed.
func Of(place Place, name string) Treatment { return treatments[placedName{place, name}] }
