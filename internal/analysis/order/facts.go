package order

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A StaleFact is a local fact that a task reads after its file is written and before facts are gathered again.
type StaleFact struct {
	Writer *graph.Claim
	Reader *graph.Owner
	At     graph.Span
}

func staleFactsIn(g *graph.Graph, run *graph.Run) (found []StaleFact) {
	var written []*graph.Claim
	var play *graph.Step
	// isGathered holds the files that some gathering has seen, so that a new host has their facts too.
	isGathered := map[graph.Resource]bool{}
	for _, owner := range run.Owners {
		if len(written) > 0 {
			now := owner.Innermost(graph.PlayStep)
			gathers := now != play && (now == nil || now.GathersFacts) || mayGather(owner)
			play, written = now, slices.DeleteFunc(written, func(writer *graph.Claim) bool {
				isGathered[writer.Resource] = isGathered[writer.Resource] || gathers || isFlush(owner) && notifiesGathering(writer.Owner)
				return isGathered[writer.Resource]
			})
		}
		for _, writer := range written {
			if at, reads := readsFact(g, owner, writer); reads && runTogether(owner, writer) {
				found = append(found, StaleFact{writer, owner, at})
			}
		}
		for _, claim := range owner.Claims {
			if claim.Aspect == graph.Exists && claim.Demand.Is("file") && strings.HasSuffix(claim.Resource.Key, ".fact") && claim.Resource.Scope == "" {
				written, play = append(written, claim), owner.Innermost(graph.PlayStep)
			}
		}
	}
	return found
}

// isFlush is needed since the handlers of a flush that only some hosts make stand at a later one.
func isFlush(owner *graph.Owner) bool {
	return owner.Type == "ansible.builtin.meta" && strings.Contains(owner.Body.Text(), "flush_handlers")
}

func notifiesGathering(writer *graph.Owner) bool {
	return slices.ContainsFunc(writer.Run.Owners, func(owner *graph.Owner) bool {
		return owner.Handler && mayGather(owner) && slices.Contains(owner.NotifiedBy, writer)
	})
}

func mayGather(owner *graph.Owner) bool {
	return owner.Type == "ansible.builtin.setup" || owner.Type == "ansible.builtin.gather_facts" || owner.AfterGap
}

func runTogether(reader *graph.Owner, writer *graph.Claim) bool {
	setup := reader.Setup.With(writer.Owner.Setup)
	return applies(reader) && !reader.InOthersSetup && reader.At != writer.Owner.At && !reader.FirstRun.In(setup).Excludes(writer.FirstRun.In(setup))
}

// readsFact finds the fact in what a task demands, or in a condition that waits for it.
func readsFact(g *graph.Graph, owner *graph.Owner, writer *graph.Claim) (graph.Span, bool) {
	if owner.ReadOnly || slices.ContainsFunc(owner.Claims, func(claim *graph.Claim) bool { return claim.Resource == writer.Resource }) {
		return graph.Span{}, false
	}
	fact := "ansible_local." + strings.TrimSuffix(path.Base(writer.Resource.Key), ".fact")
	for _, name := range slices.Sorted(maps.Keys(owner.Args)) {
		if holdsFact(owner.Args[name].Value, fact) {
			return owner.Args[name].At, true
		}
	}
	for _, claim := range owner.Claims {
		if claim.Aspect == graph.Content && claim.Edit == nil && owner.Type == "ansible.builtin.template" && holdsFact(g.Content(claim), fact) {
			return claim.At, true
		}
	}
	return owner.At, waitsFor(owner, fact)
}

// waitsFor reports whether a task makes something only once a fact has a value. Any other condition may ask what the host
// had before the run, as that of an upgrade does.
func waitsFor(owner *graph.Owner, fact string) bool {
	if len(owner.Claims) == 0 || slices.ContainsFunc(owner.Claims, (*graph.Claim).Removes) {
		return false
	}
	return owner.FirstRun.Tests(func(subject string) bool {
		return holdsFact(graph.Text(subject), fact) && owner.FirstRun.Entails(graph.Truthy(subject)) && graph.NameOf(subject) != fact &&
			!strings.HasSuffix(graph.NameOf(subject), "defined")
	})
}

func holdsFact(value graph.Value, fact string) bool {
	if value.Variability() < graph.Found {
		return false
	}
	texts := slices.Collect(value.Texts())
	for _, c := range value.Cases() {
		texts = append(texts, c.When.Subjects()...)
	}
	for _, text := range texts {
		for piece, variability := range graph.Pieces(text) {
			if variability < graph.Found {
				continue
			}
			if rest, isFact := strings.CutPrefix(graph.NameOf(piece), fact); isFact && (rest == "" || strings.ContainsAny(rest[:1], ".[|")) {
				return true
			}
		}
	}
	return false
}
