package graph

import "maps"

// Pipeline is the tool of a run that is one CI job, or one shell script that no job calls. Its owners are commands.
const Pipeline Tool = "pipeline"

// A Command is one call of terraform, tofu, terragrunt or ansible-playbook. It holds none of the call's values,
// which may be secret.
type Command struct {
	Program string
	// Subcommand is a word such as "plan". It is empty for ansible-playbook.
	Subcommand string
	// InCI is false in a script that no job calls. Scheduled is true if a timer may start the job.
	InCI, Scheduled bool
	// Applies marks a call that changes the world, and Rehearses one that compares it with the code.
	Applies, Rehearses bool
	// SelfApproval is how the call approves a plan that nobody has seen: a flag such as "-auto-approve" or "--all",
	// FedYes or AppliedAtOnce. It is empty if the call prompts, or may be given a reviewed plan.
	SelfApproval string
	// Confirmed marks a call that a script makes only after a question to whoever runs it.
	Confirmed bool
	// Explained marks a self-approval that a comment speaks of.
	Explained bool
	// Throwaway marks a call on state that the pipeline then gets rid of, or a playbook that it only tests.
	Throwaway bool
	// SkipsRefresh marks -refresh=false.
	SkipsRefresh bool
	// Runs are those that an ansible-playbook command starts. Commands that do the same share them.
	Runs []*Run
	// Root and VarFiles are paths in the project. They are set for terraform or tofu with variable files that are all known.
	Root     string
	VarFiles []string
	// Masked is set on a plan whose exit code 2 provably has no effect, or misses its test.
	Masked *Masking
	// Unread marks an ansible-playbook --check whose output goes nowhere but to the job's log.
	Unread bool
	// Gates lists the calls with --check that come before an ansible-playbook command that applies: in its job, or in
	// one that it waits for.
	Gates []*Owner
	// Given is set for ansible-playbook, unless it may have other arguments than those that are known.
	Given *PlaybookInput
}

// The kinds of self-approval that are no flag.
const (
	FedYes        = "yes on its input"
	AppliedAtOnce = "a plan that its scheduled job has just saved"
)

// A PlaybookInput is what decides the outcome of an ansible-playbook command.
type PlaybookInput struct {
	Playbooks, Inventory, Variables, Tags, SkipTags Digests
	// CollectionsPath is where collections are looked for, and Installed what ansible-galaxy has installed in the job so far.
	CollectionsPath, Installed Digests
}

// Digests maps the digest of each name to that of its value. An unknown value is empty, and an unknown set is nil.
type Digests map[string]string

// Differs reports whether two sets are sure to differ.
func (d Digests) Differs(other Digests) bool {
	return d != nil && other != nil && !maps.EqualFunc(d, other, func(a, b string) bool { return a == b || a == "" || b == "" })
}

// A Masking says what becomes of the exit code by which a plan reports drift.
type Masking struct {
	Kind MaskingKind
	// At is where the code is lost, if that is not the command itself.
	At Span
	// Test is the test for drift that can never be true, if there is one.
	Test Span
}

// A MaskingKind is a way in which an exit code gets lost.
type MaskingKind int

// The kinds of masking.
const (
	Overwritten      MaskingKind = iota // a later command replaces the status
	OrList                              // the command after || replaces it
	Negated                             // ! turns it into 0
	Errexit                             // the shell runs with -e, and stops before the test
	EarlierBranch                       // a branch before the test takes every code but 0
	NoPipefail                          // a pipe takes the status of its last command
	Wrapper                             // the setup action's wrapper replaces it
	LaterWrappedCall                    // and a later call overwrites the wrapper's output too
	NeverStored                         // the test reads an output that nothing sets
	ContinueOnError                     // the step or job has continue-on-error
	StepFails                           // the step fails, so the one with the test is skipped
	AllowFailure                        // the GitLab job has allow_failure
	AfterScript                         // the plan is in GitLab's after_script
	MissingFlag                         // the plan has no -detailed-exitcode, so it never gives the code
	IgnoredByMake                       // make ignores the errors of the recipe's line
)
