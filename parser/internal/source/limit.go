package source

import (
	"fmt"
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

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
		line, _ := owner.At.File.Line(owner.At.Start)
		t.Gap("overlong condition", fmt.Sprintf("at %s:%d", owner.At.File.Path, line), owner.At)
	}
}

// CheckDensity refuses a text of more than limit words and signs, since a parser takes hundreds of bytes for each.
func CheckDensity(text string, limit int) error {
	if len(text) <= limit {
		return nil
	}
	count, inWord := 0, false
	for i := range len(text) {
		b := text[i]
		isLetter := b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || b >= '0' && b <= '9' || b == '_' || b >= 0x80
		if isLetter && !inWord || !isLetter && b != ' ' && b != '\t' && b != '\r' {
			count++
		}
		inWord = isLetter
	}
	if count > limit {
		return fmt.Errorf("the file has more than the limit of %d words and signs", limit)
	}
	return nil
}
