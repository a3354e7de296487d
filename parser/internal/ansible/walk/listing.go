package walk

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// A listing is the result of a find or an ls. What it holds is unknown, but it can be asked what it would be if the
// folder held one given entry.
type listing struct {
	searches []search
	// items has one entry for each round of a loop, and one where there is no loop.
	items []jinja.Value
	// loopVar is empty where the task has no loop.
	loopVar string
	// from holds the results behind the arguments of the searches.
	from []*eval.Result
}

type search struct {
	*modules.Search
	when  *graph.Condition
	round int
}

// newListing returns nil unless the task lists a folder.
func newListing(task *registration) *listing {
	l := &listing{}
	if task.task.Loop != nil {
		l.loopVar = task.task.LoopVar
	}
	for round, one := range task.instances {
		l.items = append(l.items, one.site.scope.Local(l.loopVar))
		if one.owned == nil || one.owned.Owner.Unmodelled {
			continue
		}
		for _, found := range modules.SearchesOf(&one.owned.Task) {
			l.from = append(l.from, one.owned.From...)
			l.searches = append(l.searches, search{found, graph.And(one.site.when, found.When), round})
		}
	}
	if l.searches == nil {
		return nil
	}
	return l
}

func (l *listing) deferred(symbol string) *jinja.Deferred {
	return &jinja.Deferred{Source: l, Symbol: symbol, For: func(value jinja.Value) jinja.Value { return value }}
}

// holding returns the result as it would be if one search found this entry and the others nothing.
func (l *listing) holding(finder int, entry, kind string) jinja.Value {
	results := make([]jinja.Value, len(l.items))
	s := l.searches[finder]
	for i, item := range l.items {
		files, lines, stdout := []jinja.Value{}, []jinja.Value{}, ""
		if i == s.round {
			stdout = s.Printed(entry)
			files, lines = []jinja.Value{foundFile(entry, kind)}, []jinja.Value{stdout}
		}
		result := jinja.DictOf("files", files, "matched", len(files), "stdout_lines", lines, "stdout", stdout, "rc", 0, "changed", false, "failed", false)
		if l.loopVar == "" {
			return result
		}
		result.Set(l.loopVar, item)
		results[i] = result
	}
	return jinja.DictOf("results", results, "changed", false)
}

// unknownFileFields are the other fields that find returns for each entry.
var unknownFileFields = strings.Fields(`atime ctime mtime size mode uid gid pw_name gr_name inode dev nlink checksum
	rusr wusr xusr rgrp wgrp xgrp roth woth xoth isuid isgid`)

func foundFile(entry, kind string) jinja.Value {
	fields := []jinja.Value{
		"path", entry, "isreg", kind == "file", "isdir", kind == "directory", "islnk", kind == "link",
		"isblk", false, "ischr", false, "isfifo", false, "issock", false,
	}
	for _, name := range unknownFileFields {
		fields = append(fields, name, jinja.NewUnknown(graph.Observed, name, entry))
	}
	return jinja.DictOf(fields...)
}

// afterListedRounds returns a fact that is set from a listing, under conditions on that same listing. With one entry
// listed there is one round at most, so the fact is that round's value or else what it was before.
func (w *walker) afterListedRounds(s site, name string, f *eval.Fact, at graph.Span) (*eval.Fact, bool) {
	if len(s.listed) == 0 || s.someItems != nil {
		return nil, false
	}
	r := w.FactResult(f)
	value := jinja.AsDeferred(r.Value)
	if value == nil || slices.ContainsFunc(s.listed, func(gate *jinja.Deferred) bool { return gate.Source != value.Source }) {
		return nil, false
	}
	before := w.ReadAll(name).Value
	merged := &jinja.Deferred{Source: value.Source, Symbol: graph.Symbol(min(graph.VariabilityOf(value.Symbol), graph.Observed), name, value.Symbol), Lists: value.Lists}
	for _, gate := range s.listed {
		merged.Lists = slices.Concat(merged.Lists, gate.Lists)
	}
	gates := s.listed
	merged.For = func(listing jinja.Value) jinja.Value {
		passes, otherwise := allPass(gates, listing), before
		if earlier, ok := before.(*jinja.Deferred); ok && earlier.Source == value.Source {
			otherwise = earlier.For(listing)
		}
		return jinja.Either(passes, value.For(listing), otherwise)
	}
	return eval.DerivedFact(r, w.BindToView(merged), at), true
}

func allPass(gates []*jinja.Deferred, listing jinja.Value) *graph.Condition {
	passes := graph.Always
	for _, gate := range gates {
		passes = graph.And(passes, jinja.Truth(gate.For(listing)))
	}
	return passes
}
