package meaning

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// Definitions returns what the name stands for in any run. An empty span at the start of a file is that file.
func (s *Subject) Definitions() (found []graph.Span) {
	switch {
	case s.Kind == graph.FileName && s.Folder == "":
		if file := s.graph.Open(path.Join(path.Dir(s.At.File.Path), s.Text)); file != nil && s.Fits == nil {
			found = []graph.Span{{File: file}}
		}
	case s.isVariable():
		found = s.winners()
	default:
		if found = s.lookUp(); found == nil && s.Kind == graph.HandlerName {
			found = s.namesakes()
		}
	}
	return found
}

func (s *Subject) isVariable() bool {
	return s.Kind == graph.VariableName || s.Kind == graph.AddressName && !strings.HasPrefix(s.Text, "module.")
}

func (s *Subject) lookUp() (found []graph.Span) {
	for _, sights := range s.survey().sights {
		for _, sight := range sights {
			found = append(found, sight.Find(s.Name)...)
		}
	}
	return distinct(found)
}

// winners ends with the declaration of a Terraform variable, which tells its type and its purpose.
func (s *Subject) winners() (found []graph.Span) {
	readings, reach := s.readings()
	isElsewhere := reach != exact
	for _, r := range readings {
		found, isElsewhere = append(found, r.At...), isElsewhere || r.Defined
	}
	found = distinct(found)
	if s.Kind == graph.AddressName {
		for _, at := range s.lookUp() {
			if !slices.ContainsFunc(found, at.Contains) {
				found = append(found, at)
			}
		}
	} else if found == nil && isElsewhere {
		return s.namesakes()
	}
	for i, at := range found {
		if name := strings.TrimPrefix(s.Text, "local."); strings.HasPrefix(at.Text(), name) {
			found[i].End = at.Start + len(name)
		}
	}
	return found
}

// namesakes returns the definitions that the text has, for a name that no run resolves. Those of its own role come alone.
func (s *Subject) namesakes() (found []graph.Span) {
	var own []graph.Span
	for _, file := range s.graph.Names.Files() {
		if s.Fits != nil || s.graph.Files[file] == nil && path.Ext(file) != ".yml" && path.Ext(file) != ".yaml" || !strings.Contains(s.graph.Names.Text(file), s.Text) {
			continue
		}
		for _, name := range s.graph.Names.In(file) {
			if name.Kind != s.Kind || name.Text != s.Text || name.Fits != nil || !name.Use.IsDefinition() || name.Use == graph.MayDefine {
				continue
			}
			if found = append(found, name.At); name.Role == s.Role && s.Role != "" {
				own = append(own, name.At)
			}
		}
	}
	if own != nil {
		return own
	}
	return found
}

func distinct(spans []graph.Span) []graph.Span {
	slices.SortFunc(spans, graph.Span.Compare)
	return slices.CompactFunc(spans, func(a, b graph.Span) bool { return a.Compare(b) == 0 })
}
