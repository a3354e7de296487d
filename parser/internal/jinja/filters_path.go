package jinja

import (
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var pathFilters = map[string]function{
	"basename": func(c *call) Value {
		_, name := c.splitPath()
		return name
	},
	"dirname": func(c *call) Value {
		dir, _ := c.splitPath()
		if trimmed := strings.TrimRight(dir, "/"); trimmed != "" {
			return trimmed
		}
		return dir
	},
	"splitext": func(c *call) Value {
		text := c.partText()
		_, suffix := knownEnds(text)
		name := suffix[strings.LastIndexByte(suffix, '/')+1:]
		whole := len(name) < len(suffix) || graph.Known(text)
		if whole {
			name = strings.TrimLeft(name, ".")
		}
		extension := path.Ext(name)
		c.need(whole || extension != "")
		return []Value{strings.TrimSuffix(text, extension), extension}
	},
	"path_join": pathJoin,
	"normpath": func(c *call) Value {
		c.need(!strings.HasPrefix(c.input(), "//"))
		return path.Clean(c.input())
	},
	"expanduser": func(c *call) Value {
		prefix, _ := knownEnds(c.partText())
		c.need(prefix != "" && prefix[0] != '~')
		return c.value
	},
	// These read the controller's disk or environment.
	"realpath relpath expandvars": func(c *call) Value { return c.atMost(graph.Observed) },

	"commonpath win_basename win_dirname win_splitdrive urlsplit": (*call).fail,
}

// splitPath splits after the last slash, which is known only if no symbol follows it.
func (c *call) splitPath() (dir, name string) {
	dir, name = path.Split(c.partText())
	// A symbol beside known text, as in app-{{ arch }}.tgz, is part of a name. One by itself may be a whole path.
	c.need(name == "" || graph.ReplaceSymbols(name, "") != "" && (dir != "" || graph.Known(name)))
	return dir, name
}

// pathJoin takes an unknown part after the first to be relative.
func pathJoin(c *call) Value {
	if isText(c.value) {
		return c.value
	}
	return liftText(c.items(), func(parts []Value) Value {
		joined := ""
		for _, part := range parts {
			switch text := Text(part); {
			case len(joined) > maxTextLength:
				return tooLarge(parts...)
			case joined == "" || strings.HasPrefix(text, "/"):
				joined = text
			default:
				joined = strings.TrimSuffix(joined, "/") + "/" + text
			}
		}
		return joined
	})
}
