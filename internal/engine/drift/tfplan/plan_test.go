package tfplan_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/driftvet/driftvet/internal/ui/cli"
)

// A project is a folder with code and a plan.json.
type project struct {
	*testing.T
	dir string
}

func recorded(t *testing.T, name string) project {
	t.Helper()
	p := project{t, t.TempDir()}
	p.must(os.CopyFS(p.dir, os.DirFS(filepath.Join("testdata", name))))
	return p
}

// written takes main.tf, followed by other files in txtar format.
func written(t *testing.T, code, plan string) project {
	t.Helper()
	p := project{t, t.TempDir()}
	p.must(txtar.Write(txtar.Parse([]byte("-- plan.json --\n"+plan+"\n-- .driftvet.yaml --\n-- main.tf --\n"+code)), p.dir))
	return p
}

func (p project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) read(name string) string {
	p.Helper()
	text, err := os.ReadFile(filepath.Join(p.dir, name))
	p.must(err)
	return string(text)
}

// drift returns standard output and standard error together.
func (p project) drift(code int, args ...string) string {
	p.Helper()
	var out bytes.Buffer
	if got := cli.Run(p.Context(), append([]string{"drift"}, args...), cli.Env{Dir: p.dir, Stdout: &out, Stderr: &out}); got != code {
		p.Errorf("%q: exit %d, want %d\n%s", args, got, code, &out)
	}
	return out.String()
}

func (p project) shows(output string, wanted ...string) {
	p.Helper()
	for _, want := range wanted {
		if !strings.Contains(output, want) {
			p.Errorf("no %q in\n%s", want, output)
		}
	}
}

var heading = regexp.MustCompile(`(?m)^(\w+)\[.*?\]: (.*) was (?:changed|deleted) (?:outside Terraform|(by .*), which also owns it), and (?:the next apply |it is )?(.*)\n +--> (.*):\d+$`)

// finds compares all findings, each as "LEVEL FILE:LINE WHAT: VERDICT".
func (p project) finds(args string, want ...string) string {
	p.Helper()
	code := 0
	if slices.ContainsFunc(want, func(line string) bool { return !strings.HasPrefix(line, "note") }) {
		code = 1
	}
	output := p.drift(code, strings.Fields(args)...)
	var got []string
	for _, m := range heading.FindAllStringSubmatch(output, -1) {
		got = append(got, fmt.Sprintf("%s %s %s: %s", m[1], m[5], strings.TrimSpace(m[2]+" "+m[3]), m[4]))
	}
	if !slices.Equal(got, want) {
		p.Errorf("%s: got\n%s\nwant\n%s\nin\n%s", args, strings.Join(got, "\n"), strings.Join(want, "\n"), output)
	}
	return output
}

// An edit is one outside change, in JSON. By default x.a is planned back to what it was.
type edit struct {
	address, was, now, planned, actions string
	// entry, refresh and next are further fields: of both entries, and of the change in each.
	entry, refresh, next string
}

func (e edit) name() string { return cmp.Or(e.address, "x.a") }

// planOf takes further fields of the plan, each followed by a comma.
func planOf(fields string, edits ...edit) string {
	var drifted, planned []string
	for _, e := range edits {
		address, _ := json.Marshal(e.name())
		entry := func(actions, before, after, more string) string {
			return fmt.Sprintf(`{%s"address":%s,"change":{%s"actions":[%s],"before":%s,"after":%s}}`, e.entry, address, more, actions, before, after)
		}
		if e.now == "null" {
			drifted = append(drifted, entry(`"delete"`, e.was, e.now, e.refresh))
		} else {
			drifted = append(drifted, entry(`"update"`, e.was, e.now, e.refresh))
		}
		planned = append(planned, entry(cmp.Or(e.actions, `"update"`), e.now, cmp.Or(e.planned, e.was), e.next))
	}
	return fmt.Sprintf(`{%s"format_version":"1.2","resource_drift":[%s],"resource_changes":[%s]}`, fields, strings.Join(drifted, ","), strings.Join(planned, ","))
}

const configMap = "kubernetes_config_map_v1."

