package meaning

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/ownership"
	"github.com/driftvet/driftvet/internal/base/printable"
)

// An Answer is what a variable is in some runs. All of it may be shown.
type Answer struct {
	// Values has several for the items of a loop, and where a condition is left open.
	Values []Value
	// At holds the definitions that win there.
	At []graph.Span
	// Where completes "it runs ...", for all the runs together or for each root module.
	Where []string
	// Needs names the settings that must be changed first.
	Needs []string
}

// A Value is the repository's Text, or else driftvet's own Words on why there is none.
type Value struct {
	Text, Words string
}

// Title is the variable with its attributes.
func (s *Subject) Title() string {
	return printable.Escape(strings.Join(append([]string{s.Text}, s.Fields...), "."))
}

// Answers returns the values of a variable, and nil for any other name. Runs with the same answer share one.
func (s *Subject) Answers() (answers []Answer) {
	if !s.isVariable() {
		return nil
	}
	readings, reach := s.readings()
	// Other tools write braces too.
	if reach == anywhere && !s.Use.IsDefinition() && !slices.ContainsFunc(readings, func(r reading) bool { return r.Defined }) {
		return nil
	}
	var sharers [][]place
	index := map[string]int{}
	for _, own := range s.byPlace(readings, reach) {
		key := fmt.Sprintf("%q %s", own.Values, own.cause())
		if _, isKnown := index[key]; !isKnown {
			index[key], answers, sharers = len(answers), append(answers, own.Answer), append(sharers, nil)
		}
		sharers[index[key]] = append(sharers[index[key]], own.place)
	}
	for i := range answers {
		answers[i].Where = where(sharers[i])
	}
	return answers
}

// A place is a run, or one instance of a module in it.
type place struct {
	run  *graph.Run
	call string
}

type placedAnswer struct {
	Answer
	place
	has map[Value]bool
}

// cause is equal for the answers that come from the same definitions.
func (a *Answer) cause() string {
	var text strings.Builder
	for _, at := range a.At {
		fmt.Fprintf(&text, "%q:%d ", at.File.Path, at.Start)
	}
	return text.String() + strings.Join(a.Needs, " ")
}

// byPlace collects the values that each place gets from the same definitions.
func (s *Subject) byPlace(readings []reading, reach reach) (all []*placedAnswer) {
	type key struct {
		place
		cause string
	}
	index, policy := map[key]*placedAnswer{}, newPolicy(s)
	for _, r := range readings {
		next := &placedAnswer{Answer{At: r.At}, place{r.run, r.call}, map[Value]bool{}}
		for _, change := range r.Setup {
			next.Needs = append(next.Needs, printable.Escape(change.Name))
		}
		own := index[key{next.place, next.cause()}]
		if own == nil {
			own, index[key{next.place, next.cause()}], all = next, next, append(all, next)
		}
		for _, value := range s.valuesOf(r.Binding, reach, policy) {
			if !own.has[value] {
				own.has[value], own.Values = true, append(own.Values, value)
			}
		}
	}
	return all
}

func (s *Subject) valuesOf(b graph.Binding, reach reach, policy *policy) (values []Value) {
	screen := policy.screenFor(b)
	switch {
	case !b.Defined:
	case b.Registered:
		values = append(values, Value{Words: "the result of a task"})
	case b.Secret:
		values = append(values, screen.show(b.Value))
	default:
		values = screen.showPart(b.Value, s.Fields)
	}
	switch {
	case b.Undefined && reach == exact:
		values = append(values, Value{Words: "undefined"})
	case b.Undefined:
		values = append(values, Value{Words: "undefined, unless a task gives it"})
	}
	return values
}

func where(places []place) (phrases []string) {
	var played []*graph.Run
	for _, p := range places {
		switch {
		case p.run.Tool == graph.Ansible && p.run.Target != "":
			played = append(played, p.run)
		case p.call != "":
			phrases = append(phrases, printable.Line(p.run.Where()+", as "+p.call))
		default:
			phrases = append(phrases, printable.Line(p.run.Where()))
		}
	}
	if played != nil {
		phrases = slices.Insert(phrases, 0, ownership.Claim{Runs: played}.Where())
	}
	return slices.Compact(phrases)
}

// IsDefinedBy reports whether the mention is itself a definition that an answer gives.
func (s *Subject) IsDefinedBy(at graph.Span) bool {
	own, _ := s.At.File.Line(s.At.Start)
	line, _ := at.File.Line(at.Start)
	// Terraform's answers give the value alone.
	return s.Use.IsDefinition() && (at.Contains(s.At) || s.Kind == graph.AddressName && at.File.Path == s.At.File.Path && line == own)
}

// IsOverridden reports whether the mention gives a value that is in none of the answers.
func (s *Subject) IsOverridden(answers []Answer) bool {
	return s.Use.IsDefinition() && (s.ValueAt.File != nil || s.Use == graph.Gives) &&
		!slices.ContainsFunc(answers, func(a Answer) bool { return slices.ContainsFunc(a.At, s.IsDefinedBy) })
}
