package rules

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/analysis/conflict"
	"github.com/driftvet/driftvet/internal/analysis/input"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var ownershipConflict = New("ownership-conflict", Error, "two owners demand different things of one resource",
	func(pass *analysis.Pass, _ *graph.Graph) {
		diff := input.ResultOf[*change.Diff](pass, change.Analyzer)
		for _, c := range input.ResultOf[*conflict.Result](pass, conflict.Analyzer).Conflicts {
			for _, rivals := range causesOf(pass, c) {
				Report(pass, conflictFinding(c.Claim, rivals, diff))
			}
		}
		reportStates(pass, input.ResultOf[*conflict.Result](pass, conflict.Analyzer))
	}, conflict.Analyzer, change.Analyzer)

// causesOf returns the rivals to report, a list for each finding. One that is silenced must not hide the rest.
func causesOf(pass *analysis.Pass, c conflict.Conflict) [][]conflict.Rival {
	if c.Claim.Owner.Run.Tool != c.Rivals[0].Owner.Run.Tool {
		return slices.Collect(slices.Chunk(c.Rivals, 1))
	}
	rivals := slices.DeleteFunc(slices.Clone(c.Rivals), func(r conflict.Rival) bool { return isSilenced(pass, c.Claim, r.Claim) })
	if len(rivals) == 0 {
		rivals = c.Rivals
	}
	if first := rivals[0]; first.Owner.Run != c.Claim.Owner.Run || first.Object().Scope != c.Claim.Object().Scope {
		rivals = rivals[:1]
	}
	return [][]conflict.Rival{rivals}
}

func conflictFinding(claim *graph.Claim, rivals []conflict.Rival, diff *change.Diff) Finding {
	here, other, grade, cause := claim, rivals[0].Claim, rivals[0].Grade, rivals[0].Cause
	var related []*graph.Claim
	isMeant := true
	for _, rival := range rivals {
		if rival.Grade == grade {
			related, isMeant = append(related, rival.Claim), isMeant && rival.Intent != conflict.Unintended
		}
	}
	// A pull request shows an alert only on the lines in its diff, so the owner that changed comes first.
	precedence := func(c *graph.Claim) int {
		if c.Owner.At == cause.Hub {
			return 2*int(diff.Novelty(c)) + 1
		}
		return 2 * int(diff.Novelty(c))
	}
	if precedence(other) > precedence(here) {
		here, other, related[0] = other, here, here
	}
	named := here
	if other.Hidden || len(other.Resource.Key) > len(here.Resource.Key) && !here.Hidden {
		named = other // this claim reaches it from a folder above
	}
	finding := Finding{
		Possible: grade == conflict.Possible,
		At:       locate(here),
		Help:     conflictAdvice(here, other),
		Resource: named.Name(),
		Owners:   []*graph.Owner{here.Owner, other.Owner},
		Related:  locateTasks(related),
		Cause:    cause.ID, precedence: precedence(here),
	}
	if grade == conflict.Likely {
		finding.Level = Warning
	}
	unless := ""
	if rivals[0].IsUndecided {
		unless = " unless the two come out equal"
	}
	switch tool := here.Owner.Run.Tool; {
	case tool != other.Owner.Run.Tool:
		wordForBothTools(&finding, here, other)
	case rivals[0].Intent == conflict.OtherPlaybook:
		wordForTwoPlaybooks(&finding, here, other, unless)
		return finding
	case tool == graph.Terraform:
		wordForTerraform(&finding, here, other, unless, rivals[0].MayAgree)
	default:
		finding.Message = finding.Resource + " " + bothDemands(here, other) + ", so every run changes it" + firing(here.Owner, other.Owner) + unless
		finding.Message += following(here, other)
		finding.Notes = []string{"both run " + here.Owner.Run.Where()}
		if here.Owner.Run != other.Owner.Run {
			finding.Notes = []string{"it acts on the controller for " + other.Owner.Run.Target + ", and again " + here.Owner.Run.Where()}
			finding.Help = "give each host a file of its own, or write it once with run_once"
		}
	}
	if likeness, selector := here.SameObject(other); likeness == graph.Undecided {
		finding.Notes = append(finding.Notes, "they meet only if their "+selector+" leads to the same object")
	}
	if isMeant {
		finding.Level, finding.Notes = Note, append(finding.Notes, "this looks meant: "+intents[rivals[0].Intent])
	}
	if len(related) >= conflict.MaxRivals {
		finding.Notes = append(finding.Notes, "it may have further rivals, which show once these are settled")
	}
	return finding
}

