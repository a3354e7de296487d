package settings

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// bundles is the kubernetes.core inside the ansible package, from ansible-build-data up to 14.3.1. A row covers the
// minor releases first to last of one major release.
var bundles = []struct {
	major, first, last int
	core               string
}{
	{3, 0, 0, "1.1.1"}, {3, 1, 2, "1.2.0"}, {3, 3, 4, "1.2.1"},
	{4, 0, 10, "1.2.1"},
	{5, 0, 0, "2.2.1"}, {5, 1, 2, "2.2.2"}, {5, 3, 5, "2.2.3"}, {5, 6, 7, "2.3.0"}, {5, 8, 9, "2.3.1"}, {5, 10, 10, "2.3.2"},
	{6, 0, 0, "2.3.1"}, {6, 1, 7, "2.3.2"},
	{7, 0, 2, "2.3.2"}, {7, 3, 7, "2.4.0"},
	{8, 0, 7, "2.4.0"},
	{9, 0, 2, "2.4.0"}, {9, 3, 3, "2.4.1"}, {9, 4, 13, "2.4.2"},
	{10, 0, 0, "3.1.0"}, {10, 1, 7, "3.2.0"},
	{11, 0, 1, "5.0.0"}, {11, 2, 4, "5.1.0"}, {11, 5, 5, "5.2.0"}, {11, 6, 9, "5.3.0"}, {11, 10, 10, "5.4.0"}, {11, 11, 13, "5.4.1"},
	{12, 0, 1, "6.1.0"}, {12, 2, 3, "6.2.0"},
	{13, 0, 3, "6.2.0"}, {13, 4, 6, "6.3.0"}, {13, 7, 8, "6.4.0"},
	{14, 0, 1, "6.4.0"}, {14, 2, 3, "6.5.0"},
}

const specifierClause = `[<>=!~]=*[ \t]*\d[\w.*]*`

var (
	pythonFile = lazy.Regexp(`^(.*(requirements|constraints).*\.txt|pyproject\.toml|Pipfile|setup\.cfg)$`)
	// The two ways to name the package: ansible>=9,<10 as pip does, and ansible = "^9" as Poetry and Pipenv do.
	ansiblePackage = []func() *regexp.Regexp{
		lazy.Regexp(`(?im)^(?:[^#\n]*["'= \t])?(ansible(?:\[[\w, -]*\])?[ \t(]*(` +
			specifierClause + `(?:[ \t]*,[ \t]*` + specifierClause + `)*))`),
		lazy.Regexp(`(?im)^[ \t]*("?ansible"?[ \t]*=[ \t]*(?:\{[^}\n]*version[ \t]*=[ \t]*)?["']([^"'\n]+)["'])`),
	}
	clauseParts = lazy.Regexp(`^([<>=!~^]*)(\d+(?:\.\d+)*)(\.\*)?`)
)

func bundled(tree *source.Tree, dir string) []graph.Pin {
	var pins []graph.Pin
	for _, name := range tree.List(dir) {
		if !pythonFile().MatchString(name) {
			continue
		}
		file, err := tree.Read(path.Join(dir, name))
		if err != nil {
			continue // Ansible does not read these files, so they are never a parse error
		}
		for _, pattern := range ansiblePackage {
			for _, match := range pattern().FindAllStringSubmatchIndex(file.Text, -1) {
				if versions := bundledCore(file.Text[match[4]:match[5]]); versions != "" {
					at := graph.Span{File: file, Start: match[2], End: match[3]}
					pins = append(pins, graph.Pin{Collection: kubernetesCore, Source: graph.Bundled, Versions: versions, At: at})
				}
			}
		}
	}
	return pins
}

// bundledCore returns the range of kubernetes.core in the ansible releases that a Python specifier admits, or "".
func bundledCore(specifier string) string {
	admitted, named := pythonConstraints(specifier)
	if admitted == nil {
		return ""
	}
	var cores []*version.Version
	for _, row := range bundles {
		for minor := row.first; minor <= row.last; minor++ {
			isAdmittedPatch := func(v *version.Version) bool {
				return v.Segments()[0] == row.major && v.Segments()[1] == minor && admitted.Check(v)
			}
			if admitted.Check(release(row.major, minor)) || slices.ContainsFunc(named, isAdmittedPatch) {
				cores = append(cores, version.Must(version.NewVersion(row.core)))
			}
		}
	}
	newest := bundles[len(bundles)-1]
	future := release(newest.major, newest.last+1)
	admitsFuture := admitted.Check(future) ||
		slices.ContainsFunc(named, func(v *version.Version) bool { return v.GreaterThan(future) && admitted.Check(v) })
	if cores == nil {
		if admitsFuture {
			return ">=" + newest.core
		}
		return ""
	}
	lowest, highest := slices.MinFunc(cores, (*version.Version).Compare), slices.MaxFunc(cores, (*version.Version).Compare)
	switch {
	case admitsFuture:
		return ">=" + lowest.String()
	case lowest.Equal(highest):
		return lowest.String()
	}
	return ">=" + lowest.String() + ",<=" + highest.String()
}

func release(major, minor int) *version.Version {
	return version.Must(version.NewVersion(fmt.Sprintf("%d.%d.0", major, minor)))
}

// pythonConstraints translates a specifier of pip or Poetry, and also returns the versions that it names.
func pythonConstraints(specifier string) (admitted version.Constraints, named []*version.Version) {
	var clauses []string
	for clause := range strings.SplitSeq(strings.Join(strings.Fields(specifier), ""), ",") {
		parts := clauseParts().FindStringSubmatch(clause)
		if parts == nil || strings.Contains(clause, "|") {
			return nil, nil
		}
		bound, err := version.NewVersion(parts[2])
		if err != nil {
			return nil, nil
		}
		named = append(named, bound)
		clauses = append(clauses, translate(parts[1], bound, parts[3] != ""))
	}
	admitted, err := version.NewConstraint(strings.Join(clauses, ","))
	if err != nil {
		return nil, nil
	}
	return admitted, named
}

func translate(operator string, bound *version.Version, wildcard bool) string {
	text, segments := bound.Original(), bound.Segments()
	isExact := strings.Trim(operator, "=") == ""
	switch {
	case isExact && wildcard:
		return "~>" + text + ".0"
	case isExact:
		return "=" + text
	case operator == "~=":
		return "~>" + text
	case operator == "^", operator == "~" && !strings.Contains(text, "."):
		return fmt.Sprintf(">=%s,<%d", text, segments[0]+1)
	case operator == "~":
		return "~>" + bound.String()
	}
	return operator + text
}
