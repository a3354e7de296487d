package plan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/analysis/fate"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/printable"
	"github.com/driftvet/driftvet/internal/base/secret"
)

var terraformActions = map[fate.Action]Action{
	fate.Moved: Move, fate.Updated: Update, fate.Replaced: Replace, fate.Created: Create, fate.Deleted: Delete,
	fate.Forgotten: Abandon, fate.Imported: Move,
}

// addTerraform adds what becomes of the instances of each root module.
func (p *Plan) addTerraform(diff *change.Diff) {
	causes := &blame{diff, map[*fate.Fate][]change.Cause{}}
	var idle []*fate.Fate
	isTold := map[graph.Span]bool{}
	for _, root := range fate.Of(diff.Now, diff.Then).Roots {
		if root.StateMoves {
			p.Changes = append(p.Changes, stateChange(root, causes))
		}
		p.addProviderVersions(root, diff)
		for _, f := range root.Fates {
			at := f.Instance().At
			if _, now := f.Relatives(); now != nil {
				at = now.At // both revisions of a block count as one
			}
			switch {
			case f.Action == fate.Kept && hasOtherProvider(f):
				p.Unfollowed = append(p.Unfollowed, Unfollowed{At: at, Noun: "block", Why: "uses another configuration of its provider"})
			case f.Action == fate.Kept:
			case f.IsOff && !isLostOnceOn(f):
				idle = append(idle, f)
			case f.Action == fate.Unknown:
				isTold[at], p.Unfollowed = true, append(p.Unfollowed, Unfollowed{At: at, Noun: "block", Why: "may gain or lose instances: " + f.Why})
			default:
				isTold[at], p.Changes = true, append(p.Changes, instanceChange(f, causes.of(f)))
			}
		}
	}
	for _, f := range idle {
		if f.Now != nil && !isTold[f.Now.At] && diff.IsEdited(f.Now.Body) {
			p.Unfollowed = append(p.Unfollowed, Unfollowed{At: f.Now.At, Noun: "block", Why: "has no instance with the repository's values", IsIdle: true})
		}
	}
	p.addUnreplayedFiles(diff)
}

var providerChoice = lazy.Regexp(`(?m)^\s*provider\s*=\s*([\w.-]+)`)

// hasOtherProvider reports whether a block picks another alias, which may bring other default tags or another account.
func hasOtherProvider(f *fate.Fate) bool {
	alias := func(block graph.Span) string {
		if match := providerChoice().FindStringSubmatch(block.Text()); match != nil {
			return match[1]
		}
		return ""
	}
	return f.Then != nil && f.Now != nil && alias(f.Then.Body) != alias(f.Now.Body)
}

// isLostOnceOn reports whether an instance that is off takes part in a loss for those who switch it on, as the callers of a
// published module do.
func isLostOnceOn(f *fate.Fate) bool {
	old := cmp.Or(f.Predecessor, f)
	return old.Then != nil && old.Then.When != graph.Never &&
		(old.Successor != nil || f.Action == fate.Replaced && f.Now.Store != nil && f.Sureness > fate.Unsure)
}

// addProviderVersions counts the constraints that change, where no lock file tells which release is used.
func (p *Plan) addProviderVersions(root *fate.Root, diff *change.Diff) {
	if diff.Now.Open(path.Join(root.Run().Entry, lockFile)) != nil {
		return
	}
	for name, now := range root.New.Providers {
		if then, ok := root.Old.Providers[name]; ok && graph.Compare(then.Value, now.Value) != graph.Same {
			p.Unfollowed = append(p.Unfollowed, Unfollowed{At: now.At, Noun: "block", Why: "chooses the version of a provider"})
		}
	}
}

func stateChange(root *fate.Root, causes *blame) *Change {
	names := root.StateArguments()
	return &Change{
		Run: root.Now, Resource: "state", Action: Abandon, Aspects: names, Causes: causes.ofState(root),
		Details: []string{"the backend has another " + printable.List(names) + "; unless the state is carried there, everything is created again"},
	}
}

func instanceChange(f *fate.Fate, causes []change.Cause) *Change {
	c := &Change{Run: f.Root.Run(), Resource: f.Instance().Name, Action: terraformActions[f.Action], Causes: causes, Certain: f.Sureness == fate.Sure && !f.IsOff}
	if f.HasMoved() {
		c.From = f.Then.Name
	}
	var changed []string
	for _, argument := range f.Arguments {
		if c.Aspects = append(c.Aspects, argument.Name); f.Action == fate.Updated {
			changed = append(changed, argumentWords(f, argument))
		}
	}
	if changed != nil {
		c.Details = append(c.Details, strings.Join(changed, ", "))
	}
	c.Details = append(c.Details, remarks(f)...)
	return c
}

// remarks says what the action and the arguments do not.
func remarks(f *fate.Fate) (all []string) {
	note := func(holds bool, text string) {
		if holds {
			all = append(all, text)
		}
	}
	in, isLost := f.Instance(), f.Action == fate.Deleted || f.Action == fate.Replaced
	if argument := f.Replacing(); f.Trigger != nil {
		note(true, f.Trigger.Instance().Name+" triggers it")
	} else if argument != nil {
		note(argument.After == nil, argument.Name+" changed, which replaces it")
		note(argument.After != nil, argumentWords(f, *argument)+" replaces it")
	}
	if f.Successor != nil && f.Successor.Root == f.Root {
		note(true, "its code is now at "+f.Successor.Now.Name)
	} else if f.Successor != nil {
		note(true, "its code is now in "+f.Successor.Root.Now.Entry)
	}
	note(f.Action == fate.Imported, "it is imported")
	note(f.Action == fate.Forgotten && f.Root.Now == nil, "nothing applies its root any more")
	note(f.Action == fate.Forgotten && f.Root.Now != nil, "it leaves the state, and stays")
	note(isLost && f.Then.Store != nil, "it holds data")
	note(isLost && f.IsStillProtected(), "prevent_destroy makes the plan fail")
	note(in.Type == graph.ModuleCall && f.Action != fate.Moved, "its module cannot be read")
	note(in.When != graph.Always || f.IsOff, Conditional)
	return all
}

var (
	// settingName matches the arguments whose values are short settings, and no free text.
	settingName = lazy.Regexp(`(^|_)(type|class|version|sku|sku_name|size|count|tier|capacity|days|period|ttl|port|timeout|runtime|storage)$`)
	settingWord = lazy.Regexp(`^([~<>=]+ )?[\w.-]{1,32}$`)
)

func argumentWords(f *fate.Fate, argument fate.Argument) string {
	name := argument.Name
	if argument.After != nil {
		return name + " (from " + argument.After.Now.Name + ")"
	}
	shown := func(arg graph.Arg) (string, bool) {
		text, _ := arg.Value.Text()
		isSecret := arg.Value.IsSecret() || secret.IsKey(name) || slices.ContainsFunc(arg.Origins, func(o graph.Origin) bool { return secret.IsKey(o.Name) })
		return text, !isSecret && (text == "true" || text == "false" || settingName().MatchString(name) && settingWord().MatchString(text))
	}
	then, wasShort := shown(f.Then.Args[name])
	if now, isShort := shown(f.Now.Args[name]); wasShort && isShort && then != now {
		return name + " " + then + " -> " + now
	}
	return name
}
