package yaml

import (
	"math"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/internal/base/lazy"
)

// The numbers of YAML 1.1 (yaml.org/type) that Ansible recognises: 0o644 and 1e3 are not among them.
var (
	integerForm = lazy.Regexp(`^[-+]?(0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(:[0-5]?\d)*)$`)
	floatForm   = lazy.Regexp(`^([-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?$|^[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*$`)
)

// Typed returns what Ansible makes of a plain scalar: nil, a bool, an int, a float64 or the string itself. A date stays
// a string, and so does an integer too large for an int, which keeps its digits.
func Typed(plain string) any {
	switch plain {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return true
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return false
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1)
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1)
	case ".nan", ".NaN", ".NAN":
		return math.NaN()
	}
	switch c := plain[0]; {
	case (c < '0' || c > '9') && c != '-' && c != '+' && c != '.', strings.Count(plain, ".") > 1:
	case integerForm().MatchString(plain):
		if number, ok := parseInteger(strings.ReplaceAll(plain, "_", "")); ok {
			return number
		}
	case floatForm().MatchString(plain):
		return parseFloat(strings.ReplaceAll(plain, "_", ""))
	}
	return plain
}

func parseInteger(digits string) (int, bool) {
	if strings.Contains(digits, ":") {
		number := parseFloat(digits)
		return int(number), math.Abs(number) < 1<<53
	}
	number, err := strconv.ParseInt(digits, 0, 0)
	return int(number), err == nil
}

// parseFloat also reads base 60, in which 1:30 is 90.
func parseFloat(digits string) float64 {
	number := 0.0
	for part := range strings.SplitSeq(strings.TrimLeft(digits, "+-"), ":") {
		value, _ := strconv.ParseFloat(part, 64) // out of range is infinite, as in Python
		number = number*60 + value
	}
	if digits[0] == '-' {
		return -number
	}
	return number
}

// tagged returns the value of a scalar under a tag, and whether its text fits the tag.
func tagged(tag, text string) (any, bool) {
	switch tag {
	case "!", "!unsafe":
		return Typed(text), true
	case "!!null":
		return nil, true
	case "!!bool":
		value, ok := Typed(strings.ToLower(text)).(bool)
		return value, ok
	case "!!int":
		return Typed(text), integerForm().MatchString(text)
	case "!!float":
		if value, ok := Typed(text).(float64); ok {
			return value, true
		}
		value, err := strconv.ParseFloat(text, 64)
		return value, err == nil
	}
	return text, true
}
