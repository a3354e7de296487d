package ansible

import (
	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A listing is the result of a find or an ls. What it holds is unknown, but it can be asked what it would be if the
// folder held one given entry.
type listing struct {
	// searches has one item for each round of a loop. A round that lists nothing has a nil Search.
	searches []search
	// loopVar is empty where the task has no loop.
	loopVar string
}

type search struct {
	*modules.Search
	when *graph.Condition
	item jinja.Value
}

// newListing returns nil unless the task lists a folder.
func newListing(task *registration) *listing {
	l := &listing{}
	if task.task.Loop != nil {
		l.loopVar = task.task.LoopVar
	}
	lists := false
	for _, one := range task.instances {
		s := search{when: one.site.when, item: one.site.scope.local(l.loopVar)}
		if one.owned != nil {
			s.Search = modules.SearchOf(&one.owned.Task)
		}
		lists = lists || s.Search != nil
		l.searches = append(l.searches, s)
	}
	if !lists {
		return nil
	}
	return l
}

func (l *listing) deferred(symbol string) *jinja.Deferred {
	return &jinja.Deferred{Source: l, Symbol: symbol, For: func(value jinja.Value) jinja.Value { return value }}
}

// holding returns the result as it would be if one search found this entry and the others nothing.
func (l *listing) holding(finder int, entry, kind string) jinja.Value {
	results := make([]jinja.Value, len(l.searches))
	for i, s := range l.searches {
		files, lines := []jinja.Value{}, []jinja.Value{}
		if i == finder {
			files, lines = []jinja.Value{foundFile(entry, kind)}, []jinja.Value{s.Printed(entry)}
		}
		stdout := ""
		if len(lines) > 0 {
			stdout = jinja.Text(lines[0])
		}
		result := dictOf("files", files, "matched", len(files), "stdout_lines", lines, "stdout", stdout, "rc", 0, "changed", false, "failed", false)
		if l.loopVar == "" {
			return result
		}
		result.Set(l.loopVar, s.item)
		results[i] = result
	}
	return dictOf("results", results, "changed", false)
}

func foundFile(entry, kind string) jinja.Value {
	known := map[string]jinja.Value{"path": entry, "isreg": kind == "file", "isdir": kind == "directory", "islnk": kind == "link"}
	file := jinja.NewUnknown(graph.Observed, "file", entry)
	file.Field = func(key jinja.Value) (jinja.Value, bool) {
		value, ok := known[jinja.Text(key)]
		return value, ok
	}
	return file
}
