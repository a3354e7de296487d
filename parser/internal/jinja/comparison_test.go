//go:build integration

package jinja

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/internal/base/secret"
)

// A question goes to testdata/answer.py, and holds our own answer.
type question struct {
	Kind, Source string
	// Evaluate is set if our value is fully known.
	Evaluate bool

	file, value string
	parseError  error
}

type answer struct{ Outcome, Detail string }

type questionnaire struct {
	Variables string
	Questions []question
}

// TestAgainstAnsible compares with ansible-core on the folders that DRIFTVET_CORPUS lists as PATH does, or else on the
// project's test data.
func TestAgainstAnsible(t *testing.T) {
	folders := filepath.SplitList(os.Getenv("DRIFTVET_CORPUS"))
	var roles []*role
	for _, folder := range folders {
		roles = append(roles, collect(t, folder, os.DirFS(folder))...)
	}
	if len(folders) == 0 {
		roles = ownRoles(t)
	}
	var scopes []questionnaire
	var questions []question
	seen := map[[3]string]bool{}
	for _, r := range roles {
		if scope := questionsOf(r, seen); len(scope.Questions) > 0 {
			scopes, questions = append(scopes, scope), append(questions, scope.Questions...)
		}
	}
	counts := map[string]int{}
	for i, theirs := range ask(t, scopes) {
		counts[judge(t, questions[i], theirs)]++
	}
	valid := len(questions) - counts["invalid"]
	t.Logf("Ansible parses %d of %d samples, and we parse %d of those: %v", valid, len(questions), valid-counts["not parsed"], counts)
	if counts["not parsed"]*1000 > valid {
		t.Error("we parse less than 99.9% of what Ansible parses")
	}
	if counts["same"] == 0 {
		t.Error("no value was compared")
	}
}

func TestAnsibleIsGivenOnlyPureExpressions(t *testing.T) {
	scope := questionnaire{Variables: "{'s': '{{ 1 }}', 'name': 'upper'}"}
	for _, source := range []string{
		"lookup('env', 'HOME')", "[q][0]('env', 'HOME')", "s | own_filter", "s is exists", "s.__class__", "s | attr('upper')",
		"[s] | map('realpath')", "[s] | map(name)", "[s] | map('map', 'realpath')", "[s] | select(*['exists'])", "s",
	} {
		scope.Questions = append(scope.Questions, question{Kind: "condition", Source: source, Evaluate: true})
	}
	for i, got := range ask(t, []questionnaire{scope}) {
		if source := scope.Questions[i].Source; source == "s" && got.Detail != "['{{ 1 }}']" || source != "s" && got.Outcome != "refused" {
			t.Errorf("%s: %v", source, got)
		}
	}
}

func ownRoles(t *testing.T) []*role {
	const root = "../../../testdata"
	roles := collect(t, "testdata", os.DirFS(root))
	cases, _ := fs.Glob(os.DirFS(root), "cases/*/*.txtar")
	for _, name := range cases {
		archive, err := txtar.ParseFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		files, err := txtar.FS(archive)
		if err != nil {
			t.Fatal(err)
		}
		roles = append(roles, collect(t, name, files)...)
	}
	return roles
}

// questionsOf leaves out a sample that was seen before with the same values of its variables.
func questionsOf(r *role, seen map[[3]string]bool) questionnaire {
	variables, env := r.variables()
	scope := questionnaire{Variables: Text(variables)}
	for _, s := range r.samples {
		q := question{Kind: s.kind, Source: s.source, file: s.file}
		parse, run := Parse, (*Template).Eval
		switch s.kind {
		case "condition":
			parse = ParseExpr
		case "file":
			parse, run = ParseFile, (*Template).Render
		}
		var read []Value
		var template *Template
		if template, q.parseError = parse(s.source); q.parseError == nil {
			for _, name := range template.Variables() {
				read = append(read, env.Var(name))
			}
			if value := run(template, env); IsOmit(value) {
				q.Evaluate, q.value = true, "omit"
			} else {
				q.Evaluate, q.value = isKnown(value), Text([]Value{value})
			}
		}
		if key := [3]string{s.kind, s.source, hashOf(read).identity()}; !seen[key] {
			scope.Questions, seen[key] = append(scope.Questions, q), true
		}
	}
	return scope
}

// ask runs Ansible in an empty folder with no settings, so that it finds no plugin but its own.
func ask(t *testing.T, scopes []questionnaire) []answer {
	script, err := filepath.Abs("testdata/answer.py")
	if err != nil {
		t.Fatal(err)
	}
	var input, stderr bytes.Buffer
	count := 0
	for _, scope := range scopes {
		if err := json.NewEncoder(&input).Encode(scope); err != nil {
			t.Fatal(err)
		}
		count += len(scope.Questions)
	}
	python := exec.CommandContext(t.Context(), "python", "-P", script)
	python.Dir, python.Stdin, python.Stderr = t.TempDir(), &input, &stderr
	python.Env = []string{"HOME=" + python.Dir, "LC_ALL=C.UTF-8", "PYTHONHASHSEED=0", "ANSIBLE_COLLECTIONS_SCAN_SYS_PATH=false"}
	output, err := python.Output()
	if err != nil {
		t.Fatalf("python, which must be able to import ansible-core 2.20: %v\n%s", err, &stderr)
	}
	answers, decoder := make([]answer, count), json.NewDecoder(bytes.NewReader(output))
	for i := range answers {
		if err := decoder.Decode(&answers[i]); err != nil {
			t.Fatalf("answer %d of %d: %v", i+1, count, err)
		}
	}
	return answers
}

// setFilter finds the filters that give their items in an order that changes from one run of Python to the next.
var setFilter = regexp.MustCompile(`\|\s*(ansible\.builtin\.)?(union|intersect|difference|symmetric_difference)\b`)

// judge reports a disagreement, and returns the heading to count the question under.
func judge(t *testing.T, ours question, theirs answer) string {
	switch {
	case theirs.Outcome == "invalid":
		if ours.Evaluate {
			t.Errorf("%s: %.300q\nwe give %.300s, but Ansible cannot parse it: %s", ours.file, ours.Source, ours.value, theirs.Detail)
		}
		return "invalid"
	case ours.parseError != nil:
		t.Logf("%s: %.300q\nis not parsed: %v", ours.file, ours.Source, ours.parseError)
		return "not parsed"
	case theirs.Outcome == "parsed":
		return "not known"
	case theirs.Outcome == "refused":
		return "not pure"
	case theirs.Outcome == "undefined":
		return "unset variable" // we take it that the user sets it, and may find that its value does not matter
	case theirs.Outcome == "blank" && ours.value == "['']":
		return "blank"
	case theirs.Outcome == "error":
		t.Errorf("%s: %.300q\nwe give %.300s, but Ansible fails: %.300s", ours.file, ours.Source, ours.value, theirs.Detail)
		return "fails"
	case ours.value == theirs.Detail:
		return "same"
	case setFilter.MatchString(ours.Source) && slices.Equal(sortedWords(ours.value), sortedWords(theirs.Detail)):
		return "same set"
	}
	from := 0
	for from < min(len(ours.value), len(theirs.Detail)) && ours.value[from] == theirs.Detail[from] {
		from++
	}
	from = max(from-60, 0)
	t.Errorf("%s: %.300q\nfrom byte %d we give %.200s\n     and Ansible gives %.200s", ours.file, ours.Source, from, ours.value[from:], theirs.Detail[from:])
	return "different"
}

func sortedWords(text string) []string {
	words := slices.Collect(secret.Words(strings.ReplaceAll(text, `\n`, " ")))
	slices.Sort(words)
	return words
}
