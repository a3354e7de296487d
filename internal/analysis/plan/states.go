package plan

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A state is what one aspect of a resource holds. The zero state is whatever the host came with.
type state struct {
	value graph.Value
	// by is the last demand that shaped it.
	by *demand
	// isPartial tells that the value is only what edits make of nothing, and the host has more.
	isPartial bool
}

// A course is the state after the revision and the state after the change, where a condition holds.
type course struct {
	when      *graph.Condition
	then, now state
	// acting holds the current tasks that find something to do.
	acting []*graph.Owner
}

// maxCourses bounds the combinations of conditions on one aspect. Past it, the aspect only may change.
const maxCourses = 64

// coursesOf applies the revision's demands on an aspect, and then the current ones.
func coursesOf(then, now []demand) ([]course, bool) {
	all := slices.Concat(then, now)
	courses := []course{{now: state{value: sampleFor(all)}}}
	for i, d := range all {
		var next []course
		for _, c := range courses {
			if otherwise := graph.And(c.when, graph.Not(d.when)); otherwise != graph.Never {
				next = append(next, course{otherwise, c.then, c.now, c.acting})
			}
			if c.when = graph.And(c.when, d.when); c.when != graph.Never {
				next = append(next, c.after(d, i < len(then)))
			}
		}
		if courses = next; len(courses) > maxCourses {
			return nil, false
		}
	}
	return courses, true
}

// sampleFor returns a content in which each edit finds what it looks for. It is unset for other aspects.
func sampleFor(all []demand) graph.Value {
	var samples []string
	for _, d := range all {
		if d.Edit != nil && d.Aspect == graph.Content {
			sample, _ := d.Edit.Blank.Text()
			samples = append(samples, strings.TrimSuffix(sample, "\n")+"\n")
		}
	}
	if samples == nil {
		return graph.Value{}
	}
	slices.Sort(samples)
	return graph.Text(strings.TrimPrefix(strings.Join(slices.Compact(samples), ""), "\n"))
}

func (c course) after(d demand, isOld bool) course {
	before := c.now
	if c.now = before.after(d); isOld {
		c.then = c.now
	} else if before.by == nil || graph.Compare(before.value, c.now.value) != graph.Same {
		c.acting = append(slices.Clip(c.acting), d.Owner)
	}
	return c
}

func (s state) after(d demand) state {
	if d.Edit == nil {
		if d.Aspect == graph.Exists && d.value.Is(graph.Present) && s.by != nil && !s.value.Is(graph.Absent) {
			return s // any kind of path will do
		}
		return state{value: d.value, by: &d}
	}
	before := s.value
	if !before.IsSet() {
		before = d.Edit.Blank
	}
	value, ok := d.Edit.Apply(before)
	if !ok {
		value = graph.Text(graph.Symbol(graph.Uncomputed, "edited", strconv.FormatUint(digest(before), 32), strconv.FormatUint(digest(d.value), 32)))
	}
	// Some settings are edits only because they have many spellings.
	return state{value, &d, (s.by == nil || s.isPartial) && (d.Aspect == graph.Content || graph.Compare(value, d.value) != graph.Same)}
}

// An aspectChange is how one aspect differs: surely under one condition, and perhaps under a wider one.
type aspectChange struct {
	surely, perhaps *graph.Condition
	// example is a course in which it differs. It is zero past maxCourses.
	example course
	acting  []*graph.Owner
}

func compareAspect(then, now []demand) aspectChange {
	found := aspectChange{surely: graph.Never, perhaps: graph.Never}
	if len(now) == 0 || slices.EqualFunc(then, now, demand.isLike) {
		return found
	}
	courses, ok := coursesOf(then, now)
	if !ok {
		found.perhaps = graph.Always
	}
	added := without(now, then)
	for _, c := range courses {
		likeness := c.likeness(then, now, added)
		if likeness == graph.Same {
			continue
		}
		if found.perhaps == graph.Never {
			found.example = c
		}
		found.acting = append(found.acting, c.acting...)
		if found.perhaps = graph.Or(found.perhaps, c.when); likeness == graph.Different {
			found.surely = graph.Or(found.surely, c.when)
		}
	}
	if len(found.acting) == 0 {
		found.acting = ownersOf(added)
	}
	return found
}

// without returns the demands that have no like among some others.
func without(all, others []demand) []demand {
	byValue := map[uint64][]demand{}
	for _, d := range others {
		byValue[digest(d.value)] = append(byValue[digest(d.value)], d)
	}
	return slices.DeleteFunc(slices.Clone(all), func(d demand) bool { return slices.ContainsFunc(byValue[digest(d.value)], d.isLike) })
}

func (c course) likeness(then, now, added []demand) graph.Likeness {
	holds := func(d demand) bool { return graph.And(c.when, d.when) != graph.Never }
	isNew := func(d demand) bool {
		return holds(d) && !slices.ContainsFunc(then, func(old demand) bool { return holds(old) && graph.Compare(old.value, d.value) == graph.Same })
	}
	if c.now.by == nil {
		return graph.Same
	}
	likeness := graph.Compare(c.then.value, c.now.value)
	if likeness == graph.Undecided && c.now.by.Aspect == graph.Content && differAroundSymbols(c.then.value, c.now.value) {
		likeness = graph.Different
	}
	switch {
	case c.then.by == nil:
		return graph.Undecided
	case likeness == graph.Undecided && !slices.ContainsFunc(added, isNew) && !slices.ContainsFunc(now, func(d demand) bool { return d.Edit == nil }):
		return graph.Same // each edit has had its way before
	case c.now.value.Is(graph.Latest) || c.then.value.Is(graph.Latest):
		return min(likeness, graph.Undecided)
	case !c.then.isPartial:
		return likeness
	case likeness == graph.Same && !slices.ContainsFunc(added, func(d demand) bool { return isNew(d) && !adds(d) }):
		return graph.Same
	case likeness == graph.Different && slices.ContainsFunc(then, c.undoes):
		return graph.Different
	}
	return graph.Undecided
}

// differAroundSymbols reports whether two texts have the same symbols, and other known bytes. Then no values make them equal.
func differAroundSymbols(a, b graph.Value) bool {
	var known [256]int
	symbols := map[string]int{}
	for sign, value := range map[int]graph.Value{1: a, -1: b} {
		text, isText := value.Text()
		if !isText {
			return false
		}
		for piece, variability := range graph.Pieces(text) {
			if variability != graph.Constant {
				symbols[piece] += sign
				continue
			}
			for _, char := range []byte(piece) {
				known[char] += sign
			}
		}
	}
	maps.DeleteFunc(symbols, func(_ string, count int) bool { return count == 0 })
	return len(symbols) == 0 && known != [256]int{}
}

// ownText returns what an edit of a file makes of nothing.
func ownText(d demand) string {
	if d.Edit == nil || d.Aspect != graph.Content {
		return ""
	}
	value, _ := d.Edit.Apply(graph.Text(""))
	text, _ := value.Text()
	return text
}

// adds reports whether an edit is done once its own text is there. Any other may find work in the part that is not known.
func adds(d demand) bool { return ownText(d) != "" }

// undoes reports whether the text of an old edit was there, and is no longer.
func (c course) undoes(old demand) bool {
	then, _ := c.then.value.Text()
	now, _ := c.now.value.Text()
	own := ownText(old)
	return own != "" && graph.Known(now) && strings.Contains("\n"+then, "\n"+own) && slices.ContainsFunc(strings.Split(own, "\n"), func(line string) bool {
		return line != "" && !strings.Contains("\n"+now+"\n", "\n"+line+"\n")
	})
}
