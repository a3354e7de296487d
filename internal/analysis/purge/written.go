package purge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var (
	// reference matches a value that is one variable or field and no more, and gives the last name in it.
	reference = lazy.Regexp(`^["']?\{\{\s*(?:[\w.\[\]'"]*[.\['"])?(\w+)['"\]]*\s*(?:\|\s*(?:list|d(?:efault)?\(omit\))\s*)*\}\}["']?$`)
	emptyList = lazy.Regexp(`^(&\S+\s+)?\[\s*\]$`)
	// defaultsFile matches where an empty list stands for "not set yet".
	defaultsFile = lazy.Regexp(`(^|/)(defaults/|group_vars/all\b)`)
)

// IsWrittenEmpty reports whether a purge's allow-list is a [] that the author wrote for this very use, however many
// variables and fields pass it on. A default is not, nor is a list that a filter has emptied.
func IsWrittenEmpty(g *graph.Graph, claim *graph.Claim) bool {
	if claim.Purge.Deletes != nil {
		// What a listing spares is mostly a variable that many uses share, so only a field of the loop's item counts.
		field := regexp.MustCompile(`\b` + regexp.QuoteMeta(claim.Purge.List) + `\.(\w+)\s*(\|\s*d(efault)?\()?`)
		return slices.ContainsFunc(field.FindAllStringSubmatch(claim.Owner.Body.Text(), -1), func(use []string) bool {
			return len(claim.Purge.ListOrigins) == 0 && use[2] == "" && hasEmptyField(g, use[1])
		})
	}
	for _, arg := range claim.Owner.Args {
		if arg.At == claim.At {
			return leadsToEmpty(g, arg.ValueAt.Text(), arg.Origins)
		}
	}
	return false
}

// leadsToEmpty follows a value through the variables that only pass it on.
func leadsToEmpty(g *graph.Graph, value string, origins []graph.Origin) bool {
	found := reference().FindStringSubmatch(value)
	if found == nil {
		return false
	}
	i := slices.IndexFunc(origins, func(origin graph.Origin) bool {
		items, isList := origin.Value.Items()
		return isList && len(items) == 0
	})
	if i < 0 {
		return hasEmptyField(g, found[1])
	}
	_, value, _ = strings.Cut(origins[i].At.Text(), ":")
	if value = strings.TrimSpace(value); emptyList().MatchString(value) {
		return !defaultsFile().MatchString(origins[i].At.File.Path)
	}
	return leadsToEmpty(g, value, origins[i+1:])
}

// hasEmptyField looks for a nested key, since the graph has no place for a value inside a variable.
func hasEmptyField(g *graph.Graph, name string) bool {
	field := regexp.MustCompile(`[ {,]["']?` + name + `["']?:\s*\[\s*\]`)
	for _, file := range g.Files {
		if strings.Contains(file.Text, name) && field.MatchString(file.Text) {
			return true
		}
	}
	return false
}
