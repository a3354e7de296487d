package pipeline

import (
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	shellsyntax "github.com/driftvet/driftvet/internal/base/shell"
)

// A recipeText is what make hands to the shell, while it is put together.
type recipeText struct {
	script
	text []byte
}

// recipe expands lines for one shell. It also reports whether they begin with -, which ignores their errors.
func (m *makefile) recipe(lines []recipeLine) (code *script, ignores bool) {
	r := recipeText{script: script{whole: lines[0].at}}
	for _, line := range lines {
		raw, begin := line.at.Text(), len(r.text)
		m.scan(raw, func(v value, start, end int) {
			at := graph.Span{File: line.at.File, Start: line.at.Start + start, End: line.at.Start + end}
			r.add(v, at, v.text == raw[start:end])
		})
		for i := begin; i < len(r.text) && strings.IndexByte("@+- \t", r.text[i]) >= 0; i++ {
			ignores = ignores || r.text[i] == '-' && begin == 0
			r.text[i] = ' '
		}
		if line.at.File == r.whole.File {
			r.whole.End = max(r.whole.End, line.at.End)
		}
		r.text, r.offsets = append(r.text, '\n'), append(r.offsets, line.at.End)
	}
	l := m.caller.loader
	body, err := shellsyntax.Parse(string(r.text), false)
	if err == nil {
		r.body, l.scripts[r.whole] = body, &r.script
		l.hideValues(&r.script)
	} else if mentionsTool(string(r.text)) {
		l.tree.Gap(unparsedScript, lineName(r.whole), r.whole)
	}
	return &r.script, ignores
}

// add appends a value. What is not known for sure becomes a placeholder, unless the shell has to parse it.
func (r *recipeText) add(v value, at graph.Span, isWritten bool) {
	text := v.text
	switch {
	case isWritten:
	case v.assumed && !strings.ContainsAny(text, "=;|&$`'\"<>()@\n"):
		text = r.standIn(v)
	default:
		text = holePattern().ReplaceAllStringFunc(text, func(unknown string) string { return r.standIn(value{text: unknown}) })
		// The lines of a canned recipe have their own prefixes.
		text = strings.NewReplacer("\n\t@", "\n", "\n@", "\n").Replace(text)
	}
	for i := range len(text) {
		place := min(at.Start+i, at.End-1)
		if i == len(text)-1 {
			place = at.End - 1
		}
		if text[i] != '\r' {
			r.text, r.offsets = append(r.text, text[i]), append(r.offsets, place)
		}
	}
}

func (r *recipeText) standIn(v value) string {
	word := placeholder + strconv.Itoa(len(r.expressions)) + "_"
	r.expressions, r.values = append(r.expressions, word), append(r.values, v)
	return word
}
