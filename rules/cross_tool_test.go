package rules_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

// A meeting is Terraform code and a task with a gap, which one text fills to fight the code and another to agree.
// In the code, a semicolon is a line end and "res" a resource.
type meeting struct{ code, task, fights, agrees string }

const (
	hclBucket = `res aws_s3_bucket a {; bucket = "b"; };`
	hclGroup  = `res aws_security_group a {; name = "g"; };`
	hclRole   = `res aws_iam_role a {; name = "r"; };`
	hclWeb    = `metadata { name = "n" }; spec {; replicas = 2; template {; spec {; container {; name = "web"; image = "web:1"; }; }; }; }`
	hclMap    = `res kubernetes_config_map a {; metadata { name = "n" }; data = { k = "v" }; }`
	yamlGroup = `ec2_security_group: {name: g, %s}`
	yamlMap   = `k8s: {kind: ConfigMap, name: n, namespace: default, %s}`
)

var meetings = []meeting{
	{hclBucket, `s3_bucket: {%s}`, `name: b, state: absent`, `name: c, state: absent`},
	{hclBucket, `s3_bucket: {name: b, state: absent, %s}`, `region: eu-west-1`, `endpoint_url: "https://s3.example.com"`},
	{hclBucket, `%s`, `s3_bucket: {name: b, state: absent}`, `amazon.aws.s3_bucket_info: {name: b}`},
	{`res aws_s3_bucket a {; bucket = "b"; tags = { A = true }; }`, `s3_bucket: {name: b, tags: {A: %s}}`, `x`, `true`},
	{`res aws_s3_bucket a {; bucket = "b"; tags = { A = "1" }; }`, `s3_bucket: {name: b, tags: {A: %s}}`, `2`, `"{{ unknown }}"`},
	{`res aws_s3_bucket a {; bucket = "b"; tags = { A = 1, B = 2 }; }`, `s3_bucket: {name: b, tags: {A: 1}, purge_tags: %s}`, `yes`, `no`},
	{`res aws_s3_bucket a {; bucket = "b"; tags = { A = 1 }; }`, `s3_bucket: {name: b, tags: {%s: 1}, purge_tags: no}`, `B`, `A`},
	{`provider aws {; default_tags { tags = { D = 1 } }; }; res aws_s3_bucket a {; bucket = "b"; tags = { A = 1 }; }`, `s3_bucket: {name: b, tags: {%s}}`, `A: 1`, `A: 1, D: 1`},
	{`provider aws {; ignore_tags { key_prefixes = ["x"] }; }; res aws_s3_bucket a {; bucket = "b"; tags = { A = 1 }; }`, `s3_bucket: {name: b, tags: {A: 1, %s: 1}}`, `y1`, `x1`},
	{`res aws_s3_bucket a {; bucket = "b"; tags = { A = 1, B = 1 }; lifecycle { ignore_changes = [tags["B"]] }; }`, `s3_bucket: {name: b, tags: {%s}}`, `A: 2`, `A: 1, B: 2`},
	{`res aws_s3_bucket a {; bucket = "b"; tags = { A = 1 }; lifecycle { ignore_changes = all }; }`, `s3_bucket: {name: b, %s}`, `state: absent`, `tags: {A: 2}`},
	{`variable v {}; res aws_s3_bucket a {; bucket = "b"; tags = merge(var.v, { A = 1 }); }`, `s3_bucket: {name: b, tags: {%s}}`, `A: 2`, `A: 1, B: 2`},
	{`res aws_s3_bucket a {; bucket = "b"; versioning { enabled = true }; }`, `s3_bucket: {name: b, versioning: %s}`, `no`, `yes`},
	{hclBucket + `res aws_s3_bucket_versioning a {; bucket = aws_s3_bucket.a.id; versioning_configuration { status = "Enabled" }; }`, `s3_bucket: {name: b, versioning: %s}`, `no`, `yes`},
	{`res aws_s3_bucket_server_side_encryption_configuration a {; bucket = "b"; rule {; apply_server_side_encryption_by_default { sse_algorithm = "AES256" }; }; }`, `s3_bucket: {name: b, encryption: %s}`, `"aws:kms"`, `AES256`},
	{`res aws_s3_bucket_ownership_controls a {; bucket = "b"; rule { object_ownership = "ObjectWriter" }; }`, `s3_bucket: {name: b, object_ownership: %s}`, `BucketOwnerEnforced`, `ObjectWriter`},
	{`res aws_s3_bucket_public_access_block a {; bucket = "b"; block_public_acls = true; }`, `s3_bucket: {name: b, public_access: {block_public_acls: %s}}`, `no`, `yes`},

	{`res aws_security_group a {; name = "g"; ingress {; protocol = "tcp"; from_port = 22; to_port = 22; cidr_blocks = ["10.0.0.0/8"]; }; }`, yamlGroup, `rules: [{proto: tcp, ports: [22, 80], cidr_ip: 10.0.0.0/8}]`, `rules: [{proto: 6, from_port: 22, to_port: 22, cidr_ip: [10.0.0.0/8]}]`},
	{hclGroup + `res aws_security_group_rule a {; security_group_id = aws_security_group.a.id; type = "ingress"; protocol = "udp"; from_port = 1; to_port = 9; cidr_blocks = ["0.0.0.0/0"]; }`, yamlGroup, `rules: []`, `rules: [], purge_rules: no`},
	{hclGroup + `res aws_vpc_security_group_ingress_rule a {; security_group_id = aws_security_group.a.id; ip_protocol = "tcp"; from_port = 1; to_port = 9; cidr_ipv4 = "0.0.0.0/0"; }`, yamlGroup, `rules: []`, `rules: [{ports: 1-9, cidr_ip: "{{ office }}"}]`},
	{hclGroup + `res aws_vpc_security_group_egress_rule a {; security_group_id = aws_security_group.a.id; ip_protocol = "-1"; cidr_ipv4 = "0.0.0.0/0"; }`, yamlGroup, `rules_egress: []`, `rules_egress: [{proto: all, cidr_ip: 0.0.0.0/0}]`},
	{`res aws_security_group a {; name = "g"; vpc_id = "vpc-1"; }`, yamlGroup, `state: absent, vpc_id: vpc-1`, `state: absent, vpc_id: vpc-2`},

	{`res aws_iam_role a {; name = "r"; managed_policy_arns = ["arn:aws:iam::aws:policy/P"]; }`, `iam_role: {name: r, managed_policies: [%s]}`, `P, Q`, `P`},
	{`res aws_iam_role a {; name = "r"; max_session_duration = 3600; }`, `iam_role: {role_name: r, max_session_duration: %s}`, `7200`, `3600`},
	{hclRole + `res aws_iam_policy p { name = "P" }; res aws_iam_role_policy_attachment a {; role = aws_iam_role.a.id; policy_arn = aws_iam_policy.p.arn; }`, `iam_role: {name: r, managed_policies: [%s]}`, `Q`, `P, Q`},
	{`res aws_iam_role_policy_attachments_exclusive a {; role_name = "r"; policy_arns = []; }`, `iam_role: {name: r, managed_policies: [%s]}`, `Q`, ``},
	{`res aws_iam_user a { name = "u" }`, `iam_user: {name: u, state: %s}`, `absent`, `present`},
	{`res aws_iam_user_policy_attachment a {; user = "u"; policy_arn = "arn:x/P"; }`, `iam_user: {name: u, managed_policies: [Q], purge_policies: %s}`, `yes`, `no`},
	{`res aws_iam_user_policy_attachments_exclusive a {; user_name = "u"; policy_arns = ["arn:x/P"]; }`, `iam_user: {name: u, managed_policies: [%s]}`, `Q`, `P`},
	{`res aws_iam_group a { name = "g" }`, `iam_group: {name: g, state: %s}`, `absent`, `present`},
	{`res aws_iam_group_policy_attachment a {; group = "g"; policy_arn = "arn:x/P"; }`, `iam_group: {name: g, managed_policies: [Q], purge_policies: %s}`, `yes`, `no`},
	{`res aws_iam_group_membership a {; group = "g"; users = ["u"]; }`, `iam_group: {name: g, users: [%s]}`, `v`, `u`},

	{`res aws_route53_zone z { name = "example.com" }; res aws_route53_record a {; zone_id = aws_route53_zone.z.zone_id; name = "www"; type = "CNAME"; records = ["a.example.com"]; }`, `route53: {zone: example.com, record: WWW.example.com., type: CNAME, state: present, value: %s}`, `b.example.com`, `A.example.com.`},
	{`res aws_route53_record a {; zone_id = "Z1"; name = "example.com"; type = "TXT"; ttl = 60; records = ["a b"]; }`, `route53: {record: example.com, type: TXT, command: create, value: '"a b"', ttl: %s}`, `300`, `60`},
	{`res aws_route53_record a {; zone_id = "Z1"; name = "example.com"; type = "A"; }`, `route53: {record: example.com, type: A, state: %s}`, `delete`, `get`},
	{`res aws_db_instance a {; identifier = "d"; instance_class = "db.t3.small"; }`, `rds_instance: {id: d, class: %s}`, `db.t3.large`, `db.t3.small`},
	{`res aws_autoscaling_group a {; name = "g"; max_size = 4; }`, `autoscaling_group: {name: g, max_size: %s}`, `5`, `4`},
	{`res aws_lambda_function a {; function_name = "f"; memory_size = 256; }`, `lambda: {name: f, memory_size: %s}`, `512`, `256`},
	{`provider aws { region = "eu-west-1" }; res aws_cloudwatch_log_group a {; name = "l"; retention_in_days = 7; }`, `cloudwatchlogs_log_group: {log_group_name: l, retention: 30, region: %s}`, `eu-west-1`, `us-east-1`},
	{`res aws_key_pair a {; key_name = "k"; public_key = "ssh-rsa AAAA a"; }`, `ec2_key: {name: k, key_material: ssh-rsa %s}`, `BBBB a`, `AAAA b`},

	{`res azurerm_resource_group a {; name = "G"; tags = { A = 1 }; }`, `azure_rm_resourcegroup: {name: g, tags: {%s: 1}}`, `B`, `A`},
	{`res azurerm_storage_account a {; name = "s"; access_tier = "Hot"; }`, `azure_rm_storageaccount: {name: s, access_tier: %s}`, `Cool`, `Hot`},
	{`res azurerm_network_security_group a {; name = "n"; resource_group_name = "g"; security_rule {; name = "ssh"; access = "Deny"; }; }`, `azure_rm_securitygroup: {name: n, resource_group: g, rules: [{name: ssh, access: %s}]}`, `Allow`, `Deny`},
	{`res azurerm_network_security_rule a {; name = "ssh"; network_security_group_name = "n"; resource_group_name = "g"; }`, `azure_rm_securitygroup: {name: n, resource_group: g, rules: [{name: web}], purge_rules: %s}`, `yes`, `no`},
	{`res azurerm_virtual_network a {; name = "n"; resource_group_name = "g"; address_space = ["10.0.0.0/16"]; }`, `azure_rm_virtualnetwork: {name: n, resource_group: %s, address_prefixes: [10.1.0.0/16]}`, `g`, `h`},
	{`res azurerm_dns_a_record a {; name = "w"; zone_name = "z.example"; resource_group_name = "g"; records = ["192.0.2.1"]; }`, `azure_rm_dnsrecordset: {relative_name: w, zone_name: z.example, resource_group: g, record_type: A, records: [{entry: %s}]}`, `192.0.2.2`, `192.0.2.1`},

	{hclMap, yamlMap, `definition: {data: {other: v}}`, `definition: {data: {k: v}}`},
	{hclMap, yamlMap, `definition: "data: {k: w}"`, `definition: "data: {k: v"`},
	{hclMap, yamlMap, `src: w.yml`, `src: missing.yml`},
	{hclMap, yamlMap, `template: w.j2`, `template: {path: v.j2}`},
	{`provider kubernetes { config_context = "prod" };` + hclMap, yamlMap, `state: absent, context: prod`, `state: absent, context: dev`},
	{`res kubernetes_secret a {; metadata { name = "n" }; data = { k = "hunter2" }; }`, `k8s: {definition: {kind: Secret, metadata: {name: n}, %s}}`, `stringData: {k: hunter3}`, `data: {k: aHVudGVyMg==}`},
	{`res kubernetes_deployment a {;` + hclWeb + `; }`, `k8s_scale: {kind: Deployment, name: n, namespace: default, replicas: %s}`, `0`, `2`},
	{`res kubernetes_deployment_v1 a {;` + hclWeb + `; lifecycle { ignore_changes = [spec[0].replicas] }; }`, `k8s: {kind: Deployment, name: n, definition: {spec: %s}}`, `{template: {spec: {containers: [{name: web, image: "web:2"}]}}}`, `{replicas: 3}`},
	{`res kubernetes_namespace a {; metadata {; name = "n"; labels = { a = "b" }; }; }`, `k8s: {kind: Namespace, name: n, namespace: x, definition: {metadata: {labels: {%s: d}}}}`, `c`, `kubernetes.io/c`},
	{`res kubernetes_manifest a {; manifest = { apiVersion = "apps/v1", kind = "StatefulSet", metadata = { name = "n", namespace = "s" }, spec = { replicas = 1 } }; }`, `k8s: {kind: StatefulSet, name: n, namespace: s, definition: {spec: {replicas: %s}}}`, `2`, `1`},
	{`res kubernetes_manifest a {; manifest = { kind = "Secret", metadata = { name = "n" }, stringData = { k = "hunter2" } }; }`, `k8s: {kind: Secret, name: n, definition: {stringData: {k: %s}}}`, `hunter3`, `hunter2`},
	{`res kubernetes_service a {; metadata { name = "n" }; }`, `k8s: {kind: Service, name: n, state: absent, api_version: %s}`, `v1`, `serving.knative.dev/v1`},
	{`res helm_release a {; name = "h"; version = "1.2.3"; }`, `helm: {name: h, namespace: default, chart_version: %s}`, `1.2.4`, `v1.2.3`},

	{`res local_file a {; filename = "${path.module}/../ansible/out"; content = "data: {k: v}\n"; }`, `template: {dest: out, src: %s}`, `w.j2`, `v.j2`},
	{`res local_file a {; filename = "out"; content = "a\n"; }`, `copy: {dest: "{{ playbook_dir }}/../infra/out", %s}`, `content: b`, `src: /elsewhere/a`},
	{`res local_sensitive_file a {; filename = "/srv/out"; content = "hunter2\n"; }`, `lineinfile: {path: /srv/out, line: %s}`, `b`, `hunter2`},
	{`res local_file a {; filename = "/srv/d/out"; content = "a"; }`, `file: {path: %s, state: absent}`, `/srv/d`, `/srv/e`},
}

