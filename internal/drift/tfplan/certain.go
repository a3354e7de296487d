package tfplan

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/drift"
	"github.com/driftvet/driftvet/rules"
)

func describe(run *graph.Run) string {
	return strings.TrimSpace("root module " + run.Entry + " " + run.Target)
}

// doubt says why the edits might land in another environment than the planned one. The best fit is not enough: once the
// planned code is edited, as by an earlier --accept, its twin fits better.
func (p *plan) doubt(options drift.Options, addresses []string, edits []rules.Edit) error {
	own := p.fit(p.run)
	var twins []string
	for _, run := range p.code.Runs {
		switch {
		case run == p.run:
		case p.fit(run).beats(own):
			return fmt.Errorf("the plan fits %s better than %s; if the code has changed since, plan again", describe(run), describe(p.run))
		case run.Entry != p.run.Entry && slices.ContainsFunc(addresses, func(address string) bool { return p.mayDeclare(run, address) }):
			twins = append(twins, run.Entry)
		}
	}
	switch {
	case options.Root != "" || options.Home == p.run.Entry:
	case options.Home != "":
		return fmt.Errorf("the plan lies in %s but fits %s; name its root module with --root DIR", options.Home, p.run.Entry)
	case twins != nil:
		twins = slices.Compact(slices.Sorted(slices.Values(append(twins, p.run.Entry))))
		return fmt.Errorf("the plan may be of any of the root modules %s; name one with --root DIR", strings.Join(twins, ", "))
	}
	if len(options.VarFiles) > 0 {
		return nil
	}
	return p.doubtVariableFile(edits)
}

// mayDeclare also counts a file that does not parse, if it has the block's name.
func (p *plan) mayDeclare(run *graph.Run, address string) bool {
	block := withoutKeys(address)
	names := strings.Split(block, ".")
	return p.index(run)[block] != nil || p.opens(run, block) || slices.ContainsFunc(p.code.folders[run.Entry], func(file string) bool {
		return p.code.isBroken(file) && strings.Contains(p.code.Files[file].Text, names[min(1, len(names)-1)])
	})
}

// doubtVariableFile wants the plan's variables to confirm the chosen file and to rule out each other one.
func (p *plan) doubtVariableFile(edits []rules.Edit) error {
	agreeing, differing := p.compareVariables(p.run)
	for _, name := range slices.Sorted(maps.Keys(differing)) {
		if file := differing[name].SrcRange.Filename; slices.Contains(p.code.varFiles[p.run], file) {
			return fmt.Errorf("the plan got another %s than %s gives; name its variable file with --var-file FILE", name, file)
		}
	}
	for _, run := range p.code.Runs {
		if run == p.run || run.Entry != p.run.Entry || run.Target == "" {
			continue
		}
		_, against := p.compareVariables(run)
		for name, definition := range agreeing {
			// The variable that is being accepted proves nothing: the other file may have had the same value until lately.
			if p.run.Target != "" && slices.ContainsFunc(edits, func(e rules.Edit) bool { return contains(p.code.span(definition.SrcRange), e.Span) }) {
				delete(against, name)
			}
		}
		if len(against) == 0 {
			return fmt.Errorf("the plan may have been made with %s; name its variable file with --var-file FILE", path.Join(run.Entry, run.Target))
		}
	}
	return nil
}
