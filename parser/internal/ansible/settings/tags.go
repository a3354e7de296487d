package settings

import "slices"

// Tags selects the tasks of a run, as --tags and --skip-tags do. The zero value runs all but those tagged never.
type Tags struct {
	Run, Skip []string
}

// Selects reports whether a task with these tags runs.
func (t Tags) Selects(tags []string) bool {
	isTagged := len(tags) > 0
	if !isTagged {
		tags = untagged
	}
	names := func(list []string) bool {
		return slices.ContainsFunc(list, func(tag string) bool { return slices.Contains(tags, tag) })
	}
	isAlways := slices.Contains(tags, "always")
	takesAny := len(t.Run) == 0 || slices.Contains(t.Run, "all") || isTagged && slices.Contains(t.Run, "tagged")
	switch {
	case !isAlways && !names(t.Run) && (!takesAny || slices.Contains(tags, "never")):
		return false
	case slices.Contains(t.Skip, "all"):
		return isAlways && !slices.Contains(t.Skip, "always")
	}
	return !names(t.Skip) && (!isTagged || !slices.Contains(t.Skip, "tagged"))
}

var untagged = []string{"untagged"}
