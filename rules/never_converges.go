package rules

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/churn"
	"github.com/driftvet/driftvet/internal/analysis/feature"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

var neverConverges = New("never-converges", Warning, "one owner changes something on every run",
	func(pass *analysis.Pass, g *graph.Graph) {
		watched := sync.OnceValue(func() map[graph.Span]bool { return churn.WatchedTouches(g) })
		restarts := map[*graph.Owner][]graph.Churn{}
		for _, run := range g.Runs {
			maps.Copy(restarts, churn.Restarts(run))
		}
		var features feature.Index
		var removals parallel.Memo[*graph.Run, churn.Removals]
		for owner := range g.Owners() {
			reasons := unexcused(owner, slices.Concat(owner.Churn, restarts[owner]))
			if len(reasons) == 0 {
				continue
			}
			isRemovedAgain := sync.OnceValue(func() bool {
				return removals.Get(owner.Run, func() churn.Removals { return churn.RemovalsOf(owner.Run) }).Undo(owner)
			})
			for _, reason := range reasons {
				finding, ok := churnFinding(owner, reason, isRemovedAgain)
				switch {
				case !ok || (churnWordings[reason.Kind].oftenMeant || reason.Kind == graph.Touch) && features.IsAskedFor(g, owner):
					continue
				case reason.Kind != graph.Touch || reason.At != owner.Args[reason.Argument].At:
				case churn.IsSignal(owner):
					finding.Level, finding.Help = Note, "touch it in a handler, so that the signal is given only after a change"
				case reason.Argument != "state":
					finding.Help = "drop " + reason.Argument + ", or make the task a handler"
				case watched()[reason.At]:
					finding.Help += ", unless something depends on the touch; then make it a handler"
				default:
					finding.Fixes = preserveTimes(owner)
				}
				Report(pass, finding)
			}
		}
	})

// A churnWording follows the resource's name. ARG stands for the argument, and WHAT for the action or the aspect.
type churnWording struct {
	says, help string
	// oftenMeant marks what people do on purpose.
	oftenMeant bool
}

var churnWordings = map[graph.ChurnKind]churnWording{
	graph.BareCommand: {
		"this command has no guard and reports a change",
		"add creates, removes or when so that it runs only if needed, or changed_when if it only reads", true,
	},
	graph.RepeatedAction: {"is WHAT", "move it to a handler, and notify that from the tasks that make it necessary", true},
	graph.Touch:          {"is touched and gets new times", "add modification_time: preserve and access_time: preserve", false},
	graph.VolatileDemand: {
		"is changed, since its WHAT holds the time or a random value,",
		"leave the time out, give random a seed such as inventory_hostname, and give password_hash a salt", false,
	},
	graph.VolatileEdit:     {"is edited with a new time or random value", "take the changing value out of ARG, or give the random value a seed", false},
	graph.VolatilePassword: {"gets a new password hash", "give password_hash a fixed salt, or set update_password: on_create", false},
	graph.VolatileArgument: {
		"gets a new value for ARG, so it changes",
		"keep the value in a time_static or random_* resource, or list the argument in ignore_changes", false,
	},
	graph.VolatileTrigger: {"gets a new value for ARG, so it changes", "trigger on what should cause the change, such as a file's hash", true},
	graph.ReadBack:        {"plans a change to ARG, since WHAT,", "", false},
	graph.VolatileDefault: {
		"default_tags gets a new value, so what the provider tags changes",
		"keep the time out of default_tags, or name the tag in ignore_tags", false,
	},
	graph.UnorderedSet: {
		"gets the members of a set in a new order",
		"put | sort after union, intersect, difference or symmetric_difference", false,
	},
	graph.FleetingDownload: {
		"is downloaded again", "download it to a folder that lasts, such as /var/cache, or only when what it installs is missing", true,
	},
	graph.EqualMarkers:    {"gets another copy of a block with two equal markers", "put {mark} in marker, and let marker_begin and marker_end differ", false},
	graph.MultilineMarker: {"gets another copy of a block with a newline in its marker", "keep marker to one line, with no final newline", false},
	graph.MultilineOption: {"has an option rewritten with a newline in its value", "keep the value to one line, with no final newline (|- in place of |)", false},
	graph.MultilineLine: {
		"gets another copy of a line with a newline in it",
		"use blockinfile for several lines; for one line, drop the final newline (|- in place of |)", false,
	},
	graph.RematchedLine: {"has its rewritten line matched and changed again", "narrow regexp so that it does not match the finished line", false},
	graph.RematchedText: {"has its replaced text matched and changed again", "anchor or narrow regexp so that it does not match the replacement", false},
}

