// Package settings reads what a project says about Ansible itself: ansible.cfg, and the versions of its collections.
package settings

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// FileName is the name of Ansible's configuration file.
const FileName = "ansible.cfg"

// Settings is the part of ansible.cfg that changes what a playbook means. Paths that leave the tree are dropped.
type Settings struct {
	// Dir is the folder of ansible.cfg, or the project root where there is none.
	Dir                                                  string
	RolesPaths, CollectionsPaths, Inventories, Libraries []string
	MergeHashes, PrivateRoleVars, NoLog                  bool
}

// A Reader reads each folder's settings once, however many playbooks lie below it. It is safe for concurrent use.
type Reader struct {
	tree          *source.Tree
	settings      parallel.Memo[string, *Settings]
	pins, bundles parallel.Memo[string, []graph.Pin]
	installers    parallel.Memo[string, []string]
}

// NewReader returns a reader that has read nothing yet.
func NewReader(tree *source.Tree) *Reader { return &Reader{tree: tree} }

// For returns the settings of the nearest ansible.cfg at or above dir. Ansible reads the one in the working folder,
// and that is where people run it from.
func (r *Reader) For(dir string) *Settings {
	return r.settings.Get(dir, func() *Settings {
		switch {
		case r.tree.IsFile(path.Join(dir, FileName)):
			return read(r.tree, dir)
		case dir == r.tree.Root() || dir == path.Dir(dir):
			return &Settings{Dir: r.tree.Root()}
		}
		return r.For(path.Dir(dir))
	})
}

// Upward returns dir and its parents up to the project root, nearest first.
func Upward(tree *source.Tree, dir string) []string {
	folders := []string{dir}
	for dir != tree.Root() && dir != path.Dir(dir) {
		dir = path.Dir(dir)
		folders = append(folders, dir)
	}
	return folders
}

func read(tree *source.Tree, dir string) *Settings {
	name := path.Join(dir, FileName)
	file, err := tree.Read(name)
	if err != nil {
		if !errors.Is(err, source.ErrEncrypted) {
			tree.Report(graph.Span{File: &graph.File{Path: name}}, "the file cannot be read: "+err.Error())
		}
		return &Settings{Dir: dir}
	}
	defaults, problem := readDefaults(file)
	if problem != nil {
		tree.Report(problem.At, problem.Cause)
	}
	value := func(key string) string { return strings.Trim(defaults[key], " \t\n\"'") }
	collections := cmp.Or(value("collections_path"), value("collections_paths")) // the latter is of ansible-core 2.18 and older
	isOn := func(key string) bool {
		return slices.Contains([]string{"y", "yes", "on", "1", "true", "t"}, strings.ToLower(value(key)))
	}
	return &Settings{
		Dir:              dir,
		RolesPaths:       resolve(dir, value("roles_path"), ":"),
		CollectionsPaths: resolve(dir, collections, ":"),
		Inventories:      resolve(dir, value("inventory"), ","),
		Libraries:        resolve(dir, value("library"), ":"),
		MergeHashes:      value("hash_behaviour") == "merge",
		PrivateRoleVars:  isOn("private_role_vars"),
		NoLog:            isOn("no_log"),
	}
}

var workingFolder = strings.NewReplacer("$PWD", ".", "${PWD}", ".", "{{CWD}}", ".")

func resolve(dir, list, separator string) []string {
	var paths []string
	for entry := range strings.SplitSeq(list, separator) {
		entry = workingFolder.Replace(strings.TrimSpace(entry))
		if entry == "" || entry[0] == '/' || entry[0] == '~' || strings.ContainsAny(entry, "${") {
			continue
		}
		if joined := path.Join(dir, entry); fs.ValidPath(joined) {
			paths = append(paths, joined)
		}
	}
	return paths
}

var (
	comment       = lazy.Regexp(`^\s*#.*|(^|\s);.*`)
	sectionHeader = lazy.Regexp(`^\[(.+)\]`)
)

// readDefaults returns the [defaults] section as Python's configparser reads it: a line that is indented more than
// its key continues the value, even after blank lines and comments. Go's INI libraries refuse or misread such files.
func readDefaults(file *graph.File) (map[string]string, *graph.Problem) {
	defaults := map[string]string{}
	var section, key string
	keyIndent, next := 0, 0
	for raw := range strings.Lines(file.Text) {
		_, line := file.Line(next)
		next += len(raw)
		text := strings.TrimSpace(comment().ReplaceAllString(raw, ""))
		indent := len(raw) - len(strings.TrimLeft(raw, " \t"))
		header, delimiter := sectionHeader().FindStringSubmatch(text), strings.IndexAny(text, "=:")
		switch {
		case text == "":
		case key != "" && indent > keyIndent:
			if section == "defaults" && len(defaults[key]) < maxValueBytes {
				defaults[key] += "\n" + text
			}
		case header != nil:
			section, key = header[1], ""
		case section == "":
			return nil, &graph.Problem{At: line, Cause: "expected a [section]"}
		case delimiter < 1:
			return nil, &graph.Problem{At: line, Cause: "expected a [section] or key = value"}
		default:
			key, keyIndent = strings.ToLower(strings.TrimSpace(text[:delimiter])), indent
			if section == "defaults" {
				defaults[key] = text[delimiter+1:]
			}
		}
	}
	return defaults, nil
}

// maxValueBytes keeps the joining of continuation lines from taking quadratic time.
const maxValueBytes = 64 << 10
