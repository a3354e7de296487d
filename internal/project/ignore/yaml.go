package ignore

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
)

var (
	// unitLists are the keys whose items are tasks, role entries or steps.
	unitLists  = []string{"tasks", "pre_tasks", "post_tasks", "handlers", "block", "rescue", "always", "roles", "dependencies", "steps"}
	scriptKeys = []string{"run", "script", "before_script", "after_script"}
)

// yamlReader lays out one YAML file, whose lines end in \n.
type yamlReader struct {
	*graph.File
	isPipeline bool
	layout     layout
	scripts    []layout
	// opaque holds the scalars, in which a # opens no comment.
	opaque []graph.Span
	seen   map[*yaml.Node]bool
}

// A position tells what a node is to the one that holds it.
type position struct {
	// inUnit is set below a task, play or step, whose arguments and variables are its own lines.
	inUnit, holdsUnits, isUnit, isScript bool
}

// yamlLayouts returns the file's layout, and one for each script in it.
func yamlLayouts(file *graph.File, isPipeline bool) []layout {
	documents, err := yaml.Parse(file.Text)
	if err != nil {
		return nil
	}
	r := &yamlReader{File: file, isPipeline: isPipeline, seen: map[*yaml.Node]bool{}}
	for _, root := range documents {
		r.visit(root, position{holdsUnits: true})
	}
	r.findComments()
	return append(r.scripts, r.layout)
}

func (r *yamlReader) visit(node *yaml.Node, at position) {
	if node == nil || r.seen[node] {
		return
	}
	r.seen[node] = true
	if node.Kind == yaml.Scalar {
		r.addScalar(node, at.isScript)
	}
	for _, item := range node.Items {
		if (at.holdsUnits || !at.inUnit) && item.Start >= node.Start && !r.seen[item] {
			r.addUnit(r.dashBefore(item.Start), item.Start, item.End)
		}
		r.visit(item, position{inUnit: at.inUnit || at.holdsUnits, isUnit: at.holdsUnits, isScript: at.isScript})
	}
	for _, pair := range node.Pairs {
		key := pair.Key.Text
		if !at.inUnit && !r.seen[pair.Key] {
			r.addUnit(pair.Key.Start, pair.Key.Start, max(pair.Key.End, pair.Value.End))
		}
		r.visit(pair.Key, position{})
		r.visit(pair.Value, position{
			inUnit:     at.inUnit,
			holdsUnits: (at.isUnit || !at.inUnit) && slices.Contains(unitLists, key),
			// GitLab's hidden keys hold the scripts that jobs share.
			isScript: r.isPipeline && (slices.Contains(scriptKeys, key) || strings.HasPrefix(key, ".")),
		})
	}
}

// dashBefore returns where a list item opens, which is above its content when an anchor or nothing follows the dash.
func (r *yamlReader) dashBefore(start int) int {
	_, row := r.Line(start)
	if row.Start == 0 || strings.TrimSpace(r.Text[row.Start:start]) != "" {
		return start
	}
	_, above := r.Line(row.Start - 1)
	if words := strings.Fields(above.Text()); len(words) > 0 && words[0] == "-" && (len(words) == 1 || strings.ContainsAny(words[1][:1], "&#")) {
		return above.Start
	}
	return start
}

func (r *yamlReader) addUnit(opening, start, end int) {
	first, _ := r.Line(opening)
	_, row := r.Line(start)
	last, _ := r.Line(max(start, len(strings.TrimRight(r.Text[:end], " \n"))-1))
	r.layout.units = append(r.layout.units, unit{lines: lines{first, last}, column: start - row.Start})
}

func (r *yamlReader) addScalar(node *yaml.Node, isScript bool) {
	span := graph.Span{File: r.File, Start: node.Start, End: node.End}
	if text := span.Text(); strings.HasPrefix(text, "|") || strings.HasPrefix(text, ">") {
		header, row := r.Line(node.Start)
		span.Start = min(row.End, span.End) // the header's line may end in a comment
		if isScript {
			r.addScript(node, header)
		}
	}
	r.opaque = append(r.opaque, span)
}

func (r *yamlReader) addScript(node *yaml.Node, header int) {
	script := shellLayout(node.Text, header)
	// Folding joins lines, so a comment in a folded script speaks for all of it.
	if r.Text[node.Start] == '>' {
		last, _ := r.Line(node.End - 1)
		script.units = []unit{{lines: lines{header, last}}}
	}
	r.scripts = append(r.scripts, script)
}

func (r *yamlReader) findComments() {
	slices.SortFunc(r.opaque, func(a, b graph.Span) int { return a.Start - b.Start })
	opaque := r.opaque
	for i := 0; i < len(r.Text); i++ {
		if r.Text[i] != '#' {
			continue
		}
		for len(opaque) > 0 && opaque[0].End <= i {
			opaque = opaque[1:]
		}
		if len(opaque) > 0 && opaque[0].Start <= i {
			continue
		}
		line, row := r.Line(i)
		r.layout.comments = append(r.layout.comments, comment{
			text: r.Text[i+1 : row.End], lines: lines{line, line}, column: i - row.Start,
			trails: strings.TrimSpace(r.Text[row.Start:i]) != "",
		})
		i = row.End
	}
}
