package terraform

import (
	"encoding/base64"
	"regexp"
	"strings"

	"github.com/driftvet/driftvet/internal/lazy"
)

// maxTextBytes bounds the result of a function that can multiply the size of its arguments.
const maxTextBytes = 1 << 20

func onKnownText(change func(string) string) func(*run, []value) value {
	return func(_ *run, args []value) value {
		if text, ok := knownText(args[0]); ok {
			return change(text)
		}
		return undecided{}
	}
}

var base64Encode = onKnownText(func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) })

func textTest(test func(text, part string) bool) func(*run, []value) value {
	return func(_ *run, args []value) value {
		text, hasText := knownText(args[0])
		part, hasPart := knownText(args[1])
		if !hasText || !hasPart {
			return undecided{}
		}
		return test(text, part)
	}
}

func join(r *run, args []value) value {
	all := concat(r, args[1:])
	if !is[list](all) {
		return all
	}
	return onItems(r, all, func(items []value) value {
		parts := make([]value, 0, 2*len(items))
		for i, item := range items {
			if i > 0 {
				parts = append(parts, args[0])
			}
			parts = append(parts, item)
		}
		return r.concatenate(parts)
	})
}

func replace(r *run, args []value) value {
	text, hasText := knownText(args[0])
	old, hasOld := knownText(args[1])
	replacement, hasReplacement := knownText(args[2])
	switch {
	case !hasText || !hasOld || !hasReplacement:
		return undecided{}
	case (len(text)+1)*len(replacement) > maxTextBytes:
		return r.overBudget(textLimit)
	case len(old) < 2 || old[0] != '/' || old[len(old)-1] != '/':
		return strings.ReplaceAll(text, old, replacement)
	}
	pattern, err := regexp.Compile(old[1 : len(old)-1])
	if err != nil {
		return failure{}
	}
	return pattern.ReplaceAllString(text, replacement)
}

var (
	verb = lazy.Regexp(`%.?`)
	// wideVerb matches a width or a precision of four digits or more.
	wideVerb = lazy.Regexp(`%[^a-zA-Z%]*\d{4}`)
)

// format keeps text part-known where every verb is a plain one. The others are left to the library.
func format(r *run, args []value) value {
	layout, ok := knownText(args[0])
	if !ok || isKnown(list(args)) {
		return undecided{}
	}
	var parts []value
	rest, end := args[1:], 0
	for _, at := range verb().FindAllStringIndex(layout, -1) {
		parts, end = append(parts, layout[end:at[0]]), at[1]
		switch found := layout[at[0]:end]; {
		case found == "%%":
			parts = append(parts, "%")
		case len(rest) > 0 && (found == "%s" || found == "%d"):
			parts, rest = append(parts, rest[0]), rest[1:]
		default:
			return undecided{}
		}
	}
	return r.concatenate(append(parts, layout[end:]))
}
