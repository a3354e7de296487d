package jinja

import (
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/pyregexp"
)

var regexFilters = map[string]function{
	"regex_replace": func(c *call) Value {
		re := c.regexp(c.flag(2, "ignorecase", false), c.flag(3, "multiline", false))
		replacement, count := Text(c.arg(1, "replacement", "")), c.integer(4, "count", 0)
		result, ok := re.Sub(replacement, c.input(), count)
		c.need(ok && (replacement == "" || count == 1 || c.findsAll(re)))
		return result
	},
	"regex_search":  regexSearch,
	"regex_findall": regexFindAll,
	"regex_escape": func(c *call) Value {
		c.need(c.text(0, "re_type", "python") == "python")
		return pyregexp.Escape(c.input())
	},
}

// findsAll reports whether Go finds every match that Python does, which also takes an empty one right after another:
// replacing "(.*)" replaces twice.
func (c *call) findsAll(re *pyregexp.Regexp) bool {
	if !re.Search("") {
		return true
	}
	pattern, text := c.text(0, "pattern", ""), c.input()
	anchored := strings.HasPrefix(pattern, "^") && !strings.Contains(pattern, "|")
	if !anchored && strings.HasSuffix(text, "\n") {
		return false
	}
	return !slices.ContainsFunc(re.Indexes(text, -1), func(match []int) bool {
		return match[0] < match[1] && (!anchored || text[match[1]-1] == '\n')
	})
}

var groupReference = lazy.Regexp(`^\\(?:g<(\S+)>|(\d+))`)

func regexSearch(c *call) Value {
	re := c.regexp(c.flag(-1, "ignorecase", false), c.flag(-1, "multiline", false))
	text := c.input()
	matches := re.Indexes(text, 1)
	if len(matches) == 0 || !c.need(len(c.positional()) > 0) {
		return nil
	}
	group := func(i int) Value {
		if !c.need(0 <= i && i <= re.Groups()) || matches[0][2*i] < 0 {
			return nil
		}
		return text[matches[0][2*i]:matches[0][2*i+1]]
	}
	if len(c.positional()) == 1 {
		return group(0)
	}
	var groups []Value
	for _, reference := range c.positional()[1:] {
		found := groupReference().FindStringSubmatch(Text(reference))
		if found == nil {
			return c.fail()
		}
		i, err := strconv.Atoi(found[2])
		if err != nil {
			i = re.GroupIndex(found[1])
		}
		groups = append(groups, group(i))
	}
	return groups
}

func regexFindAll(c *call) Value {
	re := c.regexp(c.flag(2, "ignorecase", false), c.flag(1, "multiline", false))
	c.need(c.findsAll(re))
	return mapped(re.FindAll(c.input()), func(groups []string) Value {
		if len(groups) <= 2 {
			return groups[len(groups)-1]
		}
		return ListOf(groups[1:])
	})
}

func regexTest(c *call) Value {
	re := c.regexp(c.flag(1, "ignorecase", false), c.flag(2, "multiline", false))
	kind := c.name
	if kind == "regex" {
		kind = c.text(3, "match_type", "search")
	}
	switch text := Text(c.value); {
	case c.failed || !graph.Known(text) || kind == "fullmatch":
		return c.undecided()
	case kind == "match":
		return re.Match(text)
	default:
		return re.Search(text)
	}
}
