package cli_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A testCase is a small repository and the findings that its marks ask for.
type testCase struct {
	judged, flags []string
	files         map[string]string
	wants         []want
	// message is that of one of the findings, if it matters.
	message string
	// count is the number of findings, if it matters. allowed is a level that is not judged.
	count, allowed string
	// hidden is text that no report may show. forced are files that git tracks although they are ignored.
	hidden string
	forced []string
}

// A want is one "# want RULE[:LEVEL]" mark. It covers its line and the deeper lines below it.
type want struct {
	rule, level, path string
	first, last       int
}

type result struct {
	rule, level, message string
	places               []place // the primary one first
}

type place struct {
	path string
	line int
}

var mark = regexp.MustCompile(`[ \t]*# want ([a-z][a-z0-9:-]*(?:, *[a-z0-9:-]+)*)[ \t]*(\r?)$`)

// add adds a file without its marks.
func (c *testCase) add(name, text string) {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		found := mark.FindStringSubmatch(line)
		if found == nil {
			continue
		}
		for _, word := range listed(found[1]) {
			rule, level, _ := strings.Cut(word, ":")
			c.wants = append(c.wants, want{rule, level, strings.TrimPrefix(name, before), i + 1, lastLine(lines, i)})
		}
		lines[i] = mark.ReplaceAllString(line, "$2")
	}
	c.files[name] = strings.Join(lines, "\n")
}

func listed(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

// lastLine returns the 1-based last line of the block that opens at lines[start].
func lastLine(lines []string, start int) int {
	indent := func(line string) int {
		line = strings.TrimPrefix(line, "\ufeff")
		return len(line) - len(strings.TrimLeft(line, " \t"))
	}
	last := start
	for i := start + 1; i < len(lines); i++ {
		if text := strings.TrimSpace(lines[i]); text == "" || text[0] == '#' {
			continue
		}
		if indent(lines[i]) <= indent(lines[start]) {
			break
		}
		last = i
	}
	return last + 1
}

func (c *testCase) wellFormed(bad bool) bool {
	unjudged := func(w want) bool { return !slices.Contains(c.judged, w.rule) }
	return len(c.judged) > 0 && len(c.files) > 0 && bad == (len(c.wants) > 0) && !slices.ContainsFunc(c.wants, unjudged)
}

// judge returns what is wrong with the results. Rules that the case does not judge are ignored, except parse-error.
func (c *testCase) judge(results []result) []string {
	var faults []string
	hit, causes := map[want]bool{}, map[string]bool{}
	results = slices.DeleteFunc(slices.Clone(results), func(r result) bool {
		return r.rule != "parse-error" && !slices.Contains(c.judged, r.rule) || r.level == c.allowed
	})
	if c.message != "" && !slices.ContainsFunc(results, func(r result) bool { return strings.HasPrefix(r.message+"\n", c.message+"\n") }) {
		faults = append(faults, "no finding says: "+c.message)
	}
	if c.count != "" && c.count != fmt.Sprint(len(results)) {
		faults = append(faults, fmt.Sprintf("%d findings where %s will do", len(results), c.count))
	}
	for _, r := range results {
		if causes[r.cause()] {
			faults = append(faults, "one cause reported twice: "+r.cause())
		}
		causes[r.cause()] = true
		answered := r.answers(c.wants)
		if len(answered) == 0 {
			faults = append(faults, fmt.Sprintf("unwanted %s %s at %v", r.level, r.rule, r.places))
		}
		for _, w := range answered {
			hit[w] = true
		}
	}
	for _, w := range c.wants {
		if !hit[w] {
			faults = append(faults, fmt.Sprintf("missed %s at %s:%d", w.rule, w.path, w.first))
		}
	}
	return faults
}

func (r result) cause() string {
	var places []string
	for _, at := range r.places {
		places = append(places, fmt.Sprintf("%s:%d", at.path, at.line))
	}
	slices.Sort(places)
	return fmt.Sprint(r.rule, slices.Compact(places))
}

// answers returns the marks that a result reaches, provided that its primary place is in one.
func (r result) answers(wants []want) []want {
	var fitting, reached []want
	for _, w := range wants {
		if w.rule == r.rule && (w.level == "" || w.level == r.level) {
			fitting = append(fitting, w)
			if slices.ContainsFunc(r.places, w.covers) {
				reached = append(reached, w)
			}
		}
	}
	// A conflict must reach both owners and fail the run.
	if r.rule == "ownership-conflict" && len(fitting) > 0 && (len(reached) < min(2, len(fitting)) || r.level == "note" && fitting[0].level == "") {
		return nil
	}
	// An orphan's mark is on the old task, which is a related place.
	if r.rule != "orphaned-resource" && !slices.ContainsFunc(reached, func(w want) bool { return w.covers(r.places[0]) }) {
		return nil
	}
	return reached
}

func (w want) covers(at place) bool {
	return at.path == w.path && w.first <= at.line && at.line <= w.last
}

func TestJudge(t *testing.T) {
	t.Parallel()
	const conflict = "ownership-conflict"
	c := testCase{judged: []string{conflict}, files: map[string]string{}}
	c.add("a.yml", "- a:  # want ownership-conflict\n\n    b: 1\n- c: 2\n- d: 3  # want ownership-conflict:error\n")
	if got := c.files["a.yml"]; got != "- a:\n\n    b: 1\n- c: 2\n- d: 3\n" {
		t.Errorf("the marks are not stripped: %q", got)
	}
	at := func(rule, level string, lines ...int) result {
		r := result{rule: rule, level: level}
		for _, line := range lines {
			r.places = append(r.places, place{"a.yml", line})
		}
		return r
	}
	right := at(conflict, "error", 3, 5)
	for name, test := range map[string]struct {
		results []result
		fault   string
	}{
		"both owners":       {[]result{right}, ""},
		"an unjudged rule":  {[]result{right, at("state-latest", "warning", 4)}, ""},
		"nothing":           {nil, "missed"},
		"one owner":         {[]result{at(conflict, "error", 3)}, "unwanted"},
		"primary elsewhere": {[]result{at(conflict, "error", 4, 3, 5)}, "unwanted"},
		"wrong level":       {[]result{at(conflict, "warning", 3, 5)}, "missed"},
		"a note":            {[]result{at(conflict, "note", 3, 5)}, "unwanted"},
		"twice":             {[]result{right, at(conflict, "error", 5, 3)}, "one cause"},
		"a parse error":     {[]result{right, at("parse-error", "error", 1)}, "unwanted"},
	} {
		got := strings.Join(c.judge(test.results), "; ")
		if !strings.HasPrefix(got, test.fault) || test.fault == "" && got != "" {
			t.Errorf("%s: faults are %q, want %q", name, got, test.fault)
		}
	}
}
