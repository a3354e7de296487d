package pipeline

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// A scope is what the expressions of a GitHub workflow can see.
type scope struct {
	*trial
	root string
	// names holds values by their lower-case path, such as "steps.plan.outcome".
	names map[string]value
	env   map[string]value
	// failed is a status that is true once a step, or a job that this one needs, has failed; skipped is true if such
	// a job did not run.
	failed, skipped value
}

var (
	tokenPattern   = lazy.Regexp(`'(?:[^']|'')*'|[\w.*-]+|[=!<>]=|&&|\|\||\S`)
	indexPattern   = lazy.Regexp(`\[\s*'([\w-]+)'\s*\]`)
	statusFunction = lazy.Regexp(`(?i)\b(success|failure|always|cancelled)\s*\(`)
)

const maxTokens = 1000

func (c *scope) interpolate(text string, at graph.Span) value {
	var out value
	from := 0
	for _, found := range expressionPattern().FindAllStringIndex(text, -1) {
		out = out.plus(value{text: text[from:found[0]]}).plus(c.evaluate(text[found[0]+len("${{"):found[1]-len("}}")], at))
		from = found[1]
	}
	return out.plus(value{text: text[from:]})
}

func (c *scope) evaluate(text string, at graph.Span) value {
	e := expression{c, at, tokenPattern().FindAllString(indexPattern().ReplaceAllString(text, ".$1"), maxTokens+1)}
	if len(e.tokens) > maxTokens {
		c.exceed(at, fmt.Sprint(maxTokens, " tokens in a workflow expression"))
		c.unsure = true
		return unknown
	}
	v := e.or()
	if len(e.tokens) > 0 {
		c.unsure = true
		return unknown
	}
	return v
}

// allows returns the status of an if: condition. One that names no status function also needs success().
func (c *scope) allows(text string, at graph.Span) value {
	gate := success
	if !statusFunction().MatchString(text) {
		gate = c.succeeded()
	}
	if text = strings.TrimSpace(text); gate.failed() || text == "" {
		return gate
	}
	if !strings.Contains(text, "${{") {
		text = "${{" + text + "}}"
	}
	before := c.codeTest.at
	status := allOf(gate, truth(c.interpolate(text, at)))
	// The test may have an alternative, such as the step's outcome, that lets the drift through all the same.
	if c.codeTest.at != before && !status.failed() && strings.Contains(text, "||") {
		c.codeTest.seesDrift = true
	}
	return status
}

func (c *scope) succeeded() value { return negated(anyOf(c.failed, c.skipped)) }

// truth turns the value of an expression into a status.
func truth(v value) value {
	if !v.known() {
		return v
	}
	return statusOf(v.text != "" && v.text != "false")
}

func boolean(status value) value {
	if !status.known() {
		return status
	}
	return value{text: strconv.FormatBool(!status.failed())}
}

type expression struct {
	*scope
	at     graph.Span
	tokens []string
}

func (e *expression) accept(token string) bool {
	found := len(e.tokens) > 0 && e.tokens[0] == token
	if found {
		e.tokens = e.tokens[1:]
	}
	return found
}

func (e *expression) or() value {
	v := e.and()
	for e.accept("||") {
		if right := e.and(); !v.known() {
			v = derived(v, right)
		} else if truth(v).failed() {
			v = right
		}
	}
	return v
}

func (e *expression) and() value {
	v := e.comparison()
	for e.accept("&&") {
		if right := e.comparison(); !v.known() && !truth(right).failed() {
			v = derived(v, right)
		} else if !truth(v).failed() {
			v = right
		}
	}
	return v
}

func (e *expression) comparison() value {
	a := e.operand()
	if len(e.tokens) == 0 || orders[e.tokens[0]] == nil {
		return a
	}
	op := e.tokens[0]
	e.tokens = e.tokens[1:]
	b := e.operand()
	a.text, b.text = strings.ToLower(a.text), strings.ToLower(b.text)
	asked := e.codeTest
	status := e.compare(a, op, b, e.at)
	// A step for "not 2" that is skipped after a failure is no missed test.
	if op != "==" && !e.codeTest.seesDrift {
		e.codeTest = asked
	}
	if a.fromPlan && a.text == "failure" && !status.failed() {
		e.failureTest = driftTest{e.at, true}
	}
	return boolean(status)
}

func (e *expression) operand() value {
	switch {
	case len(e.tokens) == 0:
		return unknown
	case e.accept("!"):
		return boolean(negated(truth(e.operand())))
	case e.accept("("):
		v := e.or()
		e.accept(")")
		return v
	}
	token := e.tokens[0]
	e.tokens = e.tokens[1:]
	name := strings.ToLower(token)
	switch {
	case len(token) > 1 && token[0] == '\'':
		return value{text: strings.ReplaceAll(token[1:len(token)-1], "''", "'")}
	case e.accept("("):
		return e.members(e.function(name))
	case name == "true" || name == "false" || strings.Trim(name, "0123456789") == "":
		return value{text: name}
	}
	return e.members(e.name(token))
}

// members reads the indexes and fields that follow a value.
func (e *expression) members(v value) value {
	for len(e.tokens) > 0 {
		switch {
		case e.accept("["):
			v = derived(v, e.or())
			e.accept("]")
		case strings.HasPrefix(e.tokens[0], "."):
			v, e.tokens = derived(v), e.tokens[1:]
		default:
			return v
		}
	}
	return v
}

func (e *expression) name(token string) value {
	if v, ok := e.env[strings.TrimPrefix(token, "env.")]; ok {
		return v
	}
	name := strings.ToLower(token)
	if v, ok := e.names[name]; ok {
		return v
	}
	if name == "job.status" {
		return derived(e.failed)
	}
	// A whole object, as in toJSON(steps) or needs.*.result, depends on everything in it.
	prefix, _, _ := strings.Cut(name, ".*")
	var inside []value
	for _, other := range sortedKeys(e.names) {
		if strings.HasPrefix(other, prefix+".") {
			inside = append(inside, e.names[other])
		}
	}
	return derived(inside...)
}

func (e *expression) function(name string) value {
	var args []value
	for len(e.tokens) > 0 && !e.accept(")") {
		args = append(args, e.or())
		e.accept(",")
	}
	switch {
	case name == "always":
		return boolean(success)
	case name == "cancelled" && !e.surveying():
		return boolean(failure)
	case name == "success":
		return boolean(e.succeeded())
	case name == "failure" && !e.surveying():
		return boolean(e.failed)
	case name == "fromjson" && len(args) == 1 && args[0].fromPlan:
		return args[0]
	}
	return derived(args...)
}
