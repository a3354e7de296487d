package terraform

import (
	"fmt"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

// knownResults pairs expressions with their JSON. The integration test has OpenTofu confirm each row.
var knownResults = [][2]string{
	{`"a${1 + 2 * 3}-${true}"`, `"a7-true"`},
	{`7 % 4 - -1`, `4`},
	{`1 == "1"`, `false`},
	{`"2" < 10 && !(3 >= 4)`, `true`},
	{`null != null || false`, `false`},
	{`"%{ for x in [1, 2] }${x},%{ endfor }%{ if false }a%{ else }b%{ endif }"`, `"1,2,b"`},
	{`[for i, x in ["a", "b", "c"] : upper(x) if i != 1]`, `["A","C"]`},
	{`{ for x in ["ab", "ac", "b"] : substr(x, 0, 1) => x... }`, `{"a":["ab","ac"],"b":["b"]}`},
	{`[for k, v in toset(["b", "a", "b"]) : "${k}${v}"]`, `["aa","bb"]`},
	{`[{ a = [1] }, { a = [2] }][*].a[0]`, `[1,2]`},
	{`{ a = 1 }[*].a`, `[1]`},
	{`null[*]`, `[]`},
	{`try({ a = 1 }.b, [][0], tonumber("x"), "d")`, `"d"`},
	{`try([{}.a], "d")`, `"d"`},
	{`try(null, "d")`, `null`},
	{`[can(regex("^a", "ab")), can(regex("^b", "ab")), can("${null}x")]`, `[true,false,false]`},
	{`[one([]), one(["a"]), try(one([1, 2]), "many")]`, `[null,"a","many"]`},
	{`coalesce(null, "", "b")`, `"b"`},
	{`coalescelist([], ["a"])`, `["a"]`},
	{`compact(["a", "", null, "b"])`, `["a","b"]`},
	{`merge([{ a = 1, b = 1 }, null, { b = 2 }]...)`, `{"a":1,"b":2}`},
	{`[lookup({ a = 1 }, "a", 2), lookup({ a = 1 }, "b", 2), lookup({ a = null }, "a", 2)]`, `[1,2,null]`},
	{`flatten([1, [2, [3]], []])`, `[1,2,3]`},
	{`distinct(concat(["a"], ["b", "a"]))`, `["a","b"]`},
	{`[length("héé"), length({ a = 1 }), length([])]`, `[3,1,0]`},
	{`zipmap(keys({ b = 1, a = 2 }), values({ b = 1, a = 2 }))`, `{"a":2,"b":1}`},
	{`[element(["a", "b"], 3), slice([1, 2, 3], 1, 2)]`, `["b",[2]]`},
	{`[contains(["a"], "a"), contains(["a"], "b"), alltrue([]), anytrue([false, true])]`, `[true,false,true,true]`},
	{`[replace("a.b", ".", "-"), replace("a12", "/(\\d)/", "_$1")]`, `["a-b","a_1_2"]`},
	{`format("%s-%03d", "a", 7)`, `"a-007"`},
	{`formatlist("%s!", ["a", "b"])`, `["a!","b!"]`},
	{`join("/", sort(split(",", "b,a")))`, `"a/b"`},
	{`jsondecode("{\"a\": [1.5]}").a`, `[1.5]`},
	{`[range(3), max(1, 2), tostring(1), tobool("true")]`, `[[0,1,2],2,"1",true]`},
	{`[basename("a/b.c"), dirname("a/b.c"), startswith("ab", "a"), base64encode("a")]`, `["b.c","a",true,"YQ=="]`},
	{`[cidrsubnet("10.1.2.0/16", 4, 15), cidrsubnet("fd00::/56", 8, 162), cidrhost("10.1.2.0/24", 5)]`, `["10.1.240.0/20","fd00:0:0:a2::/64","10.1.2.5"]`},
	{`yamldecode("a: &x [1, '2', yes, ~, 1.5, 10.0.0.0/8]\nb: *x").b`, `[1,"2",true,null,1.5,"10.0.0.0/8"]`},
	{`[base64decode("YQ=="), pathexpand("a/b"), formatdate("YYYY", timeadd("2020-12-31T23:00:00Z", "2h"))]`, `["a","a/b","2021"]`},
	{`setproduct(["a"], ["b", "c"])`, `[["a","b"],["a","c"]]`},
	{`[setsubtract(["a", "b"], ["a"]), setintersection(["a", "b"], ["b", "c"]), setunion(["b"], ["a"])]`, `[["b"],["b"],["a","b"]]`},
}

func TestKnownExpressions(t *testing.T) {
	for _, row := range knownResults {
		if got := evaluate(t, "jsonencode("+row[0]+")")[0]; !got.Is(row[1]) {
			t.Errorf("%s = %v, want %s", row[0], got, row[1])
		}
	}
}

// evaluate returns the values of expressions in one module, where var.a and var.b are unset.
func evaluate(t *testing.T, expressions ...string) []graph.Value {
	t.Helper()
	text := "variable \"a\" {}\nvariable \"b\" {}\n"
	for i, expression := range expressions {
		text += fmt.Sprintf("resource \"t\" \"r%d\" {\n v = %s\n}\n", i, expression)
	}
	var values []graph.Value
	for _, owner := range loadClean(t, files{"main.tf": text}).Runs[0].Owners {
		values = append(values, owner.Args["v"].Value)
	}
	return values
}

func TestSymbolsKeepTheirIdentity(t *testing.T) {
	for _, row := range []struct {
		a, b string
		want graph.Likeness
	}{
		{`"${var.a}/x"`, `format("%s/x", var.a)`, graph.Same},
		{`"${var.a}/x"`, `join("/", [var.a, "x"])`, graph.Same},
		{`"${var.a}/x"`, `"${var.a}/y"`, graph.Different},
		{`var.a`, `var.b`, graph.Undecided},
		{`var.a.k`, `var.a["k"]`, graph.Same},
		{`var.a.k`, `var.a.l`, graph.Undecided},
		{`lower(var.a)`, `lower(var.a)`, graph.Same},
		{`mystery(1)`, `mystery(2)`, graph.Undecided},
		{`merge(var.a, { k = 1 }).k`, `1`, graph.Same},
		{`merge({ k = 1 }, var.a).k`, `1`, graph.Undecided},
		{`length(merge(var.a, { k = 1 }))`, `1`, graph.Undecided},
		{`try(var.a.k, "x")`, `try(var.a.k, "y")`, graph.Undecided},
		{`try(local.missing.k, "x")`, `"x"`, graph.Undecided},
		{`lookup(var.a, "k", "x")`, `"x"`, graph.Undecided},
		{`one([for x in [var.a] : x])`, `var.a`, graph.Same},
		{`var.a ? "x" : "x"`, `"x"`, graph.Same},
		{`"p-${var.a}" == "q" ? 1 : 2`, `2`, graph.Same},
		{`file("${path.module}/x")`, `file("x")`, graph.Same},
		{`uuid()`, `uuid()`, graph.Undecided},
	} {
		values := evaluate(t, row.a, row.b)
		if got := graph.Compare(values[0], values[1]); got != row.want {
			t.Errorf("%s is %v and %s is %v: likeness %d, want %d", row.a, values[0], row.b, values[1], got, row.want)
		}
	}
}

func TestVolatility(t *testing.T) {
	for expression, want := range map[string]bool{
		`"at ${formatdate("YYYY", timestamp())}"`: true,
		`merge(var.a, { k = uuid() })`:            true,
		`[for x in var.a : bcrypt(x)]`:            true,
		`false ? timestamp() : "x"`:               false,
		`uuidv5("dns", "x")`:                      false,
	} {
		if got := evaluate(t, expression)[0]; (got.Variability() == graph.Volatile) != want {
			t.Errorf("%s = %v, want volatile = %v", expression, got, want)
		}
	}
}

func TestConditionsOfCounts(t *testing.T) {
	for _, row := range []struct {
		a, b string
		want graph.Overlap
	}{
		{`count = var.a ? 1 : 0`, `count = !var.a ? 1 : 0`, graph.Disjoint},
		{`count = var.a ? 1 : 0`, `count = var.a && var.b ? 1 : 0`, graph.Overlaps},
		{`count = var.a ? 1 : 0`, `count = var.b ? 1 : 0`, graph.MayOverlap},
		{`count = var.a == "x" ? 1 : 0`, `count = var.a == "y" ? 1 : 0`, graph.Disjoint},
		{`count = var.a == null ? 1 : 0`, `for_each = var.a != null ? { k = 1 } : {}`, graph.Disjoint},
		{`count = contains(["x", "y"], var.a) ? 1 : 0`, `count = var.a == "z" ? 1 : 0`, graph.Disjoint},
		{`count = var.a`, `count = var.a > 0 ? 0 : 1`, graph.Disjoint},
		{`for_each = var.a`, `count = length(var.a) == 0 ? 1 : 0`, graph.Disjoint},
		{`for_each = { for k in ["x"] : k => k if var.a }`, `count = var.a ? 0 : 1`, graph.Disjoint},
		{`count = terraform.workspace == "x" ? 1 : 0`, `count = terraform.workspace != "x" ? 1 : 0`, graph.Disjoint},
		{"lifecycle {\n enabled = var.a\n}", `count = var.a ? 0 : 1`, graph.Disjoint},
		{`count = 0`, ``, graph.Disjoint},
	} {
		text := fmt.Sprintf("variable \"a\" {}\nvariable \"b\" {}\nresource \"t\" \"a\" {\n%s\n}\nresource \"t\" \"b\" {\n%s\n}\n", row.a, row.b)
		owners := loadClean(t, files{"main.tf": text}).Runs[0].Owners
		if got := graph.Meet(owners[0].When, owners[1].When); len(owners) != 2 || got != row.want {
			t.Errorf("%s against %s: %d owners, overlap %d, want %d", row.a, row.b, len(owners), got, row.want)
		}
	}
}
