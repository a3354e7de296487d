package tfplan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/driftvet/driftvet/graph"
)

// minSecretLength is the length below which a secret inside a longer text is chance.
const minSecretLength = 4

// minCopyLength is the same for what only a key marks, which is often a word such as "optional" or "default".
const minCopyLength = 12

// sensitiveRoutes returns what either side of any change marks.
func sensitiveRoutes(changes ...*tfjson.Change) (routes []route) {
	for _, c := range changes {
		if c != nil {
			routes = slices.Concat(routes, markedRoutes(c.BeforeSensitive, nil), markedRoutes(c.AfterSensitive, nil))
		}
	}
	return routes
}

// markedTexts returns every text that the plan or a key marks anywhere, since Terraform does not always mark a copy.
func (p *plan) markedTexts() []string {
	var values, keyed []any
	add := func(c *tfjson.Change) {
		for _, r := range sensitiveRoutes(c) {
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
	for _, text := range textsIn(keyed) {
		if len(text) >= minCopyLength {
			values = append(values, text)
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
	return slices.Compact(slices.Sorted(slices.Values(textsIn(values))))
}

func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		if value != "" {
			return []string{value}
		}
	case []any:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	case map[string]any:
		for _, field := range value {
			texts = append(texts, textsIn(field)...)
		}
	}
	return texts
}

func (o *object) isSecret(c change) bool {
	if o.isCredential(c) {
		return true
	}
	if o.owner != nil && o.owner.Args[fmt.Sprint(c.route[0])].Value.IsSecret() || slices.ContainsFunc(o.sensitive, func(r route) bool { return meets(r, c.route) }) {
		return true
	}
	if c.place.expr != nil && !c.place.unset && slices.ContainsFunc(o.plan.hidden, func(hidden graph.Span) bool { return contains(hidden, o.plan.code.span(c.place.expr.Range())) }) {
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
	marked := append(credentialRoutes(o.refresh.Before, nil), o.sensitive...)
	for _, c := range o.changes() {
		if o.isCredential(c) {
			marked = append(marked, c.route)
		}
	}
	for _, r := range marked {
		if len(r) == 0 || o.scope == nil {
			continue
		}
		switch found := o.locate(r); {
		case found.unset:
		case found.expr == nil:
			spans = append(spans, found.at)
		default:
			spans = append(spans, found.scope.sources(found.expr, spans)...)
		}
	}
	return spans
}

// sources returns an expression and the definitions that it is made from, less those that are known.
func (s *scope) sources(expr hclsyntax.Expression, known []graph.Span) []graph.Span {
	at := s.span(expr.Range())
	if slices.Contains(known, at) {
		return nil
	}
	spans := []graph.Span{at}
	for _, traversal := range expr.Variables() {
		if found := s.reference(traversal, place{}); found.expr != nil {
			spans = append(spans, found.scope.sources(found.expr, slices.Concat(known, spans))...)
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
