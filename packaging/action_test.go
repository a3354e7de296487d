//go:build integration

package packaging

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
)

// A jobStep is what one run of the action leaves behind.
type jobStep struct{ log, summary, sarif string }

// runAction runs the step of action.yml as a runner would. values maps the file's expressions to their values.
func (f folder) runAction(code int, values map[string]string) jobStep {
	f.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	f.must(yaml.Unmarshal([]byte(f.read(filepath.Join(source, "action.yml"))), &action))
	known := map[string]string{}
	for name, input := range action.Inputs {
		known["inputs."+name] = input.Default
	}
	maps.Copy(known, values)

	runner := newFolder(f.T)
	runner.write("summary", "")
	f.env = append(f.env, "RUNNER_TEMP="+runner.dir, "GITHUB_ACTION_PATH="+source,
		"GITHUB_OUTPUT="+runner.path("outputs"), "GITHUB_STEP_SUMMARY="+runner.path("summary"))
	// Another action, such as setup-go, would change the job for its later steps.
	if len(action.Runs.Steps) != 1 {
		f.Fatalf("%d steps", len(action.Runs.Steps))
	}
	step := action.Runs.Steps[0]
	f.shows(step.Run, "!${{")
	for name, expression := range step.Env {
		f.env = append(f.env, name+"="+known[strings.Fields(expression)[1]])
	}
	result := jobStep{log: f.exits(code, "bash", "-e", "-c", step.Run), summary: f.read(runner.path("summary"))}
	outputs := f.read(runner.path("outputs"))
	f.shows(outputs, "exit-code="+strconv.Itoa(code)+"\n")
	for line := range strings.Lines(outputs) {
		if path, ok := strings.CutPrefix(strings.TrimSpace(line), "sarif-file="); ok {
			result.sarif = f.read(path)
		}
	}
	return result
}

// checkout makes the shallow clone that actions/checkout does.
func checkout(t *testing.T, origin folder, ref string) folder {
	clone := newFolder(t)
	clone.git("init")
	clone.git("remote", "add", "origin", "file://"+origin.dir)
	clone.git("fetch", "--depth=1", "origin", "+"+ref+":refs/remotes/pull/1")
	clone.git("checkout", "--detach", "refs/remotes/pull/1")
	return clone
}

func TestAction(t *testing.T) {
	origin := newFolder(t)
	origin.git("init", "--initial-branch", "main")
	origin.write("site.yml", playbook)
	origin.write("legacy.yml", legacy)
	fork := origin.commit()
	// The base branch moves on, with a file and a finding that neither pull request is to blame for.
	origin.write("web.yml", "- hosts: web\n  tasks:\n"+motd+"    - ansible.builtin.apt: {name: curl, state: latest}\n")
	origin.commit()
	heads := map[string]string{}
	for name, files := range map[string]map[string]string{
		"clean":  {"README": "text"},
		"faulty": {"site.yml": playbook + conflict, "legacy.yml": "[]\n"},
	} {
		origin.git("switch", "--create", name, fork)
		for file, content := range files {
			origin.write(file, content)
		}
		heads[name] = origin.commit()
		origin.git("switch", "--create", name+"-merge", "main")
		origin.git("merge", "--no-edit", name)
	}
	binary := install(t)
	event := func(name string, more ...string) map[string]string {
		values := map[string]string{"inputs.binary": binary}
		if name != "" {
			values["github.event.pull_request.base.sha"], values["github.event.pull_request.head.sha"] = fork, heads[name]
		}
		for i := 0; i < len(more); i += 2 {
			values["inputs."+more[i]] = more[i+1]
		}
		return values
	}
	const oldFinding = `"ruleId": "state-latest"`

	t.Run("builds itself, and fails on what is added", func(t *testing.T) {
		clone := checkout(t, origin, "faulty-merge")
		job := newFolder(t)
		clone.env = []string{
			"GOPROXY=file://" + os.Getenv("GOMODCACHE") + "/cache/download", "GOOS=plan9", "GOFLAGS=-mod=vendor", "GOPATH=" + job.path("go"),
			"GOMODCACHE=" + job.path("modules"), "GOCACHE=" + job.path("cache"), "GITHUB_ENV=" + job.path("env"), "GITHUB_PATH=" + job.path("path"),
		}
		step := clone.runAction(1, event("faulty", "binary", ""))
		if left, _ := os.ReadDir(job.dir); len(left) > 0 {
			t.Errorf("the action changed the job: %v", left)
		}
		clone.shows(step.log, "::error ", "file=site.yml", "ownership-conflict", "!state-latest")
		clone.shows(step.summary, "ownership-conflict", "orphaned-resource", "!state-latest", "of those modelled", "changed task", "## driftvet plan", "left behind")
		clone.shows(step.sarif, oldFinding, `"ruleId": "ownership-conflict"`)
		if status := clone.git("status", "--porcelain"); status != "" {
			t.Errorf("the action changed the checkout: %s", status)
		}
	})
	t.Run("fetches a Go of its own where the job's is too old", func(t *testing.T) {
		clone, mirror := checkout(t, origin, "clean-merge"), newFolder(t)
		mirror.write("old/go", "#!/bin/sh\nexit 1\n")
		mirror.write("go/bin/go", "#!/bin/sh\n[ \"$1\" != build ] || cp "+binary+" \"$3\"\n")
		mirror.exits(0, "chmod", "+x", "old/go", "go/bin/go")
		clone.env = []string{"PATH=" + mirror.path("old") + ":" + os.Getenv("PATH"), "GO_DOWNLOAD_BASE_URL=file://" + mirror.dir, "RUNNER_OS=macOS", "RUNNER_ARCH=ARM64"}
		clone.shows(clone.runAction(2, event("clean", "binary", "")).log, "cannot build driftvet")
		version := regexp.MustCompile(`(?m)^go (.*)$`).FindStringSubmatch(clone.read(filepath.Join(source, "go.mod")))[1]
		mirror.exits(0, "tar", "-czf", "go"+version+".darwin-arm64.tar.gz", "go")
		clone.shows(clone.runAction(0, event("clean", "binary", "")).sarif, oldFinding)
	})
	for _, c := range []struct {
		name, ref string
		code      int
		values    map[string]string
		log       string
	}{
		{"clean", "clean-merge", 0, event("clean"), "!::warning"},
		{"the head checked out", "clean", 0, event("clean"), "!::warning"},
		{"a named base that moved on", "clean", 0, event("", "base", "origin/main"), "!::warning"},
		{"a named base", "faulty", 1, event("", "base", "main"), "ownership-conflict"},
		{"every finding", "clean-merge", 1, event("clean", "new-only", "false"), "state-latest"},
		{"no base", "main", 0, event(""), "no base"},
		{"args", "faulty-merge", 0, event("faulty", "args", "--ignore\n ownership-conflict,orphaned-resource"), "!::error"},
		{"args are text", "main", 2, event("", "args", "$HOME/*.yml"), "$HOME/*.yml"},
		{"unknown base", "main", 2, event("", "base", "missing"), "cannot find the commit"},
		{"wrong input", "main", 2, event("", "new-only", "yes"), "true or false"},
	} {
		t.Run(c.name, func(t *testing.T) {
			clone := checkout(t, origin, c.ref)
			step := clone.runAction(c.code, c.values)
			clone.shows(step.log, c.log)
			if c.code != 2 {
				clone.shows(step.sarif, oldFinding)
			}
		})
	}
}

