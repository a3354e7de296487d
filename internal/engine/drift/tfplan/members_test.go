package tfplan_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const stays = ": no apply will undo it"

func (p project) write(name, text string) {
	p.Helper()
	p.must(os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o700))
	p.must(os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600))
}

func (p project) replace(name string, oldNew ...string) {
	p.Helper()
	p.write(name, strings.NewReplacer(oldNew...).Replace(p.read(name)))
}

func (p project) lacks(output string, unwanted ...string) {
	p.Helper()
	for _, text := range unwanted {
		if strings.Contains(output, text) {
			p.Errorf("%q in\n%s", text, output)
		}
	}
}

// The plans are from Terraform 1.15.5 and the AWS provider 6.46, against moto.
func TestAddedOutside(t *testing.T) {
	t.Parallel()
	p := recorded(t, "added-outside")
	output := p.finds("plan.json --show-values",
		"warning main.tf:10 tags.Env of aws_sns_topic.c: reverts it",
		"warning main.tf:15 tags.Billing of aws_sns_topic.a: reverts it",
		"warning main.tf:20 ingress of aws_security_group.inline: reverts it",
		"warning main.tf:28 ingress of aws_security_group.modern"+stays,
		"warning main.tf:32 inline_policy of aws_iam_role.app"+stays,
		"warning main.tf:37 policy of aws_s3_bucket.files"+stays)
	p.shows(output, "added: tcp 22 22 0.0.0.0/0", "added: admin", "declare it with aws_s3_bucket_policy")
	p.lacks(output, "s3:GetObject", `Action\"`, "--accept 'aws_security_group.modern'")
	p.lacks(p.drift(1, "plan.json"), "0.0.0.0/0", "admin")

	before := p.read("main.tf")
	p.shows(p.drift(2, "plan.json", "--accept", "aws_security_group.modern"), "would take over all its ingress rules")
	p.drift(0, "plan.json", "--accept", "aws_security_group.inline")
	const last = "[\"10.0.0.0/8\"]\n  }\n"
	want := strings.Replace(before, last, last+"  ingress {\n    cidr_blocks = [\"0.0.0.0/0\"]\n    from_port   = 22\n    protocol    = \"tcp\"\n    to_port     = 22\n  }\n", 1)
	if got := p.read("main.tf"); got != want {
		t.Errorf("the code is now\n%s", got)
	}
	p.shows(p.drift(2, "plan.json", "--accept", "aws_security_group.inline"), "does not have the blocks that were applied")
}

// The roots app and edge were applied in turn. Then a third, which is not here, widened a rule and attached a policy.
func TestMembersOfOtherResources(t *testing.T) {
	t.Parallel()
	const (
		// Without the account's id, the provider does not know that the group is in its own account.
		respelled = "warning app/main.tf:16 referenced_security_group_id of aws_vpc_security_group_ingress_rule.own: reverts it"
		widened   = "warning app/main.tf:28 ingress of aws_security_group.widened" + stays
		contested = "warning app/main.tf:46 ingress of aws_security_group.contested"
		attached  = "warning app/main.tf:78 managed_policy_arns of aws_iam_role.app" + stays
		byEdge    = contested + " by aws_vpc_security_group_ingress_rule.contested in root module edge: reverts it"
	)
	p := recorded(t, "members")
	p.lacks(p.finds("plan.json", respelled, widened, byEdge, attached), "--accept 'aws_security_group.contested'")
	p.shows(p.drift(2, "plan.json", "--accept", "aws_security_group.contested"), "in root module edge (edge/main.tf:17) also owns it")

	var plan map[string]json.RawMessage
	p.must(json.Unmarshal([]byte(p.read("plan.json")), &plan))
	delete(plan, "resource_changes")
	refreshOnly, err := json.Marshal(plan)
	p.must(err)
	p.write("refresh-only.json", string(refreshOnly))
	p.finds("refresh-only.json", respelled, widened, byEdge, attached)

	p.must(os.RemoveAll(filepath.Join(p.dir, "edge")))
	p.finds("plan.json", respelled, widened, "warning app/main.tf:40 ingress of aws_security_group.shared"+stays, contested+": reverts it", attached,
		"warning app/main.tf:119 policy of aws_s3_bucket.shared"+stays)
}

func kept(address, was, now string) edit {
	return edit{address: address, was: was, now: now, planned: now, actions: `"no-op"`}
}

func playbook(task string) string {
	return "-- site.yml --\n- hosts: localhost\n  tasks:\n    - name: Adjust\n      " + task + "\n"
}

