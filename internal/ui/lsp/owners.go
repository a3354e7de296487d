package lsp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/ownership"
)

// A hover lists at most so many of each.
const (
	maxResources = 8
	maxOwners    = 8
	maxClaims    = 4
)

// managedAt returns what the task or block at a position manages.
func (v *view) managedAt(d *document, at position) []ownership.Ownership {
	if v.index == nil {
		v.index = ownership.New(v.graph)
	}
	return v.index.At(v.nameOf(d), v.loadedOffset(d, at))
}

func (v *view) references(d *document, q *query) any {
	places := []location{}
	seen := map[graph.Span]bool{}
	for _, managed := range v.managedAt(d, *q.Position) {
		for _, owner := range v.index.Owners(managed.Resource) {
			if isOpenable(owner.At) && !seen[owner.At] && (q.Context.IncludeDeclaration || owner.At != managed.Owner.At) {
				seen[owner.At], places = true, append(places, v.locate(owner.At))
			}
		}
	}
	return places
}

func (v *view) hoverOnOwner(d *document, q *query) any {
	all := v.managedAt(d, *q.Position)
	if len(all) == 0 {
		return nil
	}
	var text strings.Builder
	for _, managed := range all[:min(len(all), maxResources)] {
		fmt.Fprintf(&text, "**%s**\n\n", code(managed.Resource.String()))
		writeClaims(&text, "", managed.Owner.Claims)
		others := slices.DeleteFunc(slices.Clone(v.index.Owners(managed.Resource)), func(o ownership.Owner) bool { return o.At == managed.Owner.At })
		if len(others) == 0 {
			text.WriteString("\nNo other owner found.\n\n")
			continue
		}
		text.WriteString("\nAlso owned by:\n\n")
		for _, other := range others[:min(len(others), maxOwners)] {
			v.writeOwner(&text, other)
		}
		writeRest(&text, "- ", len(others)-maxOwners)
		text.WriteString("\n")
	}
	writeRest(&text, "", len(all)-maxResources)
	return hover{Contents: markup{"markdown", strings.TrimSpace(text.String())}}
}

func (v *view) writeOwner(text *strings.Builder, owner ownership.Owner) {
	fmt.Fprintf(text, "- %s at %s", code(owner.Unit), code(v.lineOf(owner.At)))
	if owner.Through != nil {
		fmt.Fprintf(text, ", from %s", code(owner.Through.String()))
	}
	text.WriteString("\n")
	writeClaims(text, "  ", owner.Claims)
}

func writeClaims(text *strings.Builder, indent string, claims []ownership.Claim) {
	for _, claim := range claims[:min(len(claims), maxClaims)] {
		fmt.Fprintf(text, "%s- %s %s", indent, code(claim.Says()), code(claim.Where()))
		if claim.Scope != "" {
			fmt.Fprintf(text, " in %s", code(claim.Scope))
		}
		if claim.When != "" {
			fmt.Fprintf(text, " when %s", code(claim.When))
		}
		text.WriteString("\n")
	}
	writeRest(text, indent+"- ", len(claims)-maxClaims)
}

func writeRest(text *strings.Builder, prefix string, count int) {
	if count > 0 {
		fmt.Fprintf(text, "%sand %d more\n", prefix, count)
	}
}

// code puts one line in a code span, where it can become neither a link, an image nor HTML.
func code(line string) string {
	if line == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(line, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		line = " " + line + " "
	}
	return fence + line + fence
}
