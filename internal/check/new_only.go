package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/rules"
)

// hideOld takes the findings that the revision already had out of a result. Each old finding excuses only one.
func (h History) hideOld(result *Result) error {
	if !h.NewOnly || len(result.Findings) == 0 {
		return nil
	}
	previous, before := result.Graph.Previous, slices.Clone(result.Findings)
	if len(previous.Changed) > 0 {
		previous.Complete()
		// A rule that found nothing has nothing to excuse.
		fired := slices.DeleteFunc(slices.Clone(result.Rules), func(rule rules.Rule) bool {
			return !slices.ContainsFunc(result.Findings, func(f rules.Finding) bool { return f.Rule == rule.ID })
		})
		var err error
		if before, err = result.judge.findBefore(previous, fired); err != nil {
			return err
		}
	}
	old := map[string][]*rules.Finding{}
	for i, finding := range before {
		old[finding.Rule] = append(old[finding.Rule], &before[i])
	}
	total := len(result.Findings)
	for _, isSame := range []func(now, then *rules.Finding) bool{isUntouched, isSameFinding, hasSameOwners} {
		result.Findings = slices.DeleteFunc(result.Findings, func(now rules.Finding) bool {
			i := slices.IndexFunc(old[now.Rule], func(then *rules.Finding) bool {
				return then != nil && then.Level.AtLeast(now.Level) && (now.Possible || !then.Possible) && isSame(&now, then)
			})
			if i >= 0 {
				old[now.Rule][i] = nil
			}
			return i >= 0
		})
	}
	result.Old = total - len(result.Findings)
	return nil
}

func isUntouched(now, then *rules.Finding) bool {
	return now.Fingerprint == then.Fingerprint && now.Message == then.Message &&
		slices.EqualFunc(now.Owners, then.Owners, func(a, b *graph.Owner) bool { return a.Body.Text() == b.Body.Text() })
}

// hasSameOwners holds when only a variable changed, such as the version in a package's name.
func hasSameOwners(now, then *rules.Finding) bool {
	bodies := func(f *rules.Finding) (texts []string) {
		for _, owner := range f.Owners {
			texts = append(texts, strings.TrimSpace(owner.Body.Text()))
		}
		slices.Sort(texts)
		return texts
	}
	return len(now.Owners) > 0 && slices.Equal(bodies(now), bodies(then))
}

func isSameFinding(now, then *rules.Finding) bool {
	if len(now.Owners) != len(then.Owners) || !isSameResource(now, then) {
		return false
	}
	if len(now.Owners) == 0 {
		return now.Message == then.Message && (now.At.File.Path == then.At.File.Path || lineAt(now.At.Span) == lineAt(then.At.Span))
	}
	// Which owner comes first depends on their order, and on which of them changed.
	turned := slices.Clone(then.Owners)
	slices.Reverse(turned)
	return slices.EqualFunc(now.Owners, then.Owners, isSameOwner) || slices.EqualFunc(now.Owners, turned, isSameOwner)
}

// isSameResource allows for a resource that is spelled with its owner's name, and for a finding that speaks of only
// one of a loop's items.
func isSameResource(now, then *rules.Finding) bool {
	return now.Resource == then.Resource || withoutOwners(now) == withoutOwners(then) ||
		slices.ContainsFunc(then.Instances, func(owner *graph.Owner) bool {
			return slices.ContainsFunc(owner.Claims, func(claim *graph.Claim) bool { return claim.Resource.String() == now.Resource })
		})
}

func withoutOwners(f *rules.Finding) string {
	resource := strings.ReplaceAll(f.Resource, f.At.File.Path, "")
	for _, owner := range f.Owners {
		if owner.Name != "" {
			resource = strings.ReplaceAll(resource, owner.Name, "")
		}
	}
	return resource
}

// isSameOwner recognises a task or a block that kept its name or its arguments.
func isSameOwner(a, b *graph.Owner) bool {
	switch {
	case a.Name != "" && a.Name == b.Name:
		return a.Type == b.Type || a.At.File.Path == b.At.File.Path
	case a.Type != b.Type:
		return false
	case a.Name == "" && b.Name == "" && a.At.File.Path == b.At.File.Path:
		return true
	case len(a.Args) == 0:
		return lineAt(a.At) == lineAt(b.At)
	}
	return maps.EqualFunc(a.Args, b.Args, func(x, y graph.Arg) bool {
		return graph.Compare(x.Value, y.Value) == graph.Same || slices.Equal(strings.Fields(x.ValueAt.Text()), strings.Fields(y.ValueAt.Text()))
	})
}

func lineAt(at graph.Span) string {
	_, line := at.File.Line(at.Start)
	return strings.TrimSpace(line.Text())
}
