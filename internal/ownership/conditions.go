package ownership

import (
	"bytes"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/printable"
)

const maxConditionRunes = 300

// conditions spells out conditions. A constant in one does not remember where it came from, and may be computed from a
// secret. So it is shown only if the code of some owner has it in the clear, and no secret argument has that value.
type conditions struct {
	graph  *graph.Graph
	texts  map[uint64]string
	public map[string]bool
	// These are filled on the first constant. All text is in lower case.
	clear   []byte
	secrets map[string]bool
}

func newConditions(g *graph.Graph) *conditions {
	public := map[string]bool{
		// A test of the distribution implies one of its family, which the code need not spell.
		"debian": true, "redhat": true, "suse": true, "archlinux": true,
		// Many a task under no_log has these arguments, and they tell nothing.
		graph.Absent: true, graph.Present: true, "0": true, "1": true,
	}
	return &conditions{graph: g, texts: map[uint64]string{0: ""}, public: public}
}

func (c *conditions) describe(when *graph.Condition) string {
	text, ok := c.texts[when.ID()]
	if !ok {
		text = printable.Escape(when.Describe(c.isPublic))
		if runes := []rune(text); len(runes) > maxConditionRunes {
			text = string(runes[:maxConditionRunes]) + "..."
		}
		c.texts[when.ID()] = text
	}
	return text
}

func (c *conditions) isPublic(constant string) bool {
	constant = strings.ToLower(constant)
	public, ok := c.public[constant]
	if !ok {
		if c.secrets == nil {
			c.read()
		}
		public = !c.secrets[constant] && bytes.Contains(c.clear, []byte(constant))
		c.public[constant] = public
	}
	return public
}

func (c *conditions) read() {
	c.secrets = map[string]bool{}
	code, steps := map[string][]byte{}, map[*graph.Step]bool{}
	add := func(file *graph.File) {
		if file != nil && code[file.Path] == nil {
			code[file.Path] = []byte(file.Text)
		}
	}
	for _, run := range c.graph.Runs {
		c.clear = append(c.clear, strings.ToLower(strings.Join(run.Hosts, "\n"))+"\n"...)
		for _, owner := range run.Owners {
			add(owner.At.File)
			for step := owner.Via; step != nil && !steps[step]; step = step.Parent {
				steps[step] = true
				add(step.At.File)
			}
			for _, arg := range owner.Args {
				if arg.Value.IsSecret() {
					c.addSecret(arg.Value)
				}
			}
		}
	}
	for _, secret := range c.graph.Secrets {
		if secret.File != nil && secret.Start < secret.End && secret.End <= len(code[secret.File.Path]) {
			clear(code[secret.File.Path][secret.Start:secret.End])
		}
	}
	for _, text := range code {
		c.clear = append(append(c.clear, bytes.ToLower(text)...), 0)
	}
}

func (c *conditions) addSecret(value graph.Value) {
	for _, alternative := range value.Cases() {
		if text, ok := alternative.Value.Text(); ok && alternative.Value.IsSecret() {
			c.secrets[strings.ToLower(text)] = true
		}
		parts, _ := alternative.Value.Items()
		fields, _ := alternative.Value.Fields()
		for _, field := range fields {
			parts = append(slices.Clip(parts), field)
		}
		for _, part := range parts {
			c.addSecret(part)
		}
	}
}
