package leaks

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/internal/ui/cli"
	"github.com/driftvet/driftvet/internal/ui/lsp"
)

const seed = 12

// variable matches the names of the variables that hold the marker.
var variable = regexp.MustCompile(`\b(value\d+|derived|account)\b`)

// A plant is one repository with one marker.
type plant struct {
	*testing.T
	*rand.Rand
	source
	dir, marker string
	fill        *strings.Replacer
}

func newPlant(t *testing.T, from source) *plant {
	t.Parallel()
	name := fnv.New64a()
	_, _ = io.WriteString(name, t.Name())
	p := &plant{T: t, Rand: rand.New(rand.NewPCG(seed, name.Sum64())), source: from, dir: filepath.Join(t.TempDir(), "project")}
	p.marker = fmt.Sprintf("zq%x", p.Uint64())
	// The variable's name says nothing about what it holds.
	p.fill = strings.NewReplacer("MARKER", p.marker, "NAME", fmt.Sprint("value", p.IntN(100)), "%40", "@")
	p.write("-- .git/HEAD --\nref: refs/heads/main\n" + from.files)
	return p
}

func TestAnsible(t *testing.T) {
	for name, from := range ansibleSources {
		for _, noLog := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", no_log ", noLog), func(t *testing.T) {
				p, tasks := newPlant(t, from), slices.Concat(freeText, conditional, written)
				if !from.isTracked {
					tasks = slices.Concat(tasks, keyed)
				}
				if !from.isTracked && noLog {
					tasks = slices.Concat(tasks, named)
				}
				isOnPlay := noLog && p.IntN(2) == 0
				if noLog && !isOnPlay {
					p.write("-- ansible.cfg --\n[defaults]\nno_log = True\n")
				}
				p.write(p.playbook(tasks, isOnPlay))
				p.searchOutputs("site.yml", "ownership-conflict", "state-latest", "never-converges", "k8s-check-mode-delete")

				p.searchPlanOfEdit()

				p.commit()
				p.write(p.playbook([]string{"ping: {}"}, false))
				p.searchReports([]string{"orphaned-resource"}, "--since", "HEAD")
				p.searchPlans("abandon")

				p.commit()
				p.write(p.playbook(tasks, isOnPlay))
				p.searchPlans("create")
			})
		}
	}
}

func (p *plant) playbook(tasks []string, noLog bool) string {
	text := "-- site.yml --\n- hosts: all\n  " + p.play + "\n"
	if noLog {
		text += "  no_log: true\n"
	}
	text += "  tasks:\n"
	if p.first != "" {
		text += "    - " + p.first + "\n"
	}
	for _, task := range tasks {
		versions := []string{task}
		if !strings.Contains(task, "MARKER") && strings.Contains(task, "@") {
			versions = []string{strings.ReplaceAll(task, "@", spellings[p.IntN(len(spellings))]), strings.ReplaceAll(task, "@", "other")}
		}
		for _, version := range versions {
			// Without braces around the task, a keyword after its arguments needs a line of its own.
			if !strings.Contains(version, "when: ") {
				version = "{" + version + "}"
			}
			text += "    - " + strings.Replace(version, "}, when: ", "}\n      when: ", 1) + "\n"
		}
	}
	return text
}

func TestTerraform(t *testing.T) {
	for name, from := range terraformSources {
		t.Run(name, func(t *testing.T) {
			p := newPlant(t, from)
			p.write("-- main.tf --\nvariable \"typed\" {}\nlocals {\n  derived = upper(var.NAME)\n}\n" +
				strings.NewReplacer("LABEL", "a", "@", "${var.NAME}").Replace(resources) +
				strings.NewReplacer("LABEL", "b", "@", "${local.derived}").Replace(resources) +
				"-- site.yml --\n- hosts: localhost\n  tasks:\n    - amazon.aws.iam_role: {name: app, description: a, tags: {api_token: a}}\n")
			p.searchOutputs("main.tf", "ownership-conflict", "never-converges")
			p.searchPlanOfEdit()
		})
	}
}

func (p *plant) write(archive string) {
	for _, file := range txtar.Parse([]byte(p.fill.Replace(archive))).Files {
		name := filepath.Join(p.dir, file.Name)
		p.must(os.MkdirAll(filepath.Dir(name), 0o755))
		p.must(os.WriteFile(name, file.Data, 0o644))
	}
}

func (p *plant) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *plant) commit() {
	for _, line := range []string{"init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit --allow-empty -qm before"} {
		git := exec.CommandContext(p.Context(), "git", strings.Fields(line)...)
		git.Dir, git.Env = p.dir, []string{"GIT_CONFIG_NOSYSTEM=1", "HOME=" + p.dir}
		p.must(git.Run())
	}
}

// searchOutputs fails if any output has the marker, or if the reports lack a finding of one of the rules.
func (p *plant) searchOutputs(code string, rules ...string) {
	p.searchReports(rules)
	p.run("check", "--diff", "--unsafe-fixes")
	p.run("owners", "*")
	for _, format := range []string{"json", "dot", "mermaid", "html"} {
		p.run("graph", "--format", format)
	}
	baseline := filepath.Join(p.TempDir(), "baseline.json")
	p.run("check", "--select", "all", "--baseline", baseline, "--write-baseline")
	p.searchFile(baseline)
	if p.flags == nil {
		p.search("the editor", p.editor(code), "ownership-conflict", "owned by", ", set ")
	}
}

