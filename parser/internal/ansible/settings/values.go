package settings

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// values holds ansible.cfg by key, which outside [defaults] is section.key.
type values map[string]string

func (v values) text(key string) string { return strings.Trim(v[key], " \t\n\"'") }

func (v values) isOn(key string) bool {
	return slices.Contains([]string{"y", "yes", "on", "1", "true", "t"}, strings.ToLower(v.text(key)))
}

func (v values) isOff(key string) bool { return v.text(key) != "" && !v.isOn(key) }

// list returns the items of the first of these keys that has any.
func (v values) list(keys ...string) []string {
	var items []string
	for i := 0; i < len(keys) && items == nil; i++ {
		for item := range strings.SplitSeq(v[keys[i]], ",") {
			if item = strings.Trim(item, " \t\n\"'"); item != "" {
				items = append(items, item)
			}
		}
	}
	return items
}

var (
	comment       = lazy.Regexp(`^\s*#.*|(^|\s);.*`)
	sectionHeader = lazy.Regexp(`^\[(.+)\]`)
)

// readValues returns the file as Python's configparser reads it: a line that is indented more than
// its key continues the value, even after blank lines and comments. Go's INI libraries refuse or misread such files.
func readValues(file *graph.File) (values, *graph.Problem) {
	all := values{}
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
			if len(all[key]) < maxValueBytes {
				all[key] += "\n" + text
			}
		case header != nil:
			section, key = header[1], ""
		case section == "":
			return nil, &graph.Problem{At: line, Cause: "expected a [section]"}
		case delimiter < 1:
			return nil, &graph.Problem{At: line, Cause: "expected a [section] or key = value"}
		default:
			key, keyIndent = strings.TrimPrefix(section+"."+strings.ToLower(strings.TrimSpace(text[:delimiter])), "defaults."), indent
			all[key] = text[delimiter+1:]
		}
	}
	return all, nil
}

// maxValueBytes keeps the joining of continuation lines from taking quadratic time.
const maxValueBytes = 64 << 10
