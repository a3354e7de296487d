package tfplan_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/internal/cli"
)

func TestRealPlans(t *testing.T) {
	t.Parallel()
	const kind = "kubernetes_config_map_v1"
	for _, test := range []struct {
		line           string
		code, findings int
		want           []string // in the output, or in main.tf afterwards
	}{
		{"edited-outside plan.json", 1, 7, []string{
			`log_level of \S+app .*reverts it\n.*main.tf:20:`, `owner of \S+app .*reverts it\n.*main.tf:10:`,
			`size of \S+eu.west.*reverts it\n.*main.tf:66:`, `region of \S+frozen .*replacing`, `immutable of \S+frozen .*replacing`,
			`note.*stamped .*is ignored`, `note.*codified .*is already in the code`, `add metadata\[0\].labels\["owner"\] to`,
		}},
		{"edited-outside plan.json --show-values", 1, 7, []string{`was "info", is now "debug"`}},
		{"edited-outside refresh-only.json", 1, 7, []string{`note.*stamped`, `note.*codified`, `no next apply`}},
		{"edited-outside no-refresh.json", 0, 0, []string{`drift cannot be seen`}},
		{"edited-outside stream.jsonl", 2, 0, []string{`show -json`}},
		{"edited-outside plan.txt", 2, 0, []string{`show -json`}},
		{"deleted-outside plan.json", 1, 2, []string{`motd .*recreates`, `banner .*recreates`}},
		{"deleted-outside refresh-only.json", 1, 2, []string{`motd .*recreates`}},
		{"two-owners plan.json", 1, 1, []string{`tuned .*recreates`}},
		{"replace-and-sensitive plan.json --show-values", 0, 0, nil},
		{"edited-outside plan.json --accept " + kind + ".frozen", 0, 0, []string{`region = "south"\n  }\n  immutable = true\n}`}},
		{"edited-outside plan.json --accept " + kind + ".app", 2, 0, []string{`log_level = "debug"`, `owner = "team-orders"`, `also change \S+stamped`}},
		{`edited-outside plan.json --accept module.settings["eu.west"].` + kind + ".this", 2, 0, []string{`= "small"`, `also change module.settings\["us"\]`}},
		{"edited-outside plan.json --diff --accept " + kind + ".frozen", 0, 0, []string{`\+    region = "south"`, `\n    region = "north"`}},
	} {
		args, dir := strings.Fields(test.line), t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", args[0]))); err != nil {
			t.Fatal(err)
		}
		var out bytes.Buffer
		args[0] = "drift"
		code := cli.Run(t.Context(), args, cli.Env{Dir: dir, Stdout: &out, Stderr: &out})
		if code != test.code || strings.Count(out.String(), "[terraform-drift]") != test.findings {
			t.Errorf("%s: exit %d\n%s", test.line, code, &out)
		}
		source, err := os.ReadFile(filepath.Join(dir, "main.tf"))
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range test.want {
			if !regexp.MustCompile(want).MatchString(out.String() + string(source)) {
				t.Errorf("%s: no match for %s", test.line, want)
			}
		}
	}
}
