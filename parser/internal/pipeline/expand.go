package pipeline

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const maxFields = 256

var blanks = strings.NewReplacer("\n", " ", "\t", " ")

// A splitter gathers the fields of one word.
type splitter struct {
	fields []value
	open   bool // the last field takes what comes next
}

func (f *splitter) add(v value) {
	if !f.open {
		f.fields, f.open = append(f.fields, value{}), true
	}
	f.fields[len(f.fields)-1] = f.fields[len(f.fields)-1].plus(v)
}

func (f *splitter) split(v value) {
	for i, piece := range strings.Split(blanks.Replace(v.text), " ") {
		f.open = f.open && i == 0
		if piece != "" {
			f.add(value{piece, v.fromPlan, v.assumed})
		}
	}
}

func words(v value) []value {
	var f splitter
	f.split(v)
	return f.fields
}

func (s *shell) fields(words []*syntax.Word) []value {
	var out []value
	for _, word := range words {
		var f splitter
		s.parts(&f, word.Parts, false)
		out = append(out, f.fields...)
	}
	return bounded(out)
}

func bounded(values []value) []value {
	if len(values) > maxFields {
		return append(values[:maxFields:maxFields], derived(values[maxFields:]...))
	}
	return values
}

// word expands without splitting, as in an assignment.
func (s *shell) word(word *syntax.Word) value {
	if word == nil {
		return value{}
	}
	var f splitter
	s.parts(&f, word.Parts, true)
	return joined(f.fields)
}

func (s *shell) parts(f *splitter, parts []syntax.WordPart, quoted bool) {
	add := f.split
	if quoted {
		add = f.add
	}
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			s.literal(strings.ReplaceAll(p.Value, `\`, ""), f.add, add)
		case *syntax.SglQuoted:
			s.literal(p.Value, f.add, f.add)
		case *syntax.DblQuoted:
			if len(p.Parts) == 0 {
				f.add(value{})
			}
			s.parts(f, p.Parts, true)
		case *syntax.ParamExp:
			for i, v := range s.parameter(p) {
				f.open = f.open && i == 0
				add(v)
			}
		case *syntax.CmdSubst:
			add(s.substitute(p.Stmts))
		case *syntax.ProcSubst:
			s.subshell(func(child *shell) {
				child.output.isRead = true
				child.list(p.Stmts)
			})
			add(unknown)
		case *syntax.ArithmExp:
			add(s.arithmetic(p.X))
		default:
			add(unknown)
		}
	}
}

// literal passes on plain text, and the value of each workflow expression in it.
func (s *shell) literal(text string, plain, computed func(value)) {
	for len(s.script.expressions) > 0 {
		found := placeholderPattern().FindStringSubmatchIndex(text)
		if found == nil {
			break
		}
		index, err := strconv.Atoi(text[found[2]:found[3]])
		if err != nil || index >= len(s.script.expressions) {
			break
		}
		if found[0] > 0 {
			plain(value{text: text[:found[0]]})
		}
		expression := s.script.expressions[index]
		switch {
		case s.script.values != nil:
			computed(s.script.values[index])
		case s.step == nil:
			computed(unknown)
		default:
			computed(s.step.interpolate(expression, s.script.whole))
		}
		if text = text[min(found[0]+len(expression), len(text)):]; text == "" {
			return
		}
	}
	plain(value{text: text})
}

// substitute runs $( ). Bash does not pass -e on to it.
func (s *shell) substitute(stmts []*syntax.Stmt) value {
	shown := len(s.trace)
	s.status = s.subshell(func(child *shell) {
		child.errexit, child.output.isRead = false, true
		child.list(stmts)
	})
	return derived(value{text: strings.Join(s.trace[shown:], "")})
}

func (s *shell) parameter(p *syntax.ParamExp) []value {
	if p.Param == nil || p.Excl {
		return []value{unknown}
	}
	values, isSet := s.lookup(p.Param.Value, p.Index)
	switch {
	case p.Length || p.Slice != nil || p.Repl != nil:
		return []value{derived(values...)}
	case p.Exp == nil || p.Exp.Op == syntax.ErrorUnset || p.Exp.Op == syntax.ErrorUnsetOrNull:
		return values
	}
	orEmpty := p.Exp.Op == syntax.DefaultUnsetOrNull || p.Exp.Op == syntax.AssignUnsetOrNull
	assigns := p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull
	if !orEmpty && !assigns && p.Exp.Op != syntax.DefaultUnset {
		return []value{derived(joined(values), s.word(p.Exp.Word))}
	}
	if isSet && (!orEmpty || joined(values).text != "") {
		return values
	}
	fallback := s.word(p.Exp.Word)
	if fallback.assumed = fallback.assumed || !isSet; fallback.text == "" && !isSet {
		fallback = unknown
	}
	if assigns {
		s.vars[p.Param.Value] = []value{fallback}
	}
	return []value{fallback}
}

func (s *shell) lookup(name string, index syntax.ArithmExpr) (values []value, isSet bool) {
	if name == "?" {
		return []value{s.status}, true
	}
	position, all := 0, name == "@" || name == "*"
	if n, err := strconv.Atoi(name); err == nil && n > 0 {
		name, position = "@", n-1
	} else if all {
		name = "@"
	}
	values, isSet = s.vars[name]
	if !isSet {
		return []value{derived(value{text: name})}, false
	}
	if word, ok := index.(*syntax.Word); all || ok && (word.Lit() == "@" || word.Lit() == "*") {
		return values, true
	}
	if index != nil {
		var err error
		if position, err = strconv.Atoi(s.arithmetic(index).text); err != nil || position < 0 {
			return []value{derived(values...)}, true
		}
	}
	if position < len(values) {
		return values[position : position+1], true
	}
	// An unknown word may stand for any number of them.
	if slices.ContainsFunc(values, func(v value) bool { return !v.known() }) {
		return []value{derived(values...)}, true
	}
	return []value{{}}, true
}

func (s *shell) assign(a *syntax.Assign) value {
	if a.Name == nil || a.Naked {
		return value{}
	}
	name, old := a.Name.Value, s.vars[a.Name.Value]
	var values []value
	switch {
	case a.Array != nil:
		if a.Append {
			values = slices.Clone(old)
		}
		for _, element := range a.Array.Elems {
			if element.Value != nil {
				values = append(values, s.fields([]*syntax.Word{element.Value})...)
			}
		}
	case a.Index != nil:
		values = []value{derived(joined(old), s.word(a.Value))}
	case a.Append:
		values = []value{joined(old).plus(s.word(a.Value))}
	default:
		values = []value{s.word(a.Value)}
	}
	s.vars[name] = bounded(values)
	if s.exports[name] {
		s.show(values...)
	}
	return joined(values)
}

// declare runs export, local and their like, whose own status hides that of a substitution.
func (s *shell) declare(c *syntax.DeclClause) {
	for _, a := range c.Args {
		s.assign(a)
		if c.Variant.Value == "export" && a.Name != nil {
			s.exports[a.Name.Value] = true
			s.show(s.vars[a.Name.Value]...)
		}
	}
	s.finish(success)
}
