package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

func templateClaims(c *call) {
	dest, ok := c.path("dest")
	if !ok {
		return
	}
	settings, isReadable := c.templateSettings()
	render := func(files Files, found string) graph.Value { return files.Render(found, settings) }
	if isReadable && c.writeChosen(dest, "templates", render) {
		return
	}
	src := c.text("src")
	switch found, isLocal := c.find("templates", src); {
	case src == "":
	case isLocal && isReadable:
		c.writeFrom(c.into(dest, src), found, content{
			compute: func(files Files) graph.Value { return render(files, found) }, mayVary: c.mayVary(found),
			printsSet: func(files Files) *graph.Condition { return files.PrintsSet(found, settings) },
		})
	default:
		c.writeUnknown(c.into(dest, src), src)
	}
}

var syntaxArguments = []string{
	"block_start_string", "block_end_string", "variable_start_string", "variable_end_string",
	"comment_start_string", "comment_end_string", "newline_sequence",
}

// templateSettings returns the task's Jinja settings as a #jinja2: header has them, or false where that cannot hold them.
func (c *call) templateSettings() (string, bool) {
	var settings []string
	for _, name := range syntaxArguments {
		if text := c.text(name); !graph.Known(text) || strings.ContainsAny(text, `,'"`) {
			return "", false
		} else if text != "" {
			settings = append(settings, name+":'"+text+"'")
		}
	}
	if !c.flag("trim_blocks", true) {
		settings = append(settings, "trim_blocks:False")
	}
	if c.flag("lstrip_blocks", false) {
		settings = append(settings, "lstrip_blocks:True")
	}
	return strings.Join(settings, ","), isUTF8(c.textOr("output_encoding", "utf-8"))
}

func isUTF8(encoding string) bool {
	return strings.EqualFold(encoding, "utf-8") || strings.EqualFold(encoding, "utf8")
}

// writeChosen claims a file whose source is one of several in the project, and is chosen while running. It reports whether
// that is so.
func (c *call) writeChosen(dest graph.Resource, kind string, compute func(Files, string) graph.Value) bool {
	names := c.Owner.Args["src"].Value.Cases()
	isProbed := slices.ContainsFunc(names, func(name graph.Case) bool { return name.When.NeedsObserved(func(string) bool { return false }) })
	if !isProbed {
		if names = []graph.Case{{Value: c.value("src")}}; graph.Known(c.text("src")) {
			return false
		}
	}
	var sources, shown []string
	for _, name := range names {
		src, _ := name.Value.Text()
		found := c.fitting(kind, src)
		if len(found) == 0 || c.into(dest, src) != dest {
			return false
		}
		sources, shown = append(sources, found...), append(shown, graph.Display(path.Base(src)))
	}
	if !c.write(dest) {
		return true
	}
	from := content{compute: func(files Files) graph.Value {
		var contents []graph.Value
		for _, found := range sources {
			contents = append(contents, compute(files, found))
		}
		return files.OneOf(contents)
	}}
	from.claim = c.demand("src", dest, graph.Content, graph.Symbol(graph.Input, "content", sources...), "gets its content from "+strings.Join(shown, " or "))
	if !c.isReplaying() {
		c.made.contents = append(c.made.contents, from)
	}
	return true
}
