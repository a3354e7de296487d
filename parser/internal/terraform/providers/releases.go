package providers

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/driftvet/driftvet/internal/base/lazy"
)

// releases are those of a provider in which a fact holds: the first, and the first in which it no longer does. Either
// may be empty.
type releases struct{ from, before string }

// include reports whether the release that init would install for an instance is among them.
func (r releases) include(in Instance) bool {
	return r != releases{} && (r.from == "" || reaches(in.Versions(), r.from)) && (r.before == "" || !reaches(in.Versions(), r.before))
}

var (
	majorOnly    = lazy.Regexp(`^\s*~>\s*\d+\s*$`)
	namedRelease = lazy.Regexp(`\d[\d.]*`)
)

// reaches reports whether the newest release that some constraints allow is this one or a later one.
func reaches(constraints []string, release string) bool {
	least := version.Must(version.NewVersion(release))
	var all version.Constraints
	// If any release from there on is allowed, it is that one, or one at or right after a bound.
	candidates := []*version.Version{least}
	for text := range strings.SplitSeq(strings.Join(constraints, ","), ",") {
		if majorOnly().MatchString(text) {
			text = strings.TrimSpace(text) + ".0" // for a provider, ~> 6 stays below 7
		}
		constraint, err := version.NewConstraint(text)
		bound, boundErr := version.NewVersion(namedRelease().FindString(text))
		if err != nil || boundErr != nil {
			continue
		}
		parts := bound.Segments()
		next := version.Must(version.NewVersion(fmt.Sprintf("%d.%d.%d", parts[0], parts[1], min(parts[2], math.MaxInt32)+1)))
		all, candidates = append(all, constraint...), append(candidates, bound, next)
	}
	return slices.ContainsFunc(candidates, func(v *version.Version) bool { return !v.LessThan(least) && all.Check(v) })
}
