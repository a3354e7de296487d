package providers

import (
	"cmp"
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/graph"
)

//go:embed names/*.txt
var nameFiles embed.FS

// nameTables are in the order of precedence: a written row corrects a generated one.
var nameTables = []string{"aws", "azurerm", "google", "github", "generated"}

// A naming is one row of those tables: the arguments in which two resources must agree to be one object.
type naming struct {
	// record has only what a scope needs.
	*record
	parts []namePart
}

// A namePart is written ARGUMENT, with A|B for the first that is set. It may end in :TYPE where it points at an object
// of that type, in =DEFAULT, in ? where it may be left out, and then in ! where it must not be printed.
type namePart struct {
	arguments            []string
	parent, fallback     string
	isOptional, isHidden bool
}

var secondOwners = map[string]graph.SecondOwner{"unknown": graph.FailsOrOverwrites, "fails": graph.Fails, "overwrites": graph.Overwrites}

// namings is read on first use.
var namings func() map[string]naming

func init() { namings = sync.OnceValue(readNamings) }

func readNamings() map[string]naming {
	scopes := map[string]scope{
		"worldwide": worldwide, "account": inAWSAccount, "region": inAWSRegion, "subscription": inAzureProvider,
		"project": inGoogleProject, "owner": inGitHubOwner,
	}
	owners := map[string]*provider{"aws": &aws, "azurerm": &azure, "google": &google, "github": &gitHub}
	byType := map[string]naming{}
	for _, file := range nameTables {
		text, _ := nameFiles.ReadFile("names/" + file + ".txt") // it is embedded
		var section record
		for line := range strings.Lines(string(text)) {
			words := strings.Fields(strings.Trim(line, "[]\r\n"))
			switch {
			case len(words) == 0 || line[0] == '#':
			case line[0] == '[':
				section = record{scope: scopes[words[0]], second: secondOwners[words[1]]}
			case byType[words[0]].record == nil && !recordOf(words[0]).comparesItself():
				prefix, _, _ := strings.Cut(words[0], "_")
				r := section
				r.kind, r.provider = words[0], owners[prefix]
				byType[r.kind] = naming{&r, nameParts(words[1:])}
			}
		}
	}
	return byType
}

// comparesItself reports whether the record already makes two resources on one object meet.
func (r *record) comparesItself() bool {
	return r.unique || r.onePerParent != "" || r.parent != "" && (r.settings != nil || r.describe != nil || r.owns != nil)
}

func nameParts(words []string) []namePart {
	parts := make([]namePart, len(words))
	for i, word := range words {
		p := &parts[i]
		word, p.isHidden = strings.CutSuffix(word, "!")
		word, p.isOptional = strings.CutSuffix(word, "?")
		word, p.fallback, _ = strings.Cut(word, "=")
		word, p.parent, _ = strings.Cut(word, ":")
		p.arguments = strings.Split(word, "|")
	}
	return parts
}

// inAzureProvider passes over the resource's own subscription_id, which API Management uses for something else.
func inAzureProvider(in Instance, _ func(string) string) string {
	return defaultOf(in, "subscription_id")
}

// claims demands all other arguments of the object that an instance names. It is empty where a name is generated.
func (n naming) claims(in Instance) []*graph.Claim {
	if n.record == nil {
		return nil
	}
	return n.demand(in, graph.Claim{
		Aspect: graph.Declaration, Says: "is declared", Provider: &graph.ProviderClaim{Form: graph.OnePerParent, Second: n.second},
	})
}

func (n naming) demand(in Instance, claim graph.Claim, unjudged ...string) []*graph.Claim {
	objects := n.objects(in)
	if len(objects) == 0 {
		return nil
	}
	claim.At = in.At
	for _, part := range n.parts {
		for _, path := range part.arguments {
			name, _, _ := strings.Cut(path, ".")
			unjudged = append(unjudged, name)
			if arg := in.Args[name]; arg.Value.IsSet() && !arg.Value.IsSecret() && !part.isHidden {
				claim.At, claim.Origins = arg.At, arg.Origins
			}
		}
	}
	demandArguments(in, &claim, unjudged)
	return claimEach(objects, claim)
}

// objects returns one for each way in which the parts can come out together.
func (n naming) objects(in Instance) []object {
	place := n.scope(in, in.text)
	if n.provider.service != nil {
		place = within(place, n.provider.service(n.record, in, in.text))
	}
	objects := []object{{graph.Resource{Kind: n.kind, Scope: place}, graph.Always}}
	for _, part := range n.parts {
		var longer []object
		for _, text := range part.texts(in, part.arguments) {
			for _, o := range objects {
				if o.when = graph.And(o.when, text.when); o.when != graph.Never {
					o.Key += "/" + text.Key
					longer = append(longer, o)
				}
			}
		}
		objects = longer
	}
	for i := range objects {
		objects[i].Key = cmp.Or(strings.TrimSuffix(strings.TrimPrefix(objects[i].Key, "/"), "/"), "default")
		if len(n.parts) > 1 && n.parts[0].isOptional {
			objects[i].Key = strings.TrimPrefix(objects[i].Key, "/")
		}
	}
	return objects
}

// texts returns what the first of the arguments that is set may be, each as a key.
func (p namePart) texts(in Instance, arguments []string) []object {
	if len(arguments) == 0 {
		return p.unwritten(in)
	}
	var found []object
	add := func(objects []object, when *graph.Condition) {
		for _, o := range objects {
			found = append(found, object{o.Resource, graph.And(when, o.when)})
		}
	}
	value := in.get(arguments[0])
	for _, c := range value.Cases() {
		text := keyText(c.Value)
		switch {
		case !c.Value.IsSet() || c.Value.Is(""):
			add(p.texts(in, arguments[1:]), c.When)
		case p.parent != "":
			add(recordOf(p.parent).resolve(in, arguments[0], c.Value, 0), c.When)
		case p.isHidden || value.IsSecret():
			add(keyed(hidden(text)), c.When)
		default:
			add(keyed(text), c.When)
		}
	}
	return found
}

func (p namePart) unwritten(in Instance) []object {
	switch name := p.arguments[0]; {
	case p.isOptional && slices.Contains([]string{"region", "zone", "location"}, name):
		return keyed(defaultOf(in, name))
	case p.isOptional || p.fallback != "":
		return keyed(p.fallback)
	}
	return nil
}

func keyed(key string) []object { return []object{{graph.Resource{Key: key}, graph.Always}} }
