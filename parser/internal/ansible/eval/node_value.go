package eval

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

func (e *Evaluator) nodeValue(node *yaml.Node) jinja.Value { return e.valueIn(e, node) }

func (e *Evaluator) valueIn(env jinja.Env, node *yaml.Node) jinja.Value {
	if node.Tag == "!vault" {
		return jinja.NewUnknown(graph.Input, "vault value", node.Text)
	}
	if node.Tag == project.UnknownTag {
		return jinja.NewUnknown(graph.Input, node.Text)
	}
	if node.Tag == "!unsafe" {
		return unsafeValue(node)
	}
	if text, isText := node.Value.(string); isText && jinja.IsTemplate(text) {
		return e.run(env, e.templates.values.Get(node, func() parsed { return parsedOf(jinja.Parse(node.Text)) }), text)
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
		if slices.ContainsFunc(items, jinja.IsDeferred) {
			return jinja.Lift(items, func(items []jinja.Value) jinja.Value { return slices.Clone(items) })
		}
		return slices.DeleteFunc(items, jinja.IsOmit)
	case yaml.Mapping:
		dict := jinja.NewDictFor(len(node.Pairs))
		for _, pair := range node.Pairs {
			if value := valueOf(pair.Value); !jinja.IsOmit(value) {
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

func (e *Evaluator) expressionValue(node *yaml.Node) jinja.Value { return e.expressionIn(e, node) }

func (e *Evaluator) expressionIn(env jinja.Env, node *yaml.Node) jinja.Value {
	text, isText := node.Value.(string)
	switch {
	case node.IsNull() || isText && text == "":
		return true
	case !isText:
		return e.nodeValue(node)
	case !jinja.IsTemplate(text):
		return e.run(env, e.templates.expression(text), text)
	}
	// An expression with {{ }} in it is rendered first, and text that comes out is an expression again.
	return jinja.Map(e.valueIn(env, node), func(value jinja.Value) jinja.Value {
		rendered, isText := value.(string)
		switch {
		case !isText:
			return value
		case graph.Known(rendered) || hasSymbolsInQuotes(rendered):
			return e.run(env, e.templates.expression(rendered), rendered)
		}
		return jinja.NewUnknown(graph.Observed, "condition", rendered)
	})
}

// hasSymbolsInQuotes reports whether all that is unknown of an expression lies within its strings.
func hasSymbolsInQuotes(expression string) bool {
	var quote rune
	for piece, variability := range graph.Pieces(expression) {
		if strings.Contains(piece, `\`) || variability != graph.Constant && (quote == 0 || strings.ContainsRune(piece, quote)) {
			return false
		}
		for _, r := range piece {
			if r == quote {
				quote = 0
			} else if quote == 0 && (r == '"' || r == '\'') {
				quote = r
			}
		}
	}
	return true
}

func (e *Evaluator) run(env jinja.Env, p parsed, text string) jinja.Value {
	if p.limit != "" {
		e.exceed(p.limit)
	}
	if p.template == nil || e.host.IsSpent() {
		return jinja.NewUnknown(graph.Observed, "invalid template", text)
	}
	return p.template.Eval(env)
}

// ValueOr returns the fallback for a node that is missing or omitted.
func (e *Evaluator) ValueOr(node *yaml.Node, fallback jinja.Value) jinja.Value {
	if node == nil {
		return fallback
	}
	if value := e.Evaluate(node).Value; !jinja.IsOmit(value) {
		return value
	}
	return fallback
}

// TextOf evaluates text that is no node of its own, such as a task's name.
func (e *Evaluator) TextOf(text string) string { return jinja.Text(e.Render(text)) }

// LoopList returns the items of a loop. Kind is the folder in which with_first_found looks.
func (e *Evaluator) LoopList(task *syntax.Task, kind string) *Result {
	if task.LoopPlugin == "" {
		return e.Evaluate(task.Loop)
	}
	return e.cached(e.templates.syntheticNode(task), func(e *Evaluator, _ *yaml.Node) jinja.Value {
		// Before Ansible 2.2 a bare word named a variable, and nobody writes one to mean itself.
		if word := task.Loop.Text; task.LoopPlugin == "items" && word != "" && !strings.ContainsFunc(word, IsNotInName) && e.bind(e.variable(word)).def != nil {
			return jinja.Derive(word, e.Var(word))
		}
		if isBareResult(task) {
			return e.expressionValue(task.Loop)
		}
		return e.lookedUpItems(task, kind, e.nodeValue(task.Loop))
	})
}

var bareResult = lazy.Regexp(`^\w+\.(stdout_lines|results|files)$`)

// isBareResult reports whether a loop names a part of a result without braces, as was usual before Ansible 2.2.
func isBareResult(task *syntax.Task) bool {
	return task.LoopPlugin == "items" && bareResult().MatchString(task.Loop.Text)
}

// lookedUpItems returns what with_X makes of its value.
func (e *Evaluator) lookedUpItems(task *syntax.Task, kind string, written jinja.Value) jinja.Value {
	return jinja.Lift([]jinja.Value{written}, func(operands []jinja.Value) jinja.Value {
		terms, isList := operands[0].([]jinja.Value)
		// An unknown list is taken to be flat, so that both spellings of a loop share its items.
		if _, isUnknown := operands[0].(*jinja.Unknown); isUnknown && task.LoopPlugin == "items" {
			return operands[0]
		}
		if !isList {
			terms = operands
		}
		if task.LoopPlugin == "first_found" {
			return e.firstFound(kind, terms, nil)
		}
		return jinja.Query(e, task.LoopPlugin, terms, nil)
	})
}

// BindToView returns a deferred value that reads variables as they are now, whenever it is computed.
func (e *Evaluator) BindToView(deferred *jinja.Deferred) *jinja.Deferred {
	fixed, h, now := *deferred, e.host, e.View
	fixed.For = func(listing jinja.Value) jinja.Value {
		return e.Later(h, now, func() jinja.Value { return deferred.For(listing) })
	}
	return &fixed
}
