package providers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A parent is a kind of object that resources point at, and the ways in which it is named.
type parent struct {
	// kind is the type of the resource and of the data source. twins are other types that stand for the same object.
	kind  string
	twins []string
	// name holds the attributes that identify the object within its scope, the outermost first. Without any, the scope
	// has just one such object.
	name []string
	// derive returns the last part of the name where the service makes it from other arguments, or else "".
	derive func(Instance) string
	// scope returns where the name is unique. setting gives the arguments of the resource or parts of a long name.
	scope func(in Instance, setting func(string) string) string
	// hasPaths tells that a name with slashes is a path such as projects/P/topics/T.
	hasPaths bool
	// lookups are the sets of arguments by which a data source finds an object that is named by a generated id.
	lookups [][]string
}

// A naming is one object that an argument may mean.
type naming struct {
	graph.Resource
	when *graph.Condition
}

var (
	// namingAttributes name an object of any kind that has them.
	namingAttributes = []string{"id", "arn", "name", "self_link", "url", "slug", "node_id"}
	// pathSegments gives the word that precedes an argument's value in a path.
	pathSegments = map[string]string{
		"project": "projects", "location": "locations", "region": "regions", "zone": "zones",
		"resource_group_name": "resourcegroups", "subscription_id": "subscriptions",
	}
)

// maxHops bounds a chain of references, which may be a cycle.
const maxHops = 8

// itself returns the object that an instance declares or looks up.
func (p *parent) itself(in Instance, hops int) []naming {
	if len(p.name) == 0 {
		return p.linked(in, nil)
	}
	last := p.name[len(p.name)-1]
	name := in.Attribute(last)
	if in.IsData && !in.Args[last].Value.IsSet() {
		name = graph.Text(graph.Symbol(graph.Input, "data."+in.Type, in.Run.Entry, fingerprint(argumentsOf(in))))
	}
	if p.derive != nil && !in.Args[last].Value.IsSet() && p.derive(in) != "" {
		name = graph.Text(p.derive(in))
	}
	return p.resolve(in, p.name, name, hops)
}

// linked returns the objects that these arguments point at. They match the end of p.name, and the last may be
// a choice such as "id|slug".
func (p *parent) linked(in Instance, link []string) []naming {
	if len(link) == 0 {
		return []naming{{Resource: graph.Resource{Kind: p.kind, Scope: p.scope(in, in.setting), Key: "default"}}}
	}
	var found []naming
	for argument := range strings.SplitSeq(link[len(link)-1], "|") {
		found = append(found, p.resolve(in, link, valueAt(in, argument), 0)...)
	}
	return found
}

func (p *parent) resolve(in Instance, link []string, name graph.Value, hops int) []naming {
	var found []naming
	for _, c := range name.Cases() {
		items, isList := c.Value.Items()
		if !isList {
			items = []graph.Value{c.Value}
		}
		for _, item := range items {
			for _, inner := range item.Cases() {
				for _, n := range p.resolveText(in, link, inner.Value, hops) {
					found = append(found, naming{n.Resource, graph.And(graph.And(c.When, inner.When), n.when)})
				}
			}
		}
	}
	return found
}

func (p *parent) resolveText(in Instance, link []string, name graph.Value, hops int) []naming {
	text, _ := name.Text()
	var path []string
	if p.hasPaths {
		path = strings.Split(text, "/")
		text = path[len(path)-1]
	}
	if text == "" || hops > maxHops {
		return nil
	}
	if other, ok := p.referent(in, text); ok && other.Owner != in.Owner {
		return p.itself(other, hops+1)
	}
	setting := func(argument string) string { return cmp.Or(segmentOf(path, argument), in.setting(argument)) }
	var parts []string
	for i, own := range p.name[:len(p.name)-1] {
		if at := i + len(link) - len(p.name); at >= 0 {
			own = link[at]
		}
		parts = append(parts, cmp.Or(setting(own), defaultOf(in, own)))
	}
	key := strings.Join(append(parts, text), "/")
	if name.IsSecret() {
		key = hidden(key)
	}
	return []naming{{Resource: graph.Resource{Kind: p.kind, Scope: p.scope(in, setting), Key: key}}}
}

// referent returns the resource or data source of this kind that a symbol names.
func (p *parent) referent(in Instance, symbol string) (Instance, bool) {
	other, attribute, ok := in.Referent(symbol)
	return other, ok && (other.Type == p.kind || slices.Contains(p.twins, other.Type)) &&
		(slices.Contains(namingAttributes, attribute) || attribute == p.name[len(p.name)-1])
}

func segmentOf(path []string, argument string) string {
	for i := 0; i < len(path)-1; i++ {
		// A dash is Google's wildcard.
		if word, ok := pathSegments[argument]; ok && strings.EqualFold(path[i], word) && path[i+1] != "-" {
			return path[i+1]
		}
	}
	return ""
}

// defaultOf returns what stands for a part of a name that is not written.
func defaultOf(in Instance, argument string) string {
	if strings.HasSuffix(argument, "namespace") {
		return "default"
	}
	return cmp.Or(keyText(in.Provider(argument)), graph.Symbol(graph.Input, argument, in.Run.Entry))
}

// aliases returns the keys under which a data source can find the object that an instance declares.
func (p *parent) aliases(in Instance) []naming {
	var found []naming
	for _, lookup := range p.lookups {
		var parts []string
		for _, argument := range lookup {
			parts = append(parts, strings.TrimSuffix(in.setting(argument), "."))
		}
		if !slices.Contains(parts, "") {
			// A data source sees its own account only, even where ids are worldwide.
			key, scope := strings.Join(parts, "/"), inAWSAccount(in, in.setting)+"/"+p.scope(in, in.setting)
			found = append(found, naming{Resource: graph.Resource{Kind: p.kind, Scope: scope, Key: key}})
		}
	}
	return found
}

// lookedUp returns the narrowest alias by which a link, through a data source, finds its object.
func (p *parent) lookedUp(in Instance, link []string) []naming {
	if len(p.lookups) == 0 {
		return nil
	}
	var found []naming
	for _, c := range valueAt(in, link[len(link)-1]).Cases() {
		text, _ := c.Value.Text()
		if data, ok := p.referent(in, text); ok && data.IsData {
			if aliases := p.aliases(data); len(aliases) > 0 {
				found = append(found, naming{aliases[0].Resource, c.When})
			}
		}
	}
	return found
}