// fenced returns the YAML examples of a page that start with a comment naming a path with this prefix.
func fenced(f folder, page, prefix string) (examples []string) {
	for _, rest := range strings.Split(f.read(filepath.Join(source, "docs", page)), "```yaml\n# "+prefix)[1:] {
		example, _, _ := strings.Cut(rest, "```")
		examples = append(examples, "# "+prefix+example)
	}
	if len(examples) == 0 {
		f.Fatalf("%s has no example of %s", page, prefix)
	}
	return examples
}

func TestDocumentedWorkflows(t *testing.T) {
	repo := newFolder(t)
	repo.git("init")
	repo.must(os.CopyFS(repo.path("action/packaging"), os.DirFS(filepath.Join(source, "packaging"))))
	repo.write("action/action.yml", repo.read(filepath.Join(source, "action.yml")))
	for i, workflow := range fenced(repo, "github.md", ".github/workflows/") {
		repo.write(".github/workflows/"+strconv.Itoa(i)+".yml", workflow)
		// actionlint checks the inputs and outputs of a local action only.
		repo.shows(workflow, "OWNER/driftvet@REV")
		repo.write(".github/workflows/local-"+strconv.Itoa(i)+".yml", strings.ReplaceAll(workflow, "OWNER/driftvet@REV", "./action"))
	}
	repo.exits(0, "actionlint")
}

func TestDocumentedHookConfiguration(t *testing.T) {
	repo := newFolder(t, "PRE_COMMIT_HOME="+t.TempDir())
	for _, config := range fenced(repo, "pre-commit.md", ".pre-commit-config.yaml") {
		repo.write("config.yaml", config)
		repo.exits(0, "pre-commit", "validate-config", "config.yaml")
	}
}

func TestDocumentedGitLabJob(t *testing.T) {
	origin := newFolder(t)
	origin.git("init", "--initial-branch", "main")
	origin.write("site.yml", playbook)
	origin.write("legacy.yml", legacy)
	base := origin.commit()
	origin.write("site.yml", playbook+conflict)
	origin.commit()
	var pipeline struct{ Driftvet struct{ Script []string } }
	origin.must(yaml.Unmarshal([]byte(fenced(origin, "gitlab.md", ".gitlab-ci.yml")[0]), &pipeline))
	script := strings.Join(pipeline.Driftvet.Script, "\n")
	path := "PATH=" + filepath.Dir(install(t)) + string(os.PathListSeparator) + os.Getenv("PATH")

	clone := checkout(t, origin, "main")
	clone.env = []string{path, "CI_MERGE_REQUEST_DIFF_BASE_SHA=" + base}
	clone.shows(clone.exits(1, "sh", "-ec", script), "ownership-conflict", "!state-latest")
	clone.shows(clone.read(clone.path("gl-code-quality-report.json")), "ownership-conflict", "state-latest")
	clone.env = []string{path, "CI_MERGE_REQUEST_DIFF_BASE_SHA="}
	clone.exits(0, "sh", "-ec", script)
}
