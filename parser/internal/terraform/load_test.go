package terraform

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/source"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

type files map[string]string

func open(t testing.TB, project files) *source.Tree {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range project {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	tree, err := source.Open(fsys, ".", nil)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func load(t testing.TB, project files, options Options) *graph.Graph {
	t.Helper()
	tree := open(t, project)
	runs, err := NewLoader(tree, options).Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	g := &graph.Graph{Runs: runs}
	tree.Fill(g)
	return g
}

func loadClean(t *testing.T, project files) *graph.Graph {
	t.Helper()
	g := load(t, project, Options{})
	for _, problem := range g.Problems {
		t.Fatalf("%s: %s", problem.At.File.Path, problem.Cause)
	}
	return g
}

// describe lists the runs with their owners and arguments, then the gaps and the broken files.
func describe(g *graph.Graph) string {
	var lines []string
	for _, run := range g.Runs {
		lines = append(lines, strings.TrimSpace("run "+run.Entry+" "+run.Target))
		for _, owner := range run.Owners {
			line := owner.Name
			if owner.When == graph.Never {
				line += " never"
			} else if owner.When != nil {
				line += " maybe"
			}
			for _, name := range slices.Sorted(maps.Keys(owner.Args)) {
				line += fmt.Sprintf(" %s=%v", name, owner.Args[name].Value)
			}
			lines = append(lines, line)
		}
	}
	for _, gap := range g.Gaps {
		lines = append(lines, gap.Kind+" "+gap.Name)
	}
	for _, problem := range g.Problems {
		line, _ := problem.At.File.Line(problem.At.Start)
		lines = append(lines, fmt.Sprintf("broken %s:%d", problem.At.File.Path, line))
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestVarFileOption(t *testing.T) {
	project := files{
		"main.tf":      "variable \"a\" {}\nresource \"t\" \"r\" { v = var.a }",
		"one.tfvars":   "a = 1",
		"two.tfvars":   "a = 2",
		"other.tfvars": "a = 3",
	}
	got := describe(load(t, project, Options{VarFiles: []string{"two.tfvars", "one.tfvars"}}))
	if want := "run . two.tfvars, one.tfvars\nt.r v=\"1\"\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if _, err := NewLoader(open(t, project), Options{VarFiles: []string{"lost.tfvars"}}).Load(t.Context()); err == nil || !strings.Contains(err.Error(), "lost.tfvars") {
		t.Errorf("a missing variable file gives %v", err)
	}
}

func TestPossibleFreesSwitches(t *testing.T) {
	g := load(t, files{"main.tf": `
variable "on" { default = false }
variable "name" { default = "x" }
resource "t" "r" {
  count = var.on ? 1 : 0
  v     = var.name
}`}, Options{Possible: true})
	if got, want := describe(g), "run .\nt.r never v=\"x\"\nt.r[0] maybe v=\"x\"\nrun .\nt.r[0] maybe v=\"x\"\n"; got != want || !g.Runs[1].Hypothetical {
		t.Errorf("got\n%swant, with the second run hypothetical,\n%s", got, want)
	}
}

func TestReferencesToOneObjectAreOneSymbol(t *testing.T) {
	g := loadClean(t, files{
		"main.tf": `
module "net" {
  source   = "./net"
  for_each = toset(["a", "b"])
}
module "user" {
  source = "./user"
  id     = module.net["a"].id
}
locals { ids = [for m in module.net : m.id] }
resource "t" "same" { v = local.ids[0] }
resource "t" "other" { v = local.ids[1] }`,
		"net/main.tf":  "resource \"vpc\" \"this\" { count = 1 }\noutput \"id\" { value = try(one(vpc.this[*].id), null) }",
		"user/main.tf": "variable \"id\" {}\nresource \"t\" \"inner\" { v = var.id }",
	})
	owners := g.Runs[0].Owners
	inner, same, other := owners[2].Args["v"], owners[3].Args["v"], owners[4].Args["v"]
	if graph.Compare(inner.Value, same.Value) != graph.Same || graph.Compare(inner.Value, other.Value) != graph.Undecided {
		t.Errorf("wrong identities in\n%s", describe(g))
	}
	if got := inner.Origins[0]; got.Name != "var.id" || got.At.Text() != `module.net["a"].id` {
		t.Errorf("the nearest origin is %s at %q", got.Name, got.At.Text())
	}
	if chain := owners[2].Chain(); len(chain) != 2 || chain[1].At.Text() != `module "user"` {
		t.Errorf("the chain is %v", chain)
	}
}

func TestSecretsAreHidden(t *testing.T) {
	g := loadClean(t, files{
		"main.tf": `
variable "given" {
  sensitive = true
  default   = "SECRET"
}
locals {
  passed = "SECRET"
  text   = "SECRET"
}
module "m" {
  source = "./m"
  key    = local.passed
}
resource "local_file" "f" {
  filename = "out/${var.given}"
  content  = "${local.text} SECRET"
}
resource "t" "r" {
  a = { k = sensitive("SECRET") }
  b = [for x in [var.given] : { (x) = 1 }]
}`,
		"terraform.tfvars": `given = "SECRET"`,
		"m/main.tf":        "variable \"key\" { sensitive = true }\nresource \"t\" \"r\" { v = upper(var.key) }",
	})
	shown := describe(g)
	for _, owner := range g.Runs[0].Owners {
		for _, arg := range owner.Args {
			for _, origin := range arg.Origins {
				shown += origin.Value.String()
			}
		}
		for _, claim := range owner.Claims {
			shown += claim.Resource.String() + claim.Demand.String() + claim.Says
		}
	}
	if strings.Contains(shown, "SECRET") {
		t.Errorf("a secret shows in %s", shown)
	}
	hidden := 0
	for _, span := range g.Secrets {
		hidden += strings.Count(span.Text(), "SECRET")
	}
	if hidden != 6 {
		t.Errorf("%d of the 6 secrets in the source are hidden", hidden)
	}
}

func TestLocalFileClaims(t *testing.T) {
	g := loadClean(t, files{
		"env/main.tf": `module "m" { source = "../m" }`,
		"m/main.tf": `
resource "local_file" "a" {
  filename        = "out/../a"
  content         = "x"
  file_permission = "644"
}
resource "local_sensitive_file" "b" {
  filename       = "${path.module}/b"
  content_base64 = "eA=="
}`,
	})
	var got []string
	for _, owner := range g.Runs[0].Owners {
		for _, claim := range owner.Claims {
			demand, _ := claim.Demand.Text()
			got = append(got, fmt.Sprint(claim.Resource.Scope, ":", claim.Resource, " ", claim.Aspect, " ", demand))
		}
	}
	want := []string{
		"localhost:/<project>/env/a exists file", "localhost:/<project>/env/a content x",
		"localhost:/<project>/m/b exists file", "localhost:/<project>/m/b content x",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestProviderSettingFollowsAliasesIntoModules(t *testing.T) {
	tree := open(t, files{
		"main.tf": `
provider "aws" { region = "home" }
provider "aws" {
  alias  = "far"
  region = "away"
}
module "inherits" { source = "./m" }
module "mapped" {
  source    = "./m"
  providers = { aws = aws.far }
}`,
		"m/main.tf": `resource "aws_vpc" "this" {}`,
	})
	l := NewLoader(tree, Options{})
	r := l.newRun(t.Context(), &graph.Run{Entry: "."})
	r.dependencies, r.modules = map[string]bool{}, map[string]func() *syntax.Module{}
	root := r.newScope(l.module("."), nil, &graph.Step{})
	for i, want := range []string{"home", "away"} {
		child := root.expand(root.module.Applied[i]).instances[0].enter()
		if got := child.expand(child.module.Applied[0]).instances[0].providerSetting("region"); !got.Is(want) {
			t.Errorf("the region is %v, want %s", got, want)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	project := files{"module/main.tf": `
variable "queues" { type = map(object({ delay = optional(number, 0), tags = optional(map(string), {}) })) }
variable "prefix" {}
locals { tags = { Owner = var.prefix } }
resource "aws_sqs_queue" "this" {
  for_each = { for name, queue in var.queues : name => queue if queue.delay < 60 }
  name     = "${var.prefix}-${each.key}"
  tags     = merge(local.tags, each.value.tags)
  dynamic "policy" {
    for_each = each.value.tags
    content { name = try(policy.value, policy.key) }
  }
}`}
	for i := range 200 {
		project[fmt.Sprintf("root%d/main.tf", i)] = `
variable "prefix" {}
module "queues" {
  source = "../module"
  prefix = var.prefix
  queues = { for i in range(10) : "q${i}" => { tags = { Index = i } } }
}`
	}
	b.ReportAllocs()
	for b.Loop() {
		load(b, project, Options{})
	}
}

func TestEverySpellingOfALocalSourceHasItsFolderParsed(t *testing.T) {
	for address, want := range map[string]bool{
		`"."`: true, `".."`: true, `"./x"`: true, `"../x"`: true, `".\\x"`: true,
		`var.x`: true, `local.x`: true, `"${var.x}/y"`: true,
		`"acme/vpc/aws"`: false, `".hidden"`: false,
	} {
		if got := mayCallLocally("source = " + address); got != want {
			t.Errorf("source = %s: got %v, want %v", address, got, want)
		}
	}
}
