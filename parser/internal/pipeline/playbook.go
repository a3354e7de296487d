package pipeline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// A PlaybookCall is the arguments of one ansible-playbook command. Paths are those of the tree, and what only the running
// shell knows is a symbol.
type PlaybookCall struct {
	Owner *graph.Owner
	// ConfigDir is where Ansible looks for ansible.cfg.
	ConfigDir                                         string
	Playbooks, Inventories, ExtraVars, Tags, SkipTags []string
	Limit                                             string
	// Partial tells that the command may be given more or other arguments than these.
	Partial bool
}

// The options that take a word, and those that do not, from ansible-playbook --help of ansible-core 2.20.
var (
	valuedOptions = strings.Fields(`inventory inventory-file extra-vars tags skip-tags limit start-at-task module-path forks user
		connection timeout private-key key-file vault-id vault-password-file vault-pass-file become-method become-user
		become-password-file become-pass-file connection-password-file conn-pass-file ssh-common-args ssh-extra-args
		scp-extra-args sftp-extra-args`)
	bareOptions = strings.Fields(`check diff become step syntax-check list-hosts list-tags list-tasks help version verbose
		flush-cache force-handlers ask-pass ask-become-pass ask-vault-pass ask-vault-password`)
	shortOptions = map[byte]string{
		'i': "inventory", 'e': "extra-vars", 't': "tags", 'l': "limit", 'M': "module-path", 'f': "forks", 'u': "user",
		'c': "connection", 'T': "timeout", 'C': "check", 'h': "help",
	}
)

// longOption completes an abbreviation, as Python's argparse does.
func longOption(written string) string {
	all := slices.Concat(valuedOptions, bareOptions)
	if i := slices.IndexFunc(all, func(name string) bool { return strings.HasPrefix(name, written) }); i >= 0 && !slices.Contains(all, written) {
		return all[i]
	}
	return written
}

// playbookOptions returns the values of each option by its long name, and the operands under "".
func playbookOptions(args []value) map[string][]string {
	options := map[string][]string{}
	for i := 0; i < len(args); i++ {
		add := func(name, attached string, isAttached bool) {
			if !isAttached && slices.Contains(valuedOptions, name) && i+1 < len(args) {
				i++
				attached = args[i].text
			}
			name = strings.Replace(name, "inventory-file", "inventory", 1)
			options[name] = append(options[name], attached)
		}
		switch word := args[i].text; {
		case word == "--" || word == "":
		case strings.HasPrefix(word, "--"):
			name, attached, isAttached := strings.Cut(word[2:], "=")
			add(longOption(name), attached, isAttached)
		case strings.HasPrefix(word, "-"):
			for at := 1; at < len(word) && word[at:at+1] != hole; at++ {
				name := cmp.Or(shortOptions[word[at]], "other")
				if add(name, strings.TrimPrefix(word[at+1:], "="), at+1 < len(word)); slices.Contains(valuedOptions, name) {
					break
				}
			}
		default:
			add("", word, true)
		}
	}
	return options
}

func (s *shell) playbook(c call, args []value) {
	options := playbookOptions(args)
	runsNothing := slices.ContainsFunc([]string{"syntax-check", "version", "help", "list-hosts", "list-tags", "list-tasks"},
		func(name string) bool { return options[name] != nil })
	if runsNothing || !s.surveying() {
		return
	}
	c.command.Rehearses = options["check"] != nil
	c.command.Applies = !c.command.Rehearses
	c.playbook = s.playbookCall(options)
	c.playbook.Partial = c.playbook.Partial || slices.ContainsFunc(args, func(v value) bool { return v.assumed })
	if !c.playbook.Partial {
		c.command.Given = s.given(c.playbook)
	}
	c.ways, c.follows, c.output = slices.Clone(s.ways), s.job.follows, s.output
	c.output.isRead = c.output.isRead || s.recordsRuns(c.playbook)
	c.command.Throwaway = s.isTest(c.playbook, options)
	s.calls = append(s.calls, c)
}

func (s *shell) playbookCall(options map[string][]string) *PlaybookCall {
	dir := s.workingFolder(options[""])
	call := &PlaybookCall{
		ConfigDir: dir, Tags: commaSeparated(options["tags"]), SkipTags: commaSeparated(options["skip-tags"]),
		Partial: options["start-at-task"] != nil || options["step"] != nil,
	}
	if config := joined(s.vars["ANSIBLE_CONFIG"]).text; config != "" {
		call.ConfigDir = strings.TrimSuffix(s.inTree(dir, config), "/ansible.cfg")
	}
	for _, name := range options[""] {
		call.Playbooks = append(call.Playbooks, s.inTree(dir, name))
	}
	inventories := options["inventory"]
	if inventories == nil {
		inventories = strings.FieldsFunc(joined(s.vars["ANSIBLE_INVENTORY"]).text, func(r rune) bool { return r == ',' })
	}
	for _, name := range inventories {
		if !strings.Contains(name, ",") {
			name = s.inTree(dir, name)
		}
		call.Inventories = append(call.Inventories, withSymbols(name))
	}
	for _, text := range options["extra-vars"] {
		if name, isFile := strings.CutPrefix(text, "@"); isFile {
			text = "@" + s.inTree(dir, name)
		}
		call.ExtraVars = append(call.ExtraVars, withSymbols(text))
	}
	for _, limit := range options["limit"] {
		if call.Limit = withSymbols(limit); strings.Contains(limit, "@") {
			call.Limit = shellValue // a file of hosts
		}
	}
	return call
}

func commaSeparated(lists []string) (items []string) {
	for _, list := range lists {
		items = append(items, strings.FieldsFunc(withSymbols(list), func(r rune) bool { return r == ',' })...)
	}
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}

var (
	shellValue  = graph.Symbol(graph.Input, "shell")
	holePattern = lazy.Regexp(hole + `[0-9a-z]*`)
)

func withSymbols(text string) string { return holePattern().ReplaceAllLiteralString(text, shellValue) }

// workingFolder returns the folder in which a playbook of the command is found. Only a job says where it starts: a script
// may be called from the checkout, or change to a folder that it computes.
func (s *shell) workingFolder(playbooks []string) string {
	if s.job.inCI && s.tree.IsDir(s.dir) && s.depth <= 1 {
		return s.dir
	}
	own := path.Dir(s.script.whole.File.Path)
	candidates := []string{s.dir}
	if i := strings.LastIndex(s.dir, hole); i >= 0 {
		_, below, _ := strings.Cut(s.dir[i:], "/")
		candidates = []string{path.Join(own, below), path.Join(s.root, below)}
	} else if below, isBelow := strings.CutPrefix(s.dir, own+"/"); isBelow {
		candidates = append(candidates, path.Join(s.root, below))
	}
	for _, dir := range append(candidates, path.Dir(own), s.root) {
		if slices.ContainsFunc(playbooks, func(name string) bool { return s.tree.IsFile(path.Join(dir, name)) }) {
			return dir
		}
	}
	return s.dir
}

// inTree returns where a path of the command leads, or a symbol. An unknown folder in front is tried as locate does.
func (s *shell) inTree(dir, name string) string {
	if _, below, hasFolder := strings.Cut(name, "/"); hasFolder && strings.LastIndex(name, hole) == 0 {
		for _, start := range []string{path.Dir(s.script.whole.File.Path), s.root} {
			if found := path.Join(start, below); s.tree.Exists(found) {
				return found
			}
		}
	}
	if name == "" || path.IsAbs(name) || strings.HasPrefix(name, "~") || strings.Contains(dir+name, hole) {
		return shellValue
	}
	return path.Join(dir, name)
}
