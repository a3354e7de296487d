package modules

import (
	"path"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// folded returns a name that compares without case.
func folded(name string) string { return graph.MapKnown(name, strings.ToLower) }

func cleaned(written string) string {
	if written == "" {
		return ""
	}
	return path.Clean(written)
}

// calledName keeps an argument under its alias "name".
func calledName(argument string) map[string]string { return map[string]string{argument: "name"} }

var quantity = lazy.Regexp(`^(-?[\d.]+)\s*([a-z]*)$`)

// mayBeOneValue allows for what programs take for one value: ON and true, 0x10 and 16, 1GB and 1024MB.
func mayBeOneValue(a, b string) bool {
	a, b = strings.ToLower(strings.Trim(a, `'" `)), strings.ToLower(strings.Trim(b, `'" `))
	if a == b || truth(a) != "" && truth(a) == truth(b) {
		return true
	}
	m, mErr := strconv.ParseInt(a, 0, 64)
	if n, nErr := strconv.ParseInt(b, 0, 64); mErr == nil && nErr == nil && m == n {
		return true
	}
	x, y := quantity().FindStringSubmatch(a), quantity().FindStringSubmatch(b)
	if x == nil || y == nil {
		return strings.ReplaceAll(a, " ", "") == strings.ReplaceAll(b, " ", "")
	}
	first, _ := strconv.ParseFloat(x[1], 64)
	second, _ := strconv.ParseFloat(y[1], 64)
	return x[2] != y[2] || first == second
}

// typed is a setting whose program reads its value by type.
func typed(argument string) setting { return setting{argument: argument, mayBeAlike: mayBeOneValue} }

// plain returns settings that are compared as text.
func plain(arguments string) (settings []setting) {
	for argument := range strings.FieldsSeq(arguments) {
		settings = append(settings, setting{argument: argument})
	}
	return settings
}

// plainPassword claims a password that the module checks on every run.
func (c *call) plainPassword(account graph.Resource) {
	if text := c.text("password"); text != "" {
		c.claim("password", graph.Claim{Resource: account, Aspect: "password", Demand: graph.Text(text).AsSecret(), Says: "gets its password"})
	}
}

// lists claims the members that an argument gives: no others, or with isExact off at least these.
func (c *call) lists(argument string, resource graph.Resource, aspect graph.Aspect, names []string, isExact bool) {
	own := membersOf(names)
	switch shown := graph.Display(own.String()); {
	case !isExact:
		c.atLeast(argument, resource, aspect, own, "gains the "+string(aspect)+" "+shown)
	case len(own) == 0:
		c.exactly(argument, resource, aspect, own, "loses all its "+string(aspect))
	default:
		c.exactly(argument, resource, aspect, own, "loses all "+string(aspect)+" except "+shown)
	}
}
