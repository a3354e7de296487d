package footprint

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/analysis/change"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// A Match is the earlier self of an entry, and how the entry has grown since.
type Match struct {
	Then   *Entry
	Spread []Spread
}

// Compare returns a match for each entry of now that is not new. One earlier entry excuses one, so a copy is new.
// IsUnread tells the files that exist and were not read, whose entries cannot be known to have moved.
func Compare(then, now *State, isUnread func(file string) bool) map[*Entry]Match {
	c := &comparison{now, placesIn(then.Targets), placesIn(now.Targets), map[string]bool{}}
	var keys []func(*Entry) (any, bool)
	for _, like := range c.likenesses(then.graph != nil) {
		// Among entries that look alike, those that reach the same belong together.
		for _, withReach := range []bool{true, false} {
			keys = append(keys, func(e *Entry) (any, bool) {
				l, ok := like(e)
				if l.Rule = e.Rule; withReach {
					l.reach = Reach{Target: e.Reach[0].Target, Through: e.Reach[0].Through}
				}
				if then.graph != nil && len(e.Finding.Owners) == 0 {
					l.text += e.Finding.Message // nothing else tells two faults of one file apart
				}
				return l, ok && (l.Owners == e.Owners || e.Finding != nil || !isUnread(e.Owners[0].File) && !isUnread(e.Owners[1].File))
			})
		}
	}
	partners, paired := change.Pair(then.Entries, now.Entries, keys...), map[*Entry]bool{}
	for _, old := range partners {
		paired[old] = true
	}
	// Where several owners of an item became one, that one inherits the reach of all.
	inherited := map[[2]string][]Reach{}
	for _, old := range then.Entries {
		if item := [2]string{old.Rule, old.Resource}; !paired[old] && old.Resource != "" && !old.Possible {
			inherited[item] = append(inherited[item], old.Reach...)
		}
	}
	matches := map[*Entry]Match{}
	for e, old := range partners {
		if e.Possible || !old.Possible {
			matches[e] = Match{old, c.spread(slices.Concat(old.Reach, inherited[[2]string{e.Rule, e.Resource}]), e.Reach)}
		}
	}
	return matches
}

type comparison struct {
	now                   *State
	placesThen, placesNow map[place]bool
	mentioned             map[string]bool
}

// A likeness is the part of an entry that has to be equal.
type likeness struct {
	Key
	text  string
	reach Reach
}

// likenesses returns the ways in which an entry may be an earlier one, the surest first.
func (c *comparison) likenesses(hasText bool) []func(*Entry) (likeness, bool) {
	like := func(resource string, owners [2]Owner, text string) likeness {
		return likeness{Key: Key{Resource: resource, Owners: owners}, text: text}
	}
	movedWithin := func(part func(file string) string) func(*Entry) (likeness, bool) {
		return func(e *Entry) (likeness, bool) {
			file := e.Owners[0].File
			return like(e.Resource, e.anywhere(), part(file)), !hasText && (e.Finding != nil || c.now.graph.Files[path.Join(c.now.root, file)] == nil)
		}
	}
	return []func(*Entry) (likeness, bool){
		// It is untouched, or its owners were edited.
		func(e *Entry) (likeness, bool) { return like(e.Resource, e.Owners, e.text), hasText },
		func(e *Entry) (likeness, bool) { return like(e.Resource, e.Owners, ""), true },
		// Its owners moved, were renamed, or both.
		func(e *Entry) (likeness, bool) { return like(e.Resource, [2]Owner{}, e.text), hasText },
		func(e *Entry) (likeness, bool) {
			return like(e.Resource, e.anywhere(), ""), e.Resource != "" || e.Owners[0].Name != ""
		},
		func(e *Entry) (likeness, bool) {
			if e.Owners[1].File != "" && hasText {
				return like(e.Resource, [2]Owner{}, argumentsOf(e.Finding)), true // another rival makes another conflict
			}
			return like(e.Resource, [2]Owner{}, ""), e.Resource != "" && e.Owners[1].File == ""
		},
		// Nothing names it, but its file is gone, and the new one has that file's name or folder.
		movedWithin(path.Base),
		movedWithin(path.Dir),
		// A version in its name changed, or the name of a block or module call, or a variable that places it.
		func(e *Entry) (likeness, bool) { return like(e.stem(), e.anywhere(), ""), e.Owners[0].Name != "" },
		func(e *Entry) (likeness, bool) { return like(e.stem(), e.Owners, ""), true },
		func(e *Entry) (likeness, bool) { return like(e.stem(), [2]Owner{}, e.text), hasText },
		func(e *Entry) (likeness, bool) { return like(path.Base(e.Resource), [2]Owner{}, e.text), hasText },
		func(e *Entry) (likeness, bool) { return like("", [2]Owner{}, e.text), hasText && e.isAlone },
	}
}

// anywhere returns the owners without their files.
func (e *Entry) anywhere() [2]Owner {
	owners := e.Owners
	owners[0].File, owners[1].File = "", ""
	slices.SortFunc(owners[:], Owner.Compare)
	return owners
}

var (
	numbers   = lazy.Regexp(`\d+(\.\d+)*`)
	callNames = lazy.Regexp(`\bmodule\.[\w-]+`)
)

// stem returns an item without its numbers and the names of its block and module calls.
func (e *Entry) stem() string {
	item := e.Resource
	for _, owner := range e.Owners {
		if strings.HasPrefix(owner.Name, owner.Type+".") {
			item = strings.Replace(item, owner.Name, owner.Type, 1)
		}
	}
	return numbers().ReplaceAllString(callNames().ReplaceAllString(item, ""), "0")
}
