package pipeline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var programs = []string{"terraform", "tofu", "terragrunt", "ansible-playbook"}

// unwrapped are the names under which the setup actions keep the real programs.
var unwrapped = []string{"terraform-bin", "tofu-bin"}

// subcommands are those that a rule asks about. The others are no owners.
var subcommands = []string{"plan", "apply", "destroy", "refresh", "taint"}

// valued are the flags that take the next word (the tools' -help output). After any other flag a word is an operand,
// and so may be a saved plan.
var valued = append([]string{
	"var", "var-file", "target", "replace", "exclude", "out", "state", "state-out", "backup", "lock-timeout",
	"parallelism", "target-file", "exclude-file",
}, terragruntValued...)

// A commandLine is the words of a call, sorted by what they are.
type commandLine struct {
	flags    map[string]string
	operands []string
}

func (c *commandLine) read(args []value) {
	for i := 0; i < len(args); i++ {
		word := args[i].text
		if !strings.HasPrefix(word, "-") {
			c.operands = append(c.operands, word)
			continue
		}
		name, text, hasValue := strings.Cut(strings.TrimPrefix(strings.TrimLeft(word, "-"), "terragrunt-"), "=")
		if !hasValue {
			text = "true"
			if slices.Contains(valued, name) && i+1 < len(args) {
				i++
				text = cmp.Or(args[i].text, text)
			}
		}
		c.flags[name] = text
	}
}

func (c *commandLine) is(flag string, want bool) bool {
	got, err := strconv.ParseBool(c.flags[flag])
	return err == nil && got == want
}

// subcommand takes the subcommand off the operands, with the words that terragrunt puts before it.
func (c *commandLine) subcommand(program string) string {
	for len(c.operands) > 0 {
		word := c.operands[0]
		c.operands = c.operands[1:]
		switch single, all := strings.CutSuffix(word, "-all"); {
		case program != "terragrunt":
			return word
		case all || word == "stack":
			if c.flags["all"] = "true"; single != "run" && single != "stack" {
				return single
			}
		case word == "graph" && len(c.operands) > 0:
			c.flags["graph"] = "true"
		case word != "run":
			return word
		}
	}
	return ""
}

var withoutQuotes = strings.NewReplacer(`"`, "", "'", "")

func (s *shell) commandLine(program string, args []value) (line commandLine, subcommand string) {
	line.flags = map[string]string{}
	line.read(args)
	subcommand = line.subcommand(program)
	// Flags from the environment come first, so those on the line win.
	for _, name := range []string{"TF_CLI_ARGS", "TF_CLI_ARGS_" + subcommand} {
		line.read(words(value{text: withoutQuotes.Replace(joined(s.vars[name]).text)}))
	}
	operands := line.operands
	line.read(args)
	line.operands = operands
	if program == "terragrunt" {
		s.terragruntFlags(line)
	}
	return line, subcommand
}

func (s *shell) invoke(program string, args []value, at graph.Span) {
	program, isUnwrapped := strings.CutSuffix(program, "-bin")
	s.show(args...)
	s.status = unknown
	c := call{site: site{at, s.job.name}, via: s.via, isCertain: s.isCertain()}
	c.command = graph.Command{Program: program, InCI: s.job.inCI, Scheduled: s.job.scheduled, Confirmed: s.hasAsked && !s.job.inCI}
	if program == "ansible-playbook" {
		s.playbook(c, args)
		return
	}
	line, subcommand := s.commandLine(program, args)
	if line.is("help", true) || line.is("h", true) {
		return
	}
	c.detailed = subcommand == "plan" && line.is("detailed-exitcode", true)
	c.plain, c.saves = subcommand == "plan" && s.lacksDetail(line, args), subcommand == "plan" && line.flags["out"] != ""
	if s.onSchedule {
		s.followSavedPlan(c, subcommand, line)
	}
	if c.site == s.plan && (c.detailed || subcommand == "plan" && !s.needsFlag) {
		s.planRuns++
		s.status = value{text: s.code, fromPlan: true}
	}
	if s.step != nil && !isUnwrapped {
		s.status = s.step.throughWrapper(program, s.status)
	}
	if s.surveying() {
		c.state = s.followState(subcommand, line, args)
		if program != "terragrunt" {
			c.command.Root, c.command.VarFiles = s.varFiles(c.state.dir, args)
		}
		s.record(c, subcommand, line)
	}
}

// varFiles returns a call's root module and variable files, unless one of them is unknown.
func (s *shell) varFiles(dir string, args []value) (root string, files []string) {
	for i, arg := range args {
		flag, name, hasValue := strings.Cut(arg.text, "=")
		if flag != "-var-file" && flag != "--var-file" {
			continue
		}
		if !hasValue && i+1 < len(args) {
			name = args[i+1].text
		}
		file := s.inTree(dir, name)
		if file == shellValue || !s.tree.IsFile(file) {
			return "", nil
		}
		root, files = dir, append(files, file)
	}
	return root, files
}

// record keeps a call that a rule may ask about.
func (s *shell) record(c call, subcommand string, line commandLine) {
	mayPlan := strings.Contains(subcommand, hole)
	if !mayPlan && !slices.Contains(subcommands, subcommand) {
		return
	}
	c.command.Rehearses = subcommand == "plan" || mayPlan
	if !mayPlan {
		// A saved plan is applied as it is, with or without the flag.
		mayHaveSavedPlan := subcommand == "apply" && len(line.operands) > 0
		c.command.Subcommand, c.command.SkipsRefresh = subcommand, line.is("refresh", false) && !mayHaveSavedPlan
	}
	if c.command.Applies = subcommand == "apply" || subcommand == "destroy"; c.command.Applies {
		c.command.SelfApproval = s.selfApproval(c.command.Program, line)
		c.destroys = (subcommand == "destroy" || line.is("destroy", true)) && line.flags["target"] == ""
	}
	if c.destroys {
		s.tearDown(&c)
	}
	s.calls = append(s.calls, c)
}
