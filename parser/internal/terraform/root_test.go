package terraform

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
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

func TestStateBlocks(t *testing.T) {
	const want = `moved t.old t.r[0]
moved module.m["a"].t.a module.m["a"].module.n["k"].t.b
moved  t.x
removed module.gone true
removed module.m["a"].t.c false
import module.m["a"].t.b[1] "id-1"
unreadable moved block`
	for notation, project := range map[string]files{
		"native": {"main.tf": `
moved {
  from = t.old
  to   = t.r[0]
}
moved {
  from = t
  to   = t.x
}
removed {
  from = module.gone
  lifecycle { destroy = false }
}
import {
  for_each = { a = "id-1" }
  to       = module.m[each.key].t.b[1]
  id       = each.value
}
module "m" {
  source   = "./m"
  for_each = { a = 1 }
}`, "m/main.tf": "moved {\n  from = t.a\n  to = module.n[\"k\"].t.b\n}\nremoved { from = t.c }"},
		"JSON": {"main.tf.json": `{
"moved": [{"from": "t.old", "to": "t.r[0]"}, {"from": "t", "to": "t.x"}],
"removed": {"from": "module.gone", "lifecycle": {"destroy": false}},
"import": {"for_each": {"a": "id-1"}, "to": "module.m[each.key].t.b[1]", "id": "${each.value}"},
"module": {"m": {"source": "./m", "for_each": {"a": 1}}}}`,
			"m/main.tf.json": `{"moved": {"from": "t.a", "to": "module.n[\"k\"].t.b"}, "removed": {"from": "t.c"}}`},
	} {
		g := loadClean(t, project)
		var got []string
		note := func(at graph.Span, values ...any) {
			got = append(got, strings.TrimSpace(fmt.Sprintln(append([]any{strings.Trim(at.Text(), `"`)}, values...)...)))
		}
		for _, moved := range g.Runs[0].Moved {
			note(moved.At, moved.From, moved.To)
		}
		for _, removed := range g.Runs[0].Removed {
			note(removed.At, removed.From, removed.Forgets)
		}
		for _, imported := range g.Runs[0].Imports {
			note(imported.At, imported.To, imported.ID)
		}
		for _, gap := range g.Gaps {
			got = append(got, gap.Kind)
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(strings.SplitSeq(want, "\n"))) {
			t.Errorf("%s: got\n%s", notation, strings.Join(got, "\n"))
		}
	}
}

func TestBackends(t *testing.T) {
	const s3 = "terraform {\n  backend \"s3\" {\n    key = \"a/b\"\n    secret_key = \"canary\"\n  }\n}\n"
	for want, project := range map[string]files{
		`s3 key="a/b" secret_key=(hidden)`:                 {"main.tf": s3, "versions.tf": "terraform {}"},
		`local path="x"`:                                   {"main.tf": strings.ReplaceAll(s3, "canary", ""), "override.tf": "terraform {\n  backend \"local\" { path = \"x\" }\n}"},
		`pg conn_str=(hidden)`:                             {"main.tf.json": `{"terraform": {"backend": {"pg": {"conn_str": "password=canary"}}}}`},
		`cloud token=(hidden) workspaces=[{name: "live"}]`: {"main.tf.json": `{"terraform": {"cloud": {"token": "canary", "workspaces": {"name": "live"}}}}`},
		`http address=(hidden)`:                            {"main.tofu": "locals { p = \"canary\" }\nterraform {\n  backend \"http\" { address = \"https://u:${local.p}@h\" }\n}"},
	} {
		g := loadClean(t, project)
		backend := g.Runs[0].Backend
		got := backend.Type
		for _, name := range slices.Sorted(maps.Keys(backend.Args)) {
			got += fmt.Sprintf(" %s=%v", name, backend.Args[name].Value)
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for _, file := range g.Files {
			at := strings.Index(file.Text, "canary")
			if at >= 0 && !slices.ContainsFunc(g.Secrets, func(s graph.Span) bool { return s.Contains(graph.Span{File: file, Start: at, End: at}) }) {
				t.Errorf("%s: the credential's source is not hidden", want)
			}
		}
	}
	if backend := loadClean(t, files{"main.tf": `module "m" { source = "./m" }`, "m/main.tf": s3}).Runs[0].Backend; backend != nil {
		t.Errorf("a called module's backend is taken for the root's: %v", backend)
	}
}

func TestResolver(t *testing.T) {
	g := loadClean(t, files{
		"main.tf":          "variable \"sizes\" {}\nlocals { size = var.sizes.web }\nmodule \"m\" {\n  source = \"./m\"\n  size = local.size\n}\ndata \"d\" \"all\" { v = var.sizes }\nresource \"t\" \"db\" { v = var.sizes.db }",
		"m/main.tf":        "variable \"size\" {}\nresource \"t\" \"r\" {\n  disk { size = var.size }\n}",
		"terraform.tfvars": "sizes = { web = 1, db = 2 }",
	})
	run := g.Runs[0]
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			query := graph.Query{Address: run.Owners[0].Address, Path: []any{"disk", 0, "size"}}
			d := run.Resolver.Define(query)
			got := []string{d.At.Text(), d.Literal}
			for _, origin := range d.Via {
				got = append(got, origin.Name)
			}
			for _, reader := range run.Resolver.Readers(query, d.ValueAt) {
				got = append(got, reader.Address.String())
			}
			want := []string{"web = 1", "1", "var.size", "local.size", "var.sizes", "data.d.all", "module.m.t.r"}
			if !slices.Equal(got, want) || d.At.File != g.Files["terraform.tfvars"] {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
	both.Wait()
}
