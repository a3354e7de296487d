package modules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var kernelModules = []*Module{
	{
		Name: "ansible.posix.sysctl", shows: "name state value sysctl_file",
		manages: entry{kind: "sysctl", name: "name", more: sysctlClaims}, identity: "name sysctl_file",
	},
	{
		Name: "ansible.posix.mount", traits: graph.HoldsData, shows: "path src state backup fstab fstype", secrets: "opts",
		manages: entry{kind: "mount", name: "path", more: mountClaims}, identity: "path fstab",
	},
	{Name: "community.general.modprobe", shows: "name state persistent", manages: entry{kind: "kernel_module", name: "name", more: modprobeClaims}, identity: "name"},
	{
		Name: "community.general.kernel_blacklist", shows: "name state blacklist_file", identity: "name blacklist_file",
		manages: entry{kind: "kernel_blacklist", name: "name", place: "blacklist_file", created: "is added"},
	},
	{Name: "ansible.posix.seboolean", shows: "name state persistent", manages: entry{kind: "seboolean", name: "name", more: sebooleanClaims}},
	{
		Name: "ansible.posix.selinux", shows: "state policy configfile",
		manages: entry{kind: "selinux", name: "configfile", defaultName: "/etc/selinux/config", settings: []setting{{argument: "state"}, {argument: "policy"}}},
	},
}

const sysctlFile = "/etc/sysctl.conf"

func sysctlClaims(c *call, parameter graph.Resource) {
	file := c.file(c.textOr("sysctl_file", sysctlFile))
	entry := c.within(parameter, unusual(file.Key, sysctlFile))
	line := entryLine{own: `^\s*` + quoted(parameter.Key) + `\s*=`}
	if !c.state(entry, "is set") {
		if c.text("state") == graph.Absent {
			c.keepsLine("name", file, line, "has "+graph.Display(parameter.Key)+" removed")
		}
		return
	}
	value := singleSpaced(c.text("value"))
	value = cmp.Or(map[string]string{"true": "1", "false": "0"}[truth(value)], value)
	if value == "" {
		return
	}
	says := "gets value " + graph.Display(value)
	c.demand("value", parameter, graph.Aspect("value in "+file.Key), value, says)
	c.exists("sysctl_file", file, graph.Present)
	c.editsFile("name", file, parameter.Key+"="+value, "gets "+graph.Display(parameter.Key+"="+value), func(lines []string) []string {
		return withParameter(lines, parameter.Key, value)
	}).Changes = needing(matchingLater(line.own + `\s*` + columns(strings.Fields(value)...) + `\s*$`))
	if c.flag("reload", true) || c.flag("sysctl_set", false) {
		c.demand("value", parameter, "live value", value, says)
	}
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

func mountClaims(c *call, mount graph.Resource) {
	if mount.Key = path.Clean(mount.Key); mount.Key == "none" {
		mount.Key += " from " + c.text("src") // swap areas share this mount point
	}
	entry := c.within(mount, unusual(c.text("fstab"), "/etc/fstab"))
	state := c.text("state")
	switch state {
	case "mounted", "ephemeral":
		c.running(mount, true, "is mounted")
	case "unmounted", graph.Absent:
		c.running(mount, false, "is unmounted")
	case "remounted":
		c.repeats("state", mount, state)
	}
	switch state {
	case graph.Absent, "absent_from_fstab":
		c.presence("state", entry, false, "")
		c.fstabLine(false)
	case "mounted", graph.Present:
		c.presence("state", entry, true, "is listed in fstab")
		c.set(entry, setting{argument: "src"}, setting{argument: "fstype"})
		// The module compares the options as text. They may hold a password.
		if c.flag("boot", true) {
			c.demand("opts", entry, "options", c.textOr("opts", "defaults"), "gets its options")
		}
		c.fstabLine(true)
	}
}

var fstabEscapes = strings.NewReplacer(`\`, `\134`, " ", `\040`, "&", `\046`)

func (c *call) fstabLine(isPresent bool) {
	field := func(argument, fallback string) string {
		return graph.MapKnown(c.textOr(argument, fallback), fstabEscapes.Replace)
	}
	file, src, point := c.file(c.textOr("fstab", "/etc/fstab")), field("src", ""), field("path", "")
	line := entryLine{own: `^\s*[^#\s]\S*\s+` + quoted(point) + `\s`}
	if point == "none" && src != "" {
		line.own = `^\s*` + columns(src, point) + `\s`
	}
	if !isPresent {
		line.own += `\s*(?:\S+\s+){3}\S+\s*$` // the module removes only lines with all six fields
		c.keepsLine("path", file, line, "has the entry for "+graph.Display(point)+" removed")
		return
	}
	fields := []string{src, point, field("fstype", ""), field("opts", "defaults"), field("dump", "0"), field("passno", "0")}
	line.text, line.settled = strings.Join(fields, " "), `^\s*`+columns(fields...)+`\s*(?:#|$)`
	if !c.flag("boot", true) {
		line.settled = `^\s*` + columns(fields[:3]...) + `\s` // the module adds noauto
	}
	c.keepsLine("path", file, line, "gets the entry for "+graph.Display(point))
}

func modprobeClaims(c *call, module graph.Resource) {
	// The kernel reads a dash as an underscore.
	module.Key = graph.MapKnown(module.Key, func(name string) string { return strings.ReplaceAll(name, "-", "_") })
	c.apart(func(c *call) { c.state(module, "is loaded") })
	if c.text("persistent") != "disabled" {
		c.set(module, setting{argument: "persistent"})
	}
}

func sebooleanClaims(c *call, boolean graph.Resource) {
	// A persistent task looks only at the stored value, and any other only at the live one.
	aspect := graph.Aspect("live value")
	if c.flag("persistent", false) {
		aspect = "stored value"
	}
	setting{argument: "state", on: "is switched on", off: "is switched off"}.claim(c, boolean, aspect)
}
