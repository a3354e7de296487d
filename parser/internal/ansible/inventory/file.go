package inventory

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/source"
)

type fileKind int

const (
	foreign    fileKind = iota // not an inventory
	static                     // INI or YAML
	dynamic                    // a script, or the configuration of a plugin
	unreadable                 // vaulted or broken
)

// A file is one source of an inventory.
type file struct {
	path    string
	kind    fileKind
	entries []entry
}

func (f *file) hasHosts() bool {
	return slices.ContainsFunc(f.entries, func(e entry) bool { return len(e.hosts) > 0 })
}

type fileKey struct {
	path  string
	named bool
}

var (
	firstStatement = lazy.Regexp(`(?m)^[ \t]*(?:--- *)?([^\s#;%-].*|- .*|-\s*$)`)
	yamlStatement  = lazy.Regexp(`^(\{|("[^"]*"|'[^']*'|[^\s=]+) *:(\s|$))`)
	yamlSign       = lazy.Regexp(`(?m)^\s+"?(hosts|children)"?:`)
	iniSign        = lazy.Regexp(`(?m)^\s*\[\S+:(vars|children)\]|^\S+[ \t]+ansible_\w+=`)
	sectionSign    = lazy.Regexp(`(?m)^[ \t]*\[`)
	// settingsSign matches a file whose first entry is a key and no host, such as tox.ini.
	settingsSign = lazy.Regexp(`\A(?:\s*[\[#;].*\n)*\s*[\w.-]+[ \t]*=`)
)

// read tells what a file is by its content. Unless the user named it, it must look like an inventory to be one.
func (f finder) read(name string, named bool) *file {
	read := vars.Once(f.loader, fileKey{f.tree.Real(name), named}, func() file {
		kind, entries := f.parse(name, named)
		for _, e := range entries {
			for _, def := range e.defs {
				if isCredential(def.Name) {
					f.tree.Hide(def.ValueAt())
				}
			}
		}
		return file{kind: kind, entries: entries}
	})
	read.path = name
	return &read
}

func (f finder) parse(name string, named bool) (fileKind, []entry) {
	text, err := f.tree.Read(name)
	if errors.Is(err, source.ErrEncrypted) {
		return unreadable, nil
	}
	if err != nil {
		if !named {
			return foreign, nil
		}
		f.tree.Report(graph.Span{File: &graph.File{Path: name}}, "the file cannot be read: "+err.Error())
		return unreadable, nil
	}
	statement := firstStatement().FindStringSubmatch(text.Text)
	switch {
	case source.IsVaulted(text):
		f.tree.NoteVaulted(text)
		return unreadable, nil
	case strings.HasPrefix(text.Text, "#!"), path.Ext(name) == ".py", named && path.Ext(name) == ".toml":
		return f.skipDynamic(text), nil
	case statement == nil && !named, path.Ext(name) == ".toml", statement != nil && statement[1][0] == '-':
		return foreign, nil
	case statement != nil && yamlStatement().MatchString(statement[1]):
		return f.parseYAML(text, named)
	}
	return f.parseINI(text, named)
}

func (f finder) skipDynamic(text *graph.File) fileKind {
	f.tree.Gap("dynamic inventory", text.Path, graph.Span{File: text})
	return dynamic
}

func (f finder) parseINI(text *graph.File, named bool) (fileKind, []entry) {
	entries, problem := readINI(text)
	suffix := path.Ext(text.Path)
	isSure := named || iniSign().MatchString(text.Text[:min(len(text.Text), signWindow)]) ||
		(suffix == "" || suffix == ".ini") && sectionSign().MatchString(text.Text) && !settingsSign().MatchString(text.Text)
	switch {
	case problem == nil && (isSure || allPlausible(entries)):
		return static, entries
	case problem != nil && (isSure || problem.Cause == errManyHosts.Error()) && !isScriptSettings(f, text.Path):
		return f.reject(problem), nil
	}
	return foreign, nil
}

// signWindow bounds the search for signs of an inventory, which is slow next to parsing one.
const signWindow = 8 << 10

// isScriptSettings recognises the ec2.ini that configures an ec2.py.
func isScriptSettings(f finder, name string) bool {
	stem, isINI := strings.CutSuffix(name, ".ini")
	return isINI && f.tree.IsFile(stem+".py")
}

var credential = lazy.Regexp(`ansible_\w*pass\w*\s*[=:]\s*(.+)`)

// reject reports a line that could not be parsed, and hides a password in it, since the report quotes the line.
func (f finder) reject(problem *graph.Problem) fileKind {
	_, line := problem.At.File.Line(problem.At.Start)
	if found := credential().FindStringSubmatchIndex(line.Text()); found != nil {
		f.tree.Hide(graph.Span{File: problem.At.File, Start: line.Start + found[2], End: line.End})
	}
	f.tree.Report(problem.At, problem.Cause)
	return unreadable
}

func allPlausible(entries []entry) bool {
	return !slices.ContainsFunc(entries, func(e entry) bool { return len(e.hosts) > 0 && !isPlausibleHost(e.hosts[0]) })
}

func isPlausibleHost(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune("_.:%@-", r)
	})
}

func (f finder) parseYAML(text *graph.File, named bool) (fileKind, []entry) {
	doc := f.tree.YAML(text.Path)
	switch plugin := doc.Root.Get("plugin"); {
	case doc.Problem != nil && (named || yamlSign().MatchString(text.Text)):
		f.tree.Use(text.Path)
		return unreadable, nil
	case plugin.String() != "" && plugin.Kind == yaml.Scalar:
		return f.skipDynamic(text), nil
	case doc.Root == nil || !slices.ContainsFunc(doc.Root.Pairs, isGroup) && (!named || slices.ContainsFunc(doc.Root.Pairs, cannotBeGroup)):
		return foreign, nil
	}
	f.tree.Use(text.Path)
	entries, problem := readYAML(doc)
	if problem != nil {
		return f.reject(problem), nil
	}
	return static, entries
}

// isGroup tells a group from a variable that happens to have a key called hosts.
func isGroup(pair yaml.Pair) bool {
	known := 0
	for _, key := range []string{"hosts", "children", "vars"} {
		if pair.Value.Get(key) != nil {
			known++
		}
	}
	return known > 0 && (known == len(pair.Value.Pairs) || pair.Key.Text == allGroup)
}

func cannotBeGroup(pair yaml.Pair) bool {
	return !pair.Value.IsNull() && pair.Value.Kind != yaml.Mapping
}
