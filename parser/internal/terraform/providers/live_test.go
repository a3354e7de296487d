package providers

import (
	"strings"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

// A set that nothing could own would have every member reported.
func TestEachInlineSetHasAnAddingType(t *testing.T) {
	t.Parallel()
	for kind := range table() {
		for _, set := range InlineSets(kind) {
			if len(set.AddingTypes) == 0 {
				t.Errorf("nothing adds to %v of %s", set.Path, kind)
			}
		}
	}
}

func TestAnyRecordDescribesALiveObject(t *testing.T) {
	t.Parallel()
	for kind, r := range table() {
		values := map[string]graph.Value{}
		for name := range strings.FieldsSeq(strings.ReplaceAll(r.name+" "+r.link+" "+r.per+" name policy manifest", "|", " ")) {
			values[name] = graph.Text("a")
		}
		if object := Live(kind, graph.Map(values)); (object.Store != nil) != r.holdsData {
			t.Errorf("%s has the store %v", kind, object.Store)
		}
	}
}
