package modules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// The tables of this file come from each program's manual page or help.

// readingPrograms change nothing, whatever their arguments.
const readingPrograms = `: [ test true false echo printf exit return set unset shift read wait sleep break continue umask shopt type which whereis
	cat tac zcat head tail grep egrep fgrep zgrep cut tr wc rev nl fold paste join comm column diff cmp jq base64 od hexdump strings seq expr bc
	ls stat readlink realpath basename dirname pwd du df file findmnt mountpoint lsblk blkid lsattr getfacl namei
	md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum cksum
	id whoami groups getent who w last logname printenv locale getconf uname arch nproc uptime free lscpu lsmod modinfo lspci lsusb lsb_release
	ps pgrep pidof lsof netstat dig host nslookup ping ping6 getenforce sestatus getsebool systemd-detect-virt sw_vers
	dpkg-query apt-cache rpmquery repoquery lvs vgs pvs lvdisplay vgdisplay pvdisplay iptables-save ip6tables-save pg_lsclusters pg_isready pg_config`

// writingPrograms exist to change something that is no plain file.
const writingPrograms = `useradd usermod userdel adduser deluser groupadd groupmod groupdel addgroup chpasswd gpasswd reboot poweroff shutdown
	mkfs mkfs.ext4 mkfs.xfs mkswap swapoff umount rmmod insmod setenforce setsebool lvcreate lvextend lvremove vgcreate vgextend vgremove pvcreate pvremove
	createdb createuser dropdb dropuser a2enmod a2dismod a2ensite a2dissite a2enconf a2disconf update-grub update-initramfs update-ca-certificates
	update-ca-trust locale-gen iptables-restore ip6tables-restore`

// A tool has subcommands, or options that act as such.
type tool struct {
	// reads and writes list the subcommands. A hyphen may stand for the blank between two words.
	reads, writes string
	// valued lists the options before a subcommand that take a value.
	valued string
}

var (
	kubectlTool = tool{
		reads:  "get describe version logs top explain api-resources api-versions auth-can-i config-view config-current-context config-get-contexts rollout-status wait diff",
		writes: "apply create delete patch replace scale label annotate taint drain cordon uncordon rollout-restart",
		valued: "-n --namespace --kubeconfig --context --config -s --server",
	}
	engineTool = tool{
		reads: `ps images inspect info version logs port top image-ls image-inspect image-exists container-ls container-inspect container-exists
			network-ls network-inspect volume-ls volume-inspect node-ls node-inspect service-ls plugin-ls compose-ps compose-ls compose-version`,
		writes: `rm rmi pull push build start stop restart kill load tag network-create network-rm volume-create volume-rm
			system-prune image-prune volume-prune container-prune compose-up compose-down compose-restart compose-pull`,
		valued: "-H --host --context -n --namespace",
	}
	rpmTool = tool{reads: "list info search repolist repoquery provides check-update versionlock-list module-list", writes: "install reinstall remove erase update upgrade downgrade autoremove"}
	aptTool = tool{reads: "list show search policy", writes: "install remove purge upgrade dist-upgrade full-upgrade autoremove", valued: "-o -t"}
	pipTool = tool{reads: "list show freeze check", writes: "install uninstall"}
	tfTool  = tool{reads: "output show version state-list", writes: "apply destroy import"}
)

var tools = map[string]tool{
	"kubectl": kubectlTool, "oc": kubectlTool, "docker": engineTool, "podman": engineTool, "nerdctl": engineTool, "crictl": engineTool,
	"dnf": rpmTool, "yum": rpmTool, "apt": aptTool, "apt-get": aptTool, "pip": pipTool, "pip3": pipTool, "terraform": tfTool, "tofu": tfTool,
	"systemctl": {
		reads:  "status show cat is-active is-enabled is-failed is-system-running list-units list-unit-files list-timers get-default",
		writes: "start stop restart reload try-restart reload-or-restart enable disable mask unmask set-default reboot",
	},
	"git": {
		reads:  "rev-parse rev-list log show status diff describe ls-files ls-remote ls-tree cat-file show-ref version remote-get-url",
		writes: "clone pull push checkout reset merge commit init", valued: "-C -c",
	},
	"helm":        {reads: "list ls status get version show history search repo-list plugin-list", writes: "install upgrade uninstall delete rollback", valued: kubectlTool.valued},
	"apt-mark":    {reads: "showhold showauto showmanual", writes: "hold unhold auto manual"},
	"snap":        {reads: "list info version get", writes: "install remove set"},
	"npm":         {reads: "ls list view root prefix config-get", writes: "install ci uninstall"},
	"gem":         {reads: "list env", writes: "install uninstall"},
	"brew":        {reads: "list info", writes: "install uninstall upgrade"},
	"zfs":         {reads: "list get", writes: "create destroy set snapshot"},
	"zpool":       {reads: "list get status", writes: "create destroy set add"},
	"ufw":         {reads: "status show", writes: "allow deny enable disable delete reset"},
	"timedatectl": {reads: "status show list-timezones", writes: "set-timezone set-ntp set-time"},
	"hostnamectl": {reads: "status", writes: "set-hostname"},
	"localectl":   {reads: "status list-locales", writes: "set-locale set-keymap"},
	"rabbitmqctl": {reads: "status cluster_status list_users list_vhosts list_policies list_queues", writes: "add_user delete_user add_vhost join_cluster stop_app reset"},
	"ceph":        {reads: "status health fsid quorum_status versions df osd-dump osd-tree osd-ls mon-dump mgr-dump auth-get config-get", valued: "--cluster -f --format -n -k"},
	"go":          {reads: "version"},
}

