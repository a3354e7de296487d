package order

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// These err towards what a server image of Debian, Ubuntu or the Red Hat family may come with.
var (
	systemAccounts = strings.Fields(`adm admin almalinux ansible audio azureuser backup bin cdrom centos core crontab daemon debian dialout dip
		disk ec2-user fedora floppy ftp games input irc kmem kvm list lp lxd mail man messagebus netdev news nobody nogroup operator pi
		plugdev proxy render rocky shadow src ssh sshd staff sudo sync sys syslog systemd-journal systemd-network systemd-resolve
		tape tty ubuntu users utmp uucp vagrant video wheel www-data`)
	systemServices = strings.Fields(`apparmor apport atd auditd chrony chronyd cloud-init cron crond dbus firewalld getty irqbalance iscsid kdump
		multipathd network networking NetworkManager nftables ntp ntpd postfix rc-local rpcbind rsync rsyslog snapd ssh sshd sssd tuned udev ufw
		unattended-upgrades apt-daily apt-daily-upgrade fstrim logrotate motd-news serial-getty tmp`)
	// systemNames are entries of /etc, /var/lib, /var/log and the like, up to the first dot.
	systemNames = strings.Fields(`adduser aliases alternatives anacrontab apk apparmor apt at audit auth bash bash_completion bashrc ca-certificates
		chrony cloud cron crontab crypto-policies crypttab csh dbus-1 debconf default dhcp dhcpcd dnf dpkg dracut environment exports firewalld
		fstab fuse gai group grub gshadow host hostname hosts init initramfs-tools inittab inputrc iproute2 issue journal kernel krb5 lastlog ld
		locale localtime login logrotate lvm machine-id mailname make messages mkinitcpio modprobe modules modules-load motd multipath nanorc
		needrestart netplan network NetworkManager nftables nsswitch ntp pacman pam passwd periodic pki polkit-1 portage postfix profile rc resolv
		rpm rsyslog screenrc secure securetty security selinux services shadow shells skel ssh ssl subgid subuid sudo sudoers sysconfig sysctl syslog
		systemd timezone tmpfiles udev ufw update-manager update-motd updatedb vconsole vim vimrc wtmp btmp X11 xdg yum zypp`)
	homeFiles = strings.Fields(".ansible .bash_logout .bash_profile .bashrc .cache .config .local .profile .ssh .zshrc")
	// plainTools are packages that bring no account, service or folder but under their own name.
	plainTools = strings.Fields(`acl apt-transport-https bash-completion build-essential bzip2 ca-certificates curl epel-release g++ gcc git gnupg
		gnupg2 gpg gzip htop jq less lsb-release lsof make nano net-tools openssl python3 python3-apt python3-pip python3-setuptools python3-venv
		rsync screen software-properties-common strace sudo tar tmux tree unzip vim wget xz-utils zip`)
	// packageRoots hold what a package of any name may install.
	packageRoots = strings.Fields("/bin /etc /lib /lib64 /opt /run /sbin /usr /var")
)

func isPlainTool(name string) bool { return slices.Contains(plainTools, name) }

func isBelow(key string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return strings.HasPrefix(key, folder) && (len(key) == len(folder) || key[len(folder)] == '/')
	})
}

// IsMissingAtFirst reports whether a new host is known to come without something.
func IsMissingAtFirst(need graph.Thing) bool {
	key := need.Resource.Key
	switch {
	case graph.VariabilityOf(key) > graph.Input:
		return false
	case need.Resource.Kind == serviceKind:
		name, _, _ := strings.Cut(strings.TrimSuffix(key, path.Ext(key)), "@")
		return !slices.Contains(systemServices, name) && !strings.HasPrefix(key, "systemd-")
	case need.Resource.Kind != graph.FileKind:
		return !slices.Contains(systemAccounts, key)
	}
	folder, name := path.Dir(key), path.Base(key)
	isAnchored := path.IsAbs(key) || graph.StartsWithSymbol(key) || strings.HasPrefix(key, "~")
	if !isAnchored || folder == "." || graph.ReplaceSymbols(name, "") == "" || isBelow(key, graph.ProjectDir) {
		return false
	}
	return !slices.Contains(homeFiles, name) && !slices.Contains(homeFiles, path.Base(folder)) && !isSystemPath(need)
}

func isSystemPath(need graph.Thing) bool {
	key := need.Resource.Key
	folder, name := path.Dir(key), path.Base(key)
	switch {
	case folder == "/etc/systemd/system" || folder == "/etc/systemd" && need.IsFolder && strings.HasSuffix(name, ".d"):
		return strings.HasSuffix(name, ".wants")
	case folder == "/home":
		return slices.Contains(systemAccounts, name)
	case isBelow(key, "/usr/local"):
		return graph.IsSystemFolder(key) || folder == "/usr/local"
	case graph.IsSharedFolder(key) || isBelow(key, "/bin", "/boot", "/dev", "/lib", "/lib64", "/proc", "/sbin", "/sys", "/usr", "/var/spool"):
		return true
	}
	for _, top := range []string{"/etc/", "/var/lib/", "/var/log/", "/var/cache/", "/run/", "/var/run/"} {
		if rest, isInside := strings.CutPrefix(key, top); isInside {
			return slices.Contains(systemNames, rest[:strings.IndexAny(rest+"/", "./")])
		}
	}
	return folder == "/var"
}
