//go:build integration

package differential

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/template"

	"golang.org/x/tools/txtar"
)

// outlines returns a kind for each file in testdata/outlines. That is a project in txtar format and a Go template, in
// which a keyword decides whether a task runs, where, or what it demands, and so whether two tasks fight.
func outlines(t *testing.T) []kind {
	files, err := filepath.Glob("testdata/outlines/*.txtar")
	must(t, err)
	var kinds []kind
	for _, file := range files {
		name := filepath.Base(file)
		kinds = append(kinds, kind{strings.TrimSuffix(name, ".txtar"), func(p *project) {
			outline, err := template.New(name).Delims("<<", ">>").Funcs(p.outlineWords()).ParseFiles(file)
			must(t, err)
			var text strings.Builder
			must(t, outline.Execute(&text, nil))
			p.files["inventory.yml"] = "web: {hosts: {one: {}}}\n"
			for _, part := range txtar.Parse([]byte(text.String())).Files {
				p.files[part.Name] = string(part.Data)
			}
		}})
	}
	return kinds
}

// Each contest is a task that makes a path and demands a value of it. The values are '0755' and '0700' in all.
var contests = map[string]string{
	"mode":    `file: {path: "%s", state: directory, mode: "%s"}`,
	"link":    `file: {path: "%s", state: link, force: true, follow: false, src: "/nowhere/%s"}`,
	"content": `copy: {dest: "%s", content: "umask %s\n"}`,
	"line":    `lineinfile: {path: "%s", create: true, regexp: ^umask, line: "umask %s"}`,
	"block":   `blockinfile: {path: "%s", create: true, block: "umask %s"}`,
}

// outlineWords returns what an outline may call. The three tasks take a path, if they are not to meet on "file".
func (p *project) outlineWords() template.FuncMap {
	const file = sandbox + "/" + conf
	contest := pick(p, slices.Sorted(maps.Keys(contests))...)
	values, held := []string{"0755", "0700"}, p.IntN(2)
	demand := func(value string, path []string) string {
		return fmt.Sprintf(contests[contest], cmp.Or(append(path, file)...), value)
	}
	return template.FuncMap{
		// The holder demands one of the values, the rival the other, and the third task that of an expression.
		"holder": func(path ...string) string { return demand(values[held], path) },
		"rival":  func(path ...string) string { return demand(values[1-held], path) },
		"wants":  func(expression string, path ...string) string { return demand("{{ "+expression+" }}", path) },

		"contest":  func(names ...string) string { contest = pick(p, names...); return "" },
		"file":     func() string { return file },
		"root":     func() string { return sandbox },
		"pick":     func(options ...string) string { return pick(p, options...) },
		"coin":     func() bool { return p.chance(50) },
		"twoHosts": func() string { return "-- inventory.yml --\n{web: {hosts: {one: {}}}, db: {hosts: {two: {}}}}" },
	}
}
