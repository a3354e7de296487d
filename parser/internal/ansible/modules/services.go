package modules

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var serviceAliases = map[string]string{"service": "name", "unit": "name"}

var serviceModules = []*Module{
	{Name: "ansible.builtin.service", DefaultsFrom: []string{"ansible.builtin.systemd", "ansible.builtin.systemd_service"}, claims: serviceClaims},
	{Name: "ansible.builtin.systemd_service", otherNames: []string{"ansible.builtin.systemd"}, aliases: serviceAliases, claims: serviceClaims},
	{Name: "ansible.builtin.sysvinit", aliases: serviceAliases, claims: serviceClaims},
	{
		Name: "community.docker.docker_container", DefaultsFrom: []string{"group/docker", "group/community.docker.docker"},
		hidden: []string{"env"}, claims: containerClaims,
	},
	{
		Name: "containers.podman.podman_container", aliases: map[string]string{"force_restart": "restart"},
		hidden: []string{"env"}, claims: containerClaims,
	},
}

func serviceClaims(c *call) {
	service, ok := c.named("service", "name")
	if !ok {
		return
	}
	service.Key = strings.TrimSuffix(service.Key, ".service")
	switch scope := c.textOr("scope", "system"); scope {
	case "system":
	case "user":
		service.Key += " of " + c.User
	default:
		service.Key = within(service.Key, "scope "+scope)
	}
	c.apart(func(c *call) {
		switch state := c.text("state"); state {
		case started, stopped:
			c.running("state", service, state)
		case "restarted", "reloaded":
			c.repeats("state", service, "is "+state)
		}
	})
	if !c.has("runlevel") && !c.has("runlevels") {
		c.toggle(service, "enabled", "enabled", "is enabled", "is disabled")
	}
	c.toggle(service, "masked", "masked", "is masked", "is unmasked")
}

func (c *call) running(argument string, resource graph.Resource, state string) {
	c.demand(argument, resource, graph.Running, state, "is "+state)
}

func containerClaims(c *call) {
	container, ok := c.named("container", "name")
	if host := c.text("docker_host"); host != "" {
		container.Key = within(container.Key, host)
	}
	state := c.textOr("state", started)
	if state != graph.Absent {
		c.apart(func(c *call) { c.latestImage(container) })
	}
	if !ok || !graph.Known(state) || state == "quadlet" {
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
		c.running("state", container, stopped)
		return
	case started, "healthy":
		c.running("state", container, started)
	}
	if !c.has("comparisons") {
		c.setting(container, "image", imageName)
	}
	for _, action := range [][2]string{{"recreate", "is recreated"}, {"restart", "is restarted"}} {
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
