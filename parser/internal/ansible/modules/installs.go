package modules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// installs claims the packages that a task installs or removes.
func (c *call) installs(p packages) {
	kind, state := p.kind, p.state(c)
	if state == "" && p.autoremoveOnly && c.flag("autoremove", false) {
		return
	}
	isRemoved := state == graph.Absent || state == "removed"
	if !isRemoved && !slices.Contains([]string{"", graph.Present, "installed", graph.Latest, "forcereinstall"}, state) ||
		c.flag("update_only", false) || c.flag("only_upgrade", false) || c.flag("download_only", false) || c.flag("onlydeps", false) {
		return
	}
	place, actual := c.installPlace(kind), c.actualInstallPlace(kind)
	c.eachName(func(c *call, written string) {
		wanted, ok := c.requirement(p, written)
		// A removal that names a version leaves the other versions.
		if !ok || isRemoved && wanted.isBounded && kind != "pip" {
			return
		}
		resource := c.actuallyWithin(c.resource(kind, wanted.name), place, actual)
		c.presence("name", resource, !isRemoved, "is installed")
		switch {
		case isRemoved:
		case wanted.version != "" && graph.Known(wanted.version):
			unless(c.demand("name", resource, "release", wanted.version, "gets version "+wanted.version), mayBeOneVersion)
			c.demand("name", resource, "version policy", "pinned", "is pinned to "+wanted.version)
		case state == graph.Latest && !wanted.isBounded && graph.Known(wanted.name):
			c.demand("state", resource, "version policy", graph.Latest, "is upgraded to the newest version")
		}
	})
}

// installPlace tells apart the environments that one manager installs into. It is empty for the host's own.
func (c *call) installPlace(kind string) string {
	if kind == "package" || kind == "mas" {
		return strings.TrimSuffix(c.text("installroot"), "/")
	}
	if environment := c.text("virtualenv"); environment != "" {
		return CleanPath(environment, c.User)
	}
	place := c.described("executable", "path", "install_dir", "method")
	options := c.text("extra_args")
	isShared := kind == "pip" && !strings.Contains(options, "--user") || c.flag("global", false) || !c.flag("user_install", true)
	if !isShared && !c.has("path") {
		place += " ~" + c.User
	}
	if movesInstall().MatchString(options) || !graph.Known(options) {
		place += " " + graph.Symbol(graph.Input, "extra_args", options)
	}
	return strings.TrimSpace(place)
}

// actualInstallPlace is installPlace with the home folder and the working folder applied.
func (c *call) actualInstallPlace(kind string) string {
	place := c.installPlace(kind)
	if kind == "flatpak" && c.textOr("method", "system") == "system" {
		return ""
	}
	if environment := c.text("virtualenv"); environment != "" && c.has("chdir") && !strings.HasPrefix(environment, "$") {
		return CleanPath(simpleCommand{dir: c.text("chdir")}.resolve(environment), c.User)
	}
	for _, argument := range []string{"executable", "path", "install_dir"} {
		if written := singleSpaced(c.text(argument)); written != "" {
			place = strings.Replace(place, argument+" "+written, argument+" "+CleanPath(written, c.User), 1)
		}
	}
	if movesInstall().MatchString(c.text("extra_args")) && !absoluteOption().MatchString(c.text("extra_args")) {
		place += " " + c.text("chdir")
	}
	return place
}

// A requirement is one package as a task names it.
type requirement struct {
	name string
	// version is set where the task enforces exactly one, and isBounded where it says anything about versions.
	version   string
	isBounded bool
}

var (
	movesInstall   = lazy.Regexp(`--(target|prefix|root)|(^|\s)-t`)
	absoluteOption = lazy.Regexp(`(--(target|prefix|root)|-t)[= ]+/`)
	// requirementParts matches a name, pip's extras and a bound. It leaves out wildcards, groups, files and URLs.
	requirementParts = lazy.Regexp(`^(\w[\w.+:-]*)(?:\[[\w, -]*\])?\s*(?:([=<>~!]+|@)\s*([^;]*))?$`)
	packageFile      = lazy.Regexp(`\.(rpm|deb|whl|zip|tar\.gz)$`)
	rpmVersion       = lazy.Regexp(`^(.+?)-(\d+\.[\d.]+(?:-\d[\w.]*)?)$`)
	pipSeparators    = lazy.Regexp(`[-_.]+`)
)

func (c *call) requirement(p packages, written string) (requirement, bool) {
	parts := requirementParts().FindStringSubmatch(written)
	if parts == nil {
		// An unknown name still equals itself.
		isPlain := !strings.ContainsAny(written, "*/@ ")
		return requirement{name: written, isBounded: c.has("version")}, !graph.Known(written) && isPlain
	}
	name, operator, version := parts[1], parts[2], cmp.Or(parts[3], c.text("version"))
	if rpm := rpmVersion().FindStringSubmatch(name); rpm != nil && p.versionInName && c.flag("allow_downgrade", false) {
		// Without allow_downgrade, dnf is content with any newer version.
		name, version = rpm[1], rpm[2]
	}
	if p.kind == "pip" {
		name = pipSeparators().ReplaceAllString(strings.ToLower(name), "-")
	}
	if p.foldsCase {
		name = strings.ToLower(name)
	}
	wanted := requirement{name: name, isBounded: version != ""}
	isExact := slices.Contains([]string{"", "=", "==", "@"}, operator) && !strings.ContainsAny(graph.Display(version), "<>,^")
	// gem keeps versions side by side, and Chocolatey can.
	if isExact && p.kind != "gem" && !c.flag("allow_multiple", false) && version != graph.Latest && version != "*" {
		wanted.version = version
	}
	return wanted, !packageFile().MatchString(name)
}

// mayBeOneVersion allows for a wildcard, an epoch, and a version that leaves out its last parts.
func mayBeOneVersion(a, b string) bool {
	a, b = versionStart(a), versionStart(b)
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

func versionStart(version string) string {
	version = strings.ReplaceAll(strings.TrimPrefix(version[strings.Index(version, ":")+1:], "v"), "-", ".")
	if wildcard := strings.IndexAny(version, "*?[x"); wildcard >= 0 {
		return version[:wildcard]
	}
	return version + "."
}
