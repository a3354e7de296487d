package tfplan_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var lossHeading = regexp.MustCompile(`(?m)^(\w+)\[unintended-destroy\]: the plan (\w+ \S+),.*\n +--> (.*):\d+$`)

// loses compares the findings of unintended-destroy, each as "LEVEL FILE:LINE VERB ADDRESS".
func (p project) loses(code int, args string, want ...string) string {
	p.Helper()
	output := p.drift(code, strings.Fields(args)...)
	var got []string
	for _, m := range lossHeading.FindAllStringSubmatch(output, -1) {
		got = append(got, m[1]+" "+m[3]+" "+m[2])
	}
	if !slices.Equal(got, want) {
		p.Errorf("%s: got %q, want %q in\n%s", args, got, want, output)
	}
	return output
}

// applied commits another main.tf as HEAD, and leaves the work tree as it is.
func (p project) applied(code string) {
	p.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		p.Skip("needs git")
	}
	current := p.read("main.tf")
	p.write("main.tf", code)
	for _, line := range []string{"init -q", "add .", "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm applied"} {
		git := exec.Command("git", strings.Fields(line)...)
		git.Dir = p.dir
		p.must(git.Run())
	}
	p.write("main.tf", current)
}

// The plan is from Terraform 1.15.5 and the AWS provider 6.46, against moto. It also forgets a bucket and deletes a topic.
func TestRecordedLosses(t *testing.T) {
	t.Parallel()
	const logs, media, scratch = "error main.tf:1 deletes aws_s3_bucket.logs", "error main.tf:6 replaces aws_s3_bucket.media", "note main.tf:9 deletes aws_s3_bucket.scratch"
	p := recorded(t, "losses")
	output := p.loses(1, "plan.json", logs, media, scratch)
	p.shows(output, "bucket cannot be changed in place", "main.tf:2:13", "a removed block asks for it")
	p.lacks(output, "pending", "shop-media-live")
	p.shows(p.drift(1, "plan.json", "--format", "sarif"), `"id": "unintended-destroy"`)

	before := p.read("applied.txt")
	p.applied(before)
	p.shows(p.loses(1, "plan.json --since HEAD", logs, media, scratch),
		"pending: update aws_sns_topic.alerts: main.tf:22 changed since HEAD", "pending: replace aws_s3_bucket.media: main.tf:2 changed since HEAD")

	const comment = " # driftvet:ignore unintended-destroy -- copied over"
	p.replace("main.tf", `stage}"`, `stage}"`+comment)
	p.loses(1, "plan.json --since HEAD", logs, scratch)
	p.shows(p.loses(1, "plan.json", logs, media, scratch), "which --since REV tells")
	p.applied(strings.Replace(before, `stage}"`, `stage}"`+comment, 1))
	p.shows(p.loses(1, "plan.json --since HEAD", logs, media, scratch), "was already at HEAD")
}

func planned(address, actions, before, more string) string {
	return fmt.Sprintf(`{"address":%q,%s"change":{"actions":[%s],"before":%s,"replace_paths":[["identifier"]]}}`, address, more, actions, before)
}

func changesOf(entries ...string) string {
	return `{"format_version":"1.2","resource_changes":[` + strings.Join(entries, ",") + `]}`
}

func TestLevelsOfLosses(t *testing.T) {
	t.Parallel()
	const (
		code    = "resource \"aws_db_instance\" \"a\" {\n  identifier = \"new\"\n}\n"
		db      = "aws_db_instance.a"
		replace = `"delete","create"`
		gone    = `"action_reason":"delete_because_no_resource_config",`
	)
	for name, test := range map[string]struct {
		code, plan string
		exit       int
		want, says string
	}{
		"no drift at all": {code, changesOf(planned(db, replace, `{}`, "")), 1, "error main.tf:2 replaces " + db, "identifier cannot be changed"},
		"created first":   {code, changesOf(planned(db, `"create","delete"`, `{}`, "")), 1, "error main.tf:2 replaces " + db, ""},
		"guarded":         {code, changesOf(planned(db, replace, `{"deletion_protection":true}`, "")), 1, "warning main.tf:2 replaces " + db, "fail halfway"},
		"tainted":         {code, changesOf(planned(db, replace, `{}`, `"action_reason":"replace_because_tainted",`)), 1, "error main.tf:1 replaces " + db, "untaint"},
		"asked for":       {code, changesOf(planned(db, replace, `{}`, `"action_reason":"replace_by_request",`)), 0, "note main.tf:1 replaces " + db, "-replace"},
		"destroy":         {code, changesOf(planned(db, `"delete"`, `{}`, "")), 0, "note main.tf:1 deletes " + db, "terraform destroy"},
		"count of none": {
			strings.Replace(code, "{", "{\n  count = 0", 1), changesOf(planned(db+"[0]", `"delete"`, `{}`, `"action_reason":"delete_because_count_index",`)),
			1, "error main.tf:1 deletes " + db + "[0]", "no longer has this instance",
		},
		"the last block": {`variable "v" {}`, changesOf(planned(db, `"delete"`, `{}`, gone)), 1, "error main.tf:1 deletes " + db, "the block is gone"},
		"a twin keeps the block": {
			resource("size = 1") + "-- prod/main.tf --\n" + resource("size = 1") + code + "-- plan.json --\n" + strings.Replace(
				changesOf(planned(db, `"delete"`, `{}`, gone), planned("x.a", `"no-op"`, `{}`, "")), "{", `{"configuration":{"root_module":{"resources":[{"address":"x.a"}]}},`, 1),
			"", 1, "error main.tf:1 deletes " + db, "",
		},
		"remote module": {
			"\nmodule \"far\" {\n  source = \"acme/far/aws\"\n}\n", changesOf(planned("module.far."+db, replace, `{}`, "")), 1, "error main.tf:2 replaces module.far." + db, "",
		},
		"updated":   {code, changesOf(planned(db, `"update"`, `{}`, "")), 0, "", ""},
		"no data":   {resource("size = 1"), changesOf(planned("x.a", replace, `{}`, "")), 0, "", ""},
		"abandoned": {code, changesOf(planned("google_sql_database.d", `"delete"`, `{"deletion_policy":"ABANDON"}`, gone)), 0, "", ""},
		"configured": {
			code + "-- .driftvet.yaml --\nrules: {unintended-destroy: note}\n", changesOf(planned(db, replace, `{}`, "")), 0, "note main.tf:2 replaces " + db, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			main, others, _ := strings.Cut(test.code, "-- .driftvet.yaml --\n")
			main, plan, hasPlan := strings.Cut(main, "-- plan.json --\n")
			if !hasPlan {
				plan = test.plan
			}
			p := written(t, main, plan)
			p.write(".driftvet.yaml", others)
			p.shows(p.loses(test.exit, "plan.json", strings.FieldsFunc(test.want, func(r rune) bool { return r == '\n' })...), test.says)
		})
	}
}

