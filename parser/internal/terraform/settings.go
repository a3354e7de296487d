package terraform

import (
	"maps"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// A trial is a further evaluation of a run, in which defaults may be changed.
type trial struct {
	// isOpen makes each setting a choice. Otherwise just those of setup are changed.
	isOpen bool
	setup  graph.Setup
	// within is the module call that is evaluated again. All around it keeps the values that the run has computed.
	within graph.Address
	// scopes holds the new module instances for those of that call.
	scopes map[*scope]*scope
}

func newTrial(setup graph.Setup, within graph.Address) *trial {
	return &trial{setup: setup, within: within, scopes: map[*scope]*scope{}}
}

// again returns a module instance anew, with nothing evaluated.
func (t *trial) again(s *scope) *scope {
	if t.scopes[s] == nil {
		fresh := *s
		fresh.slots, fresh.expansions = map[string]*slot{}, map[*syntax.Block]*expansion{}
		fresh.trial, fresh.when = t, graph.And(s.when, t.setup.Condition())
		t.scopes[s] = &fresh
	}
	return t.scopes[s]
}

// covers reports whether a block is evaluated again.
func (t *trial) covers(address graph.Address) bool {
	return len(sharedCalls(t.within, address)) == len(t.within)
}

// sharedCalls returns the first of some calls, as far as they also lead to a block.
func sharedCalls(calls, block graph.Address) graph.Address {
	n := 0
	for n < min(len(calls), len(block)-1) && calls[n].Name == block[n].Name {
		n++
	}
	return calls[:n]
}

// instancesAt returns the applied instances of a block, evaluating only what leads to them.
func (t *trial) instancesAt(s *scope, address graph.Address) (found []*instance) {
	if s.trial == nil && len(s.via.Address) == len(t.within) {
		s = t.again(s)
	}
	block := s.module.Declared[address[0].Type+"."+address[0].Name]
	if block == nil {
		return nil
	}
	for _, in := range s.expand(block).instances {
		switch {
		case graph.And(s.when, in.exists) == graph.Never:
		case len(address) > 1 && in.enter() != nil:
			found = append(found, t.instancesAt(in.child, address[1:])...)
		case len(address) == 1 && (block.Type != graph.ModuleCall || in.enter() == nil):
			found = append(found, in)
		}
	}
	return found
}

// maxTrialSteps bounds the open trial of a run, and its other trials together. A factory of modules has hundreds of
// settings, and would else take ten times as long to load.
const maxTrialSteps = 200_000

// aside does a trial's work under budgets of its own, and returns the steps that it took.
func (r *run) aside(work func()) int {
	steps, expanded, referents, limits := r.steps, r.expanded, r.referents, r.reportedLimits
	r.steps, r.expanded, r.referents, r.isAside = maxSteps-maxTrialSteps, 0, maps.Clone(referents), true
	work()
	taken := r.steps - (maxSteps - maxTrialSteps)
	r.steps, r.expanded, r.referents, r.reportedLimits, r.isAside = steps, expanded, referents, limits, false
	return taken
}

// inTrial returns what a variable that is left at its default holds in this evaluation.
func (s *scope) inTrial(address string, initial value) value {
	if s.trial == nil || s.isInstalled() {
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
