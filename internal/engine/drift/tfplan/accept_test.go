package tfplan_test

import (
	"strings"
	"testing"
)

func TestAcceptingTheRecordedPlan(t *testing.T) {
	t.Parallel()
	p := recorded(t, "edited-outside")
	before := p.read("main.tf")
	p.shows(p.drift(0, "plan.json", "--diff", "--accept", configMap+"frozen"), "--- a/main.tf", `-    region = "north"`, `+    region = "south"`, "+  immutable = true")
	p.shows(p.drift(2, "refresh-only.json", "--diff", "--accept", configMap+"frozen"), "does not show whether the code may set it")
	p.shows(p.drift(0, "plan.json", "--accept", configMap+"stamped", "--accept", configMap+"pending"), "nothing to accept")
	p.shows(p.drift(2, "plan.json", "--accept", "x.a"), "no outside change to x.a")
	p.shows(p.drift(2, "plan.json", "--accept", `module.settings["eu.west"].`+configMap+"this"), `would also change module.settings["us"].`+configMap+"this\n")
	if p.read("main.tf") != before {
		t.Fatal("the code changed")
	}
	p.shows(p.drift(0, "plan.json", "--accept", configMap+"frozen"), "apply -refresh-only")
	p.shows(p.drift(0, "plan.json", "--accept", configMap+"frozen"), "nothing to accept")
	p.shows(p.drift(2, "plan.json", "--accept", configMap+"app"), "would also change "+configMap+"stamped\n")
	want := strings.NewReplacer(`"info"`, `"debug"`, "\"north\"\n  }\n", "\"south\"\n  }\n  immutable = true\n").Replace(before)
	if got := p.read("main.tf"); got != want {
		t.Errorf("the code is now\n%s", got)
	}
}

func blocks(was, now string) edit {
	return edit{was: `{"r":[` + was + `]}`, now: `{"r":[` + now + `]}`}
}

func TestAcceptWrites(t *testing.T) {
	t.Parallel()
	tags := func(was, now string) edit { return edit{was: `{"tags":` + was + `}`, now: `{"tags":` + now + `}`} }
	text := func(now string) edit { return edit{was: `{"s":"a\n"}`, now: `{"s":` + now + `}`} }
	const readsOthers = "resource \"x\" \"b\" {\n  for_each = local.m\n  s = \"${x.a.id}-${local.m.other}\"\n  depends_on = [x.a]\n}\n"
	for name, test := range map[string]struct {
		code     string
		edit     edit
		old, new string
	}{
		"comment":      {resource("size   = 1 # why"), resized, "1 #", "2 #"},
		"default":      {resource("size = var.n") + "variable \"n\" { default = 1 }\n", resized, "1", "2"},
		"unread parts": {resource("size = local.m.size") + readsOthers + "locals {\n  m = { size = 1, other = 7 }\n}\n", resized, "= 1", "= 2"},
		"one instance": {resource("for_each = { p = 1, q = 7 }", "size = each.value"), at(`x.a["p"]`, resized), "1", "2"},
		"splat of ids": {resource("count = 1", "size = 1") + "resource \"x\" \"b\" { s = x.a[*].id }\n", at("x.a[0]", resized), "size = 1", "size = 2"},
		"escapes":      {resource(`s = "a\n"`), text(`"${a} %{b} \"\\ \n"`), `"a\n"`, `"$${a} %%{b} \"\\ \n"`},
		"heredoc":      {resource("s = <<-E", "a", "E", "n = 1"), text(`"b\n"`), "<<-E\n  a\n  E", `"b\n"`},
		"cleared":      {resource("size = 1"), edit{was: resized.was, now: `{"size":null}`}, "1", "null"},
		"order":        {resource("ids = [1, 2]"), edit{was: `{"ids":[1,2]}`, now: `{"ids":[2,1]}`}, "1, 2", "2, 1"},
		"added keys":   {resource("tags = {", `  a = "1" # why`, "}"), tags(`{"a":"1"}`, `{"a":"1","b.c":"${","for":"3"}`), "why\n", "why\n    \"b.c\" = \"$${\"\n    \"for\" = \"3\"\n"},
		"added inline": {resource(`tags = { a = "1" }`), tags(`{"a":"1"}`, `{"a":"1","b":"2"}`), "{ a", `{ b = "2", a`},
		"first key":    {resource(`tags = {}`), tags(`{}`, `{"b":"2"}`), "{}", `{ b = "2" }`},
		"added map":    {resource("size = 1"), tags("null", `{"a":"1","b":"2"}`), "1\n", "1\n  tags = {\n    a = \"1\"\n    b = \"2\"\n  }\n"},
		"added to merge": {
			resource(`tags = merge(local.t, {})`) + "locals { t = {} }\nresource \"x\" \"b\" { tags = local.t }\n", tags(`{}`, `{"b":"2"}`), "{})", `{ b = "2" })`,
		},
		"removed key":    {resource("tags = {", `  "a.b" = "1",`, `  c = "2"`, "}"), tags(`{"a.b":"1","c":"2"}`, `{"c":"2"}`), "    \"a.b\" = \"1\",\n", ""},
		"comment stays":  {resource("tags = {", `  a = "1" # why`, "}"), tags(`{"a":"1"}`, `null`), `a = "1" `, ""},
		"removed inline": {resource(`tags = { a = local.a, c = "2" }`) + "locals { a = \"1\" }\n", tags(`{"a":"1","c":"2"}`, `{"c":"2"}`), `a = local.a, `, ""},
		"block after":    {resource("r {", "  n = 1", "} # why", "s = 1"), blocks(`{"n":1}`, `{"n":1},{"n":0}`), "why\n", "why\n  r {\n    n = 0\n  }\n"},
		"block before":   {resource("# why", "r { n = 1 }"), blocks(`{"n":1}`, `{"n":2},{"n":1}`), "  # why", "  r {\n    n = 2\n  }\n  # why"},
		"block with defaults": {
			resource("r { n = 1 }"), blocks(`{"n":1,"on":false,"p":"tcp"}`, `{"n":1,"on":false,"p":"tcp"},{"n":2,"on":true,"p":"tcp","in":[{"a":"b"}]}`),
			"1 }\n", "1 }\n  r {\n    n  = 2\n    on = true\n    in {\n      a = \"b\"\n    }\n  }\n",
		},
		"first block": {resource("s = 1"), edit{was: `{"logging":[]}`, now: `{"logging":[{"to":"a","prefix":""}]}`}, "1\n", "1\n  logging {\n    to = \"a\"\n  }\n"},
		"renamed key": {resource("tags = {", `  a = "1"`, "}"), tags(`{"a":"1"}`, `{"b":"1"}`), `a = `, `b = `},
	} {
		for ending, respell := range map[string]*strings.Replacer{"LF": strings.NewReplacer(), "CRLF": strings.NewReplacer("\n", "\r\n")} {
			if name == "heredoc" && ending == "CRLF" {
				continue // its line ends are part of its value
			}
			t.Run(name+" "+ending, func(t *testing.T) {
				t.Parallel()
				mark := map[string]string{"CRLF": "\uFEFF"}[ending]
				p := written(t, mark+respell.Replace(test.code), planOf("", test.edit))
				p.drift(0, "plan.json", "--accept", test.edit.name())
				if got, want := p.read("main.tf"), mark+respell.Replace(strings.Replace(test.code, test.old, test.new, 1)); got != want {
					t.Errorf("got\n%q, want\n%q", got, want)
				}
			})
		}
	}
}

