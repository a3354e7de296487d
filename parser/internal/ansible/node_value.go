package ansible

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

func (e *evaluator) nodeValue(node *yaml.Node) jinja.Value {
	if node.Tag == "!vault" {
		return jinja.NewUnknown(graph.Input, "vault value", node.Text)
	}
	if node.Tag == "!unsafe" {
		return unsafeValue(node)
	}
	if text, isText := node.Value.(string); isText && jinja.IsTemplate(text) {
		return e.run(e.templates.value(node), text)
	}
	return literal(node, e.nodeValue)
}

func unsafeValue(node *yaml.Node) jinja.Value { return literal(node, unsafeValue) }

func literal(node *yaml.Node, valueOf func(*yaml.Node) jinja.Value) jinja.Value {
	switch node.Kind {
	case yaml.Sequence:
		items := make([]jinja.Value, 0, len(node.Items))
		for _, item := range node.Items {
			items = append(items, valueOf(item))
		}
		if slices.ContainsFunc(items, isDeferred) {
			return jinja.Lift(items, func(items []jinja.Value) jinja.Value { return slices.Clone(items) })
		}
		return slices.DeleteFunc(items, isOmit)
	case yaml.Mapping:
		dict := jinja.NewDictFor(len(node.Pairs))
		for _, pair := range node.Pairs {
			if value := valueOf(pair.Value); !isOmit(value) {
				dict.Set(dictKey(pair.Key, valueOf), value)
			}
		}
		return dict
	default:
		return node.Value
	}
}

func dictKey(key *yaml.Node, valueOf func(*yaml.Node) jinja.Value) jinja.Value {
	if key.Kind == yaml.Scalar && !jinja.IsTemplate(key.Text) {
		return key.Value
	}
	return jinja.Text(valueOf(key))
}

func (e *evaluator) expressionValue(node *yaml.Node) jinja.Value {
	text, isText := node.Value.(string)
	switch {
	case node.IsNull() || isText && text == "":
		return true
	case !isText:
		return e.nodeValue(node)
	case !jinja.IsTemplate(text):
		return e.run(e.templates.expression(text), text)
	}
	// An expression with {{ }} in it is rendered first, and text that comes out is an expression again.
	return jinja.Map(e.nodeValue(node), func(value jinja.Value) jinja.Value {
		rendered, isText := value.(string)
		switch {
		case !isText:
			return value
		case graph.Known(rendered):
			return e.run(e.templates.expression(rendered), rendered)
		}
		return jinja.NewUnknown(graph.Observed, "condition", rendered)
	})
}

func (e *evaluator) run(p parsed, text string) jinja.Value {
	if p.limit != "" {
		e.exceed(p.limit)
	}
	if p.template == nil || e.host.isSpent() {
		return jinja.NewUnknown(graph.Observed, "invalid template", text)
	}
	return p.template.Eval(e)
}

func isOmit(value jinja.Value) bool {
	_, is := value.(jinja.Omit)
	return is
}

func isDeferred(value jinja.Value) bool {
	_, is := value.(*jinja.Deferred)
	return is
}
