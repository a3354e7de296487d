package change

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// A Cause is an edited line.
type Cause struct {
	At graph.Span
	// Name is that of the variable which the line defines, if any.
	Name string
	// IsGone tells that the file was deleted, so At lies in the revision.
	IsGone bool

	edit *edit
}

// ID is equal for the causes of one edit, unless they name different variables.
func (c Cause) ID() string {
	return fmt.Sprint(c.At.File.Path, ":", c.edit.now.Start, ":", c.Name)
}

// IsDeletion reports whether the edit only took lines out, so that At is a neighbour of theirs.
func (c Cause) IsDeletion() bool { return !c.edit.now.Contains(c.At) }

// A search collects causes, one for each edit and name.
type search struct {
	*Diff
	found []Cause
	seen  map[*edit]bool
}

// Causes returns the edited lines behind the difference between two instances of a task. Either is nil where the task only
// ran then, or only runs now. The graphs must have traces.
func (d *Diff) Causes(then, now *graph.Owner) []Cause {
	s := &search{Diff: d, seen: map[*edit]bool{}}
	comesOrGoes := then == nil || now == nil || then.FirstRun.ID() != now.FirstRun.ID()
	// Whatever a new or a deleted task reads is beside the point.
	if one := cmp.Or(now, then); (then == nil || now == nil) && s.isWrittenWhole(one, now == nil) {
		s.in(now == nil, "", one.Body, true)
		return s.found
	}
	for i, owner := range []*graph.Owner{now, then} {
		if owner != nil {
			s.behind(owner, i == 1, comesOrGoes)
		}
	}
	for i, owner := range []*graph.Owner{now, then} {
		if owner != nil && comesOrGoes && len(s.found) == 0 {
			s.onTheWay(owner, i == 1)
		}
	}
	return s.found
}

// EditsIn returns the edited lines in some definitions of the revision and of today, less comments.
func (d *Diff) EditsIn(then, now []graph.Origin) []Cause {
	s := &search{Diff: d, seen: map[*edit]bool{}}
	for i, origins := range [][]graph.Origin{now, then} {
		for _, origin := range origins {
			// In a heredoc or a whole file, a # starts no comment.
			s.in(i == 1, origin.Name, origin.At, !strings.HasPrefix(origin.At.Text(), "<<") && origin.At.Start > 0)
		}
	}
	return s.found
}

func (s *search) isWrittenWhole(owner *graph.Owner, isOld bool) bool {
	return slices.ContainsFunc(s.edits(owner.At.File.Path), func(e *edit) bool { return e.side(isOld).Contains(owner.Body) })
}

func (s *search) add(e *edit, isOld bool, start int, name string) {
	at, isGone := e.place(isOld, start)
	// The old side of an edit tells nothing new, once the current one is known to matter.
	if (!isOld || !s.seen[e]) && !slices.ContainsFunc(s.found, func(c Cause) bool { return c.At == at }) {
		s.found = append(s.found, Cause{at, name, isGone, e})
	}
	s.seen[e] = s.seen[e] || !isOld
}

// in adds the edits of a span.
func (s *search) in(isOld bool, name string, at graph.Span, isCode bool) {
	if at.File == nil {
		return
	}
	for _, e := range s.edits(at.File.Path) {
		if start, ok := e.within(isOld, at, isCode); ok {
			s.add(e, isOld, start, name)
		}
	}
}

// behind adds the edits of a task and of what it depends on.
func (s *search) behind(owner *graph.Owner, isOld, comesOrGoes bool) {
	s.in(isOld, "", owner.Body, !holdsBlockScalar(owner.Body))
	for _, name := range slices.Sorted(maps.Keys(owner.Args)) {
		if at := owner.Args[name].At; !owner.Body.Contains(at) {
			s.in(isOld, "", at, true)
		}
	}
	if owner.Dependencies == nil {
		return
	}
	texts := []string{owner.Body.Text()}
	for _, on := range owner.Dependencies() {
		if on.Decides && !comesOrGoes {
			continue
		}
		on.At = s.wholeTask(isOld, on.At)
		s.in(isOld, on.Name, on.At, on.Name != "" && !holdsBlockScalar(on.At))
		texts = append(texts, on.At.Text())
		switch {
		case on.Name == "groups" || on.Name == "group_names":
			s.inInventory(owner.Run, isOld, "")
		case on.Name != "" && (on.At.File == nil || comesOrGoes):
			s.defining(on.Name)
		}
	}
	s.namedIn(texts, isOld)
}

// wholeTask widens the place of a registered result to its task.
func (s *search) wholeTask(isOld bool, at graph.Span) graph.Span {
	g := s.Now
	if isOld {
		g = s.Then.Graph
	}
	if at.File == nil || !s.Then.Changed[at.File.Path] {
		return at
	}
	for _, file := range g.Code {
		for i := 0; file.Path == at.File.Path && i < len(file.Statements); i++ {
			if file.Statements[i].At.Start == at.Start {
				return file.Statements[i].Body
			}
		}
	}
	return at
}

var (
	blockScalar = lazy.Regexp(`:\s+[|>][-+\d]*\s`)
	definedName = lazy.Regexp(`(?:^|[\s{,])["']?([A-Za-z_]\w*)["']?(?::(?:\s|$)|=[^=])`)
)

// holdsBlockScalar reports whether there is a text of several lines, in which a # starts no comment.
func holdsBlockScalar(at graph.Span) bool { return blockScalar().MatchString(at.Text()) }

