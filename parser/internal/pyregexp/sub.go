package pyregexp

import (
	"cmp"
	"strconv"
	"strings"
)

const maxResultLength = 1 << 23

// Sub replaces the first count matches, or all if count is 0, as re.sub does. It returns false for a replacement that
// Python rejects, and for a result of many megabytes.
func (r *Regexp) Sub(replacement, text string, count int) (string, bool) {
	return r.substitute(replacement, text, r.Indexes(text, cmp.Or(count, -1)))
}

func (r *Regexp) substitute(replacement, text string, matches [][]int) (string, bool) {
	parts, ok := r.parseReplacement(replacement)
	if !ok {
		return "", false
	}
	var result []byte
	done := 0
	for _, match := range matches {
		result, done = append(result, text[done:match[0]]...), match[1]
		if result, ok = expand(result, parts, text, match); !ok {
			return "", false
		}
	}
	return string(result) + text[done:], true
}

// Expand fills in a replacement from the first match in text, as Match.expand does. It returns false if there is none.
func (r *Regexp) Expand(replacement, text string) (string, bool) {
	parts, ok := r.parseReplacement(replacement)
	matches := r.Indexes(text, 1)
	if !ok || len(matches) == 0 {
		return "", false
	}
	result, ok := expand(nil, parts, text, matches[0])
	return string(result), ok
}

// A part of a replacement is text and then a group, which is -1 for none.
type part struct {
	text  string
	group int
}

func expand(result []byte, parts []part, text string, match []int) ([]byte, bool) {
	for _, p := range parts {
		result = append(result, p.text...)
		if p.group >= 0 && match[2*p.group] >= 0 {
			result = append(result, text[match[2*p.group]:match[2*p.group+1]]...)
		}
		if len(result) > maxResultLength {
			return nil, false
		}
	}
	return result, true
}

func (r *Regexp) parseReplacement(replacement string) ([]part, bool) {
	var parts []part
	for {
		text, rest, found := strings.Cut(replacement, `\`)
		if !found {
			return append(parts, part{text, -1}), true
		}
		escaped, length := r.parseEscape(rest)
		if length == 0 || escaped.group > r.Groups() {
			return nil, false
		}
		parts, replacement = append(parts, part{text + escaped.text, escaped.group}), rest[length:]
	}
}

// parseEscape reads what follows a backslash, and returns its length: 0 if it is invalid.
func (r *Regexp) parseEscape(rest string) (part, int) {
	if rest == "" {
		return part{}, 0
	}
	if inside, ok := strings.CutPrefix(rest, "g<"); ok {
		name, _, closed := strings.Cut(inside, ">")
		group, err := strconv.Atoi(name)
		if err != nil {
			group = r.GroupIndex(name)
		}
		if !closed || group < 0 {
			return part{}, 0
		}
		return part{"", group}, len("g<>") + len(name)
	}
	if octal := min(3, len(rest)-len(strings.TrimLeft(rest, "01234567"))); octal == 3 || rest[0] == '0' {
		code, err := strconv.ParseUint(rest[:octal], 8, 8)
		if err != nil {
			return part{}, 0
		}
		return part{string(rune(code)), -1}, octal
	}
	if digits := min(2, len(rest)-len(strings.TrimLeft(rest, "0123456789"))); digits > 0 {
		group, _ := strconv.Atoi(rest[:digits])
		return part{"", group}, digits
	}
	if i := strings.IndexByte(`abfnrtv\`, rest[0]); i >= 0 {
		return part{"\a\b\f\n\r\t\v\\"[i : i+1], -1}, 1
	}
	if isLetter(rest[0]) {
		return part{}, 0
	}
	return part{`\` + rest[:1], -1}, 1
}