// searchPlanOfEdit plans the change from another text to the marker, and back.
func (p *plant) searchPlanOfEdit() {
	other := strings.Repeat("z", len(p.marker))
	p.replace(p.marker, other)
	p.commit()
	p.replace(other, p.marker)
	p.searchPlans()
	p.commit()
	p.replace(p.marker, other)
	p.searchPlans()
	p.replace(other, p.marker)
}

func (p *plant) replace(old, with string) {
	p.must(filepath.WalkDir(p.dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(filepath.ToSlash(name), "/.git/") {
			return err
		}
		text, err := os.ReadFile(name)
		p.must(err)
		return os.WriteFile(name, bytes.ReplaceAll(text, []byte(old), []byte(with)), 0o644)
	}))
}

func (p *plant) searchPlans(actions ...string) {
	p.run("plan", "-v")
	p.run("plan", "--format", "markdown")
	p.search("the plan", p.run("plan", "--format", "json"), actions...)
}

func (p *plant) searchReports(rules []string, flags ...string) {
	summary := filepath.Join(p.TempDir(), "summary.md")
	for _, format := range []string{"text", "sarif", "json", "github", "gitlab"} {
		report := p.run(append([]string{"check", "-v", "--select", "all", "--possible", "--format", format, "--summary-file", summary}, flags...)...)
		if p.search(format, report, rules...); format == "text" && strings.Contains(report, "[parse-error]") {
			p.Fatalf("the project is broken:\n%s", report)
		}
	}
	p.searchFile(summary)
}

func (p *plant) run(args ...string) string {
	for _, flag := range p.flags {
		args = append(args, p.fill.Replace(flag))
	}
	var both bytes.Buffer
	if code := cli.Run(p.Context(), args, cli.Env{Dir: p.dir, Stdout: &both, Stderr: &both}); code > 1 {
		p.Fatalf("%s: %s", args[0], &both)
	}
	p.search(strings.Join(args[:2], " "), both.String())
	return both.String()
}

func (p *plant) searchFile(name string) {
	text, err := os.ReadFile(name)
	p.must(err)
	p.search(filepath.Base(name), string(text), "site.yml")
}

func (p *plant) search(what, output string, wanted ...string) {
	for line := range strings.Lines(output) {
		if at := strings.Index(strings.ToLower(line), p.marker[2:12]); at >= 0 {
			p.Fatalf("%s shows the marker: %s", what, line[max(0, at-200):min(len(line), at+100)])
		}
	}
	for _, text := range wanted {
		if !strings.Contains(output, text) {
			p.Fatalf("%s lacks %q, so it proves little:\n%s", what, text, output)
		}
	}
}

// editor returns the diagnostics and the actions of a file, and the hover on each of its lines and variables.
func (p *plant) editor(name string) string {
	type object = map[string]any
	text, err := os.ReadFile(filepath.Join(p.dir, name))
	p.must(err)
	serverIn, toServer := io.Pipe()
	fromServer, serverOut := io.Pipe()
	go func() { _ = serverOut.CloseWithError(lsp.Serve(p.Context(), serverIn, serverOut, io.Discard, "test")) }()
	defer func() { _, _ = toServer.Close(), fromServer.Close() }()

	document := object{"uri": "file://" + filepath.ToSlash(filepath.Join(p.dir, name)), "text": string(text)}
	options := object{"debounceMs": 0, "pollMs": 0}
	messages := []object{
		{"id": 0, "method": "initialize", "params": object{"rootUri": "file://" + filepath.ToSlash(p.dir), "initializationOptions": options}},
		{"method": "initialized", "params": object{}},
		{"method": "textDocument/didOpen", "params": object{"textDocument": document}},
	}
	ask := func(method string, params object) {
		params["textDocument"] = object{"uri": document["uri"]}
		messages = append(messages, object{"id": len(messages), "method": method, "params": params})
	}
	lines := bytes.Count(text, []byte("\n"))
	for line := range lines {
		ask("textDocument/hover", object{"position": object{"line": line, "character": 8}})
	}
	for line, content := range bytes.Split(text, []byte("\n")) {
		for _, at := range variable.FindAllIndex(content, -1) {
			ask("textDocument/hover", object{"position": object{"line": line, "character": at[0]}})
		}
	}
	ask("textDocument/codeAction", object{"range": object{"start": object{"line": 0}, "end": object{"line": lines}}})
	go func() {
		for _, message := range messages {
			message["jsonrpc"] = "2.0"
			_ = jsonrpc2.VSCodeObjectCodec{}.WriteObject(toServer, message)
		}
	}()
	var all strings.Builder
	for in, isLast := bufio.NewReader(fromServer), false; !isLast; {
		var raw json.RawMessage
		var answer struct{ ID any }
		p.must(jsonrpc2.VSCodeObjectCodec{}.ReadObject(in, &raw))
		p.must(json.Unmarshal(raw, &answer))
		all.WriteString(string(raw) + "\n")
		isLast = answer.ID == float64(len(messages)-1)
	}
	return all.String()
}
