package change

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// leftBy returns the claims by which a run puts something of its own on a host for good.
func leftBy(run *graph.Run) []*graph.Claim {
	var left []*graph.Claim
	removed, whole, packages := claimsOn{}, claimsOn{}, map[string]bool{}
	for _, owner := range slices.Backward(run.Owners) {
		for _, claim := range owner.Claims {
			switch {
			case claim.Resource.Kind == "package" && !claim.Removes():
				packages[claim.Resource.Key] = true
			case writesWhole(claim):
				whole[claim.Resource] = append(whole[claim.Resource], claim)
			}
			if claim.Removes() || stops(claim) {
				removed[claim.Resource] = append(removed[claim.Resource], claim)
			} else if !owner.Handler && !owner.InOthersSetup && everMade(claim) != graph.Never && creates(claim) && !isRemovedWith(claim, removed) {
				left = append(left, claim)
			}
		}
	}
	slices.Reverse(left)
	return slices.DeleteFunc(left, func(claim *graph.Claim) bool {
		if claim.Edit != nil && claim.Aspect == graph.Content {
			return whole.has(claim.Resource, claim)
		}
		return belongsToSystem(claim.Resource, packages) || adjustsLogin(claim)
	})
}

// adjustsLogin reports whether a task only gives a key pair or more groups to an account that plays log in as.
func adjustsLogin(claim *graph.Claim) bool {
	if claim.Resource.Kind != "user" || claim.Aspect != graph.Exists {
		return false
	}
	play, adjusts := claim.Owner.Innermost(graph.PlayStep), false
	for name, arg := range claim.Owner.Args {
		if name == "append" || name == "groups" || strings.Contains(name, "ssh_key") {
			adjusts = true
		} else if name != "name" && arg.At.File != nil {
			return false
		}
	}
	return adjusts && (slices.Contains(usualLogins, claim.Resource.Key) || play != nil && play.Connection != nil && play.Connection.User == claim.Resource.Key)
}

func writesWhole(claim *graph.Claim) bool { return claim.Aspect == graph.Content && claim.Edit == nil }

type claimsOn map[graph.Resource][]*graph.Claim

// has reports whether a resource has a claim that may be made together with another.
func (c claimsOn) has(resource graph.Resource, other *graph.Claim) bool {
	return slices.ContainsFunc(c[resource], func(claim *graph.Claim) bool { return mayGoWith(claim, other) })
}

// mayGoWith reports whether a claim may be made where another is, on a settled host or on the way there. A role's
// uninstall branch does not go with its install.
func mayGoWith(claim, other *graph.Claim) bool {
	setup, owner := other.Owner.Setup, claim.Owner
	isOn := owner.There(setup, graph.Always) != graph.Never || claim.When == graph.Never && slices.Equal(owner.Setup, setup)
	return isOn && !claim.FirstRun.In(setup.With(owner.Setup)).Excludes(other.FirstRun.In(setup))
}

func isRemovedWith(claim *graph.Claim, removed claimsOn) bool {
	for folder := range claim.Resource.Parents() {
		if removed.has(folder, claim) {
			return true
		}
	}
	return removed.has(claim.Resource, claim)
}

func mayCreate(claim *graph.Claim) bool {
	return claim.Edit == nil && claim.Aspect == graph.Exists && !claim.Removes() || claim.Edit != nil && claim.Aspect == graph.Content ||
		IsRunning(claim) || appendsMembers(claim)
}

func creates(claim *graph.Claim) bool {
	key, isFile := claim.Resource.Key, claim.Resource.Kind == graph.FileKind
	switch {
	case !mayCreate(claim) || claim.Purge != nil || !isLasting(key) && !isLookedUp(claim) || isFile && isScratch(key):
		return false
	case claim.Aspect == graph.Content:
		return addedText(claim) != ""
	case claim.Demand.Is("directory") && graph.ReplaceSymbols(key, "") == "":
		return false // it may be any folder, and most hold something else
	}
	return !isFile || claim.Owner.Module.Has(graph.OwnsFile)
}

// isLasting reports whether a name is the same on each run, so that equal symbols in two revisions mean one thing.
func isLasting(name string) bool { return graph.VariabilityOf(name) <= graph.Uncomputed }

