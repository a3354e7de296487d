package settings

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var (
	comment       = lazy.Regexp(`^\s*#.*|(^|\s);.*`)
	sectionHeader = lazy.Regexp(`^\[(.+)\]`)
)

// readDefaults returns the [defaults] section as Python's configparser reads it: a line that is indented more than
// its key continues the value, even after blank lines and comments. Go's INI libraries refuse or misread such files.
func readDefaults(file *graph.File) (map[string]string, *graph.Problem) {
	defaults := map[string]string{}
	var section, key string
	keyIndent, next := 0, 0
	for raw := range strings.Lines(file.Text) {
		_, line := file.Line(next)
		next += len(raw)
		text := strings.TrimSpace(comment().ReplaceAllString(raw, ""))
		indent := len(raw) - len(strings.TrimLeft(raw, " \t"))
		header, delimiter := sectionHeader().FindStringSubmatch(text), strings.IndexAny(text, "=:")
		switch {
		case text == "":
		case key != "" && indent > keyIndent:
			if section == "defaults" && len(defaults[key]) < maxValueBytes {
				defaults[key] += "\n" + text
			}
		case header != nil:
			section, key = header[1], ""
		case section == "":
			return nil, &graph.Problem{At: line, Cause: "expected a [section]"}
		case delimiter < 1:
			return nil, &graph.Problem{At: line, Cause: "expected a [section] or key = value"}
		default:
			key, keyIndent = strings.ToLower(strings.TrimSpace(text[:delimiter])), indent
			if section == "defaults" {
				defaults[key] = text[delimiter+1:]
			}
		}
	}
	return defaults, nil
}

// maxValueBytes keeps the joining of continuation lines from taking quadratic time.
const maxValueBytes = 64 << 10
