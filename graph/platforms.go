package graph

import (
	"maps"
	"slices"
	"strings"
)

// The facts os_family, distribution, pkg_mgr, system and service_mgr all tell what kind of system a host is. So a test
// of one narrows the families that the host may be of, and can settle a test of another. The values are those of
// module_utils/facts/system in ansible-core 2.20.

// A familySet has a bit for each of families.
type familySet uint32

const (
	linuxFamilies = "Debian RedHat Suse Archlinux Alpine Gentoo Flatcar ClearLinux Slackware Void Altlinux Mandrake otherLinux"
	bsdFamilies   = "FreeBSD OpenBSD NetBSD DragonFly"
	families      = linuxFamilies + " " + bsdFamilies + " Darwin Solaris AIX Windows other"
	anyFamily     = ^familySet(0)
)

func familiesOf(names string) (set familySet) {
	for name := range strings.FieldsSeq(names) {
		set |= 1 << slices.Index(strings.Fields(families), name)
	}
	return set
}

// A platformTest holds the families that a host may be of if a test is true, and if it is false.
type platformTest struct{ ifTrue, ifFalse familySet }

// A platformFact has the tests for its usual values, in lower case, and the one for any other.
type platformFact struct {
	symbol  string
	hash    uint32
	usual   map[string]*platformTest
	unusual *platformTest
}

// newPlatformFact takes lists of values by the families that have them. Each host of those has a value that is alone,
// and some have one that is among several.
func newPlatformFact(name string, alone, amongSeveral map[string]string) *platformFact {
	fact := &platformFact{symbol: Symbol(Input, name), usual: map[string]*platformTest{}, unusual: &platformTest{anyFamily, anyFamily}}
	fact.hash = hashOf(fact.symbol)
	for names, value := range alone {
		fact.usual[strings.ToLower(value)] = &platformTest{familiesOf(names), familiesOf(families) &^ familiesOf(names)}
	}
	for names, values := range amongSeveral {
		for value := range strings.SplitSeq(strings.ToLower(values), ", ") {
			fact.usual[value] = &platformTest{familiesOf(names), anyFamily}
		}
	}
	return fact
}

func familyFact() *platformFact {
	alone := map[string]string{}
	for name := range strings.FieldsSeq(families) {
		if !strings.HasPrefix(name, "other") {
			alone[name] = name
		}
	}
	fact := newPlatformFact("ansible_os_family", alone, nil)
	fact.unusual.ifTrue = familiesOf("otherLinux other")
	return fact
}

var platformFacts = []*platformFact{
	familyFact(),
	newPlatformFact("ansible_distribution", nil, map[string]string{
		"Debian": "Debian, Ubuntu, Raspbian, Devuan, Kali, Linux Mint, Pop!_OS",
		"RedHat": "RedHat, CentOS, Fedora, Rocky, AlmaLinux, Amazon, OracleLinux, Scientific, CloudLinux, openEuler",
		"Suse":   "SLES, openSUSE Leap, openSUSE Tumbleweed, openSUSE", "Archlinux": "Archlinux, Manjaro", "Alpine": "Alpine",
		"Gentoo": "Gentoo", "Flatcar": "Flatcar", "ClearLinux": "ClearLinux", "Slackware": "Slackware", "Void": "Void",
		"FreeBSD": "FreeBSD", "OpenBSD": "OpenBSD", "NetBSD": "NetBSD", "Darwin": "MacOSX", "Solaris": "Solaris, SmartOS",
		"AIX": "AIX", "Windows": "Windows",
	}),
	newPlatformFact("ansible_pkg_mgr",
		map[string]string{"Debian": "apt", "Suse": "zypper", "Archlinux": "pacman", "Alpine": "apk", "Gentoo": "portage", "OpenBSD": "openbsd_pkg"},
		map[string]string{"RedHat": "dnf, dnf5, yum", "FreeBSD DragonFly": "pkgng", "Darwin": "homebrew"}),
	newPlatformFact("ansible_system", map[string]string{
		linuxFamilies: "Linux", "Darwin": "Darwin", "FreeBSD": "FreeBSD", "OpenBSD": "OpenBSD", "NetBSD": "NetBSD", "Solaris": "SunOS",
		"AIX": "AIX", "Windows": "Win32NT",
	}, nil),
	newPlatformFact("ansible_service_mgr", map[string]string{"Darwin": "launchd"},
		map[string]string{linuxFamilies: "systemd, sysvinit, upstart, openrc, runit", bsdFamilies: "bsdinit"}),
}

func platformFactWith(hash uint32) *platformFact {
	for _, fact := range platformFacts {
		if fact.hash == hash {
			return fact
		}
	}
	return nil
}

// UsualValues returns, in lower case, those of a fact that tells the kind of system, or nil for any other name.
func UsualValues(name string) []string {
	symbol := Symbol(Input, name)
	if fact := platformFactWith(hashOf(symbol)); fact != nil && fact.symbol == symbol {
		return slices.Sorted(maps.Keys(fact.usual))
	}
	return nil
}

func platformTestOf(test *atom) *platformTest {
	fact := platformFactWith(test.subjectHash)
	if fact == nil || test.kind != isEqual || fact.symbol != test.subject {
		return nil
	}
	if usual := fact.usual[test.operand]; usual != nil {
		return usual
	}
	return fact.unusual
}

// decide tells what the given tests of the kind of system say about this one.
func (t *platformTest) decide(given []*Condition) verdict {
	left := anyFamily
	for _, fact := range given {
		switch {
		case fact.atom == nil || fact.atom.platform == nil:
		case fact.negated:
			left &= fact.atom.platform.ifFalse
		default:
			left &= fact.atom.platform.ifTrue
		}
	}
	switch {
	case left&t.ifTrue == 0:
		return no
	case left&t.ifFalse == 0:
		return yes
	}
	return unsettled
}
