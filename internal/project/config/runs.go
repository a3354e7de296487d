package config

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser"
)

var runKeys = []string{"playbooks", "inventory", "extra-vars", "extra-vars-files", "tags", "skip-tags", "limit"}

func (r *reader) runs(node *yaml.Node) (runs []parser.Run, roots []parser.RootRun) {
	for _, item := range r.list(node, "runs") {
		if item.Pair("root").Key != nil || item.Pair("var-files").Key != nil {
			roots = append(roots, r.rootRun(item))
			continue
		}
		r.keys(item, "a run", runKeys)
		run := parser.Run{
			Playbooks:   r.each(item.Get("playbooks"), "playbooks", r.playbook),
			Inventories: r.each(asList(item.Get("inventory")), "inventory", r.inventory),
			ExtraVars:   r.extraVars(item),
			Tags:        r.tags(item.Get("tags"), "tags"),
			SkipTags:    r.tags(item.Get("skip-tags"), "skip-tags"),
			Limit:       strings.Join(r.words(item.Get("limit"), "limit"), ","),
		}
		if len(run.Playbooks) == 0 {
			r.fail(item, "a run needs playbooks")
		}
		if strings.Contains(run.Limit, "@") {
			r.fail(item.Get("limit"), "limit takes a host pattern, and no @file")
		}
		runs = append(runs, run)
	}
	return runs, roots
}

func (r *reader) rootRun(item *yaml.Node) parser.RootRun {
	r.keys(item, "a run of a root module", []string{"root", "var-files"})
	root := r.each(asList(item.Get("root")), "root", r.folder)
	files := r.each(item.Get("var-files"), "var-files", r.input)
	if len(root) != 1 || len(files) == 0 {
		r.fail(item, "a run of a root module needs one root, and var-files")
		return parser.RootRun{}
	}
	return parser.RootRun{Root: root[0], VarFiles: files}
}

// extraVars spells the variables of the whole file, or of one run, as ansible-playbook -e takes them.
func (r *reader) extraVars(holder *yaml.Node) (arguments []string) {
	for _, name := range r.each(holder.Get("extra-vars-files"), "extra-vars-files", r.input) {
		arguments = append(arguments, "@"+name)
	}
	if variables := holder.Get("extra-vars"); len(r.pairs(variables, "extra-vars")) > 0 {
		arguments = append(arguments, flow(variables))
	}
	return arguments
}

// asList lets one value stand for a list of it.
func asList(node *yaml.Node) *yaml.Node {
	if node.IsNull() || node.Kind == yaml.Sequence {
		return node
	}
	return &yaml.Node{Kind: yaml.Sequence, Items: []*yaml.Node{node}}
}

func (r *reader) words(node *yaml.Node, what string) (words []string) {
	for _, item := range r.list(asList(node), what) {
		word, _ := item.Value.(string)
		if word == "" {
			r.fail(item, "%s must be a string or a list of strings", what)
		}
		words = append(words, word)
	}
	return words
}

func (r *reader) tags(node *yaml.Node, what string) (tags []string) {
	for tag := range strings.SplitSeq(strings.Join(r.words(node, what), ","), ",") {
		tags = append(tags, strings.TrimSpace(tag))
	}
	return slices.DeleteFunc(tags, func(tag string) bool { return tag == "" })
}
