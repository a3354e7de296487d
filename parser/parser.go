// Package parser finds a project's playbooks, roles, Terraform modules and pipelines and evaluates them into a graph.
// It executes nothing and reads only the file system that it is given.
package parser

import (
	"cmp"
	"context"
	"io/fs"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible"
	"github.com/driftvet/driftvet/parser/internal/pipeline"
	"github.com/driftvet/driftvet/parser/internal/source"
	"github.com/driftvet/driftvet/parser/internal/terraform"
)

// Options says what to load. Paths are slash-separated and relative to the root of the file system.
type Options struct {
	// Root is the project's folder. Empty means the whole file system.
	Root string
	// Focus lists paths to read even where discovery would skip them, such as a folder of examples.
	Focus []string
	// Inventories replaces the inventories that would be discovered.
	Inventories []string
	// ExtraVars are spelled as for ansible-playbook -e: key=value pairs, YAML, JSON or @path.
	ExtraVars []string
	// VarFiles are Terraform variable files.
	VarFiles []string
	// Possible adds the hypothetical runs, in which defaults are overridden and groups share hosts.
	Possible bool
}

// Load returns the project's graph. A broken file is one of the graph's Problems; the error is for options that
// cannot be used, and for a context that ended.
func Load(ctx context.Context, fsys fs.FS, options Options) (*graph.Graph, error) {
	tree, err := source.Open(fsys, cmp.Or(options.Root, "."), options.Focus)
	if err != nil {
		return nil, err
	}
	plays, err := ansible.Load(ctx, tree, ansible.Options{
		Inventories: options.Inventories, ExtraVars: options.ExtraVars, Possible: options.Possible,
	})
	if err != nil {
		return nil, err
	}
	roots, err := terraform.Load(ctx, tree, terraform.Options{VarFiles: options.VarFiles, Possible: options.Possible})
	if err != nil {
		return nil, err
	}
	jobs, err := pipeline.Load(ctx, tree)
	if err != nil {
		return nil, err
	}
	g := &graph.Graph{Runs: slices.Concat(plays, roots, jobs)}
	tree.Fill(g)
	return g, ctx.Err()
}
