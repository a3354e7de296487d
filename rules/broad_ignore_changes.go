package rules

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

var broadIgnoreChanges = New("broad-ignore-changes", Warning, "ignore_changes hides every attribute, or a whole map that the resource sets",
	func(pass *analysis.Pass, g *graph.Graph) {
		others := sync.OnceValue(func() *neighbours { return neighboursIn(g) })
		for _, run := range g.Runs {
			for _, owner := range run.Owners {
				if owner.Lifecycle == nil {
					continue
				}
				for _, ignored := range owner.Lifecycle.Ignored {
					checkIgnored(pass, owner, ignored, others)
				}
			}
		}
	})

// checkIgnored judges the breadth of a block that is off on its owner that is never applied, which needs no setting.
func checkIgnored(pass *analysis.Pass, owner *graph.Owner, ignored graph.Ignored, others func() *neighbours) {
	switch {
	case len(owner.Setup) > 0:
	case len(ignored.Path) == 0:
		checkIgnoredAll(pass, owner, ignored)
	default:
		checkIgnoredMap(pass, owner, ignored)
	}
	if len(ignored.Path) > 0 && !owner.InOthersSetup {
		checkIgnoredSecurity(pass, owner, ignored, others)
	}
}

func checkIgnoredAll(pass *analysis.Pass, owner *graph.Owner, ignored graph.Ignored) {
	finding := Finding{
		Message:  owner.Name + " ignores every attribute, so neither drift nor an edit to this block reaches a plan",
		At:       Location{Span: ignored.At},
		Help:     "list only the attributes that something else changes",
		Resource: owner.Name,
		Owners:   []*graph.Owner{owner},
	}
	switch {
	case strings.Contains(ignored.At.Text(), "*"):
		finding.Notes = []string{`old releases take "*" for all; current ones refuse to load the module`}
	case owner.Lifecycle.ReplaceTrigger:
		return // the idiom for "create once, and again when the trigger changes"
	}
	Report(pass, finding)
}

func checkIgnoredMap(pass *analysis.Pass, owner *graph.Owner, ignored graph.Ignored) {
	arg, name := owner.Args[ignored.Path[0]], attributePath(ignored.Path)
	isMap := slices.Contains(owner.ResourceType.Maps, ignored.Path[len(ignored.Path)-1])
	if owner.ResourceType.AdvisedIgnore == name || !setsMap(arg.Value, ignored.Path[1:], isMap) {
		return
	}
	Report(pass, Finding{
		Message:  fmt.Sprintf("%s sets %s and ignores the whole map, so neither drift nor an edit to any of its keys reaches a plan", owner.Name, name),
		At:       Location{Span: ignored.At},
		Related:  []Location{{Span: arg.At, Label: "set here"}},
		Help:     fmt.Sprintf(`ignore only the keys that something else changes, as in %s["key"]`, name),
		Resource: owner.Name + "." + name,
		Owners:   []*graph.Owner{owner},
	})
}

// setsMap reports whether a path leads to a map with an entry worth keeping. A volatile entry is not one: ignoring it is
// what makes the plan settle.
func setsMap(value graph.Value, path []string, isMap bool) bool {
	return slices.ContainsFunc(value.Cases(), func(c graph.Case) bool {
		fields, hasFields := c.Value.Fields()
		if len(path) == 0 {
			for _, field := range fields {
				if field.IsSet() && field.Variability() != graph.Volatile {
					return true
				}
			}
			text, _ := c.Value.Text()
			return isMap && !graph.Known(text) && c.Value.Variability() != graph.Volatile
		}
		i, err := strconv.Atoi(path[0])
		if items, ok := c.Value.Items(); ok {
			return err == nil && i >= 0 && i < len(items) && setsMap(items[i], path[1:], isMap)
		}
		if field, ok := fields[path[0]]; ok {
			return setsMap(field, path[1:], isMap)
		}
		// JSON may write a single nested block as an object.
		return hasFields && path[0] == "0" && len(path) > 1 && setsMap(c.Value, path[1:], isMap)
	})
}

func attributePath(path []string) string {
	text := path[0]
	for _, step := range path[1:] {
		if _, err := strconv.Atoi(step); err == nil {
			text += "[" + step + "]"
		} else {
			text += "." + step
		}
	}
	return text
}

func checkIgnoredSecurity(pass *analysis.Pass, owner *graph.Owner, ignored graph.Ignored, others func() *neighbours) {
	attribute, name := ignored.Path[len(ignored.Path)-1], attributePath(ignored.Path)
	// A key of a map may be any word. An attribute comes first, or after the index of a nested block.
	isAttribute := len(ignored.Path) == 1 || ignored.Path[len(ignored.Path)-2] == "0"
	if !isAttribute || !slices.Contains(owner.ResourceType.Security, attribute) || owner.When == graph.Never || others().own(owner, attribute) {
		return
	}
	Report(pass, Finding{
		Level:    Note,
		Message:  owner.Name + " ignores " + name + " and nothing else here owns it, so a change that weakens it never reaches a plan",
		At:       Location{Span: ignored.At},
		Help:     "stop ignoring it, or manage it with a resource of its own",
		Resource: owner.Name + "." + name,
		Owners:   []*graph.Owner{owner},
	})
}

// neighbours finds the other owners of an attribute. It is built only if a security attribute is ignored.
type neighbours struct {
	byType map[string][]*graph.Owner
	// tasks holds the resources on which Ansible makes a claim.
	tasks map[string]bool
}

func neighboursIn(g *graph.Graph) *neighbours {
	n := &neighbours{byType: map[string][]*graph.Owner{}, tasks: map[string]bool{}}
	for _, run := range g.Runs {
		for _, owner := range run.Owners {
			if run.Tool == graph.Terraform && owner.When != graph.Never {
				n.byType[owner.Type] = append(n.byType[owner.Type], owner)
			}
			for _, claim := range owner.Claims {
				if run.Tool == graph.Ansible {
					n.tasks[claim.Resource.String()] = true
				}
			}
		}
	}
	return n
}

func (n *neighbours) own(parent *graph.Owner, attribute string) bool {
	// A type is often named after its parent and the attribute, as aws_sqs_queue_policy is.
	prefixes := append([]string{parent.Type + "_" + attribute}, parent.ResourceType.Standalone[attribute]...)
	for kind, owners := range n.byType {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(kind, prefix) }) &&
			slices.ContainsFunc(owners, func(other *graph.Owner) bool { return n.mayAttach(other, parent) }) {
			return true
		}
	}
	return slices.ContainsFunc(parent.Claims, func(claim *graph.Claim) bool { return n.tasks[claim.Resource.String()] })
}

// mayAttach reports whether a standalone resource names the parent, or an unknown one that may be the parent.
func (n *neighbours) mayAttach(standalone, parent *graph.Owner) bool {
	args := slices.Collect(maps.Values(standalone.Args))
	names := func(other *graph.Owner) bool {
		return slices.ContainsFunc(args, func(arg graph.Arg) bool {
			return slices.ContainsFunc(other.Handles, func(handle string) bool { return arg.Value.WhenIs(handle) != graph.Never })
		})
	}
	isUnknown := func(arg graph.Arg) bool { return arg.Value.Variability() != graph.Constant }
	return names(parent) || standalone.Run == parent.Run && slices.ContainsFunc(args, isUnknown) &&
		!slices.ContainsFunc(n.byType[parent.Type], func(sibling *graph.Owner) bool { return sibling.Run == parent.Run && names(sibling) })
}
