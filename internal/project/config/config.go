// Package config reads .driftvet.yaml and merges it with the command line. Every front end calls Load.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/driftvet/driftvet/internal/project/baseline"
	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

// FileName is the configuration's name in the project root.
const FileName = ".driftvet.yaml"

// Flags are what beats the file. The zero Flags leave everything to it.
type Flags struct {
	// File replaces the project's own configuration. It is a path as the user typed it.
	File string
	// These are in the workspace's terms. ExtraVars come after the file's, and the others replace them.
	Inventories, ExtraVars, VarFiles []string
	Selected, Ignored                []string
	FailOn                           string
	Possible                         *bool
	// Baseline is a path as the user typed it. An empty one turns the file's off.
	Baseline *string
	// MayLackBaseline accepts a baseline that is missing or empty, as one that is about to be written is.
	MayLackBaseline bool
}

// A Config is the file and the flags together.
type Config struct {
	Load parser.Options
	// Rules are those that run, and Policy says where each applies and at which level.
	Rules  []rules.Rule
	Policy Policy
	// Baseline holds the findings that are accepted.
	Baseline baseline.Baseline
	// FailOn is a level or "never".
	FailOn string
	// BaselineFile is a path on disk, absolute or as the user typed it, or empty.
	BaselineFile string

	ownerTag    string
	removalDays int
}

// Load returns a workspace's configuration.
func Load(w *workspace.Workspace, flags Flags) (*Config, error) {
	c, err := read(w, flags.File)
	if err != nil {
		return nil, err
	}
	load := &c.Load
	load.Root, load.Focus = w.Root, w.Paths
	load.ExtraVars = slices.Concat(load.ExtraVars, flags.ExtraVars)
	for i, run := range load.Runs {
		if len(run.ExtraVars) > 0 {
			load.Runs[i].ExtraVars = slices.Concat(run.ExtraVars, flags.ExtraVars)
		}
	}
	if len(flags.Inventories) > 0 {
		load.Inventories = flags.Inventories
	}
	if len(flags.VarFiles) > 0 {
		load.VarFiles, load.RootRuns = flags.VarFiles, nil
	}
	load.Possible = *cmp.Or(flags.Possible, &load.Possible)
	if flags.Baseline == nil && flags.File == "" && c.BaselineFile != "" {
		if err := w.CheckOwn(c.BaselineFile); err != nil {
			return nil, fmt.Errorf("cannot read the baseline: %w", workspace.PathError(c.BaselineFile, err))
		}
	}
	c.BaselineFile = *cmp.Or(flags.Baseline, &c.BaselineFile)
	c.FailOn = cmp.Or(flags.FailOn, c.FailOn, string(rules.Warning))
	if c.Rules, c.Policy, err = c.Policy.Select(c.knownRules(), flags.Selected, flags.Ignored); err != nil {
		return nil, err
	}
	if c.BaselineFile != "" {
		c.Baseline, err = readBaseline(w, c.BaselineFile, flags.MayLackBaseline)
	}
	return c, err
}

// knownRules returns every rule, with the file's settings.
func (c *Config) knownRules() []rules.Rule {
	known := rules.All()
	for _, set := range []rules.Rule{
		rules.MissingOwnerTag(cmp.Or(c.ownerTag, rules.DefaultOwnerTag)), rules.StaleRemoval(cmp.Or(c.removalDays, rules.DefaultRemovalDays)),
	} {
		known[slices.IndexFunc(known, func(rule rules.Rule) bool { return rule.ID == set.ID })] = set
	}
	return known
}

// read reads the file at the path that the user typed or, with none, the project's own if it has one.
func read(w *workspace.Workspace, typed string) (*Config, error) {
	name, file := typed, w.Abs(typed)
	if typed == "" {
		name, file = filepath.ToSlash(filepath.Join(w.Root, FileName)), filepath.Join(w.RootDir(), FileName)
		if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) {
			return &Config{}, nil
		}
		if err := w.CheckOwn(file); err != nil {
			return nil, fmt.Errorf("cannot read the configuration: %w", workspace.PathError(name, err))
		}
	}
	data, err := w.ReadSettings(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", workspace.PathError(name, err))
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(file))
	if err != nil {
		return nil, workspace.PathError(name, err)
	}
	// A file that many repositories share speaks of the one at hand.
	if _, isInside := w.Name(dir); !isInside {
		dir = w.RootDir()
	}
	return parse(w, name, dir, string(data))
}

func readBaseline(w *workspace.Workspace, path string, mayLack bool) (baseline.Baseline, error) {
	name := path
	if inside, err := filepath.Rel(w.Dir, path); err == nil && filepath.IsLocal(inside) {
		name = filepath.ToSlash(inside)
	}
	data, err := w.ReadSettings(w.Abs(path))
	isMissing := errors.Is(err, fs.ErrNotExist)
	switch {
	case mayLack && (isMissing || err == nil && len(bytes.TrimSpace(data)) == 0):
		return baseline.Baseline{}, nil
	case isMissing:
		return nil, fmt.Errorf("cannot read the baseline: %w; --write-baseline creates it", workspace.PathError(name, err))
	case err != nil:
		return nil, fmt.Errorf("cannot read the baseline: %w", workspace.PathError(name, err))
	}
	return baseline.Parse(name, data)
}
