package settings

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var (
	scriptFile    = lazy.Regexp(`^(Makefile|[Jj]ustfile|Jenkinsfile|\.gitlab-ci\.yml|.*\.sh)$`)
	galaxyInstall = lazy.Regexp(`(?m)^[^#\n]*?(ansible-galaxy +(?:collection +)?install\b(?:\\\r?\n|[^\r\n;&|#])*)`)
	installFolder = lazy.Regexp(`\s(?:-p|--collections-path)[ =]+["']?([^\s"']+)`)
	// movesSearch finds what changes the search path, or the folder that a relative path starts from.
	movesSearch = lazy.Regexp(`ANSIBLE_COLLECTIONS_PATH|ANSIBLE_CONFIG|working-directory|\bcd\s`)
)

// strayInstall returns a command that installs collections where Ansible does not look, unless another command may
// install them where it does.
func (r *Reader) strayInstall(folders, searchPath []string) graph.Span {
	var stray graph.Span
	for _, dir := range folders {
		for _, name := range r.installersIn(dir) {
			if strings.Contains(r.tree.Peek(name), searchVariable) {
				return graph.Span{}
			}
			file, err := r.tree.Read(name)
			if err != nil {
				continue
			}
			for _, match := range galaxyInstall().FindAllStringSubmatchIndex(file.Text, -1) {
				command := graph.Span{File: file, Start: match[2], End: match[3]}
				if movesSearch().MatchString(file.Text) || !isStray(command.Text(), dir, searchPath) {
					return graph.Span{}
				}
				stray = command
			}
		}
	}
	return stray
}

const searchVariable = "ANSIBLE_COLLECTIONS_PATH"

// installersIn returns the scripts that may install collections or say where they are.
func (r *Reader) installersIn(dir string) []string {
	return r.installers.Get(dir, func() (names []string) {
		workflows := path.Join(dir, ".github/workflows")
		for _, folder := range []string{dir, workflows} {
			for _, name := range r.tree.List(folder) {
				if folder != workflows && !scriptFile().MatchString(name) {
					continue
				}
				file := path.Join(folder, name)
				if text := r.tree.Peek(file); strings.Contains(text, searchVariable) || strings.Contains(text, "ansible-galaxy") {
					names = append(names, file)
				}
			}
		}
		return names
	})
}

// isStray judges only a plain relative folder. Without "collection", -p names the folder for roles.
func isStray(command, dir string, searchPath []string) bool {
	match := installFolder().FindStringSubmatch(command)
	if match == nil || strings.Fields(command)[1] != "collection" {
		return false
	}
	folders := resolve(dir, match[1], "\n")
	return len(folders) == 1 && path.Base(folders[0]) != "collections" && !slices.ContainsFunc(searchPath, func(searched string) bool {
		return strings.TrimSuffix(searched, "/ansible_collections") == strings.TrimSuffix(folders[0], "/ansible_collections")
	})
}
