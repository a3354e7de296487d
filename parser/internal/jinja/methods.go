package jinja

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var methods = tableOf(map[string]function{
	"get":             get,
	"keys iterkeys":   func(c *call) Value { return c.reshaped(slices.Clip(c.dict(c.value).keys)) },
	"values":          func(c *call) Value { return c.reshapedDict(slices.Clip(c.dict(c.value).values)) },
	"items iteritems": func(c *call) Value { return c.reshapedDict(c.dict(c.value).pairs()) },
	"copy":            func(c *call) Value { return c.value },

	"lower casefold":              recase(strings.ToLower),
	"upper":                       recase(strings.ToUpper),
	"capitalize":                  capitalize,
	"title":                       func(c *call) Value { return letters().ReplaceAllStringFunc(c.plainCased(), capitalized) },
	"strip":                       strip(true, true),
	"lstrip":                      strip(true, false),
	"rstrip":                      strip(false, true),
	"replace":                     replace,
	"split rsplit":                split,
	"splitlines":                  splitLines,
	"format":                      braceFormat,
	"join":                        func(c *call) Value { return joinWith(c.list(c.arg(0, "", nil)), Text(c.value)) },
	"removeprefix":                func(c *call) Value { return strings.TrimPrefix(c.input(), c.text(0, "", "")) },
	"removesuffix":                func(c *call) Value { return strings.TrimSuffix(c.input(), c.text(0, "", "")) },
	"ljust":                       justify('<'),
	"rjust":                       justify('>'),
	"center":                      justify('c'),
	"zfill":                       func(c *call) Value { return c.zeroPadded(c.input(), c.integer(0, "", 0)) },
	"isdigit isdecimal isnumeric": consistsOf(unicode.IsDigit),
	"isalpha":                     consistsOf(unicode.IsLetter),
	"isalnum":                     consistsOf(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }),
	"isspace":                     consistsOf(unicode.IsSpace),
	"islower":                     func(c *call) Value { return isCased(c.input(), strings.ToLower, strings.ToUpper) },
	"isupper":                     func(c *call) Value { return isCased(c.input(), strings.ToUpper, strings.ToLower) },

	"startswith endswith":     startsOrEnds,
	"find rfind index rindex": find,
	"count":                   count,
	"partition rpartition":    partition,

	"strftime": func(c *call) Value {
		if hashOf(c.value).variability == graph.Volatile {
			return c.as(clockVariability(Text(c.arg(0, "format", nil))))
		}
		return c.fail()
	},
	"isoformat timestamp time ctime astimezone total_seconds encode decode": (*call).fail,
})

// isBuiltIn reports whether Python gives a value an attribute of this name, which is then defined whatever it holds.
func isBuiltIn(v, key Value) bool {
	name, _ := key.(string)
	switch v := v.(type) {
	case *Dict:
		return slices.Contains(dictMethods, name)
	case []Value: // groupby gives pairs with names
		return slices.Contains(listMethods, name) || len(v) == 2 && (name == "grouper" || name == "list")
	case string:
		return slices.Contains(textMethods, name)
	}
	return false
}

var (
	dictMethods = strings.Fields("clear copy fromkeys get items keys pop popitem setdefault update values")
	listMethods = strings.Fields("append clear copy count extend index insert pop remove reverse sort")
	textMethods = strings.Fields(`capitalize center count encode endswith find format index join lower lstrip partition
		replace rstrip split splitlines startswith strip title translate upper`)
)

var letters = lazy.Regexp(`\pL+`)

func justify(align byte) function {
	return func(c *call) Value { return c.padded(c.input(), c.integer(0, "", 0), c.text(1, "", " "), align) }
}

func consistsOf(class func(rune) bool) function {
	return func(c *call) Value {
		c.need(len(c.input()) == utf8.RuneCountInString(c.input())) // beyond ASCII, Python's classes are not Go's
		return c.input() != "" && strings.TrimFunc(c.input(), class) == ""
	}
}

func startsOrEnds(c *call) Value {
	c.need(len(c.args) == 1)
	some := graph.Never
	for _, edge := range c.flatten(nil, c.args, 1, false) {
		some = graph.Or(some, Truth(c.hasEdge(c.known(edge), c.name == "startswith")))
	}
	return FromCondition(some)
}

// hasEdge tests whether the input starts or ends with a text, which its known edge often settles.
func (c *call) hasEdge(edge string, start bool) Value {
	text := Text(c.value)
	prefix, known := knownEnds(text)
	has := strings.HasSuffix
	if start {
		known, has = prefix, strings.HasPrefix
	}
	if has(known, edge) || graph.Known(text) || !has(edge, known) {
		return has(known, edge)
	}
	return FromCondition(undecided(nameAfter(text, ".", c.name), text, edge))
}

