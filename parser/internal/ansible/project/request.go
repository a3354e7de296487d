package project

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/inventory"
	"github.com/driftvet/driftvet/parser/internal/ansible/settings"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
)

// A Request is the arguments of ansible-playbook, from a command or from the configuration. A command's may hold symbols.
type Request struct {
	// Command is nil for the configuration.
	Command                                           *graph.Owner
	ConfigDir                                         string
	Playbooks, Inventories, ExtraVars, Tags, SkipTags []string
	Limit                                             string
	Partial                                           bool
}

// A Start is a request with its files found and read.
type Start struct {
	graph.Invocation
	// ConfigDir has the ansible.cfg that holds.
	ConfigDir string
	// Inventories is nil where the usual ones apply.
	Inventories []*inventory.Inventory
	Extra       vars.Set
	// ExtraFiles holds the files that Extra was read from.
	ExtraFiles []string
}

// UsualInventories returns those that the playbooks of a folder run on, unless a command names its own.
func (p *Project) UsualInventories(dir, configDir string) ([]*inventory.Inventory, error) {
	found := p.inventories.Get([2]string{dir, configDir}, func() (found foundInventories) {
		found.all, found.err = inventory.Find(p.VarFiles, p.Tree, dir, p.Settings.For(configDir), p.Inventories)
		return found
	})
	return found.all, found.err
}

type foundInventories struct {
	all []*inventory.Inventory
	err error
}

// Resolve returns nil for a request that is not to be walked. What a command leaves unknown is counted, whereas a fault
// in the configuration is an error.
func (p *Project) Resolve(r Request, found *Discovery) (*Start, error) {
	if r.Command != nil && p.isTest(r) {
		return nil, nil
	}
	s := &Start{Invocation: graph.Invocation{Tags: r.Tags, SkipTags: r.SkipTags, Limit: r.Limit, Configured: r.Command == nil}}
	for _, name := range r.Playbooks {
		if _, isFound := slices.BinarySearch(found.Playbooks, name); isFound || s.Configured && p.Tree.IsFile(name) {
			s.Playbooks = append(s.Playbooks, name)
		}
	}
	s.Partial = r.Partial || len(s.Playbooks) < len(r.Playbooks) || !graph.Known(strings.Join(slices.Concat(r.Tags, r.SkipTags), "")+r.Limit)
	if s.Playbooks == nil {
		p.NoteUnfollowed(r)
		return nil, nil
	}
	if s.ConfigDir = path.Dir(s.Playbooks[0]); r.ConfigDir != "" && p.Tree.IsFile(path.Join(r.ConfigDir, settings.FileName)) {
		s.ConfigDir = r.ConfigDir
	}
	if err := p.readExtraVars(r, s); err != nil {
		return nil, err
	}
	isWanted, err := p.findInventories(r, s)
	if !isWanted || err != nil {
		return nil, err
	}
	if s.Partial {
		p.note("partly known playbook command", r)
	}
	return s, nil
}

// NoteUnfollowed counts a command that starts no run.
func (p *Project) NoteUnfollowed(r Request) { p.note("unfollowed playbook command", r) }

func (p *Project) note(kind string, r Request) {
	if r.Command != nil {
		at := r.Command.At
		line, _ := at.File.Line(at.Start)
		p.Tree.Gap(kind, fmt.Sprintf("at %s:%d", at.File.Path, line), at)
	}
}

// isTest reports whether a command stands in test material, or takes any input from there.
func (p *Project) isTest(r Request) bool {
	paths := slices.Concat([]string{r.Command.At.File.Path}, r.Playbooks, r.Inventories)
	for _, text := range r.ExtraVars {
		if name, isFile := strings.CutPrefix(text, "@"); isFile {
			paths = append(paths, name)
		}
	}
	return slices.ContainsFunc(paths, p.Tree.IsInTestMaterial)
}

func (p *Project) readExtraVars(r Request, s *Start) error {
	for _, text := range r.ExtraVars {
		set, err := p.ParseExtraVars(text)
		if err != nil && s.Configured {
			return err
		}
		if name, isFile := strings.CutPrefix(text, "@"); isFile && err == nil {
			s.ExtraFiles = append(s.ExtraFiles, p.Tree.Real(name))
		}
		set.Sealed = set.Sealed || err != nil
		s.Extra, s.Partial = vars.Merge(s.Extra, set), s.Partial || set.Sealed
	}
	if !s.Configured && len(s.Extra.Defs) > 0 {
		s.Extra = vars.Merge(s.Extra, p.Extra) // what the user tells driftvet beats what it finds
	}
	return nil
}

// findInventories reports false for a command on other hosts than the user has asked about.
func (p *Project) findInventories(r Request, s *Start) (bool, error) {
	if r.Inventories == nil {
		return true, nil
	}
	if !graph.Known(strings.Join(r.Inventories, "")) {
		s.Partial = true
		return true, nil
	}
	dir := path.Dir(s.Playbooks[0])
	named, err := inventory.Find(p.VarFiles, p.Tree, dir, p.Settings.For(s.ConfigDir), r.Inventories)
	if err != nil && !s.Configured {
		s.Partial = true // the job may write it first
		return true, nil
	} else if err != nil {
		return false, err
	}
	usual, err := p.UsualInventories(dir, s.ConfigDir)
	for _, inv := range named {
		// An inventory keeps one name, whether its folder or its file is given.
		if i := slices.IndexFunc(usual, inv.IsSame); i >= 0 {
			inv = usual[i]
		}
		if s.Configured || len(p.Inventories) == 0 || slices.ContainsFunc(usual, inv.IsPartOf) {
			s.Inventories = append(s.Inventories, inv)
		}
	}
	return s.Inventories != nil, err
}
