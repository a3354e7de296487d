package inventory

import (
	"path"
	"slices"

	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// Definitions returns the variables that a file gives its hosts and groups, and whether it looks like an inventory. It
// reports no fault.
func Definitions(doc *source.Document) (defs []*vars.Def, ok bool) {
	var entries []entry
	switch suffix := path.Ext(doc.File.Path); {
	case doc.Root != nil && slices.ContainsFunc(doc.Root.Pairs, isGroup):
		entries, _ = readYAML(doc)
	case !source.IsYAML(doc.File.Path) && (suffix == "" || suffix == ".ini" || iniSign().MatchString(doc.File.Text)):
		if entries, _ = readINI(doc.File); !allPlausible(entries) {
			return nil, false
		}
	}
	for _, e := range entries {
		defs = append(defs, e.defs...)
	}
	return defs, len(entries) > 0
}
