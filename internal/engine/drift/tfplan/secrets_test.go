package tfplan_test

import (
	"strings"
	"testing"

	"github.com/driftvet/driftvet/internal/ui/report"
)

func TestSecrets(t *testing.T) {
	t.Parallel()
	const before, after = `"before_sensitive":{"pw":true},`, `"after_sensitive":{"pw":true},`
	marked := func(refresh, next string) edit {
		return edit{was: `{"pw":"canary-old"}`, now: `{"pw":"canary-new"}`, refresh: refresh, next: next}
	}
	inline := resource(`pw = "canary-old"`)
	for name, test := range map[string]struct{ code, plan string }{
		"marked before":         {inline, planOf("", marked(before, ""))},
		"marked after":          {inline, planOf("", marked(after, ""))},
		"marked in the apply":   {inline, planOf("", marked("", after))},
		"changed in the code":   {resource(`pw = "canary-edited"`), planOf("", marked(before, ""))},
		"in a JSON file":        {"\n-- x.tf.json --\n{\"resource\": {\"x\": {\"a\": {\"pw\": \"canary-edited\"}}}}\n", planOf("", marked(before, ""))},
		"a sensitive variable":  {resource("pw = var.v") + "variable \"v\" { sensitive = true }\n-- terraform.tfvars --\nv = \"canary-old\"\n", planOf("", marked("", ""))},
		"a function":            {resource(`pw = sensitive("canary-old")`), planOf("", marked("", ""))},
		"a managed file":        {"resource \"local_file\" \"f\" {\n  content = \"canary-old\"\n}\n", planOf("", edit{address: "local_file.f", was: `{"content":"canary-old"}`, now: `{"content":"canary-new"}`})},
		"marked keys":           {resource(`pw = {}`), planOf("", edit{was: `{"pw":{}}`, now: `{"pw":{"canary-key":"v"}}`, refresh: after})},
		"part of a marked text": {resource(`pw = "u:${local.p}"`, "s = local.p") + "locals { p = \"canary-old\" }\n", planOf("", edit{was: `{"pw":"u:canary-old","s":"canary-old"}`, now: `{"pw":"u:canary-old","s":"canary-new"}`, refresh: before})},
		"a copy from another resource": {
			resource(`url = "db://canary-old"`), planOf("", edit{was: `{"url":"db://canary-old"}`, now: `{"url":"db://canary-new"}`}, edit{address: "data.y.z", entry: `"mode":"data",`, was: `{"pw":"canary-old"}`, now: `{"pw":"canary-new"}`, refresh: before + after}),
		},
		"a copy of a variable": {
			resource(`s = "plain"`), planOf(`"variables":{"v":{"value":"canary<\"1"}},"configuration":{"root_module":{"variables":{"v":{"sensitive":true}}}},`, edit{was: `{"s":"plain"}`, now: `{"s":"is canary<\"1"}`}),
		},
		"beside an added key": {resource("size = 1"), planOf("", edit{was: `{"env":null}`, now: `{"env":{"a":"1","pw":"canary-new"}}`, refresh: `"after_sensitive":{"env":{"pw":true}},`})},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, address := written(t, test.code, test.plan), "x.a"
			if strings.Contains(test.code, "local_file") {
				address = "local_file.f"
			}
			var output string
			for _, format := range report.Formats() {
				output += p.drift(1, "plan.json", "--format", format.Name, "--summary-file", "summary.md")
				output += p.drift(1, "plan.json", "--format", format.Name, "--summary-file", "summary.md", "--show-values")
			}
			secrets := strings.Count(p.read("main.tf"), "canary")
			output += p.drift(2, "plan.json", "--accept", address, "--diff") + p.drift(2, "plan.json", "--accept", address) + p.read("summary.md")
			p.shows(output, "the values are sensitive", "it is sensitive")
			if code := p.read("main.tf"); strings.Contains(output, "canary") || strings.Count(code, "canary") != secrets || strings.Contains(code, "canary-new") {
				t.Errorf("a secret is shown or written:\n%s\n%s", output, code)
			}
		})
	}
}

func TestASecretNextToAnEdit(t *testing.T) {
	t.Parallel()
	plan := planOf("", edit{was: `{"m":{"n":1,"pw":"canary"}}`, now: `{"m":{"n":2,"pw":"canary"}}`, next: `"after_sensitive":{"m":{"pw":true}},`})
	p := written(t, resource(`m = { n = 1, pw = "canary" }`), plan)
	output := p.drift(1, "plan.json", "--show-values") + p.drift(0, "plan.json", "--accept", "x.a", "--diff")
	p.shows(output, "was 1, is now 2", "pw = (hidden)", "not in the diff")
	if strings.Contains(output, "canary") {
		t.Errorf("the secret is shown:\n%s", output)
	}
}
