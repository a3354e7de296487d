package parser_test

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

// The purge reads a file only for the entries that it is asked about, and the template includes another.
const lazyProject = `
-- site.yml --
- hosts: all
  roles: [web]
  tasks:
    - {find: {paths: /etc/web}, register: found}
    - file: {path: "{{ item.path }}", state: absent}
      loop: "{{ found.files }}"
      when: item.path is match('/etc/web/[a-z]') and item.path | basename not in lookup('file', 'keep.txt').split()
-- keep.txt --
main.conf
-- roles/web/defaults/main.yml --
port: 80
-- roles/web/tasks/main.yml --
- template: {src: main.j2, dest: /etc/web/main.conf}
- copy: {src: logo.txt, dest: /etc/web/logo}
- lineinfile: {path: /etc/hosts, regexp: web, line: web 1}
- lineinfile: {path: /etc/hosts, regexp: web, line: web 2}
-- roles/web/templates/main.j2 --
listen {{ port }} {% include 'part.j2' %}
-- roles/web/templates/part.j2 --
part
-- roles/web/files/logo.txt --
logo
`

// lazyAnswers returns what a graph computes only on demand.
func lazyAnswers(g *graph.Graph) string {
	var answers []string
	for claim := range g.Runs[0].Claims() {
		if claim.Purge != nil {
			answers = append(answers, fmt.Sprint(claim.Purge.Deletes("/etc/web/logo", "file") == graph.Always))
		} else if claim.Aspect == graph.Content && claim.Edit == nil {
			text, _ := g.Content(claim).Text()
			answers = append(answers, strings.Fields(text)...)
		}
	}
	return strings.Join(answers, " ")
}

func TestGraphsKeepTheirAnswers(t *testing.T) {
	t.Parallel()
	const first = "listen 80 part logo true"
	for _, edit := range []struct{ file, text, want string }{
		{"roles/web/defaults/main.yml", "port: 81", "listen 81 part logo true"},
		{"roles/web/templates/main.j2", "bind {{ port }}", "bind 80 logo true"},
		{"roles/web/templates/part.j2", "other", "listen 80 other logo true"},
		{"roles/web/files/logo.txt", "icon", "listen 80 part icon true"},
		{"keep.txt", "logo", "listen 80 part logo false"},
	} {
		t.Run(edit.file, func(t *testing.T) {
			t.Parallel()
			files, loader := filesOf(txtar.Parse([]byte(lazyProject))), parser.NewLoader(parser.Options{})
			old, err := loader.Load(t.Context(), files, nil)
			if err != nil {
				t.Fatal(err)
			}
			var readers sync.WaitGroup
			defer readers.Wait()
			for range 4 {
				readers.Go(func() {
					if findings, err := rules.Run(old, rules.All()); err != nil || len(findings) != 2 {
						t.Errorf("got %d findings and %v, want the conflict and the purge", len(findings), err)
					}
					if got := lazyAnswers(old); got != first {
						t.Errorf("during the next load: got %q", got)
					}
				})
			}
			files = maps.Clone(files)
			files[edit.file] = &fstest.MapFile{Data: []byte(edit.text)}
			now, err := loader.Load(t.Context(), files, []string{edit.file})
			if err != nil {
				t.Fatal(err)
			}
			if got, before := lazyAnswers(now), lazyAnswers(old); got != edit.want || before != first {
				t.Errorf("got %q, want %q; the old graph gives %q", got, edit.want, before)
			}
		})
	}
}