// An editedLine is one line on one side of an edit.
type editedLine struct {
	*edit
	isOld bool
	start int
}

// defining adds the edited lines that define a variable. The other revision may have no task left to tell which of them wins.
func (s *search) defining(name string) {
	for _, line := range s.definitions()[name] {
		s.add(line.edit, line.isOld, line.start, name)
	}
}

// HostsRedefining returns those of a run's hosts for which the change wrote or deleted a line of the inventory, or of
// host_vars, that defines a variable. Where such a line does not tell whose it is, that is all of them.
func (d *Diff) HostsRedefining(name string, run *graph.Run) (hosts []string) {
	for _, line := range d.definitions()[name] {
		file := line.side(line.isOld).File
		_, below, isOwnFile := strings.Cut("/"+file.Path, "/host_vars/")
		named := []string{strings.Split(below, "/")[0], strings.TrimSuffix(below, path.Ext(below))}
		if !isOwnFile {
			if !listsHosts(file.Path, run) {
				continue
			}
			if named = hostOfLine().FindStringSubmatch(file.Text[line.start:]); named == nil {
				return run.Hosts
			}
		}
		for _, host := range named {
			if _, isInRun := slices.BinarySearch(run.Hosts, host); isInRun {
				hosts = append(hosts, host)
			}
		}
	}
	return hosts
}

// DescribesHosts reports whether a file is of a run's inventory, or of any host_vars.
func DescribesHosts(file string, run *graph.Run) bool {
	return strings.Contains(file, "host_vars/") || listsHosts(file, run)
}

var hostOfLine = lazy.Regexp(`^[ \t]*([\w.-]+)(?::\d+)?[ \t]+\w+=`)

func listsHosts(file string, run *graph.Run) bool {
	return run.HostsFrom != "" && (file == run.HostsFrom || strings.HasPrefix(file, run.HostsFrom+"/")) && !strings.Contains(file, "_vars/")
}

// IsCode reports whether a file's name marks it as YAML or Terraform, and its folder not as something to copy or render.
func IsCode(name string) bool {
	return mayHoldVariables(name) && (IsTerraformFile(name) || path.Ext(name) == ".yml" || path.Ext(name) == ".yaml")
}

func (d *Diff) findDefinitions() map[string][]editedLine {
	found := map[string][]editedLine{}
	for _, name := range d.changedFiles() {
		if IsTerraformFile(name) || d.Now.Files[name] == nil && d.Then.Files[name] == nil || !mayHoldVariables(name) {
			continue
		}
		for _, e := range d.edits(name) {
			for _, isOld := range []bool{false, true} {
				e.lines(isOld, func(start int, text string) bool {
					text, _, _ = strings.Cut(" "+text, " #")
					for _, match := range definedName().FindAllStringSubmatch(text, -1) {
						found[match[1]] = append(found[match[1]], editedLine{e, isOld, start})
					}
					return true
				})
			}
		}
	}
	return found
}

func mayHoldVariables(name string) bool {
	return !slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool {
		return folder == "templates" || folder == "files"
	})
}

// namedIn adds the edits of the files that some texts name, as a template names those that it includes or looks up.
func (s *search) namedIn(texts []string, isOld bool) {
	isTaken := map[string]bool{}
	for i := 0; i < len(texts); i++ {
		if !readsFile().MatchString(texts[i]) {
			continue
		}
		for _, name := range s.changedFiles() {
			if !isTaken[name] && strings.Contains(texts[i], path.Base(name)) {
				isTaken[name] = true
				s.inFile(name, isOld, "")
			}
		}
	}
}

var readsFile = lazy.Regexp(`\{%[-+]?\s*(include|import|from|extends)\b|\b(lookup|query|q)\(|\bwith_`)

// inFile adds the edits of a file that hold a word.
func (s *search) inFile(name string, isOld bool, word string) {
	for _, e := range s.edits(name) {
		e.lines(isOld, func(start int, text string) bool {
			isFound := strings.Contains(text, word)
			if isFound {
				s.add(e, isOld, start, "")
			}
			return !isFound
		})
	}
}

func (s *search) inInventory(run *graph.Run, isOld bool, word string) {
	for _, name := range s.changedFiles() {
		if listsHosts(name, run) {
			s.inFile(name, isOld, word)
		}
	}
}

// onTheWay adds the edit that leads the run to a task, or past it: that of an include, a role, a play or the inventory.
func (s *search) onTheWay(owner *graph.Owner, isOld bool) {
	for step := owner.Via; step != nil && len(s.found) == 0; step = step.Parent {
		s.in(isOld, "", step.At, true)
	}
	for i := 0; i < len(owner.Run.Hosts) && len(s.found) == 0; i++ {
		s.inInventory(owner.Run, isOld, owner.Run.Hosts[i])
	}
	// The keywords of a block or an include stand near it.
	s.nearest(isOld, owner.At)
	for step := owner.Via; step != nil; step = step.Parent {
		s.nearest(isOld, step.At)
	}
	if len(s.found) == 0 {
		s.inInventory(owner.Run, isOld, "")
	}
}

func (s *search) nearest(isOld bool, at graph.Span) {
	if at.File == nil || len(s.found) > 0 || len(s.edits(at.File.Path)) == 0 {
		return
	}
	distance := func(e *edit) int { return max(e.side(isOld).Start-at.Start, at.Start-e.side(isOld).End, 0) }
	e := slices.MinFunc(s.edits(at.File.Path), func(a, b *edit) int { return distance(a) - distance(b) })
	s.add(e, isOld, e.side(isOld).Start, "")
}