func TestALossHidesSecrets(t *testing.T) {
	t.Parallel()
	code := func(name string) string {
		return "resource \"aws_db_instance\" \"a\" {\n  identifier = \"db-${local.n}\"\n}\nlocals {\n  n = \"" + name + "\"\n}\n"
	}
	p := written(t, code("made-up-two"), `{"format_version":"1.2","resource_changes":[{"address":"aws_db_instance.a","change":{"actions":["delete","create"],
		"before":{"identifier":"db-made-up-one"},"after":{"identifier":"db-made-up-two"},"after_sensitive":{"identifier":true},"replace_paths":[["identifier"]]}}]}`)
	p.applied(code("made-up-one"))
	for _, args := range []string{"plan.json --show-values", "plan.json --show-values --since HEAD"} {
		output := p.loses(1, args, "error main.tf:2 replaces aws_db_instance.a")
		p.shows(output, "main.tf:5")
		p.lacks(output, "made-up")
	}
}

func TestPendingTerraform(t *testing.T) {
	t.Parallel()
	code := func(size, ids string) string {
		return resource("size = local.size", "zone = 1", "ids = ["+ids+"]") + "locals {\n  size = " + size + "\n}\nresource \"x\" \"b\" {}\n"
	}
	plan := planOf("", edit{was: `{"size":1,"zone":1,"ids":[1]}`, now: `{"size":2,"zone":2,"ids":[1,22]}`, planned: `{"size":3,"zone":1,"ids":[1,80]}`})
	p := written(t, code("3", "1, 80"), strings.Replace(plan, `"resource_changes":[`, `"resource_changes":[`+planned("x.b", `"update"`, `{}`, "")+",", 1))
	p.applied(code("1", "1"))
	const zone, ids = "warning main.tf:3 zone of x.a: reverts it", "warning main.tf:4 ids of x.a: reverts it"
	p.finds("plan.json", zone, ids, "warning main.tf:7 size of x.a: reverts it")
	p.shows(p.finds("plan.json --since HEAD", zone, ids, "note main.tf:7 size of x.a: a pending change in the code gives it a new value anyway"),
		"pending: update x.a: main.tf:4 and main.tf:7 changed since HEAD", "unexplained: update x.b")
	p.shows(p.drift(2, "plan.json", "--since", ""), "--since needs")
	p.shows(p.drift(2, "plan.json", "--since", "applied"), `unknown revision "applied"`)
}

func TestCommentsAndLevels(t *testing.T) {
	t.Parallel()
	p := written(t, resource("size = 1 # driftvet:ignore terraform-drift -- resized at night"), sizeOnly)
	p.shows(p.finds("plan.json"), "hidden by ignore comments or the configuration: 1")
	p = written(t, resource("size = 1"), sizeOnly)
	for configuration, want := range map[string][]string{
		"rules: {terraform-drift: off}":                                   nil,
		"overrides: [{paths: [main.tf], rules: {terraform-drift: note}}]": {"note main.tf:2 size of x.a: reverts it"},
		"rules: {terraform-drift: error}":                                 {"error main.tf:2 size of x.a: reverts it"},
		"exclude: [main.tf]\nfail-on: never":                              {"warning main.tf:2 size of x.a: reverts it"},
	} {
		p.write(".driftvet.yaml", configuration)
		p.finds("plan.json", want...)
	}
	p = written(t, resource("size = 2"), planOf("", kept("", resized.was, resized.now)))
	p.write(".driftvet.yaml", "rules: {terraform-drift: error}")
	p.finds("plan.json", "note main.tf:2 size of x.a: already in the code")
}