// isLookedUp reports whether the run finds out where a file goes, such as into an account's home.
func isLookedUp(claim *graph.Claim) bool {
	file := claim.Resource.Key
	return claim.Resource.Kind == graph.FileKind && graph.VariabilityOf(file) <= graph.Observed &&
		!scratchName().MatchString(graph.Display(path.Dir(file)))
}

// isVague reports whether a name may be another one. The login user is one user in every state of the project.
func isVague(name string) bool { return !graph.Known(strings.ReplaceAll(name, graph.LoginUser, "")) }

// addedText returns what a line, a block or an option makes of an empty file, where the entry can be told again.
func addedText(claim *graph.Claim) string {
	if claim.Edit == nil || claim.Edit.Entry == "" {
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
	scratchFolders = []string{
		"/tmp", "/var/tmp", "/run", "/var/run", "/var/lock", "/var/cache", "/dev", "/proc", "/sys", graph.ProjectDir,
		"c:/temp", "c:/tmp", "c:/windows/temp",
	}
	// Windows makes these itself.
	windowsPaths = []string{
		"c:/program files", "c:/program files (x86)", "c:/programdata", "c:/users", "c:/windows", "c:/windows/system32",
		"c:/windows/system32/drivers/etc/hosts", "c:/inetpub", "c:/inetpub/wwwroot",
	}
	systemFiles = strings.Fields(`
		/etc/aliases /etc/apt/sources.list /etc/bash.bashrc /etc/bashrc /etc/crontab /etc/default/grub /etc/default/locale
		/etc/dnf/dnf.conf /etc/environment /etc/fstab /etc/group /etc/hostname /etc/hosts /etc/localtime /etc/login.defs
		/etc/logrotate.conf /etc/nsswitch.conf /etc/passwd /etc/profile /etc/resolv.conf /etc/rsyslog.conf
		/etc/security/limits.conf /etc/ssh/ssh_config /etc/ssh/sshd_config /etc/sudoers /etc/sysctl.conf
		/etc/systemd/journald.conf /etc/systemd/resolved.conf /etc/systemd/timesyncd.conf /etc/timezone /etc/yum.conf`)
	systemAccounts = strings.Fields("root adm admin administrator administrators guest daemon nobody nogroup staff sudo users wheel www-data")
)

var scratchName = lazy.Regexp(`(?i)tmp|temp([^l]|$)|cache|working.folder|(playbook|role|inventory)_(dir|path)`)

// isScratch also holds for a relative path, which has no one place.
func isScratch(file string) bool {
	if graph.StartsWithSymbol(file) {
		start, _, _ := strings.Cut(file, "/")
		return scratchName().MatchString(graph.Display(start))
	}
	return !path.IsAbs(file) && !graph.IsOnDrive(file) && !strings.HasPrefix(file, "~") ||
		slices.ContainsFunc(scratchFolders, func(folder string) bool { return file == folder || strings.HasPrefix(file, folder+"/") })
}

// belongsToSystem reports whether something would be there without the task, so that removing it would do harm.
func belongsToSystem(resource graph.Resource, packages map[string]bool) bool {
	switch resource.Kind {
	case "user", "group":
		return slices.Contains(systemAccounts, resource.Key) || resource.Key == graph.LoginUser || packages[resource.Key]
	case serviceKind:
		return isSystemService(resource.Key)
	case "mysql_user":
		return strings.HasPrefix(resource.Key, "root@")
	case "postgresql_user", "postgresql_db":
		return resource.Key == "postgres"
	case "rabbitmq_vhost":
		return resource.Key == "/"
	case graph.FileKind:
		name := strings.TrimSuffix(path.Base(resource.Key), ".conf")
		folders := []string{"/etc", "/etc/" + name, "/etc/default", "/etc/sysconfig", "/var/lib", "/var/log"}
		isHome := resource.Key[0] == '~' && !strings.Contains(resource.Key, "/") || path.Dir(resource.Key) == "/home"
		return isHome || path.Base(resource.Key) == ".ssh" || graph.IsSystemFolder(resource.Key) || slices.Contains(systemFiles, resource.Key) ||
			slices.Contains(windowsPaths, resource.Key) || packages[name] && slices.Contains(folders, path.Dir(resource.Key))
	}
	return false
}

// MayComeWithHost reports whether a resource is often there before any task makes it.
func MayComeWithHost(resource graph.Resource) bool {
	return belongsToSystem(resource, nil) || resource.Kind == graph.FileKind && slices.Contains(scratchFolders, resource.Key)
}