func TestWhoseMemberItIs(t *testing.T) {
	t.Parallel()
	const (
		group   = "resource \"aws_security_group\" \"g\" {\n  name = \"web\"\n}\n"
		role    = "resource \"aws_iam_role\" \"r\" {\n  name = \"app\"\n}\n"
		isOpen  = "warning main.tf:1 ingress of aws_security_group.g" + stays
		isAdmin = "warning main.tf:1 inline_policy of aws_iam_role.r" + stays
	)
	opened := kept("aws_security_group.g", `{"id":"sg-1","name":"web","ingress":[]}`,
		`{"id":"sg-1","name":"web","ingress":[{"cidr_blocks":["0.0.0.0/0"],"from_port":22,"to_port":22,"protocol":"tcp"}]}`)
	admin := kept("aws_iam_role.r", `{"name":"app","inline_policy":[]}`, `{"name":"app","inline_policy":[{"name":"admin","policy":"{}"}]}`)
	beside := func(address, values string) edit { return kept(address, values, values) }
	rule := func(fields string) edit {
		return beside("aws_security_group_rule.a", `{"cidr_blocks":["0.0.0.0/0"],"from_port":22,"to_port":22,"protocol":"6",`+fields+`}`)
	}
	task := func(name, network string) string {
		return playbook("amazon.aws.ec2_security_group: {name: " + name + ", purge_rules: false, rules: [{proto: tcp, ports: [22], cidr_ip: '" + network + "'}]}")
	}
	policy := func(role string) string {
		return "resource \"aws_iam_role_policy\" \"p\" {\n  name = \"admin\"\n  role = " + role + "\n}\n"
	}
	for name, test := range map[string]struct {
		code  string
		edits []edit
		want  string
	}{
		"a rule of the plan":      {group, []edit{opened, rule(`"type":"ingress","security_group_id":"sg-1"`)}, ""},
		"the other direction":     {group, []edit{opened, rule(`"type":"egress","security_group_id":"sg-1"`)}, isOpen},
		"another group":           {group, []edit{opened, rule(`"type":"ingress","security_group_id":"sg-2"`)}, isOpen},
		"an exclusive list":       {role, []edit{admin, beside("aws_iam_role_policies_exclusive.all", `{"role_name":"app"}`)}, ""},
		"a list of another set":   {role, []edit{admin, beside("aws_iam_role_policy_attachments_exclusive.all", `{"role_name":"app"}`)}, isAdmin},
		"a member that left":      {group, []edit{kept(opened.address, opened.now, opened.was)}, ""},
		"an empty dynamic block":  {strings.Replace(group, "}", "dynamic \"ingress\" {\nfor_each = []\ncontent {}\n}\n}", 1), []edit{opened}, isOpen},
		"ignored":                 {strings.Replace(group, "}", "lifecycle { ignore_changes = [ingress] }\n}", 1), []edit{opened}, ""},
		"a task":                  {group + task("web", "0.0.0.0/0"), []edit{opened}, ""},
		"a task on another group": {group + task("db", "0.0.0.0/0"), []edit{opened}, isOpen},
		"a task's other rule":     {group + task("web", "10.0.0.0/8"), []edit{opened}, isOpen},
		"a task's unknown rule": {
			group + task("web", "{{ office }}"), []edit{opened}, `note main.tf:1 ingress of aws_security_group.g: what was added may belong to Ansible's task "Adjust"`,
		},
		"a module without a record": {role + playbook("amazon.aws.iam_policy: {iam_name: app, policy_name: admin}"), []edit{admin}, ""},
		"another root":              {role + "-- iam/main.tf --\n" + policy(`"app"`), []edit{admin}, ""},
		"another root's other role": {role + "-- iam/main.tf --\n" + policy(`"ops"`), []edit{admin}, isAdmin},
		"another environment":       {role + "-- dev/main.tf --\n" + role + policy("aws_iam_role.r.name"), []edit{admin}, isAdmin},
		"another environment by id": {role + "-- dev/main.tf --\n" + role + policy("aws_iam_role.r.id"), []edit{admin}, isAdmin},
		"an unknown role": {
			role + "-- iam/main.tf --\nvariable \"r\" {}\n" + policy("var.r"), []edit{admin},
			"note main.tf:1 inline_policy of aws_iam_role.r: what was added may belong to aws_iam_role_policy.p in root module iam",
		},
		"a type without a record": {
			`resource "aws_autoscaling_group" "g" {}`, []edit{
				kept("aws_autoscaling_group.g", `{"name":"web"}`, `{"name":"web","target_group_arns":["arn:one"]}`),
				beside("aws_autoscaling_traffic_source_attachment.a", `{"autoscaling_group_name":"web","traffic_source":[{"identifier":"arn:one"}]}`),
			}, "",
		},
		"filled by the service": {`resource "aws_elb" "e" {}`, []edit{kept("aws_elb.e", `{"instances":[]}`, `{"instances":["i-1"]}`)}, ""},
		"a new field of a default": {
			`resource "aws_s3_bucket" "b" {}`, []edit{kept("aws_s3_bucket.b", `{"server_side_encryption_configuration":[{"rule":[{"a":"AES256"}]}]}`,
				`{"server_side_encryption_configuration":[{"rule":[{"a":"AES256","b":["SSE-C"]}]}]}`)}, "",
		},
		"Azure's namesake in another group": {
			`resource "azurerm_network_security_group" "n" {}`, []edit{
				kept("azurerm_network_security_group.n", `{"name":"n","resource_group_name":"a"}`, `{"name":"n","resource_group_name":"a","security_rule":[{"name":"ssh"}]}`),
				beside("azurerm_network_security_rule.r", `{"name":"ssh","network_security_group_name":"n","resource_group_name":"b"}`),
			}, "warning main.tf:1 security_rule of azurerm_network_security_group.n" + stays,
		},
		"a grant on a dataset": {
			`resource "google_bigquery_dataset" "d" {}`, []edit{
				kept("google_bigquery_dataset.d", `{"dataset_id":"d"}`, `{"dataset_id":"d","access":[{"role":"READER","user_by_email":"a@example.com"}]}`),
				beside("google_bigquery_dataset_iam_member.m", `{"dataset_id":"projects/p/datasets/d","member":"user:a@example.com"}`),
			}, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			written(t, test.code, planOf("", test.edits...)).finds("plan.json --root .", strings.FieldsFunc(test.want, func(r rune) bool { return r == '\n' })...)
		})
	}
}

