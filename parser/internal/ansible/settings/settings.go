// Package settings reads what a project says about Ansible itself: ansible.cfg, and the versions of its collections.
package settings

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/ansible/keywords"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// FileName is the name of Ansible's configuration file.
const FileName = "ansible.cfg"

// Settings is the part of ansible.cfg that changes what a playbook means. Paths that leave the tree are dropped.
type Settings struct {
	// Dir is the folder of ansible.cfg, or the project root where there is none.
	Dir                                                  string
	RolesPaths, CollectionsPaths, Inventories, Libraries []string
	MergeHashes, NoLog                                   bool
	// PrivateRoleVars hides the variables of a play's roles. Only where it is switched off in writing do includes show theirs.
	PrivateRoleVars, PublicIncludes bool
	Tags                            Tags
	// Precedence orders the sources of group variables, and IgnoredInventories holds regular expressions for file names.
	Precedence, IgnoredInventories []string
	// GathersOnRequest, HidesFacts and CachesFacts come from gathering, inject_facts_as_vars and fact_caching.
	GathersOnRequest, HidesFacts, CachesFacts bool
	Become                                    bool
	BecomeUser, Strategy, Managed             string
	RemoteUser, RemotePort                    string
	// HasVarsPlugin tells that any variable may be defined, and DoubtsInventory that Ansible may read other group_vars.
	HasVarsPlugin, DoubtsInventory bool
	// LogPath and Callbacks tell where else the results of a run go.
	LogPath   string
	Callbacks []string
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
	v, problem := readValues(file)
	if problem != nil {
		tree.Report(problem.At, problem.Cause)
	}
	collections := cmp.Or(v.text("collections_path"), v.text("collections_paths")) // the latter is of ansible-core 2.18 and older
	s := &Settings{
		Dir:                dir,
		RolesPaths:         resolve(dir, v.text("roles_path"), ":"),
		CollectionsPaths:   resolve(dir, collections, ":"),
		Inventories:        resolve(dir, v.text("inventory"), ","),
		Libraries:          resolve(dir, v.text("library")+":"+v.text("action_plugins"), ":"),
		MergeHashes:        v.text("hash_behaviour") == "merge",
		NoLog:              v.isOn("no_log"),
		PrivateRoleVars:    v.isOn("private_role_vars"),
		PublicIncludes:     v.isOff("private_role_vars"),
		Tags:               Tags{v.list("tags.run"), v.list("tags.skip")},
		Precedence:         v.list("precedence"),
		IgnoredInventories: v.list("inventory.ignore_patterns", "inventory_ignore_patterns"),
		GathersOnRequest:   v.text("gathering") == "explicit",
		HidesFacts:         v.isOff("inject_facts_as_vars"),
		CachesFacts:        v.text("fact_caching") != "" && !strings.HasSuffix(v.text("fact_caching"), "memory"),
		Become:             v.isOn("privilege_escalation.become"),
		BecomeUser:         v.text("privilege_escalation.become_user"),
		RemoteUser:         v.text("remote_user"),
		RemotePort:         v.text("remote_port"),
		Strategy:           v.text("strategy"),
		Managed:            v.text("ansible_managed"),
		LogPath:            v.text("log_path"),
		Callbacks:          v.list("callbacks_enabled", "callback_whitelist"),
	}
	for _, suffix := range v.list("inventory.ignore_extensions", "inventory_ignore_extensions") {
		s.IgnoredInventories = append(s.IgnoredInventories, regexp.QuoteMeta(suffix)+"$")
	}
	for key := range v {
		if keywords.Of(keywords.Setting, key) == keywords.Unknown && s.doubt(tree, v, key) {
			tree.Gap("unmodelled setting", key, graph.Span{File: file})
		}
	}
	return s
}

// doubt makes unknown what a setting touches, and reports whether its value touches anything.
func (s *Settings) doubt(tree *source.Tree, v values, key string) bool {
	var hasPlugin, doubts bool
	switch items := v.list(key); key {
	case "vars_plugins":
		hasPlugin = slices.ContainsFunc(resolve(s.Dir, v.text(key), ":"), tree.IsDir)
	case "vars_plugins_enabled":
		others := slices.DeleteFunc(slices.Clone(items), func(name string) bool { return strings.HasSuffix(name, "host_group_vars") })
		hasPlugin, doubts = len(others) > 0, len(others) == len(items)
	default:
		slices.Sort(items)
		doubts = !slices.Contains([]string{"", "top", "never", "ignore", ".json .yaml .yml"}, strings.Join(items, " "))
	}
	s.HasVarsPlugin, s.DoubtsInventory = s.HasVarsPlugin || hasPlugin, s.DoubtsInventory || doubts
	return hasPlugin || doubts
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