// queryOptions make a program only read, if one of them comes first.
var queryOptions = map[string]string{
	"dpkg":    "-l -s -L -S --list --status --listfiles --search --get-selections --print-architecture --print-foreign-architectures --compare-versions",
	"command": "-v -V", "crontab": "-l", "swapon": "-s --show --summary", "java": "-version", "nginx": "-v -V", "sshd": "-T -t", "php": "-v -m -i",
	"node": "-v", "python": "-V", "python3": "-V", "ruby": "-v", "ssh": "-V", "ceph": "-s", "update-alternatives": "--query --display --list",
	"hostname": "-f -s -d -i -I --fqdn --short", "iptables": "-L -S -C -nL", "ip6tables": "-L -S -C -nL", "ssh-keygen": "-l -lf -y -F", "openssl": "version",
}

var (
	// A sed script only prints if it has no w or e, as a command or as a flag.
	sedWrite  = lazy.Regexp(`(^|[;{}\n/|#,!$0-9])\s*[gpiI0-9]*[wWe](\s|;|$)`)
	awkEscape = lazy.Regexp(`system\s*\(|getline|printf?\b[^;}]*[>|]`)
	curlOther = lazy.Regexp(` (-[a-zA-Z]*[dFTOKcDXo]|--(data|form|upload|json|remote-name|config|cookie-jar|dump-header|request|output|trace))`)
)

func (c simpleCommand) impact() graph.Impact {
	options, operands := c.split()
	switch program := c.program; {
	case !graph.Known(program):
		return graph.Impact{}
	case hasWord(readingPrograms, program), len(c.args) == 1 && c.args[0].text == "--version":
		return reads
	case len(c.args) == 0 && hasWord("hostname date mount swapon timedatectl hostnamectl localectl", program):
		return reads
	case len(c.args) > 0 && hasWord(queryOptions[program], c.args[0].text):
		return reads
	case rehearsal().MatchString(options), hasWord("apt apt-get zfs", program) && shortTrial().MatchString(options):
		return graph.Impact{}
	case hasWord(writingPrograms, program):
		return writes(program)
	}
	if t, isTool := tools[c.program]; isTool {
		return c.toolImpact(t)
	}
	if found := c.fileImpact(operands); found.Kind != graph.UnknownImpact {
		return found
	}
	return c.optionImpact(options, operands)
}

func (c simpleCommand) toolImpact(t tool) graph.Impact {
	var words []string
	for rest := afterOptions(c.args, t.valued); len(rest) > 0 && len(words) < 2; rest = afterOptions(rest[1:], t.valued) {
		words = append(words, rest[0].text)
		if subcommand := strings.Join(words, "-"); hasWord(t.reads, subcommand) {
			return reads
		} else if hasWord(t.writes, subcommand) {
			return writes(c.program + " " + strings.Join(words, " "))
		}
	}
	return graph.Impact{}
}

// fileImpact judges the programs that write the files they name.
func (c simpleCommand) fileImpact(operands []shellWord) graph.Impact {
	switch program := c.program; {
	case program == "tee":
		return c.writesTo(program, operands...)
	case len(operands) == 0:
	case hasWord("rm rmdir unlink mv", program):
		return c.writesTo(program, operands...)
	case hasWord("mkdir touch truncate", program):
		return c.writesTo(program, afterOptions(c.args, "-m -s -d -r -t")...)
	case hasWord("chmod chown chgrp chattr", program):
		return c.writesTo(program, operands[min(1, len(operands)-1):]...)
	case hasWord("cp ln install", program):
		return c.writesTo(program, c.valueOr("-t", operands[len(operands)-1].text))
	case program == "dd":
		for _, operand := range operands {
			if target, isOutput := strings.CutPrefix(operand.text, "of="); isOutput {
				return c.writesTo(program, shellWord{text: target})
			}
		}
		return reads
	}
	return graph.Impact{}
}

