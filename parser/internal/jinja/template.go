package jinja

import (
	"cmp"
	"slices"
	"strings"
)

// A Template is parsed Jinja. It never changes, so goroutines may share it.
type Template struct {
	body []*node
	// newlines is how many line ends the source ends with. Ansible restores those that rendering drops.
	newlines int
	newline  string
	// opaque is the source of a template that uses a statement beyond the evaluator.
	opaque string
}

// IsTemplate reports whether Ansible would evaluate text.
func IsTemplate(text string) bool {
	return strings.Contains(text, "{") && (strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#"))
}

// Parse parses a YAML value with {{ }} or {% %} in it. The error is an *Error.
func Parse(text string) (*Template, error) {
	d := standard
	d.rawStrings = true
	return parseTemplate(text, d)
}

// ParseFile parses a file for the template module. The error is an *Error.
func ParseFile(text string) (*Template, error) { return ParseFileWith(text, "") }

// ParseFileWith is ParseFile under a task's own settings, which are written as in a #jinja2: header.
func ParseFileWith(text, settings string) (*Template, error) {
	d := standard
	if !d.override(settings) {
		return nil, &Error{0, "the task has a setting that is not supported"}
	}
	t, err := parseTemplate(strings.TrimPrefix(text, "\uFEFF"), d)
	if err == nil && d != standard && contains(t.body, func(n *node) bool { return n.kind == includeNode || n.kind == importNode }) {
		t.opaque = text // the settings hold for the other file too, which is parsed without them
	}
	return t, err
}

// ParseExpr parses a bare expression, as in when. The error is an *Error.
func ParseExpr(text string) (*Template, error) {
	l := lexer{dialect: standard, source: text, tokens: make([]token, 0, 16)}
	l.tag("")
	l.emit(endOfSource, "")
	p := parser{tokens: l.tokens}
	n := p.tuple(p.expression)
	if p.peek(0).kind != endOfSource {
		p.fail("expected the end of the expression")
	}
	if err := cmp.Or(l.err, p.err); err != nil {
		return nil, err
	}
	return &Template{body: []*node{n}}, nil
}

func parseTemplate(text string, d dialect) (*Template, error) {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if header, ok := strings.CutPrefix(text, "#jinja2:"); ok {
		header, text, _ = strings.Cut(header, "\n")
		if !d.override(header) {
			return nil, &Error{0, "the #jinja2: header has a setting that is not supported"}
		}
	}
	l := lexer{dialect: d, source: strings.TrimSuffix(text, "\n"), tokens: make([]token, 0, 8)}
	l.template()
	l.emit(endOfSource, "")
	p := parser{tokens: l.tokens}
	body, _ := p.body()
	if err := cmp.Or(l.err, p.err); err != nil {
		return nil, err
	}
	t := &Template{body: body, newlines: len(text) - len(strings.TrimRight(text, "\n")), newline: d.newline}
	if p.opaque {
		t.opaque = text
	}
	return t, nil
}

func (d *dialect) override(header string) bool {
	texts := map[string]*string{
		"variable_start_string": &d.printStart, "variable_end_string": &d.printEnd,
		"block_start_string": &d.blockStart, "block_end_string": &d.blockEnd,
		"comment_start_string": &d.commentStart, "comment_end_string": &d.commentEnd, "newline_sequence": &d.newline,
	}
	switches := map[string]*bool{"trim_blocks": &d.trimBlocks, "lstrip_blocks": &d.lstripBlocks, "keep_trailing_newline": new(bool)}
	for setting := range strings.SplitSeq(header, ",") {
		key, value, _ := strings.Cut(setting, ":")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		switch text := unescape(strings.Trim(value, `'"`)); {
		case texts[key] != nil && text != "":
			*texts[key] = text
		case switches[key] != nil:
			*switches[key] = !slices.Contains([]string{"False", "0", "None"}, value) // any quoted word is true
		case key != "":
			return false
		}
	}
	return true
}

// Eval returns the template's value: that of a lone expression as it is, and otherwise text.
func (t *Template) Eval(env Env) Value {
	if len(t.body) == 1 && t.body[0].kind == nameNode && t.newlines == 0 {
		if _, isWatched := env.(watchedEnv); !isWatched {
			return env.Var(t.body[0].name)
		}
	}
	return t.run(env, (*Template).Eval, func(v Value) Value {
		if text, isText := v.(string); isText {
			return t.restoreNewlines(text)
		}
		return withoutOmit(v)
	})
}

// Render returns the text that the template module writes: a string, or a Choice or Deferred of strings.
func (t *Template) Render(env Env) Value {
	return t.run(env, (*Template).Render, func(v Value) Value {
		if isSilent(v) {
			return ""
		}
		if name := typeName(v); name != "" && name != "str" {
			return Text(v) // Ansible restores line ends before it makes text of the result
		}
		return t.restoreNewlines(Text(v))
	})
}

func (t *Template) run(env Env, again func(*Template, Env) Value, finish func(Value) Value) Value {
	s := state{env: env}
	if watched, ok := env.(watchedEnv); ok {
		s.watch = watched.Watch()
	}
	result := s.template(t)
	if meter, ok := env.(interface{ Spend(steps int) }); ok {
		meter.Spend(min(s.steps, maxSteps))
	}
	if s.steps > maxSteps {
		result = s.giveUp(t, result)
	}
	if watcher, ok := env.(interface{ OverBudget() }); ok && s.overBudget {
		watcher.OverBudget()
	}
	if _, replaying := env.(replay); s.postponed != nil && !replaying {
		return s.replayable(t, result, again)
	}
	return Map(result, finish)
}

// giveUp returns the symbol for a run that was cut short, which stands for the template and its variables.
func (s *state) giveUp(t *Template, partial Value) Value {
	from := []Value{partial}
	for _, name := range t.Variables() {
		from = append(from, name, s.env.Var(name))
	}
	s.overBudget, s.postponed = true, nil
	return s.sketched(t, tooLarge(from...))
}

func (t *Template) restoreNewlines(text string) string {
	missing := t.newlines
	for rest, found := text, true; missing > 0 && found; missing -= oneIf(found) {
		rest, found = strings.CutSuffix(rest, t.newline)
	}
	return text + strings.Repeat(t.newline, missing)
}

// IsOmit reports whether a value is omit.
func IsOmit(v Value) bool { return v == Omit{} }

// withoutOmit drops omitted items and entries, as Ansible does from the result of a template.
func withoutOmit(v Value) Value {
	switch v := v.(type) {
	case []Value:
		if slices.ContainsFunc(v, IsOmit) {
			return slices.DeleteFunc(slices.Clone(v), IsOmit)
		}
	case *Dict:
		if slices.ContainsFunc(v.values, IsOmit) {
			return v.where(func(_, value Value) bool { return !IsOmit(value) })
		}
	}
	return v
}

// Variables returns the names that the template reads and does not set first.
func (t *Template) Variables() []string { return freeVariables(t.body) }