var intents = map[conflict.Intent]string{
	conflict.ChangesHidden: "both tasks say changed_when: false",
	conflict.Scratch:       "the play removes it once it has served",
	conflict.FreshStart:    "it is emptied for a fresh start",
	conflict.Buffer:        "it is a temporary file that each call fills anew",
	conflict.Logged:        "both add an entry to a log",
	conflict.ForAWhile:     "it is changed for some work, and then changed back",
	conflict.ReadBack:      "the file is read back between the two",
}

// following completes a message where a task names a link, and acts on what that leads to.
func following(claims ...*graph.Claim) string {
	for _, claim := range claims {
		if claim.Link != "" && !claim.Hidden {
			return "; " + claim.Owner.Unit + " reaches it by following the link " + graph.Display(claim.Link)
		}
	}
	return ""
}

// bothDemands leaves out the words that the second demand shares with the first: "gets mode 0644 here and 0600 from role base".
func bothDemands(here, other *graph.Claim) string {
	unit := other.Owner.Unit
	switch {
	case here.Owner.At == other.Owner.At:
		unit = "another instance of this one"
	case unit == here.Owner.Unit && other.Owner.Role != "":
		unit = "another task of " + unit
	case unit == here.Owner.Unit:
		unit = "another " + unit
	}
	shared := here.Says[:strings.LastIndex(here.Says, " ")+1]
	rest, isAlike := strings.CutPrefix(other.Says, shared)
	if isAlike && here.Says != other.Says && strings.HasPrefix(shared, "gets ") && !strings.HasSuffix(shared, " from ") && !strings.Contains(rest, " ") {
		return here.Says + " here and " + rest + " from " + unit
	}
	return eachDemand(here, other, unit)
}

func eachDemand(here, other *graph.Claim, unit string) string {
	if here.Says == other.Says {
		return here.Says + " here, and differently in " + unit
	}
	return here.Says + " here but " + other.Says + " in " + unit
}

func conflictAdvice(here, other *graph.Claim) string {
	switch {
	case here.Owner.At == other.Owner.At:
		return "give each instance a resource of its own, or let only one of them run"
	case here.Aspect == graph.Exists:
		return "decide whether it should exist, and put one of the two under a condition"
	case here.Subtree || other.Subtree:
		return "drop the recursion, or give the folder and what is in it values that agree"
	case here.Aspect == graph.Content && here.Owner.Run.Tool == graph.Terraform:
		return "let one resource write the file, or give each a file of its own"
	case here.Aspect == graph.Content:
		return "let one owner write the file, and give the other a variable or a drop-in file"
	}
	return "let one owner set the " + here.AspectName() + ", or take both values from one variable"
}

func wordForTwoPlaybooks(finding *Finding, here, other *graph.Claim, unless string) {
	finding.Level = Note
	finding.Message = finding.Resource + " " + bothDemands(here, other) + ", so " + here.Owner.Run.Entry + " and " + other.Owner.Run.Entry + " undo each other" + unless
	finding.Notes = []string{"both run on " + here.Owner.Run.Target + ", though no command runs them together"}
}

func wordForBothTools(finding *Finding, here, other *graph.Claim) {
	task, resource := here, other
	if task.Owner.Run.Tool == graph.Terraform {
		task, resource = other, here
	}
	if !task.Hidden {
		finding.Resource = resource.Name()
	}
	finding.Message = finding.Resource + " " + bothDemands(here, other) + ", so it never satisfies both Ansible and Terraform"
	finding.Notes = []string{"Ansible runs " + task.Owner.Run.Where() + ", and Terraform " + resource.Owner.Run.Where()}
	finding.Help = "let one tool own it: drop the argument from the task, or hand it to Ansible with ignore_changes"
	if task.Aspect == graph.Exists || task.Resource.Kind == graph.FileKind {
		finding.Help = "let one tool own it, and have the other only read it"
	}
	if finding.Level == Warning {
		finding.Notes = append(finding.Notes, "nothing says that they use different accounts or clusters")
	}
}

