package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var kernelModules = []*Module{
	{Name: "ansible.posix.sysctl", aliases: map[string]string{"key": "name", "val": "value"}, settings: []string{"value"}, claims: sysctlClaims},
	{Name: "ansible.posix.mount", aliases: map[string]string{"name": "path"}, hidden: []string{"opts"}, claims: mountClaims},
	{Name: "community.general.modprobe", claims: modprobeClaims},
	{Name: "community.general.kernel_blacklist", claims: blacklistClaims},
	{Name: "ansible.posix.seboolean", claims: sebooleanClaims},
	{Name: "ansible.posix.selinux", aliases: map[string]string{"conf": "configfile", "file": "configfile"}, claims: selinuxClaims},
}

const sysctlFile = "/etc/sysctl.conf"

func sysctlClaims(c *call) {
	parameter, ok := c.named("sysctl", "name")
	file := c.file(c.textOr("sysctl_file", sysctlFile))
	entry := parameter
	if file.Key != sysctlFile {
		entry.Key = within(entry.Key, file.Key)
	}
	if !ok || !c.state(entry, "is set") {
		return
	}
	value := sysctlValue(c.text("value"))
	if value == "" {
		return
	}
	says := "gets value " + graph.Display(value)
	c.demand("value", parameter, graph.Aspect("value in "+file.Key), value, says)
	c.exists("sysctl_file", file, graph.Present)
	c.editsFile("name", file, parameter.Key+"="+value, "gets "+graph.Display(parameter.Key+"="+value), func(lines []string) []string {
		return withParameter(lines, parameter.Key, value)
	})
	if c.flag("reload", true) || c.flag("sysctl_set", false) {
		c.demand("value", parameter, "live value", value, says)
	}
}

func sysctlValue(written string) string {
	switch written = singleSpaced(written); truth(written) {
	case "true":
		return "1"
	case "false":
		return "0"
	}
	return written
}

// withParameter returns the lines of a sysctl file in which the last word on a parameter is this value.
func withParameter(lines []string, name, value string) []string {
	for i, line := range slices.Backward(lines) {
		if key, old, _ := strings.Cut(line, "="); strings.TrimSpace(key) == name {
			if singleSpaced(old) != value {
				lines[i] = name + "=" + value
			}
			return lines
		}
	}
	return append(lines, name+"="+value)
}

func mountClaims(c *call) {
	mount, ok := c.named("mount", "path")
	if !ok {
		return
	}
	if mount.Key = path.Clean(mount.Key); mount.Key == "none" {
		mount.Key += " from " + c.text("src") // swap areas share this mount point
	}
	entry := mount
	if table := c.textOr("fstab", "/etc/fstab"); table != "/etc/fstab" {
		entry.Key = within(entry.Key, table)
	}
	state := c.text("state")
	switch state {
	case "mounted", "ephemeral":
		c.demand("state", mount, graph.Running, started, "is mounted")
	case "unmounted", graph.Absent:
		c.demand("state", mount, graph.Running, stopped, "is unmounted")
	case "remounted":
		c.repeats("state", mount, "is remounted")
	}
	switch state {
	case graph.Absent, "absent_from_fstab":
		c.presence("state", entry, false, "")
	case "mounted", graph.Present:
		c.presence("state", entry, true, "is listed in fstab")
		c.attribute(entry, "src")
		c.attribute(entry, "fstype")
		// The module compares the options as text. They may hold a password.
		if c.flag("boot", true) {
			c.demand("opts", entry, "options", c.textOr("opts", "defaults"), "gets its options")
		}
	}
}

// kernelModule returns a module by its name, in which the kernel reads a dash as an underscore.
func (c *call) kernelModule(kind string) (graph.Resource, bool) {
	module, ok := c.named(kind, "name")
	module.Key = inKnown(module.Key, func(name string) string { return strings.ReplaceAll(name, "-", "_") })
	return module, ok
}

func modprobeClaims(c *call) {
	module, ok := c.kernelModule("kernel_module")
	if !ok {
		return
	}
	c.apart(func(c *call) { c.state(module, "is loaded") })
	if c.text("persistent") != "disabled" {
		c.attribute(module, "persistent")
	}
}

func blacklistClaims(c *call) {
	if entry, ok := c.named("kernel_blacklist", "name"); ok {
		entry.Key = within(entry.Key, c.text("blacklist_file"))
		c.state(entry, "is added")
	}
}

func sebooleanClaims(c *call) {
	boolean, ok := c.named("seboolean", "name")
	if !ok {
		return
	}
	// A persistent task looks only at the stored value, and any other only at the live one.
	aspect := graph.Aspect("live value")
	if c.flag("persistent", false) {
		aspect = "stored value"
	}
	c.toggle(boolean, aspect, "state", "is switched on", "is switched off")
}

func selinuxClaims(c *call) {
	config := c.resource("selinux", c.textOr("configfile", "/etc/selinux/config"))
	c.attribute(config, "state")
	c.attribute(config, "policy")
}
