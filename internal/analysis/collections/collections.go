// Package collections tells from a project's pins which release of an Ansible collection loads.
package collections

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/driftvet/driftvet/graph"
)

// Releases of kubernetes.core from 2.3.0 send a delete in check mode, and those from 5.3.0 leave out its body
// (ansible-collections/kubernetes.core pull request 892). No older line has the fix.
const (
	firstAffectedCore = "2.3.0"
	FixedCore         = "5.3.0"
	AffectedCores     = ">=" + firstAffectedCore + ",<" + FixedCore
)

// coreReleases holds every affected tag, and stand-ins for the releases before and after them.
var coreReleases = strings.Fields(`0.0.1 2.2.3
	2.3.0 2.3.1 2.3.2 2.4.0 2.4.1 2.4.2 3.0.0 3.0.1 3.1.0 3.2.0 3.3.0 3.3.1 4.0.0 5.0.0 5.1.0 5.2.0
	5.3.0 5.4.0 6.0.0 9999.0.0`)

// A Core is what the pins of a run say about the kubernetes.core that it loads.
type Core struct {
	// MayDelete tells that an affected release is admitted, and Deletes that an installer would choose one.
	MayDelete, Deletes bool
	// Pins are those that decide.
	Pins []graph.Pin
}

// LoadedCore judges the pins of a run.
func LoadedCore(all []graph.Pin) Core {
	pins, releases := decidingPins(all)
	mayDelete := slices.ContainsFunc(releases, isAffectedCore)
	return Core{mayDelete, mayDelete && isAffectedCore(slices.MaxFunc(releases, (*version.Version).Compare)), pins}
}

// decidingPins returns the pins that choose the loaded copy, and the releases that it may be.
func decidingPins(all []graph.Pin) (deciding []graph.Pin, releases []*version.Version) {
	pins := slices.DeleteFunc(slices.Clone(all), func(pin graph.Pin) bool {
		return pin.Collection != "kubernetes.core" || pin.StrayInstall.File != nil
	})
	slices.SortStableFunc(pins, func(a, b graph.Pin) int { return int(a.Source - b.Source) })
	releases = candidateReleases(pins)
	for _, pin := range pins {
		// A pin that contradicts an earlier one describes a copy that is not loaded. A bundle that satisfies the
		// requirements is loaded, since ansible-galaxy then installs nothing.
		admitted := slices.DeleteFunc(slices.Clone(releases), func(v *version.Version) bool { return !admits(pin.Versions, v) })
		if len(admitted) > 0 && (len(admitted) < len(releases) || deciding == nil) {
			deciding, releases = append(deciding, pin), admitted
			if pin.Source != graph.Required {
				break
			}
		}
	}
	return deciding, releases
}

// candidateReleases adds the versions that pins name to the known releases, so that a pin on any other is understood.
func candidateReleases(pins []graph.Pin) []*version.Version {
	names := slices.Clone(coreReleases)
	for _, pin := range pins {
		for clause := range strings.SplitSeq(pin.Versions, ",") {
			names = append(names, strings.TrimLeft(clause, "<>=! "))
		}
	}
	var candidates []*version.Version
	for _, name := range names {
		if v, err := version.NewVersion(name); err == nil {
			candidates = append(candidates, v.Core())
			// An exclusive bound needs a release above it. Those in the affected range are all listed.
			next, err := version.NewVersion(fmt.Sprintf("%d.%d.%d", v.Segments()[0], v.Segments()[1], v.Segments()[2]+1))
			if err == nil && !isAffectedCore(next) {
				candidates = append(candidates, next)
			}
		}
	}
	return candidates
}

// admits takes a clause that it cannot read, such as "*", to admit everything. A prerelease counts as its release.
func admits(versions string, release *version.Version) bool {
	for clause := range strings.SplitSeq(versions, ",") {
		clause, _, _ = strings.Cut(strings.Replace(clause, "==", "=", 1), "-")
		if constraint, err := version.NewConstraint(clause); err == nil && !constraint.Check(release) {
			return false
		}
	}
	return true
}

func isAffectedCore(release *version.Version) bool { return admits(AffectedCores, release) }

// LoadedInsteadOf returns the copy that Ansible finds whatever is installed for a requirement.
func LoadedInsteadOf(required graph.Pin, pins []graph.Pin) (graph.Pin, bool) {
	i := slices.IndexFunc(pins, func(other graph.Pin) bool {
		return required.Source == graph.Required && other.Collection == required.Collection &&
			(other.Source == graph.Vendored || other.Source == graph.Bundled && required.StrayInstall.File != nil)
	})
	if i < 0 {
		return graph.Pin{}, false
	}
	return pins[i], true
}

// MayAgree reports whether some release satisfies both pins. A copy whose version cannot be read may be any.
func MayAgree(required, loaded graph.Pin) bool {
	if loaded.Source == graph.Vendored {
		release, err := version.NewVersion(loaded.Versions)
		return err != nil || admits(required.Versions, release.Core())
	}
	return slices.ContainsFunc(candidateReleases([]graph.Pin{required, loaded}), func(release *version.Version) bool {
		return admits(required.Versions, release) && admits(loaded.Versions, release)
	})
}