func wordForTerraform(finding *Finding, here, other *graph.Claim, unless string, mayAgree bool) {
	unit, result := other.Owner.Unit, "every apply changes it"+unless
	finding.Notes = []string{"both are applied " + here.Owner.Run.Where()}
	if a, b := here.Owner.Run, other.Owner.Run; a != b {
		if a.Entry == b.Entry {
			unit += " with " + b.Target
		} else {
			unit += " of the root module " + b.Entry
		}
		finding.Notes = []string{"one is applied " + a.Where() + " and the other " + b.Where()}
	} else if here.Object().Scope != other.Object().Scope {
		finding.Notes = append(finding.Notes, "they meet only if "+graph.Display(here.Object().Scope)+" is the same for both")
	}
	if here.Aspect == graph.Declaration && here.Provider != nil {
		result = secondOwners[here.Provider.Second]
	}
	finding.Resource = here.Object().String()
	finding.Related = append(finding.Related, callsBehind(here.Owner, other.Owner, here.Origins, other.Origins)...)
	finding.Message = terraformName(here) + " " + eachDemand(here, other, unit) + ", so " + result
	finding.Help = cmp.Or(providerAdvice(other), providerAdvice(here), finding.Help)
	if here.Owner.At == other.Owner.At && here.Owner.Via == other.Owner.Via && here.Provider != nil {
		finding.Help = "give each instance an object of its own, or make one resource that holds what they all set"
	}
	if mayAgree {
		if here.Provider == nil || here.Provider.Second != graph.Fails {
			result = "two states own it, and a destroy in either deletes it"
		}
		finding.Message = terraformName(here) + " is declared here and in " + unit + ", so " + result
		finding.Help = "keep it in one state and read it with a data source, or give the two different names"
	}
}

var secondOwners = map[graph.SecondOwner]string{
	graph.FailsOrOverwrites: "the second to be created fails or every apply changes it",
	graph.Fails:             "the second to be created fails",
	graph.Overwrites:        "each overwrites the other",
}

// providerAdvice tells how to end a conflict with a claim whose form calls for advice of its own.
func providerAdvice(claim *graph.Claim) string {
	switch held, own := claim.Provider, claim.Owner.Type; {
	case held == nil:
	case claim.Aspect == graph.Declaration:
		return "keep one resource and refer to it, or give the two different names"
	case held.Form == graph.OnePerParent:
		return "there is only one " + claim.AspectName() + ": merge the two into one " + own
	case held.Form == graph.FieldManager:
		return "give each resource a field_manager of its own"
	case held.Form == graph.InlineSet:
		return "use either the inline " + held.Argument + " or separate resources, or add it to ignore_changes"
	case held.Form == graph.ResetSet:
		return "add " + held.Argument + " to ignore_changes in the " + own
	case held.Form == graph.AuthoritativeSet:
		return "list everything in one " + own + ", or use only " + held.AdditiveType
	case held.Form == graph.IAMPolicy:
		return "put every grant into one " + own + ", or use only bindings and members"
	case held.Form == graph.IAMBinding:
		return "list all members of the role in one binding, or use only " + held.AdditiveType
	}
	return ""
}

// terraformName calls an object that has only a generated name by the address of its resource.
func terraformName(claim *graph.Claim) string {
	object := claim.Object()
	if claim.Spelled == "" {
		return object.String()
	}
	if match := wholeReference().FindStringSubmatch(claim.Spelled); match != nil && match[2] == object.Kind {
		return match[1]
	}
	object.Key = claim.Spelled
	return object.String()
}

// wholeReference matches an attribute of a resource, and gives the resource's address and its type.
var wholeReference = lazy.Regexp(`^\{\{ ((?:module\.[\w-]+(?:\[.*?\])?\.)*(\w+)\.[\w-]+(?:\[[^\]]*\])?)\.\w+ \}\}$`)
