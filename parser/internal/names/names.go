// Package names reads where the text of a project defines and uses names. It evaluates nothing, so it also sees the
// code that no run reaches.
package names

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// An Index implements graph.Names.
type Index struct {
	tree *source.Tree
	// used holds the files that the graph was built from.
	used  map[string]*graph.File
	files func() []string
	names parallel.Memo[string, []graph.Name]
	// ownDelimiters holds the roles, or "", with a task that changes the delimiters of a template.
	ownDelimiters func() map[string]bool
}

// New returns the index of a tree as it is now. It reads nothing yet.
func New(tree *source.Tree, used map[string]*graph.File) *Index {
	x, discovered := &Index{tree: tree.Snapshot(), used: used}, tree.Files()
	x.files = sync.OnceValue(func() []string { return x.list(discovered) })
	x.ownDelimiters = sync.OnceValue(func() map[string]bool {
		roles := map[string]bool{}
		for name, file := range used {
			if strings.Contains(file.Text, "variable_start_string") && !graph.IsTemplateFile(name) {
				role, _ := x.roleOf(name)
				roles[role] = true
			}
		}
		return roles
	})
	return x
}

// Files implements graph.Names.
func (x *Index) Files() []string { return x.files() }

// Exists implements graph.Names.
func (x *Index) Exists(name string) bool { return x.tree.Exists(name) }

// Text implements graph.Names.
func (x *Index) Text(name string) string {
	if file, err := x.tree.Read(name); err == nil {
		return file.Text
	}
	return ""
}

// In implements graph.Names.
func (x *Index) In(name string) []graph.Name {
	return x.names.Get(name, func() []graph.Name {
		file, err := x.tree.Read(name)
		if !x.tree.IsFile(name) || isInert(name) {
			return nil
		} else if err != nil {
			file = &graph.File{Path: name}
		}
		r := &reader{Index: x, file: file, isUnreadable: err != nil}
		r.role, r.folder = x.roleOf(name)
		r.read()
		return r.found
	})
}

var inertSuffixes = strings.Fields(".md .rst .adoc .png .jpg .jpeg .gif .ico .svg .pdf .woff .woff2 .ttf .zip .gz .tgz .xz .bz2 .jar .deb .rpm .so .tfstate")

func isInert(name string) bool {
	return slices.Contains(inertSuffixes, path.Ext(name)) && !graph.IsTemplateFile(name)
}

// list adds to the discovered files those that a run has read, and the rest of their roles: git may ignore an installed one.
func (x *Index) list(discovered []string) []string {
	files, isListed := slices.Clone(discovered), map[string]bool{"": true}
	for name := range maps.Keys(x.used) {
		if _, isKnown := slices.BinarySearch(discovered, name); isKnown || !x.tree.IsFile(name) {
			continue
		}
		files = append(files, name)
		if role, _ := x.roleOf(name); !isListed[role] {
			isListed[role] = true
			for _, folder := range roleFolders {
				files = x.appendFiles(files, path.Join(role, folder))
			}
		}
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), isInert)
}

func (x *Index) appendFiles(files []string, dir string) []string {
	for _, entry := range x.tree.List(dir) {
		if name := path.Join(dir, entry); x.tree.IsFile(name) {
			files = append(files, name)
		} else if x.tree.Real(name) == name {
			files = x.appendFiles(files, name)
		}
	}
	return files
}

var roleFolders = []string{"tasks", "handlers", "defaults", "vars", "meta", "templates", "files"}

// roleOf returns the role that holds a file, and the outermost folder there, or else above the file, that Ansible knows.
func (x *Index) roleOf(name string) (role, folder string) {
	for dir := path.Dir(name); dir != "." && dir != x.tree.Root() && path.Base(path.Dir(dir)) != "roles"; dir = path.Dir(dir) {
		switch base, above := path.Base(dir), path.Dir(dir); {
		case base == "group_vars" || base == "host_vars":
			return "", base
		case !slices.Contains(roleFolders, base):
		case x.isRole(above):
			role, folder = above, base
		case role == "":
			folder = base
		}
	}
	return role, folder
}

