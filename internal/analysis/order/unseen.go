package order

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// mayBring reports whether a task may make something that none of its claims names.
func mayBring(owner *graph.Owner, need graph.Thing) bool {
	switch {
	case owner.ReadOnly || owner.CheckMode.Is("true"):
		return false
	case owner.Unmodelled:
		return true
	case owner.Module.Has(graph.RunsCommand):
		return !owner.HidesChange || mentions(owner, need)
	case owner.Module.Has(graph.Installs):
		return packagesMayHold(owner, need)
	case owner.Module.Has(graph.HasFooting):
		isStarted := owner.Args["state"].Value.IsSet() && slices.ContainsFunc(footingNeeds(owner), func(t graph.Thing) bool { return t.Resource.Kind == serviceKind })
		return isStarted && isBelow(need.Resource.Key, "/run", "/var")
	}
	return mentions(owner, need)
}

func footingNeeds(owner *graph.Owner) []graph.Thing {
	if owner.Footing == nil {
		return nil
	}
	return owner.Footing.Needs
}

// mentions reports whether an argument holds the thing's name, or is a path above it.
func mentions(owner *graph.Owner, need graph.Thing) bool {
	key := need.Resource.Key
	for _, arg := range owner.Args {
		for text := range arg.Value.Texts() {
			folder, _, _ := strings.Cut(text, ":")
			if strings.Contains(text, path.Base(key)) || len(folder) > 1 && isBelow(key, strings.TrimSuffix(folder, "/")) {
				return true
			}
		}
	}
	return false
}

func packagesMayHold(owner *graph.Owner, need graph.Thing) bool {
	if owner.Args["state"].Value.Is(graph.Absent) {
		return false
	}
	isInReach := need.Resource.Kind != graph.FileKind || !path.IsAbs(need.Resource.Key) || isBelow(need.Resource.Key, packageRoots...)
	if isInReach && owner.Args["deb"].Value.IsSet() {
		return true
	}
	return mentions(owner, need) || slices.ContainsFunc(owner.Claims, func(claim *graph.Claim) bool {
		return claim.Aspect == graph.Exists && (isNamedAfter(need, claim.LocalName()) || isInReach && !isPlainTool(claim.LocalName()))
	})
}

// isNamedAfter reports whether a thing has the first word of a package's name in its own, as postgres has of postgresql-16.
func isNamedAfter(need graph.Thing, name string) bool {
	const distinctive = 3
	isSeparator := func(r rune) bool { return r < 'a' || r > 'z' }
	words := strings.FieldsFunc(strings.ToLower(name), isSeparator)
	if !graph.Known(name) || len(words) == 0 || len(words[0]) < distinctive {
		return false
	}
	return slices.ContainsFunc(strings.FieldsFunc(graph.ReplaceSymbols(need.Resource.Key, " "), isSeparator), func(word string) bool {
		return len(word) >= distinctive && !slices.Contains(layoutWords, word) && (strings.HasPrefix(word, words[0]) || strings.HasPrefix(words[0], word))
	})
}

var layoutWords = strings.Fields("etc var lib usr opt srv bin log run conf local share")

// elsewhere is what the project's other playbooks make, which a new host may go through first.
type elsewhere struct {
	runs     []*graph.Run
	supplies parallel.Memo[*graph.Run, *supply]
}

func (e *elsewhere) mayProvide(lack Lack) bool {
	own := lack.Owner.Run
	return slices.ContainsFunc(e.runs, func(run *graph.Run) bool {
		if run == own || run.Tool != graph.Ansible || run.Fragment || run.Hypothetical || run.LoneRole && !own.LoneRole ||
			lack.Need.Resource.Scope == "" && (run.Entry == own.Entry && !own.LoneRole || areApart(run, own)) {
			return false
		}
		// A playbook with the same task has the same trouble, and one with the same maker is just a part of this one.
		if slices.ContainsFunc(run.Owners, func(owner *graph.Owner) bool { return owner.At == lack.Owner.At }) {
			return false
		}
		if slices.ContainsFunc(e.supplies.Get(run, func() *supply { return supplyOf(run) }).makersOf(lack.Need), func(m maker) bool {
			return m.owner.At != lack.Maker.At
		}) {
			return true
		}
		return slices.ContainsFunc(run.Owners, func(owner *graph.Owner) bool {
			return owner.At != lack.Maker.At && owner.Module.Has(graph.Installs) && slices.ContainsFunc(owner.Claims, func(claim *graph.Claim) bool {
				return claim.Aspect == graph.Exists && !claim.Removes() && isNamedAfter(lack.Need, claim.LocalName())
			})
		})
	})
}

func areApart(a, b *graph.Run) bool {
	return len(a.Hosts) > 0 && len(b.Hosts) > 0 && !slices.ContainsFunc(a.Hosts, func(host string) bool {
		_, isShared := slices.BinarySearch(b.Hosts, host)
		return isShared
	})
}
