package pipeline

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/source"
)

func load(t *testing.T, name, text string) *graph.Graph {
	t.Helper()
	tree, err := source.Open(fstest.MapFS{name: {Data: []byte(text)}}, ".", nil)
	if err != nil {
		t.Fatal(err)
	}
	runs, _, err := Load(t.Context(), tree)
	if err != nil {
		t.Fatal(err)
	}
	g := &graph.Graph{Runs: runs}
	tree.Fill(g)
	return g
}

func TestPositionsSurviveScalarStylesAndLineEnds(t *testing.T) {
	for _, scalar := range []string{
		"| # echo\n        echo ${{ github.sha }}\n\n        terraform taint a\n",
		">-\n        echo é &&\n        terraform taint a\n",
		"echo a &&\n        terraform taint a\n",
		`"echo \"a\"\n\tterraform taint a"` + "\n",
		"'echo ''a''; terraform taint a'\n",
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll("jobs:\n  a:\n    steps:\n    - run: "+scalar, "\n", lineEnd)
			g := load(t, ".github/workflows/a.yml", text)
			if len(g.Runs) != 1 || g.Runs[0].Owners[0].At.Text() != "terraform taint a" {
				t.Errorf("%q: the command is missing or misplaced", text)
			}
		}
	}
}

func TestValuesAreHidden(t *testing.T) {
	g := load(t, "a.sh", "TOKEN=one terraform apply -auto-approve -var key=two -var=key=three\r\n")
	var hidden []string
	for _, span := range g.Secrets {
		hidden = append(hidden, span.Text())
	}
	if want := []string{"one", "two", "key=three"}; !slices.Equal(hidden, want) {
		t.Errorf("hidden %q, want %q", hidden, want)
	}
}

func TestBrokenScriptIsAGap(t *testing.T) {
	if g := load(t, "a.sh", "if terraform plan; then"); len(g.Gaps) != 1 || len(g.Problems) != 0 {
		t.Errorf("gaps %v, problems %v", g.Gaps, g.Problems)
	}
}

func TestCyclesEnd(t *testing.T) {
	const plan = "terraform plan -detailed-exitcode"
	for name, text := range map[string]string{
		"function.sh":             plan + "\nf() { x=$x$x; f; f; }\nf",
		"self.sh":                 plan + "\n. ./self.sh\nbash self.sh",
		"eval.sh":                 plan + "\nx='eval eval'\n$x $x",
		".gitlab-ci.yml":          "include: .gitlab-ci.yml\na:\n  extends: [a, a]\n  script: [" + plan + ", !reference [a, script]]",
		".github/workflows/a.yml": "jobs:\n  a: {needs: a, steps: [run: " + plan + "]}\n  b: {uses: ./.github/workflows/a.yml}",
	} {
		if g := load(t, name, text); len(g.Runs) == 0 {
			t.Errorf("%s: the plan is missing", name)
		}
	}
}

// Each prefix of a file is what an editor sends while it is typed.
func TestPrefixesKeepPositionsInside(t *testing.T) {
	for name, text := range map[string]string{
		"a.sh": "f() { env -u A sudo \"$@\"; }\nx=(a)\nf timeout 1 terraform plan -detailed-exitcode | tee ${x[0]:-b}\n[ ! $? -eq 2 -o a ] && bash -c '' ; exit",
		".github/workflows/a.yml": "on: {workflow_call: {inputs: {a: }}}\njobs:\n  a:\n    needs: [b]\n    steps:\n    - uses: hashicorp/setup-terraform@abcdef0 # v3\n" +
			"    - run: terraform plan -detailed-exitcode ${{ x }}\n      if: fromJSON(a)['b'].c == 'd' && !(e)\n  b: {uses: ./x}",
		".gitlab-ci.yml": "include: [local: a]\nvariables: {A: b}\na:\n  extends: .b\n  rules: [if: a]\n  script: [tofu plan -detailed-exitcode, !reference [.b, c]]",
	} {
		for end := range len(text) + 1 {
			for _, run := range load(t, name, text[:end]).Runs {
				if at := run.Owners[0].At; at.Start >= at.End || at.End > end {
					t.Errorf("%q: span %d to %d", text[:end], at.Start, at.End)
				}
			}
		}
	}
}

func TestMaskingNamesItsCause(t *testing.T) {
	const (
		plan  = "terraform plan -detailed-exitcode"
		setup = "{uses: hashicorp/setup-terraform@v3}, "
		test  = ", {if: steps.p.outputs.exitcode == 2, run: notify}"
	)
	for steps, want := range map[string]graph.MaskingKind{
		setup + "{run: " + plan + "}":                                             graph.Wrapper,
		setup + "{id: p, run: " + plan + "; terraform show}" + test:               graph.LaterWrappedCall,
		"{id: p, continue-on-error: true, run: " + plan + "}" + test:              graph.NeverStored,
		"{uses: hashicorp/setup-terraform@v1}, {id: p, run: " + plan + "}" + test: graph.StepFails,
		"{run: '" + plan + "; test $? = 2 && notify'}":                            graph.Errexit,
		"{run: " + plan + " | tee}":                                               graph.NoPipefail,
		"{continue-on-error: true, run: " + plan + "}":                            graph.ContinueOnError,
	} {
		g := load(t, ".github/workflows/a.yml", "jobs: {a: {steps: ["+steps+"]}}")
		if got := g.Runs[0].Owners[0].Command.Masked; got == nil || got.Kind != want {
			t.Errorf("%s: got %v, want kind %d", steps, got, want)
		}
	}
}

func TestWhatCannotBeReadIsAGap(t *testing.T) {
	for name, text := range map[string]string{
		"ci/Jenkinsfile":          "sh 'terraform apply'",
		".circleci/config.yml":    "run: ansible-playbook site.yml",
		"azure-pipelines.yml":     "steps: [{task: Ansible@0}]",
		".github/workflows/a.yml": "jobs: {a: {steps: [{shell: pwsh, run: terraform apply}]}}",
		".github/workflows/b.yml": "jobs: {a: {steps: [{uses: some/terraform-apply@v1}]}}",
	} {
		if g := load(t, name, text); len(g.Gaps) != 1 {
			t.Errorf("%s: gaps %v, want one", name, g.Gaps)
		}
	}
	if g := load(t, "Jenkinsfile", "sh 'go test'"); len(g.Gaps) != 0 {
		t.Errorf("gaps %v in a file that names no tool", g.Gaps)
	}
}

func TestMakefilePositionsSurviveLineEnds(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n"} {
		g := load(t, "Makefile", strings.ReplaceAll("\ufeffTF = terraform\nTO = \\\n a\nx:\n\t@true && \\\n\t$(TF) taint $(TO)\n", "\n", lineEnd))
		if len(g.Runs) != 1 || g.Runs[0].Owners[0].At.Text() != "$(TF) taint $(TO)" {
			t.Errorf("%q: the command is missing or misplaced", lineEnd)
		}
	}
}

func TestEveryPrefixOfAMakefileLoads(t *testing.T) {
	const text = "A ?= $(call f,${B})\nifeq ($(A),)\nelse ifdef B\nendif\ndefine f\n$1\nendef\nx: y ; $(MAKE) y\ny: x\n\t-$(A) $$a\n"
	for end := range len(text) {
		if g := load(t, "Makefile", "first:\n\tterraform taint a\n"+text[:end]); len(g.Runs) == 0 {
			t.Errorf("%q: the first target is lost", text[:end])
		}
	}
}
