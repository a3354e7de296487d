package churn

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var (
	// clock and dice match the names of the symbols that stand for the time and for a random value.
	clock, dice = lazy.Regexp(`now|date_time|strftime`), lazy.Regexp(`random|shuffle|password|vault`)
	draws       = lazy.Regexp(`\|\s*(random|shuffle|password_hash)|(lookup|query)\(`)
	// recordName matches the files that record a deployment, and that no program takes its settings from.
	recordName = lazy.Regexp(`(?i)(stamp|revision|release|version|deploy|build|provision|last|updated)[\w-]*(\.(txt|json|log|fact|info))?$`)
	comment    = lazy.Regexp(`^\s*(#|;|//|/\*|<!--)`)
)

// IsScratch reports whether a resource is a path that this run's tempfile made, or one in a folder that the system clears.
func IsScratch(r graph.Resource) bool {
	return r.IsTemporary() || r.Kind == graph.FileKind &&
		(strings.HasPrefix(r.Key, "/tmp/") || strings.HasPrefix(r.Key, "/var/tmp/") || strings.HasPrefix(r.Key, "/dev/shm/"))
}

// IsLog reports whether a resource is a log file, which collects entries and has no state to settle in.
func IsLog(r graph.Resource) bool { return r.Kind == graph.FileKind && path.Ext(r.Key) == ".log" }

func isEdit(claim *graph.Claim) bool { return claim.Edit != nil }

// isReplacedBack reports whether a later task of the same role or play swaps a replace task's two texts.
func isReplacedBack(task *graph.Owner) bool {
	return slices.ContainsFunc(task.Run.Owners[slices.Index(task.Run.Owners, task)+1:], func(later *graph.Owner) bool {
		isSame := func(own, other string) bool {
			return graph.Compare(task.Args[own].Value, later.Args[other].Value) == graph.Same
		}
		return later.Type == task.Type && later.Routine == task.Routine && isSame("path", "path") &&
			isSame("replace", "regexp") && isSame("regexp", "replace") && !task.When.Excludes(later.When)
	})
}

// IsNewEachRun reports whether a resource may be another one on each run. So is deploy_helper's new release.
func IsNewEachRun(r graph.Resource) bool {
	return graph.VariabilityOf(r.Key) > graph.Uncomputed || strings.Contains(r.Key, "deploy_helper.new_release")
}

// Purpose tells what in the code shows that a change on every run is wanted. It is empty if nothing does.
func Purpose(owner *graph.Owner, reason graph.Churn) string {
	texts := written(owner, reason)
	switch {
	case owner.Type == "aws_api_gateway_deployment":
		return "a new value is how this resource is made to deploy again"
	case IsScratch(reason.Resource) && len(owner.Notifies) == 0:
		return "it is a scratch file"
	case IsLog(reason.Resource) && len(owner.Notifies) == 0 && slices.ContainsFunc(owner.Claims, isEdit):
		return "it adds an entry to a log"
	case reason.Kind == graph.RematchedText && isReplacedBack(owner):
		return "a later task changes the text back"
	case len(texts) == 0:
	case owner.Args["state"].Value.Is("link"), namesNewResource(owner.Run, texts):
		return "it points to what this run makes under a new name"
	case reason.Resource.Kind == graph.FileKind && len(owner.Notifies) == 0 && isStamp(reason, texts):
		return "it records when the run took place"
	}
	return ""
}

// SharedRandom returns the symbol of a random value that a task writes and does not draw itself, or "". One edit of
// its variable settles every task that writes it.
func SharedRandom(owner *graph.Owner, reason graph.Churn) string {
	for piece, variability := range graph.Pieces(strings.Join(written(owner, reason), "")) {
		if variability == graph.Volatile && dice().MatchString(graph.NameOf(piece)) && !draws().MatchString(owner.Body.Text()) {
			return piece
		}
	}
	return ""
}

// written returns the volatile texts that a task writes.
func written(owner *graph.Owner, reason graph.Churn) (texts []string) {
	if reason.Kind == graph.VolatileEdit {
		texts = slices.Collect(owner.Args[reason.Argument].Value.Texts())
	}
	for _, claim := range owner.Claims {
		if reason.Kind == graph.VolatileDemand && claim.Resource == reason.Resource && claim.Aspect == reason.Aspect {
			texts = slices.AppendSeq(texts, claim.Demand.Texts())
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return graph.VariabilityOf(text) != graph.Volatile })
}

// namesNewResource reports whether all that varies in the texts is the name of something else that the run makes.
func namesNewResource(run *graph.Run, texts []string) bool {
	var names []string
	for claim := range run.Claims() {
		for part := range strings.SplitSeq(claim.Resource.Key, "/") {
			if graph.VariabilityOf(part) == graph.Volatile && !claim.Removes() {
				names = append(names, part, "")
			}
		}
	}
	rest := strings.NewReplacer(names...).Replace(uncommented(texts))
	return graph.VariabilityOf(rest) != graph.Volatile && !variesInComment(texts)
}

func uncommented(texts []string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(strings.Join(texts, "\n"), "\n"), comment().MatchString), "\n")
}

// variesInComment tells the header of a generated file, which nothing reads.
func variesInComment(texts []string) bool {
	return graph.VariabilityOf(uncommented(texts)) != graph.Volatile
}

// isStamp reports whether a file or an option holds the time and nothing else, or is a record by its name.
func isStamp(reason graph.Churn, texts []string) bool {
	isBare := true
	for piece, variability := range graph.Pieces(strings.Join(texts, "")) {
		if variability == graph.Volatile && dice().MatchString(graph.NameOf(piece)) {
			return false
		}
		isBare = isBare && (strings.TrimSpace(piece) == "" || variability != graph.Constant && clock().MatchString(graph.NameOf(piece)))
	}
	isWhole := reason.Aspect == graph.Content || reason.Argument == "value"
	return isBare && isWhole || recordName().MatchString(path.Base(spelledOut(reason.Resource.Key))) && !variesInComment(texts)
}
