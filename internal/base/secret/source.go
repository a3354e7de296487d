package secret

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/base/lazy"
)

// Mask stands in for what is not shown.
const Mask = "(hidden)"

var (
	// keyPattern matches a key and the sign or the blank after it: "password: ", "TOKEN=", "pin == " or "--token ".
	keyPattern    = lazy.Regexp(`([\w.-]+)(?:\\?["'])?\]?(:[ \t]+|":|[ \t]*[=!]?=[ \t]*|[ \t]+)`)
	quotedPattern = lazy.Regexp(`^(?:"(?:\\.|[^"\\])*"?|'(?:''|[^'])*'?)`)
	wordOrJinja   = lazy.Regexp(`^(?:\{\{.*?\}\}|\$\{.*?\}|[^\s"'])+`)
	inFlowPattern = lazy.Regexp(`^(?:\{\{.*?\}\}|[^,}])+`)
	// harmlessPattern matches a value that only refers to another, or that cannot be a credential.
	harmlessPattern = lazy.Regexp(`^["']?(?i:|\$?\{\{[\w\s.|]*\}\}|\$\{?[\w.]+\}?|(var|local|data|module|each)\.[\w.]+|` +
		`true|false|yes|no|null|~|\[\]|\{\}|[|>][-+]?|always|on_create)["']?$`)
)

// InLine returns the byte ranges that a key or a URL marks as credentials in one line of YAML, HCL, INI or shell, sorted
// by their start. They may overlap.
func InLine(line string) [][2]int {
	ranges := InURLs(line)
	for _, at := range keyPattern().FindAllStringSubmatchIndex(line, -1) {
		key, sign := line[at[2]:at[3]], strings.TrimSpace(line[at[4]:at[5]])
		if sign == "" && !strings.HasPrefix(key, "--") && key != "Bearer" || !IsKey(key) {
			continue
		}
		isFirst := strings.Trim(line[:at[0]], " \t-\"'") == "" && !strings.Contains(line[at[0]:at[1]], "==")
		if value := valueAt(line[at[1]:], strings.HasSuffix(sign, ":"), isFirst); !harmlessPattern().MatchString(value) {
			ranges = append(ranges, [2]int{at[1], at[1] + len(value)})
		}
	}
	slices.SortFunc(ranges, func(a, b [2]int) int { return a[0] - b[0] })
	return ranges
}

// valueAt returns the value that text starts with. Where its end is in doubt, it takes too much.
func valueAt(text string, isAfterColon, isFirstOnLine bool) string {
	switch text = strings.TrimRight(text, " \t\r\n"); {
	case quotedPattern().MatchString(text):
		return quotedPattern().FindString(text)
	case isFirstOnLine, strings.IndexAny(text, `[{\`) == 0 && !strings.HasPrefix(text, "{{"):
		return text
	case isAfterColon:
		return strings.TrimRight(inFlowPattern().FindString(text), " ")
	}
	return wordOrJinja().FindString(text)
}

// MaskURLs returns a text without the credentials in its URLs.
func MaskURLs(text string) string { return masked(text, InURLs(text)) }

// MaskLine returns a line without what InLine finds in it.
func MaskLine(line string) string { return masked(line, InLine(line)) }

func masked(text string, ranges [][2]int) string {
	if ranges == nil {
		return text
	}
	var shown strings.Builder
	end := 0
	for _, at := range ranges {
		if at[0] >= end {
			shown.WriteString(text[end:at[0]] + Mask)
		}
		end = max(end, at[1])
	}
	return shown.String() + text[end:]
}
