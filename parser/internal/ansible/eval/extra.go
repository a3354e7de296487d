package eval

import (
	"slices"

	"github.com/driftvet/driftvet/parser/internal/ansible/project"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// extra returns the definition of an extra variable, or nil.
func (e *Evaluator) extra(name string) *vars.Def {
	if def := e.View.scope.Play.Extra.Defs[name]; def != nil {
		return def
	}
	return e.Extra.Defs[name]
}

// Unset returns the variables behind a result that are left to whoever starts the run.
func (r *Result) Unset() (names []string) {
	r.eachRead(map[*Result]bool{}, func(used read) {
		_, isUndefined := used.result.Value.(jinja.Undefined)
		isGiven := used.binding.def != nil && used.binding.def.Value.Tag == project.UnknownTag
		if (isGiven || isUndefined && used.binding.def == nil && used.answer == nil) && !slices.Contains(names, used.name) {
			names = append(names, used.name)
		}
	})
	return names
}

func (r *Result) eachRead(seen map[*Result]bool, visit func(read)) {
	for _, used := range r.reads {
		if visit(used); !seen[used.result] {
			seen[used.result] = true
			used.result.eachRead(seen, visit)
		}
	}
}
