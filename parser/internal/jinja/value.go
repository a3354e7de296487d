// Package jinja parses Ansible's dialect of Jinja and evaluates it as far as the known values allow.
//
// Evaluation never fails: what cannot be computed, or would be an error in Ansible, is an Unknown.
package jinja

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A Value is nil (None), bool, int, float64, string, []Value, *Dict, Undefined, Omit, *Unknown, *Choice or *Deferred.
// A string may hold graph symbols. Values are shared and never changed in place.
type Value = any

// Undefined is a variable or attribute that nothing sets. It is undefined to default and "is defined", and the input
// symbol of its name everywhere else, since the user must set it for the run to work.
type Undefined struct {
	Name string
	// identity tells apart the missing attributes of different values.
	identity string
	// isSetElsewhere marks a variable that tasks set on other hosts. Users do not pass such a one, so reading it fails.
	isSetElsewhere bool
}

// Omit is the value of omit.
type Omit struct{}

// An Unknown is a value of any type that cannot be computed. The optional fields say what is known about it anyway.
type Unknown struct {
	// Symbol is the graph symbol that stands for the value.
	Symbol string
	// Fields holds attributes that are known. Unlike a function, it lets two values be Identical.
	Fields *Dict
	// Field returns another attribute or item, or false to derive a symbol for it.
	Field func(key Value) (Value, bool)
	// Contains returns the condition of "member in this", or false to derive a symbol for it.
	Contains func(member Value) (*graph.Condition, bool)
	// Domain lists, sorted, the only strings that the value can be.
	Domain []string
	// MaybeUndefined leaves "is defined" undecided, as for a fact that not every host has.
	MaybeUndefined bool

	// subject, if set, is the symbol that tests are about: that of x in x|int or x|lower.
	subject string
	// lengthOf is the value whose length this is.
	lengthOf Value
	// undefined marks a value computed from an Undefined, which default replaces as well.
	undefined bool
	// exhausted marks a value that was given up on for its cost.
	exhausted bool
	// nonEmpty marks a list that is known to hold something.
	nonEmpty bool
	// cost is the work that making the symbol took.
	cost  int
	macro *macro
}

// A Choice is one of several values, under conditions that exclude each other. Build one with Choose.
type Choice struct {
	Cases []Case
}

// A Case is one alternative of a Choice. Its value is no Choice.
type Case struct {
	When  *graph.Condition
	Value Value
}

// A Deferred value depends on the listing of a folder. It can be computed for any one entry after the walk, which is
// how a purge answers "would you delete this path?". Everywhere else it acts as the Unknown of its Symbol.
type Deferred struct {
	// Source identifies the listing. Mixing two listings gives an Unknown.
	Source any
	Symbol string
	// For returns the value as it would be if the listing were this one, which is never a Deferred.
	For func(listing Value) Value
	// Lists holds the lists that entries were tested against on the way to this value.
	Lists []TestedList
}

// A TestedList is the other operand of in, difference, intersect or a select or reject with "in".
type TestedList struct {
	// Variables are the names that the operand's expression reads.
	Variables []string
	Empty     *graph.Condition
}

// An Env is what an expression can see.
type Env interface {
	// Var returns a variable's evaluated value, or Undefined.
	Var(name string) Value
	// Lookup runs a lookup plugin that needs the project or the variables, such as file or vars, by its short name.
	// It returns the plugin's list of results, or false for a plugin it does not know.
	Lookup(plugin string, terms []Value, options map[string]Value) (Value, bool)
	// Template returns the template that an include or import statement names.
	Template(name string) (*Template, bool)
}

func is[T Value](v Value) bool {
	_, ok := v.(T)
	return ok
}

// IsDeferred reports whether a value waits for a folder's listing.
func IsDeferred(v Value) bool { return is[*Deferred](v) }

func isChoice(v Value) bool  { return is[*Choice](v) }
func isText(v Value) bool    { return is[string](v) }
func isFloat(v Value) bool   { return is[float64](v) }
func isMutable(v Value) bool { return is[[]Value](v) || is[*Dict](v) || isChoice(v) }

// isScalar reports whether a value is text, a number or a bool in every case.
func isScalar(v Value) bool {
	return inEveryCase(v, func(v Value) bool { return isText(v) || is[int](v) || isFloat(v) || is[bool](v) })
}

func inEveryCase(v Value, test func(Value) bool) bool {
	return !slices.ContainsFunc(CasesOf(v), func(c Case) bool { return !test(c.Value) })
}

func mapped[T, U any](items []T, change func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = change(item)
	}
	return results
}