func TestOtherOwners(t *testing.T) {
	t.Parallel()
	p := recorded(t, "two-owners")
	p.lacks(p.finds("plan.json", "warning main.tf:6 local_file.tuned by local_file.base: recreates it"), "restore and import")
	p.shows(p.drift(2, "plan.json", "--accept", "local_file.tuned"), "local_file.base (main.tf:1) also owns it")

	const byTask = ` by Ansible's task "Adjust"`
	logs := func(days string) string {
		return "provider \"aws\" {\n  region = \"eu-west-1\"\n  allowed_account_ids = [\"1\"]\n}\n" +
			"resource \"aws_cloudwatch_log_group\" \"l\" {\n  name = \"app\"\n  retention_in_days = " + days + "\n  tags = { Team = \"a\" }\n}\n"
	}
	task := func(arguments string) string {
		return logs("7") + playbook("amazon.aws.cloudwatchlogs_log_group: {log_group_name: app, "+arguments+"}")
	}
	now := func(days, tags string) edit {
		return edit{address: "aws_cloudwatch_log_group.l", was: `{"name":"app","retention_in_days":7,"tags":{"Team":"a"}}`,
			now: `{"name":"app","retention_in_days":` + days + `,"tags":{"Team":"a"` + tags + `}}`}
	}
	retention := func(by string) string {
		return "warning main.tf:7 retention_in_days of aws_cloudwatch_log_group.l" + by + ": reverts it"
	}
	gone := now("7", "")
	gone.now, gone.actions = "null", `"create"`
	for name, test := range map[string]struct {
		code string
		edit edit
		want []string
	}{
		"a task's value": {task("retention: 30"), now("30", ""), []string{retention(byTask)}},
		"a third value":  {task("retention: 30"), now("90", ""), []string{retention("")}},
		"one of two tags": {task("tags: {Owner: b}, purge_tags: false"), now("7", `,"Hand":"c","Owner":"b"`), []string{
			"warning main.tf:5 tags.Hand of aws_cloudwatch_log_group.l: reverts it", "warning main.tf:5 tags.Owner of aws_cloudwatch_log_group.l" + byTask + ": reverts it",
		}},
		"a task that deletes":  {task("state: absent"), gone, []string{"warning main.tf:5 aws_cloudwatch_log_group.l" + byTask + ": recreates it"}},
		"a task that does not": {task("retention: 30"), gone, []string{"warning main.tf:5 aws_cloudwatch_log_group.l: recreates it"}},
		"another root":         {logs("7") + "-- b/main.tf --\n" + logs("30"), now("30", ""), []string{retention(" by aws_cloudwatch_log_group.l in root module b")}},
		"a third root's value": {logs("7") + "-- b/main.tf --\n" + logs("30"), now("90", ""), []string{retention("")}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := written(t, test.code, planOf("", test.edit))
			output := p.finds("plan.json --root .", test.want...)
			if len(test.want) == 1 && strings.Contains(test.want[0], " by ") {
				p.lacks(output, "--accept")
				p.shows(p.drift(2, "plan.json", "--root", ".", "--accept", test.edit.address), "also owns it")
			}
		})
	}
}
