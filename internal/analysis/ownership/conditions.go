package ownership

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/base/secret"
)

const maxConditionRunes = 300

// conditions spells out conditions. A constant in one does not remember where it came from, and may be free text or a
// secret. So it is shown only if it is a name, or if tracked source has it written into a test.
type conditions struct {
	graph *graph.Graph
	texts map[guarded]string
	// constants and keys hold the answers so far, in lower case.
	constants, keys map[string]bool
	// source is the tracked text, less its secrets, in lower case. It is filled on the first question.
	source string
}

type guarded struct {
	id     uint64
	guards *graph.Guard
}

func newConditions(g *graph.Graph) *conditions {
	// A module implies a family, which the code need not spell.
	constants := map[string]bool{"0": true, "1": true, "rocky": true, "almalinux": true}
	for _, family := range graph.UsualValues("ansible_os_family") {
		constants[family] = true
	}
	for name := range g.Files {
		constants[strings.ToLower(strings.TrimSuffix(path.Base(name), path.Ext(name)))] = true
	}
	for _, run := range g.Runs {
		for _, host := range run.Hosts {
			constants[strings.ToLower(host)] = true
		}
	}
	return &conditions{graph: g, texts: map[guarded]string{}, constants: constants, keys: map[string]bool{}}
}

// keyPattern matches the parts of a symbol's name that may have been evaluated: a key, or the name of a group.
var keyPattern = lazy.Regexp(`\.[\w-]+|'[^' ]+' in group_names`)

func (c *conditions) describe(when *graph.Condition, guards *graph.Guard) string {
	key := guarded{when.ID(), guards}
	text, ok := c.texts[key]
	if !ok && when != graph.Always {
		text = printable.Escape(keyPattern().ReplaceAllStringFunc(when.Explain(guards, c.quote, c.isLiteral), c.maskKey))
		if runes := []rune(text); len(runes) > maxConditionRunes {
			text = string(runes[:maxConditionRunes]) + "..."
		}
		c.texts[key] = text
	}
	return text
}

var stringPattern = lazy.Regexp(`"(?:\\.|[^"\\])+"|'(?:\\.|[^'\\])+'|""|''`)

// quote returns an expression on one line, less its credentials and the strings that only untracked files have.
func (c *conditions) quote(source string) string {
	source = stringPattern().ReplaceAllStringFunc(source, func(literal string) string {
		if text := literal[1 : len(literal)-1]; text != "" && !c.isWritten(text, c.keys, anywhere) {
			return secret.Mask
		}
		return literal
	})
	return secret.MaskLine(strings.Join(strings.Fields(source), " "))
}

func anywhere(string, string) bool { return true }

func (c *conditions) maskKey(match string) string {
	key := strings.TrimSuffix(match[1:], "' in group_names")
	for word := range secret.Words(key) {
		if !c.isWritten(word, c.keys, anywhere) {
			return strings.Replace(match, key, secret.Mask, 1)
		}
	}
	return match
}

var (
	testPattern    = lazy.Regexp(`[=!]=|[<>]=? |\s(in|is)\s|contains\(`)
	operatorBefore = lazy.Regexp(`([=!]=|[<>]=?|\sin|[(\[,])\s*\\?["']?$`)
	operatorAfter  = lazy.Regexp(`^\\?["']?\s*([=!]=|\s(not\s+)?in\s)`)
	keyAfter       = lazy.Regexp(`^["']?(:(\s|$)|\s+=\s)`)
)

// isLiteral reports whether a constant is written as an operand of a test, or as a key that a variable may select.
func (c *conditions) isLiteral(constant string) bool {
	return c.isWritten(constant, c.constants, func(before, after string) bool {
		return keyAfter().MatchString(after) && strings.Trim(before, ` "'`) == "" ||
			testPattern().MatchString(before+after) && (operatorBefore().MatchString(before) || operatorAfter().MatchString(after))
	})
}

// isWritten looks for a text between two parts of a line that fit, where nothing marks it as a credential.
func (c *conditions) isWritten(text string, answers map[string]bool, fits func(before, after string) bool) bool {
	text = strings.ToLower(text)
	if answer, ok := answers[text]; ok || strings.Contains(text, "\n") {
		return answer
	}
	if c.source == "" {
		c.source = trackedSource(c.graph)
	}
	answers[text] = false
	for offset := range secret.Occurrences(c.source, text) {
		line, column := secret.LineAt(c.source, offset)
		if fits(line[:column], line[column+len(text):]) && !secret.IsMarked(line, column) {
			answers[text] = true
			break
		}
	}
	return answers[text]
}

// trackedSource leaves out what is not code, since a lookup may have read a secret from it.
func trackedSource(g *graph.Graph) string {
	code := map[string][]byte{}
	for name, file := range g.Files {
		if !file.Untracked && slices.Contains([]string{".yml", ".yaml", ".tf", ".tofu"}, path.Ext(name)) {
			code[name] = []byte(file.Text)
		}
	}
	for _, at := range g.Secrets {
		if text := code[at.File.Path]; at.Start < at.End && at.End <= len(text) {
			clear(text[at.Start:at.End])
		}
	}
	var source strings.Builder
	for _, text := range code {
		source.WriteString(strings.ToLower(string(text)) + "\n")
	}
	return source.String() + "\n"
}
