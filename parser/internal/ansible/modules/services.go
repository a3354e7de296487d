package modules

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var serviceAliases = map[string]string{"service": "name", "unit": "name"}

var serviceModules = []*Module{
	{
		Name: "ansible.builtin.service", DefaultsFrom: []string{"ansible.builtin.systemd", "ansible.builtin.systemd_service"},
		shows: "name state enabled scope masked", manages: services,
	},
	{
		Name: "ansible.builtin.systemd_service", redirects: []string{"ansible.builtin.systemd"}, aliases: serviceAliases,
		shows: "name state enabled scope masked force", manages: services,
	},
	{Name: "ansible.builtin.sysvinit", aliases: serviceAliases, shows: "name state enabled", manages: services},
	{
		Name: "community.docker.docker_container", redirects: []string{"community.general.docker_container"},
		shows: "name state image user groups runtime timeout", secrets: "env", manages: custom(containerClaims), identity: "name",
	},
	{
		Name: "community.docker.docker_network", redirects: []string{"community.general.docker_network"}, identity: "name",
		aliases: map[string]string{"network_name": "name", "docker_url": "docker_host"}, shows: "name state driver internal attachable",
		FromEnvironment: map[string]string{"DOCKER_HOST": "docker_host"},
		manages: entry{kind: "docker_network", name: "name", place: "docker_host", created: "is created", settings: []setting{
			{argument: "driver"},
			{argument: "internal", on: "is made internal", off: "is made reachable"},
			{argument: "attachable", on: "is made attachable", off: "is made unattachable"},
		}},
	},
	{
		Name: "containers.podman.podman_container", needsCollection: true, aliases: map[string]string{"force_restart": "restart"},
		shows: "name state image user groups executable timeout", secrets: "env", manages: custom(containerClaims), identity: "name",
	},
}

var services = entry{kind: "service", name: "name", more: serviceClaims}

func serviceClaims(c *call, service graph.Resource) {
	service.Key = strings.TrimSuffix(service.Key, ".service")
	switch scope := c.textOr("scope", "system"); scope {
	case "system":
	case "user":
		service.Key += " of " + c.User
	default:
		service = c.within(service, "scope "+scope)
	}
	c.apart(func(c *call) {
		switch state := c.text("state"); state {
		case started, stopped:
			c.running(service, state == started, "is "+state)
		case "restarted", "reloaded":
			c.repeats("state", service, state)
		}
	})
	if !c.has("runlevel") && !c.has("runlevels") {
		c.set(service, enabled)
	}
	c.set(service, setting{argument: "masked", on: "is masked", off: "is unmasked"})
}

func containerClaims(c *call) {
	name := strings.TrimSpace(c.text("name"))
	container := c.within(c.resource("container", name), c.text("docker_host"))
	state := c.textOr("state", started)
	if state != graph.Absent {
		c.apart(func(c *call) { c.latestImage(container) })
	}
	if name == "" || !graph.Known(state) || state == "quadlet" {
		return
	}
	// A container that the task waits for is a command: it is gone or stopped when the task ends.
	if !c.flag("detach", true) || c.flag("auto_remove", false) || c.flag("rm", false) {
		return
	}
	c.presence("state", container, state != graph.Absent, "is created")
	switch state {
	case graph.Absent:
		return
	case stopped:
		c.running(container, false, "is stopped")
		return
	case started, "healthy":
		c.running(container, true, "is started")
	}
	if !c.has("comparisons") {
		c.set(container, setting{argument: "image", normalise: imageName})
	}
	for _, action := range [][2]string{{"recreate", "recreated"}, {"restart", "restarted"}} {
		c.apart(func(c *call) {
			if isYes(c.text(action[0])) {
				c.repeats(action[0], container, action[1])
			}
		})
	}
}

func (c *call) latestImage(container graph.Resource) {
	image, pull := c.text("image"), c.text("pull")
	name := image[strings.LastIndex(image, "/")+1:]
	isLatest := strings.HasSuffix(name, ":latest") || name != "" && graph.Known(name) && !strings.ContainsAny(name, ":@")
	if isLatest && (pull == "always" || isYes(pull)) {
		c.latest("image", container, "is recreated from the newest image")
	}
}

// imageName returns the short name and the tag of an image. A digest or an id may be any tag's.
func imageName(image string) string {
	if image == "" || !graph.Known(image) || strings.Contains(image, "sha256:") || commitID().MatchString(image) {
		return ""
	}
	image = strings.TrimPrefix(strings.TrimPrefix(image, "docker.io/"), "library/")
	if !strings.Contains(image[strings.LastIndex(image, "/")+1:], ":") {
		image += ":latest"
	}
	return image
}
