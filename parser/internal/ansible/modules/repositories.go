package modules

import (
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var repositoryModules = []*Module{
	{
		Name: "ansible.builtin.apt_repository", shows: "repo filename state mode update_cache", identity: "repo filename",
		manages: custom(aptRepositoryClaims), store: "/etc/apt/sources.list", selects: []selector{{by: "codename", isLoose: true}},
	},
	{
		Name: "ansible.builtin.deb822_repository", shows: "name state mode enabled uris suites components types architectures", identity: "name",
		manages: entry{kind: "deb822_repository", name: "name", created: "is added", more: deb822File, settings: []setting{
			{argument: "uris", isList: true}, {argument: "suites", isList: true}, {argument: "components", isList: true},
			{argument: "types", isList: true}, {argument: "architectures", isList: true}, enabled,
		}},
	},
	{
		Name: "ansible.builtin.yum_repository", secrets: "password proxy_password", identity: "name file reposdir", formerly: "keepcache params",
		shows: "name state enabled baseurl mirrorlist metalink gpgkey file reposdir timeout " + fileAttributes, manages: entry{kind: "yum_repository", name: "name", more: yumRepositoryClaims},
	},
	{
		Name: "ansible.builtin.apt_key", shows: "id url file keyring state", secrets: "data", identity: "id url keyring",
		manages: custom(aptKeyClaims), store: "/etc/apt/trusted.gpg",
	},
}

const aptSources = "/etc/apt/sources.list.d/"

// addressKey returns text with a URL as a key, in which credentials count but cannot be read.
func addressKey(text string) string {
	return urlSecrets().ReplaceAllStringFunc(singleSpaced(text), func(secret string) string {
		if !graph.Known(secret) {
			return secret
		}
		if strings.HasPrefix(secret, "?") {
			return "?" + graph.Symbol(graph.Input, "query", secret)
		}
		return "://" + graph.Symbol(graph.Input, "credentials", secret) + "@"
	})
}

func aptRepositoryClaims(c *call) {
	line := addressKey(c.text("repo"))
	if line != "" && c.state(c.within(c.resource("apt_repository", line), ""), "is added") && c.text("filename") != "" {
		c.exists("filename", c.file(aptSources+c.text("filename")+".list"), graph.Present)
	}
}

// plainName matches the names that every version of deb822_repository takes for the file's name unchanged.
var plainName = lazy.Regexp(`^[a-z0-9-]+$`)

func deb822File(c *call, repository graph.Resource) {
	if plainName().MatchString(repository.Key) {
		c.exists("name", c.file(aptSources+repository.Key+".sources"), isFile)
	}
}

func yumRepositoryClaims(c *call, repository graph.Resource) {
	file := c.file(path.Join(c.textOr("reposdir", "/etc/yum.repos.d"), c.textOr("file", repository.Key)+".repo"))
	name := repository.Key
	repository = c.within(repository, unusual(file.Key, "/etc/yum.repos.d/"+repository.Key+".repo"))
	if !c.state(repository, "is added") {
		if c.text("state") == graph.Absent {
			c.keepsYumSection(file, name, false)
		}
		return
	}
	for _, argument := range []string{"baseurl", "mirrorlist", "metalink", "gpgkey"} {
		c.set(repository, setting{argument: argument, isList: true})
	}
	c.set(repository, setting{argument: "description"}, enabled, setting{argument: "gpgcheck", on: "gets gpgcheck on", off: "gets gpgcheck off"})
	c.exists("name", file, isFile)
	c.fileAttributes(file, false)
	c.keepsYumSection(file, name, true)
}

// shortKeyID is how many digits end every spelling of a key's fingerprint.
const shortKeyID = 8

func aptKeyClaims(c *call) {
	name := c.text("id")
	if graph.Known(name) {
		name = strings.ToUpper(name[max(0, len(name)-shortKeyID):])
	}
	if name == "" {
		name = addressKey(c.text("url"))
	}
	if name != "" {
		c.state(c.within(c.resource("apt_key", name), c.text("keyring")), "is trusted")
	}
}
