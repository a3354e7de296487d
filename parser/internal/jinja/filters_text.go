package jinja

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var textFilters = map[string]function{
	"lower":      recase(strings.ToLower),
	"upper":      recase(strings.ToUpper),
	"capitalize": capitalize,
	"title":      func(c *call) Value { return titleWord().ReplaceAllStringFunc(c.plainCased(), capitalized) },
	"trim":       strip(true, true),
	"replace":    replace,
	"split":      split,
	"indent":     indent,
	"comment":    comment,
	"format": func(c *call) Value {
		values := c.positional()
		if len(c.keywords) > 0 {
			values = []Value{c.named()}
		}
		result := percentFormat(c.value, values)
		c.need(result != nil)
		return result
	},
	"center":               func(c *call) Value { return c.padded(c.input(), c.integer(0, "width", 80), " ", 'c') },
	"wordcount":            func(c *call) Value { return len(anyWord().FindAllString(c.input(), -1)) },
	"truncate":             truncate,
	"escape e forceescape": func(c *call) Value { return htmlEscaper.Replace(c.input()) },
	"quote": func(c *call) Value {
		if c.value == nil {
			return "''"
		}
		text := c.input()
		if shellWord().MatchString(text) {
			return text
		}
		return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'"
	},

	"wordwrap striptags urlize pprint xmlattr": (*call).fail,
}

var (
	anyWord     = lazy.Regexp(`[\pL\pN_]+`)
	titleWord   = lazy.Regexp(`[^-\s({\[<]+`)
	shellWord   = lazy.Regexp(`^[\w@%+=:,./-]+$`)
	htmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "'", "&#39;", `"`, "&#34;")
)

// piecewise applies an operation to each known part of the input, and derives a symbol from each symbol.
func (c *call) piecewise(change func(string) string) string {
	var out strings.Builder
	for piece, variability := range graph.Pieces(c.partText()) {
		if variability == graph.Constant {
			out.WriteString(change(piece))
		} else {
			out.WriteString(c.on(piece).derive().Symbol)
		}
	}
	return out.String()
}

// on returns the same call with another input.
func (c *call) on(input Value) *call {
	return &call{c.separator, c.name, input, c.args, c.keywords, false, 0}
}

func recase(change func(string) string) function {
	return func(c *call) Value {
		if asUnknown(c.value) != nil {
			c.separator = "|" // x.lower() is x|lower
			return c.converted()
		}
		c.need(!strings.ContainsFunc(Text(c.value), hasSpecialCase))
		return c.piecewise(change)
	}
}

func capitalize(c *call) Value {
	if asUnknown(c.value) != nil {
		return c.converted()
	}
	return capitalized(c.plainCased())
}

// hasSpecialCase reports whether Python may change a letter's case in a way that Go does not, as from ß to SS.
func hasSpecialCase(r rune) bool {
	return r >= 'ß' && (strings.ContainsRune("ßİŉǄǅǆǇǈǉǊǋǌǰǱǲǳΐΣΰև", r) ||
		0x1E96 <= r && r <= 0x1E9A || 0x1F50 <= r && r <= 0x1FFC || 0xFB00 <= r && r <= 0xFB17)
}

func (c *call) plainCased() string {
	c.need(!strings.ContainsFunc(c.input(), hasSpecialCase))
	return c.input()
}

func capitalized(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + strings.ToLower(text[size:])
}

// strip takes a symbol at an edge to have no blanks around it, as a name or a path has none.
func strip(left, right bool) function {
	return func(c *call) Value {
		chars := c.text(0, "chars", "")
		strips := func(r rune) bool { return strings.ContainsRune(chars, r) }
		if c.arg(0, "chars", nil) == nil {
			if strips = unicode.IsSpace; asUnknown(c.value) != nil {
				return c.value
			}
		}
		text := c.partText()
		if left {
			text = strings.TrimLeftFunc(text, strips)
		}
		if right {
			text = strings.TrimRightFunc(text, strips)
		}
		prefix, suffix := knownEnds(text)
		c.need(chars == "" || text == "" || (!left || prefix != "") && (!right || suffix != ""))
		return text
	}
}