func TestRecordedPlans(t *testing.T) {
	t.Parallel()
	edited := []string{
		"warning main.tf:10 metadata[0].labels.owner of " + configMap + "app: reverts it",
		"warning main.tf:20 data.log_level of " + configMap + "app: reverts it",
		"note main.tf:25 metadata[0].labels.stamp of " + configMap + "stamped: ignored",
		"note main.tf:40 data.retries of " + configMap + "codified: already in the code",
		"warning main.tf:53 immutable of " + configMap + "frozen: reverts it by replacing the object",
		"warning main.tf:58 data.region of " + configMap + "frozen: reverts it by replacing the object",
		`warning main.tf:66 data.size of module.settings["eu.west"].` + configMap + "this: reverts it",
	}
	p := recorded(t, "edited-outside")
	output := p.finds("plan.json", edited...)
	p.shows(output, "let the apply revert it", "put it in the code", `add metadata[0].labels["owner"] to ignore_changes`, "drop the block", "apply -refresh-only")
	if strings.Contains(output, "debug") {
		t.Errorf("an outside value is shown unasked:\n%s", output)
	}
	p.shows(p.finds("plan.json --show-values", edited...), `was "info", is now "debug"`)
	for i := range edited {
		edited[i] = strings.TrimSuffix(edited[i], " by replacing the object")
	}
	p.shows(p.finds("refresh-only.json", edited...), "no next apply")
	p.shows(p.finds("no-refresh.json"), "drift cannot be seen")
	p.shows(p.drift(2, "stream.jsonl"), "events of plan -json", "terraform show -json")
	p.shows(p.drift(2, "plan.txt"), "not a JSON object", "terraform show -json")

	for _, plan := range []string{"plan.json", "refresh-only.json"} {
		recorded(t, "deleted-outside").finds(plan, "warning main.tf:1 local_file.motd: recreates it", "warning main.tf:6 local_file.banner: recreates it")
	}
	if output := recorded(t, "replace-and-sensitive").finds("plan.json --show-values"); strings.Contains(output, "example-token") {
		t.Errorf("the token is shown:\n%s", output)
	}
}

// resource returns x.a, with its first argument on line 2.
func resource(lines ...string) string {
	return "resource \"x\" \"a\" {\n  " + strings.Join(lines, "\n  ") + "\n}\n"
}

var (
	resized  = edit{was: `{"size":1}`, now: `{"size":2}`}
	sizeOnly = planOf("", resized)
)

func at(address string, e edit) edit { e.address = address; return e }

