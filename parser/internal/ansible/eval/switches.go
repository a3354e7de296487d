package eval

import (
	"github.com/driftvet/driftvet/internal/lazy"
	"github.com/driftvet/driftvet/internal/yaml"
	"github.com/driftvet/driftvet/parser/internal/jinja"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// isSwitch reports whether a variable has a role default that users are meant to flip: true or false, or a word that
// tasks compare with others. An inventory that only repeats the default has decided nothing.
func (e *Evaluator) isSwitch(b binding) bool {
	value := b.def.Value
	_, isBool := value.Value.(bool)
	if !isBool && (!e.selectors[b.def.Name] || value.Kind != yaml.Scalar || jinja.IsTemplate(value.Text)) {
		return false
	}
	play := e.View.scope.Play
	byDefault := play.Defaults.Defs[b.def.Name]
	return b.isDefault || play.Inventory.Defs[b.def.Name] == b.def && byDefault != nil && byDefault.Value.Value == value.Value
}

var comparison = lazy.Regexp(`(\w+) *[=!]= *['"]\w`)

// findSelectors returns the variables that some file compares with a word.
func findSelectors(documents []*source.Document) map[string]bool {
	selectors := map[string]bool{}
	for _, doc := range documents {
		for _, match := range comparison().FindAllStringSubmatch(doc.File.Text, -1) {
			selectors[match[1]] = true
		}
	}
	return selectors
}