func TestAcceptRefuses(t *testing.T) {
	t.Parallel()
	shared := resource("size = local.n") + "locals {\n  n = 1\n}\n"
	other := func(line string) string { return "resource \"x\" \"b\" {\n  " + line + "\n}\n" }
	const (
		call   = "module \"m\" {\n  source = \"./m\"\n  v = local.n\n}\n"
		module = "-- m/main.tf --\nvariable \"v\" {}\noutput \"o\" { value = \"n${var.v}\" }\n"
		isB    = "would also change x.b\n"
	)
	keyed, added := resource("tags = local.t")+"locals {\n  t = { a = 1 }\n}\n", edit{was: `{"tags":{"a":1}}`, now: `{"tags":{"a":1,"b":2}}`}
	removed := edit{was: added.was, now: `{"tags":{}}`}
	for name, test := range map[string]struct {
		code string
		edit edit
		want string
	}{
		"module output":     {shared + other("s = module.m.o") + call + module, resized, isB},
		"whole module":      {shared + other("s = jsonencode(module.m)") + call + module, resized, isB},
		"data in a module":  {shared + call + module + "data \"y\" \"z\" { s = var.v }\n", resized, "change module.m.data.y.z"},
		"remote module":     {shared + strings.Replace(call, "./m", "acme/m/aws", 1), resized, "change module.m"},
		"provider":          {shared + "provider \"x\" { s = local.n }\n", resized, "change provider.x"},
		"as a key":          {shared + other("s = local.k") + "locals {\n  k = { 1 = 5 }[local.n]\n}\n", resized, isB},
		"behind a merge":    {shared + other("s = local.m.k") + "locals {\n  m = merge({ k = local.n }, data.y.z.all)\n}\n", resized, isB},
		"in a cycle":        {shared + other("s = local.m.k") + "locals {\n  m = merge(local.m.a, local.m.b, [local.n])\n}\n", resized, isB},
		"count of none":     {shared + other("count = local.n - 1"), resized, isB},
		"dynamic for_each":  {shared + other("dynamic \"r\" {\nfor_each = range(local.n)\ncontent {}\n}"), resized, isB},
		"new instance":      {keyed + other("for_each = local.t"), added, isB},
		"lost instance":     {keyed + other("for_each = local.t"), removed, isB},
		"absent key":        {keyed + other("s = try(local.t.b, 0)"), added, isB},
		"the attribute":     {resource("size = 1") + other(`s = "n${x.a.size}"`), resized, isB},
		"JSON reader":       {shared + "-- b.tf.json --\n{\"locals\": {\"k\": \"${local.n}\"}}\n", resized, "b.tf.json"},
		"JSON resource":     {shared + "-- b.tf.json --\n{\"resource\": {\"x\": {\"b\": {\"s\": \"n${local.n}\"}}}}\n", resized, isB},
		"tfvars.json":       {resource("size = var.n") + "variable \"n\" {}\n-- terraform.tfvars.json --\n{\"n\": 1}\n", resized, "JSON file"},
		"broken neighbour":  {shared + "-- b.tf --\nresource {{\n", resized, "b.tf"},
		"own attribute":     {resource("size = local.n", "other = local.n") + "locals { n = 1 }\n", resized, "another of its attributes"},
		"other instance":    {resource("count = 2", "size = 1"), at("x.a[0]", resized), "change x.a[1]\n"},
		"other environment": {resource("size = 1", "s = var.s") + "variable \"s\" {}\n-- dev.tfvars --\ns = 1\n", resized, "x.a in root module . dev.tfvars"},
		"unknown instances": {resource("for_each = data.y.z.all", "size = 1"), at(`x.a["k"]`, resized), "cannot be listed"},
		"expression":        {resource("size = max(1, 0)"), resized, ": an expression computes it\n"},
		"edited since":      {resource("size = 5"), resized, "not the one that was applied"},
		"inner comment":     {resource("size = [", "1, # why", "]"), edit{was: `{"size":[1]}`, now: `{"size":[2]}`}, "lose a comment"},
		"shadowed key":      {resource("tags = merge({ a = 5 }, { a = 1 })"), removed, "more than one map"},
		"provider's tags":   {resource("size = 1"), edit{was: `{"tags_all":{"a":1}}`, now: `{"tags_all":{"a":2}}`}, "the provider sets it"},
		"dynamic":           {resource(`dynamic "r" {`, "for_each = [1]", "content { n = 1 }", "}"), edit{was: `{"r":[{"n":1}]}`, now: `{"r":[{"n":2}]}`}, ": it lies in a dynamic block\n"},
		"tf.json":           {"\n-- x.tf.json --\n{\"resource\": {\"x\": {\"a\": {\"size\": 1}}}}\n", resized, "JSON file"},
		"one line":          {"resource \"x\" \"a\" {}\n", edit{was: `{"size":null}`, now: resized.now}, "one line"},
		"unspellable":       {resource(`s = "a"`), edit{was: `{"s":"a"}`, now: `{"s":"e\u0301"}`}, "cannot spell"},
		"block gone":        {resource("r { n = 1 }", "r { n = 2 }"), blocks(`{"n":1},{"n":2}`, `{"n":2}`), ": a block would have to be removed\n"},
		"block or list":     {resource("s = 1"), blocks("", `{"n":1}`), "as a block or as a list"},
		"computed field":    {resource("r { n = 1 }"), blocks(`{"n":1,"uid":"a"}`, `{"n":1,"uid":"a"},{"n":2,"uid":"b"}`), "may set uid"},
		"shared block":      {resource("count = 2", "r { n = 1 }"), at("x.a[0]", blocks(`{"n":1}`, `{"n":1},{"n":2}`)), "change x.a[1]\n"},
		"read block":        {resource("r { n = 1 }") + other("s = length(x.a.r)"), blocks(`{"n":1}`, `{"n":1},{"n":2}`), isB},
		"secret in a block": {resource("r { n = 1 }"), blocks(`{"n":1}`, `{"n":1},{"n":2,"password":"made-up"}`), ": it is sensitive\n"},
		"given variable":    {resource("size = var.n") + "variable \"n\" {}\n", resized, ": a variable that is given outside the code decides it\n"},
		"deleted":           {resource("size = 1"), edit{was: resized.was, now: "null", actions: `"create"`}, "drop its block"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := written(t, test.code, planOf("", test.edit))
			before := p.read("main.tf")
			p.shows(p.drift(2, "plan.json", "--accept", test.edit.name()), test.want)
			if got := p.read("main.tf"); got != before {
				t.Errorf("the code is now\n%s", got)
			}
		})
	}
}
