package graphview

import (
	"encoding/json"
	"html"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/internal/analysis/ownership"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/internal/ui/report"
	"github.com/driftvet/driftvet/rules"
)

// awkward is syntax in each of the formats.
const awkward = "a\"]; x -> y </script><!--<img src=x onerror=document.title=1> \\N &amp; #35; `b` |c| %% ##[d] 'e' \x1b[2J\u202e\nend\\"

func awkwardProject() fs.FS {
	task := func(mode string) string {
		return "    - name: " + strconv.Quote(awkward) + "\n      file: {path: " + strconv.Quote("/srv/"+awkward) + ", mode: '" + mode + "'}\n"
	}
	return fstest.MapFS{"site.yml": {Data: []byte("- hosts: all\n  tasks:\n" + task("0600") + task("0644"))}}
}

// estate has nested roles, groups and shared modules, with a conflict of each kind.
func estate(t *testing.T) fs.FS {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/estate.txtar")
	if err != nil {
		t.Fatal(err)
	}
	fsys := fstest.MapFS{}
	for _, file := range archive.Files {
		fsys[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return fsys
}

func documentOf(t *testing.T, fsys fs.FS) *Document {
	t.Helper()
	chosen, err := config.Select(rules.All(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	result, err := check.Run(t.Context(), fsys, check.Options{Config: config.Config{Rules: chosen}})
	if err != nil {
		t.Fatal(err)
	}
	index := ownership.New(result.Graph)
	d := New(result, index, index.Resources(), "test")
	d.Tasks = report.TotalsOf(result.TasksUnder(nil))
	return d
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var text strings.Builder
	if err := write(&text); err != nil {
		t.Fatal(err)
	}
	if strings.ContainsFunc(text.String(), func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Cf) }) {
		t.Errorf("a control character is left in %q", &text)
	}
	return text.String()
}

func TestNamesStayText(t *testing.T) {
	t.Parallel()
	d, name := documentOf(t, awkwardProject()), "/srv/"+printable.Escape(awkward)
	if text := written(t, d.WriteText); strings.Contains(text, "##[") || strings.Contains(text, "\nend") {
		t.Errorf("text:\n%s", text)
	}

	page := written(t, d.WriteHTML)
	_, embedded, _ := strings.Cut(page, `type="application/json">`)
	embedded, _, _ = strings.Cut(embedded, "<")
	for format, text := range map[string]string{"json": written(t, d.WriteJSON), "html": embedded} {
		var read Document
		if err := json.Unmarshal([]byte(text), &read); err != nil || read.Resources[0].Name != name || !read.Findings[0].Conflict {
			t.Errorf("%s reads back as %+v (%v)", format, read, err)
		}
	}

	dotLine := regexp.MustCompile(`(?m)^  [ro]\d( -> r0)? \[label="(\\["\\n]|[^"\\\n])*"(, \w+=("[\w#,]+"|\w+))*\];$`)
	if text := written(t, d.WriteDOT); len(dotLine.FindAllString(text, -1)) != 5 {
		t.Errorf("want three nodes and two edges:\n%s", text)
	}

	text := written(t, d.WriteMermaid)
	labels := regexp.MustCompile(`"((?:[a-zA-Z\d /.,-]|#\d+;|<br>)*)"`).FindAllStringSubmatch(text, -1)
	if len(labels) != 5 || strings.Count(text, `"`) != 10 || html.UnescapeString(strings.ReplaceAll(labels[0][1], "#", "&#")) != name {
		t.Errorf("want five labels of plain characters and entities:\n%s", text)
	}
}

func TestEveryFieldIsDocumented(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../../docs/graph.md")
	if err != nil {
		t.Fatal(err)
	}
	d := documentOf(t, estate(t))
	for _, field := range regexp.MustCompile(`(?m)^ *"(\w+)": (null)?`).FindAllStringSubmatch(written(t, d.WriteJSON), -1) {
		if !strings.Contains(string(manual), "`"+field[1]+"`") || field[2] != "" {
			t.Errorf("%s is null, or missing from docs/graph.md", field[1])
		}
	}
}

func TestARecursionsConflictIsOnThePathBelow(t *testing.T) {
	t.Parallel()
	d := documentOf(t, fstest.MapFS{"site.yml": {Data: []byte(`- hosts: all
  tasks:
    - file: {path: /srv/a, state: directory, recurse: true, mode: "0755"}
    - copy: {dest: /srv/a/b, content: x, mode: "0600"}
`)}})
	folder, file := d.Resources[0], d.Resources[1]
	if len(folder.Findings) != 0 || !d.inConflict(file, file.Owners[0]) || !d.inConflict(file, file.Owners[1]) {
		t.Errorf("got %+v", d)
	}
}

func TestAnItemKeepsItsOwnLevel(t *testing.T) {
	t.Parallel()
	d := documentOf(t, fstest.MapFS{"site.yml": {Data: []byte(`- hosts: all
  tasks:
    - file: {path: "{{ item }}", state: touch}
      loop: [/srv/a, /tmp/b]
`)}})
	for i, want := range []rules.Level{rules.Warning, rules.Note} {
		if found := d.Resources[i].Findings; len(found) != 1 || d.Findings[found[0]].Level != want {
			t.Errorf("resource %d: want one %s, got %+v", i, want, d)
		}
	}
}
