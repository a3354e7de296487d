package change

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// An access is how Ansible gets onto the hosts of one run, in either revision.
type access struct {
	*Diff
	run          *graph.Run
	users, ports map[string]bool
	// now holds the current runs on those hosts.
	now []*graph.Run
}

func (d *Diff) accessTo(run *graph.Run) *access {
	a := &access{Diff: d, run: run, users: map[string]bool{}, ports: map[string]bool{"22": true, "3389": true, "5985": true, "5986": true}}
	for _, other := range d.Now.Runs {
		if other.Tool == graph.Ansible && !other.Hypothetical && !other.Fragment && (len(run.Hosts) == 0 || sharesHost(run.Hosts, other.Hosts)) {
			a.now = append(a.now, other)
		}
	}
	for _, one := range append(slices.Clip(a.now), run) {
		for _, owner := range one.Owners {
			if play := owner.Innermost(graph.PlayStep); play != nil && play.Connection != nil {
				a.users[play.Connection.User], a.ports[play.Connection.Port] = true, true
			} else if one == run {
				a.users[graph.LoginUser] = true
			}
		}
	}
	return a
}

func sharesHost(a, b []string) bool {
	return slices.ContainsFunc(a, func(host string) bool {
		_, isShared := slices.BinarySearch(b, host)
		return isShared
	})
}

func (a *access) isLoginUnknown() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(a.users)), func(user string) bool { return !graph.Known(user) })
}

// usualLogins are the first accounts of cloud images, and the names that people give to one for automation.
var usualLogins = strings.Fields(`root admin administrator almalinux ansible automation awx azureuser centos cloud-user core debian deploy
	deployer ec2-user fedora opc pi rocky ubuntu vagrant`)

// mayLogInAs tells why Ansible may depend on an account, or returns "".
func (a *access) mayLogInAs(user string) string {
	switch {
	case a.users[user]:
		return "Ansible logs in as that account"
	case !graph.Known(user) || a.isLoginUnknown() && slices.Contains(usualLogins, user):
		return "Ansible may log in as that account"
	}
	return ""
}

// lockout tells how removing something could shut people out of its hosts, or returns "". Where it is someone's way in
// and the project does not tell who logs in, it also returns that account.
func (a *access) lockout(claim *graph.Claim) (reason, account string) {
	name := claim.LocalName()
	switch claim.Resource.Kind {
	case "user":
		if reason = a.mayLogInAs(name); reason == "" && a.hadKey(name) {
			return a.lastOf("account with a key", name, isKey)
		}
	case "authorized_key":
		if reason = a.mayLogInAs(claim.Place.User); reason == "" {
			return a.lastOf("key", claim.Place.User, isKey)
		}
	case membershipKind:
		if accessGroup().MatchString(claim.Place.Holders[1].Key) {
			if reason = a.mayLogInAs(name); reason == "" {
				return a.lastOf("right to use sudo or SSH", name, grantsSudo)
			}
		}
	case graph.FileKind:
		return a.fileLockout(claim)
	case "ufw", "firewalld", "iptables", "ip6tables", "windows_firewall_rule", "selinux_port":
		if a.mayAdmitLogin(claim) {
			reason = "it may be what admits SSH or WinRM"
		}
	default:
		if pattern := carriesLogins[claim.Resource.Kind]; pattern != nil && pattern().MatchString(graph.Display(claim.Resource.Key)) {
			reason = "logins may depend on it"
		}
	}
	return reason, ""
}

// lastOf judges a way in whose account is not known to be Ansible's. The last one on a host is taken to be.
func (a *access) lastOf(what, user string, isSuch func(*graph.Claim) bool) (reason, account string) {
	if !a.isLoginUnknown() {
		return "", ""
	}
	for _, run := range a.now {
		for claim := range run.Claims() {
			if isSuch(claim) && !claim.Removes() && !isOff(claim.Owner) {
				return "", user
			}
		}
	}
	return "no other " + what + " is managed there", ""
}

