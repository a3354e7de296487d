package modules

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/driftvet/driftvet/graph"
)

const (
	// machinePrograms tell the hardware or the kind of system, which no run changes.
	machinePrograms = "arch nproc lscpu lspci lsusb lsb_release systemd-detect-virt sw_vers"
	// textPrograms read the files that they name, or else their input.
	textPrograms = "cat head tail grep egrep fgrep cut tr wc sort uniq awk sed ls stat readlink test ["
	idlePrograms = ": true false echo printf set exit"
)

// machineQueries holds the options that make a program one of the machinePrograms.
var machineQueries = map[string]string{"uname": "-m -s -p -i -o", "dpkg": "--print-architecture", "getconf": "LONG_BIT"}

// machinePaths are made by the firmware, the boot, the container engine or the system's installer.
var machinePaths = strings.Fields(`/proc/cpuinfo /proc/device-tree /sys/firmware /sys/class/dmi /sys/devices/virtual/dmi /sys/hypervisor
	/run/ostree-booted /run/systemd/container /run/.containerenv /.dockerenv /etc/os-release /usr/lib/os-release /etc/lsb-release
	/etc/debian_version /etc/redhat-release /etc/centos-release /etc/fedora-release /etc/system-release /etc/alpine-release /etc/arch-release
	/etc/rpi-issue /etc/synoinfo.conf`)

// A lookout gathers what a task that only reads looks at.
type lookout struct {
	graph.Probe
	// hasSource tells that something was looked at, and isLost that a part could not be followed.
	hasSource, isLost bool
}

// probeOf returns nil where it is not known what the result of a task depends on.
func probeOf(owner *graph.Owner, module *Module) *graph.Probe {
	l := &lookout{}
	switch line, isLine := owner.Args["cmd"].Value.Text(); {
	case owner.Type == builtin+"stat":
		l.atArgument(owner, "path")
	case owner.Type == builtin+"slurp":
		l.atArgument(owner, "src")
	case isLine && owner.Module.Has(graph.RunsCommand):
		l.atLine(line, module.usesShell)
	}
	if l.isLost || !l.hasSource {
		return nil
	}
	return &l.Probe
}

func (l *lookout) atArgument(owner *graph.Owner, name string) {
	for text := range owner.Args[name].Value.Texts() {
		l.atPath(text)
	}
}

func (l *lookout) atPath(written string) {
	l.hasSource, l.isLost = true, l.isLost || !path.IsAbs(written) || !graph.Known(written)
	if wildcard := strings.IndexAny(written, "*?["); wildcard >= 0 {
		written = path.Dir(written[:wildcard])
	}
	written = path.Clean(written)
	for _, fixed := range machinePaths {
		if strings.HasPrefix(written+"/", fixed+"/") {
			return
		}
	}
	l.Paths = append(l.Paths, written)
}

func (l *lookout) atLine(line string, isShell bool) {
	s := &script{isShell: isShell}
	file, err := s.parse(line)
	if err != nil || !graph.Known(line) {
		return
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			if words := s.words(node); len(words) > 0 {
				l.atCommand(simpleCommand{program: path.Base(words[0].text), args: words[1:]})
			}
		case *syntax.Redirect:
			l.isLost = l.isLost || node.Op == syntax.RdrIn
		case *syntax.TestClause, *syntax.ParamExp:
			l.isLost = true
		}
		return true
	})
}

func (l *lookout) atCommand(c simpleCommand) {
	_, operands := c.split()
	switch {
	case hasWord(machinePrograms, c.program), len(c.args) == 1 && hasWord(machineQueries[c.program], c.args[0].text):
		l.hasSource = true
	case c.program == "systemctl" && len(operands) > 1 && hasWord("is-active is-enabled", operands[0].text):
		for _, unit := range operands[1:] {
			l.hasSource, l.Services = true, append(l.Services, strings.TrimSuffix(unit.text, ".service"))
		}
	case hasWord(textPrograms, c.program):
		for _, operand := range operands {
			if strings.HasPrefix(operand.text, "/") || strings.HasPrefix(operand.text, "~") {
				l.atPath(operand.text)
			}
		}
	case !hasWord(idlePrograms, c.program):
		l.isLost = true
	}
}