// unexcused drops the churn for which the task waits for something, or the author has said when it counts as a change.
func unexcused(owner *graph.Owner, reasons []graph.Churn) (left []graph.Churn) {
	if owner.Handler || owner.HasChangedWhen {
		return nil
	}
	for _, reason := range reasons {
		switch {
		case churnWordings[reason.Kind].oftenMeant && churn.IsGuarded(owner):
		case churn.IsNewEachRun(reason.Resource):
		case reason.Kind == graph.VolatileDemand && len(left) > 0: // one reason is enough
		default:
			left = append(left, reason)
		}
	}
	return left
}

func wordingOf(owner *graph.Owner, reason graph.Churn) churnWording {
	wording, subject := churnWordings[reason.Kind], &graph.Claim{Owner: owner, Resource: reason.Resource, Aspect: reason.Aspect, Hidden: reason.Hidden}
	if reason.Aspect == graph.Content {
		wording.says = "gets content that holds the time or a random value, and is rewritten"
		wording.help += "; or write the file once, with force: false"
	}
	if reason.Kind == graph.BareCommand && owner.HasWhen {
		wording.says = "this command has no condition that a run changes, and reports a change"
		wording.help = "add creates, removes or a test of an earlier result so that it runs only if needed, or changed_when if it only reads"
	}
	if reason.Kind == graph.VolatilePassword && owner.Args[reason.Argument].Value.Variability() != graph.Volatile {
		wording.help = "set update_password: on_create, since the module cannot compare the password with the stored one"
	}
	if reason.Kind == graph.RepeatedAction && (reason.Argument == "force" || strings.HasSuffix(reason.Action, " anew")) {
		wording.help = "drop ARG, or take it from a variable that is off unless someone asks for this"
	}
	fill := strings.NewReplacer("ARG", reason.Argument, "WHAT", reason.Action+subject.AspectName()).Replace
	wording.says, wording.help = fill(wording.says), fill(wording.help)+reason.Remedy
	if reason.Resource.Kind != "" {
		wording.says = subject.Name() + " " + wording.says
	} else if owner.Run.Tool == graph.Terraform && reason.Kind != graph.VolatileDefault {
		wording.says = owner.Name + " " + wording.says
	}
	return wording
}

func churnFinding(owner *graph.Owner, reason graph.Churn, isRemovedAgain func() bool) (Finding, bool) {
	wording, overlap := wordingOf(owner, reason), owner.Meets(reason.When)
	isFleeting := reason.Kind == graph.FleetingDownload
	// A restart that waits for something seen at run time is how people write a handler by hand.
	if overlap == graph.Disjoint || wording.oftenMeant && overlap != graph.Overlaps || (!wording.oftenMeant || isFleeting) && isRemovedAgain() {
		return Finding{}, false
	}
	how := " on every run"
	if isFleeting {
		how = " after each reboot or cleaning of /tmp"
	}
	finding := Finding{
		Possible: overlap == graph.MayOverlap,
		Message:  wording.says + how + firing(owner),
		At:       Location{Span: reason.At, Label: owner.Unit},
		Notes:    []string{"it runs " + owner.Run.Where()},
		Help:     wording.help,
		Owners:   []*graph.Owner{owner},
	}
	if wording.oftenMeant {
		finding.Level = Note
	} else {
		finding.meant(churn.Purpose(owner, reason))
		finding.Cause = churn.SharedRandom(owner, reason)
	}
	if reason.Kind == graph.VolatileDefault {
		finding.Cause = causeAt(reason.At)
	}
	return finding, true
}

func preserveTimes(task *graph.Owner) []Fix {
	var missing []string
	for _, name := range []string{"modification_time", "access_time"} {
		switch given := task.Args[name].Value; {
		case !given.IsSet() && !strings.Contains(task.Body.Text(), name):
			missing = append(missing, name)
		case !given.IsSet() || slices.ContainsFunc(given.Cases(), func(c graph.Case) bool { return !c.Value.IsSet() || c.Value.Is("now") }):
			return nil // the author chose it
		}
	}
	if state, ok := spellingOf(task, "state"); ok && len(missing) > 0 {
		if edit, ok := state.follow(missing, "preserve"); ok {
			return []Fix{{Message: "preserve the file's times", Edits: []Edit{edit}, Unsafe: true}}
		}
	}
	return nil
}
