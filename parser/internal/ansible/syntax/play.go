package syntax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/ansible/keywords"
	"github.com/driftvet/driftvet/parser/internal/ansible/vars"
)

// A Play is one entry of a playbook: a play, or the import of another playbook.
type Play struct {
	Keywords
	At, Body graph.Span
	Name     string
	// Import names the imported playbook. Only Keywords apply beside it.
	Import *yaml.Node

	Hosts, Port *yaml.Node
	// Connects is as graph.Connection's Keywords.
	Connects  []graph.Span
	VarsFiles []*yaml.Node
	Prompted  []string

	Order, Serial, Strategy, GatherFacts, GatherSubset *yaml.Node

	Roles                                []*RoleEntry
	PreTasks, Tasks, PostTasks, Handlers []*Task
}

// A RoleEntry is an item of a play's roles or of a role's dependencies.
type RoleEntry struct {
	Keywords
	At, Body graph.Span
	Name     *yaml.Node
	Params   vars.Set
	// Identity is equal for entries of one role that Ansible runs only once.
	Identity string
}

// RoleMeta is what a role's meta/main.yml says about running it.
type RoleMeta struct {
	Dependencies    []*RoleEntry
	Collections     []string
	AllowDuplicates bool
}

var (
	importKeys     = []string{"import_playbook", "include"}
	connectionKeys = strings.Fields("hosts connection port remote_user user become_method become_exe become_flags")
)

// IsPlaybook tells a playbook from other YAML lists that happen to have a hosts key.
func (r Reader) IsPlaybook(root *yaml.Node) bool {
	return root != nil && slices.ContainsFunc(root.Items, func(entry *yaml.Node) bool {
		hasBody, hasOtherKeys := false, false
		for _, pair := range entry.Pairs {
			switch key := ShortName(pair.Key.Text); key {
			case "import_playbook":
				return true
			case "tasks", "roles", "pre_tasks", "post_tasks":
				hasBody = true
			default:
				hasOtherKeys = hasOtherKeys || keywords.Of(keywords.Play, key) == "" && !r.keyword(&Keywords{}, pair)
			}
		}
		return entry.Get("hosts") != nil && (hasBody || !hasOtherKeys)
	})
}

// Plays reads a playbook.
func (r Reader) Plays(root *yaml.Node) []*Play {
	var plays []*Play
	for _, node := range r.items(root, "a playbook must be a list of plays, each starting with a dash") {
		if play := r.play(node); play.Hosts != nil || play.Import != nil {
			plays = append(plays, play)
		} else if !node.IsNull() {
			r.Report(play.At, "a play needs hosts or import_playbook")
		}
	}
	return plays
}

func (r Reader) play(node *yaml.Node) *Play {
	play := &Play{
		At:        r.head(node),
		Body:      r.span(node),
		Name:      node.Get("name").String(),
		Hosts:     node.Get("hosts"),
		VarsFiles: node.Get("vars_files").List(),
		Roles:     r.roleEntries(node.Get("roles")),
		PreTasks:  r.Tasks(node.Get("pre_tasks")),
		Tasks:     r.Tasks(node.Get("tasks")),
		PostTasks: r.Tasks(node.Get("post_tasks")),
		Handlers:  r.Tasks(node.Get("handlers")),
	}
	play.RemoteUser, play.GatherFacts, play.GatherSubset = node.Get("user"), node.Get("gather_facts"), node.Get("gather_subset")
	play.Order, play.Serial, play.Strategy = node.Get("order"), node.Get("serial"), node.Get("strategy")
	for _, pair := range node.Pairs {
		if !r.keyword(&play.Keywords, pair) && slices.Contains(importKeys, ShortName(pair.Key.Text)) {
			play.Import = pair.Value
		}
	}
	play.Port = node.Get("port")
	for _, key := range connectionKeys {
		if pair := node.Pair(key); pair.Key != nil && pair.Value != nil {
			play.Connects = append(play.Connects, graph.Span{File: r.File, Start: pair.Key.Start, End: max(pair.Key.End, pair.Value.End)})
		}
	}
	for _, prompt := range node.Get("vars_prompt").List() {
		play.Prompted = append(play.Prompted, prompt.Get("name").String())
	}
	return play
}

// RoleMeta reads a role's meta/main.yml.
func (r Reader) RoleMeta(root *yaml.Node) RoleMeta {
	allow := root.Get("allow_duplicates")
	return RoleMeta{
		Dependencies:    r.roleEntries(root.Get("dependencies")),
		Collections:     texts(root.Get("collections")),
		AllowDuplicates: allow != nil && allow.Value == true,
	}
}

func (r Reader) roleEntries(list *yaml.Node) []*RoleEntry {
	var entries []*RoleEntry
	for _, node := range list.List() {
		if entry := r.roleEntry(node); entry.Name.String() != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (r Reader) roleEntry(node *yaml.Node) *RoleEntry {
	entry := &RoleEntry{At: r.head(node), Body: r.span(node), Name: cmp.Or(node.Get("role"), node.Get("name"), node.Get("src"), node)}
	params := &yaml.Node{Kind: yaml.Mapping}
	var identity []string
	for _, pair := range node.Pairs {
		key := pair.Key.Text
		if pair.Value == entry.Name || key == "name" {
			continue
		}
		isKeyword := r.keyword(&entry.Keywords, pair)
		if !isKeyword {
			params.Pairs = append(params.Pairs, pair)
		}
		if !isKeyword || key == "vars" || key == "tags" || key == "when" {
			identity = append(identity, key+"="+strings.Join(strings.Fields(r.span(pair.Value).Text()), " "))
		}
	}
	slices.Sort(identity)
	entry.Params, entry.Identity = vars.FromMapping(r.File, params), strings.Join(identity, "\n")
	return entry
}