func isKey(claim *graph.Claim) bool {
	return claim.Resource.Kind == "authorized_key" || claim.Resource.Kind == graph.FileKind && strings.Contains(claim.Resource.Key, "authorized_keys")
}

func isSudoers(claim *graph.Claim) bool {
	return claim.Resource.Kind == graph.FileKind && strings.Contains(claim.Resource.Key, "/etc/sudoers")
}

func grantsSudo(claim *graph.Claim) bool {
	return isSudoers(claim) || claim.Aspect == "groups" && slices.ContainsFunc(membersIn(claim), accessGroup().MatchString)
}

func (a *access) hadKey(user string) bool {
	for claim := range a.run.Claims() {
		if isKey(claim) && (claim.Place != nil && claim.Place.User == user || homeOwner(claim.Resource.Key) == user) {
			return true
		}
	}
	return false
}

// homeOwner returns the account whose usual home holds a path, or "".
func homeOwner(file string) string {
	rest, isInHome := strings.CutPrefix(file, "/home/")
	if !isInHome {
		rest, isInHome = strings.CutPrefix(strings.Replace(file, "/root/", "~root/", 1), "~")
	}
	if user, _, _ := strings.Cut(rest, "/"); isInHome {
		return user
	}
	return ""
}

var (
	accessGroup = lazy.Regexp(`(?i)sudo|wheel|admin|ssh|remote`)
	accessFile  = lazy.Regexp(`^(/usr/local)?/etc/(ssh|pam\.d|security/access|sssd|krb5|nslcd|ldap\.conf|doas|polkit-1|hosts\.(allow|deny)|netplan|network|` +
		`NetworkManager|sysconfig/(network|ip6?tables)|systemd/network|systemd/system/(ssh|network)|udev/rules\.d/.*net|wireguard|openvpn|ipsec|` +
		`iptables|nftables|ferm|shorewall|ufw|firewalld|fstab|crypttab|shells|passwd|group)|^/boot/|/\.ssh$|/\.k5login$|^/usr/bin/python|` +
		`nftables|ip6?tables|firewall|\.nft$|sshd|authorized_principals`)
	remoteAccess = `ssh|sudo|doas|pam|sssd|krb5|nslcd|network|netplan|ifupdown|dhc|wireguard|wg-quick|vpn|swan|tailscale|zerotier|teleport|ssm-agent|` +
		`iptables|nftables|netfilter|ferm|shorewall|firewall|ufw`
	anyName = lazy.Regexp(``)
	// carriesLogins matches, by kind, the names of what a login may pass through. A package takes along what needs it.
	carriesLogins = map[string]func() *regexp.Regexp{
		packageKind: lazy.Regexp(`(?i)` + remoteAccess + `|^(lib|glibc|python[\d.]*$|systemd|linux-|kernel|grub|openssl|ca-certificates|acl$|bash$|` +
			`coreutils|gnupg|gpg|apt$|dnf$|yum$|perl$|dbus|util-linux|iproute|lvm2|cryptsetup|mdadm|\{\{)`),
		serviceKind: lazy.Regexp(`(?i)` + remoteAccess), "container": lazy.Regexp(`(?i)` + remoteAccess),
		"group": accessGroup, "group_member": accessGroup, "user_right_member": lazy.Regexp(`logon`),
		"kernel_module": anyName, "network_connection": anyName, "route": anyName, "pam_rule": anyName, "firewalld_zone": anyName,
		"selinux_login": anyName, "windows_feature": lazy.Regexp(`ssh|winrm|powershell`), "windows_optional_feature": lazy.Regexp(`ssh|winrm|powershell`),
		"aws_iam_user": anyName, "aws_iam_role": anyName, "aws_iam_group": anyName,
		"aws_key_pair": anyName, "aws_security_group": anyName, "azurerm_network_security_group": anyName,
	}
)

