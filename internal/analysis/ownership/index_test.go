package ownership_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/internal/analysis/ownership"
	"github.com/driftvet/driftvet/parser"
)

const playbook = `- hosts: all
  tasks:
    - name: Both
      file: {path: "{{ item }}", mode: "0600"}
      loop: [/b, /a]
    - name: One
      file: {path: /a, owner: root}
    - name: Quiet
      file: {path: "/{{ 'Z' | lower }}", owner: root}
      no_log: true
    - name: Unknown
      file: {path: "{{ somewhere }}", state: directory}
    - name: Also unknown
      file: {path: "{{ somewhere }}", state: directory}
`

func TestAt(t *testing.T) {
	t.Parallel()
	g, err := parser.Load(t.Context(), fstest.MapFS{"site.yml": {Data: []byte(playbook)}}, parser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	index := ownership.New(g)
	for cursor, want := range map[string][]string{
		"loop:":     {"/a: Both", "/a: One", "/b: Both"},
		"Quiet":     {"file:(hidden): Quiet"},
		"somewhere": {"{{ somewhere }}: Unknown"},
		"hosts":     nil,
	} {
		var got []string
		for _, found := range index.At("site.yml", strings.Index(playbook, cursor)) {
			for _, owner := range index.Owners(found.Resource) {
				got = append(got, found.Resource.String()+": "+owner.Name)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("at %s: got %q, want %q", cursor, got, want)
		}
	}
}
