package inventory

import (
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// A Term is one part of a host pattern. Op is '&' for an intersection, '!' for an exclusion, and otherwise 0.
type Term struct {
	Op   byte
	Name string
}

// Terms splits a host pattern. Subscripts, templates and symbols stay whole.
func Terms(pattern string) []Term {
	var terms []Term
	for _, listed := range splitOutsideBrackets(pattern, ",") {
		names := []string{listed}
		if _, err := netip.ParseAddr(strings.TrimLeft(listed, "&!")); err != nil {
			names = splitOutsideBrackets(listed, ": \t\n")
		}
		for _, name := range names {
			if name[0] != '&' && name[0] != '!' {
				terms = append(terms, Term{Name: name})
			} else if len(name) > 1 {
				terms = append(terms, Term{Op: name[0], Name: name[1:]})
			}
		}
	}
	return terms
}

func splitOutsideBrackets(text, separators string) []string {
	var parts []string
	start, offset, depth := 0, 0, 0
	cut := func(end int) {
		if part := strings.TrimSpace(text[start:end]); part != "" {
			parts = append(parts, part)
		}
		start = end + 1
	}
	for piece, variability := range graph.Pieces(text) {
		for i := 0; variability == graph.Constant && i < len(piece); i++ {
			switch c := piece[i]; {
			case c == '[' || c == '{' || c == '(':
				depth++
			case c == ']' || c == '}' || c == ')':
				depth--
			case depth <= 0 && strings.IndexByte(separators, c) >= 0:
				cut(offset + i)
			}
		}
		offset += len(piece)
	}
	cut(len(text))
	return parts
}

// A selector is a term's name, taken apart.
type selector struct {
	name string
	// wild tells that name is a wildcard or a regular expression.
	wild  bool
	fits  func(string) bool
	slice *subscript
}

// A subscript is an inclusive range of positions. A negative position counts from the end.
type subscript struct{ first, last int }

const toTheEnd = 1 << 30

var subscripted = lazy.Regexp(`^([^~].*)\[(?:(-?\d{1,9})|(\d{1,9})[:-](\d{0,9}))\]$`)

func newSelector(name string) selector {
	s := selector{name: name}
	if parts := subscripted().FindStringSubmatch(name); parts != nil {
		s.name, s.slice = parts[1], &subscript{number(parts[3], 0), number(parts[4], toTheEnd)}
		if parts[2] != "" {
			s.slice = &subscript{number(parts[2], 0), number(parts[2], 0)}
		}
	}
	if s.name == "*" {
		s.name = allGroup
	}
	s.fits = func(candidate string) bool { return candidate == s.name }
	switch {
	case !graph.Known(s.name):
	case strings.HasPrefix(s.name, "~"):
		s.wild = true
		if expression, err := regexp.Compile("^(?:" + s.name[1:] + ")"); err == nil {
			s.fits = expression.MatchString
		}
	case strings.ContainsAny(s.name, "*?["):
		glob := strings.ReplaceAll(s.name, "[!", "[^")
		s.wild, s.fits = true, func(candidate string) bool {
			matched, err := path.Match(glob, candidate)
			return matched && err == nil
		}
	}
	return s
}

func number(text string, otherwise int) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return otherwise
}

func (s subscript) of(hosts []string) []string {
	if s.first < 0 {
		s.first += len(hosts)
		s.last = s.first
	}
	if s.first < 0 || s.first > s.last || s.first >= len(hosts) {
		return nil
	}
	return hosts[s.first:min(s.last+1, len(hosts))]
}

// A match is what one name in a pattern selects.
type match struct {
	selector
	// hosts holds the listed hosts that are selected other than as a whole group.
	hosts map[string]bool
	// selectsNone tells that, subscript aside, no listed host is selected.
	selectsNone bool
}

func (inv *Inventory) match(name string) *match {
	return inv.matches.Get(name, func() *match {
		m := &match{selector: newSelector(name), hosts: map[string]bool{}}
		byGroup, byName := inv.enumerate(m.selector)
		m.selectsNone = len(byGroup)+len(byName) == 0
		if m.slice != nil {
			byName = m.slice.of(distinct(slices.Concat(byGroup, byName)))
		}
		for _, host := range byName {
			m.hosts[host] = true
		}
		return m
	})
}

func (inv *Inventory) enumerate(s selector) (byGroup, byName []string) {
	if !s.wild {
		if h := inv.host(s.name); h != nil {
			byName = []string{h.name}
		}
		return inv.Groups[s.name], byName
	}
	for _, g := range inv.groupOrder {
		if s.fits(g.name) {
			byGroup = append(byGroup, inv.Groups[g.name]...)
		}
	}
	for _, h := range inv.hostOrder {
		if s.fits(h.name) {
			byName = append(byName, h.name)
		}
	}
	return byGroup, byName
}

func distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

// covers reports whether the match selects every host of the class, whatever its name.
func (m *match) covers(class *Class, listed bool) bool {
	switch {
	case class.implicit:
		return IsLocalhost(m.name)
	case m.slice != nil && (listed || class.position < m.slice.first || class.position > m.slice.last):
		return false
	}
	return m.fits(allGroup) || slices.ContainsFunc(class.Groups, m.fits) ||
		!listed && (m.name == class.wildcard || slices.ContainsFunc(class.Hosts, m.fits))
}

// A Selection is every host of a class, or just some. With neither, a play skips the class.
type Selection struct {
	All   bool
	Hosts []string
}

func (s Selection) isEmpty() bool { return !s.All && len(s.Hosts) == 0 }

// Select returns the hosts of the class that a pattern selects. As in Ansible, the order of the terms plays no part.
func (inv *Inventory) Select(pattern string, class *Class) Selection {
	terms := inv.patterns.Get(pattern, func() []Term { return orAll(Terms(pattern)) })
	listed := len(class.Hosts) > 0 && inv.hosts[class.Hosts[0]] != nil
	matches, covered := make([]*match, len(terms)), make([]bool, len(terms))
	byName := false
	for i, term := range terms {
		matches[i] = inv.match(term.Name)
		covered[i] = matches[i].covers(class, listed)
		byName = byName || listed && !covered[i] && len(matches[i].hosts) > 0
	}
	selects := func(host string) bool {
		included := false
		for i, term := range terms {
			hit := covered[i] || matches[i].hosts[host]
			if term.Op == '&' && !hit || term.Op == '!' && hit {
				return false
			}
			included = included || term.Op == 0 && hit
		}
		return included
	}
	if !byName {
		return Selection{All: selects("")}
	}
	hosts := slices.DeleteFunc(slices.Clone(class.Hosts), func(host string) bool { return !selects(host) })
	if len(hosts) == len(class.Hosts) {
		return Selection{All: true}
	}
	return Selection{Hosts: hosts}
}

// orAll starts from all hosts where a pattern only narrows.
func orAll(terms []Term) []Term {
	if len(terms) == 0 || slices.ContainsFunc(terms, func(term Term) bool { return term.Op == 0 }) {
		return terms
	}
	return append(terms, Term{Name: allGroup})
}
