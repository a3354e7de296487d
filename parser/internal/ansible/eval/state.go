package eval

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// state is what one run leaves for the next to read. It comes from the text of the whole project, since a guard is
// decided before the walk gets to the task that makes it false.
type state struct {
	// variables holds those that tasks write into a file of variables, or that modules gather. True marks one that gets
	// a value of its own there, in place of the repository's.
	variables map[string]bool
	// written holds the last two segments of the files that tasks write into the project.
	written map[string]bool
	traffic map[string]*traffic
}

// traffic is what one document says about files of variables, all as it is written.
type traffic struct {
	root                      *yaml.Node
	seen                      map[visit]bool
	loads, includes, gathered []string
	writes                    []write
	// paths holds the variables whose values may name such a file.
	paths [][2]string
}

// A write is the arguments of a task that writes a file.
type write struct {
	dest string
	args *yaml.Node
}

// gatheredVariables are the facts without the prefix ansible_, by the module that returns them (ansible-core 2.20,
// community.general 12.4). Those of getent are named after their database.
var gatheredVariables = map[string][]string{
	"package_facts": {"packages"}, "service_facts": {"services"}, "mount_facts": {"mount_points", "aggregate_mounts"},
	"listen_ports_facts": {"tcp_listen", "udp_listen"}, "community.general.listen_ports_facts": {"tcp_listen", "udp_listen"},
}

var (
	destWord   = lazy.Regexp(`\b(?:dest|path)=["']?((?:\{\{.*?\}\}|[^\s"'])+)`)
	srcWord    = lazy.Regexp(`\bsrc=["']?([^\s"']+)`)
	fileWord   = lazy.Regexp(`(?:\{\{[\w\s]*\}\}|[\w./~-])*(?:\.(?:ya?ml|json)\b|\{\{[\w\s]*\}\}$)`)
	writtenKey = lazy.Regexp(`(?m)(?:^|["'])(\w+)["']?:(?:\s|$)([^\n,]*)`)
	inProject  = lazy.Regexp(`^\{\{\s*(playbook_dir|role_path|inventory_dir)\s*\}\}/`)
)

func trafficIn(root *yaml.Node) *traffic {
	t := &traffic{root: root}
	if root != nil {
		t.scan(root)
	}
	return t
}

// isRepeat keeps aliases from multiplying the work.
func (t *traffic) isRepeat(node *yaml.Node, asLoad bool) bool {
	if !node.Shared {
		return false
	}
	if t.seen == nil {
		t.seen = map[visit]bool{}
	}
	defer func() { t.seen[visit{node, asLoad}] = true }()
	return t.seen[visit{node, asLoad}]
}

type visit struct {
	node   *yaml.Node
	asLoad bool
}

func (t *traffic) scan(node *yaml.Node) {
	if t.isRepeat(node, false) {
		return
	}
	for _, item := range node.Items {
		t.scan(item)
	}
	for _, pair := range node.Pairs {
		key, value := syntax.ShortName(pair.Key.Text), pair.Value
		t.gathered = append(t.gathered, gatheredVariables[key]...)
		switch {
		case key == "vars_files":
			t.noteLoads(value)
		case key == "include_tasks" || key == "import_tasks" || key == "include":
			t.includes = append(t.includes, cmp.Or(value.Get("file"), value).Text)
		case key == "include_vars":
			t.noteLoads(node) // the name may be in the task's loop or vars
		case value.Kind == yaml.Scalar && (key == "dest" || key == "path" && cmp.Or(node.Get("line"), node.Get("block"), node.Get("state")) != nil):
			t.writes = append(t.writes, write{value.Text, node})
		case value.Kind != yaml.Scalar:
			t.scan(value)
		case strings.Contains(value.Text, "=") && destWord().MatchString(value.Text):
			t.writes = append(t.writes, write{destWord().FindStringSubmatch(value.Text)[1], value})
		case slices.Contains([]string{".yml", ".yaml", ".json"}, path.Ext(value.Text)):
			t.paths = append(t.paths, [2]string{key, value.Text})
		}
	}
}

func (t *traffic) noteLoads(node *yaml.Node) {
	if t.isRepeat(node, true) {
		return
	}
	t.loads = append(t.loads, fileWord().FindAllString(node.Text, -1)...)
	for _, item := range node.Items {
		t.noteLoads(item)
	}
	for _, pair := range node.Pairs {
		if pair.Key.Text != "name" && pair.Key.Text != "when" {
			t.noteLoads(pair.Value)
		}
	}
}

// A fileName is as much of a path as its spellings have in common.
type fileName struct {
	base        string
	isInProject bool
}

// namesOf returns the names of a path as it is written, and of each value of a variable that stands for it.
func namesOf(written string, paths map[string][]string) []fileName {
	var names []fileName
	for _, text := range append([]string{written}, paths[strings.Trim(written, "{} ")]...) {
		isRelative := strings.IndexAny(text, "/~{") != 0 || !strings.Contains(text, "/") && !strings.HasSuffix(text, "}}")
		names = append(names, fileName{strings.ReplaceAll(path.Base(text), " ", ""), isRelative || inProject().MatchString(text)})
	}
	return names
}

