package ansible

import (
	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/project"
)

// Code returns graph.Graph.Code for the last Load.
func (l *Loader) Code() []*graph.CodeFile { return l.code }

// visits tells what the outcomes behind some runs did with each file. The loader may hold others, from earlier loads.
func (l *Loader) visits(runs []*graph.Run) map[string]project.Visit {
	isLoaded := make(map[*graph.Run]bool, len(runs))
	for _, run := range runs {
		isLoaded[run] = !run.Fragment
	}
	visits := map[string]project.Visit{}
	for _, out := range l.outcomes {
		if len(out.Runs) == 0 || !isLoaded[out.Runs[0]] {
			continue
		}
		for name, how := range out.Touched {
			visits[name] = project.Visit{Entered: visits[name].Entered || how == eval.Entered, CutShort: visits[name].CutShort || out.CutShort}
		}
	}
	return visits
}
