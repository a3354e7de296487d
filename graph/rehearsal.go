package graph

// A Misreading is what a task does under --check, because it reads the result of one that --check skips.
type Misreading struct {
	Kind MisreadingKind
	// Skipped is the first instance of the task that is skipped. Reader is that of the other, and nil for an include.
	Skipped, Reader *Owner
	// At opens the reader.
	At Span
	// When is the condition of the check run on a settled host, and FirstRun that on any host.
	When, FirstRun *Condition
}

// A MisreadingKind is a way in which a check run goes astray.
type MisreadingKind int

// The kinds of misreading. Those before OtherArguments fail the reader.
const (
	MissingKey      MisreadingKind = iota + 1 // the result lacks a key
	MissingItem                               // empty output has no such line, word or match
	MissingVariable                           // the set_fact that depends on the result does not run
	Unparsable                                // a filter or a test refuses empty output
	NoList                                    // a loop is given something else
	FailedTest                                // an assert, a fail or a failed_when trips
	EndlessRetry                              // an until never holds
	OtherArguments                            // the reader is given other values than in a real run
	AlwaysRuns                                // its condition holds, whatever a real run would find
	NeverRuns                                 // its condition fails, or its loop is empty
)

// Fails reports whether the reader fails. Otherwise it may invent or hide a change.
func (k MisreadingKind) Fails() bool { return k < OtherArguments }
