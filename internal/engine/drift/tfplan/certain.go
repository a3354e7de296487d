package tfplan

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/drift"
	"github.com/driftvet/driftvet/rules"
)

func describe(run *graph.Run) string {
	return strings.TrimSpace("root module " + run.Entry + " " + run.Target)
}

// confirmEnvironment says why the edits might land in another environment than the planned one. The best fit is not enough: once the
// planned code is edited, as by an earlier --accept, its twin fits better.
func (p *plan) confirmEnvironment(options drift.Options, addresses []string, edits []rules.Edit) error {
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
	return p.confirmVarFile(edits)
}

// mayDeclare also counts a file that does not parse, if it has the block's name.
func (p *plan) mayDeclare(run *graph.Run, address string) bool {
	parsed := graph.ParseAddress(address)
	return declares(run, parsed) || slices.ContainsFunc(p.brokenFiles(run), func(file *graph.File) bool {
		return path.Dir(file.Path) == run.Entry && strings.Contains(file.Text, parsed[0].Name)
	})
}

// confirmVarFile wants the plan's variables to confirm the chosen file and to rule out each other one.
func (p *plan) confirmVarFile(edits []rules.Edit) error {
	agreeing, differing := p.compareVariables(p.run)
	for _, name := range slices.Sorted(maps.Keys(differing)) {
		if file := differing[name].File.Path; slices.Contains(p.run.VarFiles, file) {
			return fmt.Errorf("the plan got another %s than %s gives; name its variable file with --var-file FILE", name, file)
		}
	}
	for _, run := range p.code.Runs {
		if run == p.run || run.Entry != p.run.Entry || run.VarFiles == nil {
			continue
		}
		_, against := p.compareVariables(run)
		for name, definition := range agreeing {
			// The variable that is being accepted proves nothing: the other file may have had the same value until lately.
			if p.run.VarFiles != nil && slices.ContainsFunc(edits, func(e rules.Edit) bool { return definition.Contains(e.Span) }) {
				delete(against, name)
			}
		}
		if len(against) == 0 {
			return fmt.Errorf("the plan may have been made with %s; name its variable file with --var-file FILE", run.VarFiles[0])
		}
	}
	return nil
}
