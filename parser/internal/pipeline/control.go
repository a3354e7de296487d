package pipeline

import (
	"maps"
	"path"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/driftvet/driftvet/graph"
)

// branch takes the way that a status selects, or both if it is unknown. It then goes on from the way that ran the
// plan, else from the one that did not leave, else from what the two agree on.
func (s *shell) branch(status value, onSuccess, onFailure func(*shell)) {
	switch {
	case s.flow != onward || !s.spend(graph.Span{}):
		return
	case status.failed():
		onFailure(s)
		return
	case status.known():
		onSuccess(s)
		return
	}
	s.show(status)
	other, before := s.clone(), s.planRuns
	s.guessing++
	onSuccess(s)
	between := s.planRuns
	onFailure(other)
	s.guessing--
	ranHere, ranThere := between > before, s.planRuns > between
	switch {
	case ranHere != ranThere:
		if ranThere {
			*s = *other
		}
	case s.flow == other.flow:
		s.merge(other)
	default:
		if s.flow > other.flow {
			*s, *other = *other, *s
		}
		s.show(other.status)
		if other.flow != leaveShell {
			status := s.status
			s.merge(other)
			s.status = status
		}
	}
}

func (s *shell) merge(other *shell) {
	s.status, s.hasAsked = either(s.status, other.status), s.hasAsked || other.hasAsked
	s.unsure = s.unsure || s.errexit != other.errexit || s.pipefail != other.pipefail
	for name, theirs := range other.vars {
		if ours := s.vars[name]; !slices.Equal(ours, theirs) {
			s.vars[name] = eitherList(ours, theirs)
		}
	}
	for name, ours := range s.vars {
		if _, ok := other.vars[name]; !ok {
			s.vars[name] = eitherList(ours, nil)
		}
	}
	maps.Copy(s.functions, other.functions)
}

// eitherList keeps the words with which both lists begin, so that flags added under a condition spoil only the rest.
func eitherList(a, b []value) []value {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return append(slices.Clone(a[:same]), derived(joined(a[same:]), joined(b[same:])))
}

func (s *shell) ifClause(c *syntax.IfClause) {
	switch {
	case c == nil:
		s.status = success
	case len(c.Cond) == 0:
		s.way(c.Then)
	default:
		s.condition(func() { s.list(c.Cond) })
		s.branch(s.status, func(s *shell) { s.way(c.Then) }, func(s *shell) { s.ifClause(c.Else) })
	}
}

func (s *shell) caseItems(subject value, items []*syntax.CaseItem) {
	if len(items) == 0 {
		s.status = success
		return
	}
	matches := failure
	for _, word := range items[0].Patterns {
		pattern := s.word(word)
		s.compared(subject, pattern, s.script.span(word))
		if len(items[0].Patterns) == 1 {
			s.awaits(subject, pattern, s.script.span(word))
		}
		matches = anyOf(matches, match(subject, pattern))
	}
	s.branch(matches, func(s *shell) {
		if len(items[0].Stmts) == 0 {
			s.status = success
		}
		s.way(items[0].Stmts)
		if items[0].Op != syntax.Break {
			s.branch(unknown, func(s *shell) { s.caseItems(derived(subject), items[1:]) }, func(*shell) {})
		}
	}, func(s *shell) { s.caseItems(subject, items[1:]) })
}

func match(subject, pattern value) value {
	if pattern.text == "*" {
		return success
	}
	ok, err := path.Match(pattern.text, subject.text)
	// Unlike the shell's, the star of path.Match stops at a slash.
	if err != nil || !subject.known() || !pattern.known() || !ok && path.Dir(subject.text) != "." {
		return derived(subject, pattern)
	}
	return statusOf(ok)
}

func anyOf(a, b value) value {
	switch {
	case a.failed() || b.known() && !b.failed():
		return b
	case b.failed() || a.known():
		return a
	}
	return derived(a, b)
}

func allOf(a, b value) value { return negated(anyOf(negated(a), negated(b))) }

func (s *shell) forLoop(c *syntax.ForClause) {
	s.hasAsked = s.hasAsked || c.Select && !s.isFed
	name, items := "", []value{unknown}
	switch loop := c.Loop.(type) {
	case *syntax.WordIter:
		name = loop.Name.Value
		if listed := s.fields(loop.Items); len(listed) > 0 && len(listed) <= maxIterations {
			items = listed
		}
	case *syntax.CStyleLoop:
		s.opaque(loop)
	}
	for _, item := range items {
		s.vars[name] = []value{item}
		if !s.iterate(c.Do) {
			return
		}
	}
}

// whileLoop runs the body twice. The second time stands for all later ones, so what the first changed is unknown in it.
func (s *shell) whileLoop(c *syntax.WhileClause) {
	s.branch(s.loopCondition(c), func(s *shell) {
		before := maps.Clone(s.vars)
		if !s.iterate(c.Do) {
			return
		}
		for name, old := range before {
			if now := s.vars[name]; !slices.Equal(old, now) && !joined(now).fromPlan {
				s.vars[name] = eitherList(old, now)
			}
		}
		last := s.status
		s.branch(s.loopCondition(c), func(s *shell) { s.iterate(c.Do) }, func(s *shell) { s.status = last })
	}, func(s *shell) { s.status = success })
}

func (s *shell) loopCondition(c *syntax.WhileClause) value {
	s.condition(func() { s.list(c.Cond) })
	if c.Until {
		return negated(s.status)
	}
	return s.status
}

// iterate runs a loop's body and reports whether the loop goes on.
func (s *shell) iterate(body []*syntax.Stmt) bool {
	s.list(body)
	ended := s.flow
	if ended <= leaveLoop {
		s.flow = onward
	}
	return ended <= nextIteration
}
