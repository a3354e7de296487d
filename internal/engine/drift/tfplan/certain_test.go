package tfplan_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/internal/ui/report"
)

// holding lists the code and variable files that have a text.
func (p project) holding(text string) (names []string) {
	p.must(fs.WalkDir(os.DirFS(p.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(name, ".tf") && strings.Contains(p.read(name), text) {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func TestAcceptEditsOnlyThePlannedEnvironment(t *testing.T) {
	t.Parallel()
	grown := edit{was: `{"size":1,"name":"test"}`, now: `{"size":42,"name":"test"}`}
	file := func(name, text string) string { return "-- " + name + " --\n" + text }
	root := func(dir string, lines ...string) string {
		return file(dir+"/main.tf", resource(append(lines, "size = 1")...))
	}
	unit := func(dir string) string {
		return file(dir+"/terragrunt.hcl", "terraform { source = \"../../modules/m\" }\n")
	}
	planIn := func(dir string) string { return file(dir+"/plan.json", planOf("", grown)+"\n") }
	calls := func(dir string) string {
		return file(dir+"/main.tf", "module \"m\" {\n  source = \"../../modules/m\"\n}\n")
	}
	given := func(variables string) string {
		return file("vars.json", planOf(`"variables":{`+variables+`},`, grown)+"\n")
	}
	var (
		prod         = root("envs/prod")
		inModule     = file("envs/prod/plan.json", planOf("", at("module.m.x.a", grown))+"\n") + calls("envs/prod") + root("modules/m")
		environments = file("app/main.tf", resource("size = var.size")+"variable \"size\" {}\nvariable \"zone\" {}\n") + file("app/prod.tfvars", "size = 1\nzone = 2\n")
		dev          = file("app/dev.tfvars", "size = 1\nzone = 1\n")
		inZone       = func(zone string) string { return given(`"size":{"value":1},"zone":{"value":` + zone + `}`) }
	)
	for name, test := range map[string]struct{ files, args, edited, refusal string }{
		"beside the plan":      {prod + root("envs/test") + planIn("envs/test"), "envs/test/plan.json", "envs/test/main.tf", ""},
		"above the plan":       {prod + root("envs/test") + planIn("envs/test/out"), "envs/test/out/plan.json", "envs/test/main.tf", ""},
		"skipped":              {prod + root("examples/a") + planIn("examples/a"), "examples/a/plan.json", "examples/a/main.tf", ""},
		"excluded":             {prod + root("old") + planIn("old") + file("c.yaml", "version: 1\nexclude: [old]\n"), "old/plan.json --config c.yaml", "old/main.tf", ""},
		"ignored by git":       {prod + root("mine") + planIn("mine") + file(".gitignore", "mine/\n"), "mine/plan.json", "mine/main.tf", ""},
		"named":                {prod + root("tests/a"), "plan.json --root tests/a", "tests/a/main.tf", ""},
		"the only one":         {prod + file("examples/a/main.tf", "resource \"y\" \"b\" {}\n"), "plan.json", "envs/prod/main.tf", ""},
		"a skipped twin":       {prod + root("tests/a"), "plan.json", "", "envs/prod, tests/a; name one with --root"},
		"a twin edited since":  {prod + file("tests/a/main.tf", resource("size = 3")), "plan.json", "", "may be of any of the root modules envs/prod, tests/a"},
		"a broken twin":        {prod + file("tests/a/main.tf", "resource \"x\" \"a\" {\n"), "plan.json", "", "may be of any"},
		"a twin below":         {root("app") + root("app/eu") + planIn("app"), "app/plan.json", "", "app, app/eu; name one"},
		"lies in another":      {root("envs/prod", `name = "prod"`) + root("envs/test", `name = "test"`) + planIn("envs/prod"), "envs/prod/plan.json", "", "lies in envs/prod but fits envs/test"},
		"lies in a stranger":   {prod + file("net/main.tf", "resource \"y\" \"b\" {}\n") + planIn("net"), "net/plan.json", "", "lies in net but fits envs/prod"},
		"lies in a clone":      {prod + root("examples/copy") + file("examples/copy/.git", "") + planIn("examples/copy"), "examples/copy/plan.json", "", "lies in examples/copy"},
		"the wrong --root":     {root("envs/prod", `name = "prod"`) + root("envs/test", `name = "test"`), "plan.json --root envs/prod", "", "fits root module envs/test better"},
		"a module of its own":  {inModule, "envs/prod/plan.json", "modules/m/main.tf", ""},
		"an example calls it":  {inModule + calls("examples/a"), "envs/prod/plan.json", "", "also change module.m.x.a in root module examples/a"},
		"a broken caller":      {inModule + calls("examples/a") + "}\n", "envs/prod/plan.json", "", "examples/a/main.tf"},
		"a called root":        {prod + file("examples/a/main.tf", "module \"m\" { source = \"../../envs/prod\" }\n"), "plan.json", "", "in root module examples/a"},
		"Terragrunt":           {root("modules/m") + file("live/a/terragrunt.hcl", "") + file("live/b/terragrunt.hcl", ""), "plan.json", "", "live/b/terragrunt.hcl"},
		"one unit":             {root("modules/m") + unit("live/a"), "plan.json", "modules/m/main.tf", ""},
		"two units":            {root("modules/m") + unit("live/a") + unit("live/b"), "plan.json --root live/a", "", "in root module live/b"},
		"an unread unit":       {root("modules/m") + unit("live/a") + file("live/b/terragrunt.hcl", ""), "plan.json", "", "live/b/terragrunt.hcl"},
		"skipped variables":    {environments + file("app/tests/ci.tfvars", "size = 1\nzone = 1\n") + inZone("1"), "vars.json", "app/tests/ci.tfvars", ""},
		"variables from afar":  {environments + inZone("3"), "vars.json", "", "another zone than app/prod.tfvars"},
		"variables since":      {environments + file("app/dev.tfvars", "size = 3\nzone = 2\n") + inZone("2"), "vars.json", "", "may have been made with app/dev.tfvars"},
		"--var-file":           {environments + dev + inZone("1"), "vars.json --var-file app/dev.tfvars", "app/dev.tfvars", ""},
		"the wrong --var-file": {environments + dev + inZone("1"), "vars.json --var-file app/prod.tfvars", "", "fits root module app dev.tfvars better"},
		"code beside --var-file": {
			strings.Replace(environments, "var.size", "1", 1) + dev + inZone("1"), "vars.json --var-file app/dev.tfvars", "", "also change x.a in root module app prod.tfvars",
		},
		"a common variable file": {
			strings.Replace(environments+dev, "size = 1\n", "", 2) + file("common.tfvars", "size = 1\n") + inZone("1"),
			"vars.json --var-file common.tfvars --var-file app/dev.tfvars", "", "also change x.a in root module app prod.tfvars",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, address, code := written(t, test.files, planOf("", grown)), "x.a", 0
			p.must(os.Remove(filepath.Join(p.dir, "main.tf")))
			if strings.HasPrefix(test.files, inModule) {
				address = "module.m.x.a"
			}
			if test.refusal != "" {
				code = 2
			}
			p.shows(p.drift(code, append(strings.Fields(test.args), "--accept", address)...), test.refusal)
			if got := p.holding("= 42"); !slices.Equal(got, strings.Fields(test.edited)) {
				t.Errorf("edited %v, want %q", got, test.edited)
			}
		})
	}
}

func TestDriftInASkippedRoot(t *testing.T) {
	t.Parallel()
	p := written(t, "-- prod/main.tf --\n"+resource("size = 1")+"-- examples/a/main.tf --\n"+resource("size = 1")+"-- examples/a/plan.json --\n"+sizeOnly, sizeOnly)
	p.finds("examples/a/plan.json", "warning examples/a/main.tf:2 size of x.a: reverts it")
	p.shows(p.drift(2, "plan.json"), "examples/a, prod; name one")
	p.drift(0, "examples/a/plan.json", "--accept", "x.a")
	p.shows(p.drift(2, "examples/a/plan.json", "--accept", "x.a"), "lies in examples/a but fits prod")
	p.shows(p.drift(2, "examples/a/plan.json"), "lies in examples/a but fits prod")
}

func TestAPlanFromAnotherProject(t *testing.T) {
	t.Parallel()
	p, other := written(t, resource("size = 1"), sizeOnly), written(t, resource("size = 1"), sizeOnly)
	plan := filepath.Join(other.dir, "plan.json")
	p.shows(p.drift(1, plan), "was taken to be of root module .")
	p.shows(p.drift(2, plan, "--accept", "x.a"), "lies in (outside)/")
	p.shows(p.drift(0, plan, "--accept", "x.a", "--root", "."), "changed main.tf")
}

func TestValuesThatAKeyMarks(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ code, state string }{
		"attribute":     {resource(`db_password = "canary-old"`), `{"db_password":"canary-old"}`},
		"map key":       {resource(`env = { API_TOKEN = "canary-old" }`), `{"env":{"API_TOKEN":"canary-old"}}`},
		"outer key":     {resource(`secrets = { a = "canary-old" }`), `{"secrets":{"a":"canary-old"}}`},
		"pair":          {resource("env {", `name = "DB_PASSWORD"`, `value = "canary-old"`, "}"), `{"env":[{"name":"DB_PASSWORD","value":"canary-old"}]}`},
		"own pair":      {resource(`name = "/app/secret"`, `value = "canary-old"`), `{"name":"/app/secret","value":"canary-old"}`},
		"pair in JSON":  {resource(`s = "[{\"name\":\"TOKEN\",\"value\":\"canary-old\"}]"`), `{"s":"[{\"name\":\"TOKEN\",\"value\":\"canary-old\"}]"}`},
		"assignment":    {resource(`env = ["A=1", "PGPASSWORD=canary-old"]`), `{"env":["A=1","PGPASSWORD=canary-old"]}`},
		"URL":           {resource(`url = "postgres://app:canary-old@db/a"`), `{"url":"postgres://app:canary-old@db/a"}`},
		"query":         {resource(`url = "https://h/a?token=canary-old"`), `{"url":"https://h/a?token=canary-old"}`},
		"variable":      {resource("s = var.api_key") + "variable \"api_key\" {\n  default = \"canary-old\"\n}\n", `{"s":"canary-old"}`},
		"variable file": {resource("s = var.api_key") + "variable \"api_key\" {}\n-- terraform.tfvars --\napi_key = \"canary-old\"\n", `{"s":"canary-old"}`},
		"on the way":    {resource("s = local.api_key") + "locals {\n  api_key = local.p\n  p = \"canary-old\"\n}\n", `{"s":"canary-old"}`},
		"behind a name": {resource("password = local.p") + "locals {\n  p = \"canary-old\"\n}\n", `{"password":"canary-old"}`},
		"a copy":        {resource(`password = "canary-old-long"`, `s = "u/canary-old-long"`), `{"password":"canary-old-long","s":"u/canary-old-long"}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := written(t, test.code, planOf("", edit{was: test.state, now: strings.ReplaceAll(test.state, "canary-old", "canary-new")}))
			output := p.drift(2, "plan.json", "--accept", "x.a", "--diff") + p.drift(2, "plan.json", "--accept", "x.a")
			for _, format := range report.Formats() {
				output += p.drift(1, "plan.json", "--format", format.Name, "--show-values")
			}
			p.shows(output, "it is sensitive")
			if strings.Contains(output, "canary") || p.holding("canary-new") != nil {
				t.Errorf("a secret is shown, or written to %v:\n%s", p.holding("canary-new"), output)
			}
		})
	}
}

func TestSettingsBesideACredentialAreAccepted(t *testing.T) {
	t.Parallel()
	p := written(t, resource("manage_password = false", "password_length = 8", `env = { LEVEL = "a", TOKEN = "t" }`), planOf("", edit{
		was: `{"manage_password":false,"password_length":8,"env":{"LEVEL":"a","TOKEN":"t"}}`,
		now: `{"manage_password":true,"password_length":9,"env":{"LEVEL":"b","TOKEN":"t","NEW_SECRET":"canary"}}`,
	}))
	p.shows(p.drift(2, "plan.json", "--accept", "x.a"), "env.NEW_SECRET of x.a: it is sensitive")
	if got := p.read("main.tf"); got != resource("manage_password = true", "password_length = 9", `env = { LEVEL = "b", TOKEN = "t" }`) {
		t.Errorf("the code is now\n%s", got)
	}
}

func TestAPatchKeepsClearOfCredentials(t *testing.T) {
	t.Parallel()
	for _, line := range []string{`env = [{ name = "TOKEN", value = "canary" }]`, `url = "https://u:canary@h/"`, `db_pass = "canary"`} {
		const rest = `,"env":[{"name":"TOKEN","value":"canary"}]}`
		p := written(t, resource("size = 1", "a = 0", line), planOf("", edit{was: `{"size":1` + rest, now: `{"size":2` + rest}))
		if patch := p.drift(0, "plan.json", "--accept", "x.a", "--diff"); strings.Contains(patch, "canary") || !strings.Contains(patch, "+  size = 2") {
			t.Errorf("the patch is\n%s", patch)
		}
	}
}

func TestTextAfterThePlan(t *testing.T) {
	t.Parallel()
	written(t, resource("size = 1"), sizeOnly+"\n::debug::exitcode: 0").finds("plan.json", "warning main.tf:2 size of x.a: reverts it")
	p := written(t, resource("size = 1"), sizeOnly+"\n"+sizeOnly)
	p.shows(p.drift(2, "plan.json"), "one plan at a time")
}
