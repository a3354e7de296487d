package graph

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
	// SelfApproval is the flag by which the call approves a plan that it made itself: "-auto-approve" or "--all".
	// It is empty if the call prompts, or may be given a saved plan.
	SelfApproval string
	// SkipsRefresh marks -refresh=false.
	SkipsRefresh bool
	// Masked is set on a plan -detailed-exitcode whose exit code 2 provably has no effect, or misses its test.
	Masked *Masking
}

// A Masking says what becomes of the exit code by which a plan reports drift.
type Masking struct {
	// Says is a clause such as "the pipe takes its last command's status", and Help the remedy.
	Says, Help string
	// At is where the code is lost, if that is not the command itself.
	At Span
	// Test is the test for drift that can never be true, if there is one.
	Test Span
}
