package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/collections"
)

var collectionVersionSkew = New("collection-version-skew", Warning, "the copy of a collection that loads is not the pinned one",
	func(pass *analysis.Pass, g *graph.Graph) {
		// Most runs share their pins.
		judged := map[[2]graph.Pin]bool{}
		for _, run := range g.Runs {
			for _, pin := range run.Pins {
				loaded, ok := collections.LoadedInsteadOf(pin, run.Pins)
				if pair := [2]graph.Pin{pin, loaded}; ok && !judged[pair] {
					if judged[pair] = true; !collections.MayAgree(pin, loaded) {
						Report(pass, skewFinding(run, pin, loaded))
					}
				}
			}
		}
	})

func skewFinding(run *graph.Run, required, loaded graph.Pin) Finding {
	finding := Finding{
		Message:  required.Collection + " is pinned to " + required.Versions + ", but ",
		At:       Location{Span: required.At, Label: "the pin"},
		Notes:    []string{"it is loaded for " + run.Entry},
		Resource: required.Collection,
	}
	if loaded.Source == graph.Vendored {
		finding.Message += "the vendored " + loaded.Versions + " loads instead"
		finding.Related = []Location{{Span: loaded.At, Label: "this copy is first on the search path"}}
		finding.Help = "reinstall the copy with ansible-galaxy collection install --force, remove it, or change the pin"
		return finding
	}
	finding.Message += "the " + loaded.Versions + " bundled with ansible loads instead"
	finding.Related = []Location{
		{Span: required.StrayInstall, Label: "installs the pinned one where Ansible does not look"},
		{Span: loaded.At, Label: "bundles " + loaded.Collection + " " + loaded.Versions},
	}
	finding.Help = "add that folder to collections_path in ansible.cfg, or install without -p"
	return finding
}
