package providers

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/graph"
)

// A provider is the records of one provider, and what they have in common.
type provider struct {
	// source is the docs that the facts come from: for each record, the pages of its types and of those that it names.
	source string
	// scope is where a name is unique, unless the record says otherwise.
	scope scope
	// service returns what tells apart clouds that speak the provider's protocol, or "" for the public one. It may be nil.
	service func(r *record, in Instance, setting func(string) string) string
	// arguments are all those of its configuration that are known: either a scope reads them, or they select nothing.
	arguments string
	// storesReplacedBy adds to the replacedBy of each type that holds data.
	storesReplacedBy string
	// hasPaths tells that a name with slashes is a path, such as projects/P/topics/T.
	hasPaths bool
	// second is what comes of creating an object whose name is taken.
	second graph.SecondOwner
	// tags claims the tags of a tagged type.
	tags    func(description)
	records []record
}

// A record holds every fact about a resource type. Lists of names have blanks between them, and a path into nested
// blocks has dots and no indexes.
type record struct {
	// types holds the type, or several with the same facts. versions are suffixes that spell the same type.
	types, versions string

	// name holds the attributes that identify the type's own object within its scope, the outermost first.
	name  string
	scope scope
	// isFullPath tells that the name is only ever written as a whole path.
	isFullPath bool
	// derive returns the last part of the name where the service makes it from other arguments, or else "".
	derive func(Instance) string
	// lookups are the sets of arguments by which a data source finds an object that is named by a generated id.
	lookups []string
	// aliasTypes are other types whose id stands for the same object.
	aliasTypes string
	// adopts is the attribute of a VPC that gives the id of the default object which the type takes over.
	adopts string
	// idEndsInName tells that the id is an ARN whose last part is the name.
	idEndsInName bool

	// parent is the type of the object that this type sets up a part of, and link holds the arguments that name it.
	// They match the end of the parent's name, and the last may be a choice such as "id|slug". Without a link, the
	// scope has only one such object. per holds the arguments that tell apart several resources on one parent.
	parent, link, per string
	// unique tells that two resources with one name are one object.
	unique bool
	// second is what comes of creating the second of them, if the record knows better than its provider.
	second graph.SecondOwner
	// onePerParent is what the resource is to a parent that can have only one, such as "policy".
	onePerParent string
	owns         []ownedSet
	adds         []addition
	// iamLink is the link of the types TYPE_iam_policy, _binding, _member and _audit_config.
	iamLink string

	// taskName spells the type's own object as the Ansible modules that manage it do.
	taskName func(description) graph.Resource
	// settings are the scalars, and lists the whole sets of names, that tasks can demand too. describe claims the rest.
	settings, lists []setting
	tagged          bool
	describe        func(description)
	// claims is for a type that the other fields cannot describe.
	claims func(Instance) []*graph.Claim
	sizes  func(Instance) []graph.Size
	// sizesIn is set where only some releases undo the scaling.
	sizesIn releases

	// holdsData is our judgement, unless the page advises prevent_destroy. guard is the type's own switch against
	// deletion, and guardedByDefault tells that it need not be written.
	holdsData, guardedByDefault bool
	guard                       string
	// replacedBy holds the arguments that cannot change in place. Each may end in =DEFAULT, in < where a number may grow,
	// and then in ? where the service chooses a value that is left out.
	replacedBy string
	// secrets are the arguments that no output may quote, and blocks the nested blocks that are maps in other types.
	secrets, blocks string
	// isPolicyDocument marks a data source that only spells its arguments as a document.
	isPolicyDocument bool
	// facts goes into the graph, with the conventions added, and with the types that add to a set under Standalone.
	facts graph.ResourceType

	// The table sets these.
	kind     string
	provider *provider
}

var (
	// table is built on first use, so that a project without Terraform pays nothing.
	table     func() map[string]*record
	providers = []*provider{&aws, &azure, &google, &gitHub, &kubernetes, &helm, &local, &others}
	noRecord  = record{facts: withConventions(graph.ResourceType{})}
)

// The functions in records read the table, so its declaration cannot refer to them.
func init() { table = sync.OnceValue(newTable) }

func newTable() map[string]*record {
	byType, all := map[string]*record{}, []*record{}
	for _, p := range providers {
		for _, written := range p.records {
			for kind := range strings.FieldsSeq(written.types) {
				r := written.completed(kind, p)
				for _, version := range append(strings.Fields(r.versions), "") {
					byType[kind+version] = r
				}
				all = append(all, r)
			}
		}
	}
	for _, r := range all {
		for _, a := range r.adds {
			for set := range strings.FieldsSeq(a.to) {
				owner, argument, _ := strings.Cut(set, ".")
				byType[owner].facts.Standalone[argument] = append(byType[owner].facts.Standalone[argument], r.kind)
			}
		}
	}
	return byType
}

// completed returns the record of one of its types, with the defaults filled in.
func (r record) completed(kind string, p *provider) *record {
	r.kind, r.provider, r.facts, r.owns = kind, p, withConventions(r.facts), slices.Clone(r.owns)
	if r.holdsData {
		r.replacedBy += " " + p.storesReplacedBy
	}
	r.second, r.facts.Replacing = cmp.Or(r.second, p.second), replacings(r.replacedBy)
	if r.scope == nil {
		r.scope = p.scope
	}
	if inner := r.scope; p.service != nil {
		r.scope = func(in Instance, setting func(string) string) string {
			return within(inner(in, setting), p.service(&r, in, setting))
		}
	}
	for i := range r.owns {
		s := &r.owns[i]
		s.owner, s.noun = &r, cmp.Or(s.noun, s.argument)
		if s.aspect = cmp.Or(s.aspect, graph.Aspect(s.noun)); s.namedBy != "" {
			s.owner = &record{kind: kind, provider: p, scope: r.scope, name: s.namedBy}
		}
	}
	return &r
}

func recordOf(resourceType string) *record { return cmp.Or(table()[resourceType], &noRecord) }

func hasWord(list, word string) bool {
	for own := range strings.FieldsSeq(list) {
		if own == word {
			return true
		}
	}
	return false
}
