package syntax

import (
	"strings"

	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/keywords"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

// Keywords are what plays, role entries, blocks and tasks all accept and hand down to the tasks inside them.
type Keywords struct {
	When        []*yaml.Node
	Vars        vars.Set
	Tags        []string
	Collections []string
	Environment []*yaml.Node
	// ModuleDefaults holds default arguments by module name or "group/NAME".
	ModuleDefaults map[string]Defaults
	Options
}

// Options are the keywords of which the innermost setting wins.
type Options struct {
	DelegateTo, Connection, RunOnce *yaml.Node
	Become, BecomeUser, RemoteUser  *yaml.Node
	CheckMode, NoLog, IgnoreErrors  *yaml.Node
	Notify, DelegateFacts           *yaml.Node
}

// Defaults is one entry of module_defaults.
type Defaults struct {
	Args     []Arg
	ArgsFrom []*yaml.Node
}

// Override applies the options that inner sets.
func (o *Options) Override(inner *Options) {
	if *inner == (Options{}) {
		return
	}
	from := inner.fields()
	for i, field := range o.fields() {
		if *from[i] != nil {
			*field = *from[i]
		}
	}
}

// optionKeys gives each keyword's index in fields.
var optionKeys = map[string]int{
	"delegate_to": 0, "connection": 1, "run_once": 2, "become": 3, "sudo": 3, "become_user": 4, "sudo_user": 4, "remote_user": 5,
	"check_mode": 6, "no_log": 7, "ignore_errors": 8, "notify": 9, "delegate_facts": 10,
}

func (o *Options) fields() [11]**yaml.Node {
	return [...]**yaml.Node{
		&o.DelegateTo, &o.Connection, &o.RunOnce, &o.Become, &o.BecomeUser, &o.RemoteUser,
		&o.CheckMode, &o.NoLog, &o.IgnoreErrors, &o.Notify, &o.DelegateFacts,
	}
}

// Keywords reads the keywords of a mapping that holds nothing else, such as an include's apply.
func (r Reader) Keywords(node *yaml.Node) *Keywords {
	k := &Keywords{}
	for _, pair := range node.Pairs {
		r.keyword(k, pair)
	}
	return k
}

func (r Reader) keyword(k *Keywords, pair yaml.Pair) bool {
	value := pair.Value
	switch pair.Key.Text {
	case "when":
		k.When = value.List()
	case "vars":
		k.Vars = vars.FromMapping(r.File, value)
	case "tags":
		for _, tags := range texts(value) {
			if jinja.IsTemplate(tags) {
				k.Tags = append(k.Tags, tags)
			} else {
				k.Tags = append(k.Tags, strings.FieldsFunc(tags, func(c rune) bool { return c == ',' || c == ' ' })...)
			}
		}
	case "always_run":
		if value.Value == true {
			k.CheckMode = &yaml.Node{Text: "false", Value: false, Start: value.Start, End: value.End}
		}
	case "collections":
		k.Collections = texts(value)
	case "environment":
		k.Environment = value.List()
	case "module_defaults":
		k.ModuleDefaults = r.moduleDefaults(value)
	default:
		i, isOption := optionKeys[pair.Key.Text]
		if isOption {
			*k.fields()[i] = value
		}
		return isOption || keywords.Of(keywords.Anywhere, pair.Key.Text) == keywords.Harmless
	}
	return true
}

func (r Reader) moduleDefaults(node *yaml.Node) map[string]Defaults {
	all := map[string]Defaults{}
	for _, mapping := range node.List() {
		for _, pair := range mapping.Pairs {
			var holder Task
			r.addArgs(&holder, pair.Value)
			all[ShortName(pair.Key.Text)] = Defaults{holder.Args, holder.ArgsFrom}
		}
	}
	return all
}
