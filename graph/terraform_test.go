package graph_test

import (
	"strings"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

func TestIgnoreChangesCoversAPath(t *testing.T) {
	for _, c := range []struct {
		entry, path     string
		reaches, covers bool
	}{
		{"", "tags", true, true},
		{"tags", "tags Name", true, true},
		{"tags Name", "tags", true, false},
		{"tags Name", "tags Team", false, false},
		{"tags 2024", "tags Name", false, false},
		{"versioning 0", "versioning", true, true},
		{"spec 0 replicas", "spec replicas", true, true},
		{"spec 0 replicas", "spec 0 replicas", true, true},
		{"rule 0 port", "rule 1 port", false, false},
		{"container 1 image", "container * image", true, true},
		{"container image", "container * name", false, false},
	} {
		lifecycle, path := &graph.Lifecycle{Ignored: []graph.Ignored{{Path: strings.Fields(c.entry)}}}, strings.Fields(c.path)
		if reaches, covers := lifecycle.Ignoring(path...) != nil, lifecycle.Ignores(path...); reaches != c.reaches || covers != c.covers {
			t.Errorf("%q on %q: reaches %t and covers %t", c.entry, c.path, reaches, covers)
		}
	}
}