func (x *Index) isRole(dir string) bool {
	return strings.Contains("/"+path.Dir(dir)+"/", "/roles/") ||
		x.tree.IsFile(path.Join(dir, "tasks/main.yml")) || x.tree.IsFile(path.Join(dir, "tasks/main.yaml"))
}

// A reader collects the names of one file.
type reader struct {
	*Index
	file         *graph.File
	isUnreadable bool
	role, folder string
	found        []graph.Name
	// cursor is set where one place is asked about, and task is the innermost one around it.
	cursor, task graph.Span
}

func (r *reader) whole() graph.Span { return graph.Span{File: r.file, End: len(r.file.Text)} }

var pluginFolder = lazy.Regexp(`(^|/)(\w+_plugins|plugins|library|module_utils|inventory|inventories)/`)

func (r *reader) read() {
	switch name, text := r.file.Path, r.file.Text; {
	case isHCL(name):
		r.hcl()
	case strings.Contains(text, "\x00"):
	case path.Ext(name) == ".py" && pluginFolder().MatchString(name):
		r.words(graph.MayRead, graph.MayDefine)
	case graph.IsTemplateFile(name):
		r.template()
	case !r.document() && jinja.IsTemplate(text):
		r.template()
	}
	r.extraVariables()
}

func (r *reader) add(name graph.Name) {
	if name.Role = r.role; strings.Contains(name.Text, jinja.Wildcard) {
		name.Fits = matcher("^" + strings.ReplaceAll(regexp.QuoteMeta(name.Text), jinja.Wildcard, ".*") + "$")
		name.Text = strings.ReplaceAll(name.Text, jinja.Wildcard, "")
	}
	if name.Text != "" || name.Fits != nil {
		r.found = append(r.found, name)
	}
}

// matcher takes a pattern that Go cannot read to fit everything.
func matcher(pattern string) func(string) bool {
	compiled := sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(pattern) })
	return func(name string) bool {
		expression, err := compiled()
		return err != nil || expression.MatchString(name)
	}
}

var word = lazy.Regexp(`[A-Za-z_]\w*`)

// words takes each word of a file that cannot be parsed for a variable.
func (r *reader) words(uses ...graph.NameUse) {
	seen := map[string]bool{}
	for _, at := range word().FindAllStringIndex(r.file.Text, -1) {
		span := graph.Span{File: r.file, Start: at[0], End: at[1]}
		for i := 0; i < len(uses) && !seen[span.Text()]; i++ {
			r.add(graph.Name{Kind: graph.VariableName, Use: uses[i], Text: span.Text(), At: span})
		}
		seen[span.Text()] = true
	}
}

var (
	extraOption = lazy.Regexp(`\s(?:-e|--extra-vars)[ =]*((?:"(?:\\.|[^"\\])*"|'[^']*'|\$\{\{.*?\}\}|[^\s"'])+)`)
	extraName   = lazy.Regexp(`(?:^|[\s"'{,])([A-Za-z_]\w*)(?:=|\\?["']\s*:|: )`)
)

// extraVariables reads the names after -e in a script or a pipeline. Any of its lines may add to a command's arguments.
func (r *reader) extraVariables() {
	text := r.file.Text
	if !strings.Contains(text, "ansible-playbook") {
		return
	}
	for _, option := range extraOption().FindAllStringSubmatchIndex(text, -1) {
		_, line := r.file.Line(option[2])
		if before := " " + text[line.Start:option[2]]; strings.Contains(before, " #") || strings.Contains(before, "echo ") {
			continue
		}
		for _, at := range extraName().FindAllStringSubmatchIndex(text[option[2]:option[3]], -1) {
			span := graph.Span{File: r.file, Start: option[2] + at[2], End: option[2] + at[3]}
			r.add(graph.Name{Kind: graph.VariableName, Use: graph.Gives, Text: span.Text(), At: span})
		}
	}
}
