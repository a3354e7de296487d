package rules

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/secret"
)

// cleanupFix returns the fix that adds the tasks of those cleanups that can be written.
func cleanupFix(diff *change.Diff, cleanups []*change.Cleanup) []Fix {
	fix := Fix{Message: "add the tasks that remove what is left behind", Unsafe: true, Order: map[Edit]int{}}
	add := func(at graph.Span, order int, text string) {
		edit := Edit{at, strings.ReplaceAll(text, "\n", lineEnd(at.File, at.Start))}
		if _, isAdded := fix.Order[edit]; !isAdded {
			fix.Edits, fix.Order[edit] = append(fix.Edits, edit), order
		}
	}
	for _, c := range cleanups {
		if slices.ContainsFunc(c.Sites, func(site *change.Site) bool {
			_, _, ok := spellArguments(diff, c, site)
			return !ok
		}) {
			continue
		}
		for _, site := range c.Sites {
			args, isSecret, _ := spellArguments(diff, c, site)
			fix.Secret = fix.Secret || isSecret
			file, indent, task := site.At.File, site.Indent, cleanupTask(c, site, args)
			if site.At.Start > 0 && !strings.ContainsAny(file.Text[site.At.Start-1:site.At.Start], "\r\n") {
				add(site.At, 0, "\n")
			}
			if site.Play != nil {
				add(site.At, site.Play.Order, indented(playHead(site.Play), indent))
				indent += len("    ")
			}
			add(site.At, site.Order, spaced(indented(task, indent), site))
		}
	}
	if len(fix.Edits) == 0 {
		return nil
	}
	fix.sortEdits()
	return []Fix{fix}
}

func playHead(play *change.NewPlay) []string {
	lines := []string{"- name: Remove what is no longer managed"}
	for _, keyword := range play.Keywords {
		lines = append(lines, "  "+keyword.Text())
	}
	if play.Hosts != nil {
		lines[1] = "  hosts: " + yamlScalar(strings.Join(play.Hosts, ","), false)
	}
	return append(lines, "  gather_facts: true", "  tasks:")
}

func cleanupTask(c *change.Cleanup, site *change.Site, args []string) []string {
	verb, name := "Remove ", c.Claim.Name()
	if change.IsRunning(c.Claim) {
		verb = "Stop "
	}
	if c.Claim.Edit != nil {
		name = c.Claim.Edit.Entry + " from " + name
	}
	title := verb + strings.NewReplacer("{{ ", "<", " }}", ">").Replace(strings.Replace(name, c.Claim.Resource.Kind+":", c.Claim.Resource.Kind+" ", 1))
	if !plainTitle().MatchString(title) {
		title = yamlScalar(title, false)
	}
	lines := []string{"- name: " + title, "  " + c.Task.Module + ":"}
	for _, arg := range args {
		lines = append(lines, "    "+arg)
	}
	if site.IsLocal {
		lines = append(lines, "  delegate_to: localhost")
	}
	if site.BecomeUser != "" {
		lines = append(lines, "  become: true")
	}
	if site.BecomeUser != "" && site.BecomeUser != "root" {
		lines = append(lines, "  become_user: "+yamlScalar(site.BecomeUser, false))
	}
	// On the next run, and on a new host, there is nothing left to stop or to withdraw.
	if c.Task.Missing != "" {
		lines = append(lines, "  register: leftover", "  failed_when: leftover is failed and '"+c.Task.Missing+"' not in leftover.msg")
	}
	if c.Task.Idle != 0 {
		lines = append(lines, "  register: leftover", "  changed_when: leftover.rc == 0", "  failed_when: leftover.rc not in [0, "+strconv.Itoa(c.Task.Idle)+"]")
	}
	if c.Claim.Owner.Secret {
		lines = append(lines, "  no_log: true")
	}
	if len(site.When) > 0 {
		lines = append(lines, "  when:")
	}
	for _, condition := range site.When {
		if !plainCondition().MatchString(condition) {
			condition = strconv.Quote(condition)
		}
		lines = append(lines, "    - "+condition)
	}
	return lines
}

func indented(lines []string, indent int) string {
	margin := strings.Repeat(" ", indent)
	return margin + strings.Join(lines, "\n"+margin) + "\n"
}

// spaced sets a task off with a blank line, in a file that does so with its own.
func spaced(task string, site *change.Site) string {
	switch {
	case site.Play != nil || !spacedItem().MatchString(site.At.File.Text):
		return task
	case site.IsAfter:
		return "\n" + task
	}
	return task + "\n"
}

