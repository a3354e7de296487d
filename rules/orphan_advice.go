package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/lazy"
)

// identifying lists, by module, the arguments that its state: absent needs. The source is each module's documentation.
// A module that needs free text, such as a line, is left out: that is never printed.
var identifying = map[string]string{
	"ini_file": "path section option", "cron": "name user cron_file env", "user": "name", "group": "name",
	"apt_repository": "repo filename", "deb822_repository": "name", "yum_repository": "name file reposdir", "apt_key": "id url keyring",
	"sysctl": "name sysctl_file", "mount": "path fstab", "docker_container": "name", "podman_container": "name",
	"modprobe": "name", "kernel_blacklist": "name blacklist_file", "apache2_module": "name", "locale_gen": "name",
	"pip": "name virtualenv executable", "npm": "name path global", "gem": "name user_install install_dir",
}

// removalAdvice gives the task that removes what one old task left.
func removalAdvice(orphans []*graph.Claim) string {
	first := orphans[0]
	task, ok := removalTask(first)
	switch {
	case !ok && moduleOf(first.Owner) == "ufw":
		return "keep the old task, with delete: true"
	case !ok && moduleOf(first.Owner) == "firewalld":
		return "keep the old task, with state: disabled"
	case !ok:
		return "keep the old task, with state: absent"
	case len(orphans) > 1:
		return "add a task like this for each: " + task
	case first.Demand.Is("directory"):
		return "if nothing in it is needed, add this task: " + task
	}
	return "add this task: " + task
}

func removalTask(claim *graph.Claim) (string, bool) {
	module, key := claim.Owner.Type, claim.Resource.Key
	names := strings.Fields(identifying[moduleOf(claim.Owner)])
	given := map[string]string{}
	switch kind := claim.Resource.Kind; {
	case kind == graph.FileKind && claim.Edit == nil:
		module, names, given["path"] = "ansible.builtin.file", []string{"path"}, strings.Replace(key, "~"+loginUser, "~", 1)
	case kind == "package":
		names, given["name"] = []string{"name"}, key
	case slices.Contains([]string{"pip", "npm", "gem"}, kind):
		given["name"], _, _ = strings.Cut(key, " in ")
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
		fields = append(fields, name+": "+yamlScalar(name, text))
	}
	return "- " + module + ": {" + strings.Join(fields, ", ") + ", state: absent}", len(fields) > 0 && !claim.Hidden
}

var (
	plainScalar = lazy.Regexp(`^[A-Za-z/][\w./-]*$`)
	typedWord   = lazy.Regexp(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
	jinjaOpener = lazy.Regexp(`\{[{%#]`)
)

// yamlScalar spells an argument so that Ansible reads this very text.
func yamlScalar(name, text string) string {
	isFlag := slices.Contains([]string{"env", "global", "user_install"}, name)
	switch {
	case plainScalar().MatchString(text) && (isFlag || !typedWord().MatchString(text)):
		return text
	case jinjaOpener().MatchString(text):
		return "!unsafe " + strconv.Quote(text)
	}
	return strconv.Quote(text)
}