// moreMeetings covers the rows that differ only in the kind of their object.
func moreMeetings() []meeting {
	var all []meeting
	for kind := range strings.FieldsSeq("aaaa caa cname mx ns ptr srv txt") {
		all = append(all, meeting{
			`res azurerm_dns_` + kind + `_record a {; name = "@"; zone_name = "z.example"; resource_group_name = "g"; ttl = 60; }`,
			`azure_rm_dnsrecordset: {relative_name: "@", zone_name: z.example, resource_group: g, record_type: ` + strings.ToUpper(kind) + `, time_to_live: %s}`, `1`, `60`,
		})
	}
	for kind := range strings.FieldsSeq(`cluster_role cluster_role_binding config_map cron_job daemon_set daemonset deployment ingress
		horizontal_pod_autoscaler ingress_class job limit_range namespace network_policy persistent_volume persistent_volume_claim pod
		pod_disruption_budget priority_class resource_quota role role_binding secret service service_account stateful_set storage_class`) {
		all = append(all, meeting{
			`res kubernetes_` + kind + `_v1 a {; metadata { name = "n" }; }`,
			`k8s: {kind: ` + strings.ReplaceAll(kind, "_", "") + `, name: n, state: %s}`, `absent`, `present`,
		})
	}
	return all
}

func TestTerraformAgainstAnsible(t *testing.T) {
	t.Parallel()
	for _, m := range append(moreMeetings(), meetings...) {
		if found := meet(t, m.code, fmt.Sprintf(m.task, m.fights)); len(found) != 1 || strings.Contains(found[0].Message, "hunter") {
			t.Errorf("%s with %s: got %v, want one conflict and no secret", m.code, m.fights, found)
		}
		if found := meet(t, m.code, fmt.Sprintf(m.task, m.agrees)); len(found) != 0 {
			t.Errorf("%s with %s: got %q, want none", m.code, m.agrees, found[0].Message)
		}
	}
}

