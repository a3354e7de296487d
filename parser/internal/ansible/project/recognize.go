package project

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/syntax"
)

var (
	playKey = lazy.Regexp(`(?m)^(?:[^\s#]*-[ \t{]*|[ \t]{1,4}(?:- )?|\[.*)["']?(?:hosts|(?:ansible\.\w+\.)?import_playbook)["']? *:`)
	// playBody matches what only a play has beside its hosts.
	playBody = lazy.Regexp(`(?m)^[ \t]{1,4}(?:(?:pre_|post_)?tasks|roles|gather_facts|become) *:|^.{0,20}import_playbook *:`)
	// otherTemplate matches the control lines of Jinja, and what only Go's templates write.
	otherTemplate = lazy.Regexp(`(?m)^\{[{%]|\{\{-? *(?:\.[A-Z]|\$|(?:if|range|with|include|toYaml) +[.$"(])`)
	mergeMarker   = lazy.Regexp(`^(?:<{7}|={7}|>{7}|\|{7})`)
	opensMapping  = lazy.Regexp(`^\S+:\s*(?:[#|>&].*)?$`)
)

// isPlaybook looks at the text first, since most YAML in a repository is someone else's and need not be parsed. Folder
// is the file's enclosingFolder.
func (p *Project) isPlaybook(name, folder string) bool {
	var text string
	if folder == "tasks" || folder == "handlers" {
		text = p.Tree.YAML(name).File.Text // it is parsed in any case
	} else {
		text = p.Tree.Peek(name)
	}
	if !strings.Contains(text, "hosts") && !strings.Contains(text, "import_playbook") {
		return false
	}
	if !startsWithList(text) && !isDamagedAtTheStart(text) && !strings.Contains(text, "\ntasks:") {
		return false
	}
	doc := p.Tree.YAML(name)
	if doc.Problem == nil {
		return isPlayWithoutDash(doc.Root) || syntax.Reader{File: doc.File, Report: p.Tree.Report}.IsPlaybook(doc.Root)
	}
	// A template need not be YAML until it is rendered.
	mayBeTemplate := folder == "files" || folder == "templates" || strings.HasSuffix(name, ".j2")
	if otherTemplate().MatchString(text) || mayBeTemplate && (strings.Contains(text, "{{") || strings.Contains(text, "{%")) {
		return false
	}
	return startsWithList(text) && playKey().MatchString(text) || isDamagedAtTheStart(text)
}

// significantLines yields the lines that are no comment, directive or marker of a document, a merge or a pasted code block.
func significantLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
			line = strings.TrimPrefix(line, "---")
			bare := strings.TrimSpace(line)
			if bare != "" && bare[0] != '#' && bare[0] != '%' && bare != "..." && !strings.HasPrefix(line, "```") && !mergeMarker().MatchString(line) && !yield(line) {
				return
			}
		}
	}
}

func startsWithList(text string) bool {
	for line := range significantLines(text) {
		return strings.ContainsAny(strings.TrimSpace(line)[:1], "-[")
	}
	return false
}

// isDamagedAtTheStart reports whether all but the first line of a text would fit a list of plays.
func isDamagedAtTheStart(text string) bool {
	first := ""
	for line := range significantLines(text) {
		if first == "" && opensMapping().MatchString(line) || first != "" && !strings.ContainsAny(line[:1], "- \t") {
			return false
		}
		first = cmp.Or(first, line)
	}
	return (strings.Contains(first, "hosts:") || playKey().MatchString(text) || strings.Contains(first, "import_playbook:")) &&
		playBody().MatchString(text)
}

// isPlayWithoutDash recognises the one mistake on a first line that leaves valid YAML.
func isPlayWithoutDash(root *yaml.Node) bool {
	return root.Get("hosts").String() != "" && isTaskList(root.Get("tasks")) && !slices.ContainsFunc(root.Pairs, func(pair yaml.Pair) bool {
		return !slices.Contains([]string{"name", "hosts", "tasks", "become", "gather_facts", "vars", "roles", "handlers"}, pair.Key.Text)
	})
}
