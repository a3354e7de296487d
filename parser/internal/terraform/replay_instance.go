package terraform

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/providers"
)

// placingArguments are those of a provider's configuration that say where its objects are made.
var placingArguments = []string{"region", "project", "subscription_id"}

// noteReplayed completes an owner of a replay.
func (in *instance) noteReplayed(owner *graph.Owner) *graph.Owner {
	slots := map[string]*slot{}
	if in.block.Type == graph.ModuleCall {
		in.addSource(owner)
	} else {
		owner.Store, owner.Lock = providers.Store(in.describe()), providers.Lock(in.describe())
		in.addInherited(owner, slots)
	}
	maps.Copy(slots, in.arguments)
	in.env.addReplayed(owner, slots, in).Triggers = in.triggers()
	return owner
}

// noteReplayedUnit completes the owner that stands for a Terragrunt unit's remote module.
func (s *scope) noteReplayedUnit(owner *graph.Owner) {
	slots := map[string]*slot{}
	for name := range owner.Args {
		slots[name] = s.unit.input(name)
	}
	for _, layer := range s.unit.layers() {
		if given := layer.body.Block("terraform").Attribute("source"); given != nil && slots["source"] == nil {
			slots["source"] = layer.fill(&slot{name: "source"}, func() value { return layer.env().attribute(given) })
			owner.Args["source"] = graph.Arg{Value: slots["source"].export().AsSecret(), At: given.At(), ValueAt: given.ValueAt()}
		}
	}
	s.addReplayed(owner, slots, nil)
}

// addReplayed takes the slots of the owner's arguments. The instance may be nil.
func (s *scope) addReplayed(owner *graph.Owner, slots map[string]*slot, in *instance) *graph.Instance {
	out := &graph.Instance{Owner: owner, NamedBy: providers.NamedBy(owner)}
	out.Refers = func(argument string) []graph.Reference { return s.refers(slots[argument]) }
	out.Opened = func(argument string) graph.Value {
		if slots[argument] == nil {
			return owner.Args[argument].Value
		}
		return s.fill(&slot{}, func() value { return s.decodeJSON(s.document(slots[argument].value)) }).export().AsSecret()
	}
	out.Sources = func(argument string) []graph.Origin {
		if argument == "" {
			return originsOf(behind(in.repetitions()...))
		}
		return append(in.nestedBlocks(argument), originsOf(behind(slots[argument]))...)
	}
	s.replayed[owner] = out
	return out
}

func (r *run) decodeJSON(v value) value {
	if text, ok := v.(string); ok && graph.Known(text) && strings.HasPrefix(strings.TrimSpace(text), "{") {
		if decoded, isObject := r.apply("jsondecode", []value{text}).(object); isObject {
			return decoded
		}
	}
	return v
}

func originsOf(slots []*slot) (origins []graph.Origin) {
	for _, from := range slots {
		if from.at.File != nil {
			origins = append(origins, graph.Origin{Name: from.name, Value: from.export().AsSecret(), At: from.at})
		}
		for _, file := range from.files {
			origins = append(origins, graph.Origin{Name: file.Path, Value: graph.Text(file.Text).AsSecret(), At: graph.Span{File: file, End: len(file.Text)}})
		}
	}
	return origins
}

// nestedBlocks returns those that make up an argument.
func (in *instance) nestedBlocks(argument string) (blocks []graph.Origin) {
	if in == nil {
		return nil
	}
	for _, nested := range in.block.Blocks {
		if nested.Generates() == argument {
			blocks = append(blocks, graph.Origin{Name: argument, Value: in.argument(argument).export().AsSecret(), At: nested.Body})
		}
	}
	return blocks
}

// repetitions returns the count or for_each of a block and of each call on the way to it.
func (in *instance) repetitions() (slots []*slot) {
	for ; in != nil; in = in.env.caller {
		slots = append(slots, in.env.expand(in.block).from)
	}
	return slots
}

// addSource tells which module an unread call runs. A source may hold a credential.
func (in *instance) addSource(owner *graph.Owner) {
	source := in.block.Attribute("source")
	if source == nil {
		return
	}
	address, _ := in.env.sourceOf(in.block)
	name, folder := packageOf(address)
	owner.Args["source"] = graph.Arg{Value: graph.Text(path.Join(name, folder)).AsSecret(), At: source.At(), ValueAt: source.ValueAt()}
	_, query, _ := strings.Cut(address, "?")
	if version := in.block.Attribute("version"); version != nil {
		owner.Args["version"] = in.env.arg(in.argument("version"), version.At(), version.ValueAt(), false)
	} else if settings, _ := url.ParseQuery(query); settings.Has("ref") { // it returns what it could read
		owner.Args["version"] = graph.Arg{Value: graph.Text(settings.Get("ref")), At: source.At(), ValueAt: source.ValueAt()}
	}
}

// addInherited adds the arguments that come from the provider's configuration.
func (in *instance) addInherited(owner *graph.Owner, slots map[string]*slot) {
	block, _, s := in.provider()
	if block == nil {
		return
	}
	configuration := s.expand(block).instances[0]
	inherit := func(name string, arguments ...string) {
		fields := object{}
		slots[name] = s.fill(&slot{name: block.Address(), at: block.Body}, func() value {
			for _, argument := range arguments {
				if _, isOwn := owner.Args[argument]; !isOwn && slices.Contains(block.Names(), argument) {
					fields[argument] = s.read(configuration.argument(argument))
				}
			}
			return fields
		})
		if len(fields) > 0 {
			owner.Args[name] = graph.Arg{Value: slots[name].export()}
		}
	}
	if _, isOwn := owner.Args[graph.DefaultTagsArgument]; !isOwn && providers.TakesDefaultTags(owner) {
		inherit(graph.DefaultTagsArgument, "default_tags")
	}
	inherit(graph.ProviderArgument, placingArguments...)
}

// triggers returns what replace_triggered_by lists.
func (in *instance) triggers() (found []graph.Reference) {
	attribute := in.block.Block("lifecycle").Attribute("replace_triggered_by")
	if attribute == nil {
		return nil
	}
	listed, _ := attribute.Expr.(*hclsyntax.TupleConsExpr)
	if listed == nil {
		return nil
	}
	e := in.env
	e.file = attribute.File
	for _, expr := range listed.Exprs {
		entry := e.fill(&slot{}, func() value { return e.eval(expr) })
		for _, whole := range instancesIn(entry.value) {
			found = append(found, graph.Reference{To: whole.shownAddress()})
		}
		for _, use := range entry.refers {
			found = append(found, graph.Reference{To: use.shownAddress(), Attribute: use.name})
		}
	}
	return found
}
