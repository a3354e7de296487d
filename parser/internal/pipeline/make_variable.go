package pipeline

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/internal/base/lazy"
)

// assign reports whether a line is an assignment, and makes it where it runs.
func (m *makefile) assign(line string, runs value) bool {
	parts := makeAssignment().FindStringSubmatch(line)
	if parts == nil || runs.failed() {
		return parts != nil
	}
	name, op, next := parts[2], parts[3], makeVariable{value: value{text: parts[4]}}
	if strings.Contains(parts[1], "export") {
		m.exported = append(m.exported, name)
	}
	old, isSet := m.vars[name]
	if inherited, ok := m.caller.vars[name]; ok && !isSet {
		old, isSet = makeVariable{joined(inherited), true}, true
	}
	switch {
	case op == "?=" && isSet:
		return true
	case op == "!=" || op == "?=" && next.text == "":
		next = makeVariable{derived(value{text: name}), true}
	case op == "?=":
		next.assumed = true
	case op == "+=":
		if next.isSimple = old.isSimple; old.isSimple {
			next.value = m.expand(next.text)
		}
		next.value = joined([]value{old.value, next.value})
	case op != "=":
		next = makeVariable{m.expand(next.text), true}
	}
	before := value{}
	if !runs.known() {
		before = m.variable(name)
	}
	if m.vars[name] = next; !runs.known() && m.variable(name) != before {
		m.vars[name] = makeVariable{joined(eitherList(words(before), words(m.variable(name)))), true}
	}
	return true
}

// variable is unknown where nothing sets it, since the environment may.
func (m *makefile) variable(name string) value {
	if v, ok := m.overrides[name]; ok {
		return v
	}
	v, ok := m.vars[name]
	switch {
	case !ok:
		values, _ := m.caller.lookup(name, nil)
		return joined(values)
	case v.isSimple:
		return v.value
	case slices.Contains(m.expanding, name) || len(m.expanding) > maxDepth || !m.caller.spend(m.caller.script.whole):
		return unknown
	}
	m.expanding = append(m.expanding, name)
	defer func() { m.expanding = m.expanding[:len(m.expanding)-1] }()
	return value{assumed: v.assumed}.plus(m.expand(v.text))
}

func (m *makefile) expand(text string) (out value) {
	m.scan(text, func(v value, _, _ int) { out = out.plus(v) })
	return out
}

// scan passes on each stretch of plain text and the value of each reference, with their places in the text.
func (m *makefile) scan(text string, take func(v value, start, end int)) {
	for at := 0; at < len(text); {
		end := len(text)
		if next := strings.IndexByte(text[at:], '$'); next != 0 || at+1 == end {
			if next > 0 {
				end = at + next
			}
			take(value{text: text[at:end]}, at, end)
		} else if closer := strings.IndexByte("({", text[at+1]); closer < 0 {
			end = at + 2
			take(m.reference(text[at+1:end]), at, end)
		} else {
			inside := text[at+2:]
			inside = inside[:unnested(inside, ")}"[closer])]
			end = min(at+len(inside)+3, end)
			take(m.reference(inside), at, end)
		}
		at = end
	}
}

// unnested returns the place of the first such byte outside of brackets, or else the end.
func unnested(text string, want byte) int {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == want && depth <= 0:
			return i
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth--
		}
	}
	return len(text)
}

func makeArguments(text string) (args []string) {
	for {
		end := unnested(text, ',')
		if args = append(args, text[:end]); end == len(text) {
			return args
		}
		text = text[end+1:]
	}
}

var programLookup = lazy.Regexp(`^(?:which|command -v) (` + strings.Join(programs, "|") + `)(?: 2> ?/dev/null)?$`)

// reference evaluates what stands in $( ). Of the functions, only call, strip and the look-up of a tool have a known result.
func (m *makefile) reference(text string) value {
	function, rest, isCall := strings.Cut(text, " ")
	switch {
	case text == "$":
		return value{text: text}
	case strings.Count(text, "$") > maxDepth:
	case !isCall:
		return m.variable(m.expand(text).text)
	case function == "shell" && programLookup().MatchString(rest):
		return value{text: programLookup().FindStringSubmatch(rest)[1]}
	case function == "strip":
		return joined(words(m.expand(rest)))
	case function == "call":
		outer, inner := m.overrides, maps.Clone(m.overrides)
		for i, arg := range makeArguments(rest) {
			inner[strconv.Itoa(i)] = m.expand(arg)
		}
		m.overrides = inner
		defer func() { m.overrides = outer }()
		return m.variable(strings.TrimSpace(inner["0"].text))
	}
	return derived(value{text: text})
}
