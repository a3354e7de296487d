package ownership_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/internal/analysis/ownership"
	"github.com/driftvet/driftvet/parser"
)

func TestATaskThatActsOnceIsAnOwner(t *testing.T) {
	t.Parallel()
	const once = `- hosts: all
  tasks:
    - {stat: {path: /etc/tls.key}, register: key}
    - {name: Place, copy: {dest: /etc/tls.key, content: a}, when: not key.stat.exists}
`
	g, err := parser.Load(t.Context(), fstest.MapFS{"site.yml": {Data: []byte(once)}}, parser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	index := ownership.New(g)
	found := index.At("site.yml", strings.Index(once, "Place"))
	if len(found) != 1 || len(index.Owners(found[0].Resource)) != 1 || found[0].Owner.Claims[0].When != "not key.stat.exists" {
		t.Errorf("got %+v", found)
	}
}
