package graph

import (
	"iter"
	"slices"
	"strings"
)

// ProjectDir stands in paths for the folder that holds the project on the machine that applies it.
const ProjectDir = "/<project>"

// Worldwide is the Scope of a name that is unique across all accounts.
//
// The Scope of another object that both tools can manage lists what its owner states of its place, and nothing else:
// "profile=prod,region=eu-west-1".
const Worldwide = "worldwide"

// OutsideDir is the folder under which the files from outside the repository appear.
const OutsideDir = "(outside)"

// Controller is the Scope of the machine that runs Ansible and Terraform.
const Controller = "localhost"

// LoginUser is unknown, but is one user in every state of the project. It names the usual crontab and home folder.
var LoginUser = Symbol(Input, "ansible_user")

const temporaryName = "temporary_path"

// TemporaryPath returns the symbol for a file or folder that gets a new name on every run.
func TemporaryPath(identity string) string { return Symbol(Observed, temporaryName, identity) }

// IsTemporary reports whether the resource lies at or below a TemporaryPath.
func (r Resource) IsTemporary() bool {
	if r.Kind != FileKind || !strings.HasPrefix(r.Key, symbolOpen) {
		return false
	}
	first, _ := firstPiece(r.Key)
	return NameOf(first) == temporaryName
}

// Parents yields the folders that hold a file, the nearest first.
func (r Resource) Parents() iter.Seq[Resource] {
	return func(yield func(Resource) bool) {
		for folder := r; folder.Kind == FileKind && folder.Key != "/" && folder.Key != "."; {
			// The key is clean, which spares the cleaning of path.Dir.
			if slash := strings.LastIndexByte(folder.Key, '/'); slash < 0 {
				folder.Key = "."
			} else {
				folder.Key = folder.Key[:max(slash, 1)]
			}
			if !yield(folder) {
				return
			}
		}
	}
}

// WindowsPath returns a path as keys spell it: in lower case, and with forward slashes.
func WindowsPath(written string) string {
	return MapKnown(written, func(known string) string { return strings.ToLower(strings.ReplaceAll(known, `\`, "/")) })
}

// IsOnDrive reports whether a path starts with the letter of a Windows drive.
func IsOnDrive(path string) bool {
	return len(path) > 2 && path[1] == ':' && (path[2] == '/' || path[2] == '\\')
}

// These follow the Filesystem Hierarchy Standard 3.0 and the packages of Debian and Fedora.
var (
	vitalFolders = strings.Fields(`/ /bin /boot /dev /etc /home /lib /lib64 /opt /proc /root /run /sbin /srv /sys /usr /var
		/usr/bin /usr/lib /usr/lib64 /usr/local /usr/sbin /usr/share /var/lib`)
	sharedFolders = strings.Fields(`/media /mnt /tmp /usr/src /usr/local/bin /usr/local/etc /usr/local/lib /usr/local/sbin
		/usr/local/share /var/backups /var/cache /var/log /var/opt /var/run /var/spool /var/tmp /var/www /etc/cron.d
		/etc/default /etc/ssh /etc/ssl /etc/sysconfig /etc/systemd /etc/systemd/system /lib/systemd/system /usr/lib/systemd/system`)
	packagedFolders = strings.Fields(`/usr/libexec /usr/share/keyrings /usr/share/ca-certificates /usr/local/libexec /usr/local/src
		/usr/local/share/ca-certificates /var/local /var/mail /var/www/html /etc/apt /etc/apt/apt.conf.d /etc/apt/keyrings
		/etc/apt/preferences.d /etc/apt/sources.list.d /etc/apt/trusted.gpg.d /etc/bash_completion.d /etc/cron.daily /etc/cron.hourly
		/etc/cron.monthly /etc/cron.weekly /etc/init /etc/init.d /etc/logrotate.d /etc/modprobe.d /etc/modules-load.d /etc/pki
		/etc/pki/rpm-gpg /etc/pki/tls/certs /etc/pki/tls/private /etc/pki/ca-trust/source/anchors /etc/profile.d /etc/rsyslog.d
		/etc/security /etc/security/limits.d /etc/skel /etc/ssh/sshd_config.d /etc/ssl/certs /etc/ssl/private /etc/sudoers.d
		/etc/sysconfig/network-scripts /etc/sysctl.d /etc/systemd/network /etc/systemd/user /etc/tmpfiles.d /etc/udev/rules.d
		/etc/yum.repos.d /etc/httpd/conf /etc/nginx/sites-available /etc/nginx/sites-enabled /etc/nginx/snippets
		/etc/apache2/sites-available /etc/apache2/sites-enabled /etc/apache2/conf-available /etc/apache2/mods-available`)
)

// IsVitalFolder reports whether nobody empties a folder on purpose.
func IsVitalFolder(path string) bool { return slices.Contains(vitalFolders, path) }

// IsSharedFolder reports whether a folder is vital, or serves many programs although people do clean it out.
func IsSharedFolder(path string) bool {
	return IsVitalFolder(path) || slices.Contains(sharedFolders, path)
}

// IsSystemFolder reports whether a path is a folder that the system or a package brings, wherever it exists.
func IsSystemFolder(path string) bool {
	return IsSharedFolder(path) || slices.Contains(packagedFolders, path)
}