// optionImpact judges the programs whose options decide.
func (c simpleCommand) optionImpact(options string, operands []shellWord) graph.Impact {
	switch c.program {
	case "sed":
		if c.hasLetter("i") || strings.Contains(options, " --in-place") {
			return c.writesTo("sed -i", operands[max(len(operands)-1, 0):]...)
		}
		return verdict(!c.hasLetter("f") && !c.anyArg(sedWrite().MatchString))
	case "awk", "gawk", "mawk":
		return verdict(!c.hasOption("-f -i") && !c.anyArg(awkEscape().MatchString))
	case "sort":
		return verdict(!c.hasLetter("o") && !strings.Contains(options, " --output"))
	case "uniq":
		return verdict(len(operands) < 2)
	case "date":
		return verdict(!c.hasLetter("s") && !strings.Contains(options, " --set") && c.anyArg(func(arg string) bool { return strings.HasPrefix(arg, "+") }))
	case "ss":
		return verdict(!c.hasLetter("KD") && !c.hasOption("--kill"))
	case "rpm":
		return verdict(len(c.args) > 0 && (strings.HasPrefix(c.args[0].text, "-q") || hasWord("--query --eval -E -V", c.args[0].text)))
	case "find":
		if c.hasOption("-delete") && len(operands) > 0 {
			return c.writesTo("find -delete", operands[0])
		}
		return verdict(!c.hasOption("-delete -exec -execdir -ok -okdir -fprint -fprint0 -fprintf -fls"))
	}
	return c.systemImpact(options, operands)
}

// systemImpact is optionImpact for the programs that act on the system, the network or an archive.
func (c simpleCommand) systemImpact(options string, operands []shellWord) graph.Impact {
	switch c.program {
	case "ip":
		return verdict(len(operands) == 1 && !c.hasOption("-b -batch") || len(operands) > 1 && hasWord("show list get", operands[1].text))
	case "sysctl":
		if c.hasOption("-w -p --system --load") || c.anyArg(func(arg string) bool { return strings.Contains(opaque(arg), "=") }) {
			return writes("sysctl")
		}
		return verdict(c.hasOption("-n -a") || !c.anyArg(graph.StartsWithSymbol))
	case "service":
		if len(operands) == 2 && hasWord("start stop restart reload", operands[1].text) {
			return writes("service " + operands[1].text)
		}
		return verdict(len(operands) == 2 && operands[1].text == "status")
	case "openssl":
		if c.hasOption("-out") {
			return c.writesTo("openssl -out", c.valueOr("-out", "-"))
		}
		return verdict(len(operands) > 0 && hasWord("x509 rsa pkey verify dgst rand s_client", operands[0].text) && !strings.Contains(options, " -CAcreateserial"))
	case "curl":
		return c.curlImpact(options)
	case "tar":
		return c.tarImpact()
	case "unzip":
		if c.hasLetter("lptZcvz") {
			return reads
		}
		return c.writesTo("unzip", c.valueOr("-d", "."))
	}
	return graph.Impact{}
}

func (c simpleCommand) curlImpact(options string) graph.Impact {
	found := both(methodImpact(c.valueOr("-X --request", "GET").text), c.writesTo("curl", c.valueOr("-o --output", "-")))
	for option := range strings.FieldsSeq(options) {
		if !hasWord("-X --request -o --output", option) && curlOther().MatchString(" "+option) {
			return both(found, graph.Impact{})
		}
	}
	return found
}

func (c simpleCommand) tarImpact() graph.Impact {
	if len(c.args) > 0 && !strings.HasPrefix(c.args[0].text, "-") {
		c.args = slices.Concat([]shellWord{{text: "-" + c.args[0].text}}, c.args[1:])
	}
	switch extracts := c.hasLetter("x") || c.hasOption("--extract"); {
	case extracts && !c.hasLetter("O") && !c.hasOption("--to-stdout"):
		return c.writesTo("tar", c.valueOr("-C --directory", "."))
	case extracts || c.hasLetter("t") || c.hasOption("--list"):
		return reads
	}
	for i, arg := range c.args[:max(len(c.args)-1, 0)] {
		if c.hasLetter("c") && isBundle(arg.text) && strings.HasSuffix(arg.text, "f") {
			return c.writesTo("tar", c.args[i+1])
		}
	}
	return graph.Impact{}
}

func (c simpleCommand) anyArg(test func(string) bool) bool {
	return slices.ContainsFunc(c.args, func(arg shellWord) bool { return test(arg.text) })
}

func (c simpleCommand) hasOption(names string) bool {
	return c.anyArg(func(arg string) bool { return hasWord(names, arg) })
}

// hasLetter finds a short option, also in a bundle such as -xzf or before a value, as in -i.bak.
func (c simpleCommand) hasLetter(letters string) bool {
	return c.anyArg(func(arg string) bool {
		bundle, _, _ := strings.Cut(opaque(arg), ".")
		return isBundle(bundle) && strings.ContainsAny(bundle, letters)
	})
}

func isBundle(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && !strings.ContainsAny(arg, "/ ")
}

// valueOr returns the value of the first of some options.
func (c simpleCommand) valueOr(names, fallback string) shellWord {
	for i, arg := range c.args {
		if name, value, isJoined := strings.Cut(arg.text, "="); isJoined && hasWord(names, name) {
			return shellWord{text: value}
		} else if hasWord(names, arg.text) && i+1 < len(c.args) {
			return c.args[i+1]
		}
	}
	return shellWord{text: fallback}
}
