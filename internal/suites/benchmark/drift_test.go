package benchmark

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type fields = map[string]any

// A drifted is one shape of project and plan. In each text N is the resource's number.
type drifted struct {
	name string
	// The code is head, then each once for every resource, then tail.
	head, each, tail string
	// was is the object before the outside change, and is after it. Unless staysSo, the plan undoes that.
	address, was, is, sensitive string
	staysSo                     bool
}

var driftedShapes = []drifted{
	{
		name: "blocks", address: "aws_sqs_queue.q_N",
		each: "resource \"aws_sqs_queue\" \"q_N\" {\n  name          = \"q-N\"\n  delay_seconds = 1\n}\n",
		was:  `{"name": "q-N", "delay_seconds": 1}`, is: `{"name": "q-N", "delay_seconds": 2}`,
	},
	{
		name: "for_each", address: `aws_sqs_queue.q["q-N"]`,
		head: "locals {\n  delays = {\n", each: "    \"q-N\" = 1\n",
		tail: "  }\n}\nresource \"aws_sqs_queue\" \"q\" {\n  for_each      = local.delays\n  name          = each.key\n  delay_seconds = each.value\n}\n",
		was:  `{"name": "q-N", "delay_seconds": 1}`, is: `{"name": "q-N", "delay_seconds": 2}`,
	},
	{
		name: "secrets", address: "aws_ssm_parameter.p_N", sensitive: `{"value": true}`,
		each: "resource \"aws_ssm_parameter\" \"p_N\" {\n  name  = \"p-N\"\n  tier  = \"Standard\"\n  value = \"written-N-text\"\n}\n",
		was:  `{"name": "p-N", "tier": "Standard", "value": "written-N-text"}`, is: `{"name": "p-N", "tier": "Advanced", "value": "outside-N-text"}`,
	},
	{
		name: "added", address: "aws_security_group.g_N", staysSo: true,
		each: "resource \"aws_security_group\" \"g_N\" {\n  name = \"g-N\"\n}\n",
		was:  `{"id": "sg-N", "name": "g-N", "ingress": []}`,
		is:   `{"id": "sg-N", "name": "g-N", "ingress": [{"protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_blocks": ["0.0.0.0/0"]}]}`,
	},
}

func BenchmarkDrift(b *testing.B) {
	for _, shape := range driftedShapes {
		for _, resources := range []int{500, 5000} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, resources), func(b *testing.B) {
				measure(b, shape.generate(b, resources), "drift", "--show-values", "plan.json")
			})
		}
	}
}

// generate writes a root module and a plan in which each of its resources has drifted, and returns their folder.
func (d drifted) generate(b *testing.B, resources int) string {
	b.Helper()
	var code strings.Builder
	var drift, changes, declared []fields
	for i := range resources {
		numbered := strings.NewReplacer("N", fmt.Sprint(i)).Replace
		code.WriteString(numbered(d.each))
		entry := func(action, before, after string) fields {
			change := fields{"actions": []string{action}, "before": json.RawMessage(numbered(before)), "after": json.RawMessage(numbered(after))}
			if d.sensitive != "" {
				change["before_sensitive"], change["after_sensitive"] = json.RawMessage(d.sensitive), json.RawMessage(d.sensitive)
			}
			return fields{"address": numbered(d.address), "mode": "managed", "change": change}
		}
		next := entry("update", d.is, d.was)
		if d.staysSo {
			next = entry("no-op", d.is, d.is)
		}
		drift, changes = append(drift, entry("update", d.was, d.is)), append(changes, next)
		if block, _, isKeyed := strings.Cut(numbered(d.address), "["); i == 0 || !isKeyed {
			declared = append(declared, fields{"address": block, "mode": "managed"})
		}
	}
	plan, err := json.Marshal(fields{
		"format_version": "1.2", "terraform_version": "1.11.0", "resource_drift": drift, "resource_changes": changes,
		"planned_values": fields{}, "configuration": fields{"root_module": fields{"resources": declared}},
	})
	if err != nil {
		b.Fatal(err)
	}
	dir := b.TempDir()
	for name, text := range map[string]string{"main.tf": d.head + code.String() + d.tail, "plan.json": string(plan)} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	return dir
}
