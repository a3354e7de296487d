package modules

import (
	"cmp"
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var containerModules = []*Module{
	{
		Name: "community.docker.docker_container", redirects: []string{"community.general.docker_container"},
		shows: "name state image user groups runtime timeout", secrets: "env", manages: custom(dockerContainer), identity: "name",
		// Only docker_host is part of the name that users see.
		aliases: map[string]string{"docker_url": "docker_url"}, readsEnvironment: true,
		formerly: "ignore_image purge_networks ssl_version trust_image_content",
	},
	{
		Name: "community.docker.docker_network", redirects: []string{"community.general.docker_network"}, identity: "name",
		shows: "name state driver internal attachable", formerly: "ipam_options ssl_version",
		FromEnvironment: map[string]string{"DOCKER_HOST": "docker_host"}, selects: []selector{{by: "$DOCKER_HOST", isLoose: true}},
		manages: entry{kind: "docker_network", name: "name", place: "docker_host", created: "is created", settings: []setting{
			{argument: "driver"},
			{argument: "internal", on: "is made internal", off: "is made reachable"},
			{argument: "attachable", on: "is made attachable", off: "is made unattachable"},
		}},
	},
	{
		Name: "containers.podman.podman_container", needsCollection: true, aliases: map[string]string{"force_restart": "restart"},
		shows: "name state image user group_add executable timeout", secrets: "env", manages: custom(podmanContainer), identity: "name",
		selects: []selector{{by: "cmd_args", spell: ifHolding(lazy.Regexp(`--(root|url|connection|remote)\b|(^|\s)-[cr]\b`)), isLoose: true}},
	},
}

var dockerCollection = Module{
	source: "community.docker 5.0", DefaultsFrom: []string{"group/docker", "group/community.docker.docker"},
	connects: "docker_host docker_url api_version ca_path client_cert client_key tls tls_hostname use_ssh_client validate_certs",
}

// podmanCollection has no daemon: each user keeps containers in a store of their own.
var podmanCollection = Module{source: "containers.podman 1.19", selects: []selector{
	fixed("engine", "podman"),
	{name: "user", value: func(t *Task) graph.Value { return graph.Text(t.User) }},
	{by: "executable=podman", spell: func(program string) string { return strings.TrimPrefix(program, "/usr/bin/") }, isLoose: true},
	{by: "$CONTAINER_HOST $CONTAINER_CONNECTION $CONTAINERS_STORAGE_CONF $XDG_DATA_HOME $HOME", isLoose: true},
}}

var usualDaemon = lazy.Regexp(`^unix:/+(var/)?run/docker\.sock$`)

// dockerContainer reads no context: the module speaks to the daemon itself, and not through the docker command.
func dockerContainer(c *call) {
	name := c.resource("container", strings.TrimSpace(c.text("name")))
	daemon := cmp.Or(c.text("docker_url"), c.text("docker_host"))
	if daemon == "" {
		daemon, _ = c.choose("$DOCKER_HOST", c.variable("DOCKER_HOST")).Text()
	}
	container := c.actuallyWithin(name, c.text("docker_host"), usualDaemon().ReplaceAllString(daemon, ""))
	containerClaims(c, container, setting{argument: "image", normalise: imageName})
}

func podmanContainer(c *call) {
	image := setting{argument: "image", normalise: imageName}
	if !c.flag("image_strict", false) {
		// The module compares only the last part of the name, so an image from another registry is left as it is.
		image.mayBeAlike = func(a, b string) bool { return path.Base(a) == path.Base(b) }
	}
	containerClaims(c, c.within(c.resource("container", strings.TrimSpace(c.text("name"))), ""), image)
}

func containerClaims(c *call, container graph.Resource, image setting) {
	state := c.textOr("state", started)
	if state != graph.Absent {
		c.apart(func(c *call) { c.latestImage(container) })
	}
	if strings.TrimSpace(c.text("name")) == "" || !graph.Known(state) || state == "quadlet" {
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
		c.set(container, image)
	}
	c.repeatsWith("recreate", container, "recreated")
	c.repeatsWith("restart", container, "restarted")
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
