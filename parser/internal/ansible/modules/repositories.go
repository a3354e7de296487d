package modules

import (
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/lazy"
)

var repositoryModules = []*Module{
	{Name: "ansible.builtin.apt_repository", claims: aptRepositoryClaims},
	{Name: "ansible.builtin.deb822_repository", claims: deb822Claims},
	{Name: "ansible.builtin.yum_repository", hidden: []string{"password", "proxy_password"}, claims: yumRepositoryClaims},
	{Name: "ansible.builtin.apt_key", hidden: []string{"data"}, claims: aptKeyClaims},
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
	if line != "" && c.state(c.resource("apt_repository", line), "is added") && c.text("filename") != "" {
		c.exists("filename", c.file(aptSources+c.text("filename")+".list"), graph.Present)
	}
}

// plainName matches the names that every version of deb822_repository takes for the file's name unchanged.
var plainName = lazy.Regexp(`^[a-z0-9-]+$`)

func deb822Claims(c *call) {
	repository, ok := c.named("deb822_repository", "name")
	if !ok || !c.state(repository, "is added") {
		return
	}
	for _, argument := range []string{"uris", "suites", "components", "types", "architectures"} {
		c.addresses(repository, argument)
	}
	c.toggle(repository, "enabled", "enabled", "is enabled", "is disabled")
	if plainName().MatchString(repository.Key) {
		c.exists("name", c.file(aptSources+repository.Key+".sources"), isFile)
	}
}

// addresses claims a list that is written out in its order.
func (c *call) addresses(repository graph.Resource, argument string) {
	c.apart(func(c *call) {
		if !c.has(argument) {
			return
		}
		list := singleSpaced(strings.ReplaceAll(strings.Join(c.texts(argument), " "), ",", " "))
		if list != "" {
			c.demand(argument, repository, graph.Aspect(argument), list, "gets "+argument+" "+withoutCredentials(list))
		}
	})
}

func yumRepositoryClaims(c *call) {
	repository, ok := c.named("yum_repository", "name")
	file := c.file(path.Join(c.textOr("reposdir", "/etc/yum.repos.d"), c.textOr("file", repository.Key)+".repo"))
	section := "[" + repository.Key + "]"
	if file.Key != "/etc/yum.repos.d/"+repository.Key+".repo" {
		repository.Key = within(repository.Key, file.Key)
	}
	if !ok || !c.state(repository, "is added") {
		return
	}
	for _, argument := range []string{"baseurl", "mirrorlist", "metalink", "gpgkey"} {
		c.addresses(repository, argument)
	}
	c.attribute(repository, "description")
	c.toggle(repository, "enabled", "enabled", "is enabled", "is disabled")
	c.toggle(repository, "gpgcheck", "gpgcheck", "gets gpgcheck on", "gets gpgcheck off")
	c.exists("name", file, isFile)
	c.fileAttributes(file, false)
	c.editsFile("name", file, section, "gets the section "+graph.Display(section), withLineStarting(section))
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
		c.state(c.resource("apt_key", within(name, c.text("keyring"))), "is trusted")
	}
}
