package config

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/internal/project/workspace"
)

func (r *reader) abs(written string) string {
	if filepath.IsAbs(written) {
		return written
	}
	return filepath.Join(r.dir, written)
}

func (r *reader) input(written string) (string, error) { return r.mount(written, r.workspace.Input) }

func (r *reader) inventory(written string) (string, error) {
	// As in Ansible, a comma makes a host list unless a file has that name.
	if _, err := os.Stat(r.abs(written)); err != nil && strings.Contains(written, ",") {
		return written, nil
	}
	return r.mount(written, r.workspace.Inventory)
}

func (r *reader) moduleSources(node *yaml.Node) (folders map[string]string) {
	for _, pair := range r.pairs(node, "module-sources") {
		written := r.text(pair.Value, "module-sources")
		if r.err != nil {
			return nil
		}
		folder, err := r.mount(written, r.workspace.Module)
		if err != nil {
			r.fail(pair.Value, "module-sources: %v", err)
		}
		if folders == nil {
			folders = map[string]string{}
		}
		folders[pair.Key.Text] = folder
	}
	return folders
}

func (r *reader) mount(written string, open func(string) (string, error)) (string, error) {
	name, err := open(r.abs(written))
	if err != nil {
		return "", fmt.Errorf("%s: %w", written, errors.Unwrap(err))
	}
	return name, nil
}

func (r *reader) folder(written string) (string, error) { return r.inside(written, true) }

func (r *reader) playbook(written string) (string, error) { return r.inside(written, false) }

// inside returns the name of a file or folder that must be part of the repository.
func (r *reader) inside(written string, isFolder bool) (string, error) {
	info, err := os.Stat(r.abs(written))
	name, isInside := r.workspace.Name(r.abs(written))
	switch {
	case err != nil:
		return "", workspace.PathError(written, err)
	case isFolder && !info.IsDir():
		return "", fmt.Errorf("%s: not a folder", written)
	case !isFolder && !info.Mode().IsRegular():
		return "", fmt.Errorf("%s: not a file", written)
	case !isInside:
		return "", fmt.Errorf("%s: lies outside the project", written)
	}
	return name, nil
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// glob makes a pattern relative to the workspace. It need not match anything yet.
func (r *reader) glob(written string) (string, error) {
	if !doublestar.ValidatePattern(written) {
		return "", fmt.Errorf("%s: not a valid glob", written)
	}
	if strings.HasPrefix(written, "!") {
		return "", fmt.Errorf(`%s: a glob cannot be negated; write \! for a name that starts so`, written)
	}
	base, pattern := doublestar.SplitPattern(path.Clean(written))
	folder, err := filepath.Rel(r.workspace.Dir, r.abs(base))
	if err != nil || !filepath.IsLocal(folder) {
		return "", fmt.Errorf("%s: lies outside the project; globs are relative to this file", written)
	}
	glob := path.Join(globEscaper.Replace(filepath.ToSlash(folder)), pattern)
	if glob == "." {
		return "**", nil
	}
	return glob, nil
}
