// Package fix applies edits to the files that a check read. Plan chooses the edits, and a Change shows or writes them.
package fix

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/rules"
)

// A Change is the edits to one file. They are in order and do not overlap.
type Change struct {
	File  *graph.File
	Edits []rules.Edit
}

// A Refusal says why a file is left alone.
type Refusal struct {
	Path  string
	Cause error
}

func (r Refusal) Error() string { return r.Path + " is left alone: " + r.Cause.Error() }
func (r Refusal) Unwrap() error { return r.Cause }

// A Plan is the fixes that can be made together.
type Plan struct {
	Changes []Change // by path
	Fixes   []rules.Fix
	Refused []Refusal
}

// NewPlan takes the fixes in order. It leaves out one that overlaps an earlier one, which a second check may offer
// again, and all that edit a file which would not parse or which allow refuses. Allow may be nil.
func NewPlan(fixes []rules.Fix, allow func(*graph.File) error) Plan {
	var refused []Refusal
	for {
		plan, before := combine(fixes), len(refused)
		for _, change := range plan.Changes {
			var err error
			if allow != nil {
				err = allow(change.File)
			}
			if err = cmp.Or(err, change.parses()); err != nil {
				refused = append(refused, Refusal{change.File.Path, err})
				fixes = slices.DeleteFunc(slices.Clone(fixes), func(fix rules.Fix) bool {
					return slices.ContainsFunc(fix.Edits, func(edit rules.Edit) bool { return edit.File == change.File })
				})
			}
		}
		if len(refused) == before {
			plan.Refused = refused
			return plan
		}
	}
}

func combine(fixes []rules.Fix) Plan {
	var plan Plan
	taken, order := map[*graph.File][]rules.Edit{}, map[rules.Edit]int{}
	for _, fix := range fixes {
		maps.Copy(order, fix.Order)
		fresh, ok := freshEdits(fix, taken, order)
		if !ok || len(fresh) == 0 {
			continue
		}
		plan.Fixes = append(plan.Fixes, fix)
		for _, edit := range fresh {
			taken[edit.File] = append(taken[edit.File], edit)
		}
	}
	for _, file := range slices.SortedFunc(maps.Keys(taken), func(a, b *graph.File) int { return cmp.Compare(a.Path, b.Path) }) {
		slices.SortFunc(taken[file], func(a, b rules.Edit) int { return cmp.Or(a.Start-b.Start, order[a]-order[b]) })
		plan.Changes = append(plan.Changes, Change{file, taken[file]})
	}
	return plan
}

// freshEdits returns the edits of a fix that are not taken yet, or false if one cannot be made.
func freshEdits(fix rules.Fix, taken map[*graph.File][]rules.Edit, order map[rules.Edit]int) (fresh []rules.Edit, ok bool) {
	for _, edit := range fix.Edits {
		// Two edits that start together have no order, unless their fixes give one.
		_, isOrdered := order[edit]
		overlaps := func(other rules.Edit) bool {
			_, isOtherOrdered := order[other]
			return other.File == edit.File && (other.Start == edit.Start && (!isOrdered || !isOtherOrdered) || other.Start < edit.End && edit.Start < other.End)
		}
		switch {
		case edit.File == nil || edit.Start < 0 || edit.End < edit.Start || edit.End > len(edit.File.Text):
			return nil, false
		case edit.Text() == edit.NewText || slices.Contains(taken[edit.File], edit) || slices.Contains(fresh, edit):
		case slices.ContainsFunc(taken[edit.File], overlaps) || slices.ContainsFunc(fresh, overlaps):
			return nil, false
		default:
			fresh = append(fresh, edit)
		}
	}
	return fresh, true
}

// Text returns the file's text after the edits.
func (c Change) Text() string {
	var text strings.Builder
	done := 0
	for _, edit := range c.Edits {
		text.WriteString(c.File.Text[done:edit.Start] + edit.NewText)
		done = edit.End
	}
	return text.String() + c.File.Text[done:]
}

// parses checks the result in the file's language. The parser's own words are left out, since they may quote a secret.
func (c Change) parses() error {
	var valid bool
	switch name, text := c.File.Path, c.Text(); {
	case strings.HasSuffix(name, ".tf.json") || strings.HasSuffix(name, ".tfvars.json") || strings.HasSuffix(name, ".tofu.json"):
		_, faults := hcljson.Parse([]byte(text), name)
		valid = !faults.HasErrors()
	case slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl"}, path.Ext(name)):
		_, faults := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos)
		valid = !faults.HasErrors()
	default:
		if _, err := yaml.Parse(c.File.Text); err != nil {
			return errors.New("the result cannot be checked: it is neither YAML nor HCL")
		}
		_, err := yaml.Parse(text)
		valid = err == nil
	}
	if !valid {
		return errors.New("the result would not parse")
	}
	return nil
}
