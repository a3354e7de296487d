package graph_test

import (
	"testing"

	"github.com/driftvet/driftvet/graph"
)

func TestReadable(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"app.dir":                          "app.dir",
		"item.path|dirname":                "item.path|dirname",
		"users|map|flatten":                "users|...",
		"map|flatten|map":                  "...",
		"one of several":                   "...",
		"choice|dirname":                   "...",
		"==":                               "...",
		"for[...]":                         "...",
		"reverse(...)[...]":                "reverse(...)[...]",
		"vault value":                      "vault value",
		"lookup env":                       "lookup('env', ...)",
		`module.kms["{{ each.key }}"].arn`: "module.kms[...].arn",
	} {
		if got := graph.Readable(graph.Display("/srv/" + graph.Symbol(graph.Input, name))); got != "/srv/{{ "+want+" }}" {
			t.Errorf("%s is shown as %s, want %s", name, got, want)
		}
	}
	const written = `Install {{ name | default('x') }} for {{ users|join(' ') }}`
	if got := graph.Readable(written); got != written {
		t.Errorf("a task's name became %s", got)
	}
}
