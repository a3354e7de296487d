package modules

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/pyregexp"
)

// A Search is what a find task, or an ls or find command, lists.
type Search struct {
	// When is the condition under which the arguments are these.
	When          *graph.Condition
	Scope         string
	Folders       []string
	FolderOrigins []graph.Origin
	// IsHidden marks a search that a secret helps to spell.
	IsHidden bool
	Recurse  bool
	// EmptyList is the patterns or excludes argument, where a variable leaves it empty and so everything is listed.
	EmptyList *EmptyList

	kind               string
	patterns, excludes []string
	useRegexp, hidden  bool
	// isLimited marks a search by age, size, content or anything else that cannot be told from a name.
	isLimited bool
	// printsNames marks an ls of a folder, which prints no path.
	printsNames bool
}

// An EmptyList is an argument that was meant to hold names.
type EmptyList struct {
	Name    string
	Origins []graph.Origin
}

// SearchesOf returns what a task lists: one search for each alternative of its arguments.
func SearchesOf(task *Task) []*Search {
	if task.Unjudged || task.Module.lists == nil {
		return nil
	}
	return task.outcomeOf(func(c *call) {
		if s := task.Module.lists(c); s != nil && !c.isReplaying() {
			s.When = c.when
			c.made.searches = append(c.made.searches, s)
		}
	}, nil, graph.Always, &task.Cache.searches).searches
}

func (c *call) findSearch() *Search {
	s := c.newSearch("paths")
	s.kind = isFile
	for _, folder := range c.texts("paths", "one of several") {
		// An empty path lists nothing, unlike an empty variable in front of a slash.
		if folder != "" {
			s.Folders = append(s.Folders, CleanPath(folder, c.User))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Owner.Args)) {
		value := c.value(name)
		text, _ := value.Text()
		switch name {
		case "paths", "follow", "get_checksum", "checksum_algorithm":
		case "patterns":
			s.patterns = c.texts(name, name)
		case "excludes":
			s.excludes = c.texts(name, name)
		case "file_type":
			s.kind = text
		case "recurse":
			s.Recurse = isYes(text)
		case "hidden":
			s.hidden = isYes(text)
		case "use_regex":
			s.useRegexp = isYes(text)
		default:
			s.isLimited = s.isLimited || value.IsSet()
		}
	}
	s.noteEmptyList(c)
	return s
}

func (s *Search) noteEmptyList(c *call) {
	args := c.Owner.Args
	for _, name := range []string{"patterns", "excludes"} {
		items, isList := c.value(name).Items()
		if isList && len(items) == 0 && len(s.excludes) == 0 && !s.isLimited && strings.Contains(args[name].ValueAt.Text(), "{") {
			s.EmptyList = &EmptyList{name, args[name].Origins}
		}
	}
}

// Printed returns the line that an ls prints for an entry.
func (s *Search) Printed(entry string) string {
	if s.printsNames {
		return path.Base(entry)
	}
	return entry
}

// Kind returns a kind of entry that the search lists.
func (s *Search) Kind() string {
	if s.kind == "any" {
		return isFile
	}
	return s.kind
}

// Noun names what is listed, for a message.
func (s *Search) Noun() string {
	noun := cmp.Or(map[string]string{isFile: "file", isDirectory: "folder", isLink: "link"}[s.kind], "entry")
	if s.Narrowed() {
		return "matching " + noun
	}
	return noun
}

// Narrowed reports whether anything limits what is listed.
func (s *Search) Narrowed() bool {
	return s.isLimited || len(s.patterns) > 0 && !slices.ContainsFunc(s.patterns, func(pattern string) bool {
		return pattern == "*" || s.useRegexp && strings.Trim(pattern, "^$") == ".*"
	})
}

// Lists returns the condition that the search of a folder lists an entry.
func (s *Search) Lists(folder, entry, kind string) *graph.Condition {
	below, isBelow := strings.CutPrefix(entry, strings.TrimSuffix(folder, "/")+"/")
	name := path.Base(below)
	if !isBelow || !s.Recurse && name != below || s.kind != "any" && s.kind != kind || !s.hidden && strings.HasPrefix(name, ".") {
		return graph.Never
	}
	// A pattern that cannot be decided lists nothing and excludes everything: unknown is never a finding.
	mayMatch := func(pattern string) bool {
		matched, known := s.matches(pattern, name)
		return matched || !known
	}
	surelyMatches := func(pattern string) bool {
		matched, _ := s.matches(pattern, name)
		return matched
	}
	if slices.ContainsFunc(s.excludes, mayMatch) || len(s.patterns) > 0 && !slices.ContainsFunc(s.patterns, surelyMatches) {
		return graph.Never
	}
	if s.isLimited {
		return graph.Truthy(graph.Symbol(graph.Observed, "listed", entry))
	}
	return graph.Always
}

func (s *Search) matches(pattern, name string) (matched, known bool) {
	if pattern == name && !s.useRegexp {
		return true, true
	}
	if !graph.Known(pattern) {
		return false, false
	}
	if s.useRegexp {
		compiled, ok := pyregexp.Compile(pattern, 0)
		return ok && compiled.Match(opaque(name)), ok && graph.Known(name)
	}
	matched, err := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), opaque(name))
	return matched, err == nil && graph.Known(name)
}

// opaque puts a character in place of each symbol that only a wildcard matches.
func opaque(text string) string { return graph.ReplaceSymbols(text, "\uFFFC") }
