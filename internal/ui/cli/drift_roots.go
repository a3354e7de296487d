package cli

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/drift"
	"github.com/driftvet/driftvet/internal/engine/drift/tfplan"
	"github.com/driftvet/driftvet/internal/project/workspace"
	"github.com/driftvet/driftvet/parser"
)

// surveyTerraform loads the Terraform that a check leaves out, since a plan may be of it and it may read what is edited.
func surveyTerraform(ctx context.Context, w *workspace.Workspace, g *graph.Graph, checked parser.Options, options *drift.Options) (err error) {
	load := func(focus, varFiles, exclude []string) (loaded *graph.Graph) {
		if err == nil {
			exclude = append(slices.Clone(exclude), "**/*.{yml,yaml}") // playbooks would only cost time
			loaded, err = parser.Load(ctx, w.FS(), parser.Options{Root: checked.Root, Focus: focus, VarFiles: varFiles, Exclude: exclude})
		}
		return loaded
	}
	unread := unreadTerraform(w, g)
	if options.VarFiles = checked.VarFiles; unread != nil {
		options.Skipped = load(unread, checked.VarFiles, nil)
	}
	if len(checked.VarFiles) > 0 {
		// A root module that an example calls is a root only while the example is skipped.
		options.Environments = []*graph.Graph{load(checked.Focus, nil, checked.Exclude), load(unread, nil, nil)}
	}
	return err
}

// unreadTerraform lists the code and the variable files that the graph lacks, less copies that tools and other
// repositories hold.
func unreadTerraform(w *workspace.Workspace, g *graph.Graph) (names []string) {
	_ = fs.WalkDir(os.DirFS(w.Dir), w.Root, func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case name == w.Root:
		case entry.IsDir():
			_, err := os.Lstat(filepath.Join(w.Dir, name, ".git"))
			if err == nil || slices.Contains([]string{".git", ".terraform", ".terragrunt-cache", "node_modules"}, entry.Name()) {
				return fs.SkipDir
			}
		case g.Files[name] == nil && (tfplan.IsConfig(name) || strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")):
			names = append(names, name)
		}
		return nil
	})
	return names
}

// homeOf returns the folder of Terraform code that holds a plan, or "". Inside the project it may be further up.
func homeOf(w *workspace.Workspace, file string) string {
	holdsCode := func(folder string) bool {
		entries, _ := os.ReadDir(folder)
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return tfplan.IsConfig(entry.Name()) })
	}
	name, isInside := w.Name(file)
	if file == "-" || namesDescriptor(w.Abs(file)) {
		return ""
	}
	if folder := filepath.Dir(landing(w.Abs(file))); !isInside && holdsCode(folder) {
		return path.Join(workspace.Outside, filepath.Base(folder))
	}
	for isInside && name != "." {
		if name = path.Dir(name); holdsCode(filepath.Join(w.Dir, name)) {
			return name
		}
	}
	return ""
}
