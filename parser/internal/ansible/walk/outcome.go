package walk

import (
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
)

// An Outcome is the runs of one playbook, and what they were made from.
type Outcome struct {
	book       *Playbook
	Runs       []*graph.Run
	hosts      finishedHosts
	unrendered map[*graph.Run]map[*graph.Claim]content
	// Touched holds the playbooks, task files and other files that the walks read, and the folders of their roles.
	Touched map[string]eval.Use
	// CutShort tells that a limit ended the walk of some host.
	CutShort bool
	// previews holds, for each task file, the application that a preview of it repeats.
	previews map[string]application
}

func outcomeOf(j *job) *Outcome {
	o := &Outcome{
		book: j.book, hosts: finishedHosts{}, Touched: map[string]eval.Use{}, previews: map[string]application{},
		unrendered: map[*graph.Run]map[*graph.Claim]content{},
	}
	for _, name := range j.book.files {
		o.Touched[name] = eval.Read
	}
	for _, p := range j.parts {
		for _, h := range p.hosts {
			o.add(h)
		}
	}
	return o
}

func (o *Outcome) add(h *host) {
	o.Runs, o.CutShort = append(o.Runs, h.Run), o.CutShort || h.IsSpent()
	if !h.sharesTasks && !h.MetLimit {
		o.hosts[h.key()] = &host{Host: h.Host, isFinished: true, plays: h.plays, playsEnd: h.playsEnd, applies: h.applies, unrendered: h.unrendered}
	}
	o.unrendered[h.Run] = h.unrendered
	for name, how := range h.Touched {
		o.Touched[name] = max(o.Touched[name], how)
	}
	for name, own := range h.applies {
		if own.outranks(o.previews[name]) {
			o.previews[name] = own
		}
	}
}

// finishedHosts holds those hosts of a playbook whose runs owe nothing to another host. After an edit to a task file,
// the ones that did not read it are not walked again.
type finishedHosts map[hostKey]*host

type hostKey struct {
	class        *inventory.Class
	hypothetical bool
}

func (h *host) key() hostKey { return hostKey{h.Class, h.Run.Hypothetical} }

// DropHostsThatRead leaves only those hosts for reuse that an edited task file does not affect.
func (o *Outcome) DropHostsThatRead(taskFile string) {
	isImported := slices.Contains(o.book.files, taskFile)
	maps.DeleteFunc(o.hosts, func(_ hostKey, h *host) bool { return isImported || h.Touched[taskFile] != 0 })
}

// A content computes what one claim writes into a file.
type content struct {
	files   *eval.TaskFiles
	compute func(modules.Files) graph.Value
}

// finish hands the host's owners to its run, and keeps of its tasks only the contents that are yet to be rendered.
func (h *host) finish() {
	h.unrendered = map[*graph.Claim]content{}
	for _, task := range h.tasks {
		h.Run.Owners = append(h.Run.Owners, task.Owner)
		for claim, compute := range task.Unrendered() {
			h.unrendered[claim] = content{task.files, compute}
		}
	}
	if h.tour != nil {
		h.tour.libraries, h.Run.Sights = h.libraryFolders, h.tour.all
	}
	h.tasks, h.survey = nil, tagSurvey{}
}

// Content implements graph.Graph.Content for the runs of some outcomes.
func Content(taken *eval.Snapshot, outcomes []*Outcome) func(*graph.Claim) graph.Value {
	unrendered := map[*graph.Run]map[*graph.Claim]content{}
	for _, o := range outcomes {
		maps.Copy(unrendered, o.unrendered)
	}
	return func(claim *graph.Claim) graph.Value {
		if c, ok := unrendered[claim.Owner.Run][claim]; ok {
			return taken.Content(c.files, c.compute)
		}
		return claim.Demand
	}
}