func find(c *call) Value {
	c.need(len(c.args) == 1)
	if typeName(c.value) == "list" {
		return c.indexOf(c.arg(0, "", nil))
	}
	text, search := c.input(), strings.Index
	if c.name[0] == 'r' {
		search = strings.LastIndex
	}
	if i := search(text, c.text(0, "", "")); i >= 0 {
		return utf8.RuneCountInString(text[:i])
	}
	c.need(strings.HasSuffix(c.name, "find"))
	return -1
}

func count(c *call) Value {
	c.need(len(c.args) == 1)
	if isText(c.value) {
		return strings.Count(c.input(), c.text(0, "", ""))
	}
	n := 0
	for _, item := range c.receiver() {
		n += oneIf(c.decided(Equal(item, c.arg(0, "", nil))))
	}
	return n
}

func partition(c *call) Value {
	text, separator := c.input(), c.text(0, "", "")
	i, missing := strings.Index(text, separator), []Value{text, "", ""}
	if c.name == "rpartition" {
		i, missing = strings.LastIndex(text, separator), reversed(missing)
	}
	if i < 0 {
		return missing
	}
	return []Value{text[:i], separator, text[i+len(separator):]}
}

// needPlainLines fails if the input has one of the rare line breaks that Python also splits at.
func (c *call) needPlainLines() {
	c.need(!strings.ContainsAny(strings.ReplaceAll(c.partText(), "\r\n", ""), "\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029"))
}

func splitLines(c *call) Value {
	c.needPlainLines()
	lines, keepEnds := []Value{}, c.flag(0, "keepends", false)
	for line := range strings.Lines(c.partText()) {
		if !keepEnds {
			line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		}
		lines = append(lines, line)
	}
	return lines
}

var blanks = lazy.Regexp(`[\s\v\x1c-\x1f\x85\pZ]+`)

func split(c *call) Value {
	text, separator, limit := c.partText(), c.text(0, "sep", ""), c.integer(1, "maxsplit", -1)
	cuts := separators(text, separator)
	if separator == "" && len(cuts) > 0 && cuts[0][0] == 0 && (c.name != "rsplit" || limit < 0 || limit >= len(cuts)-1) {
		text = text[cuts[0][1]:]
		cuts = separators(text, separator)
	}
	if last := len(cuts) - 1; separator == "" && last >= 0 && cuts[last][1] == len(text) && (c.name == "rsplit" || limit < 0 || limit >= last+1) {
		text, cuts = text[:cuts[last][0]], cuts[:last]
	}
	switch {
	case separator == "" && text == "":
		return []Value{}
	case len(cuts) > maxListLength:
		return tooLarge(c.operands()...)
	case limit >= 0 && c.name == "rsplit":
		cuts = cuts[max(len(cuts)-limit, 0):]
	case limit >= 0:
		cuts = cuts[:min(len(cuts), limit)]
	}
	parts, start := make([]Value, 0, len(cuts)+1), 0
	for _, cut := range cuts {
		parts, start = append(parts, text[start:cut[0]]), cut[1]
	}
	if parts = append(parts, text[start:]); graph.Known(text) || separator == "\n" {
		return parts
	}
	return c.knownAtEnds(parts)
}

// separators returns where a separator, or any run of blanks, is in the known parts of text.
func separators(text, separator string) [][2]int {
	var cuts [][2]int
	offset := 0
	for piece, variability := range graph.Pieces(text) {
		for at := 0; variability == graph.Constant; {
			cut := []int{strings.Index(piece[at:], separator), 0}
			if cut[1] = cut[0] + len(separator); separator == "" {
				cut = blanks().FindStringIndex(piece[at:])
			}
			if cut == nil || cut[0] < 0 {
				break
			}
			cuts, at = append(cuts, [2]int{offset + at + cut[0], offset + at + cut[1]}), at+cut[1]
		}
		offset += len(piece)
	}
	return cuts
}

// knownAtEnds returns a list whose symbols may hide more separators: only the items before or after them are in place.
func (c *call) knownAtEnds(parts []Value) Value {
	u := c.derive()
	u.nonEmpty = true
	u.Field = func(key Value) (Value, bool) {
		i, ok := position(key, len(parts))
		if !ok {
			return nil, false
		}
		if key == i {
			return parts[i], isKnown(parts[:i+1])
		}
		return parts[i], isKnown(parts[i:])
	}
	return u
}