// scanState reports whether the state is another than in the last load.
func (s *Shared) scanState(documents []*source.Document) bool {
	before, byFile := s.templates.state, make(map[string]*traffic, len(documents))
	for len(documents) > 0 {
		found := make([]*traffic, len(documents))
		parallel.All(documents, func(i int, doc *source.Document) {
			if found[i] = before.traffic[doc.File.Path]; found[i] == nil || found[i].root != doc.Root {
				found[i] = trafficIn(doc.Root)
			}
		})
		for i, doc := range documents {
			byFile[doc.File.Path] = found[i]
		}
		documents = s.namedBy(documents, byFile)
	}
	s.state = s.stateFrom(byFile)
	s.templates.state = s.state
	return !maps.Equal(before.variables, s.state.variables) || !maps.Equal(before.written, s.state.written)
}

// namedBy returns the new files that some documents include or load. Those beside a playbook are known by nothing else.
func (s *Shared) namedBy(documents []*source.Document, byFile map[string]*traffic) (named []*source.Document) {
	for _, doc := range documents {
		t := byFile[doc.File.Path]
		for _, written := range slices.Concat(t.includes, t.loads) {
			if name := path.Join(path.Dir(doc.File.Path), written); byFile[name] == nil && source.IsYAML(name) && s.Tree.IsFile(name) {
				if other := s.Tree.YAML(name); byFile[other.File.Path] == nil && !slices.Contains(named, other) {
					named = append(named, other)
				}
			}
		}
	}
	return named
}

func (s *Shared) stateFrom(byFile map[string]*traffic) state {
	found, paths, loaded := state{map[string]bool{}, map[string]bool{}, byFile}, map[string][]string{}, map[fileName]bool{}
	for _, t := range byFile {
		for _, pair := range t.paths {
			paths[pair[0]] = append(paths[pair[0]], pair[1])
		}
		for _, name := range t.gathered {
			found.variables[name] = false
		}
	}
	for _, t := range byFile {
		for _, written := range t.loads {
			for _, name := range namesOf(written, paths) {
				loaded[name] = true
			}
		}
	}
	// The variable of a loop names another file in each task.
	maps.DeleteFunc(loaded, func(name fileName, _ bool) bool { return strings.HasPrefix(name.base, "{{item") })
	for file, t := range byFile {
		for _, w := range t.writes {
			isOwn := inProject().MatchString(w.dest)
			if isOwn {
				found.written[path.Join(path.Base(path.Dir(w.dest)), path.Base(w.dest))] = true
			}
			if isOwn && strings.Contains(w.dest, "_vars/") || slices.ContainsFunc(namesOf(w.dest, paths), func(name fileName) bool { return loaded[name] }) {
				found.noteKeys(s.textOf(w, path.Dir(file)))
			}
		}
	}
	return found
}

// textOf returns what a task puts into its file, unevaluated.
func (s *Shared) textOf(w write, dir string) string {
	texts := []string{w.args.Text, w.args.Get("line").String(), w.args.Get("block").String()}
	if content := w.args.Get("content"); content != nil {
		texts = append(texts, content.Text)
		for _, pair := range content.Pairs {
			texts = append(texts, pair.Key.Text+": "+pair.Value.Text)
		}
	}
	src := w.args.Get("src").String()
	if word := srcWord().FindStringSubmatch(w.args.Text); word != nil {
		src = word[1]
	}
	folders := []string{path.Join(dir, "../templates"), path.Join(dir, "../files"), path.Join(dir, "templates"), path.Join(dir, "files"), dir}
	if name, ok := s.Locate(folders, src); ok && s.Tree.IsFile(name) {
		texts = append(texts, s.Tree.Peek(name))
	}
	return strings.Join(texts, "\n")
}

func (found state) noteKeys(text string) {
	for _, match := range writtenKey().FindAllStringSubmatch(text, -1) {
		// "port: {{ port }}" only keeps what the variable held.
		isKept := slices.Contains(strings.FieldsFunc(match[2], IsNotInName), match[1])
		found.variables[match[1]] = found.variables[match[1]] || !isKept
	}
}

// writes reports whether tasks write a file of the project that a name or a glob may mean.
func (found state) writes(pattern string) bool {
	for file := range found.written {
		fits, _ := path.Match(path.Base(pattern), path.Base(file))
		dir := path.Dir(file)
		if fits && (dir == path.Base(path.Dir(pattern)) || !strings.Contains(pattern, "*") && (jinja.IsTemplate(dir) || path.Dir(pattern) == ".")) {
			return true
		}
	}
	return false
}

// observed returns the symbol for a variable that an earlier run, or the host, decides.
func (h *Host) observed(name string) *Fact {
	return h.implicitFact(name, "observed", func() jinja.Value {
		value := jinja.NewUnknown(graph.Observed, name)
		value.MaybeUndefined = true
		return value
	})
}

// isObserved reports whether an earlier run or the host decides a variable that no file defines.
func (e *Evaluator) isObserved(name string) bool {
	_, isState := e.state.variables[name]
	return isState || strings.HasPrefix(name, "getent_")
}

// isOverwritten reports whether a state file replaces what a file of the repository gives a variable.
func (e *Evaluator) isOverwritten(v *variable, b binding) bool {
	return e.state.variables[v.name] && (b.def != nil || b.fact.def != nil) && e.extra(v.name) == nil
}