func TestScopesGradeAConflictAcrossTools(t *testing.T) {
	t.Parallel()
	const logs = `provider aws { region = "eu-west-1" }; res aws_cloudwatch_log_group a { name = "l" };`
	for task, want := range map[string]rules.Level{
		`s3_bucket: {name: b, state: absent}`:                                             rules.Error,
		`cloudwatchlogs_log_group: {log_group_name: l, state: absent}`:                    rules.Warning,
		`cloudwatchlogs_log_group: {log_group_name: l, state: absent, region: "{{ r }}"}`: rules.Note,
	} {
		if found := meet(t, logs+hclBucket, task); len(found) != 1 || found[0].Level != want {
			t.Errorf("%s: got %v, want one %s", task, found, want)
		}
	}
}

func TestTasksOnOneObject(t *testing.T) {
	t.Parallel()
	const scale = `k8s_scale: {kind: Deployment, name: n, replicas: %d}`
	for _, c := range []struct {
		code  string
		tasks []string
		want  int
	}{
		{"", []string{`s3_bucket: {name: b, tags: {A: 1}}`, `s3_bucket: {name: b, tags: {B: 1}}, delegate_to: other`}, 1},
		{"", []string{`s3_bucket: {name: b, tags: {A: 1}, purge_tags: no}`, `s3_bucket: {name: b, tags: {B: 1}, purge_tags: no}`}, 0},
		{"", []string{fmt.Sprintf(scale, 2), fmt.Sprintf(scale, 3)}, 1},
		{`res kubernetes_deployment a {;` + hclWeb + `; }`, []string{fmt.Sprintf(scale, 0), fmt.Sprintf(scale, 2)}, 0},
	} {
		if found := meet(t, c.code, c.tasks...); len(found) != c.want {
			t.Errorf("%q: got %v, want %d", c.tasks, found, c.want)
		}
	}
}

