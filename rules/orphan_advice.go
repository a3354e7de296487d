package rules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/lazy"
)

// removalAdvice gives the task that removes what one old task left.
func removalAdvice(orphans []*graph.Claim) string {
	first := orphans[0]
	task, ok := removalTask(first)
	switch {
	case !ok:
		return "keep the old task, with " + cmp.Or(first.Owner.Module.RemovedBy, "state: absent")
	case len(orphans) > 1:
		return "add a task like this for each: " + task
	case first.Demand.Is("directory"):
		return "if nothing in it is needed, add this task: " + task
	}
	return "add this task: " + task
}

func removalTask(claim *graph.Claim) (string, bool) {
	module, facts, given := claim.Owner.Type, claim.Owner.Module, map[string]string{}
	names := facts.Identity
	if claim.Resource.Kind == graph.FileKind && claim.Edit == nil {
		module, names, given["path"] = "ansible.builtin.file", []string{"path"}, strings.Replace(claim.Resource.Key, "~"+graph.LoginUser, "~", 1)
	} else if claim.Place != nil {
		given["name"] = claim.Place.Name // the task may list several
	}
	var fields []string
	for _, name := range names {
		value := claim.Owner.Args[name].Value
		text, isText := value.Text()
		if own, ok := given[name]; ok {
			text, isText = own, true
		} else if !value.IsSet() {
			continue
		}
		if !isText || value.IsSecret() || graph.Display(text) != text {
			return "", false
		}
		fields = append(fields, name+": "+yamlScalar(text, slices.Contains(facts.Flags, name)))
	}
	return "- " + module + ": {" + strings.Join(fields, ", ") + ", state: absent}", len(fields) > 0 && !claim.Hidden
}

var (
	plainScalar = lazy.Regexp(`^[A-Za-z/][\w./-]*$`)
	typedWord   = lazy.Regexp(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
	jinjaOpener = lazy.Regexp(`\{[{%#]`)
)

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
