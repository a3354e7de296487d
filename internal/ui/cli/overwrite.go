package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/engine/drift"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/internal/project/workspace"
)

var (
	// settingsNames take effect by their name alone, so not even a new file may have one.
	settingsNames = []string{config.FileName, "ansible.cfg", ".gitignore", ".gitattributes", ".gitmodules", ".git"}
	// reportExtensions are those of a file that may be replaced although it holds no report of ours.
	reportExtensions = []string{"", ".txt", ".text", ".log", ".out", ".md", ".json", ".sarif", ".html", ".dot", ".gv", ".mmd", ".mermaid"}
	// inputPlace matches where Ansible and Terraform find files of any name.
	inputPlace = lazy.Regexp(`(^|/)((files|templates|group_vars|host_vars|vars|defaults|inventory|inventories)(/|$)|hosts$)`)
	// reportStart matches how each format of check, plan and graph opens.
	reportStart = lazy.Regexp(`\A(\s*\z|(error|warning|note)\[[\w-]+\]|::(error|warning|notice) file=|\s*## driftvet( plan)?\n|.* has \d+ owners?\n|` +
		`digraph ownership |flowchart LR\s+classDef conflict |<!DOCTYPE html>[^\0]*<title>[^<]*driftvet|` +
		`\{\s*"version": ?\d+,\s*"tool_version"|\{[^{]*"\$schema": ?"[^"]*sarif|\[\s*\{\s*"description": ?".*",\s*"check_name"|(\[\]|\{\})\s*\z)`)
)

var errChecked = errors.New("it is one of the files being checked")

// A namedInput is a file or folder that the user named, and what a message calls it.
type namedInput struct{ path, what string }

func (f *inputFlags) named() []namedInput {
	inputs := []namedInput{{f.configFile, "the configuration"}}
	for _, typed := range f.inventories {
		inputs = append(inputs, namedInput{typed, "the inventory"})
	}
	for _, typed := range f.varFiles {
		inputs = append(inputs, namedInput{typed, "a variable file"})
	}
	for _, typed := range f.extraVars {
		if file, isFile := strings.CutPrefix(typed, "@"); isFile {
			inputs = append(inputs, namedInput{file, "a variable file"})
		}
	}
	return inputs
}

// An inputGuard keeps every output off the inputs: those of this command, and those that it happened not to read.
type inputGuard struct {
	*workspace.Workspace
	named []namedInput
}

// refuseInput covers what the user named, what the graph was built from and the settings. The graph may be nil.
func (g inputGuard) refuseInput(typed string, read *graph.Graph) error {
	target := landing(g.Abs(typed))
	for _, input := range append(slices.Clone(g.named), namedInput{filepath.Join(g.RootDir(), config.FileName), "the configuration"}) {
		if input.path != "" && sameFile(target, g.Abs(input.path)) {
			return errors.New("this would overwrite " + input.what)
		}
	}
	for _, name := range []string{g.Abs(typed), target} {
		if slices.ContainsFunc(settingsNames, func(s string) bool { return strings.EqualFold(s, filepath.Base(name)) }) {
			return errors.New("a file of that name holds settings")
		}
	}
	if info, err := os.Stat(target); err == nil && read != nil {
		for name, file := range read.Files {
			other, err := os.Stat(filepath.Join(g.Dir, name))
			if err == nil && os.SameFile(info, other) || err != nil && isMountedAs(target, info, file) {
				return errChecked
			}
		}
	}
	return nil
}

// isMountedAs recognises the original of an input from outside the workspace, of which the graph has only a copy.
func isMountedAs(target string, info fs.FileInfo, file *graph.File) bool {
	return info.Mode().IsRegular() && strings.HasPrefix(file.Path, workspace.Outside+"/") &&
		path.Base(file.Path) == filepath.Base(target) && int64(len(file.Text)) == info.Size()
}

// refuseReport is refuseInput for a report. It also spares what only another command, another PATH or a real run reads.
func (g inputGuard) refuseReport(typed string, read *graph.Graph) error {
	if isStdout(typed) {
		return nil
	}
	if err := g.refuseInput(typed, read); err != nil || read == nil || namesDescriptor(g.Abs(typed)) {
		return err
	}
	target := landing(g.Abs(typed))
	if info, _ := os.Stat(target); info == nil || !info.Mode().IsRegular() {
		return nil
	}
	old, err := os.ReadFile(target)
	if err != nil || reportStart().Match(old[:min(len(old), 1<<16)]) {
		return err
	}
	name, isInside := g.Name(target)
	if !slices.Contains(reportExtensions, strings.ToLower(filepath.Ext(target))) || isData(old) || g.inNamedFolder(target) ||
		isInside && (inputPlace().MatchString(name) || isCopied(name, read)) || strings.Contains(filepath.ToSlash(target), "/.git/") {
		return errors.New("it is no earlier report and may be an input; name another file, or delete this one first")
	}
	return nil
}

// isData recognises scripts, inventories, vaults, variables, baselines, states, plans and check runs.
func isData(content []byte) bool {
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	_, _, err := drift.Recognize(content)
	return err == nil || json.Valid(content) || dataStart().Match(content)
}

var dataStart = lazy.Regexp(`\A(#!|\$ANSIBLE_VAULT|---\s|- (hosts|name|import_playbook):|\[[\w:]+\]\r?\n)`)

func (g inputGuard) inNamedFolder(target string) bool {
	return slices.ContainsFunc(g.named, func(input namedInput) bool {
		return input.path != "" && strings.HasPrefix(target, landing(g.Abs(input.path))+string(filepath.Separator))
	})
}

// isCopied reports whether an owner names the file, or a folder above it, as its source. The parser reads few of those.
func isCopied(name string, read *graph.Graph) bool {
	patterns := map[string]bool{}
	for _, run := range read.Runs {
		for _, owner := range run.Owners {
			for _, c := range slices.Concat(owner.Args["src"].Value.Cases(), owner.Args["source"].Value.Cases()) {
				text, _ := c.Value.Text()
				patterns[path.Base(graph.ReplaceSymbols(text, "*"))] = true
			}
		}
	}
	for pattern := range patterns {
		for element := range strings.SplitSeq(name, "/") {
			if matches, _ := path.Match(pattern, element); matches && strings.Trim(pattern, "*") != "" || pattern == element {
				return true
			}
		}
	}
	return false
}

// landing returns the file that a write to an absolute path reaches, which need not exist.
func landing(name string) string {
	const maxLinks = 40
	for range maxLinks {
		if folder, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil {
			name = filepath.Join(folder, filepath.Base(name))
		}
		target, err := os.Readlink(name)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(name), target)
		}
		name = target
	}
	return name
}

// sameFile reports whether two absolute paths lead to one regular file, or would once it is written.
func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return landing(a) == landing(b)
	}
	second, err := os.Stat(b)
	return err == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}
