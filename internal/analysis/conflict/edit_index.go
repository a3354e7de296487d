package conflict

import (
	"index/suffixarray"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// An editIndex finds, among the edits of one Naming, those that another edit may undo.
type editIndex struct {
	// members is sorted by Part.
	members []indexedEdit
	byPart  map[string][]int
	// written holds what each member makes of its blank, in lower case and in the members' order.
	written *suffixarray.Index
}

type indexedEdit struct {
	*graph.Edit
	group int
	// end is where its text ends in the index.
	end int
}

// editIndexes returns an index for each Naming among the groups, and one of the edits that enclose others.
func editIndexes(groups []demandGroup) (byNaming []*editIndex, enclosing *editIndex) {
	var namings []string
	var enclosers []indexedEdit
	members := map[string][]indexedEdit{}
	for i, c := range groups {
		edit := c[0].Edit
		if edit == nil {
			continue
		}
		if members[edit.Naming] == nil {
			namings = append(namings, edit.Naming)
		}
		members[edit.Naming] = append(members[edit.Naming], indexedEdit{Edit: edit, group: i})
		if edit.Reach.Encloses {
			enclosers = append(enclosers, indexedEdit{Edit: edit, group: i})
		}
	}
	for _, naming := range namings {
		byNaming = append(byNaming, newEditIndex(members[naming]))
	}
	return byNaming, newEditIndex(enclosers)
}

func newEditIndex(members []indexedEdit) *editIndex {
	slices.SortStableFunc(members, func(a, b indexedEdit) int { return strings.Compare(a.Part, b.Part) })
	index := &editIndex{members: members, byPart: map[string][]int{}}
	var all []byte
	for i, edit := range members {
		index.byPart[edit.Part] = append(index.byPart[edit.Part], edit.group)
		before, _ := edit.Blank.Text()
		state, _ := edit.Apply(edit.Blank)
		after, _ := state.Text()
		all = append(all, strings.ToLower(before+"\n"+after+"\n")...)
		members[i].end = len(all)
	}
	index.written = suffixarray.New(all)
	return index
}

// undoneBy returns the groups whose text or part the edit may change.
func (x *editIndex) undoneBy(edit *graph.Edit) []int {
	isAlike := len(x.members) > 0 && x.members[0].Naming == edit.Naming
	below := x.members
	if isAlike {
		below = below[sort.Search(len(below), func(i int) bool { return below[i].Part >= edit.Part }):]
		below = below[:sort.Search(len(below), func(i int) bool { return !strings.HasPrefix(below[i].Part, edit.Part) })]
	}
	var above [][]int
	count := len(below)
	for end := 0; isAlike && end < len(edit.Part); end++ {
		if groups := x.byPart[edit.Part[:end]]; groups != nil {
			above, count = append(above, groups), count+len(groups)
		}
	}
	if found, ok := x.search(edit.Reach.Rewrites, count); ok {
		return found
	}
	return append(groupsOf(below), slices.Concat(above...)...)
}

// enclosing returns the groups whose text may hold the place where the edit inserts.
func (x *editIndex) enclosing(edit *graph.Edit) []int {
	follows := edit.Reach.Follows
	if follows == nil {
		return nil
	}
	if found, ok := x.search(follows, math.MaxInt32); ok {
		return found
	}
	return groupsOf(x.members)
}

// search returns the groups whose text holds the rarest of the clues, or false if each occurs more often than most.
func (x *editIndex) search(clues *graph.Clues, most int) ([]int, bool) {
	if clues == nil {
		return nil, false
	}
	// A lookup costs as much as it finds, so the bound rises only while no clue is that rare.
	for bound := min(1, most); ; bound = min(4*bound, most) {
		for _, alternatives := range *clues {
			var offsets []int
			for _, text := range alternatives {
				offsets = append(offsets, x.written.Lookup([]byte(strings.ToLower(text)), bound+1)...)
			}
			if len(offsets) <= bound {
				for i, offset := range offsets {
					offsets[i] = x.members[sort.Search(len(x.members), func(i int) bool { return x.members[i].end > offset })].group
				}
				return offsets, true
			}
		}
		if bound == most {
			return nil, false
		}
	}
}

func groupsOf(edits []indexedEdit) []int {
	groups := make([]int, len(edits))
	for i, edit := range edits {
		groups[i] = edit.group
	}
	return groups
}
