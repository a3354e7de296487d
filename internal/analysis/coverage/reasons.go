package coverage

import (
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A Reason tells why no run reaches a statement.
type Reason string

// The reasons.
const (
	ParseError  Reason = "parse-error"
	Limit       Reason = "limit"
	UnknownName Reason = "unknown-name" // an include may mean the file, and could not be resolved
	Condition   Reason = "condition"    // or else a tag, an empty loop or a host pattern
	NotChosen   Reason = "not-chosen"   // a computed name fits the file, and its include never runs with that one
	Indirect    Reason = "indirect"     // only files that are not reached include it
	UnusedRole  Reason = "unused-role"
	NotIncluded Reason = "not-included"
	NotNotified Reason = "not-notified"
	Rescue      Reason = "rescue"
	NoInstance  Reason = "no-instance"
)

// byInclude orders the reasons that an include can give. Those that blame the analysis come first.
var byInclude = []Reason{Limit, UnknownName, Condition, NotChosen, Indirect}

// A Miss is the statements of one file that are unreached for one reason.
type Miss struct {
	// At is that of the first, or the error in a file that cannot be parsed. Count is then 0.
	At     graph.Span
	Count  int
	Reason Reason
	// Cause is the include or the parse error in another file that the reason speaks of, if any.
	Cause graph.Span
}

type explainer struct {
	files map[string]*graph.CodeFile
	// broken holds the parse errors of the listed files, by path and by folder.
	broken map[string]graph.Span
	// stopped holds the includes that were not followed. A name that several leave unresolved is a gap only once.
	stopped    map[place]Reason
	unresolved map[string]bool
}

func newExplainer(g *graph.Graph) *explainer {
	x := &explainer{map[string]*graph.CodeFile{}, map[string]graph.Span{}, map[place]Reason{}, map[string]bool{}}
	for _, file := range g.Code {
		x.files[file.Path] = file
	}
	for _, problem := range g.Problems {
		if name := placeOf(problem.At).path; x.files[name] != nil {
			x.broken[name], x.broken[path.Dir(name)] = problem.At, problem.At
		}
	}
	for _, gap := range g.Gaps {
		if gap.Limit != "" {
			x.stopped[placeOf(gap.At)] = Limit
		} else if gap.Kind == "unresolved include" || gap.Kind == "missing role" {
			x.stopped[placeOf(gap.At)], x.unresolved[gap.Name] = UnknownName, true
		}
	}
	return x
}

func (x *explainer) misses(file *graph.CodeFile, missed []graph.Statement) (misses []Miss) {
	if at, isBroken := x.broken[file.Path]; isBroken && len(file.Statements) == 0 {
		return []Miss{{At: at, Reason: ParseError}}
	}
	if len(missed) > 0 && !file.Walked {
		reason, cause := x.whyNotWalked(file)
		return []Miss{{missed[0].At, len(missed), reason, cause}}
	}
	for _, d := range missed {
		reason := whySkipped(file, d)
		if i := slices.IndexFunc(misses, func(m Miss) bool { return m.Reason == reason }); i >= 0 {
			misses[i].Count++
		} else {
			misses = append(misses, Miss{At: d.At, Count: 1, Reason: reason})
		}
	}
	return misses
}

func whySkipped(file *graph.CodeFile, d graph.Statement) Reason {
	switch {
	case file.Tool == graph.Terraform:
		return NoInstance
	case d.Rescue:
		return Rescue
	case file.CutShort:
		return Limit
	case d.Handler:
		return NotNotified
	}
	return Condition
}

func (x *explainer) whyNotWalked(file *graph.CodeFile) (Reason, graph.Span) {
	if len(file.Includes) > 0 {
		best := slices.MinFunc(file.Includes, func(a, b graph.Include) int {
			return slices.Index(byInclude, x.whyNotFollowed(a)) - slices.Index(byInclude, x.whyNotFollowed(b))
		})
		return x.whyNotFollowed(best), best.At
	}
	if at, isBroken := x.broken[path.Dir(file.Path)]; isBroken {
		return ParseError, at
	}
	if file.InIdleRole {
		return UnusedRole, graph.Span{}
	}
	return NotIncluded, graph.Span{}
}

func (x *explainer) whyNotFollowed(include graph.Include) Reason {
	switch from, stopped := x.files[include.At.File.Path], x.stopped[placeOf(include.At)]; {
	case !from.Walked:
		return Indirect
	case from.CutShort:
		return Limit
	case stopped != "":
		return stopped
	case include.Computed && x.unresolved[include.Name]:
		return UnknownName
	case include.Computed:
		return NotChosen
	}
	return Condition
}
