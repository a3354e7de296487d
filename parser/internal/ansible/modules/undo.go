package modules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/secret"
)

// noRemoval is the removedBy of a module that can only add.
const noRemoval = "none"

// removal returns the argument and the word with which the module removes its object, or "".
func (m *Module) removal() string {
	argument, word := "state", graph.Absent
	switch shape := m.manages.(type) {
	case entry:
		argument = cmp.Or(shape.states.argument, argument)
	case cloudObject:
		argument = cmp.Or(shape.state, argument)
	}
	if m.removedBy == noRemoval {
		return ""
	}
	return cmp.Or(m.removedBy, argument+": "+word)
}

// oneIn narrows an argument that lists names to the one that a claim is about.
func oneIn(argument string) func(*graph.Claim) map[string]string {
	return func(claim *graph.Claim) map[string]string { return map[string]string{argument: claim.LocalName()} }
}

// undo is graph.Module's Undo.
func (m *Module) undo(claim *graph.Claim) *graph.Undoing {
	if claim.Resource.Kind == graph.FileKind && claim.Edit == nil {
		return m.undoFile(claim)
	}
	names, own := m.naming(claim)
	if len(names) == 0 {
		return nil
	}
	task := &graph.Undoing{Module: cmp.Or(m.removedWith, m.Name)}
	for _, name := range names {
		if arg := m.repeated(claim, name, own); arg.Value.IsSet() && !slices.ContainsFunc(task.Args, func(other graph.UndoingArg) bool { return other.Name == arg.Name }) {
			task.Args = append(task.Args, arg)
		}
	}
	asked := []string{m.Facts.RemovedBy}
	if claim.Aspect != graph.Exists && claim.Edit == nil {
		asked, task.Missing = m.stopping()
	} else if claim.Resource.Kind == "firewalld_zone" {
		asked = []string{"state: absent"}
	}
	for _, setting := range asked {
		name, word, isPossible := strings.Cut(setting, ": ")
		if !isPossible {
			return nil
		}
		task.Args = append(task.Args, graph.UndoingArg{Name: name, Value: graph.Text(word), IsFlag: word == truth(word)})
	}
	return task
}

func (m *Module) undoFile(claim *graph.Claim) *graph.Undoing {
	module, file := "ansible.builtin.file", strings.Replace(claim.Resource.Key, "~"+graph.LoginUser, "~", 1)
	if m.isForWindows {
		module = "ansible.windows.win_file"
	}
	return &graph.Undoing{Module: module, Args: []graph.UndoingArg{{Name: "path", Value: graph.Text(file)}, {Name: "state", Value: graph.Text(graph.Absent)}}}
}

// installPlaces are the arguments that tell where a package manager installs.
const installPlaces = "installroot virtualenv executable path install_dir user_install global method"

// naming lists the arguments that lead to a claim's object, and gives those that differ from the task's.
func (m *Module) naming(claim *graph.Claim) (names []string, own map[string]string) {
	list, narrows := m.identity, m.narrows
	switch shape := m.manages.(type) {
	case entry:
		if list = strings.Join([]string{shape.name, shape.place, shape.file, shape.qualifiers, list}, " "); shape.isList {
			narrows = oneIn(shape.name)
		}
	case packages:
		list, narrows = "name "+installPlaces, oneIn("name")
		if shape.kind == "pip" {
			list += " chdir"
		}
	case cloudObject:
		if shape.key == nil {
			list = shape.name + " " + strings.Join(shape.scope, " ")
		}
	}
	if list == "" {
		return nil, nil
	}
	for _, s := range m.selects {
		list += " " + s.by
	}
	for word := range strings.FieldsSeq(list + " " + m.connects) {
		name, _, _ := strings.Cut(word, "=")
		names = append(names, name)
	}
	if narrows != nil {
		own = narrows(claim)
	}
	return names, own
}

// repeated returns an argument as the claim had it. It is unset if the task lacks it.
func (m *Module) repeated(claim *graph.Claim, name string, own map[string]string) graph.UndoingArg {
	given := claim.Owner.Args[name]
	value := given.Value
	for _, alternative := range value.Cases() {
		if claim.When.Implies(alternative.When) {
			value = alternative.Value
		}
	}
	if text, isNarrowed := own[name]; isNarrowed {
		if value = graph.Text(text); given.Value.IsSecret() {
			value = value.AsSecret()
		}
	}
	if m.Hides(name) && value.IsSet() {
		value = value.AsSecret()
	}
	text, _ := textOf(value)
	written := given.ValueAt.Text()
	isFlag := text != "" && text == truth(text) && truth(written) == text
	// What the resource's name spells out is printed anyway.
	isShown := m.Shows(name) || isFlag || secret.IsShort(text) && (strings.Contains(claim.Resource.Key, text) || hasWord(shortConnects, name))
	return graph.UndoingArg{Name: m.realName(name), Value: value, IsFreeText: !isShown, IsFlag: isFlag, LogsIn: strings.HasPrefix(name, "login_") && name != "login_db" || m.Hides(name)}
}

// shortConnects are the names and short settings among the arguments that reach a server or pick a place.
const shortConnects = `login_user login_db login_host login_port login_unix_socket config_file session_role ssl_mode node region profile
	etype entity default recursive permanent immediate global method tag link`

// realName returns an argument under a name that the module takes, where the record keeps it under another.
func (m *Module) realName(kept string) string {
	name := kept
	for argument := range strings.FieldsSeq(argumentsOf[m.Name]) {
		spellings := strings.Split(argument, "=")
		if slices.Contains(spellings, kept) {
			return kept
		}
		if m.canonical[spellings[0]] == kept {
			name = spellings[0]
		}
	}
	return name
}

// stopping returns the arguments that stop a service for good, and how the module fails on one that it does not find.
func (m *Module) stopping() (asked []string, missing string) {
	shape, _ := m.manages.(entry)
	word, _, _ := strings.Cut(cmp.Or(shape.states.stopped, stopped), " ")
	asked = []string{"state: " + word}
	if m.canonical["enabled"] != "" {
		asked = append(asked, "enabled: false")
	} else if m.canonical["start_mode"] != "" {
		asked = append(asked, "start_mode: disabled")
	}
	if strings.HasPrefix(m.Name, builtin) {
		missing = "Could not find the requested service"
	}
	return asked, missing
}
