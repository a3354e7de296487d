package modules

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// Mentions returns the paths that a task without a record names in path or dest. user is asked only if there is one.
func Mentions(owner *graph.Owner, user func() string) (found []graph.Mention) {
	isForWindows := strings.HasPrefix(owner.Type[strings.LastIndexByte(owner.Type, '.')+1:], "win_")
	for _, argument := range [...]string{"path", "dest"} {
		for written := range owner.Args[argument].Value.Texts() {
			if isForWindows {
				written = graph.WindowsPath(written)
			}
			if written != "" {
				found = append(found, graph.Mention{Path: CleanPath(written, user()), MayRemove: owner.Args["state"].Value.WhenIs(graph.Absent) != graph.Never})
			}
		}
	}
	return found
}
