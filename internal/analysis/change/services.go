package change

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

const (
	serviceKind = "service"
	packageKind = "package"
)

// IsRunning reports whether a claim starts or enables a service. One that its task also creates goes with that claim.
func IsRunning(claim *graph.Claim) bool {
	isOn := claim.Aspect == graph.Running && claim.Demand.Is("started") || claim.Aspect == "enabled" && claim.Demand.Is("true")
	return isOn && claim.Owner.Module.Has(graph.RunsService) && !slices.ContainsFunc(claim.Owner.Claims, func(own *graph.Claim) bool {
		return own.Aspect == graph.Exists && own.Resource == claim.Resource
	})
}

// stops reports whether a claim stops a service that its task does not also enable.
func stops(claim *graph.Claim) bool {
	return claim.Aspect == graph.Running && claim.Demand.Is("stopped") && claim.Owner.Module.Has(graph.RunsService) &&
		!slices.ContainsFunc(claim.Owner.Claims, IsRunning)
}

// These come with a minimal Debian or Fedora, or keep a host reachable.
var systemServices = strings.Fields(`apparmor atd auditd chrony chronyd cron crond dbus firewalld fstrim getty ip6tables iptables irqbalance
	logrotate netfilter-persistent network networking NetworkManager nftables ntp ntpd polkit procps rsyslog ssh sshd systemd tuned udev ufw
	unattended-upgrades winrm`)

func isSystemService(key string) bool {
	name := programOf(key)
	return slices.Contains(systemServices, name) || strings.HasPrefix(name, "systemd-")
}

// programOf returns a service's name without its user, its instance and its type of unit.
func programOf(key string) string {
	name, _, _ := strings.Cut(key, " ")
	name, _, _ = strings.Cut(name, "@")
	for _, suffix := range []string{".service", ".timer", ".socket", ".path", ".target"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

var unitFolders = strings.Fields(`/etc/systemd/system /lib/systemd/system /usr/lib/systemd/system /usr/local/lib/systemd/system
	/etc/systemd/user /usr/lib/systemd/user /etc/init.d /etc/rc.d/init.d /etc/rc.d /usr/local/etc/rc.d`)

// unitFiles returns the paths at which a service may be defined.
func unitFiles(service graph.Resource) (files []graph.Resource) {
	unit, user, isUsers := strings.Cut(service.Key, " of ")
	names := []string{unit, unit + ".service"}
	if program, instance, isInstance := strings.Cut(unit, "@"); isInstance {
		names = append(names, program+"@.service", program+"@"+path.Ext(instance))
	}
	paths := []string{"/etc/init/" + unit + ".conf", "/etc/supervisor/conf.d/" + unit + ".conf", "/etc/supervisord.d/" + unit + ".ini"}
	folders := unitFolders
	if isUsers {
		folders = append(slices.Clip(folders), "~"+user+"/.config/systemd/user", "/home/"+user+"/.config/systemd/user")
	}
	for _, folder := range folders {
		for _, name := range names {
			paths = append(paths, folder+"/"+name)
		}
	}
	for _, file := range paths {
		files = append(files, graph.Resource{Kind: graph.FileKind, Key: file})
	}
	return files
}

// mayBring reports whether a package is named like a service, as docker-ce is like docker.
func mayBring(pkg, service graph.Resource) bool {
	name, program := strings.TrimRight(pkg.Key, "0123456789.-"), strings.TrimSuffix(programOf(service.Key), "d")
	return min(len(name), len(program)) > 2 && (strings.HasPrefix(name, program) || strings.HasPrefix(program, name))
}

// isServiceKept reports whether something still restarts a service, or manages what it is made of. Removing a package
// stops its services, and removing a unit's file does not.
func (q *inquiry) isServiceKept() bool {
	service, program := unscoped(q.old.Resource), programOf(q.old.Resource.Key)
	stays := func(next *graph.Claim) bool { return !next.Removes() }
	if q.someTask(q.restarting[service], anything) || q.someTask(q.silent, func(next *graph.Owner) bool {
		return (mentions(next, "systemctl") || mentions(next, "service")) && (mentions(next, service.Key) || mentions(next, service.Key+".service"))
	}) {
		return true
	}
	// One instance of a template says nothing of another.
	isInstance := strings.Contains(service.Key, "@")
	for _, file := range unitFiles(service) {
		if !strings.Contains(file.Key, "@.") && q.some(q.on[file], stays) {
			return true
		}
	}
	if q.definedUnit(q.old) {
		return false
	}
	installed := packagesOf(q.old.Owner)
	return q.some(q.packages, func(next *graph.Claim) bool {
		return (!isInstance || next.Removes()) && (mayBring(next.Resource, service) || installed[next.Resource.Key] && next.Owner.Unit == q.old.Owner.Unit)
	}) || !isInstance && q.some(q.using[graph.Resource{Kind: graph.FileKind, Key: "/etc/" + program}], anything)
}

// definedUnit reports whether the revision wrote the file that defines a service.
func (d *Diff) definedUnit(service *graph.Claim) bool {
	written := d.claimsThrough(service.Owner.Run.Entry)
	return slices.ContainsFunc(unitFiles(service.Resource), func(file graph.Resource) bool {
		return slices.ContainsFunc(written[file.Key], func(claim *graph.Claim) bool { return claim.Aspect == graph.Exists && !claim.Removes() })
	})
}

// brought reports whether a service is the revision's own: it wrote the unit, or installed a package of that name.
func (d *Diff) brought(service *graph.Claim) bool {
	for claim := range service.Owner.Run.Claims() {
		if claim.Resource.Kind == packageKind && !claim.Removes() && mayBring(claim.Resource, service.Resource) {
			return true
		}
	}
	return d.definedUnit(service)
}

// packagesOf returns the packages that a task's role installs.
func packagesOf(task *graph.Owner) map[string]bool {
	names := map[string]bool{}
	for claim := range task.Run.Claims() {
		if claim.Resource.Kind == packageKind && task.Role != "" && claim.Owner.Role == task.Role && !claim.Removes() {
			names[claim.Resource.Key] = true
		}
	}
	return names
}

// mentions reports whether a word stands by itself in one of a task's arguments.
func mentions(task *graph.Owner, word string) bool {
	for _, arg := range task.Args {
		for text := range arg.Value.Texts() {
			if strings.Contains(text, word) && slices.Contains(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n,;'\"", r) }), word) {
				return true
			}
		}
	}
	return false
}
