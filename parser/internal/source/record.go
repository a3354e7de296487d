package source

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/driftvet/driftvet/graph"
)

// A record is what the parsers noted while reading. Its content does not depend on the order of their calls.
type record struct {
	mu       sync.Mutex
	problems map[string]graph.Problem // by path
	gaps     map[gapKey]graph.Gap
	secrets  map[graph.Span]bool
	counted  map[label]bool
	files    map[string]*graph.File
}

func newRecord() *record {
	return &record{
		problems: map[string]graph.Problem{},
		gaps:     map[gapKey]graph.Gap{},
		secrets:  map[graph.Span]bool{},
		counted:  map[label]bool{},
		files:    map[string]*graph.File{},
	}
}

type label struct {
	noun, name string
}

type gapKey struct {
	kind, name, limit, path string
}

// Report records a parse error. Only the earliest in each file is kept, since later ones tend to follow from it.
func (t *Tree) Report(at graph.Span, cause string) {
	t.record.mu.Lock()
	defer t.record.mu.Unlock()
	if at.File != nil {
		t.record.files[at.File.Path] = at.File
	}
	problem := graph.Problem{At: at, Cause: cause}
	if old, ok := t.record.problems[pathOf(at)]; !ok || compareProblems(problem, old) < 0 {
		t.record.problems[pathOf(at)] = problem
	}
}

// Gap records something that could not be followed, once per kind and name, at its earliest position.
func (t *Tree) Gap(kind, name string, at graph.Span) { t.addGap(gapKey{kind: kind, name: name}, at) }

// GapOfEach is Gap for what is counted once for each place, though many may have one name.
func (t *Tree) GapOfEach(kind, name string, at graph.Span) {
	t.addGap(gapKey{kind: kind, name: name, path: fmt.Sprint(at.File.Path, ":", at.Start)}, at)
}

// GapAt records a gap that has no name but its place.
func (t *Tree) GapAt(kind string, at graph.Span) {
	name := ""
	if at.File != nil {
		line, _ := at.File.Line(at.Start)
		name = fmt.Sprintf("at %s:%d", at.File.Path, line)
	}
	t.Gap(kind, name, at)
}

func (t *Tree) addGap(key gapKey, at graph.Span) {
	t.record.mu.Lock()
	defer t.record.mu.Unlock()
	if old, ok := t.record.gaps[key]; !ok || compareSpans(at, old.At) < 0 {
		t.record.gaps[key] = graph.Gap{Kind: key.kind, Name: key.name, At: at, Limit: key.limit}
	}
}

// Hide records source text that no output may quote.
func (t *Tree) Hide(at graph.Span) {
	if at.File == nil {
		return
	}
	t.record.mu.Lock()
	defer t.record.mu.Unlock()
	t.record.secrets[at] = true
}

// Count records one input for the summary, once per noun and id.
func (t *Tree) Count(noun, id string) {
	t.record.mu.Lock()
	defer t.record.mu.Unlock()
	t.record.counted[label{noun, id}] = true
}

func (t *Tree) noteFile(file *graph.File) {
	t.record.mu.Lock()
	defer t.record.mu.Unlock()
	t.record.files[file.Path] = file
}

// Fill sets the graph's Problems, Gaps, Secrets, Files, Skipped and Read from what was recorded.
func (t *Tree) Fill(g *graph.Graph) {
	t.record.mu.Lock()
	defer t.record.mu.Unlock()
	g.Problems = slices.SortedFunc(maps.Values(t.record.problems), compareProblems)
	g.Gaps = slices.SortedFunc(maps.Values(t.record.gaps), func(a, b graph.Gap) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Limit, b.Limit), compareSpans(a.At, b.At))
	})
	// A file that cannot be read is told of once.
	g.Gaps = slices.DeleteFunc(g.Gaps, func(gap graph.Gap) bool {
		_, isReported := t.record.problems[gap.Name]
		return isReported && (gap.Kind == unreadableFile || gap.Limit == sizeLimit)
	})
	g.Secrets = slices.SortedFunc(maps.Keys(t.record.secrets), compareSpans)
	g.Files = maps.Clone(t.record.files)
	g.Skipped = t.skippedBeside(g.Files)
	g.Read = map[string]int{}
	for input := range t.record.counted {
		g.Read[input.noun]++
	}
}

func compareProblems(a, b graph.Problem) int {
	return cmp.Or(compareSpans(a.At, b.At), cmp.Compare(a.Cause, b.Cause))
}

func compareSpans(a, b graph.Span) int {
	return cmp.Or(cmp.Compare(pathOf(a), pathOf(b)), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
}

func pathOf(at graph.Span) string {
	if at.File == nil {
		return ""
	}
	return at.File.Path
}

// Exceed records that the run which starts at entry met a limit, such as "64 levels of includes". It takes the entry
// for a position that has no file.
func (t *Tree) Exceed(entry string, at graph.Span, limit string) {
	if at.File == nil {
		at.File = &graph.File{Path: entry}
	}
	t.addGap(gapKey{"exhausted budget", entry, limit, fmt.Sprint(at.File.Path, ":", at.Start)}, at)
}

// RetractLimits takes back the limits that runs met, for a parser that is about to make those runs again.
func (t *Tree) RetractLimits(isStale func(graph.Gap) bool) {
	t.record.mu.Lock()
	defer t.record.mu.Unlock()
	maps.DeleteFunc(t.record.gaps, func(_ gapKey, gap graph.Gap) bool { return gap.Limit != "" && isStale(gap) })
}

// NoteUndecidable counts an owner that the rules cannot judge, because one of its conditions is too large.
func (t *Tree) NoteUndecidable(owner *graph.Owner) {
	if owner.When.IsUndecidable() || slices.ContainsFunc(owner.Claims, func(claim *graph.Claim) bool {
		return claim.When != owner.When && claim.When.IsUndecidable()
	}) {
		t.GapAt("overlong condition", owner.At)
	}
}
