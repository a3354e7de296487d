package names

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A context is what surrounds a template.
type context struct {
	holder string
	// guarded holds the variables that the conditions around it ask about.
	guarded []string
	// steers marks a condition on which other tasks or files depend, and isHarmless a place where an undefined variable
	// fails nothing.
	steers, isHarmless bool
}

func (r *reader) template() {
	template, err := jinja.ParseFile(r.file.Text)
	if err != nil || r.ownDelimiters()[r.role] {
		r.words(graph.MayRead)
	}
	if err == nil {
		r.uses(template, r.whole(), context{isHarmless: !graph.IsTemplateFile(r.file.Path)})
	}
}

// uses notes what a template names, and returns the variables that it asks about.
func (r *reader) uses(template *jinja.Template, within graph.Span, c context) (asked []string) {
	if r.cursor.File != nil {
		r.variableAt(template, within, c)
	}
	places := placesIn(within)
	for _, use := range template.Uses() {
		name := graph.Name{Kind: graph.VariableName, Use: use.How, Text: use.Name, Holder: c.holder, At: cmp.Or(places[use.Name], find(within, use.Name))}
		switch {
		case use.Folder != "":
			name.Kind, name.Folder = graph.FileName, use.Folder
		case r.cursor.File != nil:
			continue // a first mention may be a namesake
		case use.IsRegexp:
			name.Fits = matcher(strings.ReplaceAll(use.Name, jinja.Wildcard, ".*"))
			name.Text = strings.ReplaceAll(use.Name, jinja.Wildcard, "")
		case use.How == graph.Checks:
			if asked = append(asked, use.Name); !c.steers {
				continue
			}
		case use.How == graph.Needs && (c.isHarmless || slices.Contains(c.guarded, use.Name)):
			name.Use = graph.Tolerates
		}
		r.add(name)
	}
	return asked
}

var (
	tag       = lazy.Regexp(`(?s)\{#.*?#\}|\{\{.*?\}\}|\{%.*?%\}`)
	guardWord = lazy.Regexp(`^\s*(\|\s*d(efault)?\b|is\s+(not\s+|un)?defined)`)
)

// placesIn returns where each word first stands in the tags of a template, by choice without a guard. Its syntax tree
// has no positions.
func placesIn(template graph.Span) map[string]graph.Span {
	text, places, isGuarded := template.Text(), map[string]graph.Span{}, map[string]bool{}
	tags := tag().FindAllStringIndex(text, -1)
	if tags == nil {
		tags = [][]int{{0, len(text)}}
	}
	for _, t := range tags {
		if strings.HasPrefix(text[t[0]:], "{#") {
			continue
		}
		for _, at := range word().FindAllStringIndex(text[t[0]:t[1]], -1) {
			start, end := t[0]+at[0], t[0]+at[1]
			if name := text[start:end]; places[name].File == nil || isGuarded[name] {
				places[name] = graph.Span{File: template.File, Start: template.Start + start, End: template.Start + end}
				isGuarded[name] = guardWord().MatchString(text[end:t[1]])
			}
		}
	}
	return places
}

// find returns where a span first has a text, or else its start.
func find(within graph.Span, text string) graph.Span {
	if i := strings.Index(within.Text(), text); i >= 0 {
		return graph.Span{File: within.File, Start: within.Start + i, End: within.Start + i + len(text)}
	}
	_, line := within.File.Line(within.Start)
	within.End = max(within.Start, min(within.End, line.End))
	return within
}

var computedPart = lazy.Regexp(`(?s)\{%.*%\}|\{\{.*?\}\}`)

// pattern puts a wildcard for what is computed of a name.
func pattern(text string) string { return computedPart().ReplaceAllLiteralString(text, jinja.Wildcard) }
