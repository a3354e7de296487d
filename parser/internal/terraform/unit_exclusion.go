package terraform

import (
	"slices"

	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// excluded returns the units that this one's skip or exclude may keep from being applied: itself, and perhaps those that
// it depends on.
func (c *config) excluded() []string {
	own := []string{c.out.Entry}
	for _, layer := range c.layers() {
		// Terragrunt 1.0 refuses skip, and older releases obey it.
		if skip := layer.body.Attribute("skip"); skip != nil {
			if layer.mayBeOn(skip) {
				return own
			}
			break
		}
	}
	for layer, block := range c.blocks("exclude") {
		if !layer.mayCoverApply(block.Attribute("actions")) || !layer.mayBeOn(block.Attribute("if")) {
			break
		}
		if layer.mayBeOn(block.Attribute("exclude_dependencies")) {
			return append(own, c.dependedOn()...)
		}
		return own
	}
	return nil
}

func (c *config) mayBeOn(attribute *syntax.Attribute) bool {
	v := c.exclusionValue(attribute)
	return v == true || v == "true" || !isKnown(v)
}

// exclusionValue counts the attribute if it is unknown.
func (c *config) exclusionValue(attribute *syntax.Attribute) value {
	v := c.value(attribute)
	if !isKnown(v) {
		c.loader.tree.GapAt("unknown Terragrunt exclusion", attribute.At())
	}
	return v
}

func (c *config) mayCoverApply(actions *syntax.Attribute) bool {
	v := c.exclusionValue(actions)
	items, _ := itemsOf(v)
	return !isKnown(v) || slices.ContainsFunc(items, func(action value) bool {
		return action == "apply" || action == "all" || action == "all_except_output"
	})
}

// dependedOn returns the folders that dependency and dependencies blocks name.
func (c *config) dependedOn() (dirs []string) {
	var paths []value
	for layer, block := range c.blocks("dependency") {
		paths = append(paths, layer.value(block.Attribute("config_path")))
	}
	for layer, block := range c.blocks("dependencies") {
		items, _ := itemsOf(layer.value(block.Attribute("paths")))
		paths = append(paths, items...)
	}
	for _, written := range paths {
		if dir, ok := c.resolve(written); ok {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
