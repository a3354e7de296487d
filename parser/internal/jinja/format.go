package jinja

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var (
	percentField = lazy.Regexp(`%(?:\(([^)]*)\))?([-+ 0]*\d{0,3}(?:\.\d{1,3})?)(.?)`)
	braceField   = lazy.Regexp(`\{\{|\}\}|\{(\w*)([^{}:]*)(?::([^{}]*))?\}|[{}]`)
	braceSpec    = lazy.Regexp(`^(?:(.)?([<>^]))?(0)?(\d{0,3})(\.\d{1,3})?([sdxXof]?)$`)
)

// substitute replaces the fields in the known parts of a format.
func (c *call) substitute(format string, pattern *regexp.Regexp, field func(groups []string) string) string {
	return graph.MapKnown(format, func(piece string) string {
		return pattern.ReplaceAllStringFunc(piece, func(match string) string {
			text := field(pattern.FindStringSubmatch(match))
			if c.visits += len(text); !c.need(c.visits <= maxTextLength) {
				return ""
			}
			return text
		})
	})
}

// percentFormat returns format % values, or nil if that cannot be computed.
func percentFormat(format, values Value) Value {
	list, isList := values.([]Value)
	if typeName(format) != "str" || !isList {
		return nil
	}
	return Lift(list, func(list []Value) Value {
		c, used := &call{}, 0
		text := c.substitute(Text(format), percentField(), func(groups []string) string {
			key, flags, verb := groups[1], groups[2], groups[3]
			switch {
			case verb == "%":
				return "%"
			case !c.need(used < len(list)):
				return ""
			case key != "":
				return c.formatted(Attr(list[0], key), flags, verb)
			}
			used++
			return c.formatted(list[used-1], flags, verb)
		})
		if c.failed || used < len(list) && typeName(list[0]) != "dict" {
			return Derive(nameAfter(format, "|", "format"), format, list)
		}
		return text
	})
}

func (c *call) formatted(v Value, flags, verb string) string {
	n, isNumber := number(v)
	switch {
	case flags == "" && verb == "s":
		return Text(v)
	case !isKnown(v):
		return Derive(nameAfter(v, "|", "format"), v, flags, verb).Symbol
	case verb == "s":
		return fmt.Sprintf("%"+strings.TrimLeft(flags, "0")+"s", Text(v))
	case isNumber && strings.ContainsAny(verb, "dixXo") && max(n, -n) < maxExactInt:
		return fmt.Sprintf("%"+flags+strings.Replace(verb, "i", "d", 1), int(n))
	case isNumber && (verb == "f" || verb == "e"):
		return fmt.Sprintf("%"+flags+verb, n)
	}
	c.fail()
	return ""
}

func braceFormat(c *call) Value {
	next := 0
	return c.substitute(c.partText(), braceField(), func(groups []string) string {
		if groups[0] == "{{" || groups[0] == "}}" {
			return groups[0][:1]
		}
		position, err := strconv.Atoi(groups[1])
		if groups[1] == "" {
			position, next = next, next+1
		} else if err != nil {
			position = -1
		}
		value, given := c.find(position, groups[1])
		spec := braceSpec().FindStringSubmatch(groups[3])
		if !c.need(given && spec != nil && groups[2] == "" && len(groups[0]) > 1) {
			return ""
		}
		return c.formattedBy(value, spec[1:])
	})
}

func (c *call) formattedBy(v Value, spec []string) string {
	fill, align, zero, precision, verb := spec[0], spec[1], spec[2], spec[4], spec[5]
	width, _ := strconv.Atoi(spec[3])
	_, isNumber := number(v)
	c.need(!isNumber || verb != "" || precision == "" && (width == 0 || typeName(v) != "bool"))
	text := c.formatted(v, precision, cmp.Or(verb, "s"))
	if zero != "" && align == "" && isNumber {
		return c.zeroPadded(text, width)
	}
	return c.padded(text, width, cmp.Or(fill, zero, " "), cmp.Or(align, "<>"[oneIf(isNumber):])[0])
}

func (c *call) zeroPadded(text string, width int) string {
	sign := text[:oneIf(strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+"))]
	return sign + c.padded(text[len(sign):], max(width-len(sign), 0), "0", '>')
}
