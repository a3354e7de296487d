package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// leftBy returns the claims by which a run puts something of its own on a host for good.
func leftBy(run *graph.Run) []*graph.Claim {
	var left []*graph.Claim
	removed, whole, packages := map[graph.Resource]bool{}, map[graph.Resource]bool{}, map[string]bool{}
	for _, owner := range slices.Backward(run.Owners) {
		for _, claim := range owner.Claims {
			switch {
			case claim.Resource.Kind == "package" && !removes(claim):
				packages[claim.Resource.Key] = true
			case writesWhole(claim):
				whole[claim.Resource] = true
			}
			if removes(claim) {
				removed[claim.Resource] = true
			} else if !owner.Handler && claim.When != graph.Never && creates(claim) && !isRemovedWith(claim.Resource, removed) {
				left = append(left, claim)
			}
		}
	}
	slices.Reverse(left)
	return slices.DeleteFunc(left, func(claim *graph.Claim) bool {
		if claim.Edit != nil {
			return whole[claim.Resource]
		}
		return belongsToSystem(claim.Resource, packages)
	})
}

func removes(claim *graph.Claim) bool {
	return claim.Purge == nil && claim.Demand.Is(graph.Absent) && (claim.Aspect == graph.Exists || claim.Aspect == graph.Removal)
}

func writesWhole(claim *graph.Claim) bool { return claim.Aspect == graph.Content && claim.Edit == nil }

func isRemovedWith(resource graph.Resource, removed map[graph.Resource]bool) bool {
	for folder := range foldersAbove(resource) {
		if removed[folder] {
			return true
		}
	}
	return removed[resource]
}

// fileMakers are the modules whose file is their own. Others create one only to put an entry into it.
var fileMakers = []string{"file", "copy", "template", "assemble", "get_url", "git"}

// loginUser is unknown, but is one user in every state of the project. It names the usual crontab and home folder.
var loginUser = graph.Symbol(graph.Input, "ansible_user")

func mayCreate(claim *graph.Claim) bool {
	return claim.Edit == nil && claim.Aspect == graph.Exists || claim.Edit != nil && claim.Aspect == graph.Content
}

func creates(claim *graph.Claim) bool {
	key, isFile := claim.Resource.Key, claim.Resource.Kind == graph.FileKind
	switch {
	case !mayCreate(claim) || claim.Purge != nil || !graph.Known(strings.ReplaceAll(key, loginUser, "")) || isFile && isScratch(key):
		return false
	case claim.Edit != nil:
		return addedText(claim) != ""
	}
	return !isFile || slices.Contains(fileMakers, moduleOf(claim.Owner))
}

// addedText returns what a line, a block or an option makes of an empty file, where the entry can be told again.
func addedText(claim *graph.Claim) string {
	if claim.Edit == nil {
		return ""
	}
	args := claim.Owner.Args
	isKnown := func(name string) bool { return args[name].Value.Variability() == graph.Constant }
	switch moduleOf(claim.Owner) {
	case "lineinfile":
		if !isKnown("line") {
			return ""
		}
	case "blockinfile":
		if !isKnown("marker") || !isKnown("marker_begin") || !isKnown("marker_end") {
			return ""
		}
	case "ini_file":
		if !isKnown("section") || !isKnown("option") || !args["option"].Value.IsSet() {
			return ""
		}
	default:
		return ""
	}
	text, _ := applied(claim, "")
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return text
}

func applied(edit *graph.Claim, text string) (string, bool) {
	state, ok := edit.Edit.Apply(graph.Text(text))
	if !ok {
		return "", false
	}
	return state.Text()
}

// These follow the Filesystem Hierarchy Standard 3.0 and the base packages of Debian and Fedora.
var (
	scratchFolders = []string{"/tmp", "/var/tmp", "/run", "/var/run", "/var/lock", "/var/cache", "/dev", "/proc", "/sys", graph.ProjectDir}
	systemPaths    = strings.Fields(`
		/ /bin /boot /etc /home /lib /lib64 /media /mnt /opt /root /sbin /srv /usr /var
		/usr/bin /usr/sbin /usr/lib /usr/libexec /usr/share /usr/src /usr/share/keyrings /usr/share/ca-certificates
		/usr/local /usr/local/bin /usr/local/sbin /usr/local/etc /usr/local/lib /usr/local/share /usr/local/src
		/usr/local/share/ca-certificates /lib/systemd/system /usr/lib/systemd/system
		/var/backups /var/lib /var/local /var/log /var/mail /var/opt /var/spool /var/www /var/www/html
		/etc/apt /etc/apt/apt.conf.d /etc/apt/keyrings /etc/apt/preferences.d /etc/apt/sources.list.d /etc/apt/trusted.gpg.d
		/etc/bash_completion.d /etc/cron.d /etc/cron.daily /etc/cron.hourly /etc/cron.monthly /etc/cron.weekly /etc/default
		/etc/init.d /etc/logrotate.d /etc/modprobe.d /etc/modules-load.d /etc/pki /etc/profile.d /etc/rsyslog.d /etc/security
		/etc/security/limits.d /etc/skel /etc/ssh /etc/ssh/sshd_config.d /etc/ssl /etc/ssl/certs /etc/ssl/private /etc/sudoers.d
		/etc/sysconfig /etc/sysctl.d /etc/systemd /etc/systemd/system /etc/tmpfiles.d /etc/udev/rules.d /etc/yum.repos.d
		/etc/aliases /etc/apt/sources.list /etc/bash.bashrc /etc/bashrc /etc/crontab /etc/default/grub /etc/default/locale
		/etc/dnf/dnf.conf /etc/environment /etc/fstab /etc/group /etc/hostname /etc/hosts /etc/localtime /etc/login.defs
		/etc/logrotate.conf /etc/nsswitch.conf /etc/passwd /etc/profile /etc/resolv.conf /etc/rsyslog.conf
		/etc/security/limits.conf /etc/ssh/ssh_config /etc/ssh/sshd_config /etc/sudoers /etc/sysctl.conf
		/etc/systemd/journald.conf /etc/systemd/resolved.conf /etc/systemd/timesyncd.conf /etc/timezone /etc/yum.conf`)
	systemAccounts = strings.Fields("root adm admin daemon nobody nogroup staff sudo users wheel www-data")
)

// isScratch also holds for a relative path, which has no one place.
func isScratch(file string) bool {
	return !path.IsAbs(file) && !strings.HasPrefix(file, "~") ||
		slices.ContainsFunc(scratchFolders, func(folder string) bool { return file == folder || strings.HasPrefix(file, folder+"/") })
}

// belongsToSystem reports whether something would be there without the task, so that removing it would do harm.
func belongsToSystem(resource graph.Resource, packages map[string]bool) bool {
	switch resource.Kind {
	case "user", "group":
		return slices.Contains(systemAccounts, resource.Key) || resource.Key == loginUser || packages[resource.Key]
	case graph.FileKind:
		name := strings.TrimSuffix(path.Base(resource.Key), ".conf")
		folders := []string{"/etc", "/etc/" + name, "/etc/default", "/etc/sysconfig", "/var/lib", "/var/log"}
		isHome := resource.Key[0] == '~' && !strings.Contains(resource.Key, "/") || path.Dir(resource.Key) == "/home"
		return isHome || path.Base(resource.Key) == ".ssh" || slices.Contains(systemPaths, resource.Key) ||
			packages[name] && slices.Contains(folders, path.Dir(resource.Key))
	}
	return false
}
