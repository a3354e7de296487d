package cli_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/internal/ui/cli"
	"github.com/driftvet/driftvet/rules"
)

const testdata = "../../../testdata"

// TestCases runs testdata/cases. To pick some: go test ./internal/ui/cli -run TestCases/state-latest/bad-
func TestCases(t *testing.T) {
	t.Parallel()
	for _, folder := range glob(t, "cases/*") {
		if info, err := os.Stat(folder); err == nil && !info.IsDir() {
			continue
		}
		rule := filepath.Base(folder)
		t.Run(rule, func(t *testing.T) {
			t.Parallel()
			for _, file := range glob(t, "cases/"+rule+"/*.txtar") {
				t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
					t.Parallel()
					runCase(t, readCase(t, file))
				})
			}
		})
	}
}

func TestEveryRuleHasCases(t *testing.T) {
	t.Parallel()
	for _, rule := range rules.All() {
		t.Run(rule.ID, func(t *testing.T) {
			if !slices.ContainsFunc(glob(t, "cases/"+rule.ID+"/bad-*.txtar"), func(file string) bool { return readCase(t, file).message != "" }) {
				t.Error("no case checks a message")
			}
			glob(t, "cases/"+rule.ID+"/ok-*.txtar")
		})
	}
}

func TestYAMLTraps(t *testing.T) {
	t.Parallel()
	for _, file := range glob(t, "yaml-traps/*.yml") {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			c := testCase{files: map[string]string{}}
			c.add("site.yml", string(text))
			if len(c.wants) == 0 {
				t.Fatal("the file has no # want mark")
			}
			for _, want := range c.wants {
				c.judged = append(c.judged, want.rule)
			}
			// The trap is in the exact bytes, so the marks stay.
			results, _ := checkFiles(t, map[string]string{"site.yml": string(text)})
			for _, fault := range c.judge(results) {
				t.Error(fault)
			}
		})
	}
}

func runCase(t *testing.T, c testCase) {
	results, summary := c.check(t, c.files)
	for _, fault := range c.judge(results) {
		t.Error(fault)
	}
	if t.Failed() {
		t.Fatalf("results: %v\n%s", results, summary)
	}
	if again, _ := c.check(t, savedOnWindows(c.files)); !reflect.DeepEqual(again, results) {
		t.Errorf("with CRLF and a byte order mark the results are\n%v\nand without\n%v", again, results)
	}
}

var headerField = regexp.MustCompile(`(?m)^(judge|flags|message|count|allow|hidden|force-add):(.*)$`)

func readCase(t *testing.T, file string) testCase {
	t.Helper()
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	c := testCase{files: map[string]string{}}
	for _, field := range headerField.FindAllStringSubmatch(string(archive.Comment), -1) {
		switch value := strings.TrimSpace(field[2]); field[1] {
		case "judge":
			c.judged = listed(value)
		case "flags":
			c.flags = strings.Fields(value)
		case "message":
			c.message = value
		case "count":
			c.count = value
		case "allow":
			c.allowed = value
		case "hidden":
			c.hidden = value
		case "force-add":
			c.forced = strings.Fields(value)
		}
	}
	for _, file := range archive.Files {
		c.add(file.Name, string(file.Data))
	}
	if !c.wellFormed(strings.HasPrefix(filepath.Base(file), "bad-")) {
		t.Fatal("a case needs a judge line, files, and marks for judged rules exactly when it is named bad-*")
	}
	return c
}

var (
	sourceFile = regexp.MustCompile(`\.(ya?ml|tf|tofu|tfvars|hcl|ini|cfg)$|(^|/)(hosts|inventory|production|staging)$|(^|/)(group|host)_vars/[^.]*$`)
	// Other bytes in a file that is copied to a host would be another demand.
	payload = regexp.MustCompile(`(^|/)(files|templates)/`)
)

func savedOnWindows(files map[string]string) map[string]string {
	saved := map[string]string{}
	for name, text := range files {
		if sourceFile.MatchString(name) && !payload.MatchString(name) && !strings.HasPrefix(text, "#!") {
			text = "\ufeff" + strings.NewReplacer("\ufeff", "", "\r\n", "\r\n", "\n", "\r\n").Replace(text)
		}
		saved[name] = text
	}
	return saved
}

// checkFiles checks a new repository of these files, and returns the results and the summary.
func checkFiles(t *testing.T, files map[string]string, flags ...string) ([]result, string) {
	t.Helper()
	return testCase{flags: flags}.check(t, files)
}

// layOut makes a repository of the files, and returns it with the flags that the case is checked with.
func (c testCase) layOut(t *testing.T, files map[string]string) (dir string, flags []string) {
	t.Helper()
	dir = repository(t, files)
	flags = append(commitBefore(t, dir), c.flags...)
	if len(c.forced) > 0 {
		runGit(t, dir, "init -q", "add -f "+strings.Join(c.forced, " "))
	}
	return dir, flags
}

func (c testCase) check(t *testing.T, files map[string]string) ([]result, string) {
	t.Helper()
	dir, flags := c.layOut(t, files)
	if c.hidden != "" {
		for _, format := range []string{"text", "sarif", "json", "github", "gitlab"} {
			var both bytes.Buffer
			cli.Run(t.Context(), append([]string{"check", "--format", format}, flags...), cli.Env{Dir: dir, Stdout: &both, Stderr: &both})
			if strings.Contains(both.String(), c.hidden) {
				t.Errorf("the %s report shows the hidden text:\n%s", format, &both)
			}
		}
	}
	var stdout, stderr bytes.Buffer
	env := cli.Env{Dir: dir, Stdout: &stdout, Stderr: &stderr}
	code := cli.Run(t.Context(), append([]string{"check", "--format", "sarif"}, flags...), env)
	if code > 1 {
		t.Fatalf("exit %d: %s", code, &stderr)
	}
	results := readSARIF(t, stdout.Bytes())
	failing := false
	for _, r := range results {
		failing = failing || r.level != "note"
	}
	if failing != (code == 1) {
		t.Errorf("exit %d does not fit the findings", code)
	}
	return results, stderr.String()
}

func repository(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, ".git"), fs.ModePerm); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.MkdirAll(filepath.Join(dir, path.Dir(name)), fs.ModePerm); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func readSARIF(t *testing.T, data []byte) []result {
	t.Helper()
	type location struct {
		PhysicalLocation struct {
			ArtifactLocation struct{ URI string }
			Region           struct{ StartLine int }
		}
	}
	var log struct {
		Runs []struct {
			Results []struct {
				RuleID, Level               string
				Message                     struct{ Text string }
				Locations, RelatedLocations []location
			}
		}
	}
	if err := json.Unmarshal(data, &log); err != nil || len(log.Runs) != 1 {
		t.Fatalf("unusable SARIF (%v):\n%s", err, data)
	}
	var results []result
	for _, r := range log.Runs[0].Results {
		read := result{rule: r.RuleID, level: r.Level, message: r.Message.Text}
		for _, at := range append(r.Locations[:1], r.RelatedLocations...) {
			name, err := url.PathUnescape(at.PhysicalLocation.ArtifactLocation.URI)
			if err != nil {
				t.Fatal(err)
			}
			read.places = append(read.places, place{name, at.PhysicalLocation.Region.StartLine})
		}
		results = append(results, read)
	}
	return results
}

// glob fails when nothing matches, so that moved files cannot turn a test off.
func glob(t *testing.T, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(testdata, pattern))
	if err != nil || len(files) == 0 {
		t.Fatalf("no file matches testdata/%s (%v)", pattern, err)
	}
	return files
}
