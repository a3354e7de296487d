package terraform

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A trial is a further evaluation of a run, in which defaults may be changed.
type trial struct {
	// isOpen makes each setting a choice. Otherwise just those of setup are changed.
	isOpen bool
	setup  graph.Setup
}

// again returns the root module of a trial of the same run.
func (s *scope) again(t trial) *scope {
	r, blank := *s.run, s.loader.newRun(s.ctx, s.out)
	r.referents, r.contents, r.decoded, r.encoded = blank.referents, blank.contents, blank.decoded, blank.encoded
	r.trial, r.steps, r.expanded = t, 0, 0
	return r.newScope(s.module, t.setup.Condition(), s.via)
}

// inTrial returns what a variable that is left at its default holds in this evaluation.
func (s *scope) inTrial(address string, initial value) value {
	if !s.trial.isOpen && len(s.trial.setup) == 0 || s.isInstalled() {
		return initial
	}
	setting := graph.Setting{Name: address, Kind: graph.OtherSetting}
	if s.caller != nil {
		setting.Name = s.caller.address().WithoutKeys().String() + "." + address
	}
	var changed value
	switch {
	case initial == false:
		setting.Kind, changed = graph.OffSwitch, true
	case initial == true:
		setting.Kind, changed = graph.OnSwitch, false
	case is[string](initial) || initial == 0.0 || isSwitch(initial):
		changed = unknown(setting.Symbol())
	default:
		return initial
	}
	if s.trial.isOpen {
		return choice{{setting.Changed(), changed}, {graph.Not(setting.Changed()), initial}}
	}
	for _, change := range s.trial.setup {
		if change.Setting == setting && change.Word != "" {
			return change.Word
		} else if change.Setting == setting {
			return changed
		}
	}
	return initial
}

func (s *scope) isInstalled() bool {
	return strings.Contains("/"+s.module.Dir, "/.terraform/")
}
