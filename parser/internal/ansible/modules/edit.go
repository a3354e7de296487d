package modules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

const editArguments = "path state create backup " + fileAttributes

var editModules = []*Module{
	{
		Name: "ansible.builtin.lineinfile", identity: "path line", shows: editArguments, manages: custom(lineClaims), footing: editFooting(false, true), throughLinks: []graph.Aspect{graph.Content},
	},
	{
		Name: "ansible.builtin.blockinfile", identity: "path marker marker_begin marker_end", shows: editArguments, manages: custom(blockClaims), footing: editFooting(false, false), throughLinks: []graph.Aspect{graph.Content}, content: "block",
	},
	{
		Name: "ansible.builtin.replace", shows: editArguments, manages: custom(replaceClaims), footing: editFooting(false, false), throughLinks: []graph.Aspect{graph.Content},
	},
	{
		Name: "community.general.ini_file", shows: "section option follow " + editArguments, manages: custom(iniClaims), footing: editFooting(true, false), identity: "path section option",
	},
}

// An editor is what one task does to a file's text.
type editor struct {
	// apply returns the new text, or false where that cannot be known.
	apply func(text string) (string, bool)
	// sample is text that the task presumes to be in the file. Without it, an edit that only rewrites would do nothing.
	sample string
	// These are as in graph.Edit.
	naming, part, entry string
	reach               graph.Reach
	changes             func(content string, outline []string) bool
}

// holding describes the texts that hold one of these.
func holding(texts ...string) *graph.Clues {
	if slices.Contains(texts, "") {
		return nil
	}
	return &graph.Clues{texts}
}

// editedFile claims what a task demands of a file besides its content, and returns the file and whether the task adds
// to it. It returns false for a path or a state that cannot be told.
func (c *call) editedFile(creates func(*call) bool) (file graph.Resource, isPresent, ok bool) {
	if file, ok = c.path("path"); !ok {
		return file, false, false
	}
	c.fileAttributes(file, false)
	state := c.textOr("state", graph.Present)
	if isPresent = state == graph.Present; isPresent {
		c.apart(func(c *call) {
			if creates(c) {
				c.exists("path", file, isFile)
			}
		})
	}
	return file, isPresent, isPresent || state == graph.Absent
}

// edit claims an edit of a file's content. The arguments are a struct of plain values that identifies it.
func (c *call) edit(argument string, file graph.Resource, arguments any, e editor, says string) {
	isReadable := isUTF8(c.textOr("encoding", "utf-8"))
	if !isReadable {
		e.changes = nil
	}
	apply := func(state graph.Value) (graph.Value, bool) {
		before, isText := state.Text()
		if !isText || !isReadable {
			return state, false
		}
		after, ok := e.apply(before)
		if !ok || after == before {
			return state, ok
		}
		return graph.Text(after).AsSecret(), true
	}
	c.claim(argument, graph.Claim{
		Resource: file, Aspect: graph.Content, Says: says,
		Demand: graph.Text(fmt.Sprintf("%#v %t", arguments, isReadable)).AsSecret(),
		Edit: &graph.Edit{
			Naming: e.naming, Part: e.part, Entry: e.entry, Reach: e.reach, Blank: graph.Text(e.sample).AsSecret(),
			Apply: apply, Changes: e.changes,
		},
	})
}

// entryNoun returns the noun if the arguments that identify an entry are known, so that it can be told again.
func (c *call) entryNoun(noun string, arguments ...string) string {
	if slices.ContainsFunc(arguments, func(name string) bool { return c.Owner.Args[name].Value.Variability() != graph.Constant }) {
		return ""
	}
	return noun
}

// keepsChanging reports whether the edit is known to change its sample on each of several runs.
func (e editor) keepsChanging() bool {
	const runs = 4
	text := e.sample
	for range runs {
		after, ok := e.apply(text)
		if !ok || graph.Compare(graph.Text(text), graph.Text(after)) != graph.Different {
			return false
		}
		text = after
	}
	return true
}

// churnIfVolatile reports whether text that the task writes differs on every run, and records it if so.
func (c *call) churnIfVolatile(argument string, file graph.Resource, written ...string) bool {
	isVolatile := graph.VariabilityOf(strings.Join(written, "")) == graph.Volatile
	if isVolatile {
		c.churn(graph.VolatileEdit, argument, file)
	}
	return isVolatile
}

// str returns an argument as the module's str type has it.
func (c *call) str(name string) string {
	value := c.value(name)
	text, _ := value.Text()
	arg := c.Owner.Args[name]
	if text != "true" && text != "false" {
		return pythonText(value, arg)
	}
	switch written := arg.ValueAt.Text(); {
	case written == `"`+text+`"` || written == "'"+text+"'" || strings.HasSuffix(arg.At.Text(), "="+text):
		return text
	case !strings.ContainsAny(written, `{"'=*`) && strings.Contains(arg.At.Text(), ":"):
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return pythonText(value, arg)
}

// pythonText returns a value as Python prints it. The graph spells a boolean and its word alike, and Python gives the
// boolean a capital.
func pythonText(value graph.Value, arg graph.Arg) string {
	switch text, isText := value.Text(); {
	case text == "true" || text == "false":
		return graph.Symbol(graph.Input, "initial", text) + text[1:]
	case isText || !value.IsSet():
		return text
	}
	return graph.Symbol(max(graph.Input, value.Variability()), "text", arg.ValueAt.Text(), value.String())
}
