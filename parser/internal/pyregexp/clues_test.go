package pyregexp

import (
	"regexp"
	"testing"
)

func TestNeedleIsInEveryMatch(t *testing.T) {
	for pattern, want := range map[string]string{
		`^#?\s*Port\s+22`: "Port",
		`a(longer)+b`:     "longer",
		`a(longer)*`:      "a",
		`a(longer)?`:      "a",
		`a(?:longer){0}`:  "a",
		`left|right`:      "",
		`(?i)port`:        "",
		`a\x{FFFD}b`:      "",
	} {
		if got := needleOf(regexp.MustCompile(pattern)); got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}
