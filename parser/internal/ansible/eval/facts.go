package eval

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

var osFamily = graph.Symbol(graph.Input, "ansible_os_family")

// OffWindows is the condition that a host is not a Windows one.
var OffWindows = graph.Not(graph.Equals(osFamily, "Windows"))

var platforms parallel.Memo[string, *graph.Condition]

// OnPlatform returns the condition that a host is of one of the families that modules.Platforms gave.
func OnPlatform(families []string) *graph.Condition {
	if families[0] == modules.NotWindows {
		return OffWindows
	}
	return platforms.Get(families[0], func() *graph.Condition {
		some := graph.Never
		for _, family := range families {
			some = graph.Or(some, graph.Equals(osFamily, family))
		}
		return some
	})
}

// platformFactBehind returns the fact that a symbol stands for, also through filters such as lower, and its usual values.
// Only those pick a file by name, so that "{{ ansible_os_family }}.yml" never stands for install.yml.
func platformFactBehind(symbol string) (fact string, usual []string) {
	name, _, _ := strings.Cut(graph.NameOf(symbol), "|")
	name = strings.TrimRight(name, "_")
	return graph.Symbol(graph.Input, name), graph.UsualValues(name)
}

// NamesPlatform reports whether a part of a text is a fact such as os_family.
func NamesPlatform(text string) bool {
	for piece, variability := range graph.Pieces(text) {
		if variability != graph.Constant && strings.HasPrefix(graph.NameOf(piece), "ansible_") {
			return true
		}
	}
	return false
}

var gatheredFacts = func() *jinja.Unknown {
	all := jinja.NewUnknown(graph.Input, "ansible_facts")
	all.Field = byName(func(name string) jinja.Value { return gatheredFact(strings.TrimPrefix(name, "ansible_")) })
	return all
}()

// gatheredFact returns a fact by its name in ansible_facts.
func gatheredFact(name string) jinja.Value {
	switch {
	case name == "date_time":
		return dateTime
	case slices.Contains(changingFacts, name) || strings.HasPrefix(name, "getent_"):
		// Playbooks change these, so a test of one is a guard and not a property of the host.
		variability := graph.Observed
		if name == "local" {
			variability = graph.Found
		}
		value := jinja.NewUnknown(variability, "ansible_"+name)
		value.MaybeUndefined = true
		return value
	}
	value := jinja.NewUnknown(graph.Input, "ansible_"+name)
	// Connection variables share the prefix, and so do facts that only some hosts have.
	value.MaybeUndefined = !slices.Contains(alwaysGathered, name)
	return value
}

var changingFacts = strings.Fields(`local packages services mounts mount_points aggregate_mounts tcp_listen udp_listen selinux
	selinux_python_present apparmor fips cmdline proc_cmdline devices device_links lvm zfs_datasets zfs_pools interfaces dns
	swaptotal_mb swapfree_mb memfree_mb loadavg uptime_seconds loop failed_task failed_result`)

var alwaysGathered = []string{
	"os_family", "distribution", "pkg_mgr", "system", "service_mgr",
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
