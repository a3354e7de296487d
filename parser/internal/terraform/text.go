package terraform

import (
	"regexp"
	"strings"

	"github.com/driftvet/driftvet/internal/base/lazy"
)

// maxTextBytes bounds the result of a function that can multiply the size of its arguments.
const maxTextBytes = 1 << 20

// onTexts is a function that needs its arguments to be known text.
func onTexts(required int, apply func(r *run, texts []string) value) builtin {
	return builtin{required, func(r *run, args []value) value {
		texts := make([]string, required)
		for i := range texts {
			var known bool
			if texts[i], known = knownText(args[i]); !known {
				return undecided{}
			}
		}
		return apply(r, texts)
	}}
}

func textChange(change func(string) string) builtin {
	return onTexts(1, func(_ *run, texts []string) value { return change(texts[0]) })
}

func textTest(test func(text, part string) bool) builtin {
	return onTexts(2, func(_ *run, texts []string) value { return test(texts[0], texts[1]) })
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

func replace(r *run, texts []string) value {
	text, old, replacement := texts[0], texts[1], texts[2]
	switch {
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
