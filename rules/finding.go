package rules

import "github.com/driftvet/driftvet/graph"

// A Finding is one cause, however many playbooks, hosts or loop items reach it.
type Finding struct {
	// Rule is the rule's id. Run fills it in.
	Rule string
	// Level is the rule's own unless the rule sets it. Run makes every possible finding a note.
	Level Level
	// Possible marks a finding that needs a default to be overridden or unrelated unknowns to coincide. Run also
	// sets it when an owner is in a hypothetical run.
	Possible bool
	// Message is one lower-case sentence with the resource, each demand and the consequence.
	Message string
	At      Location
	// Related holds the other owner of a conflict first, then any other evidence.
	Related []Location
	// Notes give context, such as the hosts and the playbook. Help says what to do.
	Notes []string
	Help  string
	// Fixes are alternatives, the best first. Run keeps them only if all equally serious reports of the cause agree.
	Fixes []Fix
	// Resource names what the finding is about, with no secret in it. Owners holds the owner at At first.
	Resource string
	Owners   []*graph.Owner
	// Cause is equal for the findings of a rule that one edit ends, which Run joins into one. It may be empty.
	Cause string
	// precedence picks the part that a joined finding is placed on, among those of one level. Else it is the first.
	precedence int
	// needs is a further owner whose settings the message names. It is no part of the finding's identity.
	needs *graph.Owner
	// settings counts those that its owners need changed. Any of them, or isUnsure, makes an error a warning.
	settings int
	isUnsure bool
	// steps make up the Help of a finding whose parts each need something else done.
	steps []step
	// Growth ends the message of a part, once Join has named the items.
	Growth string
	// Items names all that one report is about, where Resource does not. Run fills it in where a rule leaves it nil. An
	// item that has no name, such as a command, is "".
	Items []string
	// Reports holds every report of this cause as its rule made it: one for each run and loop item, the less serious
	// too. A possible report is among them only if all are possible. Run fills it in.
	Reports []*Finding
	// Instances holds the first owner of every other report of this cause, such as those through other playbooks. Run
	// fills it in.
	Instances []*graph.Owner
	// Fingerprint identifies the finding by rule, resource and owners, never by line. Run fills it in.
	Fingerprint string
}

// A step is a piece of advice. The lowest turn comes first, and a warning has a negative one.
type step struct {
	turn int
	text string
}

// A Location is a place in the source and what it means for the finding.
type Location struct {
	graph.Span
	Label string
	// Origins are the variables that the value at this place was read from.
	Origins []graph.Origin
	// Revision is set for a place in the files of an earlier revision, and names it.
	Revision string
	// QuotesNameOnly keeps the rest of the line out of an excerpt.
	QuotesNameOnly bool
}
