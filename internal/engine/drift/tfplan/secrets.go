package tfplan

import (
	"cmp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/driftvet/driftvet/graph"
)

// minSecretLength is the length below which a secret inside a longer text is chance.
const minSecretLength = 4

// minCopyLength is the same for what only a key marks, which is often a word such as "optional" or "default".
const minCopyLength = 12

// sensitivePaths returns what either side of any change marks.
func sensitivePaths(changes ...*tfjson.Change) (paths []valuePath) {
	for _, c := range changes {
		if c != nil {
			paths = slices.Concat(paths, markedPaths(c.BeforeSensitive), markedPaths(c.AfterSensitive))
		}
	}
	return paths
}

// markedTexts returns, sorted, every text that the plan or a key marks anywhere, since Terraform does not always mark a copy.
func (p *plan) markedTexts() []string {
	var values, keyed []any
	add := func(c *tfjson.Change) {
		for _, r := range sensitivePaths(c) {
			values = append(values, r.in(c.Before), r.in(c.After))
		}
	}
	for _, entry := range slices.Concat(p.ResourceDrift, p.ResourceChanges) {
		add(entry.Change)
		keyed = append(append(keyed, credentialsIn(entry.Change.Before)...), credentialsIn(entry.Change.After)...)
	}
	for name, given := range p.Variables {
		if given != nil {
			keyed = append(keyed, credentialsIn(map[string]any{name: given.Value})...)
		}
	}
	for _, output := range p.OutputChanges {
		add(output)
	}
	if p.Config != nil && p.Config.RootModule != nil {
		for name, variable := range p.Config.RootModule.Variables {
			if given := p.Variables[name]; variable != nil && variable.Sensitive && given != nil {
				values = append(values, given.Value)
			}
		}
	}
	copies := slices.DeleteFunc(textsIn(keyed), func(text string) bool { return len(text) < minCopyLength })
	return slices.Compact(slices.Sorted(slices.Values(append(copies, textsIn(values)...))))
}

func textsIn(value any) (texts []string) {
	findPaths(value, nil, func(part any, _ valuePath) bool {
		if text, _ := part.(string); text != "" {
			texts = append(texts, text)
		}
		return false
	})
	return texts
}

func (o *object) isSecret(c change) bool {
	switch {
	case o.isCredential(c), slices.ContainsFunc(o.sensitive, c.path.overlaps),
		o.owner != nil && o.owner.Args[c.path.argument()].Value.IsSecret(),
		!c.definition.Unset && o.plan.hiddenCode.contains(c.definition.ValueAt):
		return true
	}
	return slices.ContainsFunc(textsIn([]any{c.was, c.now}), func(text string) bool {
		_, isSecret := slices.BinarySearch(o.plan.secrets, text)
		for start := 0; start < len(text) && !isSecret; start++ {
			isSecret = o.plan.secretAt(text[start:]) > 0
		}
		return isSecret
	})
}

// secretAt returns the length of the longest secret that a text starts with, or 0.
func (p *plan) secretAt(text string) int {
	for len(text) >= minSecretLength {
		i, isFound := slices.BinarySearch(p.secrets, text)
		if isFound {
			return len(text)
		} else if i == 0 {
			break
		}
		// A secret that starts the text also starts the one that sorts just before it.
		before, shared := p.secrets[i-1], 0
		for shared < min(len(before), len(text)) && before[shared] == text[shared] {
			shared++
		}
		text = text[:shared]
	}
	return 0
}

// A cover holds, for each path, the spans that lie in no other, in order.
type cover map[string][]graph.Span

func coverOf(spans []graph.Span) cover {
	c := cover{}
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b graph.Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) }) {
		if span.File == nil {
			continue
		}
		if known := c[span.File.Path]; known == nil || known[len(known)-1].End < span.End {
			c[span.File.Path] = append(known, span)
		}
	}
	return c
}

func (c cover) contains(at graph.Span) bool {
	if at.File == nil {
		return false
	}
	spans := c[at.File.Path]
	after, _ := slices.BinarySearchFunc(spans, at.Start+1, func(span graph.Span, start int) int { return span.Start - start })
	return after > 0 && spans[after-1].Contains(at)
}

// markedCode returns the code behind the values that the plan marks in one resource.
func (o *object) markedCode() (spans []graph.Span) {
	marked := append(credentialPaths(o.refresh.Before), o.sensitive...)
	for _, c := range o.changes() {
		if o.isCredential(c) {
			marked = append(marked, c.path)
		}
	}
	for _, r := range marked {
		if len(r) == 0 || o.owner == nil {
			continue
		}
		if found := o.locate(r); !found.Unset && found.Sources == nil {
			spans = append(spans, found.At)
		} else if !found.Unset {
			spans = append(spans, found.Sources...)
		}
	}
	return spans
}

// copies returns the places where the code spells out a marked text.
func (p *plan) copies() (spans []graph.Span) {
	for name, file := range p.code.Files {
		if !IsConfig(name) && !strings.Contains(name, ".tfvars") {
			continue
		}
		for start := 0; start < len(file.Text) && len(p.secrets) > 0; start++ {
			if length := p.secretAt(file.Text[start:]); length > 0 {
				spans = append(spans, graph.Span{File: file, Start: start, End: start + length})
			}
		}
	}
	return spans
}