func (a *access) fileLockout(claim *graph.Claim) (reason, account string) {
	file := claim.Resource.Key
	switch user := cmp.Or(homeOwner(file), path.Base(file)); {
	case isKey(claim) && (homeOwner(file) != "" || !strings.HasPrefix(path.Base(file), "authorized_keys")):
		if reason = a.mayLogInAs(user); reason == "" {
			return a.lastOf("key", user, isKey)
		}
	case isSudoers(claim):
		return a.sudoLockout(claim)
	case isKey(claim) || accessFile().MatchString(file):
		reason = "logins may depend on it"
	}
	return reason, ""
}

// sudoLockout reads whom the rules are for. A group, an alias or a default may stand for anyone.
func (a *access) sudoLockout(claim *graph.Claim) (reason, account string) {
	const mayApply = "it may be the sudo rule of the account that Ansible logs in as"
	rules := addedText(claim)
	for _, own := range claim.Owner.Claims {
		if own.Resource == claim.Resource && writesWhole(own) {
			rules, _ = a.Then.Content(own).Text()
		}
	}
	for line := range strings.Lines(rules) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0][0] == '#' && !strings.HasPrefix(words[0], "#include") {
			continue
		}
		if account = words[0]; !accountName().MatchString(account) || a.mayLogInAs(account) != "" {
			return mayApply, ""
		}
	}
	if account == "" {
		return mayApply, ""
	}
	// The content is never printed, so the account is named only where the path does so.
	if reason, account = a.lastOf("sudo rule", account, grantsSudo); account != "" && account != path.Base(claim.Resource.Key) {
		account = "its user"
	}
	return reason, account
}

var (
	accountName = lazy.Regexp(`^[a-z_][\w.-]*$`)
	portRange   = lazy.Regexp(`(\d+)(?:[:-](\d+))?`)
	richPort    = lazy.Regexp(`port port=["']?([\d-]+)|service name=["']?([\w-]+)`)
	loginNames  = lazy.Regexp(`(?i)ssh|winrm|rdp|vpn|wireguard|bastion`)
)

// mayAdmitLogin reports whether a firewall's rule lets in a port that logins use, or any port.
func (a *access) mayAdmitLogin(claim *graph.Claim) bool {
	args := claim.Owner.Args
	text := func(names ...string) (all string) {
		for _, name := range names {
			all += " " + strings.Join(slices.Collect(args[name].Value.Texts()), " ")
		}
		return strings.TrimSpace(all)
	}
	switch strings.ToLower(text("rule", "jump", "action")) {
	case "deny", "reject", "drop", "block", "log":
		return false
	}
	// The port of sshd is often set in a template, and only the words around the rule tell.
	if loginNames().MatchString(claim.Owner.Body.Text()+text("comment", "name", "service", "setype", "rich_rule")) || !graph.Known(claim.Resource.Key) {
		return true
	}
	ports, service := text("to_port", "port", "ports", "destination_port", "destination_ports", "localport"), text("service")
	if match := richPort().FindStringSubmatch(text("rich_rule")); match != nil {
		ports, service = match[1], match[2]
	}
	if claim.Resource.Kind == "ufw" {
		service = text("name")
	}
	ranges := portRange().FindAllStringSubmatch(ports, -1)
	if len(ranges) == 0 || !graph.Known(ports) {
		return service == "" && (ports == "" || ports == "any" || !graph.Known(ports) || loginNames().MatchString(ports))
	}
	for port := range a.ports {
		number, _ := strconv.Atoi(port)
		if !graph.Known(port) || slices.ContainsFunc(ranges, func(match []string) bool {
			first, _ := strconv.Atoi(match[1])
			last, _ := strconv.Atoi(cmp.Or(match[2], match[1]))
			return first <= number && number <= last
		}) {
			return true
		}
	}
	return false
}
