package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/yaml"
)

// terraformTask matches the tasks of microsoft/azure-pipelines-terraform and jason-johnson/azure-pipelines-tasks-terraform,
// also under their full names.
var terraformTask = lazy.Regexp(`(^|\.)terraform(task(v\d)?|cli)$`)

// terraformTaskArguments returns the command line that such a task makes of its inputs.
func terraformTaskArguments(inputs *yaml.Node) []value {
	input := func(name string) []value { return azureWords(withoutQuotes.Replace(inputs.Get(name).String())) }
	command, options := cmp.Or(inputs.Get("command").String(), "init"), input("commandOptions")
	if inputs.Get("secureVarsFile") != nil {
		options = slices.Insert(options, 0, value{text: "-var-file=" + hole + "a"})
	}
	switch command {
	case "custom":
		return append(input("customCommand"), options...)
	case "workspace":
		return slices.Concat(input("command"), input("workspaceSubCommand"), options, input("workspaceName"))
	case "init":
		for _, pair := range pairs(inputs) {
			if strings.HasPrefix(pair.Key.Text, "backend") {
				options = append(options, value{text: "-backend-config=" + pair.Key.Text + "=" + joined(input(pair.Key.Text)).text})
			}
		}
	case "plan":
		// The task takes code 2 for success and sets a variable, which is not followed.
		options = slices.DeleteFunc(options, func(word value) bool { return strings.TrimLeft(word.text, "-") == "detailed-exitcode" })
		options = append(options, unknown)
	case "apply", "destroy":
		options = slices.Insert(options, 0, value{text: "-auto-approve"})
	}
	return append(azureWords(command), options...)
}

func azureWords(text string) []value {
	return words(value{text: azureReference().ReplaceAllString(text, hole+"a")})
}
