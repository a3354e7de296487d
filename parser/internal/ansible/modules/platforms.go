package modules

import "strings"

// NotWindows is the platform of a module that needs Python or a POSIX shell.
const NotWindows = "!Windows"

// platforms gives the values of os_family on which modules work, from the requirements in the documentation of
// ansible-core 2.20 and community.general 12.4. It goes by short name, and covers modules with no record. Releases
// before 2.11 took Rocky and AlmaLinux for families.
var platforms = func() map[string][]string {
	byModule := map[string][]string{}
	for families, names := range map[string]string{
		"Debian":                          "apt apt_key apt_repository deb822_repository debconf dpkg_divert dpkg_selections",
		"RedHat Rocky AlmaLinux Mandrake": "dnf dnf5 yum yum_repository yum_versionlock dnf_versionlock dnf_config_manager copr rhsm_repository rhsm_release",
		"Suse":                            "zypper zypper_repository zypper_repository_info",
		"Altlinux":                        "apt_rpm apt_repo",
		"Alpine":                          "apk lbu",
		"Archlinux":                       "pacman pacman_key",
		"Gentoo":                          "portage layman",
		"Slackware":                       "slackpkg",
		"Void":                            "xbps",
		"Mandrake":                        "urpmi",
		"ClearLinux":                      "swupd",
		"FreeBSD DragonFly":               "pkgng portinstall sysrc",
		"OpenBSD":                         "openbsd_pkg syspatch sysupgrade",
		"Darwin":                          "homebrew_cask launchd macports mas osx_defaults",
		"Solaris":                         "pkg5 pkg5_publisher pkgutil svr4pkg solaris_zone",
		"AIX":                             "installp aix_devices aix_filesystem aix_inittab aix_lvg aix_lvol",
		NotWindows: `acl authorized_key blockinfile command cron file firewalld get_url git group homebrew hostname ini_file iptables
			lineinfile modprobe mount pip replace shell sysctl systemd systemd_service sysvinit ufw unarchive user`,
	} {
		for name := range strings.FieldsSeq(names) {
			byModule[name] = strings.Fields(families)
		}
	}
	return byModule
}()

var onWindows = []string{"Windows"}

// Platforms returns the families of systems on which a module works, or nil if it is not bound to any.
func Platforms(name string) []string {
	dot := strings.LastIndexByte(name, '.')
	switch collection, short := name[:max(dot, 0)], name[dot+1:]; {
	case strings.HasPrefix(short, "win_"):
		return onWindows
	case collection == "" || collections[collection].source != "":
		return platforms[short]
	}
	return nil
}
