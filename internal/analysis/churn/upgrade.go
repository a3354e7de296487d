package churn

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// upgradeTools are the packages that a playbook installs in order to upgrade, or to learn whether to reboot.
var upgradeTools = strings.Fields(`aptitude apt-transport-https debian-goodies dnf-plugins-core dnf-utils needrestart
	python-apt python3-apt python3-dnf update-notifier-common yum-plugin-security yum-plugin-versionlock yum-utils`)

// OnlyUpgrades reports whether a run is a playbook that exists to upgrade: it upgrades everything, or upgrades and
// reboots, and changes no setting. With named packages alone it is just as well an install.
func OnlyUpgrades(run *graph.Run) bool {
	isWholesale := false
	for _, task := range run.Owners {
		if len(task.Setup) > 0 {
			continue
		}
		if configures(task) {
			return false
		}
		isWholesale = isWholesale || task.Type == "ansible.builtin.reboot" || task.Type == "ansible.windows.win_reboot" ||
			slices.ContainsFunc(task.Claims, func(claim *graph.Claim) bool { return claim.Resource.Key == "*" })
	}
	return isWholesale && !run.Fragment && !run.LoneRole
}

func configures(task *graph.Owner) bool {
	if task.Unmodelled {
		// A module that takes a state manages something; one that reboots, notifies or queries takes none.
		return task.Args["state"].Value.IsSet() && !task.ReadOnly
	}
	upgrades := slices.ContainsFunc(task.Claims, func(claim *graph.Claim) bool { return claim.Demand.Is(graph.Latest) })
	return slices.ContainsFunc(task.Claims, func(claim *graph.Claim) bool {
		switch resource := claim.Resource; {
		case claim.When == graph.Never, claim.Aspect == graph.Running, claim.Aspect == graph.Removal:
			return false
		case resource.Kind == graph.FileKind:
			return resource.Scope != graph.Controller && !IsScratch(resource)
		case resource.Kind == "package":
			return !upgrades && !claim.Removes() && !slices.Contains(upgradeTools, resource.Key)
		}
		return !upgrades
	})
}

// UpgradeTasks finds the tasks of the runs that only upgrade.
func UpgradeTasks(g *graph.Graph) map[graph.Span]bool {
	tasks := map[graph.Span]bool{}
	for _, run := range g.Runs {
		if OnlyUpgrades(run) {
			for _, task := range run.Owners {
				tasks[task.At] = true
			}
		}
	}
	return tasks
}

// AskedUpgrades finds the instances of a task that upgrade on request: one playbook sets a variable that its state reads,
// and elsewhere that variable makes a task only install. Where a third leaves it open, the request is the user's.
func AskedUpgrades(g *graph.Graph) map[*graph.Owner]bool {
	installs, asked := map[graph.Span]bool{}, map[*graph.Owner]bool{}
	installsBy, setBy := map[string]bool{}, map[graph.Span][]string{}
	for task := range g.Owners() {
		switch state := task.Args["state"]; {
		case state.Value.Is(graph.Present):
			for _, origin := range state.Origins {
				installs[task.At], installsBy[origin.Name] = true, true
			}
		case !state.Value.Is(graph.Latest):
			if len(state.Value.Cases()) > 1 {
				asked[task], installs[task.At] = true, true
			}
		default:
			for _, origin := range state.Origins {
				if isInPlaybook(origin, task) {
					asked[task], setBy[task.At] = true, append(setBy[task.At], origin.Name)
				}
			}
		}
	}
	maps.DeleteFunc(asked, func(task *graph.Owner, _ bool) bool {
		return setBy[task.At] == nil || !installs[task.At] && !slices.ContainsFunc(setBy[task.At], func(name string) bool { return installsBy[name] })
	})
	return asked
}

func isInPlaybook(origin graph.Origin, task *graph.Owner) bool {
	play := task.Innermost(graph.PlayStep)
	// In the task's own file, the variable may be a mere loop item.
	return play != nil && play.At.File != nil && origin.At.File == play.At.File && task.At.File != play.At.File
}
