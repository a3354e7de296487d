package modules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var synchronizeModules = []*Module{{
	Name: "ansible.posix.synchronize", shows: "dest src mode delete", manages: custom(synchronizeClaims), traits: graph.OwnsFile | graph.Mirrors,
}}

// A mirror is one folder that rsync makes like another.
type mirror struct {
	rsyncOptions
	// root is where the transfer starts, and so where a pattern is anchored. folder is root, or the source's name in it.
	root, folder graph.Resource
	// sent holds the names in each folder of the source, by its path below root. It is nil where the source is not known.
	sent map[string][]string
}

func synchronizeClaims(c *call) {
	src, dest := c.text("src"), c.text("dest")
	scope, isSourceLocal, ok := c.transfer()
	// A relative dest depends on where the task is kept, and a colon names another machine.
	isPlaced := path.IsAbs(dest) || strings.HasPrefix(dest, "~") || graph.StartsWithSymbol(dest)
	if !ok || src == "" || !isPlaced || strings.Contains(opaque(dest), ":") || !c.flag("recursive", c.flag("archive", true)) {
		return
	}
	m := &mirror{rsyncOptions: c.rsyncOptions(), root: c.file(dest)}
	m.root.Scope = scope
	m.folder = m.root
	if name := path.Base(src); !strings.HasSuffix(src, "/") && name != "." && name != ".." {
		if !graph.Known(name) || strings.ContainsAny(name, "*?[") {
			return
		}
		m.folder.Key = path.Join(m.root.Key, name)
	}
	found, isLocal := c.find("files", src)
	if _, isFolder := c.list(found); isLocal && isSourceLocal {
		if !isFolder {
			return
		}
		m.sent = map[string][]string{}
		m.keepsFiles = m.keepsFiles || c.flag("existing_only", false)
		c.send(m, found)
	}
	argument := "rsync_opts"
	if !m.deletes {
		argument = "delete"
	}
	if m.deletes || c.flag("delete", false) {
		c.claim(argument, graph.Claim{
			Resource: m.folder, Aspect: "entries", Says: "loses every entry that its source lacks", Subtree: true,
			Purge: &graph.Purge{Empty: graph.Never, Deletes: m.purges},
		})
	}
}

// transfer returns the scope of dest, and whether the source is on the controller. It returns false where the task's
// run cannot hold the claims: a task that is delegated to a third host joins that host's run.
func (c *call) transfer() (scope string, isSourceLocal, ok bool) {
	switch c.textOr("mode", "push") {
	case "push":
		return c.Peer, true, c.Scope == c.Peer || c.Scope == graph.Controller
	case "pull":
		return c.Scope, false, c.Scope != c.Peer
	}
	return "", false, false
}

// below returns a path as the rules see it.
func (m *mirror) below(file string) string {
	return strings.TrimPrefix(strings.TrimPrefix(file, m.root.Key), "/")
}

// send lists the source, and claims the files that are sure to be sent.
func (c *call) send(m *mirror, source string) {
	var files [][2]string
	var visit func(from, to string) bool
	visit = func(from, to string) bool {
		names, _ := c.list(from)
		m.isUnclear = m.isUnclear || slices.Contains(names, ".rsync-filter")
		m.sent[m.below(to)] = nil
		for _, name := range names {
			inner, file := path.Join(from, name), path.Join(to, name)
			_, isFolder := c.list(inner)
			if m.excludes(m.below(file), isFolder) {
				continue
			}
			m.sent[m.below(to)] = append(m.sent[m.below(to)], name)
			if !isFolder {
				files = append(files, [2]string{inner, file})
			}
			if len(files)+len(m.sent) > maxCopiedFiles || isFolder && !visit(inner, file) {
				return false
			}
		}
		return true
	}
	isListed := visit(source, m.folder.Key)
	if len(files) > freeCopiedFiles {
		c.uncached() // the files must be counted each time
		c.run.copied += len(files) - freeCopiedFiles
		isListed = isListed && c.run.copied <= maxCopiedFiles
	}
	if !isListed {
		c.exceed(fmt.Sprint(maxCopiedFiles, " files in copied folders"))
		m.sent = nil
		return
	}
	if m.isUnclear || m.keepsFiles {
		return
	}
	for _, pair := range files {
		source, file := pair[0], graph.Resource{Kind: graph.FileKind, Scope: m.root.Scope, Key: pair[1]}
		c.exists("dest", file, isFile)
		claim := c.demand("src", file, graph.Content, graph.Symbol(graph.Input, "content", source), "gets its content from "+path.Base(source))
		if claim.Source = source; !c.isReplaying() {
			c.made.contents = append(c.made.contents, content{claim: claim, compute: func(files Files) graph.Value { return files.Read(source) }})
		}
	}
}

// purges returns the condition that the mirror deletes a path.
func (m *mirror) purges(file, kind string) *graph.Condition {
	name, isFolder := m.below(file), kind == isDirectory
	if !strings.HasPrefix(file, strings.TrimSuffix(m.folder.Key, "/")+"/") ||
		!m.deletesExcluded && (m.excludes(opaque(name), isFolder) || isFolder && m.mayExcludeBelow(name)) {
		return graph.Never
	}
	isSure := m.sent != nil && !m.isUnclear && (graph.Known(name) || len(m.rules) == 0)
	for folder, names := range m.sent {
		if graph.Known(name) && folder != strings.TrimSuffix(path.Dir(name), ".") {
			continue
		}
		for _, own := range names {
			switch graph.Compare(graph.Text(path.Join(folder, own)), graph.Text(name)) {
			case graph.Same:
				return graph.Never
			case graph.Undecided:
				isSure = false
			case graph.Different:
			}
		}
	}
	if !isSure {
		return graph.Truthy(graph.Symbol(graph.Observed, "not in the source", file))
	}
	return graph.Always
}
