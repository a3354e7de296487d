package graph

// An Impact is what a task does to the world when it runs for real.
type Impact struct {
	Kind ImpactKind
	// By names the first thing that writes, such as "mkdir", "systemctl restart" or "a POST request". It is a word of
	// the parser's tables and never the user's text. It is empty where the module itself writes.
	By string
	// Paths holds what a command or request writes to, and Elsewhere tells that it writes more than those.
	// The paths may hold symbols and secrets, so they are compared and never shown.
	Paths     []string
	Elsewhere bool
	// IsPartial tells that nothing is known of some part of a command that writes.
	IsPartial bool
	// Probe is set for a task that only reads, where all that it looks at is known.
	Probe *Probe
}

// A Probe lists what a task's result depends on, less what no run changes, such as the hardware.
type Probe struct {
	// Paths are clean and absolute.
	Paths, Services []string
}

// An ImpactKind tells whether a task writes.
type ImpactKind byte

// The kinds of impact. A task that only makes a new temporary path has an UnknownImpact.
const (
	UnknownImpact ImpactKind = iota
	OnlyReads                // every part of it is known to change nothing
	PlainlyWrites            // some part of it is known to change something
)

// Impact tells whether a task plainly writes, provably only reads, or neither. It parses the command line on each call.
func (o *Owner) Impact() Impact {
	if o.ImpactOf == nil {
		return Impact{}
	}
	return o.ImpactOf(o)
}
