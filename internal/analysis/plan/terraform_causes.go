package plan

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/analysis/fate"
	"github.com/driftvet/driftvet/internal/base/secret"
)

// blame finds the edited lines behind each fate.
type blame struct {
	*change.Diff
	known map[*fate.Fate][]change.Cause
}

func (b *blame) of(f *fate.Fate) (causes []change.Cause) {
	if known, ok := b.known[f]; ok {
		return known
	}
	b.known[f] = nil // what a cycle sees
	add := func(more []change.Cause) {
		for _, cause := range more {
			if !slices.ContainsFunc(causes, func(other change.Cause) bool { return other.At.Compare(cause.At) == 0 }) {
				causes = append(causes, cause)
			}
		}
	}
	for _, argument := range f.Arguments {
		if add(b.ofArgument(f, argument.Name)); argument.After != nil {
			add(b.of(argument.After))
		}
		for _, lost := range f.Lost(argument.Name) {
			if len(causes) == 0 {
				add(b.of(lost))
			}
		}
	}
	if f.Trigger != nil {
		add(b.of(f.Trigger))
	}
	var blocks []graph.Origin
	for _, moved := range f.MovedBy {
		blocks = append(blocks, graph.Origin{At: graph.Span{File: moved.At.File, Start: moved.At.Start, End: max(moved.FromAt.End, moved.ToAt.End)}})
	}
	if f.Removed != nil {
		blocks = append(blocks, graph.Origin{At: f.Removed.At})
	}
	add(b.EditsIn(nil, blocks))
	if f.Then == nil || f.Now == nil || len(causes) == 0 {
		add(b.ofExistence(f))
	}
	b.known[f] = causes
	return causes
}

func (b *blame) ofArgument(f *fate.Fate, name string) []change.Cause {
	then, now := f.Sources(name)
	then, now = withOwnLines(then, f.Then, name), withOwnLines(now, f.Now, name)
	// One map often holds the values of many instances.
	query := func(in *graph.Instance) graph.Query { return graph.Query{Address: in.Address, Path: []any{name}} }
	if causes := b.EditsIn(narrowed(then, f.Root.Old.Resolver.Define(query(f.Then)).Sources),
		narrowed(now, f.Root.New.Resolver.Define(query(f.Now)).Sources)); causes != nil {
		return causes
	}
	if causes := b.EditsIn(then, now); causes != nil || f.Then.Lifecycle.Ignoring(name) == nil {
		return causes
	}
	return b.EditsIn([]graph.Origin{{At: f.Then.Lifecycle.Ignoring(name)[0].At}}, nil)
}

// withOwnLines puts the argument itself first, and leaves a name only to variables, locals and outputs.
func withOwnLines(origins []graph.Origin, in *graph.Instance, argument string) []graph.Origin {
	for i, origin := range origins {
		if kind, _, _ := strings.Cut(origin.Name, "."); !slices.Contains([]string{"var", "local", "inputs", "output"}, kind) {
			origins[i].Name = ""
		}
	}
	if arg := in.Args[argument]; arg.At != arg.ValueAt {
		return slices.Insert(origins, 0, graph.Origin{At: arg.At})
	}
	return origins
}

// narrowed puts in place of each definition those of some parts that lie in it.
func narrowed(origins []graph.Origin, parts []graph.Span) (narrow []graph.Origin) {
	for _, origin := range origins {
		before := len(narrow)
		for _, part := range parts {
			if origin.At.Contains(part) {
				narrow = append(narrow, graph.Origin{Name: origin.Name, At: part})
			}
		}
		if len(narrow) == before {
			narrow = append(narrow, origin)
		}
	}
	return narrow
}

// ofExistence returns the outermost block that was written or deleted, or else what changed a count or a for_each.
func (b *blame) ofExistence(f *fate.Fate) []change.Cause {
	in := f.Instance()
	onOwnSide := func(at graph.Span) []change.Cause {
		if f.Now == nil {
			return b.EditsIn([]graph.Origin{{At: at}}, nil)
		}
		return b.EditsIn(nil, []graph.Origin{{At: at}})
	}
	if then, now := f.Relatives(); then == nil || now == nil {
		for parts := 1; parts <= len(in.Address); parts++ {
			if causes := onOwnSide(fate.BlockOf(in, parts).At); causes != nil {
				return causes
			}
		}
	}
	then, now := f.Sources("")
	then, now = withOwnLines(then, in, ""), withOwnLines(now, in, "")
	if causes := b.EditsIn(linesWithKeys(then, in.Address), linesWithKeys(now, in.Address)); causes != nil {
		return causes
	}
	if causes := b.EditsIn(then, now); causes != nil {
		return causes
	}
	for parts := len(in.Address); parts > 0; parts-- {
		if causes := onOwnSide(fate.BlockOf(in, parts).Body); causes != nil {
			return causes[:1]
		}
	}
	return b.ofRun(f.Root)
}

// linesWithKeys returns the lines of some definitions that spell a key of an address.
func linesWithKeys(origins []graph.Origin, address graph.Address) (lines []graph.Origin) {
	for _, origin := range origins {
		start := origin.At.Start
		for text := range strings.Lines(origin.At.Text()) {
			if slices.ContainsFunc(address, func(part graph.AddressPart) bool { return part.Quoted && secret.Mentions(text, part.Key) }) {
				lines = append(lines, graph.Origin{Name: origin.Name, At: graph.Span{File: origin.At.File, Start: start, End: start + len(text)}})
			}
			start += len(text)
		}
	}
	return lines
}

// ofRun returns the variable file or the Terragrunt file that brings a run, or took it along.
func (b *blame) ofRun(root *fate.Root) []change.Cause {
	for _, name := range append(slices.Clip(root.Run().VarFiles), root.Run().Entry+"/terragrunt.hcl") {
		if causes := b.EditsIn(wholeFile(b.Then.Open(name)), wholeFile(b.Now.Open(name))); causes != nil {
			return causes[:1]
		}
	}
	return nil
}

func wholeFile(file *graph.File) []graph.Origin {
	if file == nil {
		return nil
	}
	return []graph.Origin{{At: graph.Span{File: file, End: len(file.Text)}}}
}

func (b *blame) ofState(root *fate.Root) []change.Cause {
	if causes := b.EditsIn([]graph.Origin{{At: root.Old.StateBlock}}, []graph.Origin{{At: root.New.StateBlock}}); causes != nil {
		return causes
	}
	return b.ofRun(root)
}
