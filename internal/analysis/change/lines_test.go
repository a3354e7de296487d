package change

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

func TestEditsOfLinesLeadFromOneTextToTheOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		lines := make([]string, random.IntN(9))
		for i := range lines {
			lines[i] = []string{"a", "b", "c", "# a", "# b", ""}[random.IntN(6)]
		}
		return strings.Join(lines, "\n")
	}
	for range 2000 {
		then, now := text(), text()
		if got, err := udiff.Apply(then, diffLines(then, now)); err != nil || got != now {
			t.Fatalf("%q to %q gives %q: %v", then, now, got, err)
		}
	}
}

func TestCommentsThatMoveEditNoCode(t *testing.T) {
	const then, now = "#\n#\n#\na\n", "a\n#\n#\n#\n"
	for _, e := range diffLines(then, now) {
		if strings.Contains(then[e.Start:e.End]+e.New, "a") {
			t.Errorf("%+v", e)
		}
	}
}
