package jinja

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// Wildcard stands for what is computed of a Use's name.
const Wildcard = "\x00"

// A Use is a variable or a file that a template names.
type Use struct {
	Name string
	How  graph.NameUse
	// Folder is set for a file: "templates" or "files".
	Folder string
	// IsRegexp marks a name that is searched for in the names of all variables.
	IsRegexp bool
}

// Uses returns what the template names, each use once, whatever the values are. A variable that the template asks about
// is graph.Checks, and is tolerated wherever the answer may decide.
func (t *Template) Uses() []Use {
	u := &useFinder{free: t.Variables(), seen: map[Use]bool{}}
	u.visit(t.body, false)
	if u.listsVariables {
		for _, use := range u.found {
			if use.How == graph.Spells && !strings.Contains(use.Name, Wildcard) {
				u.add(Use{Name: use.Name, How: graph.MayRead, IsRegexp: true})
			}
		}
		u.add(Use{Name: Wildcard, How: graph.MayRead})
	}
	return u.found
}

type useFinder struct {
	free, guarded []string
	found         []Use
	seen          map[Use]bool
	// listsVariables tells that vars is read as a whole.
	listsVariables bool
}

func (u *useFinder) add(use Use) {
	if !u.seen[use] && use.Name != "" {
		u.seen[use], u.found = true, append(u.found, use)
	}
}

func (u *useFinder) read(name string, isTolerated bool) {
	switch {
	case strings.Contains(name, Wildcard):
		u.add(Use{Name: name, How: graph.MayRead})
	case isTolerated || slices.Contains(u.guarded, name):
		u.add(Use{Name: name, How: graph.Tolerates})
	default:
		u.add(Use{Name: name, How: graph.Needs})
	}
}

func (u *useFinder) visit(nodes []*node, isTolerated bool) {
	for _, n := range nodes {
		outer := len(u.guarded)
		if u.named(n, isTolerated) {
			continue
		}
		for i, arg := range n.args {
			u.visit([]*node{arg}, isTolerated || n.isGuard() && (i == 0 || n.kind == filterNode))
			if n.kind == ifNode || n.kind == conditionNode && i == 0 || n.kind == andNode || n.kind == orNode {
				u.guarded = append(u.guarded, askedIn(arg)...)
			}
		}
		u.visit(n.body, isTolerated)
		u.visit(n.otherwise, isTolerated)
		// A branch may set what it found undefined.
		if n.kind != ifNode || !contains(slices.Concat(n.body, n.otherwise), func(n *node) bool { return n.kind == setNode }) {
			u.guarded = u.guarded[:outer]
		}
	}
}

// named notes what one node names, and reports whether that covers its parts.
func (u *useFinder) named(n *node, isTolerated bool) bool {
	switch {
	case n.kind == nameNode && n.name == "vars":
		u.listsVariables = true
	case n.kind == nameNode && slices.Contains(u.free, n.name):
		u.read(n.name, isTolerated)
	case n.isEntryOfVariables():
		u.read(spelling(n.args[1]), isTolerated || n.kind == methodNode)
		u.visit(slices.Concat(n.args[0].args, n.args[1:]), isTolerated)
		return true
	case n.kind == itemNode && n.args[1].kind == constantNode:
		// The mapping may be a host's variables under another name. A single word is most often a plain key.
		if key := spelling(n.args[1]); strings.Contains(key, "_") {
			u.add(Use{Name: key, How: graph.Spells})
		}
		u.visit(n.args[:1], isTolerated)
		return true
	case n.kind == functionNode && (n.name == "lookup" || n.name == "query" || n.name == "q") && len(n.args) > len(n.keywords):
		u.lookup(n, isTolerated)
	case n.kind == includeNode || n.kind == importNode || n.kind == opaqueNode && n.name == "extends":
		mayBeMissing, _ := n.value.(bool)
		u.file(n.args[0], "templates", mayBeMissing)
	case n.kind == filterNode && contains(n.args, isHostVars):
		for _, arg := range n.args[1:] {
			if name := spelling(arg); name != Wildcard {
				u.add(Use{Name: strings.Split(name, ".")[0], How: graph.MayRead})
			}
		}
	case n.isGuard():
		for _, name := range askedIn(n) {
			u.add(Use{Name: name, How: graph.Checks})
		}
	case n.kind == constantNode || n.kind == concatNode || n.kind == binaryNode:
		if name := spelling(n); isNameLike(name) {
			u.add(Use{Name: name, How: graph.Spells})
		}
	}
	return false
}

func (u *useFinder) lookup(n *node, isTolerated bool) {
	for _, term := range n.args[1 : len(n.args)-len(n.keywords)] {
		switch plugin := shortName(spelling(n.args[0])); plugin {
		case "vars":
			u.read(spelling(term), isTolerated || len(n.keywords) > 0)
		case "varnames":
			u.add(Use{Name: spelling(term), How: graph.MayRead, IsRegexp: true})
		case "file", "template":
			u.file(term, plugin+"s", slices.Contains(n.keywords, "errors"))
		}
	}
}

func (u *useFinder) file(name *node, folder string, isTolerated bool) {
	how := graph.Needs
	if isTolerated {
		how = graph.Tolerates
	}
	u.add(Use{Name: spelling(name), How: how, Folder: folder})
}

func isHostVars(n *node) bool { return n.kind == nameNode && n.name == "hostvars" }

// isEntryOfVariables reports whether a node picks one of vars or of a host's variables, by its second argument.
func (n *node) isEntryOfVariables() bool {
	if n.kind != itemNode && (n.kind != methodNode || n.name != "get" || len(n.args) < 2) {
		return false
	}
	from := n.args[0]
	return from.kind == nameNode && from.name == "vars" || from.kind == itemNode && isHostVars(from.args[0])
}

// isGuard reports whether a filter or a test expects an undefined input.
func (n *node) isGuard() bool {
	return n.kind == filterNode && (n.name == "default" || n.name == "d" || n.name == "mandatory") ||
		n.kind == testNode && (n.name == "defined" || n.name == "undefined")
}

// askedIn returns the variables whose absence an expression provides for.
func askedIn(expression *node) (names []string) {
	contains([]*node{expression}, func(n *node) bool {
		if !n.isGuard() {
			return false
		}
		input := n.args[0]
		for input.kind == itemNode && !input.isEntryOfVariables() {
			input = input.args[0]
		}
		if input.isEntryOfVariables() {
			names = append(names, spelling(input.args[1]))
		} else if name, ok := input.root(); ok {
			names = append(names, name)
		}
		return false
	})
	return names
}

var formatVerbs = strings.NewReplacer("%s", Wildcard, "%d", Wildcard, "{}", Wildcard)

// spelling returns the text of an expression, with a Wildcard for each computed part.
func spelling(n *node) string {
	switch text, isText := n.value.(string); {
	case n.kind == constantNode && isText:
		return text
	case n.kind == concatNode || n.kind == binaryNode && n.name == "+":
		var parts strings.Builder
		for _, arg := range n.args {
			parts.WriteString(spelling(arg))
		}
		return parts.String()
	case n.kind == binaryNode && n.name == "%" || (n.kind == filterNode || n.kind == methodNode) && n.name == "format":
		return formatVerbs.Replace(spelling(n.args[0]))
	}
	return Wildcard
}

// isNameLike reports whether a text may be a variable's name, or a pattern for some, and is more than a word.
func isNameLike(text string) bool {
	return strings.Trim(text, "_"+Wildcard) != "" && strings.Contains(text, "_") && !strings.ContainsAny(text, " \n/=:")
}