func replace(c *call) Value {
	old, replacement, count := c.text(0, "old", ""), Text(c.arg(1, "new", "")), c.integer(2, "count", -1)
	text := c.partText()
	switch {
	case strings.Count(text, old)*len(replacement) > maxTextLength:
		return tooLarge(c.operands()...)
	case graph.Known(text):
		return strings.Replace(text, old, replacement, count)
	case count >= 0 || utf8.RuneCountInString(old) != 1: // longer text may reach into a symbol
		return c.fail()
	}
	return c.piecewise(func(piece string) string { return strings.ReplaceAll(piece, old, replacement) })
}

func indent(c *call) Value {
	c.needPlainLines()
	margin, isText := c.arg(0, "width", nil).(string)
	if !isText {
		margin = c.padded("", c.integer(0, "width", 4), " ", '<')
	}
	first, blank := c.flag(1, "first", false), c.flag(2, "blank", false)
	lines := strings.Split(c.piecewise(func(piece string) string { return strings.ReplaceAll(piece, "\r\n", "\n") }), "\n")
	if !c.need(len(lines)*len(margin) <= maxTextLength) {
		return nil
	}
	for i, line := range lines {
		if i == 0 && first || i > 0 && (blank || line != "") {
			lines[i] = margin + line
		}
	}
	return strings.Join(lines, "\n")
}

// padded aligns text as format does with <, > and ^, or as str.center does with c.
func (c *call) padded(text string, width int, fill string, align byte) string {
	missing := max(width-utf8.RuneCountInString(text), 0)
	if !c.need(0 <= width && width <= maxListLength && len(fill) <= utf8.UTFMax && (width == 0 || graph.Known(text))) {
		return ""
	}
	before := map[byte]int{'>': missing, '^': missing / 2, 'c': missing/2 + missing&width&1}[align]
	return strings.Repeat(fill, before) + text + strings.Repeat(fill, missing-before)
}

func truncate(c *call) Value {
	text, length, end := []rune(c.input()), c.integer(0, "length", 255), c.text(2, "end", "...")
	kept := length - utf8.RuneCountInString(end)
	if !c.need(0 <= kept && length < maxTextLength) || len(text) <= max(length, length+c.integer(3, "leeway", 5)) {
		return string(text)
	}
	short := string(text[:kept])
	if blank := strings.LastIndexByte(short, ' '); blank >= 0 && !c.flag(1, "killwords", false) {
		short = short[:blank]
	}
	return short + end
}

// commentStyles give the opening line, the start of each line and the closing line.
var commentStyles = map[string][3]string{
	"plain": {"", "# ", ""}, "erlang": {"", "% ", ""}, "c": {"", "// ", ""}, "cblock": {"/*", " * ", " */"}, "xml": {"<!--", " - ", "-->"},
}

func comment(c *call) Value {
	style, ok := commentStyles[c.text(0, "style", "plain")]
	decoration := c.text(-1, "decoration", style[1])
	bare := strings.TrimRightFunc(decoration, unicode.IsSpace)
	prefix, postfix := c.text(-1, "prefix", bare), c.text(-1, "postfix", bare)
	before, after := c.integer(-1, "prefix_count", 1), c.integer(-1, "postfix_count", 1)
	text := Text(c.value)
	c.need(typeName(c.value) == "str" || typeName(c.value) == "")
	if !c.need(ok && c.text(-1, "newline", "\n") == "\n" && min(before, after) >= 0 && max(before, after) < 100 && len(decoration) < 100) {
		return nil
	}
	var out strings.Builder
	if beginning := c.text(-1, "beginning", style[0]); beginning != "" {
		out.WriteString(beginning + "\n")
	}
	if prefix != "" {
		out.WriteString(strings.Repeat(strings.TrimSuffix(prefix, "\n")+"\n", before))
	}
	out.WriteString(strings.ReplaceAll(decoration+strings.ReplaceAll(text, "\n", "\n"+decoration), decoration+"\n", bare+"\n"))
	out.WriteString(strings.Repeat("\n"+postfix, after))
	if end := c.text(-1, "end", style[2]); end != "" {
		out.WriteString("\n" + end)
	}
	return out.String()
}