func meet(t *testing.T, code string, tasks ...string) []rules.Finding {
	t.Helper()
	g, err := parser.Load(t.Context(), fstest.MapFS{
		"infra/main.tf":          {Data: []byte(strings.NewReplacer(";", "\n", "res ", "resource ").Replace(code) + "\n")},
		"ansible/site.yml":       {Data: []byte("- hosts: localhost\n  collections: [amazon.aws, kubernetes.core]\n  tasks:\n    - {" + strings.Join(tasks, "}\n    - {") + "}\n")},
		"ansible/files/w.yml":    {Data: []byte("---\ndata: {k: w}\n")},
		"ansible/templates/v.j2": {Data: []byte("data: {k: {{ 'v' }}}\n")},
		"ansible/templates/w.j2": {Data: []byte("data: {k: {{ 'w' }}}\n")},
	}, parser.Options{})
	if err != nil || len(g.Problems) > 0 {
		t.Fatal(code, tasks, err, g.Problems)
	}
	findings, err := rules.Run(g, rules.All())
	if err != nil {
		t.Fatal(err)
	}
	var conflicts []rules.Finding
	for _, finding := range findings {
		if finding.Rule == "ownership-conflict" {
			conflicts = append(conflicts, finding)
		}
	}
	return conflicts
}