func TestPlacesAndVerdicts(t *testing.T) {
	t.Parallel()
	const (
		variable = "variable \"size\" {\n  default = 1\n}\n"
		replace  = `"delete","create"`
		lost     = "; it holds data, and comes back empty"
		bucket   = "resource \"aws_s3_bucket\" \"b\" {\n  bucket = \"logs\"\n}\n"
	)
	reverts := func(place string) string { return "warning " + place + " size of x.a: reverts it" }
	for name, test := range map[string]struct{ code, plan, args, want string }{
		"default":     {resource("size = var.size") + variable, sizeOnly, "", reverts("main.tf:5")},
		"tfvars":      {resource("size = var.size") + variable + "-- terraform.tfvars --\nsize = 3\n-- z.auto.tfvars --\n\nsize = 1\n", sizeOnly, "", reverts("z.auto.tfvars:2")},
		"tfvars.json": {resource("size = var.size") + variable + "-- terraform.tfvars.json --\n{\n\"size\": 1}\n", sizeOnly, "", reverts("terraform.tfvars.json:2")},
		"the tfvars that fit": {
			resource("size = var.size") + "variable \"size\" {}\n-- dev.tfvars --\nsize = 2\n-- prod.tfvars --\nsize = 1\n", sizeOnly, "", reverts("prod.tfvars:1"),
		},
		"--var-file": {resource("size = var.size") + variable + "-- env/a.tfvars --\nsize = 1\n", sizeOnly, "--var-file env/a.tfvars", reverts("env/a.tfvars:1")},
		"-var":       {resource("size = var.size") + "variable \"size\" { default = 9 }\n", planOf(`"variables":{"size":{"value":"1"}},`, resized), "", reverts("main.tf:2")},
		"-var of a list": {
			resource("size = var.sizes[0]") + "variable \"sizes\" { default = [9] }\n", planOf(`"variables":{"sizes":{"value":[1]}},`, resized), "", reverts("main.tf:2"),
		},
		"key in JSON": {
			resource("size = var.m.size") + "variable \"m\" {}\n-- terraform.tfvars.json --\n{\"m\": {\n\"size\": 1}}\n", sizeOnly, "", reverts("terraform.tfvars.json:2"),
		},
		"override":      {resource("size = 5") + "-- override.tf --\n" + resource("size = 1"), sizeOnly, "", reverts("override.tf:2")},
		"module output": {resource("size = module.m.size") + "module \"m\" { source = \"./m\" }\n-- m/main.tf --\noutput \"size\" {\n  value = 1\n}\n", sizeOnly, "", reverts("m/main.tf:2")},
		"cycle":         {resource("size = local.a.b") + "locals {\n  a = merge(local.a.b, local.a.c)\n}\n", sizeOnly, "", reverts("main.tf:5")},
		"tf.json":       {"-- x.tf.json --\n{\"resource\": {\"x\": {\"a\": {\n\"size\": 1}}}}\n", sizeOnly, "", reverts("x.tf.json:2")},
		"count": {
			resource("count = 2", "size = local.sizes[count.index]") + "locals {\n  sizes = [\n    7,\n    1,\n  ]\n}\n", planOf("", at("x.a[1]", resized)), "",
			"warning main.tf:8 size of x.a[1]: reverts it",
		},
		"each.value": {
			resource("for_each = {", `"p.q" = { size = 1 }`, "r = { size = 7 }", "}", "size = each.value.size"), planOf("", at(`x.a["p.q"]`, resized)), "",
			`warning main.tf:3 size of x.a["p.q"]: reverts it`,
		},
		"unknown instances": {
			resource("for_each = data.y.z.all", "size = 1"), planOf("", at(`x.a["k"]`, resized)), "", `warning main.tf:3 size of x.a["k"]: reverts it`,
		},
		"moved": {
			resource("size = 1") + "moved {\n  from = x.old\n  to = x.a\n}\n",
			strings.Replace(planOf("", edit{was: resized.was, now: resized.now, entry: `"previous_address":"x.old",`}), `"address":"x.a"`, `"address":"x.old"`, 1), "", reverts("main.tf:2"),
		},
		"only moved":  {resource("size = 1"), planOf("", edit{was: resized.was, now: resized.was, actions: `"no-op"`, entry: `"previous_address":"x.old",`}), "", ""},
		"deposed":     {resource("size = 1"), planOf("", edit{was: resized.was, now: "null", entry: `"deposed":"00000001",`}), "", ""},
		"data source": {resource("size = 1"), planOf("", edit{address: "data.x.a", was: resized.was, now: resized.now, entry: `"mode":"data",`}), "", ""},
		"remote module": {
			"\nmodule \"far\" {\n  source = \"acme/far/aws\"\n}\n", planOf("", at("module.far.x.a", resized)), "", "warning main.tf:2 size of module.far.x.a: reverts it",
		},
		"dynamic": {
			resource(`dynamic "rule" {`, "for_each = [1]", "content { port = rule.value }", "}"), planOf("", edit{was: `{"rule":[{"port":1}]}`, now: `{"rule":[{"port":2}]}`}), "",
			"warning main.tf:2 rule[0].port of x.a: reverts it",
		},
		"blocks in another order": {
			resource("rule {", `name = "z"`, "port = 1", "}", "rule {", `name = "b"`, "port = 5", "}"),
			planOf("", edit{was: `{"rule":[{"name":"b","port":5},{"name":"z","port":1}]}`, now: `{"rule":[{"name":"b","port":5},{"name":"z","port":2}]}`}), "",
			"warning main.tf:4 rule[1].port of x.a: reverts it",
		},
		"reordered set":  {resource("ids = [1, 2]"), planOf("", edit{was: `{"ids":[1,2]}`, now: `{"ids":[2,1]}`, planned: `{"ids":[2,1]}`, actions: `"no-op"`}), "", ""},
		"reordered list": {resource("ids = [1, 2]"), planOf("", edit{was: `{"ids":[1,2]}`, now: `{"ids":[2,1]}`}), "", "warning main.tf:2 ids of x.a: reverts it"},
		"respelled policy": {
			resource("policy = jsonencode({ a = 1, b = 2 })"), planOf("", edit{was: `{"policy":"{\"a\":1,\"b\":2}"}`, now: `{"policy":"{ \"b\": 2, \"a\": 1 }"}`}), "", "",
		},
		"edited policy": {
			resource("policy = jsonencode({ a = 1 })"), planOf("", edit{was: `{"policy":"{\"a\":1}"}`, now: `{"policy":"{\"a\":2}"}`}), "", "warning main.tf:2 policy of x.a: reverts it",
		},
		"computed": {resource("size = 1"), planOf("", edit{was: `{"etag":"a"}`, now: `{"etag":"b"}`, planned: `{"etag":"b"}`, actions: `"no-op"`}), "", ""},
		"dotted key": {
			resource("tags = {", `"a.b/c" = "1"`, "}"), planOf("", edit{was: `{"tags":{"a.b/c":"1"},"tags_all":{"a.b/c":"1"}}`, now: `{"tags":{"a.b/c":"2"},"tags_all":{"a.b/c":"2"}}`}), "",
			`warning main.tf:3 tags["a.b/c"] of x.a: reverts it`,
		},
		"ignored dotted key": {
			resource("tags = {}", `lifecycle { ignore_changes = [tags["a.b"]] }`), planOf("", edit{was: `{"tags":{}}`, now: `{"tags":{"a.b":"2"}}`, planned: `{"tags":{"a.b":"2"}}`, actions: `"no-op"`}), "",
			`note main.tf:1 tags["a.b"] of x.a: ignored`,
		},
		"no longer declared": {
			bucket, planOf("", edit{was: resized.was, now: resized.now, planned: "null", actions: `"delete"`}), "--root .", "note main.tf:1 x.a: the code no longer declares the object",
		},
		"deleted store": {
			bucket, planOf("", edit{address: "aws_s3_bucket.b", was: `{"bucket":"logs"}`, now: "null", actions: `"create"`}), "", "error main.tf:1 aws_s3_bucket.b: recreates it" + lost,
		},
		"replaced store": {
			bucket, planOf("", edit{address: "aws_s3_bucket.b", was: `{"bucket":"logs"}`, now: `{"bucket":"new"}`, actions: replace, next: `"replace_paths":[["bucket"]],`}), "",
			"error main.tf:2 bucket of aws_s3_bucket.b: reverts it by replacing the object" + lost,
		},
		"store reverted in place": {
			bucket, planOf("", edit{address: "aws_s3_bucket.b", was: `{"bucket":"logs"}`, now: `{"bucket":"new"}`}), "", "warning main.tf:2 bucket of aws_s3_bucket.b: reverts it",
		},
		"no objects": {resource("size = 1"), planOf("", edit{was: `[{"a":1}]`, now: `[{"a":2}]`, refresh: `"before_sensitive":[true],`}), "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := written(t, test.code, test.plan)
			output := p.finds("plan.json "+test.args, strings.FieldsFunc(test.want, func(r rune) bool { return r == '\n' })...)
			if strings.HasPrefix(test.want, "error") {
				p.shows(output, "error[drift-destroys-data]")
			}
		})
	}
}

