package order

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A maker is a task that leaves a resource on the host.
type maker struct {
	owner *graph.Owner
	index int
	when  *graph.Condition
	at    graph.Span
	// isExact is false for a folder that is made on the way to something else.
	isExact bool
}

// A supply is what one run makes.
type supply struct {
	run    *graph.Run
	makers map[graph.Resource][]maker
	// vague holds what has a part-known name or unknown entries.
	vague []vagueThing
}

type vagueThing struct {
	graph.Thing
	maker
}

const (
	packageKind = "package"
	serviceKind = "service"
)

func supplyOf(run *graph.Run) *supply {
	s := &supply{run: run, makers: map[graph.Resource][]maker{}}
	for i, owner := range run.Owners {
		for _, claim := range owner.Claims {
			if claim.Aspect == graph.Exists && claim.FirstRun != graph.Never && !claim.Demand.Is(graph.Absent) {
				isTree := claim.Demand.Is("link") // it may lead to a folder
				thing := graph.Thing{Resource: claim.Resource, IsFolder: claim.Demand.Is("directory"), Subtree: isTree}
				s.add(thing, maker{owner, i, claim.FirstRun, claim.At, true})
			}
		}
		if owner.Footing != nil && !owner.CheckMode.Is("true") {
			for _, thing := range owner.Footing.Brings {
				s.add(thing, maker{owner, i, graph.And(owner.FirstRun, thing.When), thing.At, owner.Type == "ansible.builtin.user"})
			}
		}
	}
	return s
}

var unitFolders = []string{"/etc/systemd/system", "/lib/systemd/system", "/usr/lib/systemd/system", "/usr/local/lib/systemd/system", "/etc/init.d"}

func (s *supply) add(thing graph.Thing, m maker) {
	made := thing.Resource
	if thing.Subtree || !graph.Known(made.Key) {
		s.vague = append(s.vague, vagueThing{thing, m})
	}
	if made.Kind != graph.FileKind {
		s.makers[made] = append(s.makers[made], m)
		return
	}
	if folder, name := path.Split(made.Key); !thing.IsFolder && slices.Contains(unitFolders, strings.TrimSuffix(folder, "/")) {
		unit := graph.Resource{Kind: serviceKind, Scope: made.Scope, Key: strings.TrimSuffix(name, ".service")}
		if m.owner.Args["masked"].At.File == nil && !m.owner.Args["src"].Value.Is("/dev/null") {
			s.add(graph.Thing{Resource: unit}, m)
		}
	}
	// A task that needs a folder makes neither that nor any above it.
	if needs(m.owner, made) {
		return
	}
	s.makers[made], m.isExact = append(s.makers[made], m), false
	for folder := range made.Parents() {
		known := s.makers[folder]
		if needs(m.owner, folder) || graph.IsVitalFolder(folder.Key) || len(known) > 0 && known[len(known)-1].owner == m.owner {
			return
		}
		s.makers[folder] = append(known, m)
	}
}

func needs(owner *graph.Owner, file graph.Resource) bool {
	return owner.Footing != nil && slices.ContainsFunc(owner.Footing.Needs, func(need graph.Thing) bool { return need.Resource == file })
}

// makersOf returns the tasks that make what is needed, in their order. A package makes the service and the folder in /etc
// that have its name.
func (s *supply) makersOf(need graph.Thing) []maker {
	wanted := need.Resource
	if makers := s.makers[wanted]; len(makers) > 0 {
		return makers
	}
	switch rest, isInEtc := strings.CutPrefix(wanted.Key, "/etc/"); {
	case wanted.Kind == serviceKind && strings.Contains(wanted.Key, "@"):
		template, instance, _ := strings.Cut(wanted.Key, "@")
		wanted.Key = template + "@"
		if suffix := path.Ext(instance); slices.Contains([]string{".timer", ".socket", ".path"}, suffix) {
			wanted.Key += suffix
		}
	case wanted.Kind == serviceKind:
		wanted.Kind = packageKind
	case isInEtc:
		name, _, _ := strings.Cut(rest, "/")
		wanted.Kind, wanted.Key = packageKind, name
	}
	return s.makers[wanted]
}

// mayProvide reports whether a task before the one at an index may have made what that needs.
func (s *supply) mayProvide(index int, need graph.Thing, when *graph.Condition) bool {
	setup := s.run.Owners[index].Setup
	when = when.In(setup)
	// A maker that is off by default says that the thing may come from elsewhere.
	isEarlier := func(m maker) bool { return m.index < index && !when.Excludes(m.when.In(setup.With(m.owner.Setup))) }
	if slices.ContainsFunc(s.makersOf(need), isEarlier) ||
		slices.ContainsFunc(s.vague, func(v vagueThing) bool { return v.mayBe(need) && isEarlier(v.maker) }) {
		return true
	}
	return slices.ContainsFunc(s.run.Owners[:index], func(owner *graph.Owner) bool {
		return mayBring(owner, need) && !when.Excludes(owner.FirstRun.In(setup.With(owner.Setup)))
	})
}

func (v vagueThing) mayBe(need graph.Thing) bool {
	if v.Resource.Kind != need.Resource.Kind || v.Resource.Scope != need.Resource.Scope {
		return false
	}
	made, wanted := pattern(v.Resource.Key), need.Resource.Key
	if v.Resource.Kind != graph.FileKind {
		return matches(made, wanted)
	}
	if v.Subtree && matches(made+"/*", wanted) {
		return true
	}
	// A name that is wholly unknown says nothing for any one path.
	for made != "*" && made != "/" && made != "." && !needs(v.owner, need.Resource) {
		if matches(made, wanted) {
			return true
		}
		made = path.Dir(made)
	}
	return false
}

// pattern has a star for each unknown stretch of a key, and for a home folder.
func pattern(key string) string {
	if strings.HasPrefix(key, "~") {
		_, rest, _ := strings.Cut(key, "/")
		key = path.Join("*", rest)
	}
	return graph.ReplaceSymbols(key, "*")
}

// matches lets a star stand for any text, slashes included.
func matches(pattern, key string) bool {
	const slash = "\x00"
	isMatch, _ := path.Match(globQuoter.Replace(strings.ReplaceAll(pattern, "/", slash)), strings.ReplaceAll(key, "/", slash))
	return isMatch
}

var globQuoter = strings.NewReplacer(`\`, `\\`, "[", `\[`, "?", `\?`)
