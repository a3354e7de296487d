package terraform

import (
	"slices"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

func TestAddressesAndVarFiles(t *testing.T) {
	project := files{
		"app/main.tf":         "variable \"n\" {}\nmodule \"m\" {\n  source = \"./m\"\n  for_each = { \"a.b\" = 1 }\n}\nresource \"t\" \"open\" { count = var.n }",
		"app/m/main.tf":       `resource "t" "r" { count = 1 }`,
		"app/env/prod.tfvars": "n = 1",
	}
	runs := loadClean(t, project).Runs
	inner, open := runs[0].Owners[0], runs[0].Owners[1]
	want := graph.Address{{Type: graph.ModuleCall, Name: "m", Key: "a.b", Quoted: true}, {Type: "t", Name: "r", Key: "0"}}
	if !slices.Equal(inner.Address, want) || !slices.Equal(inner.Via.Address, want[:1]) || inner.Address.String() != inner.Name {
		t.Errorf("%s has the address %#v, through %#v", inner.Name, inner.Address, inner.Via.Address)
	}
	if graph.Known(open.Address.Last().Key) || open.Address.String() != open.Name {
		t.Errorf("%s has the address %#v", open.Name, open.Address)
	}
	given := []string{"app/env/prod.tfvars"}
	named := load(t, project, Options{VarFiles: given}).Runs[0]
	if runs[0].VarFiles != nil || !slices.Equal(runs[1].VarFiles, given) || !slices.Equal(named.VarFiles, given) {
		t.Errorf("the variable files are %q, %q and %q", runs[0].VarFiles, runs[1].VarFiles, named.VarFiles)
	}
}
