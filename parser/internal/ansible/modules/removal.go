package modules

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var commandModules = []*Module{
	commandModule(Module{Name: "ansible.builtin.command", underCheck: SkipsCommand, checksPaths: true}),
	commandModule(Module{Name: "ansible.builtin.shell", underCheck: SkipsCommand, checksPaths: true, usesShell: true}),
	commandModule(Module{Name: "ansible.builtin.raw", underCheck: Skips}),
	commandModule(Module{Name: "ansible.builtin.script", underCheck: Refuses, checksPaths: true}),
	{Name: "ansible.windows.win_command", underCheck: Skips, traits: graph.RunsCommand},
	{Name: "ansible.windows.win_shell", underCheck: Skips, traits: graph.RunsCommand},
}

func commandModule(m Module) *Module {
	m.aliases, m.shows = map[string]string{"_raw_params": "cmd"}, "creates removes chdir executable"
	m.manages, m.footing, m.lists, m.traits = custom(commandClaims), commandFooting, (*call).commandSearch, graph.RunsCommand
	return &m
}

func commandClaims(c *call) {
	if !c.has("creates") && !c.has("removes") {
		c.churn(graph.BareCommand, "", graph.Resource{})
	}
}

// deleteVerbs holds the subcommands that delete something, from each program's own help.
var deleteVerbs = map[string][]string{
	"kubectl": {"delete"}, "oc": {"delete"}, "helm": {"uninstall", "delete"},
	"docker": {"rm", "rmi", "prune"}, "podman": {"rm", "rmi", "prune"}, "nerdctl": {"rm", "rmi", "prune"}, "crictl": {"rm", "rmi", "rmp"},
	"apt": {"remove", "purge"}, "apt-get": {"remove", "purge"}, "dnf": {"remove", "erase"}, "yum": {"remove", "erase"},
	"terraform": {"destroy"}, "tofu": {"destroy"}, "zfs": {"destroy"}, "zpool": {"destroy"},
}

// deletePrograms do nothing else.
var deletePrograms = []string{"userdel", "groupdel", "lvremove", "vgremove", "pvremove", "dropdb", "dropuser"}

var (
	rehearsal  = lazy.Regexp(` (--dry-run($| |=[^n])|--help|--simulate|--assumeno)`)
	shortTrial = lazy.Regexp(` -[a-z]*[ns]\b`)
	recursive  = lazy.Regexp(` (-[a-zA-Z]*[rR]|--recursive)`)
)

// ClaimRemovals gives a command or shell task a claim for each thing that it plainly deletes.
func ClaimRemovals(task *Task) {
	if task.Module.Facts.Has(graph.RunsCommand) && task.Module.manages != nil && !task.Unjudged {
		task.adopt(removalClaims, nil, &task.Cache.removals)
	}
}

func removalClaims(c *call) {
	if !c.has("argv") && !mentions(c.text("cmd"), deleteWords) {
		return
	}
	for _, command := range c.simpleCommands() {
		c.apart(func(c *call) {
			if c.when = c.narrowed(command.when); c.has("creates") {
				c.when = c.narrowed(graph.Truthy(graph.Symbol(graph.Observed, "not yet created", c.text("creates"))))
			}
			c.removalsOf(command)
		})
	}
}

// mentions spares parsing the many commands that hold none of some words.
func mentions(line string, words []string) bool {
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}

var deleteWords = slices.Concat(append(slices.Collect(maps.Values(deleteVerbs)), deletePrograms, []string{"rmdir", "unlink"})...)

func (c *call) removalsOf(command simpleCommand) {
	options, operands := command.split()
	switch program := command.program; {
	case rehearsal().MatchString(options):
	case program == "rm" || program == "rmdir" || program == "unlink":
		for _, operand := range operands {
			c.removeOperand(command.resolve(operand.text), operand.isGlob, program == "rm" && recursive().MatchString(options))
		}
	case program == "find":
		if search, deletes := c.findCommand(command); deletes {
			c.wipe(search)
		}
	case slices.Contains(deletePrograms, program):
		c.removal(c.resource("object", program), "is deleted")
	case slices.Contains([]string{"apt", "apt-get", "zfs"}, program) && shortTrial().MatchString(options):
	default:
		// What follows run or exec is another program's line, and can-i only asks.
		for _, operand := range operands {
			if slices.Contains([]string{"run", "exec", "auth", "help", "get"}, operand.text) {
				return
			}
			if slices.Contains(deleteVerbs[program], operand.text) {
				c.removal(c.resource("object", program+" "+operand.text), "is deleted")
				return
			}
		}
	}
}

func (c *call) removal(resource graph.Resource, says string) *graph.Claim {
	return c.demand("cmd", resource, graph.Removal, graph.Absent, says)
}

func (c *call) removeOperand(written string, isGlob, isRecursive bool) {
	folder, pattern := path.Split(CleanPath(written, c.User))
	if !isGlob || strings.ContainsAny(opaque(folder), "*?[") || folder == "" || clearsScratch(folder, pattern) {
		c.removal(c.file(written), "is removed").Subtree = isRecursive
		return
	}
	search := c.newSearch("cmd", path.Clean(folder))
	search.patterns, search.hidden = []string{pattern}, strings.HasPrefix(pattern, ".")
	if !isRecursive {
		search.kind = isFile
	}
	c.wipe(search)
}

// clearsScratch reports whether a glob names downloads or work files, which come and go, and so is no purge.
func clearsScratch(folder, pattern string) bool {
	if slices.Contains([]string{"/tmp/", "/var/tmp/", "/root/", "/usr/src/", "/usr/local/src/"}, folder) {
		return pattern != "*"
	}
	return strings.HasPrefix(folder, "/tmp/") || strings.HasPrefix(folder, "/var/tmp/")
}

// wipe claims that a command deletes all that it lists.
func (c *call) wipe(search *Search) {
	for _, folder := range search.Folders {
		c.claim("cmd", graph.Claim{
			Resource: c.file(folder), Aspect: "entries", Says: "loses every " + search.Noun(), Subtree: search.Recurse,
			Purge: &graph.Purge{Empty: graph.Never, Narrowed: search.Narrowed(), Deletes: func(entry, kind string) *graph.Condition {
				return search.Lists(folder, entry, kind)
			}},
		})
	}
}
