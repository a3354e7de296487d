package modules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// ImpactOf tells whether a task writes. Where its arguments are a choice, all alternatives must agree.
func ImpactOf(owner *graph.Owner) graph.Impact {
	module := byName[owner.Type]
	found := impactOf(owner, module)
	if found.Kind == graph.OnlyReads && owner.Register != "" {
		found.Probe = probeOf(owner, module)
	}
	return found
}

func impactOf(owner *graph.Owner, module *Module) graph.Impact {
	switch short := owner.Type[strings.LastIndexByte(owner.Type, '.')+1:]; {
	case owner.Module.Has(graph.RunsCommand) && module != nil:
		return commandImpact(owner, module)
	case owner.Type == builtin+"uri" || short == "win_uri":
		return requestImpact(owner)
	case ResultHas(strings.TrimPrefix(short, "win_"), graph.MakesTemporary):
		return graph.Impact{}
	case owner.ReadOnly || module != nil && module.Result == StatResult:
		return graph.Impact{Kind: graph.OnlyReads}
	case len(owner.Claims) > 0 || len(owner.Churn) > 0 || owner.Type == builtin+"reboot" || short == "win_reboot":
		return graph.Impact{Kind: graph.PlainlyWrites}
	case module != nil && module.fillsDest() && owner.Args["dest"].Value.IsSet():
		return eachText(owner.Args["dest"].Value, func(dest string) graph.Impact {
			return graph.Impact{Kind: graph.PlainlyWrites, Paths: []string{dest}}
		})
	}
	return graph.Impact{}
}

// fillsDest finds the modules that write below their dest even where no claim can name the file.
func (m *Module) fillsDest() bool { return m.WritesFiles || m.Name == builtin+"unarchive" }

// requestImpact takes a POST to be neither: searches, logins and RPC calls use it too.
func requestImpact(owner *graph.Owner) graph.Impact {
	method := owner.Args["method"].Value
	if !method.IsSet() {
		method = graph.Text("GET")
	}
	return eachText(method, func(method string) graph.Impact {
		found := methodImpact(method)
		for dest := range owner.Args["dest"].Value.Texts() {
			found = both(found, writesTo("a download", dest))
		}
		return found
	})
}

func methodImpact(method string) graph.Impact {
	switch method = strings.ToUpper(method); method {
	case "GET", "HEAD", "OPTIONS":
		return reads
	case "PUT", "PATCH", "DELETE":
		return writes("a " + method + " request")
	}
	return graph.Impact{}
}

var reads = graph.Impact{Kind: graph.OnlyReads}

func writes(by string) graph.Impact {
	return graph.Impact{Kind: graph.PlainlyWrites, By: by, Elsewhere: true}
}

// writesTo is the impact of writing files. The devices that discard or print are none.
func writesTo(by string, paths ...string) graph.Impact {
	paths = slices.DeleteFunc(paths, func(p string) bool {
		return hasWord("- /dev/null /dev/stdout /dev/stderr /dev/tty", p) || strings.HasPrefix(p, "/dev/fd/")
	})
	if len(paths) == 0 {
		return reads
	}
	return graph.Impact{Kind: graph.PlainlyWrites, By: by, Paths: paths}
}

// both is the impact of doing two things.
func both(a, b graph.Impact) graph.Impact {
	switch {
	case a.Kind == graph.PlainlyWrites && b.Kind == graph.PlainlyWrites:
		a.Paths, a.Elsewhere = slices.Concat(a.Paths, b.Paths), a.Elsewhere || b.Elsewhere
		a.IsPartial = a.IsPartial || b.IsPartial
		return a
	case a.Kind == graph.PlainlyWrites || b.Kind == graph.OnlyReads:
		a.IsPartial = a.IsPartial || b.Kind == graph.UnknownImpact
		return a
	}
	b.IsPartial = b.IsPartial || b.Kind == graph.PlainlyWrites && a.Kind == graph.UnknownImpact
	return b
}

func eachText(value graph.Value, judge func(string) graph.Impact) (found graph.Impact) {
	for i, alternative := range value.Cases() {
		text, isText := alternative.Value.Text()
		if !isText {
			return graph.Impact{}
		}
		switch next := judge(text); {
		case i == 0:
			found = next
		case next.Kind != found.Kind:
			return graph.Impact{}
		default:
			found = both(found, next)
		}
	}
	return found
}
