package settings

import (
	"strings"
	"testing"
)

func TestTagsSelect(t *testing.T) {
	tasks := [][]string{nil, {"a"}, {"b"}, {"always"}, {"never", "a"}}
	for _, c := range []struct{ run, skip, want string }{
		{"", "", "xxxx-"},
		{"a", "", "-x-xx"},
		{"all", "a", "x-xx-"},
		{"tagged", "", "-xxx-"},
		{"untagged", "", "x--x-"},
		{"never", "always", "----x"},
		{"", "all", "---x-"},
		{"", "all always", "-----"},
		{"", "tagged", "x----"},
		{"", "untagged", "-xxx-"},
	} {
		for i, tags := range tasks {
			if got := (Tags{strings.Fields(c.run), strings.Fields(c.skip)}).Selects(tags); got != (c.want[i] == 'x') {
				t.Errorf("run %q and skip %q give %v for a task tagged %q", c.run, c.skip, got, tags)
			}
		}
	}
}
