// Package plan tells what a change does to hosts and clouds that are in step with the earlier revision.
package plan

import (
	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/change"
)

// A Plan is all that a change does, and all of it that cannot be told. Every text in it may be printed.
type Plan struct {
	Changes    []*Change
	Unfollowed []Unfollowed
}

// An Action is what happens to a resource.
type Action string

// The actions. What is abandoned is no longer managed, and stays.
const (
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Move    Action = "move"
	Abandon Action = "abandon"
)

// Conditional is the detail of a change that needs something of the host, or of the run.
const Conditional = "only under a condition"

// A Change is what happens to one resource in one run.
type Change struct {
	// Run is of the revision where it is gone now. Hosts holds those of its hosts that the change reaches.
	Run   *graph.Run
	Hosts []string
	// Resource is a claim's name or a Terraform address. From is the old address of what moves.
	Resource, From string
	Action         Action
	// Aspects names what differs, such as "mode" or an argument.
	Aspects []string
	// Details says it for people, as in "mode 0600 -> 0666" or "it holds data".
	Details  []string
	Handlers []string
	Causes   []change.Cause
	// Tasks are those that report the change, with their handlers.
	Tasks   []*graph.Owner
	Certain bool
}

// Unfollowed is changed code whose effect is not among the changes.
type Unfollowed struct {
	At graph.Span
	// Noun is "task", "block" or "file". Why completes a sentence about it, as in "runs a command".
	Noun, Why string
	// IsIdle tells that it is known to do nothing with the repository's values.
	IsIdle bool
}