func TestRoots(t *testing.T) {
	t.Parallel()
	twins := "-- dev/main.tf --\n" + resource("size = 1") + "-- prod/main.tf --\n"
	p := written(t, twins+resource("size = 1"), sizeOnly)
	p.shows(p.drift(2, "plan.json"), "dev, prod; name one with --root DIR")
	p.finds("plan.json --root prod", "warning prod/main.tf:2 size of x.a: reverts it")
	p.must(os.Mkdir(filepath.Join(p.dir, "empty"), 0o700))
	p.shows(p.drift(2, "plan.json", "--root", "empty"), "empty is not a root module")
	p.shows(p.drift(2, "plan.json", "--root", "missing"), "--root: missing")
	written(t, twins+resource("size = 7"), sizeOnly).finds("plan.json", "warning dev/main.tf:2 size of x.a: reverts it")
	p = written(t, `resource "y" "b" {}`, sizeOnly)
	p.shows(p.drift(2, "plan.json"), "no root module here declares")
}

func TestVariableFilesThatDifferElsewhere(t *testing.T) {
	t.Parallel()
	code := resource("size = var.size") + "variable \"size\" {}\nvariable \"zone\" {}\n-- dev.tfvars --\nsize = 1\nzone = 1\n-- prod.tfvars --\nsize = 1\nzone = 2\n"
	p := written(t, code, planOf(`"variables":{"size":{"value":1},"zone":{"value":2}},`, resized))
	p.shows(p.drift(0, "plan.json", "--accept", "x.a"), "changed prod.tfvars")
	p = written(t, code, sizeOnly)
	p.shows(p.drift(2, "plan.json"), "dev.tfvars, prod.tfvars of .; name one with --var-file")
}

func TestErroredPlan(t *testing.T) {
	t.Parallel()
	p := written(t, resource("size = 1"), planOf(`"errored":true,`, resized))
	p.shows(p.drift(2, "plan.json"), "main.tf:2", "ended in an error")
	p.shows(p.drift(2, "plan.json", "--accept", "x.a"), "without an error")
}