var (
	spacedItem     = lazy.Regexp(`\n\r?\n *- `)
	plainTitle     = lazy.Regexp(`^[\w /.<>~@-]+$`)
	plainCondition = lazy.Regexp(`^[a-z][\w .,'"|=!<>()\[\]-]*$`)
	oneVariable    = lazy.Regexp(`^["']\{\{ *(\w+)(\.\w+)* *\}\}["']$`)
	expression     = lazy.Regexp(`\{\{(.*?)\}\}`)
	plainFact      = lazy.Regexp(`^(inventory_hostname(_short)?|ansible_(host|user|port)|ansible_(\w+))$`)
	plainScalar    = lazy.Regexp(`^[A-Za-z/][\w./-]*$`)
	typedWord      = lazy.Regexp(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
	jinjaOpener    = lazy.Regexp(`\{[{%#]`)
)

// spellArguments returns a cleanup's arguments as "name: value", and whether they hold what no report may show. With no
// site, it returns only those that mean the same anywhere.
func spellArguments(diff *change.Diff, c *change.Cleanup, site *change.Site) (args []string, isSecret, ok bool) {
	if c.Task == nil || c.Claim.Hidden {
		return nil, false, false
	}
	for _, arg := range c.Task.Args {
		value, isSpelled := spellValue(arg.Value, arg.IsFlag)
		if isSpelled && arg.IsFreeText {
			// Free text is only copied: what was computed or lies outside the repository is not written into it.
			isSpelled = !c.Claim.Owner.Secret && isWrittenDown(diff.Then.Graph, arg.Value)
		}
		if !isSpelled || arg.IsFreeText {
			if template, isThere := asWritten(diff, c.Claim.Owner, arg, site); isThere {
				args, isSecret = append(args, arg.Name+": "+template), isSecret || arg.IsFreeText && !oneVariable().MatchString(template)
				continue
			}
		}
		if !isSpelled {
			return nil, false, false
		}
		args, isSecret = append(args, arg.Name+": "+value), isSecret || arg.IsFreeText
	}
	return args, isSecret, true
}

// spellValue returns the YAML for a text or a list of them that holds no secret, and no unknown but plain facts.
func spellValue(value graph.Value, isFlag bool) (string, bool) {
	if items, isList := value.Items(); isList {
		spelled := make([]string, len(items))
		for i, item := range items {
			if spelled[i], isList = spellValue(item, false); !isList {
				return "", false
			}
		}
		return "[" + strings.Join(spelled, ", ") + "]", true
	}
	text, ok := value.Text()
	if !ok || value.IsSecret() || secret.MaskURLs(text) != text {
		return "", false
	}
	if graph.Known(text) {
		return yamlScalar(text, isFlag), true
	}
	template := graph.MapSymbols(text, func(symbol string) string {
		name := graph.NameOf(symbol)
		match := plainFact().FindStringSubmatch(name)
		if ok = ok && match != nil && symbol == graph.Symbol(graph.Input, name); ok && match[4] != "" {
			name = "ansible_facts['" + match[4] + "']"
		}
		return "{{ " + name + " }}"
	})
	return strconv.Quote(template), ok && !jinjaOpener().MatchString(graph.ReplaceSymbols(text, " "))
}

func isWrittenDown(g *graph.Graph, value graph.Value) bool {
	for text := range value.Texts() {
		isFound := false
		for _, file := range g.Files {
			if isFound = !file.Untracked && strings.Contains(file.Text, text); isFound {
				break
			}
		}
		if !isFound || secret.InLine(text) != nil {
			return false
		}
	}
	return true
}

// asWritten returns the old task's template for an argument, if it reads only facts or, for a login, one variable that
// the site sees too.
func asWritten(diff *change.Diff, old *graph.Owner, wanted graph.UndoingArg, site *change.Site) (string, bool) {
	for _, name := range slices.Sorted(maps.Keys(old.Args)) {
		arg := old.Args[name]
		written := arg.ValueAt.Text()
		if graph.Compare(arg.Value, wanted.Value) != graph.Same || !quotedLine().MatchString(written) || arg.Syntax.Style == graph.KeyValueStyle {
			continue
		}
		if match := oneVariable().FindStringSubmatch(written); match != nil && wanted.LogsIn && site != nil && diff.Sees(site, old, match[1]) {
			return written, true
		}
		reads := expression().FindAllStringSubmatch(written, -1)
		if len(reads) > 0 && !arg.Value.IsSecret() && !strings.Contains(written, "{%") && secret.MaskURLs(written) == written &&
			!slices.ContainsFunc(reads, func(match []string) bool { return !change.ReadsOnlyFacts(match[1]) }) {
			return written, true
		}
	}
	return "", false
}

var quotedLine = lazy.Regexp(`^(".*"|'.*')$`)

// yamlScalar spells an argument so that Ansible reads this very text.
func yamlScalar(text string, isFlag bool) string {
	switch {
	case plainScalar().MatchString(text) && (isFlag || !typedWord().MatchString(text)):
		return text
	case jinjaOpener().MatchString(text):
		return "!unsafe " + strconv.Quote(text)
	}
	return strconv.Quote(text)
}
