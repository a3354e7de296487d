package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// distributions gives the os_family of each, after ansible-core's facts/system/distribution.py.
var distributions = map[string]string{
	"Debian": "Debian", "Ubuntu": "Debian", "Raspbian": "Debian", "Devuan": "Debian", "Kali": "Debian",
	"Linux Mint": "Debian", "Pop!_OS": "Debian",
	"RedHat": "RedHat", "CentOS": "RedHat", "Fedora": "RedHat", "Rocky": "RedHat", "AlmaLinux": "RedHat",
	"Amazon": "RedHat", "OracleLinux": "RedHat", "Scientific": "RedHat", "CloudLinux": "RedHat", "openEuler": "RedHat",
	"SLES": "Suse", "openSUSE Leap": "Suse", "openSUSE Tumbleweed": "Suse", "openSUSE": "Suse",
	"Archlinux": "Archlinux", "Manjaro": "Archlinux", "Alpine": "Alpine", "Gentoo": "Gentoo", "Flatcar": "Flatcar",
	"ClearLinux": "ClearLinux", "Slackware": "Slackware", "Void": "Void",
	"FreeBSD": "FreeBSD", "OpenBSD": "OpenBSD", "NetBSD": "NetBSD", "MacOSX": "Darwin", "Solaris": "Solaris",
	"SmartOS": "Solaris", "AIX": "AIX", "Windows": "Windows",
}

var packageManagers = map[string]string{
	"apt": "Debian", "dnf": "RedHat", "dnf5": "RedHat", "yum": "RedHat", "zypper": "Suse", "pacman": "Archlinux",
	"apk": "Alpine", "portage": "Gentoo", "pkgng": "FreeBSD", "openbsd_pkg": "OpenBSD", "homebrew": "Darwin",
}

// A platformFact has a few usual values. Only those pick a file by name, so that "{{ ansible_os_family }}.yml" never
// stands for install.yml.
type platformFact struct {
	value *jinja.Unknown
	usual []string
}

var osFamily = jinja.NewUnknown(graph.Input, "ansible_os_family")

var platformFacts = map[string]platformFact{
	"os_family":    {osFamily, slices.Collect(maps.Values(distributions))},
	"distribution": impliesFamily("ansible_distribution", distributions),
	"pkg_mgr":      impliesFamily("ansible_pkg_mgr", packageManagers),
	"system": {
		jinja.NewUnknown(graph.Input, "ansible_system"),
		[]string{"Linux", "Darwin", "FreeBSD", "OpenBSD", "NetBSD", "SunOS", "AIX", "Win32NT"},
	},
	"service_mgr": {
		jinja.NewUnknown(graph.Input, "ansible_service_mgr"),
		[]string{"systemd", "sysvinit", "upstart", "openrc", "launchd", "runit", "bsdinit"},
	},
}

// impliesFamily ties a fact to os_family, so that Ubuntu meets Debian and excludes RedHat.
func impliesFamily(name string, families map[string]string) platformFact {
	value := jinja.NewUnknown(graph.Input, name)
	conditions := map[string]*graph.Condition{}
	for constant, family := range families {
		conditions[strings.ToLower(constant)] = graph.And(graph.Equals(value.Symbol, constant), graph.Equals(osFamily.Symbol, family))
	}
	value.Equals = func(constant string) *graph.Condition {
		if condition, ok := conditions[strings.ToLower(constant)]; ok {
			return condition
		}
		return graph.Equals(value.Symbol, constant)
	}
	return platformFact{value, slices.Collect(maps.Keys(families))}
}

// platformFactBehind returns the fact that a symbol stands for, also through filters such as lower.
func platformFactBehind(symbol string) (platformFact, bool) {
	name := strings.TrimPrefix(graph.Display(symbol), "{{ ansible_")
	name, _, _ = strings.Cut(strings.TrimSuffix(name, " }}"), "|")
	fact, ok := platformFacts[strings.TrimRight(name, "_")]
	return fact, ok
}

var gatheredFacts = func() *jinja.Unknown {
	all := jinja.NewUnknown(graph.Input, "ansible_facts")
	all.Field = byName(func(name string) jinja.Value { return gatheredFact(strings.TrimPrefix(name, "ansible_")) })
	return all
}()

// gatheredFact returns a fact by its name in ansible_facts.
func gatheredFact(name string) jinja.Value {
	if fact, ok := platformFacts[name]; ok {
		return fact.value
	}
	switch name {
	case "date_time":
		return dateTime
	case "local", "packages", "services", "mounts", "selinux", "apparmor", "memfree_mb", "uptime_seconds",
		"getent_passwd", "getent_group", "getent_shadow", "loop", "failed_task", "failed_result":
		// Playbooks change these, so a test of one is a guard and not a property of the host.
		value := jinja.NewUnknown(graph.Observed, "ansible_"+name)
		value.MaybeUndefined = true
		return value
	}
	value := jinja.NewUnknown(graph.Input, "ansible_"+name)
	// Connection variables share the prefix, and so do facts that only some hosts have.
	value.MaybeUndefined = !slices.Contains(alwaysGathered, name)
	return value
}

var alwaysGathered = []string{
	"architecture", "distribution_major_version", "distribution_release", "distribution_version", "env", "fqdn", "hostname",
	"kernel", "machine", "memtotal_mb", "nodename", "play_batch", "play_hosts", "play_hosts_all", "processor_vcpus",
	"python", "python_version", "user_dir", "user_id", "version",
}

var dateTime = func() *jinja.Unknown {
	all := jinja.NewUnknown(graph.Observed, "ansible_date_time")
	all.Field = func(key jinja.Value) (jinja.Value, bool) {
		field := jinja.Text(key)
		ticks := field == "time" || field == "second" || strings.HasPrefix(field, "epoch") || strings.HasPrefix(field, "iso8601")
		return jinja.NewUnknown(graph.Volatile, "ansible_date_time."+field), ticks
	}
	return all
}()
