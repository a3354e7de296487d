package modules

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var downloadModules = []*Module{
	{
		Name:  "ansible.builtin.get_url",
		shows: "dest url checksum force backup timeout " + fileAttributes, secrets: "url_password headers", formerly: "sha256sum thirsty",
		manages: custom(getURLClaims), footing: downloadFooting, intoFolders: true, traits: graph.OwnsFile, WritesFiles: true,
	},
	{Name: "ansible.builtin.unarchive", shows: "dest src creates " + fileAttributes, manages: custom(unarchiveClaims), footing: unarchiveFooting},
	{Name: "ansible.builtin.assemble", shows: "dest src backup " + fileAttributes, manages: custom(assembleClaims), footing: assembleFooting, traits: graph.OwnsFile},
	{
		Name: "ansible.builtin.git", shows: "dest repo remote version force executable",
		manages: custom(gitClaims), footing: gitFooting, traits: graph.OwnsFile | graph.ChecksOut,
	},
}

var (
	commitID = lazy.Regexp(`^[0-9a-f]{7,64}$`)
	// urlSecrets matches where a URL carries credentials: before the host, and in the query.
	urlSecrets = lazy.Regexp(`(://)[^/\s]*@|\?\S*`)
)

func withoutCredentials(url string) string {
	if !strings.ContainsAny(url, "@?") {
		return graph.Display(url)
	}
	return urlSecrets().ReplaceAllString(graph.Display(url), "$1")
}

func getURLClaims(c *call) {
	dest, ok := c.path("dest")
	// In a folder, the server chooses the file's name.
	if !ok || strings.HasSuffix(c.text("dest"), "/") || c.isFolder(dest) {
		return
	}
	c.exists("dest", dest, isFile)
	if strings.HasPrefix(dest.Key, "/tmp/") && dest.Scope != graph.Controller {
		c.churn(graph.FleetingDownload, "dest", dest)
	}
	c.apart(func(c *call) { c.download(dest) })
}

func (c *call) download(dest graph.Resource) {
	// Otherwise a server that answers "not modified" ends the task, before the attributes too.
	url, checksum := c.text("url"), graph.MapKnown(c.text("checksum"), strings.ToLower)
	if checksum == "" && !c.flag("force", false) {
		return
	}
	c.fileAttributes(dest, false)
	identity := url
	if algorithm, digest, _ := strings.Cut(checksum, ":"); graph.Known(checksum) && digest != "" && !strings.Contains(digest, "/") {
		identity = checksum
		c.demand("checksum", dest, graph.Aspect(algorithm+" checksum"), digest, "gets checksum "+digest)
	}
	claim := c.demand("url", dest, graph.Content, graph.Symbol(graph.Input, "content", identity), "is downloaded from "+withoutCredentials(url))
	if graph.Known(url) {
		claim.Source = url
	}
}

// unarchiveClaims claims no attribute: they go to the archive's members, and only creates names one of those.
func unarchiveClaims(c *call) {
	if dest, ok := c.path("dest"); ok {
		c.noteExists(dest, true)
		if member, ok := c.path("creates"); ok && strings.HasPrefix(member.Key, strings.TrimSuffix(dest.Key, "/")+"/") {
			c.demand("creates", member, graph.Exists, graph.Present, "is extracted")
		}
	}
}

func assembleClaims(c *call) {
	dest, ok := c.path("dest")
	if fragments, given := c.path("src"); ok && given {
		c.writeUnknown(dest, fragments.Key)
	}
}

func gitClaims(c *call) {
	dest, ok := c.path("dest")
	if !ok {
		return
	}
	c.apart(func(c *call) {
		if c.flag("clone", true) {
			c.exists("dest", dest, isDirectory)
		}
	})
	if !c.flag("update", true) {
		return
	}
	c.apart(func(c *call) {
		if repo := strings.TrimSuffix(strings.TrimSuffix(c.text("repo"), "/"), ".git"); repo != "" {
			aspect := graph.Aspect("remote " + c.textOr("remote", "origin"))
			c.demand("repo", dest, aspect, repo, "is cloned from "+withoutCredentials(repo))
		}
	})
	version := c.textOr("version", "HEAD")
	if version == "HEAD" {
		c.latest("version", dest, "is moved to the newest commit")
		return
	}
	unless(c.demand("version", dest, "revision", version, "gets revision "+graph.Display(version)), mayBeOneCommit)
}

func mayBeOneCommit(a, b string) bool {
	if commitID().MatchString(a) && commitID().MatchString(b) {
		return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
	}
	return commitID().MatchString(a) || commitID().MatchString(b) || strings.HasSuffix(a, "/"+b) || strings.HasSuffix(b, "/"+a)
}
