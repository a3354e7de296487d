package tfplan

import (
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

// markedTexts returns every text that the plan or a key marks anywhere, since Terraform does not always mark a copy.
func (p *plan) markedTexts() []string {
	var values, keyed []any
	add := func(c *tfjson.Change) {
		for _, r := range sensitivePaths(c) {
			values = append(values, r.in(c.Before), r.in(c.After))
		}
	}
	for _, entry := range slices.Concat(p.ResourceDrift, p.ResourceChanges) {
		add(entry.Change)
		keyed = slices.Concat(keyed, credentialsIn(entry.Change.Before), credentialsIn(entry.Change.After))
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
		!c.definition.Unset && slices.ContainsFunc(o.plan.hidden, func(hidden graph.Span) bool { return hidden.Contains(c.definition.ValueAt) }):
		return true
	}
	return slices.ContainsFunc(textsIn([]any{c.was, c.now}), func(text string) bool {
		return slices.ContainsFunc(o.plan.secrets, func(secret string) bool {
			return text == secret || len(secret) >= minSecretLength && strings.Contains(text, secret)
		})
	})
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
		for _, secret := range p.secrets {
			for end := 0; len(secret) >= minSecretLength; {
				i := strings.Index(file.Text[end:], secret)
				if i < 0 {
					break
				}
				end += i + len(secret)
				spans = append(spans, graph.Span{File: file, Start: end - len(secret), End: end})
			}
		}
	}
	return spans
}
