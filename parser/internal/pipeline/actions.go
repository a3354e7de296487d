package pipeline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var (
	dflookAction = lazy.Regexp(`^dflook/(terraform|tofu)-(plan|check|apply|destroy)$`)
	runsTool     = lazy.Regexp(`(terraform|terragrunt|tofu|ansible).*(plan|apply|destroy|drift|deploy|playbook)`)
)

// remoteAction runs the command that a well-known action stands for, and returns its status.
func (r *stepRun) remoteAction(uses string, at graph.Span, inputs map[string]value) value {
	action, _, _ := strings.Cut(strings.ToLower(uses), "@")
	s := r.shell(r.root, r.env)
	switch found := dflookAction().FindStringSubmatch(action); {
	case found != nil:
		s.dir = path.Join(r.root, inputs["path"].text)
		s.vars["TF_WORKSPACE"] = []value{inputs["workspace"]}
		s.invoke(found[1], dflookArguments(found[2], inputs), at)
	case action == "gruntwork-io/terragrunt-action" && inputs["tg_command"].text != "":
		s.dir = path.Join(r.root, inputs["tg_dir"].text)
		s.invoke("terragrunt", terragruntArguments(inputs), at)
		// It may call a setup action's wrapper.
		r.unsure = r.unsure || s.status.fromPlan && len(r.wrappers) > 0
		r.outputs["tg_action_exit_code"] = s.status
		return s.status
	case runsTool().MatchString(action):
		r.tree.Gap("remote action", action, at)
	}
	return unknown
}

// dflookArguments follows the inputs of dflook/terraform-github-actions. Without auto_approve, its apply waits for a plan
// that was reviewed.
func dflookArguments(action string, inputs map[string]value) []value {
	switch {
	case action == "plan" || action == "check":
		return []value{{text: "plan"}, unknown}
	case action == "destroy" || inputs["auto_approve"].text == "true" && inputs["plan_path"].text == "":
		return []value{{text: action}, {text: "-auto-approve"}}
	}
	return []value{{text: action}, unknown}
}

// terragruntArguments follows src/main.sh of the action, which approves an apply or a destroy unless it is told not to.
func terragruntArguments(inputs map[string]value) []value {
	args := words(inputs["tg_command"])
	if len(args) > 0 && (args[0].text == "apply" || args[0].text == "destroy") && cmp.Or(inputs["tg_add_approve"].text, "1") == "1" {
		return slices.Insert(args, 1, value{text: "-auto-approve"})
	}
	return args
}
