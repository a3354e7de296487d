package modules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// onDaemon completes the record of a module that speaks to a Docker daemon.
func onDaemon(m Module) *Module {
	if !m.needsCollection {
		m.redirects = []string{"community.general." + m.Name}
	}
	m.Name, m.formerly = "community.docker."+m.Name, "ssl_version "+m.formerly
	m.FromEnvironment = map[string]string{"DOCKER_HOST": "docker_host"}
	m.selects = slices.Concat(m.selects, []selector{
		{by: "docker_host", spell: func(daemon string) string { return usualDaemon().ReplaceAllString(daemon, "") }},
		{by: "$DOCKER_HOST", isLoose: true},
	})
	return &m
}

// byContext is for the modules that run the docker command.
var byContext = []selector{{by: "cli_context=default $DOCKER_CONTEXT", isLoose: true}}

// engineModules manage what container engines and hypervisors keep besides containers.
var engineModules = []*Module{
	onDaemon(Module{Name: "docker_image", identity: "name tag", shows: "name tag state source", secrets: "build", manages: images(func(c *call) string {
		if c.text("source") == "pull" && isYes(c.text("force_source")) {
			return "force_source"
		}
		return ""
	})}),
	onDaemon(Module{Name: "docker_image_pull", needsCollection: true, shows: "name tag pull", manages: images(func(c *call) string {
		if c.textOr("pull", "always") == "always" {
			return "name"
		}
		return ""
	}), identity: "name tag", removedWith: "community.docker.docker_image"}),
	onDaemon(Module{
		Name: "docker_image_build", needsCollection: true, shows: "name tag rebuild", secrets: "args secrets", selects: byContext,
		manages: images(nil), identity: "name tag", removedWith: "community.docker.docker_image",
	}),
	onDaemon(Module{
		Name: "docker_volume", traits: graph.HoldsData, aliases: calledName("volume_name"), secrets: "driver_options",
		manages: entry{kind: "container_volume", name: "name", created: "is created", forcedBy: "recreate=always", forced: "emptied and recreated"},
	}),
	onDaemon(Module{
		Name: "docker_plugin", needsCollection: true, secrets: "plugin_options", selects: []selector{{by: "alias"}}, manages: entry{
			kind: "docker_plugin", name: "plugin_name", created: "is installed",
			states: states{usual: graph.Present, present: "present enable", absent: graph.Absent, started: "enable", stopped: "disable"},
		},
	}),
	onDaemon(Module{Name: "docker_secret", secrets: "data", manages: swarmData("docker_secret")}),
	onDaemon(Module{Name: "docker_config", content: "data", manages: swarmData("docker_config")}),
	onDaemon(Module{
		Name: "docker_swarm_service", shows: "image", secrets: "env", manages: entry{
			kind: "docker_service", name: "name", created: "is created", forcedBy: "force_update", forced: "updated",
			settings: []setting{{argument: "image", normalise: imageName}},
		},
	}),
	onDaemon(Module{Name: "docker_stack", underCheck: Skips, secrets: "compose", selects: byContext, manages: entry{kind: "docker_stack", name: "name", created: "is deployed"}}),
	onDaemon(Module{
		Name: "docker_compose_v2", identity: "project_src project_name", needsCollection: true, shows: "project_name project_src state", secrets: "definition",
		selects: []selector{byContext[0], {by: "files services profiles $COMPOSE_PROJECT_NAME", isLoose: true}}, manages: custom(composeClaims),
	}),
	{Name: "containers.podman.podman_image", identity: "name tag", shows: "name tag state", secrets: "password build", manages: images(func(c *call) string {
		if isYes(c.text("force")) && c.flag("pull", true) && !c.has("path") && !c.has("build") && !c.flag("push", false) {
			return "force"
		}
		return ""
	})},
	{Name: "containers.podman.podman_volume", traits: graph.HoldsData, underCheck: Skips, needsCollection: true, secrets: "options", manages: recreatable("container_volume")},
	{Name: "containers.podman.podman_network", underCheck: Skips, needsCollection: true, manages: recreatable("podman_network")},
	{
		Name: "containers.podman.podman_secret", underCheck: Skips, needsCollection: true, secrets: "data",
		manages: entry{kind: "podman_secret", name: "name", created: "is created", forcedBy: "force", forced: "recreated"},
	},
	{Name: "containers.podman.podman_pod", underCheck: Skips, needsCollection: true, manages: entry{
		kind: "podman_pod", name: "name", created: "is created", forcedBy: "recreate", forced: "recreated", states: states{
			usual: "created", present: "created started stopped", absent: graph.Absent, started: started, stopped: "stopped killed", repeated: "restarted",
		},
	}},
	{Name: "community.libvirt.virt_net", manages: libvirtObject("libvirt_network")},
	{Name: "community.libvirt.virt_pool", traits: graph.HoldsData, manages: libvirtObject("libvirt_pool")},
}

func swarmData(kind string) entry { return entry{kind: kind, name: "name", created: "is created"} }

func recreatable(kind string) entry {
	return entry{kind: kind, name: "name", created: "is created", forcedBy: "recreate", forced: "recreated"}
}

func libvirtObject(kind string) entry {
	return entry{kind: kind, name: "name", created: "is defined", unless: "command", states: states{
		present: graph.Present, absent: "absent undefined", started: "active", stopped: "inactive",
	}}
}

// images is the shape of a module that gets an image. pullsAgain, if set, returns the argument that makes it ask the
// registry on every run, or "".
func images(pullsAgain func(*call) string) custom {
	return func(c *call) {
		name := c.text("name")
		if name == "" || commitID().MatchString(name) {
			return
		}
		// A name that ends in a symbol may hold the tag.
		if last := opaque(name[strings.LastIndexByte(name, '/')+1:]); !strings.ContainsAny(last, ":@") && (c.has("tag") || !strings.HasSuffix(last, "\uFFFC")) {
			name += ":" + c.textOr("tag", graph.Latest)
		}
		image := c.resource("image", strings.TrimPrefix(strings.TrimPrefix(name, "docker.io/"), "library/"))
		if !c.state(image, "is fetched") || pullsAgain == nil || !strings.HasSuffix(name, ":latest") {
			return
		}
		if argument := pullsAgain(c); argument != "" {
			c.latest(argument, image, "is pulled in its newest version")
		}
	}
}

func composeClaims(c *call) {
	name := c.text("project_name")
	if folder, ok := c.path("project_src"); ok && name == "" {
		name = folder.Key
	}
	if name != "" {
		entry{kind: "compose_project", created: "is brought up", forcedBy: "recreate=always", forced: "recreated", states: states{
			usual: graph.Present, present: "present stopped", absent: graph.Absent, started: graph.Present, stopped: stopped, repeated: "restarted",
		}}.claimNamed(c, name)
	}
}
