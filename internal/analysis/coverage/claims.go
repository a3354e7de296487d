package coverage

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

// Knowledge is how much of a resource's key is known.
type Knowledge int

// The degrees of knowledge.
const (
	Known Knowledge = iota
	PartKnown
	Unknown
)

// Claims counts the claims of the real runs, each once however many hosts and playbooks repeat it.
type Claims struct {
	Total   int
	Unknown []*graph.Claim // in source order
	Files   [Unknown + 1]int
}

// ClaimsOf counts the claims of every tool.
func ClaimsOf(g *graph.Graph) Claims {
	var c Claims
	seen := map[uint64]bool{}
	for _, one := range parallel.Collect(g.Runs, identify) {
		if seen[one.hash] {
			continue
		}
		seen[one.hash] = true
		c.Total++
		level := knowledgeOf(one.claim.Resource)
		if level == Unknown {
			c.Unknown = append(c.Unknown, one.claim)
		}
		if one.claim.Resource.Kind == graph.FileKind {
			c.Files[level]++
		}
	}
	slices.SortStableFunc(c.Unknown, func(a, b *graph.Claim) int {
		return cmp.Or(cmp.Compare(a.Owner.At.File.Path, b.Owner.At.File.Path), cmp.Compare(a.Owner.At.Start, b.Owner.At.Start))
	})
	return c
}

// An identified claim has a hash of its task, resource and aspect.
type identified struct {
	claim *graph.Claim
	hash  uint64
}

var identitySeed = maphash.MakeSeed()

func identify(run *graph.Run) []identified {
	type identity struct {
		owner  graph.Span
		name   string
		aspect graph.Aspect
	}
	if run.Hypothetical {
		return nil
	}
	claims := make([]identified, 0, 2*len(run.Owners))
	for _, owner := range run.Owners {
		name := ""
		for i, claim := range owner.Claims {
			if i == 0 || claim.Resource != owner.Claims[i-1].Resource {
				name = claim.Resource.String()
			} else if claim.Aspect == owner.Claims[i-1].Aspect {
				continue
			}
			claims = append(claims, identified{claim, maphash.Comparable(identitySeed, identity{owner.At, name, claim.Aspect})})
		}
	}
	return claims
}

func knowledgeOf(resource graph.Resource) Knowledge {
	if graph.Known(resource.Key) {
		return Known
	}
	for piece, variability := range graph.Pieces(resource.Key) {
		if variability == graph.Constant && strings.Trim(piece, "/") != "" {
			return PartKnown
		}
		// An id that the provider gives is still that of one known Terraform resource.
		if variability != graph.Constant && strings.HasPrefix(graph.NameOf(piece), resource.Kind+".") {
			return PartKnown
		}
	}
	return Unknown
}
